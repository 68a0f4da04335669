#!/usr/bin/env bash
# Tests cimbal-mpi under Open MPI: mpi.sh BUILD. With a second argument, `speed`, it times two
# evaluators against one.
#
# MPI listens on every interface, so all of this runs in a network namespace that has only loopback.
set -euo pipefail
if [ "$1" != --isolated ]; then
    as_root=()
    [ "$(id -u)" = 0 ] || as_root=(--map-root-user)
    exec unshare --net "${as_root[@]}" "$0" --isolated "$@"
fi
ip link set lo up
build=$(realpath "$2")
PATH=$build:$build/demo:$PATH
folder=$build/tests/sandboxes/mpi
rm -rf "$folder" && mkdir -p "$folder/elsewhere" && cd "$folder"

mpirun=(timeout --foreground 600 mpirun --allow-run-as-root --oversubscribe --bind-to none
    -H localhost:3 --mca pml ob1 --mca btl 'self,vader' --mca oob_tcp_if_include lo
    --mca odls_base_sigkill_timeout 0)

fail() { echo "cimbal-mpi: $*" >&2; exit 1; }
untimed() { sed 's/,"seconds":[^}]*//' "$1"; }

same_as_one_process() {
    cmp one.cim "$1.cim" && cmp <(untimed one.jsonl) <(untimed "$1.jsonl") ||
        fail "$1 differs from one process"
}

# Starts a search in the background, and returns once it has logged 20 trials. Each rank leaves its
# process id in rankN.pid, and mpirun's in mpirun.pid.
start() {
    local log=$1.jsonl
    shift
    "${mpirun[@]}" -n 3 sh -c 'echo $$ > rank$OMPI_COMM_WORLD_RANK.pid; echo $PPID > mpirun.pid
        exec cimbal-mpi "$@"' sh "$@" --log "$log" &
    until [ -f "$log" ] && [ "$(wc -l < "$log")" -ge 20 ]; do
        kill -0 $! || fail "the search ended early"
        sleep 0.01
    done
}

refused() {
    local wanted=$1 words=$2 status=0
    shift 2
    "${mpirun[@]}" "$@" > /dev/null 2> refusal.txt || status=$?
    [ $status = "$wanted" ] && [ "$(grep -c -- "$words" refusal.txt)" = 1 ] ||
        fail "expected status $wanted and one \"$words\"; got $status and: $(cat refusal.txt)"
}

if [ "${3-}" = speed ]; then
    demo_data > pay.csv
    seconds() {
        local TIMEFORMAT=%R
        { time "${mpirun[@]}" -n "$1" cimbal-mpi search pay.csv --trials 400 --window 32 \
            --threads 1 --quiet > /dev/null; } 2>&1
    }
    awk -v one="$(seconds 2)" -v two="$(seconds 3)" \
        'BEGIN { printf "one evaluator %.1f s, two %.1f s: %.2f times as fast\n", one, two, one / two }'
    exit
fi

demo_data 400 > pay.csv
search=(search pay.csv --seed 5 --window 6 --repeats 1 --json --quiet)
cimbal "${search[@]}" --trials 80 --model one.cim --log one.jsonl > one.json

echo "three ranks, of which only the first has the data, equal one process"
files=(--trials 80 --threads 2 --model three.cim --log three.jsonl)
"${mpirun[@]}" -n 1 cimbal-mpi "${search[@]}" "${files[@]}" : \
    -n 2 -wdir "$PWD/elsewhere" cimbal-mpi "${search[@]}" "${files[@]}" > three.json
same_as_one_process three
cmp one.json three.json
rmdir elsewhere

echo "one rank works alone"
"${mpirun[@]}" -n 1 cimbal-mpi "${search[@]}" --trials 80 --model alone.cim --log alone.jsonl > /dev/null
same_as_one_process alone

echo "a lost rank costs only the trials in flight"
start lost "${search[@]}" --trials 100000 --threads 1 --study s.db > /dev/null 2>&1
kill -KILL "$(cat rank2.pid)"
if wait $!; then fail "the lost rank went unnoticed"; fi
"${mpirun[@]}" -n 3 cimbal-mpi "${search[@]}" --trials 80 --study s.db --model resumed.cim \
    --log resumed.jsonl > resumed.json
same_as_one_process resumed
grep -q "\"resumed\":\($(wc -l < lost.jsonl)\|$(($(wc -l < lost.jsonl) + 1))\)," resumed.json ||
    fail "the study does not hold the trials that had finished"

echo "a signal to mpirun returns the best so far"
start stopped "${search[@]}" --trials 100000 --threads 1 --model stopped.cim > stopped.json
kill -USR1 "$(cat mpirun.pid)"
wait $!
grep -q '"ending":"cancel"' stopped.json
cimbal score stopped.cim pay.csv > /dev/null

echo "a time budget ends the search"
"${mpirun[@]}" -n 3 cimbal-mpi "${search[@]}" --time 2 --threads 1 | grep -q '"ending":"time"'

echo "a mistake is reported once"
refused 2 'did you mean --trials' -n 3 cimbal-mpi search pay.csv --trails 5
refused 1 'cannot open absent.csv' -n 3 cimbal-mpi search absent.csv
refused 1 'other settings' -n 3 cimbal-mpi search pay.csv --study s.db
refused 1 'rank 1 would run another search' -n 1 cimbal-mpi search pay.csv : \
    -n 1 cimbal-mpi search pay.csv --seed 1
