#!/usr/bin/env bash
# The drop-in, built outside the checkout by gcc, by clang, as WebAssembly and by MinGW, with no
# warning. Each that can run here must give the hashes and the snapshot of Meson's build.
#
#     .ci/packaging/dropin.sh BUILD_FOLDER [--deep]
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=.ci/packaging/common.sh
source "$root/.ci/packaging/common.sh"
build=$(cd "${1:?give a build folder}" && pwd)

# Optimising all of it takes minutes.
level=-O0
[[ ${2-} != --deep ]] || level=-O2
strict=(-Wall -Wextra -Werror -pipe)

work=$(mktemp -d)
trap 'wait; rm -rf "$work"' EXIT
cd "$work"
quietly ninja -C "$build" framework/dropin/lamina.c tests/dropin/scene
cp "$build"/framework/dropin/lamina.[ch] "$root"/tests/dropin/{scene.c,wasi.mjs,user.cpp} \
    "$root"/docs/examples/{lookout,ford}.c .
"$build/tests/dropin/scene" 1 native.snapshot | tee native.txt

# agrees NAME COMMAND...: it plays the scene as Meson's build does, and each loads the other's save.
agrees() {
    "${@:2}" "$1.snapshot" native.snapshot >"$1.txt"
    diff native.txt "$1.txt" || fail "$1 played another scene"
    cmp native.snapshot "$1.snapshot" || fail "$1 saved other bytes"
    quietly "$build/tests/dropin/scene" 1 "$1.again" "$1.snapshot"
    echo "$1 agrees"
}

# Its exit status is grep's. x86 and arm64 are the processors that it knows.
fuses() {
    objdump --disassemble "$1" >"$1.listing" || fail "cannot read $1"
    grep -E -m 5 '\s(vfn?m(add|sub)|fn?m(add|sub)\s|fml[as]\s)' "$1.listing"
}

# by COMPILER FLAG...: for this very processor, with threads.
by() {
    local cc=("$@" -march=native "${strict[@]}")
    "${cc[@]}" "$level" -c lamina.c -o "$1.o"
    "${cc[@]}" -O2 scene.c "$1.o" -lm -o "$1-scene"
    agrees "$1" "./$1-scene" 3
    ! fuses "$1-scene" || fail "$1 fused a multiply and an add"
    "${cc[@]}" -O2 -DLAM_ALLOW_CONTRACTION scene.c "$1.o" -lm -o "$1-fused"
    if fuses "$1-fused" >/dev/null; then
        "./$1-fused" >"$1-fused.txt"
        ! cmp -s native.txt "$1-fused.txt" || fail "the scene cannot tell when $1 fuses its sums"
    else
        echo "this processor has no fused multiply-add, so the guard against it is untested"
    fi
}

by_gcc() {
    by gcc
    # Only an optimising gcc fuses. It has time for the part of the library that one technique needs.
    sed 's|^#include <lamina/.*||; 1i #include "lamina.c"' ford.c >whole.c
    gcc -O2 -march=native -fwhole-program "${strict[@]}" whole.c -lm -o whole
    quietly ./whole
    ! fuses whole || fail "gcc fused a multiply and an add in lamina.c"
}

by_gcc &
gcc_job=$!
x86_64-w64-mingw32-gcc "$level" "${strict[@]}" scene.c lamina.c -lm -o scene.exe &
mingw_job=$!

clang --target=wasm32-wasi "$level" "${strict[@]}" scene.c lamina.c -lm -o scene.wasm
agrees wasm node --no-warnings --experimental-wasi-unstable-preview1 wasi.mjs scene.wasm 1

by clang -std=c11
sed -i 's|^#include <lamina/.*|#include "lamina.h"|' lookout.c
clang "${strict[@]}" -Wno-missing-field-initializers lookout.c clang.o -lm -o lookout
quietly ./lookout
for cxx in g++ clang++; do
    "$cxx" -march=native "${strict[@]}" user.cpp clang.o -o user
    quietly ./user
done
wait "$gcc_job"
wait "$mingw_job"
echo "MinGW built it"
