#!/usr/bin/env bash
# Makes the release archive of the last commit, and builds a game on it: as a subproject, from a git
# URL, with every add-on off. One unoptimised build of liblamina serves for all three.
#
#     archive.sh BUILD      any folder that Meson has set up
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=.ci/packaging/common.sh
source "$root/.ci/packaging/common.sh"
build=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export CC=${CC:-cc} # Meson would choose ccache, which slows a build that is made once

rm -rf "$build/meson-dist"
quietly meson dist -C "$build" --no-tests --allow-dirty --formats gztar
mkdir lamina
tar -xf "$build"/meson-dist/lamina-*.tar.gz -C lamina --strip-components=1
quietly git -C lamina init
git -C lamina -c core.compression=0 add --all --force
git -C lamina -c user.name=ci -c user.email=ci@example.invalid -c commit.gpgsign=false \
    commit --quiet --message release
diff <(git -C "$root" ls-tree -r HEAD) <(git -C lamina ls-tree -r HEAD)
echo "ok: the archive holds every file"

cp -r "$root/.ci/packaging/game" .
cp lamina/docs/examples/guard.c game
mkdir game/subprojects
cat >game/subprojects/lamina.wrap <<WRAP
[wrap-git]
url = file://$work/lamina
revision = HEAD
depth = 1

[provide]
dependency_names = lamina, lamina-data
WRAP

# Unasked, a subproject makes no demos or tests, and compiles only what the game links.
quietly meson setup whole game
ninja -C whole -t targets all >targets.txt
grep -q 'liblamina-data\.a' targets.txt || fail "the subproject has no add-ons"
if grep -E '^subprojects/lamina/(demos|tests|docs)/' targets.txt; then
    fail "the subproject has demos, tests or examples"
fi
ninja -C whole -t commands all >commands.txt
if grep -Eo -- '-o [^ ]*(framework/(addons|cli)/[^ ]*|liblamina\.so[.0-9]*) ' commands.txt; then
    fail "the subproject builds what the game does not use"
fi
quietly meson configure whole -Dlamina:demos=enabled
quietly ninja -C whole build.ninja
quietly ninja -C whole -t query subprojects/lamina/demos/asteroids/lamina-asteroids

quietly meson setup bare game -Dauto_features=disabled -Dbuildtype=plain -Dlamina:werror=true
command=$(ninja -C bare -t commands guard.p/guard.c.o)
[[ $command == *-ffp-contract=off* ]] || fail "the game may fuse Lamina's arithmetic: $command"
[[ $command != *\ -W* && $command != *-D[LS]* ]] || fail "Lamina's flags reach the game: $command"
quietly meson install -C bare --destdir "$work/shipped"
shipped=$(find shipped ! -type d)
[[ $shipped == shipped/*/bin/guard && $shipped != *$'\n'* ]] || fail "the game installs $shipped"
quietly "$shipped"
echo "ok: a subproject from a git URL"

# Every object of the library, used or not, links with the C library alone.
cc -Ilamina/include game/guard.c -o alone -Wl,--whole-archive \
    bare/subprojects/lamina/framework/liblamina.a -Wl,--no-whole-archive -lm
quietly ./alone
quietly ninja -C bare subprojects/lamina/framework/cli/lamina
quietly bare/subprojects/lamina/framework/cli/lamina --help

# What `meson install` gives a programmer, in a build that is set up but not compiled.
installed_with() {
    rm -rf off staged
    quietly meson setup off lamina -Dauto_features=disabled -Ddefault_library=shared "$@"
    quietly meson install -C off --no-rebuild --tags devel --destdir "$work/staged"
    find staged -name '*.pc' -printf '%f\n' -o -path '*/addons/*' -prune -printf '%f\n' | sort | xargs
}
found=$(installed_with)
[[ $found == lamina.pc ]] || fail "with every add-on off, these are installed: $found"
[[ -n $(find staged -name lamina.h) ]] || fail "with every add-on off, lamina.h is not installed"
found=$(LC_ALL=C installed_with -Dinspector=enabled)
[[ $found == 'inspector inspector.h lamina-inspector.pc lamina.pc' ]] ||
    fail "with only the inspector on, these are installed: $found"
echo "ok: every add-on off"
