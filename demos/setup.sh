# What demos/run, tests/run and .ci/run share: installing packages, and building into build/.
# Source it with `root` set to the project's folder. All that it says goes to standard error.
# shellcheck shell=bash

build=${root:?}/build
may_install=true
# shellcheck disable=SC2034
tool=framework/cli/lamina

game_packages=(gcc libc6-dev meson ninja-build pkgconf uthash-dev libchipmunk-dev libsdl2-dev
    libsdl2-ttf-dev libsdl2-image-dev fonts-dejavu-core libyaml-dev libjansson-dev liblua5.4-dev
    libexpat1-dev zlib1g-dev libzstd-dev libnats-dev)
test_packages=(locales libcunit1-dev libgeos-dev xvfb xdotool nats-server openssl)
peer_packages=(g++ libfuzzylite-dev libtcod-dev librecast-dev libfann-dev libzmq3-dev) # that benchmarks measure against

say() {
    echo "lamina: $*" >&2
}

# Leaves the arguments in `arguments`, without --no-install.
read_arguments() {
    arguments=()
    local argument
    for argument in "$@"; do
        if [[ $argument == --no-install ]]; then
            may_install=false
        else
            arguments+=("$argument")
        fi
    done
}

# The lock is on the project's folder, which unlike build/ is always there.
lock() {
    exec 9<"$root"
    if command -v flock >/dev/null && ! flock --nonblock 9; then
        # A check that all is built takes a moment, and is not worth a word.
        flock --timeout 2 9 || { say "waiting for another build to finish" && flock 9; }
    fi
}

unlock() {
    exec 9<&-
}

is_debian() {
    command -v dpkg-query >/dev/null && command -v apt-get >/dev/null
}

# Prints those of the packages that are not installed, on one line.
missing_packages() {
    local installed package missing=()
    installed=$(dpkg-query --show --showformat='${db:Status-Status}:${Package} ' "$@" 2>/dev/null) ||
        true
    for package in "$@"; do
        [[ " $installed" == *" installed:$package "* ]] || missing+=("$package")
    done
    echo "${missing[*]-}"
}

apt_get() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    ${as_root[@]+"${as_root[@]}"} env DEBIAN_FRONTEND=noninteractive \
        apt-get --quiet --yes -o DPkg::Lock::Timeout=300 "$@" </dev/null >&2 9<&-
}

# Never fails: much can be built without every package, and Meson names what it really needs.
install_packages() {
    if ! is_debian; then
        [[ -f $build/build.ninja ]] || say "this is not Debian; install your system's equivalents of: $*"
        return 0
    fi
    local missing
    read -ra missing <<<"$(missing_packages "$@")"
    ((${#missing[@]} > 0)) || return 0
    if $may_install && { ((EUID == 0)) || command -v sudo >/dev/null; }; then
        say "installing ${missing[*]}"
        # One broken source fails the update, though the others may have all that we need.
        apt_get update || true
        apt_get install --no-install-recommends "${missing[@]}" && return 0
    fi
    say "packages are missing; as root, run: apt-get install ${missing[*]}"
}

# Meson remembers what it did not find, so it starts afresh once the packages have changed. What was
# compiled is put back, and Ninja builds again only that whose command or sources differ.
set_up_afresh() {
    local kept status=0
    kept=$(mktemp -d "$root/build-kept.XXXXXX")
    mv "$build"/{framework,demos,docs,tests,.ninja_log,.ninja_deps} "$kept" 2>/dev/null || true
    meson setup --wipe "$build" "$root" || status=1
    cp --archive --link --no-clobber "$kept"/{*,.ninja_*} "$build" 2>/dev/null || true
    rm -rf "$kept"
    return "$status"
}

configure() {
    local stamp=$build/missing-packages.txt absent='' set_up=(meson setup "$build" "$root")
    if is_debian; then
        absent=$(missing_packages "${game_packages[@]}" "${test_packages[@]}" "${peer_packages[@]}")
    fi
    if [[ -f $build/build.ninja ]]; then
        [[ -f $stamp ]] || echo "$absent" >"$stamp"
        [[ $(<"$stamp") != "$absent" ]] || return 0
        set_up=(set_up_afresh)
    fi
    if ! command -v meson >/dev/null || ! command -v ninja >/dev/null; then
        say "cannot build without Meson and Ninja"
        exit 1
    fi
    "${set_up[@]}" </dev/null >&2 9<&- || exit 1
    echo "$absent" >"$stamp"
}

# Builds Ninja targets, without a word if they are up to date.
compile() {
    [[ $(ninja -C "$build" -n "$@" 2>&1) == *"no work to do"* ]] ||
        ninja -C "$build" "$@" </dev/null >&2 9<&- || exit 1
}

has_target() {
    compile build.ninja
    ninja -C "$build" -t query "$1" >/dev/null 2>&1
}
