"""Times the compiler on one program written with each library, and prints the results as Google Benchmark would."""

import argparse
import json
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

MAX_ROUNDS = 2
LEVELS = ("O0", "O2")
# Name: the library and further flags. NDEBUG is always set, so EnTT's assertions cost it nothing.
CONTENDERS = {
    "gamekit": ("gamekit", []),
    "entt": ("entt", []),
    "entt-all-headers": ("entt", ["-DINCLUDE_ALL_OF_ENTT"]),
}


def processor_seconds(command):
    """Runs a command and returns its processor time, which other load disturbs less than the clock's."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def trial(toolchain, level, library, flags):
    """Returns the time to compile, linking left out, and what the program prints."""
    source = Path(__file__).with_name(f"with_{library}.cpp")
    includes = [f"-I{folder}" for folder in toolchain[library].split(";") if folder]
    compiler = toolchain["compiler"]
    with tempfile.TemporaryDirectory() as folder:
        unit, program = Path(folder, "program.o"), Path(folder, "program")
        seconds = processor_seconds(
            [compiler, "-std=c++20", f"-{level}", "-DNDEBUG", *includes, *flags, "-c", source, "-o", unit]
        )
        subprocess.run([compiler, unit, "-o", program], check=True)
        return seconds, subprocess.run([program], check=True, capture_output=True, text=True).stdout


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("toolchain", type=Path, help="the build's toolchain.json")
    parser.add_argument("--rounds", type=int, default=MAX_ROUNDS)
    parser.add_argument("--filter", type=re.compile, default="", help="a regular expression for the rows")
    options = parser.parse_args()
    toolchain = json.loads(options.toolchain.read_text())
    levels = [level for level in LEVELS if options.filter.search(f"compile/{level}/")]
    if not levels:
        sys.exit("benchmark failed: no row matches the filter; report/targets.py lists them")

    results, outputs = [], {}
    for level in levels * min(options.rounds, MAX_ROUNDS):
        for name, (library, flags) in CONTENDERS.items():
            seconds, outputs[name] = trial(toolchain, level, library, flags)
            if len(set(outputs.values())) > 1:
                sys.exit(f"benchmark failed: the compiled programs print different results: {outputs}")
            results.append({"name": f"compile/{level}/{name}/0", "cost": seconds})
    json.dump({"benchmarks": results}, sys.stdout, indent=2)


if __name__ == "__main__":
    main()
