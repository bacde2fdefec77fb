#!/usr/bin/env bash
# Uses an installed Lamina as a stranger would. install.sh runs it, in a folder with prefix/ and user/.
# shellcheck source=.ci/packaging/common.sh
source ./common.sh
prefix=$PWD/prefix
libraries=$(dirname "$(find "$prefix" -name liblamina.so)")
# Each game, and a file without which it cannot start.
declare -A games=([asteroids]=tuning.yaml [platformer]=tuning.yaml [rts]=tuning.yaml
    [racer]=tuning.yaml [starter]=guard.yaml)
export XDG_DATA_HOME=$PWD/home

check_programs() {
    local program
    for program in "$prefix"/bin/*; do
        quietly "$program" --help
    done
    quietly "$prefix/bin/lamina" check "$prefix"/share/lamina/asteroids/pilots/*.yaml
}

check_games() {
    local game
    for game in "${!games[@]}"; do
        quietly "$prefix/bin/lamina-$game" --headless --seconds 1 --screenshot "$game.png"
        [[ -s $game.png ]] || fail "lamina-$game drew nothing"
    done
    # Through a link, as from a folder on the PATH.
    ln -s "$prefix/bin/lamina-asteroids" linked
    quietly ./linked --headless --seconds 1 --brain lua

    # It is the installed files that they read.
    local file
    for game in "${!games[@]}"; do
        file=$prefix/share/lamina/$game/${games[$game]}
        mv "$file" kept.yaml
        echo '[' >"$file"
        if "$prefix/bin/lamina-$game" --headless --seconds 1 &>/dev/null; then
            fail "lamina-$game does not read $file"
        fi
        mv kept.yaml "$file"
    done
}

# Each header must compile alone as C, and all of them together as C and as C++.
check_headers() {
    local flags=(-Wall -Wextra -Wpedantic -Werror -fsyntax-only "-I$prefix/include") standard
    find "$prefix/include" -name '*.h' -printf '#include <%P>\n' >all.c
    find "$prefix/include" -name '*.h' -print0 | xargs -0 cc -std=c11 "${flags[@]}" all.c
    for standard in c++11 c++20; do
        g++ -x c++ -std=$standard "${flags[@]}" all.c
        clang++ -x c++ -std=$standard "${flags[@]}" all.c
    done

    local version
    version=$(cc -E -P "-I$prefix/include" -include lamina/base/api.h - \
        <<<'LAM_VERSION_MAJOR LAM_VERSION_MINOR LAM_VERSION_PATCH' | tail -n 1)
    [[ ${version// /.} == "$(with_paths pkg-config --modversion lamina)" ]] ||
        fail "the headers say version $version, and meson.build another"
}

with_paths() {
    PKG_CONFIG_PATH=$libraries/pkgconfig LD_LIBRARY_PATH=$libraries "$@"
}

# Runs programs. One named *-static must need no Lamina library, and any other this minor version's.
run_linked() {
    local version program
    version=$(with_paths pkg-config --modversion lamina)
    for program in "$@"; do
        if [[ $program == *-static ]]; then
            [[ -z $(loaded_by "$program") ]] || fail "$program loads $(loaded_by "$program")"
            quietly "$program"
        else
            grep -qx "liblamina.so.${version%.*}" <<<"$(loaded_by "$program")" ||
                fail "$program does not load liblamina.so.${version%.*}"
            with_paths quietly "$program"
        fi
    done
}

check_make() {
    with_paths quietly make -C user -j2
    run_linked user/{guard,guard-static,addons,addons-static,chase}
}

check_cmake() {
    # As the manual has it: CMake tells pkg-config of the prefix, and the program of the libraries.
    quietly cmake -S user -B cmade -G Ninja "-DCMAKE_PREFIX_PATH=$prefix"
    quietly cmake --build cmade
    run_linked cmade/{guard,guard-static,addons}
}

# `lamina new`, then the commands of the README that it writes.
check_new() {
    quietly python3 -B generated.py "$prefix/bin/lamina"
}

(($# > 0)) || set -- programs games headers make cmake new
for check in "$@"; do
    "check_$check"
    echo "ok: $check"
done
