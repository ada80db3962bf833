"""The calculator against SciPy, statsmodels, scikit-learn and ppi_py."""

import numpy as np
import pytest
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate
from scipy import optimize, stats
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

import judge_calibrator as jc
from judge_calibrator.stats.binomial import same_rate_p_value
from judge_calibrator.stats.midp import TableDraws

JUDGE, HUMAN = [1, 1, 0, 0], [1, 0, 1, 0]


def tables(count):
    rng = np.random.default_rng(3)
    for _ in range(count):
        cells = rng.integers([60, 5, 5, 30], [300, 30, 30, 100])
        size = int(rng.integers(500, 9000))
        yield (*cells.tolist(), size, int(rng.binomial(size, cells[:2].sum() / cells.sum())))


def bounds(figure):
    return figure.low, figure.high


@pytest.mark.parametrize("counts", tables(10), ids=str)
def test_textbook_rows(counts):
    tp, fp, fn, tn, size, passes = counts
    result = jc.estimate(*counts, sampling="random", confidence=0.9)
    judge, human = np.repeat(JUDGE, counts[:4]), np.repeat(HUMAN, counts[:4])
    run = np.repeat([1.0, 0.0], [passes, size - passes])
    for figure, part, whole in [
        (result.judge_rate, passes, size),
        (result.human_only, tp + fn, len(human)),
        (result.agreement.raw, tp + tn, len(human)),
        (result.agreement.sensitivity, tp, tp + fn),
        (result.agreement.specificity, tn, tn + fp),
        (result.agreement.false_acceptance, fp, tn + fp),
        (result.agreement.precision, tp, tp + fp),
    ]:
        assert bounds(figure) == pytest.approx(proportion_confint(part, whole, 0.1, "wilson"))
    assert result.agreement.kappa.value == pytest.approx(metrics.cohen_kappa_score(human, judge))
    j = metrics.balanced_accuracy_score(human, judge, adjusted=True)
    assert result.agreement.youden_j.value == pytest.approx(j)
    # ppi_py divides variances by n where the textbook has n − 1.
    plain = np.ravel(ppi_mean_ci(human * 1.0, judge * 1.0, run, alpha=0.1, lam=1))
    assert bounds(result.plain_ppi) == pytest.approx(plain, abs=4e-4)
    tuned = ppi_mean_pointestimate(human * 1.0, judge * 1.0, run)[0]
    assert result.pass_rate.value == pytest.approx(tuned, abs=2e-3)


@pytest.mark.parametrize("counts", tables(5), ids=str)
def test_by_verdict_agreement_is_scikit_learns_with_weights(counts):
    tp, fp, fn, tn, size, _ = counts
    agreement = jc.estimate(tp, fp, fn, tn, size, size - 100, sampling="by-verdict").agreement
    lift = np.repeat([1 + (size - 100) / (tp + fp), 1 + 100 / (fn + tn)], 2)
    weighted = {"sample_weight": lift * counts[:4]}
    assert agreement.kappa.value == pytest.approx(
        metrics.cohen_kappa_score(HUMAN, JUDGE, **weighted)
    )
    assert agreement.raw.value == pytest.approx(metrics.accuracy_score(HUMAN, JUDGE, **weighted))
    caught = metrics.recall_score(HUMAN, JUDGE, pos_label=0, **weighted)
    assert agreement.specificity.value == pytest.approx(caught)


@pytest.mark.parametrize("counts", tables(5), ids=str)
def test_at_each_bound_the_score_statistic_is_the_critical_value(counts):
    """SciPy fits the constrained likelihood by brute force."""
    tp, fp, fn, tn, size, passes = counts
    seen = np.array([tp, fp, fn, tn, passes, size - passes])

    def expected(free, rate):
        passed, good_if_passed = free
        good_failed = rate - passed * good_if_passed
        cells = [passed * good_if_passed, passed * (1 - good_if_passed), good_failed]
        cells = np.array([*cells, 1 - sum(cells)]) * seen[:4].sum()
        return np.maximum([*cells, passed * size, (1 - passed) * size], 1e-9)

    def profile(rate):
        return -optimize.minimize(
            lambda free: -seen @ np.log(expected(free, rate)),
            [passes / size, min(tp / (tp + fp), 0.99 * rate * size / passes)],
            method="Nelder-Mead",
            options={"xatol": 1e-9, "fatol": 1e-9},
        ).fun

    value, *ends = jc.pass_rate(*counts)
    for rate in ends:
        score = (profile(rate + 1e-5) - profile(rate - 1e-5)) / 2e-5
        assert score * (value - rate) == pytest.approx(stats.chi2.ppf(0.95, 1), abs=1e-3)


@pytest.mark.parametrize("cells", [(161, 21, 2, 16), (30, 0, 0, 0), (0, 4, 0, 9), (5, 5, 5, 5)])
def test_without_a_run_the_headline_is_wilsons(cells):
    expected = proportion_confint(cells[0] + cells[2], sum(cells), method="wilson")
    assert jc.pass_rate(*cells, 0, 0)[1:] == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("fails", [1, 2, 3])
def test_the_smallest_counts_get_the_poisson_bound(fails):
    high = jc.pass_rate(10_000 - fails, fails, 0, 0, 0, 0).high
    assert (1 - high) * 10_000 == pytest.approx(stats.chi2.ppf(0.05, 2 * fails) / 2, rel=2e-3)


@pytest.mark.parametrize(
    "table",
    [
        (0, 5, 9, 9),
        (3, 30, 4700, 5000),
        (176, 200, 4700, 5000),
        (70_300, 10**5, 2_800_000, 4 * 10**6),
    ],
)
def test_the_draw_check_is_fishers(table):
    a, n, b, m = table
    tails = [stats.fisher_exact([[a, n - a], [b, m - b]], side)[1] for side in ("less", "greater")]
    assert same_rate_p_value(*table) == pytest.approx(2 * min(tails), rel=1e-6, abs=1e-20)


@pytest.mark.parametrize(("k", "n"), [(3, 20), (16, 37), (161, 163)])
def test_table_draws_give_the_mid_p_interval_of_a_proportion(k, n):
    def mid_p(rate, tail):
        return stats.binom.cdf(k - 1, n, rate) + stats.binom.pmf(k, n, rate) / 2 - tail

    draws = TableDraws(np.array([[k, n - k]], float), np.array([float(n)]), np.ones((1, 2)))
    low, high = (optimize.brentq(mid_p, 0, 1, args=(tail,)) for tail in (0.975, 0.025))
    found = draws.interval(lambda shares: shares[..., 0], 0.95)
    assert found[1:] == pytest.approx((low, high), abs=0.03 * (high - low))
