"""Times the compiler on small programs, each beside with_entt.cpp, and prints the results as Google Benchmark would."""

import argparse
import functools
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

COMPILED = "-DGAMEKIT_COMPILED"

# Each row's program, optimisation level and way of getting gamekit.
ROWS = {
    "query-O0": ("gamekit", "O0", "compiled"),
    "query-O2": ("gamekit", "O2", "compiled"),
    "save-O0": ("save", "O0", "compiled"),
    "save-O2": ("save", "O2", "compiled"),
    "session-O0": ("session", "O0", "compiled"),
    "session-O2": ("session", "O2", "compiled"),
    "inspector-O0": ("inspector", "O0", "compiled"),
    "ecs": ("gamekit", "O0", "ecs"),
    "precompiled": ("gamekit", "O0", "precompiled"),
    "module": ("gamekit", "O0", "module"),
    "header-only-O0": ("gamekit", "O0", "header-only"),
    "header-only-O2": ("gamekit", "O2", "header-only"),
}


def processor_seconds(command):
    """Runs a command and returns its processor time, which other load disturbs less than the clock's."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


class Bench:
    """A toolchain and a folder to work in. What a project builds only once is built there, and not timed."""

    def __init__(self, toolchain, compiler, folder):
        self.toolchain, self.folder = toolchain, folder
        self.compiler = [compiler] if compiler else self.paths("compiler")
        banner = subprocess.run([*self.compiler, "--version"], check=True, capture_output=True, text=True).stdout
        self.is_clang = "clang" in banner
        self.version = int(re.search(r"\s(\d+)\.\d+\.\d+", banner)[1])
        self.name = f"{'clang' if self.is_clang else 'g++'} {self.version}"

    def paths(self, name):
        return [path for path in self.toolchain[name].split(";") if path]

    def command(self, level, *arguments):
        """NDEBUG is always set, so EnTT's assertions cost it nothing."""
        folders = [folder for name in ("gamekit", "entt", "json", "imgui") for folder in self.paths(name)]
        includes = [f"-I{folder}" for folder in folders if folder != "/usr/include"]
        return [*self.compiler, "-std=c++20", f"-{level}", "-DNDEBUG", *includes, *arguments]

    @functools.cached_property
    def bodies(self):
        """What a program on gamekit::compiled is linked with."""
        source, unit = self.folder / "bodies.cpp", self.folder / "bodies.o"
        imgui = "#include <imgui.h>\n" if self.paths("imgui") else ""
        source.write_text(imgui + "#include <gamekit/compiled.hpp>\n")
        subprocess.run(self.command("O0", COMPILED, "-c", source, "-o", unit), check=True)
        return [unit, *self.paths("imgui_libraries")]

    def precompile(self):
        header = self.folder / "precompiled.hpp"
        header.write_text("#include <gamekit/gamekit.hpp>\n")
        flags = ["-fpch-instantiate-templates"] if self.is_clang else []  # as CMake does
        output = f"{header}.pch" if self.is_clang else f"{header}.gch"
        subprocess.run(self.command("O0", COMPILED, *flags, "-x", "c++-header", header, "-o", output), check=True)
        return [COMPILED, "-Werror=invalid-pch", "-include", header], self.bodies

    def build_module(self):
        source = Path(self.toolchain["gamekit"], "gamekit", "gamekit.cppm")
        interface, unit = self.folder / "gamekit.bmi", self.folder / "module.o"
        if self.is_clang:
            making, using = [f"-fmodule-output={interface}"], [f"-fmodule-file=gamekit={interface}"]
        else:
            (self.folder / "modules.map").write_text(f"gamekit {interface}\n")
            using = ["-fmodules", f"-fmodule-mapper={self.folder / 'modules.map'}"]
            making = [*using, "-x", "c++"]
        subprocess.run(self.command("O0", COMPILED, *making, "-c", source, "-o", unit), check=True)
        return [*using, "-DIMPORT_THE_MODULE"], [unit, *self.bodies]

    def lacks(self, row):
        """What the row needs and this machine doesn't have, or None."""
        program, _, way = ROWS[row]
        if way == "module" and self.version < (19 if self.is_clang else 16):
            return "clang 19 or g++ 16"
        return "Dear ImGui" if program == "inspector" and not self.paths("imgui") else None

    def prepare(self, way):
        """Returns the flags to compile with, and the files to link with."""
        if way == "precompiled":
            return self.precompile()
        if way == "module":
            return self.build_module()
        if way == "header-only":
            return [], []
        return [COMPILED, *(["-DINCLUDE_ECS_ALONE"] if way == "ecs" else [])], self.bodies

    def compile(self, program, level, flags):
        source = Path(__file__).with_name(f"with_{program}.cpp")
        return processor_seconds(self.command(level, *flags, "-c", source, "-o", self.folder / "program.o"))

    def output(self, files):
        """What the program that was compiled last prints."""
        subprocess.run([*self.compiler, self.folder / "program.o", *files, "-o", self.folder / "program"], check=True)
        return subprocess.run([self.folder / "program"], check=True, capture_output=True, text=True).stdout


def measure(bench, rows, rounds):
    prepared = {row: bench.prepare(ROWS[row][2]) for row in rows}
    for number in range(rounds):
        for level in sorted({ROWS[row][1] for row in rows}):
            entt = bench.compile("entt", level, [])
            expected = bench.output([]) if number == 0 else None
            for row in (row for row in rows if ROWS[row][1] == level):
                flags, files = prepared[row]
                yield {"name": f"compile/{row}/gamekit/0", "cost": bench.compile(ROWS[row][0], level, flags)}
                yield {"name": f"compile/{row}/entt/0", "cost": entt}
                if number == 0 and bench.output(files) != expected:
                    sys.exit(f"benchmark failed: the program of compile/{row} doesn't print what EnTT's does")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("toolchain", type=Path, help="the build's toolchain.json")
    parser.add_argument("--compiler", help="another than the build's")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--filter", type=re.compile, default="", help="a regular expression for the rows")
    options = parser.parse_args()
    rows = [row for row in ROWS if options.filter.search(f"compile/{row}/")]
    if not rows:
        sys.exit("benchmark failed: no row matches the filter; report/targets.py lists them")

    os.environ["CCACHE_DISABLE"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(json.loads(options.toolchain.read_text()), options.compiler, Path(folder))
        for row in filter(bench.lacks, rows):
            print(f"gamekit: compile/{row} is left out; it needs {bench.lacks(row)}", file=sys.stderr)
        results = list(measure(bench, [row for row in rows if not bench.lacks(row)], options.rounds))
    json.dump({"compiler": bench.name, "benchmarks": results}, sys.stdout, indent=2)


if __name__ == "__main__":
    main()
