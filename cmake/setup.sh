# shellcheck shell=bash
# Set-up shared by the project's scripts. Source it from bash.
#
#   GAMEKIT_BUILD_DIR            where builds go (default: .build in the checkout)
#   CMAKE_BUILD_PARALLEL_LEVEL   how many compilers run at once (default: one per core)

GAMEKIT_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
GAMEKIT_BUILD_DIR=${GAMEKIT_BUILD_DIR:-$GAMEKIT_ROOT/.build}
[[ $GAMEKIT_BUILD_DIR == /* ]] || GAMEKIT_BUILD_DIR=$PWD/$GAMEKIT_BUILD_DIR
GAMEKIT_JOBS=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

say() { printf 'gamekit: %s\n' "$*" >&2; }

die() {
    say "$@"
    exit 1
}

has_command() { command -v "$1" >/dev/null 2>&1; }

# use_compiler COMMAND: sets GAMEKIT_CXX to its words, of which CXX="ccache g++" has two.
use_compiler() {
    GAMEKIT_CXX=("$1")
    has_command "$1" || read -ra GAMEKIT_CXX <<<"$1"
}
use_compiler "${CXX:-c++}"

GAMEKIT_GENERATOR=${CMAKE_GENERATOR:-}
if [[ -z $GAMEKIT_GENERATOR ]] && has_command ninja; then
    GAMEKIT_GENERATOR=Ninja
fi

source "$GAMEKIT_ROOT/cmake/packages.sh"

# configure_build SOURCE BUILD [CMAKE_ARGS...]
configure_build() {
    local source=$1 build=$2
    shift 2
    if [[ ! -e $build/CMakeCache.txt && -n $GAMEKIT_GENERATOR ]]; then
        set -- -G "$GAMEKIT_GENERATOR" "$@"
    fi
    cmake -S "$source" -B "$build" "$@"
}

# build_type BUILD: a multi-config generator ignores CMAKE_BUILD_TYPE, and must be told at each step.
build_type() {
    sed -n 's/^CMAKE_BUILD_TYPE:[A-Z]*=//p' "$1/CMakeCache.txt" | grep . || echo Debug
}

# run_build BUILD [TARGET...]
run_build() {
    local build=$1
    shift
    cmake --build "$build" --config "$(build_type "$build")" --parallel "$GAMEKIT_JOBS" ${1:+--target "$@"}
}

# run_tests BUILD [CTEST_ARGS...]
run_tests() {
    ctest --test-dir "$1" --build-config "$(build_type "$1")" --parallel "$GAMEKIT_JOBS" --output-on-failure \
        --no-tests=error "${@:2}"
}
