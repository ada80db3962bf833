"""Disputed labels, continuous scores and the questions on placeholders, through `jc.report`.

Limits were set before measuring. Widths are against an interval that knows the true error.
"""

from itertools import product

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import cohen_kappa_score, recall_score

import judge_calibrator as jc
from validity.rows_replay import seeded, thinned
from validity.standard import assert_meets_standard, measure

POPULATION, RUN = 100_000, 300


def replay(name, population, truths, figures, labels, draws, **keywords):
    """Items are drawn with replacement. A refusal counts as a miss."""
    rng, found = seeded(name), {key: [] for key in truths}
    for _ in range(draws):
        at = rng.integers(0, POPULATION, labels + RUN)
        data = {column: values[at].astype(float) for column, values in population.items()}
        for column in data.keys() - {"judge"}:
            data[column][labels:] = np.nan
        result = jc.report(data, judge="judge", sampling="random", **keywords)
        for key, figure in zip(truths, figures(result), strict=True):
            is_estimate = isinstance(figure, jc.Estimate)
            found[key].append(
                (figure.value, figure.low, figure.high) if is_estimate else [np.nan] * 3
            )
    settings = []
    for key, truth in truths.items():
        value, low, high = np.array(found[key]).T
        assert np.isnan(value).mean() <= 0.02
        kept, ideal = ~np.isnan(value), 3.92 * np.sqrt(np.nanmean((value - truth) ** 2))
        settings.append(measure(f"{name} {key}", truth, low[kept], high[kept], ideal))
    return settings


def test_disputed_labels(full):
    settings = []
    grid = product([0.0, 1.0], [0.3, 1.5], [0.3, 0.8], [2, 3], [40, 200])
    for shift, judge_noise, rater_noise, raters, labels in thinned(grid, full, 5):
        rng = np.random.default_rng(0)
        quality = rng.normal(shift, 1, POPULATION)
        noises = {"judge": judge_noise, **dict.fromkeys("abc"[:raters], rater_noise)}
        said = {name: quality + rng.normal(0, sd, POPULATION) > 0 for name, sd in noises.items()}
        human, judge = np.concatenate([*said.values()][1:]), np.tile(said["judge"], raters)
        truths = {
            "rate": human.mean(),
            "kappa": cohen_kappa_score(human, judge),
            "specificity": recall_score(~human, ~judge),
        }
        settings += replay(
            f"{shift} {noises} {labels}",
            said,
            truths,
            lambda r: (r.pass_rate, r.agreement.kappa, r.agreement.specificity),
            labels,
            600 if full else 120,
            rater=[*"abc"[:raters]],
        )
    for key in truths:
        own = [setting for setting in settings if setting.name.endswith(key)]
        assert_meets_standard(f"Disputed labels: {key}", own, 1.3)


def test_continuous_scores(full):
    settings = []
    grid = product([(0, 0), (1.5, 0), (0.5, 0.02)], [0.3, 0.8, 3], [30, 100, 400])
    for (shift, gross), noise, labels in thinned(grid, full, 5):
        rng = np.random.default_rng(0)
        quality = rng.normal(shift, 1, POPULATION)
        judged = (quality + rng.normal(0.3, noise, POPULATION)) / np.hypot(1, noise)
        judged[rng.random(POPULATION) < gross] *= -1
        human, judge = ((1 / (1 + np.exp(-x))).round(4) for x in (quality, judged))
        spread = human.var() + judge.var() + (human.mean() - judge.mean()) ** 2
        truths = {
            "ranks": spearmanr(human, judge)[0],
            "Lin": 2 * np.cov(human, judge)[0, 1] / spread,
        }
        settings += replay(
            f"{shift} {noise} {labels}",
            {"judge": judge, "human": human},
            truths,
            lambda r: (r.agreement.rank_correlation, r.agreement.weighted_kappa),
            labels,
            600 if full else 120,
            human="human",
        )
    assert_meets_standard("Continuous scores", settings, 1.4)


def asked(rate, recalls, size, labelled, filler, draws):
    rng, count = seeded(rate, recalls, size, labelled, filler), 0
    for _ in range(draws):
        good = rng.random(size) < rate
        judge = rng.random(size) < np.where(good, recalls[0], 1 - recalls[1])
        data = {"label": np.where(rng.random(size) < labelled, good, filler), "verdict": judge}
        found = jc.report(data, human="label", judge="verdict", sampling="random").pass_rate
        count += isinstance(found, jc.Question)
    return count / draws


def test_honest_files_are_seldom_asked_about_placeholders(full):
    judges = [(0.98, 0.95), (0.95, 0.6), (0.99, 0.1), (0.7, 0.7), (0.5, 0.5)]
    grid = list(product([0.4, 0.6, 0.8, 0.9], judges, [100, 2000]))
    shares = [asked(*setting, 1, False, 100 if full else 5) for setting in grid]
    print(f"\nAsked of honest files: mean {np.mean(shares):.1%}, worst {max(shares):.0%}")
    assert np.mean(shares) <= 0.05


@pytest.mark.parametrize(("filler", "labelled"), [(False, 0.05), (False, 0.2), (True, 0.1)])
def test_a_filled_in_column_is_found(full, filler, labelled):
    grid = product([0.5, 0.8], [(0.98, 0.95), (0.95, 0.6)], [2000])
    assert min(asked(*setting, labelled, filler, 100 if full else 10) for setting in grid) >= 0.9
