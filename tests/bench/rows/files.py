"""The report on files, beside a script built on pandas, ppi_py and scikit-learn."""

from functools import cache, partial

import numpy as np
import pandas as pd
import polars as pl

from bench.file_view import report_in_page
from bench.measure import cells, folder, megabytes, python, side_by_side

OPTIONS = "--judge verdict --human label --id id --slice topic --text response --sampling random"
ANALYSIS = """
import sys
import pandas as pd
from ppi_py import ppi_mean_ci
from sklearn.metrics import cohen_kappa_score, confusion_matrix
path = sys.argv[1]
READING
codes = {"pass": 1.0, "fail": 0.0}
rows["judge"], rows["human"] = rows.verdict.map(codes), rows.label.map(codes)
for _, part in [("all", rows), *rows.groupby("topic")]:
    known, run = part[part.human.notna()], part[part.human.isna()]
    print(ppi_mean_ci(known.human.values, known.judge.values, run.judge.values, alpha=0.05))
    print(confusion_matrix(known.human, known.judge), cohen_kappa_score(known.human, known.judge))
"""
SCRIPT = ANALYSIS.replace(
    "READING",
    'rows = pd.read_csv(path) if path.endswith("csv") else pd.read_json(path, lines=True)',
)
FLOOR = """
import sys
import duckdb
print(duckdb.read_csv(sys.argv[1]).aggregate("topic, verdict, label, count(*)").fetchall())
"""
RIVAL = "pandas + ppi_py + scikit-learn"
FILES = {
    "10,000 rows of CSV": (10_000, "csv"),
    "1,000,000 rows of CSV": (1_000_000, "csv"),
    "1,000,000 rows of JSON Lines": (1_000_000, "jsonl"),
}
PARQUET = {"from pandas (Snappy)": "snappy.parquet", "from polars (zstd)": "zstd.parquet"}


def made_up(size):
    rng = np.random.default_rng(size)
    good = rng.random(size) < 0.8
    passed = rng.random(size) < np.where(good, 0.97, 0.4)
    labelled = rng.random(size) < 2000 / size
    return pd.DataFrame(
        {
            "id": [f"item-{number}" for number in range(size)],
            "topic": rng.choice(["billing", "delivery", "legal", "refunds", "setup"], size),
            "response": [f"Made-up reply, number {n}" for n in rng.integers(10**6, size=size)],
            "verdict": np.where(passed, "pass", "fail"),
            "label": np.where(labelled, np.where(good, "pass", "fail"), None),
        }
    )


@cache
def file(size, form):
    path, table = folder() / f"{size}.{form}", made_up(size)
    if form == "csv":
        table.to_csv(path, index=False)
    elif form == "snappy.parquet":
        table.to_parquet(path)
    elif form == "zstd.parquet":
        pl.from_pandas(table).write_parquet(path)
    else:
        table.to_json(path, orient="records", lines=True)
    return path


def in_command(path):
    return python("-m", "judge_calibrator", "report", path, *OPTIONS.split())


def in_page(path):
    return lambda: report_in_page(path)[0]


def command(size, form, baseline=RIVAL, script=SCRIPT):
    path = file(size, form)
    ours, theirs = side_by_side(in_command(path), python("-c", script, path))
    return cells(ours, baseline, theirs)


def page(size, form):
    return cells(*side_by_side(in_page(file(size, form)), rounds=3))


def beside_csv(timed, form):
    ours, theirs = side_by_side(*(timed(file(1_000_000, one)) for one in (form, "csv")))
    return cells(ours, "The same rows as CSV", theirs)


def page_memory(size, form):
    return cells(report_in_page(file(size, form))[1], show=megabytes)


ROWS = {
    **{f"`report`, {name}": partial(command, *kind) for name, kind in FILES.items()},
    "`report`, 1,000,000 rows of CSV, beside the floor": partial(
        command, 1_000_000, "csv", "DuckDB, only counting verdicts and labels by slice", FLOOR
    ),
    **{f"In the page, {name}": partial(page, *kind) for name, kind in FILES.items()},
    **{
        f"{where}, 1,000,000 rows of Parquet {name}": partial(beside_csv, timed, form)
        for where, timed in (("`report`", in_command), ("In the page", in_page))
        for name, form in PARQUET.items()
    },
    **{f"Memory in the page, {name}": partial(page_memory, *kind) for name, kind in FILES.items()},
}
