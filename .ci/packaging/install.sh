#!/usr/bin/env bash
# Installs a build that has every feature, and uses it with the checkout out of reach.
#
#     install.sh BUILD [CHECK...]      the checks are those of use.sh; all of them if none is named
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=.ci/packaging/common.sh
source "$root/.ci/packaging/common.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The files do not go where the build expects them, so this tries moving a prefix too.
quietly meson install -C "$1" --destdir "$work/staged"
found=$(find "$work/staged" -name lamina.pc)
mv "$work/staged$(sed -n 's/^prefix=//p' "$found")" "$work/prefix"
find "$work/prefix" -name '*.pc' -exec sed -i "s|^prefix=.*|prefix=$work/prefix|" {} +
diff -r "$root/include" "$work/prefix/include"

cp -r "$root"/.ci/packaging/{common.sh,use.sh,user} "$root/tests/demos/starter/generated.py" "$work"
cp "$root/docs/examples/guard.c" "$work/user"
cd "$work"
if unshare --map-root-user --mount mount -t tmpfs none "$root" 2>/dev/null; then
    # shellcheck disable=SC2016 # the inner shell expands them
    unshare --map-root-user --mount \
        bash -c 'mount -t tmpfs none "$0" && exec bash use.sh "$@"' "$root" "${@:2}"
else
    echo "this system allows no mount namespace, so the checkout stays within reach"
    bash use.sh "${@:2}"
fi
