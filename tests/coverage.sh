#!/usr/bin/env bash
# Installs what is missing, runs the tests, and prints the line coverage of include/ and its least covered files.
# Usage: tests/coverage.sh [--lines]        --lines lists the lines that no test ran
#
# A header's code is compiled only where it is used, so a plain count overlooks what no test touches. Here it is missed:
# - An inline function that nothing calls. Clang reports its lines as not run, where gcov leaves them out.
# - A template or an `if constexpr` branch that nothing instantiates. Clang reports nothing, so its lines are found in
#   the text, by the layout that clang-format gives them.
# Code that runs only while compiling, on another platform, or in the tests that are left out below is missed too.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../cmake/setup.sh"
[[ $* == "" || $* == --lines ]] || die "usage: tests/coverage.sh [--lines]"

need_build_tools
need_packages clang-19 llvm-19 libclang-rt-19-dev
want_packages catch2 libfmt-dev nlohmann-json3-dev libtbb-dev

build=$GAMEKIT_BUILD_DIR/coverage
configure_build "$GAMEKIT_ROOT" "$build" --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE= \
    -DCMAKE_CXX_FLAGS="-fprofile-instr-generate -fcoverage-mapping" -DGAMEKIT_BUILD_EXAMPLES=OFF \
    -DGAMEKIT_SKIP_TEST_FOLDERS="compile_fail;docs;packaging;portability"
run_build "$build"

# One report for each program: given several, llvm-cov may keep the zeros of one that never calls a function.
results=$build/results
rm -rf "$results"
for program in "$build"/tests/test_*; do
    name=${program##*/test_}
    LLVM_PROFILE_FILE=$results/$name/%p.profraw run_tests "$build" --tests-regex "^$name\$" >"$build/test.log" ||
        die "the $name tests fail; see $build/test.log"
    llvm-profdata-19 merge --sparse "$results/$name"/*.profraw --output "$results/$name.profdata"
    llvm-cov-19 export "$program" --instr-profile "$results/$name.profdata" --format lcov --skip-functions \
        --skip-branches --sources "$GAMEKIT_ROOT/include" >>"$results/lines.lcov"
done

# Prints "ran" or "missed", a tab, and "path:line: text" for each line of code.
classify_lines() {
    cd "$GAMEKIT_ROOT"
    local headers
    mapfile -t headers < <(find include -name '*.[hi]pp' | sort)
    awk '
        NR == FNR {
            if (/^SF:/) { file = $0; sub(/.*\/include\/gamekit\//, "include/gamekit/", file) }
            if (/^DA:/) { split($0, field, /[:,]/); runs[file, field[2]] += field[3] }
            next
        }
        /^ *(\/\/|#|$)/ { next }
        {
            indent = match($0, /[^ ]/)
            inside = body && indent >= body
            if (indent <= body) body = 0
            if ((FILENAME, FNR) in runs) {
                verdict = runs[FILENAME, FNR] ? "ran" : "missed"
            } else if (inside || /^ *(return|throw|if|for|while|switch|} else)[ ;]/ ||
                       (/\)( [a-z&]+| -> .*)* [{]( .* }|})?$/ && !/^concept /)) {
                verdict = "missed"
                if (!body && /[{]$/) body = indent
            } else {
                next
            }
            print verdict "\t" FILENAME ":" FNR ": " substr($0, indent)
        }' "$results/lines.lcov" "${headers[@]}"
}
classify_lines >"$results/lines.txt"

[[ $* != --lines ]] || sed -n 's/^missed\t//p' "$results/lines.txt"
awk -F '[\t:]' '
    { ++lines[$2]; ran[$2] += $1 == "ran"; total += $1 == "ran" }
    END {
        least = "sort -n | sed -n 1,12p"
        for (file in lines) printf "%5.1f%%  %3d of %3d  %s\n", 100 * ran[file] / lines[file], ran[file], lines[file], file | least
        close(least)
        printf "Line coverage of include/: %.1f%% (%d of %d lines)\n", 100 * total / NR, total, NR
    }' "$results/lines.txt"
