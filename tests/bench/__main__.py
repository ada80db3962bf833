"""Measure the rows of the table of speeds, and write them into the docs.

Each module in rows/ has `ROWS`: by title, a function that returns the row's other cells.
Arguments choose rows by their module's name or by words of their title; the rest stay as they are.
"""

import importlib
import os
import pkgutil
import platform
import sys

import measured
from bench import rows
from bench.measure import RESOURCES

HEADINGS = ["Work", "Ours", "Baseline", "Its result", "Ratio"]
MACHINE = (
    f"Medians on {os.cpu_count()} cores ({platform.system()}, {platform.machine()}), with Python "
    f"{platform.python_version()} and Chromium. Ours and the baseline take turns in one run."
)


def main(words):
    every = {
        title: (group.name, measure)
        for group in pkgutil.iter_modules(rows.__path__)
        for title, measure in importlib.import_module(f"bench.rows.{group.name}").ROWS.items()
    }
    groups = {group for group, _ in every.values()}
    chosen = [
        title
        for title, (group, _) in every.items()
        if not words or any(w == group if w in groups else w in title for w in words)
    ]
    if not chosen:
        sys.exit("No row matches. The rows are:\n" + "\n".join(every))
    table = earlier_rows()
    with RESOURCES:
        for title in chosen:
            table[title] = [title, *every[title][1]()]
            print(*table[title], sep=" | ", flush=True)
            lines = measured.markdown_table(HEADINGS, [table[one] for one in every if one in table])
            measured.rewrite("speed", f"{MACHINE}\n\n{lines}")


def earlier_rows():
    """Those of another kind of machine are not kept, as they could not be compared."""
    written = measured.PAGE.read_text("utf-8").partition(MACHINE)[2].partition("<!--")[0]
    found = [line[2:-2].split(" | ") for line in written.splitlines()]
    return {cells[0]: cells for cells in found}


main(sys.argv[1:])
