"""Run the simulations at full size, and rewrite their tables in docs/measured.md."""

import argparse
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby

from measured import markdown_table, rewrite
from public_data.sources import PUBLIC_DATA
from validity.harness import MADE_UP, REAL, rows_of, simulations, surprises, tally_in_worker
from validity.shortfalls import SHORTFALLS

TABLES = MADE_UP | REAL


def in_markdown(rows, known):
    """The intervals, then the rest, and then why any of them falls short."""

    def short(row):
        return [c.name for c in row.checks if c.fails or (row.title, c.name) in known]

    def line(row):
        result = "within error" if any(check.excess > 0 for check in row.checks) else "met"
        result = f"**falls short**: {', '.join(short(row))}" if short(row) else result
        return [row.title, *row.cells.values(), result]

    parts = []
    for has_limit, each in groupby(sorted(rows, key=_has_limit), _has_limit):
        each = list(each)
        headings = ["" if has_limit else "95% interval", *each[0].cells, "Standard"]
        parts.append(markdown_table(headings, map(line, each)))
    reasons = dict.fromkeys(reason for _, reason in known.values())
    return "\n\n".join([*parts, "\n".join(f"- {reason}" for reason in reasons)]).strip()


def _has_limit(row):
    return "Limit" in row.cells


def measure(table, divisor, pool):
    """Rewrite one table, and return what was not expected in it."""
    jobs = {
        one.name: {
            setting: pool.submit(
                tally_in_worker, TABLES[table], one.name, setting, one.draws // divisor
            )
            for setting in one.grid
        }
        for one in simulations(TABLES[table])
    }
    rows, known, found = [], {}, []
    for name, settings in jobs.items():
        own = rows_of({setting: job.result() for setting, job in settings.items()})
        found += [f"{name}: {one}" for one in surprises(own, SHORTFALLS.get(name, {}), True)]
        rows, known = rows + own, known | SHORTFALLS.get(name, {})
    rewrite(table, in_markdown(rows, known))
    return found


def main():
    parser = argparse.ArgumentParser(prog="build.py validity", description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"only these, of: {', '.join(TABLES)}")
    parser.add_argument("--divide", type=int, default=1, help="run one in this many of the draws")
    options, found = parser.parse_args(), []
    if unknown := set(options.tables) - TABLES.keys():
        parser.error(f"No such table: {', '.join(unknown)}. Choose from {', '.join(TABLES)}.")
    with ProcessPoolExecutor() as pool:
        for table in options.tables or TABLES:
            if table in REAL and not PUBLIC_DATA.is_dir():
                print(f"NOT RUN: {table}, which needs {PUBLIC_DATA}")
                continue
            start, own = time.monotonic(), measure(table, options.divide, pool)
            print(f"{table}: rewritten in {time.monotonic() - start:.0f} s", *own, sep="\n  ")
            found += own
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
