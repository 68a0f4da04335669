#!/usr/bin/env bash
# examples.sh PREFIX shared|static: builds every example against an installed cimbal, and runs it.
source tests/packaging/common.sh
use_prefix "$1"
linking=$2
case $linking in
shared) static='' needs='\[libcimbal\.so\.[0-9]+\]' ;;
static) static=ON needs='no dynamic section' ;;
esac

cp -r examples "$scratch"
cd "$scratch/examples"
rm -rf cpp/build
quietly make -B STATIC="$static" CFLAGS='-Wall -Wextra -Wpedantic -Werror'
quietly cmake -S cpp -B cpp/build -DSTATIC="$static" -DCMAKE_CXX_FLAGS='-Wall -Wextra -Werror'
quietly cmake --build cpp/build
for program in first_search cpp/build/search; do
    expect "$needs" readelf -d "$program"
done

# Plain guessing scores 0.5.
good='0\.[6-9]'
./demo_data >all.csv
head -n 600 all.csv >transactions.csv
expect "expected gmean on unseen rows: $good" ./first_search transactions.csv target=fraud fraud.cim
expect "expected roc_auc on unseen rows: $good" cpp/build/search transactions.csv target=fraud
[ "$(./predict fraud.cim all.csv | grep -Ec '^[01]\.[0-9]{4} .')" = "$(($(wc -l <all.csv) - 1))" ] ||
    fail "predict did not print a line for each row"
expect '^cancelled after [0-9]{2,3} trials' ./in_memory
expect '^classes of 7 and 7 rows' ./resample
expect '^ratio +[0-9.]+ +weight 0\.[0-9]*[1-9]' ./mm_ensemble transactions.csv target=fraud
expect 'at rate 0.01 with 3 layers' ./minimise

plugins=(--plugin plugins/midpoint.so --plugin plugins/centroid.so)
expect midpoint cimbal check --plugin plugins/midpoint.so
expect centroid cimbal check --plugin plugins/centroid.so
expect '^ *centroid' cimbal components "${plugins[@]}"
quietly cimbal search transactions.csv "${plugins[@]}" --preset paper --optimizer random \
    --trials 120 --log trials.jsonl
expect '"midpoint[^"]*", *"score": *0\.' cat trials.jsonl
expect 'centroid(\([^"]*)?", *"score": *0\.' cat trials.jsonl
quietly cimbal fit transactions.csv "${plugins[@]}" --model plugins.cim \
    --pipeline 'balanced_bagging(sampler=midpoint, estimator=centroid)'
expect "\"roc_auc\": *$good" cimbal score plugins.cim all.csv "${plugins[@]}" --json
echo "examples, $linking: ok"
