#!/usr/bin/env bash
# Prints what a frame of the open inspector costs with ten thousand members and up to a million.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../../cmake/setup.sh"

need_packages g++ pkg-config libimgui-dev
program=$GAMEKIT_BUILD_DIR/bench-inspector
mkdir -p "$GAMEKIT_BUILD_DIR"
read -ra imgui <<<"$(pkg-config --cflags --libs imgui)"
"${GAMEKIT_CXX[@]}" -std=c++20 -O2 -DNDEBUG -I"$GAMEKIT_ROOT/include" "$GAMEKIT_ROOT/tests/bench/inspector.cpp" \
    "${imgui[@]}" -o "$program"
"$program"
