"""Writes the figures of docs/performance.md and the README, between their <!-- name --> and <!-- end --> marks.

A table is left as it is unless all of its rows were measured.
"""

import argparse
import json
import re
import sys
from pathlib import Path

from chart import draw
from report import CHART_SIZE, caption_of, load
from targets import name_of

ROOT = Path(__file__).resolve().parents[3]

# Each line's words, its row of the benchmark and the rivals to compare with.
ITERATE = ("Iterate two components", "iteration/fresh", ("arrays", "entt-group", "entt-view"))
FRAME = ("A whole frame", "frame/whole", ("entt-4-groups", "entt-view"))
SPAWN = ("Spawn", "structure/spawn", ("entt",))
RESTORE = ("Restore a snapshot", "state/restore", ("memcpy", "entt"))
HALF_GONE = ("Iterate with half disposed", "iteration/thinned-50", ("arrays", "entt-group", "entt-view"))
TABLES = {
    "headline": (ITERATE, HALF_GONE, FRAME, SPAWN, RESTORE),
    "speed": (
        ITERATE,
        ("Iterate where a tenth were spawned with both", "iteration/mixed-10", ("arrays", "entt-view")),
        ("Iterate at `-O0`", "debug/iterate", ("entt-view",)),
        FRAME,
        SPAWN,
        ("Dispose in random order", "structure/dispose-random", ("entt",)),
        ("Remove a component and put it back", "access/remove-put", ("entt",)),
        ("Capture a snapshot", "state/capture", ("memcpy",)),
        RESTORE,
        ("Checksum", "checksum/world", ("memcpy",)),
    ),
    "systems": (
        ("Systems that overlap, with `eachParallel` in them", "systems/frame", ("serial",)),
        ("Systems that overlap", "systems/overlap-only", ("serial",)),
    ),
    "helpers": (
        ("Update a `Grid`, all moved", "spatial/update", ("hand-grid", "nanoflann")),
        ("`within`", "spatial/within", ("hand-grid", "nanoflann")),
        ("A tick with 100 timers due", "timers/tick", ("heap",)),
        ("The same, with captures and rollbacks", "timers/rollback", ("heap",)),
        ("A sorted visit, 1% changed", "sorting/changed-1", ("sort",)),
    ),
    "losses": (
        ("Iterate with 2% disposed", "iteration/thinned-2", ("arrays", "entt-view")),
        HALF_GONE,
        ("Iterate where a random tenth have both", "iteration/put-10", ("arrays", "entt-group", "entt-view")),
        ("`get` by id", "access/get", ("entt-view", "entt")),
        ("`createEntity` and two `put`s", "structure/create", ("entt",)),
        ("Memory of a spawned entity", "memory/spawned", ("entt",)),
    ),
}
COMPILING = (
    ("two components and a query", "query-O0", "query-O2"),
    ("with a save and a load", "save-O0", "save-O2"),
    ("with a session", "session-O0", "session-O2"),
    ("with the inspector", "inspector-O0", None),
    ("the first, with `ecs.hpp`", "ecs", None),
    ("the first, with a precompiled header", "precompiled", None),
    ("the first, with the module", "module", None),
    ("the first, header-only", "header-only-O0", "header-only-O2"),
)


def speed_rows():
    return sorted({row for table in TABLES.values() for _, row, _ in table})


def comparison(costs, rival):
    return f"{costs['gamekit'] / costs[rival]:#.2g}".rstrip(".") + f"x {name_of(rival)}"


def speed_table(lines, results):
    if any(CHART_SIZE not in results.get(row, {}) for _, row, _ in lines):
        return None
    cells = [(words, "; ".join(comparison(results[row][CHART_SIZE], r) for r in rivals)) for words, row, rivals in lines]
    return "\n".join(["| Work | gamekit's cost |", "|---|---|", *(f"| {words} | {text} |" for words, text in cells)])


def compile_table(by_compiler):
    def cell(results, row):
        costs = results.get(f"compile/{row}", {}).get(0)
        return f"{costs['gamekit'] / costs['entt']:.2f}x" if costs else ""

    def line(words, cells):
        return "| " + " | ".join([words, *cells]) + " |"

    body = [(words, [cell(results, row) for results in by_compiler.values() for row in rows]) for words, *rows in COMPILING]
    if not all(any(cells) for _, cells in body):
        return None
    columns = [f"{name} `-{level}`" for name in by_compiler for level in ("O0", "O2")]
    return "\n".join([line("A file of", columns), "|---|" + "--:|" * len(columns), *(line(*each) for each in body)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", action="store_true", help="print the rows that the pages need, and write nothing")
    parser.add_argument("files", type=Path, nargs="*", help="the build's toolchain.json, and then the results")
    options = parser.parse_args()
    if options.rows:
        print(*(f"{row}/" for row in speed_rows()), "compile")
        return

    toolchain, *paths = options.files
    compilers = {path: json.loads(path.read_text()).get("compiler") for path in paths}
    results = load([path for path in paths if not compilers[path]])
    blocks = {name: speed_table(lines, results) for name, lines in TABLES.items()}
    blocks["compiling"] = compile_table({name: load([path]) for path, name in compilers.items() if name})
    if blocks["speed"]:
        blocks["machine"] = caption_of(toolchain) + "."
        charted = {row: sizes for row, sizes in results.items() if row in speed_rows()}
        (ROOT / "docs/performance.svg").write_text(draw(charted, CHART_SIZE, caption_of(toolchain)))

    for page in (ROOT / "docs/performance.md", ROOT / "README.md"):
        marked = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- end -->)", re.S)
        text = marked.sub(lambda m: f"{m[1]}\n{blocks[m[2]]}\n\n{m[3]}" if blocks.get(m[2]) else m[0], page.read_text())
        page.write_text(text)
    print("gamekit: wrote these figures:", *(name for name, block in blocks.items() if block), file=sys.stderr)


if __name__ == "__main__":
    main()
