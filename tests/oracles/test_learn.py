"""The lessons' arithmetic against SciPy and statsmodels."""

import numpy as np
import pytest
from scipy.stats import binom
from statsmodels.stats.proportion import proportion_confint

import judge_calibrator as jc
from judge_calibrator.questions.learn import lessons
from judge_calibrator.questions.learn.lessons import Scenario
from judge_calibrator.stats import exact


@pytest.mark.parametrize("n", [1, 2, 10, 241, 5000, 100_000])
def test_clopper_pearson(n):
    for k in {0, 1, n // 3, n - 1, n}:
        expected = proportion_confint(k, n, method="beta")
        assert exact.clopper_pearson(k, n, 0.95)[1:] == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("n", [1, 10, 241, 3000])
def test_exact_coverage(n):
    rates, k = np.arange(1, 500) / 500, np.arange(n + 1)
    chances = binom.pmf(k, n, rates[:, None])
    found = exact.exact_coverage(n, rates, 0.95)
    for method, ours in zip(("normal", "wilson", "beta"), found, strict=True):
        low, high = proportion_confint(k, n, method=method)
        held = (low <= rates[:, None]) & (rates[:, None] <= high)
        assert ours == pytest.approx((chances * held).sum(axis=1), abs=1e-7)


@pytest.mark.parametrize("rate", [0, 0.001, 0.37, 0.999, 1])
def test_quantiles(rate):
    rng = np.random.default_rng(0)
    trials, uniforms = rng.choice([0.0, 1, 7, 200, 100_000], 500), rng.random(500)
    expected = binom.ppf(uniforms, trials, rate)
    assert exact.quantiles(trials, rate, uniforms).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("scenario", "shares"),
    [
        (Scenario(0.8, 0.95, 0.5, 200, 5000), (0.76, 0.1, 0.04, 0.1)),
        (Scenario(0.9, 0.9, 0.8, 50, 500), (0.81, 0.02, 0.09, 0.08)),
    ],
)
def test_the_fixed_replications_agree_with_a_large_random_simulation(scenario, shares):
    rng = np.random.default_rng(0)
    cells = rng.multinomial(scenario.labels, shares, 40_000)
    passes = rng.binomial(scenario.run_size, sum(shares[:2]), 40_000)
    _, low, high = jc.pass_rate(*cells.T, scenario.run_size, passes)
    ours, *_ = lessons.simulate(scenario).values()
    held = (low <= scenario.pass_rate) & (scenario.pass_rate <= high)
    assert ours.coverage == pytest.approx(held.mean(), abs=0.01)
    assert ours.margin == pytest.approx((high - low).mean() / 2, rel=0.01)
