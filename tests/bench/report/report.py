"""Prints the benchmark's results as Markdown tables, and draws their chart."""

import argparse
import json
import os
import platform
import re
import sys
from pathlib import Path

from chart import draw, figure
from targets import ROWS, name_of

CHART_SIZE = 100_000


def load(paths):
    """Returns the lowest cost by row, size and contender. A row that has no size is under 0."""
    results = {name: {} for name in ROWS}
    for path in paths:
        for run in json.loads(path.read_text())["benchmarks"]:
            area, row, contender, size = run["name"].split("/")[:4]
            if f"{area}/{row}" not in ROWS:
                sys.exit(f"{path}: the row {area}/{row} is unknown; add it to targets.py")
            costs = results[f"{area}/{row}"].setdefault(int(size), {})
            costs[contender] = min(run["cost"], costs.get(contender, run["cost"]))
    return {name: sizes for name, sizes in results.items() if sizes}


def machine():
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores"


def caption_of(toolchain):
    return f"{json.loads(toolchain.read_text())['description']}; {machine()}"


def print_table(header, lines):
    """Two columns of text, then figures; padded so that it reads well in a terminal too."""
    if not lines:
        return
    widths = [max(4, *map(len, column)) for column in zip(header, *lines)]
    rule = ["-" * width if i < 2 else "-" * (width - 1) + ":" for i, width in enumerate(widths)]
    print()
    for line in (header, rule, *lines):
        cells = (cell.ljust(width) if i < 2 else cell.rjust(width) for i, (cell, width) in enumerate(zip(line, widths)))
        print("| " + " | ".join(cells) + " |")


def print_tables(results, sizes):
    """Prints the rows that were measured at these sizes, and returns whether each target was met."""
    ratios, costs, verdicts = [], [], []
    for name, measured in results.items():
        if any(size not in measured for size in sizes):
            continue
        row = ROWS[name]
        for i, target in enumerate(row.targets):
            judged = [target.judge(measured[size], size) for size in sizes]
            cells = [text + {True: " met", False: " **missed**", None: ""}[met] for text, met in judged]
            ratios.append(["" if i else row.title, target.describe(), *cells])
            verdicts += [met for _, met in judged if met is not None]
        for i, contender in enumerate(measured[sizes[0]]):
            cells = [f"{figure(measured[size][contender])} {row.unit}" for size in sizes]
            costs.append(["" if i else row.title, name_of(contender), *cells])
    columns = [f"{size:,}" if size else "Result" for size in sizes]
    print_table(["Work", "Target", *columns], ratios)
    print_table(["Cost per entity" if sizes[0] else "Cost", "Contender", *columns], costs)
    return verdicts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("toolchain", type=Path, help="the build's toolchain.json")
    parser.add_argument("results", type=Path, nargs="+", help="Google Benchmark's JSON output")
    parser.add_argument("--chart", type=Path, help="where to write the SVG")
    options = parser.parse_args()

    results = load(options.results)
    sizes = sorted({size for measured in results.values() for size in measured if size})
    caption = caption_of(options.toolchain)
    print(f"{caption}. Each figure is the best sample of interleaved rounds.")
    try:
        verdicts = (print_tables(results, sizes) if sizes else []) + print_tables(results, [0])
    except KeyError as contender:
        sys.exit(f"a target needs the contender {contender}, which was not measured; filter by whole rows")
    if verdicts:
        print(f"\n{sum(verdicts)} of {len(verdicts)} targets met.")

    if options.chart:
        options.chart.parent.mkdir(parents=True, exist_ok=True)
        options.chart.write_text(draw(results, CHART_SIZE if CHART_SIZE in sizes else max(sizes, default=0), caption))
        print(f"gamekit: the chart is in {options.chart}", file=sys.stderr)


if __name__ == "__main__":
    main()
