#!/usr/bin/env bash
# loopback_test.sh PROGRAM, with SDL_VIDEODRIVER=dummy. A host, a guest on a bad link and a late spectator play on
# 127.0.0.1, and a new process plays the guest's recording. All must print one checksum.
set -euo pipefail
ticks=300
folder=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -r "$folder"' EXIT

# start NAME OPTION...
start() {
    timeout 120 "$program" --ticks $ticks "${@:2}" >"$folder/$1.log" 2>&1 &
}

fail() {
    tail "$folder"/*.log
    echo "$1"
    exit 1
}

# await COMMAND...
await() {
    for _ in {1..600}; do
        ! "$@" 2>/dev/null || return 0
        sleep 0.1
    done
    fail "this never came true: $*"
}

program=$1
start host --host 127.0.0.1:0 --players 2 --spectators 1 --autoplay
await grep -q '^Hosting on port' "$folder/host.log"
address=127.0.0.1:$(grep -o '[0-9]*$' "$folder/host.log")
start guest --join "$address" --autoplay --lag 100 --loss 10 --record "$folder/match"
await test -s "$folder/match"
start spectator --join "$address" --spectate
wait
start replay --replay "$folder/match"
wait

checksum=$(grep -o 'Checksum: .*' "$folder/host.log") || fail "the host did not finish"
for name in host guest spectator replay; do
    grep -q "^At tick $ticks: .*$checksum" "$folder/$name.log" || fail "the $name does not agree"
done
grep -q ' [1-9][0-9]* rollbacks' "$folder/guest.log" || fail "the guest never rolled back"
grep -q 'a spectator is here' "$folder/host.log" || fail "the host was not told of the spectator"
! grep -q 'cut short' "$folder/replay.log" || fail "the recording was not finished"
! grep -q 'desync after' "$folder"/*.log || fail "there was a desync"
tail "$folder"/*.log
