#!/usr/bin/env bash
# Installs what is missing, then builds and runs the tests.
# Usage: tests/run.sh [CTEST_ARGS...]        for example: tests/run.sh -R schedule
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../cmake/setup.sh"

need_build_tools
need_packages git
want_packages catch2 libfmt-dev nlohmann-json3-dev libtbb-dev

# No build type: unoptimised code without debug information compiles fastest. CMAKE_BUILD_TYPE=Debug gives a debug build.
build=$GAMEKIT_BUILD_DIR/tests
configure_build "$GAMEKIT_ROOT" "$build" -DCMAKE_BUILD_TYPE="${CMAKE_BUILD_TYPE:-}"
run_build "$build"
run_tests "$build" "$@"
