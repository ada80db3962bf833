"""What a label is worth beside ppi_py, on eight public tasks.

It needs the packages of requirements/rivals.txt, and rewrites its table in docs/measured.md.
"""

from concurrent.futures import ProcessPoolExecutor
from statistics import geometric_mean

import numpy as np
import ppi_py

from measured import markdown_table, rewrite
from public_data.worth import by_doubt, tasks, uniform
from validity.replay import seeded

REPLAYS, REPLAYS_BY_DOUBT = 100, 50
COPIES = 20
# Each row's method, the method that it is held against, and the labels of both.
ROWS = {
    "Ours, uniform draw": ("ours", "ppi_py", 300),
    "Ours, drawn by `auto`": ("auto", "ppi_py", 300),
    "Ours, the verdict alone": ("alone", "ppi_py", 300),
    "ppi_py": ("ppi_py", "ppi_py", 300),
    "ppi_py, mean of the judges": ("ppi_py, mean", "ppi_py", 300),
    "Ours against the verdict alone": ("ours", "alone", 300),
    "The same at 60 labels": ("ours", "alone", 60),
}


def with_ppi_py(task, judged, labels, rng):
    run, human = np.tile(judged, COPIES), task.columns["human"].astype(float)
    for _ in range(REPLAYS):
        drawn = rng.permutation(task.size) < labels
        low, high = np.ravel(ppi_py.ppi_mean_ci(human[drawn], judged[drawn], run, alpha=0.05))
        yield high - low, low <= task.rate <= high


def with_ours(task, method, labels, rng):
    for _ in range(REPLAYS_BY_DOUBT if method == "auto" else REPLAYS):
        if method == "auto":
            rate = by_doubt(task, (labels // 3, labels - labels // 3), rng)
        else:
            rate = uniform(task, labels, rng, alone=method == "alone")
        width = (rate.high - rate.low) / (1 - labels / task.size) ** 0.5
        yield width, rate.low - 1e-9 <= task.rate <= rate.high + 1e-9


def replay(name, method, labels):
    """The mean width, and the coverage. Uniform draws are the same for every method."""
    task, rng = tasks()[name], seeded(name, labels)
    judged = {"ppi_py": task.verdicts, "ppi_py, mean": task.mean_of_judges}
    if method in judged:
        return np.mean([*with_ppi_py(task, judged[method], labels, rng)], axis=0)
    return np.mean([*with_ours(task, method, labels, rng)], axis=0)


def line(title, results):
    method, rival, labels = ROWS[title]
    (widths, coverage), (theirs, _) = (results[one, labels].T for one in (method, rival))
    worth = (theirs / widths) ** 2
    cells = [f"{one:.2f} ({held:.0%})" for one, held in zip(worth, coverage, strict=True)]
    return [title, *cells, f"{geometric_mean(worth):.3f} ({coverage.mean():.1%})"]


def main():
    needed = {(method, labels) for *methods, labels in ROWS.values() for method in methods}
    with ProcessPoolExecutor() as pool:
        jobs = {one: [pool.submit(replay, name, *one) for name in tasks()] for one in needed}
        results = {one: np.array([job.result() for job in each]) for one, each in jobs.items()}
    lines = [line(title, results) for title in ROWS]
    rewrite("worth", markdown_table(["300 labels", *tasks(), "Geometric mean"], lines))


if __name__ == "__main__":
    main()
