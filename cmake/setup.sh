# shellcheck shell=bash
# Set-up shared by the project's scripts. Source it from bash; packages go by their Debian names.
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

# has_header PATH: whether the compiler, or a prefix in CMAKE_PREFIX_PATH, has the header.
has_header() {
    local prefix IFS=:
    for prefix in ${CMAKE_PREFIX_PATH:-}; do
        [[ -e $prefix/include/$1 ]] && return
    done
    printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" | "${CXX:-c++}" -E -x c++ - >/dev/null 2>&1
}

# has_package NAME: whether the system has what the package provides, however it got there.
has_package() {
    case $1 in
    g++) has_command "${CXX:-c++}" ;;
    cmake | git | make) has_command "$1" ;;
    ninja-build) has_command ninja ;;
    catch2) has_header catch2/catch.hpp || has_header catch2/catch_test_macros.hpp ;;
    libbenchmark-dev) has_header benchmark/benchmark.h ;;
    libfmt-dev) has_header fmt/format.h ;;
    libsdl2-dev) has_header SDL2/SDL.h ;;
    libtbb-dev) has_header oneapi/tbb.h ;;
    nlohmann-json3-dev) has_header nlohmann/json.hpp ;;
    *) has_command "$1" || [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]] ;;
    esac
}

# install_packages NAME...: installs those that are missing. Fails if they can't be installed.
install_packages() {
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    for package in "$@"; do
        has_package "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ! has_command apt-get || { ((EUID != 0)) && ! has_command sudo; }; then
        say "missing, and installing takes apt-get as root or through sudo: ${missing[*]}"
        return 1
    fi
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    say "installing with apt-get: ${missing[*]}"
    # One unreachable source fails the update, though the others may still serve.
    "${apt[@]}" update >&2 || true
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
}

# need_packages NAME...: for what a script can't do without.
need_packages() {
    install_packages "$@" || die "install the packages named above, or your system's equivalents, and run this again"
}

# want_packages NAME...: for libraries that CMake can download instead.
want_packages() {
    install_packages "$@" && return
    say "CMake will download the libraries that it can't find"
    need_packages git
}

need_build_tools() {
    need_packages g++ cmake
    has_command ninja || need_packages make
}

# conda_prefix NAME SPEC...: prints the path of a cached prefix that holds these conda-forge packages.
# Use it as `prefix=$(conda_prefix ...)`, so that its failure is seen.
conda_prefix() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/gamekit/conda/$1
    shift
    if [[ $(cat "$prefix/.gamekit-packages" 2>/dev/null) != "$*" ]]; then
        if ! has_command micromamba; then
            say "micromamba is needed to get $* from conda-forge: install it and run this again"
            return 1
        fi
        say "installing from conda-forge into $prefix: $*"
        rm -rf "$prefix"
        micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 || return
        printf '%s\n' "$*" >"$prefix/.gamekit-packages"
    fi
    printf '%s\n' "$prefix"
}

# configure_build SOURCE BUILD [CMAKE_ARGS...]
configure_build() {
    local source=$1 build=$2
    shift 2
    if [[ ! -e $build/CMakeCache.txt && -z ${CMAKE_GENERATOR:-} ]] && has_command ninja; then
        set -- -G Ninja "$@"
    fi
    cmake -S "$source" -B "$build" "$@"
}

# run_build BUILD [TARGET...]
run_build() {
    local build=$1
    shift
    cmake --build "$build" --parallel "$GAMEKIT_JOBS" ${1:+--target "$@"}
}

# run_tests BUILD [CTEST_ARGS...]
run_tests() {
    ctest --test-dir "$1" --parallel "$GAMEKIT_JOBS" --output-on-failure --no-tests=error "${@:2}"
}
