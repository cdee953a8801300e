#!/usr/bin/env bash
# Installs what is missing, then builds and runs the fuzzers.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../../cmake/setup.sh"
here=$GAMEKIT_ROOT/tests/fuzz
all_targets=(operations saves definitions snapshots packets replays)

usage() {
    cat <<USAGE
Usage: tests/fuzz/run.sh [--seconds N] [--opt LEVEL] [--build-only] [TARGET...]

  TARGET         ${all_targets[*]} (default: all)
  --seconds N    how long each target runs (default: 60)
  --opt LEVEL    the optimisation level (default: 1)
  --build-only   build, and run nothing

Each target's corpus and log stay in the build folder, so a run goes on from the last. A finding fails the run and is
saved there; give that file to the target's program to see it again.
USAGE
}

seconds=60 opt=1 build_only=false targets=()
while (($#)); do
    case $1 in
    --seconds)
        [[ ${2:-} =~ ^[1-9][0-9]{0,6}$ ]] || die "--seconds takes a number from 1 to 9999999"
        seconds=$2 && shift
        ;;
    --opt)
        [[ ${2:-} =~ ^[0-3]$ ]] || die "--opt takes 0, 1, 2 or 3"
        opt=$2 && shift
        ;;
    --build-only) build_only=true ;;
    -h | --help) usage && exit ;;
    -*) die "there is no option $1; see --help" ;;
    operations | saves | definitions | snapshots | packets | replays) targets+=("$1") ;;
    *) die "no target is named \"$1\"; choose from: ${all_targets[*]}" ;;
    esac
    shift
done
((${#targets[@]})) || targets=("${all_targets[@]}")

need_build_tools
need_packages clang-19 libclang-rt-19-dev
want_packages nlohmann-json3-dev

build=$GAMEKIT_BUILD_DIR/fuzz
configure_build "$here" "$build" --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE= \
    -DGAMEKIT_FUZZ_OPT="$opt"
run_build "$build" "${targets[@]/#/fuzz_}"
! $build_only || exit 0

export UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1}
for target in "${targets[@]}"; do
    corpus=$build/corpus/$target log=$build/$target.log
    mkdir -p "$corpus"
    memory_cap=(-rss_limit_mb=1024 -malloc_limit_mb=64)
    if [[ $target == operations ]]; then
        options=(-len_control=0)
    elif [[ $target == packets ]]; then
        options=(-len_control=0 "${memory_cap[@]}")
    elif [[ $target == snapshots || $target == replays ]]; then
        options=("${memory_cap[@]}")
        cp "$GAMEKIT_ROOT/tests/wire/fixtures/${target%s}"* "$corpus"
    else
        options=(-dict="$here/json.dict")
        cp "$GAMEKIT_ROOT/tests/json/fixtures/${target%s}"*.json "$corpus"
    fi
    say "fuzzing $target for $seconds s"
    if ! "$build/fuzz_$target" "${options[@]}" -max_len=4096 -max_total_time="$seconds" -timeout=60 \
        -artifact_prefix="$build/$target-" "$corpus" >"$log" 2>&1; then
        grep -v '^#[0-9]' "$log" | tail -n 150 >&2
        die "$target has a finding; the whole log is $log"
    fi
    say "$target has no finding: $(grep DONE "$log")"
done
