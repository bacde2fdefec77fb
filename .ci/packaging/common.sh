# What the packaging scripts share. Each stops at its first fault, and says where that was.
# shellcheck shell=bash
set -Eeuo pipefail
trap 'echo "FAILED at ${BASH_SOURCE[0]##*/}:$LINENO: $BASH_COMMAND" >&2' ERR
unset LD_LIBRARY_PATH PKG_CONFIG_PATH

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || fail "$*"$'\n'"$output"
}

# The Lamina libraries that a program asks for when it starts.
loaded_by() {
    readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(liblamina.*\)\]/\1/p'
}
