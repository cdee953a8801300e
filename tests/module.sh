#!/usr/bin/env bash
# Installs what is missing, checks that gamekit.cppm exports every public name of gamekit.hpp, and builds a game that
# imports it: with clang 19 through FetchContent, and with the newest g++ through find_package. Needs micromamba.
# Usage: tests/module.sh [--names]        --names checks only the names
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../cmake/setup.sh"
[[ $* == "" || $* == --names ]] || die "usage: tests/module.sh [--names]"
cd "$GAMEKIT_ROOT"

parse() { clang++-19 -std=c++20 -Iinclude -include gamekit/gamekit.hpp -fsyntax-only "$@" -x c++ -; }

need_packages clang-19
names=$(parse -Xclang -ast-list </dev/null | grep -E '^gamekit::([A-Za-z0-9_]+|operator[^A-Za-z]+)$' |
    grep -vx gamekit::detail | sed 's/.*/using &;/' | sort -u)
unlisted=$(grep -vxFf include/gamekit/gamekit.cppm <<<"$names" || true)
# Clang lists template parameters and hidden friends too. Those are the lines that don't compile.
not_names=$(parse -ferror-limit=0 <<<"$unlisted" 2>&1 | sed -n 's/^<stdin>:\([0-9]*\):.* error: .*/\1d/p' || true)
missing=$(sed "$not_names" <<<"$unlisted")
[[ -z $missing ]] || die "add to include/gamekit/gamekit.cppm:"$'\n'"$missing"
say "the module exports every public name"
[[ $* != --names ]] || exit 0

need_packages clang-tools-19 ninja-build git
cmake=$(newest_cmake)/bin/cmake
gcc=$(newest_gcc)

unset CMAKE_CXX_COMPILER_LAUNCHER # ccache does not see what a file imports

# build_game ROUTE COMPILER
build_game() {
    "$cmake" -DROUTE="$1" -DCOMPILER="$2" -DGAME=module_game -DGAMEKIT="$GAMEKIT_ROOT" -DGENERATOR=Ninja \
        -P tests/packaging/install_route.cmake
    say "import gamekit works with $2"
}
build_game fetch_content clang++-19
LDFLAGS=-Wl,-rpath,$gcc/lib build_game find_package "$gcc/bin/g++"
