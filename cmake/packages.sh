# shellcheck shell=bash
# Finds and installs what the project's scripts need. setup.sh sources it. Packages go by their Debian names.

# package_names NAME: prints its names for Homebrew and for dnf and, for a library, for CMake.
package_names() {
    case $1 in
    catch2) echo catch2 catch-devel Catch2 ;;
    libbenchmark-dev) echo google-benchmark google-benchmark-devel benchmark ;;
    libbox2d-dev) echo box2d Box2D-devel box2d ;;
    libenet-dev) echo enet enet-devel ENET ;;
    libfmt-dev) echo fmt fmt-devel fmt ;;
    libglm-dev) echo glm glm-devel glm ;;
    libimgui-dev) echo imgui imgui-devel IMGUI ;;
    liblua5.4-dev) echo lua@5.4 lua-devel LUA ;;
    libnanoflann-dev) echo nanoflann nanoflann-devel nanoflann ;;
    libsdl2-dev) echo sdl2 SDL2-devel SDL2 ;;
    libsodium-dev) echo libsodium libsodium-devel SODIUM ;;
    libtbb-dev) echo tbb tbb-devel TBB ;;
    libzstd-dev) echo zstd libzstd-devel ZSTD ;;
    nlohmann-json3-dev) echo nlohmann-json json-devel nlohmann_json ;;
    g++) echo gcc gcc-c++ ;;
    ninja-build) echo ninja ninja-build ;;
    pkg-config) echo pkgconf pkgconf-pkg-config ;;
    clang-format-* | clang-tidy-* | clang-tools-*) echo "llvm@${1##*-} clang-tools-extra" ;;
    clang-* | llvm-*) echo "llvm@${1##*-} ${1/-/}" ;;
    libclang-rt-*) echo llvm compiler-rt ;;
    libc++-*) echo llvm libcxx-devel ;;
    libc++abi-*) echo llvm libcxxabi-devel ;;
    libx11-dev) echo libx11 libX11-devel ;;
    *) echo "$1 $1" ;;
    esac
}

apt_has_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

has_tool() {
    case $1 in
    g++) has_command "${GAMEKIT_CXX[0]}" ;;
    ninja-build) has_command ninja ;;
    cmake | git | make) has_command "$1" ;;
    *) has_command "$1" || apt_has_installed "$1" ;;
    esac
}

# missing_from_cmake PACKAGE...: prints those that CMake doesn't find in a version that will do.
missing_from_cmake() {
    local build IFS=';'
    build=$(mktemp -d)
    if cmake -S "$GAMEKIT_ROOT/cmake/probe" -B "$build" "-DPACKAGES=$*" ${GAMEKIT_GENERATOR:+-G "$GAMEKIT_GENERATOR"} \
        >/dev/null 2>&1; then
        cat "$build/missing.txt"
    else
        printf '%s\n' "$@"
    fi
    rm -rf "$build"
}

# missing_packages NAME...: prints those that the system lacks, however the others got there.
missing_packages() {
    local package library libraries=() unfound=''
    for package in "$@"; do
        read -r _ _ library <<<"$(package_names "$package")"
        [[ -z $library ]] || libraries+=("$library")
    done
    ((${#libraries[@]} == 0)) || unfound=$(missing_from_cmake "${libraries[@]}")
    for package in "$@"; do
        read -r _ _ library <<<"$(package_names "$package")"
        if [[ -n $library ]]; then
            ! grep -qxF "$library" <<<"$unfound" || echo "$package"
        else
            has_tool "$package" || echo "$package"
        fi
    done
}

say_how_to_install() {
    local package brew dnf for_brew='' for_dnf=''
    for package in "$@"; do
        read -r brew dnf _ <<<"$(package_names "$package")"
        for_brew+=" $brew" for_dnf+=" $dnf"
    done
    say "something is missing; one of these installs it:"
    printf '    %s\n' "sudo apt-get install $*" "brew install$for_brew" "sudo dnf install$for_dnf" >&2
}

# install_packages NAME...: installs those that are missing. Fails if any is still missing then.
install_packages() {
    local package missing absent=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    missing=$(missing_packages "$@")
    for package in $missing; do
        apt_has_installed "$package" || absent+=("$package")
    done

    if ((${#absent[@]})); then
        if ! has_command apt-get || { ((EUID != 0)) && ! has_command sudo; }; then
            say_how_to_install "${absent[@]}"
            return 1
        fi
        ((EUID == 0)) || apt=(sudo "${apt[@]}")
        say "installing with apt-get: ${absent[*]}"
        # One unreachable source fails the update, though the others may still serve.
        "${apt[@]}" update >&2 || true
        "${apt[@]}" install -y --no-install-recommends "${absent[@]}" >&2 || return
        # shellcheck disable=SC2086 # a list of names
        missing=$(missing_packages $missing)
    fi
    [[ -n $missing ]] || return 0
    say "installed, but too old or not where CMake and PATH lead: ${missing//$'\n'/ }"
    return 1
}

# need_packages NAME...: for what a script can't do without.
need_packages() {
    install_packages "$@" || die "install what is named above, and run this again"
}

# want_packages NAME...: for libraries that CMake can download instead.
want_packages() {
    install_packages "$@" && return
    say "CMake will download the libraries that it can't find"
    need_packages git
}

need_build_tools() {
    [[ ${CXX:-c++} == c++ ]] || has_tool g++ || die "CXX names ${GAMEKIT_CXX[0]}, which is not installed"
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

# use_jolt: lets CMake find Jolt Physics. Returns 77, which stands for a skip, if this processor can't run it.
use_jolt() {
    [[ -n $(missing_from_cmake Jolt) ]] || return 0
    local macros feature
    macros=$("${GAMEKIT_CXX[@]}" -march=native -dM -E -x c++ /dev/null 2>/dev/null) || true
    for feature in AVX2 BMI F16C LZCNT POPCNT; do
        if [[ $macros == *__x86_64__* && $macros != *"__${feature}__"* ]]; then
            say "skipped: conda-forge's Jolt needs $feature, which this processor lacks"
            return 77
        fi
    done
    Jolt_ROOT=$(conda_prefix jolt jolt-physics=5.5) && export Jolt_ROOT
}

newest_gcc() { conda_prefix newest-gcc gxx 'catch2>=3' fmt nlohmann_json tbb-devel; }
newest_imgui() { conda_prefix newest-imgui 'imgui>=1.92'; }
newest_cmake() { conda_prefix newest-cmake 'cmake>=3.28'; }
