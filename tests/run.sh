#!/usr/bin/env bash
# Installs what is missing, then builds and runs the tests.
# Usage: tests/run.sh [--all] [CTEST_ARGS...]        for example: tests/run.sh -R schedule
#
# Without --all, it runs the unit tests of gamekit.hpp, fmt.hpp and json.hpp. --all adds the other headers, the model,
# allocation, thread and packaging tests, the manual, the examples and the tests tagged [slow], and takes much longer.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../cmake/setup.sh"

all=OFF unused_parts="json_schema;net;reflection;imgui;mods" libraries=(catch2 libfmt-dev nlohmann-json3-dev)
if [[ ${1:-} == --all ]]; then
    all=ON unused_parts="" libraries+=(libtbb-dev)
    shift
fi

need_build_tools
[[ $all == OFF ]] || need_packages git
want_packages "${libraries[@]}"

# No build type: unoptimised code without debug information compiles fastest. CMAKE_BUILD_TYPE=Debug gives a debug build.
build=$GAMEKIT_BUILD_DIR/tests
configure_build "$GAMEKIT_ROOT" "$build" -DCMAKE_BUILD_TYPE="${CMAKE_BUILD_TYPE:-}" -DGAMEKIT_SLOW_TESTS=$all \
    -DGAMEKIT_BUILD_EXAMPLES=$all -DGAMEKIT_SKIP_PARTS="$unused_parts"
run_build "$build"
run_tests "$build" "$@"
