"""Labels needed for ±3 points on replays of the public files.

It needs the packages of requirements/rivals.txt, and rewrites its table in docs/measured.md.
"""

import warnings
from statistics import geometric_mean

import evalstats
import judgy
import numpy as np
import ppi_py
from statsmodels.stats.proportion import proportion_confint

from measured import markdown_table, rewrite
from public_data.sources import TASKS, all_judges, one_verdict
from validity.replay import Source, hidden, report, seeded

MARGIN, FEWEST, MOST, UNLABELLED = 0.03, 50, 5000, 5000
JUDGY_RESAMPLES = 1000


def mean_of_judges(task):
    """On a scale from 0 to 1, since ppi_py keeps its weight within that."""
    columns = dict(all_judges(task).columns)
    human, mean = columns.pop("human"), np.nanmean(list(columns.values()), axis=0)
    return Source({"human": human, "judge": (mean - np.nanmin(mean)) / np.ptp(mean[mean == mean])})


def ours(columns, keywords, labels, rng):
    human = hidden(columns["human"], np.arange(labels + UNLABELLED) < labels)
    result = report(columns | {"human": human}, **keywords)
    return getattr(result.pass_rate, "low", np.nan), getattr(result.pass_rate, "high", np.nan)


def rival(interval):
    """The run is in random order, so its first items are a uniform draw. No rival takes a missing
    verdict, so those count as fails."""

    def bounds(columns, keywords, labels, rng):
        human, judge = columns["human"], np.nan_to_num(columns["judge"])
        return interval(human[:labels].astype(float), judge[:labels], judge[labels:], rng)

    return bounds


@rival
def humans_alone(human, judged, run, rng):
    return proportion_confint(human.sum(), len(human), method="wilson")


def with_ppi_py(**keywords):
    def interval(human, judged, run, rng):
        return np.ravel(ppi_py.ppi_mean_ci(human, judged, run, alpha=0.05, **keywords))

    return rival(interval)


@rival
def with_judgy(human, judged, run, rng):
    np.random.seed(rng.integers(2**31))  # noqa: NPY002 (judgy draws from the global generator)
    try:
        return judgy.estimate_success_rate(human, judged, run, JUDGY_RESAMPLES)[1:]
    except (ValueError, RuntimeError):  # Its refusal of a judge that looks no better than chance.
        return np.nan, np.nan


@rival
def with_evalstats(human, judged, run, rng):
    sparse = np.concatenate([human, np.full(len(run), np.nan)])
    found = evalstats.judge_debias_mean_ci(np.concatenate([judged, run]), sparse, rng=rng)
    return found.ci_low, found.ci_high


# What each sees of the judges, its interval, and its replays of each task: fewer where it is slow.
METHODS = {
    "Ours, pass/fail only": (one_verdict, ours, 400),
    "Ours, all the judges said": (all_judges, ours, 100),
    "Humans alone": (one_verdict, humans_alone, 1000),
    "Plain PPI": (one_verdict, with_ppi_py(lam=1), 1000),
    "ppi_py": (one_verdict, with_ppi_py(), 1000),
    "ppi_py, mean of the judges": (mean_of_judges, with_ppi_py(), 1000),
    "judgy": (one_verdict, with_judgy, 60),
    "evalstats": (one_verdict, with_evalstats, 50),
}


def trial(file, method, labels, draws, rng):
    """Coverage and mean margin among the answers, and the share refused."""
    runs = (file.run(rng, labels + UNLABELLED) for _ in range(draws))
    found = [method(run, file.keywords, labels, rng) for run in runs]
    low, high = np.array([bounds for bounds in found if not np.isnan(bounds).any()]).T
    truth = file.rate
    return np.mean((low <= truth) & (truth <= high)), np.mean(high - low) / 2, 1 - len(low) / draws


def labels_needed(file, method, draws, rng):
    """The count and its coverage. Margins shrink about as 1/√n, so rescaling n closes in on it."""
    labels = 500
    for count in (draws // 20, draws // 20, draws // 10, draws // 10, draws):
        coverage, margin, _ = trial(file, method, labels, count, rng)
        labels = int(np.clip(round(labels * (margin / MARGIN) ** 2), FEWEST, MOST))
    return labels, coverage


def line(name):
    view, method, draws = METHODS[name]
    results = []
    for task in TASKS:
        file, rng = view(task), seeded(name, task)
        needed = labels_needed(file, method, draws, rng)
        results.append((*needed, *trial(file, method, FEWEST, draws, rng)))
    counts, coverage, small_coverage, margin, refused = np.array(results).T
    cells = [
        f"{({FEWEST: '≤', MOST: '>'}).get(count, '')}{count:,.0f} ({covered:.0%})"
        for count, covered in zip(counts, coverage, strict=True)
    ]
    small = f"{small_coverage.mean():.1%} ({small_coverage.min():.0%}), ±{100 * margin.mean():.1f}"
    small += f", {refused.mean():.0%} refused" * bool(refused.any())
    return [
        name,
        f"{draws:,}",
        *cells,
        f"{geometric_mean(counts):,.0f} ({coverage.mean():.1%})",
        small,
    ]


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "judge_debias_mean_ci assumes")
    headings = ["", "Replays", *TASKS, "All", f"At {FEWEST} labels"]
    rewrite("labels-needed", markdown_table(headings, map(line, METHODS)))
