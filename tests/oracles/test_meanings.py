"""Continuous scores and disputed labels, against SciPy, scikit-learn and plain arithmetic."""

import numpy as np
import pytest
from scipy.stats import rankdata, spearmanr
from sklearn.metrics import cohen_kappa_score, recall_score

import judge_calibrator as jc


@pytest.mark.parametrize(("low", "high", "digits"), [(0, 1, 6), (0, 1, 1), (1, 5, 2), (0, 100, 1)])
def test_correlations_keep_fractional_scores(low, high, digits):
    rng = np.random.default_rng(digits)
    unit = rng.random(300)
    human, judge = (
        (low + (high - low) * np.clip(unit + rng.normal(0, noise, 300), 0, 1)).round(digits)
        for noise in (0.05, 0.3)
    )
    found = jc.report({"h": human, "j": judge}, human="h", judge="j")
    assert found.agreement.rank_correlation.value == pytest.approx(spearmanr(human, judge)[0])
    concordance = 2 * np.cov(human, judge, bias=True)[0, 1]
    concordance /= human.var() + judge.var() + (human.mean() - judge.mean()) ** 2
    assert found.agreement.weighted_kappa.value == pytest.approx(concordance)
    ranks = rankdata([human, judge]).reshape(2, -1)
    alpha = 1 - np.mean((ranks[0] - ranks[1]) ** 2) / (2 * ranks.var(ddof=1))
    assert found.agreement.alpha.value == pytest.approx(alpha)
    assert found.disagreements.total == np.count_nonzero(human != judge)


def panel(classes, seed=3, size=400):
    rng = np.random.default_rng(seed)
    truth = rng.integers(0, classes, size)
    return [
        np.where(rng.random(size) < 0.75, truth, rng.integers(0, classes, size)) for _ in "jkabc"
    ]


@pytest.mark.parametrize("classes", [2, 5])
def test_agreement_is_over_every_raters_label(classes):
    judge, _, *raters = (said + (classes > 2) for said in panel(classes))
    data = dict(zip("jabc", (judge, *raters), strict=True))
    bar = 4 if classes > 2 else 1
    found = jc.report(data, judge="j", rater=[*"abc"], pass_from=bar, sampling="random")
    labels, verdicts = np.concatenate(raters), np.tile(judge, 3)
    assert found.agreement.kappa.value == pytest.approx(cohen_kappa_score(labels, verdicts))
    caught = recall_score(labels < bar, verdicts < bar)
    assert found.agreement.specificity.value == pytest.approx(caught)
    assert found.pass_rate.value == pytest.approx(np.mean(labels >= bar))
    if classes > 2:
        weighted = cohen_kappa_score(labels, verdicts, weights="quadratic")
        assert found.agreement.weighted_kappa.value == pytest.approx(weighted)
        assert np.sum(found.classes.confusion) == 400


def test_disputes_count_in_gaps_wins_and_between_judges():
    judge, other, *raters = panel(2)
    system = np.arange(400) % 2
    data = dict(zip("jkabcs", (judge, other, *raters, system), strict=True))
    found = jc.report(data, judge=[*"jk"], rater=[*"abc"], system="s", sampling="random")
    share = np.mean(raters, axis=0)
    assert found.gaps[0].value == pytest.approx(share[::2].mean() - share[1::2].mean())
    lead = np.mean([(judge == one) * 1 - (other == one) for one in raters], axis=0).sum()
    pair = found.judge_pairs[0]
    assert (pair.items, pair.only_a_right - pair.only_b_right) == (400, pytest.approx(lead, abs=1))
    picks = {name: np.array(["B", "A"])[data[name]] for name in "jabc"}
    wins = jc.report(picks, judge="j", rater=[*"abc"], sampling="random").win_rate
    assert (wins.a_wins.value, wins.lead.value) == pytest.approx(
        (share.mean(), 2 * share.mean() - 1)
    )


def test_a_tie_breaker_is_left_out_unless_theirs_is_the_final_label():
    judge, _, first, second, _ = panel(2)
    third = np.where(first != second, "1", "")
    data = dict(zip("jabc", (judge, first, second, third), strict=True))
    found = jc.report(data, judge="j", rater=[*"abc"], sampling="random")
    assert found.pass_rate.value == pytest.approx(np.mean([first, second]))
    final = jc.report(data, judge="j", rater=[*"ab"], human="c", sampling="random")
    assert final.pass_rate.value == pytest.approx(np.mean(first | second))


def test_an_unsure_rater_is_bounded_both_ways_for_their_share():
    data = {"j": [1] * 90, "a": [1, "?", 1] * 30, "b": [1, 1, "?"] * 30, "c": ["?", 1, 1] * 30}
    rate = jc.report(data, judge="j", rater=[*"abc"], sampling="random").pass_rate
    assert (rate.value, rate.high) == pytest.approx((5 / 6, 1))
    assert 0.55 < rate.low < 2 / 3
