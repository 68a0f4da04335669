#!/usr/bin/env bash
# exports.sh BUILD: both libraries export exactly the ci_ functions that the headers declare.
source tests/packaging/common.sh

sed -n 's/^CI_API [^(]*\b\(ci_[a-z_0-9]*\)(.*/\1/p' include/cimbal/*.h | sort >"$scratch/declared"

compare() {
    nm --defined-only --extern-only "$@" | awk 'NF == 3 && $2 != "A" { print $3 }' | cut -d@ -f1 |
        sort | diff "$scratch/declared" - || fail "the headers (<) and ${*: -1} (>) disagree"
}
compare --dynamic "$1/libcimbal.so"
compare "$1/libcimbal.a"
echo "exported names: ok"
