"""The effects behind the bias checks, against statsmodels and SciPy."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from judge_calibrator.stats.contrast import contrast
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.effects import Sample


def whole(size):
    return Sample(Design.of(np.ones(size, bool), np.zeros(size, int)), np.arange(size))


@pytest.mark.parametrize("clustered", [False, True])
def test_slope_within_groups(clustered):
    rng, size = np.random.default_rng(0), 6000
    group, cluster = rng.integers(3, size=size), np.arange(size) // 4
    # Unlabelled items beside the sample give its two strata weights of 1 and 3.
    stratum = np.append(rng.integers(2, size=size), np.ones(2 * size, int))
    stratum = stratum[: size + 2 * stratum[:size].sum()]
    weight, labelled = 1.0 + 2 * stratum[:size], np.arange(len(stratum)) < size
    clusters = np.arange(len(stratum)) // 4 if clustered else None
    design = Design.of(labelled, stratum, cluster=clusters, by_verdict=True, reweighted=True)
    x = group + rng.normal(size=size // 4)[cluster] + rng.normal(size=size)
    y = group + 0.3 * x + rng.normal(size=size // 4)[cluster]
    errors = {"cov_type": "cluster", "cov_kwds": {"groups": cluster}}
    model = sm.WLS(y, np.column_stack([x, np.eye(3)[group]]), weight)
    fit = model.fit(**errors if clustered else {"cov_type": "HC1"})
    found = Sample.of(design, labelled).slope(y, x, group, 1).interval(0.95)
    assert found.value == pytest.approx(fit.params[0])
    assert found.high - found.low == pytest.approx(np.ptp(fit.conf_int()[0]), rel=0.02)


def test_correlation_of_ranks():
    rng = np.random.default_rng(0)
    x = rng.integers(30, size=3000).astype(float)
    y = x + rng.normal(0, 30, len(x))
    sample = whole(len(x))
    expected = stats.pearsonr(stats.rankdata(x), y)
    found = sample.correlation(sample.ranks(x), y).interval(0.95)
    assert found.value == pytest.approx(expected.statistic)
    assert found[1:] == pytest.approx(tuple(expected.confidence_interval()), abs=0.003)


def test_a_contrast_of_two_means_on_the_same_items_is_paired():
    rng = np.random.default_rng(0)
    x = rng.normal(size=3000)
    y = x + rng.normal(0.1, 0.5, len(x))
    sample = whole(len(x))
    found = contrast([sample.mean(y, 1), sample.mean(x, 1)], [1, -1]).interval(0.95)
    assert found[1:] == pytest.approx(tuple(stats.ttest_rel(y, x).confidence_interval()), abs=3e-4)
