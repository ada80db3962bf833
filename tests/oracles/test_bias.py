"""The effects behind the bias checks, against statsmodels and SciPy."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from judge_calibrator.stats.effects import Sample


@pytest.mark.parametrize("clustered", [False, True])
def test_slope_within_groups(clustered):
    rng, size = np.random.default_rng(0), 6000
    group, cluster, weight = (
        rng.integers(3, size=size),
        np.arange(size) // 4,
        rng.uniform(1, 3, size),
    )
    x = group + rng.normal(size=size // 4)[cluster] + rng.normal(size=size)
    y = group + 0.3 * x + rng.normal(size=size // 4)[cluster]
    errors = {"cov_type": "cluster", "cov_kwds": {"groups": cluster}}
    model = sm.WLS(y, np.column_stack([x, np.eye(3)[group]]), weight)
    fit = model.fit(**errors if clustered else {"cov_type": "HC1"})
    sample = Sample(np.arange(size), weight, cluster if clustered else None, 0.95)
    found = sample.slope(y, x, group, 1)
    assert found.value == pytest.approx(fit.params[0])
    assert found.high - found.low == pytest.approx(np.ptp(fit.conf_int()[0]), rel=0.02)


def test_correlation_of_ranks():
    rng = np.random.default_rng(0)
    x = rng.integers(30, size=3000).astype(float)
    y = x + rng.normal(0, 30, len(x))
    sample = Sample(np.arange(len(x)), np.ones(len(x)), None, 0.95)
    expected = stats.pearsonr(stats.rankdata(x), y)
    found = sample.correlation(sample.ranks(x), y)
    assert found.value == pytest.approx(expected.statistic)
    assert found[1:] == pytest.approx(tuple(expected.confidence_interval()), abs=0.003)
