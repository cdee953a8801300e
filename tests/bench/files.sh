#!/usr/bin/env bash
# Prints the time and the peak memory of saveFile and loadFile.
# Usage: tests/bench/files.sh [ENTITIES...]   (default: 100000 1000000)
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../../cmake/setup.sh"

(($#)) || set -- 100000 1000000
for count in "$@"; do
    [[ $count =~ ^[1-9][0-9]{0,6}$ ]] || die "usage: files.sh [ENTITIES...], each from 1 to 9999999"
done

need_packages g++ nlohmann-json3-dev
program=$GAMEKIT_BUILD_DIR/bench-files
save=$program.json
mkdir -p "$GAMEKIT_BUILD_DIR"
trap 'rm -f "$save"' EXIT
"${GAMEKIT_CXX[@]}" -std=c++20 -O2 -DNDEBUG -I"$GAMEKIT_ROOT/include" "$GAMEKIT_ROOT/tests/bench/files.cpp" -o "$program"

echo '| Scene | Entities | File | Save | Peak memory | Load | Peak memory |'
echo '|---|--:|--:|--:|--:|--:|--:|'
for scene in flat chain; do
    for count in "$@"; do
        saving=$("$program" save "$scene" "$count" "$save")
        loading=$("$program" load "$scene" "$count" "$save")
        echo "| $scene | $count | $((($(wc -c <"$save") + 500000) / 1000000)) MB | $saving | $loading |"
    done
done
