"""Drawing a sheet and comparing a revised judge, beside scripts built on pandas."""

import shutil
from functools import cache, partial

import numpy as np

from bench.measure import cells, folder, python, side_by_side
from bench.rows.files import ANALYSIS, OPTIONS, file, made_up

REVISED = ANALYSIS.replace(
    "READING",
    """
from statsmodels.stats.contingency_tables import mcnemar
old, new = pd.read_csv(path), pd.read_csv(sys.argv[2])
rows = old.merge(new[["id", "response", "verdict"]], on=["id", "response"], suffixes=("_old", ""))
known = rows[rows.label.notna()]
print(mcnemar(pd.crosstab(known.verdict_old == known.label, known.verdict == known.label)))
""",
)
DRAW = """
import sys
import pandas as pd
pd.read_csv(sys.argv[1]).sample(200, random_state=1)[["id", "response"]].to_csv(sys.argv[2])
"""
SIZES = (10_000, 1_000_000)


@cache
def judged_again(size):
    """In another order, with one verdict in twenty changed."""
    path, table = folder() / f"{size}-revised.csv", made_up(size).drop(columns="label")
    is_changed = np.random.default_rng(1).random(size) < 0.05
    table["verdict"] = np.where((table.verdict == "pass") != is_changed, "pass", "fail")
    table.sample(frac=1, random_state=1).to_csv(path, index=False)
    return path


def revision(size):
    old, new = file(size, "csv"), judged_again(size)
    ours = python("-m", "judge_calibrator", "report", new, "--before", old, *OPTIONS.split())
    times = side_by_side(ours, python("-c", REVISED, old, new), rounds=3)
    return cells(times[0], "pandas + statsmodels + ppi_py", times[1])


def draw(size):
    path, options = file(size, "csv"), ["--judge", "verdict", "--id", "id", "--text", "response"]
    into = folder() / f"draw-{size}"
    command = python("-m", "judge_calibrator", "sample", path, *options, "--folder", into)

    def ours():
        shutil.rmtree(into)  # It overwrites nothing.
        return command()

    theirs = python("-c", DRAW, path, folder() / "drawn.csv")
    times = side_by_side(ours, theirs, rounds=3)
    return cells(times[0], "pandas, with no record of the draw", times[1])


ROWS = {
    **{f"`sample`, 200 of {size:,} rows": partial(draw, size) for size in SIZES},
    **{f"`report`, {size:,} rows judged twice": partial(revision, size) for size in SIZES},
}
