#!/usr/bin/env bash
# Installs what is missing, then builds and runs the benchmark and prints its tables.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../../cmake/setup.sh"
here=$GAMEKIT_ROOT/tests/bench

all_areas=()
for source in "$here"/areas/*.cpp; do
    all_areas+=("$(basename "$source" .cpp)")
done
all_areas+=(compile growth smoothing traffic)

usage() {
    cat <<USAGE
Usage: tests/bench/run.sh [OPTIONS] [AREA[/ROWS]...]

  AREA           ${all_areas[*]} (default: all)
  ROWS           a regular expression for the start of a row's name, as in iteration/mixed or growth/chain
  --sizes LIST   entity counts (default: 10000,100000,1000000); growth has sizes of its own
  --rounds N     how often each contender is measured (default: 5)
  --quick        the same as --sizes 10000 --rounds 1, and a tenth of the sizes for growth
  --cxx NAME     the compiler (default: \$CXX, or c++)
  --opt LEVEL    the optimisation level (default: 3)
  --compiled     measure speed with gamekit::compiled, and not header-only
  --build-only   build, and measure nothing
  --docs         write the figures of docs/performance.md and the README; with no AREA, measure just those

A missed target is reported; contenders that disagree on a result fail the run.
USAGE
}

sizes='' rounds=5 divisor=1 opt=3 header_only=ON build_only=false docs=false selections=()
export CXX=${CXX:-c++}
while (($#)); do
    case $1 in
    --sizes | --rounds | --cxx | --opt) (($# > 1)) || die "$1 needs a value; see --help" ;;
    esac
    case $1 in
    --sizes) sizes=$2 && shift ;;
    --rounds) rounds=$2 && shift ;;
    --cxx) CXX=$2 && shift ;;
    --opt) opt=$2 && shift ;;
    --quick) sizes=10000 rounds=1 divisor=10 ;;
    --build-only) build_only=true ;;
    --compiled) header_only=OFF ;;
    --docs) docs=true ;;
    -h | --help) usage && exit ;;
    -*) die "there is no option $1; see --help" ;;
    *) selections+=("$1") ;;
    esac
    shift
done
need_packages python3
if $docs; then
    sizes=${sizes:-100000}
    ((${#selections[@]})) || read -ra selections <<<"$(python3 -B "$here/report/page.py" --rows)"
fi
sizes=${sizes:-10000,100000,1000000}
[[ $sizes =~ ^[1-9][0-9]{3,6}(,[1-9][0-9]{3,6})*$ ]] || die "--sizes takes counts from 1000 to 9999999, joined by commas"
[[ $rounds =~ ^[1-9][0-9]{0,2}$ ]] || die "--rounds takes a number from 1 to 999"
[[ $opt =~ ^[0-3sg]$ ]] || die "--opt takes 0, 1, 2, 3, s or g"
((${#selections[@]})) || selections=("${all_areas[@]}")

targets=()
for selection in "${selections[@]}"; do
    area=${selection%%/*}
    [[ " ${all_areas[*]} " == *" $area "* ]] || die "no area is named \"$area\"; choose from: ${all_areas[*]}"
    targets+=("bench_$area")
done

use_compiler "$CXX"
need_build_tools
want_packages libbenchmark-dev libnanoflann-dev libtbb-dev
if [[ " ${selections[*]}" == *" compile"* ]]; then
    install_packages libimgui-dev || say "going on without the inspector"
    ! $docs || need_packages clang-19
fi

# The targets are set against EnTT 3.16, so another version on the system doesn't count.
has_entt() {
    local prefix IFS=: includes=()
    for prefix in ${CMAKE_PREFIX_PATH:-}; do
        includes+=("-I$prefix/include")
    done
    printf '#include <entt/config/version.h>\n#if ENTT_VERSION_MAJOR != 3 || ENTT_VERSION_MINOR != 16\n#error\n#endif\n' |
        "${GAMEKIT_CXX[@]}" ${includes[@]+"${includes[@]}"} -E -x c++ - >/dev/null 2>&1
}

entt=()
if ! has_entt; then
    if has_command micromamba && prefix=$(conda_prefix entt entt=3.16.0); then
        # Only the package, not the prefix: that also holds a C++ runtime which may not suit the compiler.
        entt=(-DEnTT_DIR="$(dirname "$(find "$prefix" -name EnTTConfig.cmake -print -quit)")")
    else
        say "CMake will download EnTT"
        need_packages git
    fi
fi

# The build talks on stderr, so that stdout is the report alone.
build=$GAMEKIT_BUILD_DIR/bench-$(basename "${CXX##* }")-O$opt
[[ $header_only == ON ]] || build+=-compiled
configure_build "$here" "$build" --log-level=WARNING -DCMAKE_BUILD_TYPE= -DGAMEKIT_BENCH_OPT="$opt" \
    -DGAMEKIT_TEST_HEADER_ONLY=$header_only -DGAMEKIT_WARNINGS_AS_ERRORS=OFF ${entt[@]+"${entt[@]}"} >&2
run_build "$build" "${targets[@]}" >&2
! $build_only || exit 0

rm -rf "$build/results"
mkdir "$build/results"
results=() other_results=() growth_scenes=() tables=()
for selection in "${selections[@]}"; do
    area=${selection%%/*}
    if [[ $area == growth ]]; then
        [[ $selection == */* ]] && growth_scenes+=("${selection#*/}") || growth_scenes+=("")
        continue
    elif [[ $area == smoothing || $area == traffic ]]; then
        tables+=("$area")
        continue
    fi
    filter="^$area/"
    [[ $selection != */?* ]] || filter+="(${selection#*/})"
    result=$build/results/${#results[@]}-$area.json
    results+=("$result")
    started=$SECONDS
    if [[ $area == compile ]]; then
        python3 -B "$here/compile/measure.py" "$build/toolchain.json" --rounds "$rounds" --filter "$filter" >"$result"
        if $docs; then
            other_results=("$build/results/clang.json")
            python3 -B "$here/compile/measure.py" "$build/toolchain.json" --rounds "$rounds" --filter "$filter" \
                --compiler clang++-19 >"${other_results[0]}"
        fi
    else
        "$build/bench_$area" --sizes="$sizes" --rounds="$rounds" --benchmark_filter="$filter" \
            --benchmark_format=json >"$result"
    fi
    say "measured $selection in $((SECONDS - started)) s"
done

chart=$build/performance.svg
{
    ((${#results[@]} == 0)) || python3 -B "$here/report/report.py" "$build/toolchain.json" "${results[@]}" --chart "$chart"
    for scenes in ${growth_scenes[@]+"${growth_scenes[@]}"}; do
        echo
        "$build/bench_growth" "$scenes" "$rounds" "$divisor"
    done
    for table in ${tables[@]+"${tables[@]}"}; do
        echo
        "$build/bench_$table"
    done
} | tee "$build/report.md"
say "the report is also in $build/report.md"
if $docs && ((${#results[@]})); then
    python3 -B "$here/report/page.py" "$build/toolchain.json" "${results[@]}" ${other_results[@]+"${other_results[@]}"}
fi
