#!/usr/bin/env bash
# loopback_test.sh PROGRAM [CASE], with SDL_VIDEODRIVER=dummy. All play on 127.0.0.1, and must print one checksum.
#   loopback  a host, a guest on a bad link and a late spectator; then a new process plays the guest's recording
#   handover  a host and two guests; the host is killed in mid-match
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

# host OPTION...: sets `address`.
host() {
    start host --host 127.0.0.1:0 --autoplay "$@"
    await grep -q '^Hosting on port' "$folder/host.log"
    address=127.0.0.1:$(grep -o '[0-9]*$' "$folder/host.log")
}

# require_agreement NAME...
require_agreement() {
    local checksum name
    checksum=$(grep -o 'Checksum: .*' "$folder/$1.log") || fail "the $1 did not finish"
    for name in "$@"; do
        grep -q "^At tick $ticks: .*$checksum" "$folder/$name.log" || fail "the $name does not agree"
    done
    ! grep -q 'desync after' "$folder"/*.log || fail "there was a desync"
    ! grep -q 'cut short' "$folder/replay.log" || fail "the recording was not finished"
}

loopback() {
    host --players 2 --spectators 1
    start guest --join "$address" --autoplay --lag 100 --loss 10 --record "$folder/match"
    await test -s "$folder/match"
    start spectator --join "$address" --spectate
    wait
    start replay --replay "$folder/match"
    wait
    require_agreement host guest spectator replay
    grep -q ' [1-9][0-9]* rollbacks' "$folder/guest.log" || fail "the guest never rolled back"
    grep -q 'a spectator is here' "$folder/host.log" || fail "the host was not told of the spectator"
}

handover() {
    host --players 3 --code "open sesame"
    local first_host=$!
    start heir --join "$address" --autoplay --code "open sesame"
    await grep -q 'player 2 is here' "$folder/host.log"
    start guest --join "$address" --autoplay --code "open sesame" --lag 100 --loss 10 --record "$folder/match"
    await test -s "$folder/match"
    sleep 1
    kill -KILL -- "-$first_host" # timeout leads a group of its own
    wait
    start replay --replay "$folder/match.2"
    wait
    require_agreement heir guest replay
    grep -q 'you are the host: the host timed out' "$folder/heir.log" || fail "the first guest did not take over"
    grep -q 'player 3 is here' "$folder/heir.log" || fail "the other guest did not keep its seat"
}

program=$1
"${2:-loopback}"
tail "$folder"/*.log
