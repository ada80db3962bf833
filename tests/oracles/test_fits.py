"""The influence that fits carry, and contrasts of them."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.proportion import confint_proportions_2indep

from judge_calibrator.stats.agreement import pass_fail
from judge_calibrator.stats.binomial import same_rate_p_value
from judge_calibrator.stats.contrast import contrast
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.fit import by
from judge_calibrator.stats.mean import mean
from judge_calibrator.stats.outcome import Outcome
from judge_calibrator.stats.shares import proportion


def census(size, **options):
    return Design.of(np.ones(size, bool), np.zeros(size, int), **options)


def judged(seed, size=600):
    rng = np.random.default_rng(seed)
    human = (rng.random(size) < 0.7).astype(int)
    judge = np.where(rng.random(size) < 0.2, 1 - human, human)
    return human, judge, rng.random(size) < np.where(judge, 0.3, 0.7)


def test_the_difference_of_two_domains_is_newcombes():
    hits = np.repeat([True, False, True, False], [35, 52, 3, 37])
    shares = by(census(127), np.repeat([0, 1], [87, 40]), 2, lambda part: proportion(part, hits))
    expected = confint_proportions_2indep(35, 87, 3, 40, method="newcomb")
    assert contrast([*shares.values()], [1, -1]).interval(0.95)[1:] == pytest.approx(expected)


@pytest.mark.parametrize("weights", [(1, -1, 0), (0.5, 0.5, -1), (1, 1, 1)])
def test_a_contrast_on_the_same_items_tends_to_the_paired_interval(weights):
    rng = np.random.default_rng(1)
    hits = rng.random(20_000) + rng.random((3, 20_000)) > [[0.9], [1.0], [1.2]]
    design = census(20_000)
    found = contrast([mean(design, Outcome(row, row)) for row in hits], weights).interval(0.95)
    low, high = stats.ttest_1samp(np.array(weights) @ hits, 0).confidence_interval()
    assert found[1:] == pytest.approx((low, high), abs=0.01 * (high - low))


@pytest.mark.parametrize("statistic", ["mean", "kappa", "sensitivity"])
def test_the_influence_is_what_leaving_out_an_item_shows(statistic):
    human, judge, labelled = judged(2)

    def textbook(kept):
        x, y, seen = human[kept], judge[kept], labelled[kept]
        weight = (np.bincount(y) / np.bincount(y[seen]))[y[seen]]
        x, y = x[seen], y[seen]
        if statistic == "kappa":
            return cohen_kappa_score(x, y, sample_weight=weight)
        return (
            np.average(x, weights=weight)
            if statistic == "mean"
            else weight @ (x * y) / (weight @ x)
        )

    design = Design.of(labelled, judge, by_verdict=True, reweighted=True)
    table = pass_fail(design, np.where(labelled, human, -1), judge)
    fit = (
        mean(design, Outcome.of_passes(human))
        if statistic == "mean"
        else getattr(table, statistic)()
    )
    _, each_kind = np.unique(4 * labelled + 2 * human + judge, return_index=True)
    jackknife = [textbook(slice(None)) - textbook(np.arange(600) != at) for at in each_kind]
    assert fit.influence.values[each_kind] == pytest.approx(jackknife, rel=0.05, abs=2e-5)


@pytest.mark.parametrize("size", [10**6, 10**8])
@pytest.mark.parametrize("errors", [0.5, 2, 5])
def test_fishers_test_holds_at_any_size(size, errors):
    hits = round(size / 2 + errors * (size / 2) ** 0.5)
    tail = stats.hypergeom.sf(hits - 1, 2 * size, hits + size // 2, size)
    assert same_rate_p_value(hits, size, size // 2, size) == pytest.approx(2 * tail, rel=1e-3)
