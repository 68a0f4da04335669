# shellcheck shell=bash
# Sourced by the checks of this folder, which run from the top of the tree.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "$0: $*" >&2
    exit 1
}

# Leaves this shell with an installed cimbal, and none of the calling make's settings.
use_prefix() {
    unset MAKEFLAGS MAKELEVEL
    export PATH=$1/bin:$PATH LD_LIBRARY_PATH=$1/lib PKG_CONFIG_PATH=$1/lib/pkgconfig
}

# expect PATTERN COMMAND...: the command succeeds, and prints a line that matches.
expect() {
    local pattern=$1 output
    shift
    output=$("$@" 2>&1) || fail "$* failed:"$'\n'"$output"
    grep -Eq -- "$pattern" <<<"$output" || fail "$* did not print /$pattern/:"$'\n'"$output"
}

quietly() { expect '^' "$@"; }
