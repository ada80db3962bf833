"""Every section and export, at a large size and a tenth of it, to show how they grow."""

import time
import tracemalloc
from functools import cache, partial

import numpy as np
import pandas as pd

import judge_calibrator as jc
from bench.file_view import report_in_page
from bench.measure import cells, folder, megabytes, side_by_side

SIZES = (10_000, 100_000, 1_000_000)
SYSTEMS, JUDGES = 20, [f"judge_{number}" for number in range(10)]
ROLES = {
    "judge": JUDGES,
    "human": "label",
    "rater": ["rater_1", "rater_2"],
    "id": "prompt_id",
    "system": "system",
    "slice": "topic",
    "length": "response_chars",
    "sampling": "random",
}


def made_up(size):
    rng, place = np.random.default_rng(size), np.arange(size)
    good = rng.random(size) < 0.6 + 0.01 * (place % SYSTEMS)
    labelled = (rng.random(size // SYSTEMS) < 0.05)[place // SYSTEMS]

    def said(slips):
        return np.where(good ^ (rng.random(size) < slips), "pass", "fail")

    people = {name: np.where(labelled, said(0.02), "") for name in ("label", *ROLES["rater"])}
    return pd.DataFrame(
        {
            "prompt_id": place // SYSTEMS,
            "system": [f"system {number}" for number in place % SYSTEMS],
            "topic": rng.choice(list("abcde"), size),
            "response_chars": rng.integers(20, 2000, size),
            **people,
            **{name: said(0.05 + 0.02 * at) for at, name in enumerate(JUDGES)},
        }
    )


@cache
def file(size):
    path = folder() / f"systems-{size}.csv"
    made_up(size).to_csv(path, index=False)
    return path


def everything(path):
    start = time.perf_counter()
    result = jc.report(path, **ROLES)
    for form in ("html", "markdown", "text", "json"):
        getattr(result, f"to_{form}")()
    result.disagreements_csv(), result.disputes_csv(), result.record_json()
    return time.perf_counter() - start


def seconds(size):
    return cells(*side_by_side(partial(everything, file(size)), rounds=3))


def peak_memory(size):
    path = file(size)
    everything(file(SIZES[0]))  # so that imports are not counted
    tracemalloc.start()
    everything(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return cells(peak, show=megabytes)


def page():
    path = file(100_000)
    return cells(*side_by_side(lambda: report_in_page(path, "Systems", "Judges")[0], rounds=3))


ROWS = {
    f"20 systems × 10 judges × {size:,} rows, {what}": partial(measure, size)
    for what, measure in (("every section and export", seconds), ("peak memory", peak_memory))
    for size in SIZES
} | {"20 systems × 10 judges × 100,000 rows, Systems and Judges in the page": page}
