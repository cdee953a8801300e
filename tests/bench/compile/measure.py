"""Times the compiler on one program written with each library, and prints the results as Google Benchmark would."""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ROWS = ("O0", "O2", "ecs", "precompiled", "module")


def processor_seconds(command):
    """Runs a command and returns its processor time, which other load disturbs less than the clock's."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


class Bench:
    """A toolchain and a folder to work in."""

    def __init__(self, toolchain, folder):
        self.toolchain, self.folder = toolchain, folder
        self.compiler = toolchain["compiler"].split(";")
        self.is_clang = "Clang" in toolchain["description"]

    def command(self, library, level, *arguments):
        """NDEBUG is always set, so EnTT's assertions cost it nothing."""
        includes = [f"-I{folder}" for folder in self.toolchain[library].split(";") if folder]
        return [*self.compiler, "-std=c++20", f"-{level}", "-DNDEBUG", *includes, *arguments]

    def precompile(self):
        """Returns the flags that use the header."""
        header = self.folder / "precompiled.hpp"
        header.write_text("#include <gamekit/gamekit.hpp>\n")
        flags = ["-fpch-instantiate-templates"] if self.is_clang else []  # as CMake does
        output = f"{header}.pch" if self.is_clang else f"{header}.gch"
        subprocess.run(self.command("gamekit", "O0", *flags, "-x", "c++-header", header, "-o", output), check=True)
        return ["-Werror=invalid-pch", "-include", header]

    def build_module(self):
        """Returns the flags that use the module, or None if the compiler is too old."""
        version = int(re.search(r" (\d+)", self.toolchain["description"])[1])
        if version < (19 if self.is_clang else 16):
            return None
        source = Path(self.toolchain["gamekit"], "gamekit", "gamekit.cppm")
        interface = self.folder / "gamekit.bmi"
        if self.is_clang:
            making, using = [f"-fmodule-output={interface}"], [f"-fmodule-file=gamekit={interface}"]
        else:
            (self.folder / "modules.map").write_text(f"gamekit {interface}\n")
            using = ["-fmodules", f"-fmodule-mapper={self.folder / 'modules.map'}"]
            making = [*using, "-x", "c++"]
        subprocess.run(self.command("gamekit", "O0", *making, "-c", source, "-o", self.folder / "module.o"), check=True)
        return [*using, "-DIMPORT_THE_MODULE"]

    def contenders(self, row):
        """Returns each contender's library and flags. What a project builds only once is built here, and not timed."""
        entt = {"entt": ("entt", [])}
        if row in ("O0", "O2"):
            return {"gamekit": ("gamekit", []), **entt, "entt-all-headers": ("entt", ["-DINCLUDE_ALL_OF_ENTT"])}
        if row == "ecs":
            flags = ["-DINCLUDE_ECS_ALONE"]
        else:
            flags = self.precompile() if row == "precompiled" else self.build_module()
        if flags is None:
            print(f"gamekit: compile/{row} is left out; it needs clang 19 or g++ 16", file=sys.stderr)
            return {}
        return {"gamekit": ("gamekit", flags), **entt}

    def trial(self, level, library, flags):
        """Returns the time to compile, linking left out, and what the program prints."""
        source = Path(__file__).with_name(f"with_{library}.cpp")
        unit, program = self.folder / "program.o", self.folder / "program"
        seconds = processor_seconds(self.command(library, level, *flags, "-c", source, "-o", unit))
        module = [self.folder / "module.o"] if "-DIMPORT_THE_MODULE" in flags else []
        subprocess.run([*self.compiler, unit, *module, "-o", program], check=True)
        return seconds, subprocess.run([program], check=True, capture_output=True, text=True).stdout


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("toolchain", type=Path, help="the build's toolchain.json")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--filter", type=re.compile, default="", help="a regular expression for the rows")
    options = parser.parse_args()
    toolchain = json.loads(options.toolchain.read_text())
    rows = [row for row in ROWS if options.filter.search(f"compile/{row}/")]
    if not rows:
        sys.exit("benchmark failed: no row matches the filter; report/targets.py lists them")

    os.environ["CCACHE_DISABLE"] = "1"
    results, outputs = [], {}
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(toolchain, Path(folder))
        contenders = {row: bench.contenders(row) for row in rows}
        for row in rows * options.rounds:
            for name, (library, flags) in contenders[row].items():
                seconds, outputs[name] = bench.trial("O2" if row == "O2" else "O0", library, flags)
                if len(set(outputs.values())) > 1:
                    sys.exit(f"benchmark failed: the compiled programs print different results: {outputs}")
                results.append({"name": f"compile/{row}/{name}/0", "cost": seconds})
    json.dump({"benchmarks": results}, sys.stdout, indent=2)


if __name__ == "__main__":
    main()
