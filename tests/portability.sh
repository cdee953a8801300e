#!/usr/bin/env bash
# Runs tests/portability/scene.cpp on each target, and fails unless all of them print the pinned result.
# Usage: tests/portability.sh [TARGET...]        the default is all of them
#
#   gcc-O0 gcc-O3 clang-O0 clang-O3   this machine; clang uses libc++
#   arm64                             Linux, under qemu
#   windows                           MinGW-w64, under Wine
#   wasm                              32-bit WebAssembly, under Node
#
# CXXFLAGS come last, so `CXXFLAGS=-ffp-contract=fast tests/portability.sh arm64` shows what fused arithmetic does.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../cmake/setup.sh"

TARGETS=(gcc-O0 gcc-O3 clang-O0 clang-O3 arm64 windows wasm)
SCENE=$GAMEKIT_ROOT/tests/portability
BUILD=$GAMEKIT_BUILD_DIR/portability

# describe TARGET: sets its packages, its compiler with flags, its program's name and the command that runs that.
describe() {
    program=scene
    runner=(env)
    case $1 in
    gcc-O0 | gcc-O3)
        packages=(g++)
        compiler=(g++ "${1#gcc}")
        ;;
    clang-O0 | clang-O3)
        packages=(clang-19 libc++-19-dev libc++abi-19-dev)
        compiler=(clang++-19 "${1#clang}" -stdlib=libc++)
        ;;
    arm64)
        packages=(g++-aarch64-linux-gnu qemu-user)
        compiler=(aarch64-linux-gnu-g++ -O2)
        runner=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
        ;;
    windows)
        packages=(g++-mingw-w64-x86-64-posix wine wine64)
        compiler=(x86_64-w64-mingw32-g++-posix -O2 -static)
        program=scene.exe
        # Wine takes the encoding of file names from the locale.
        runner=(env LC_ALL=C.UTF-8 WINEDEBUG=-all "WINEPREFIX=${XDG_CACHE_HOME:-$HOME/.cache}/gamekit/wine" wine)
        ;;
    wasm)
        packages=(emscripten)
        compiler=(em++ -O2 -fexceptions -sNODERAWFS=1)
        program=scene.js
        # Debian's emscripten keeps its modules here, and its loader mistakes a Node that has fetch for a browser.
        export NODE_PATH=/usr/share/nodejs
        runner=(node --no-experimental-fetch)
        ;;
    *) die "no target is named \"$1\"; choose from: ${TARGETS[*]}" ;;
    esac
}

# A cross compiler must see nlohmann/json without the rest of this machine's headers.
isolate_json_headers() {
    local header
    header=$("${GAMEKIT_CXX[@]}" -M -x c++ - <<<'#include <nlohmann/json.hpp>' | grep -o '[^ ]*/nlohmann/json\.hpp')
    mkdir -p "$BUILD/include"
    ln -sfn "$(dirname "$header")" "$BUILD/include/nlohmann"
}

# build_and_run FOLDER: prints what the scene prints on the described target.
build_and_run() {
    rm -rf "$1" && mkdir -p "$1" && cd "$1" || return
    # shellcheck disable=SC2086 # both are lists of flags
    "${compiler[@]}" -std=c++20 -ffp-contract=off $warnings ${CXXFLAGS:-} -I "$GAMEKIT_ROOT/include" \
        -isystem "$BUILD/include" "$SCENE/scene.cpp" -o "$program" >&2 || return
    # Wine's server outlives the program, and would hold a pipe open.
    timeout 300 "${runner[@]}" "./$program" </dev/null >output 2>errors || {
        cat errors >&2
        return 1
    }
    tr -d '\r' <output
}

# row TARGET COMPILER_VERSION OUTPUT VERDICT
row() {
    local members checksum saves
    read -r _ members _ checksum _ saves <<<"${3//$'\n'/ }"
    printf '%-9s %-9s %-8s %-17s %-17s %s\n' "$1" "$2" "${members:--}" "${checksum:--}" "${saves:--}" "$4"
}

(($#)) || set -- "${TARGETS[@]}"
needed=(g++ cmake nlohmann-json3-dev)
for target in "$@"; do
    describe "$target"
    needed+=("${packages[@]}")
done
need_packages "${needed[@]}"
isolate_json_headers
mkdir -p "${XDG_CACHE_HOME:-$HOME/.cache}/gamekit"
warnings=$(cmake -P "$SCENE/print_warnings.cmake")
pinned=$(<"$SCENE/scene.expected")

row target compiler "_ members _ checksum _ saves" result
row pinned - "$pinned" -
failed=()
for target in "$@"; do
    describe "$target"
    if ! output=$(build_and_run "$BUILD/$target"); then
        verdict="NO RESULT"
    elif [[ $output != "$pinned" ]]; then
        verdict=DIFFERS
    else
        verdict=same
    fi
    [[ $verdict == same ]] || failed+=("$target")
    row "$target" "$("${compiler[0]}" -dumpversion)" "$output" "$verdict"
done
((${#failed[@]} == 0)) || die "these targets did not give the pinned result: ${failed[*]}"
