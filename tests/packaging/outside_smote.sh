#!/usr/bin/env bash
# outside_smote.sh PREFIX: the built-in SMOTE's source, built as a plugin, gives the same rows.
source tests/packaging/common.sh
use_prefix "$1"

cp lib/resamplers/smote.c lib/resamplers/*.h examples/demo_data.c "$scratch"
cd "$scratch"
# shellcheck disable=SC2046
cc -shared -fPIC -DPLUGIN_NAME='"outsider"' $(pkg-config --cflags cimbal) smote.c -o outsider.so
cc demo_data.c -lm -o demo_data
./demo_data >input.csv

for params in '' '(k_neighbors=2, ratio=0.5)'; do
    for name in smote outsider; do
        cimbal resample input.csv --plugin outsider.so --with "$name$params" --seed 7 \
            >"$name.csv" 2>notes || fail "$(cat notes)"
    done
    [ "$(wc -l <smote.csv)" -gt "$(wc -l <input.csv)" ] || fail "smote$params added no rows"
    cmp smote.csv outsider.csv || fail "smote$params differs when it is built as a plugin"
done
echo "SMOTE as a plugin: ok"
