"""Points from rows, against scikit-learn, statsmodels, SciPy, pandas and krippendorff."""

import krippendorff
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from statsmodels.stats import inter_rater
from statsmodels.stats.proportion import proportion_confint

from judge_calibrator.stats.agreement import agreement, pass_fail
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.mean import mean
from judge_calibrator.stats.outcome import Outcome
from judge_calibrator.stats.raters import fleiss_kappa, krippendorff_alpha, rater_pair
from judge_calibrator.stats.shares import proportion
from judge_calibrator.stats.uniformity import uniform_draw_p_value

SEEDS = range(6)


def noisy(rng, truth, classes, missing=0.0):
    ratings = np.clip(truth + rng.integers(-1, 2, len(truth)), 0, classes - 1)
    return np.where(rng.random(len(truth)) < missing, -1, ratings)


def all_labelled(size, **options):
    return Design.of(np.ones(size, bool), np.zeros(size, int), **options)


@pytest.mark.parametrize("classes", [2, 3, 5, 11, 50])
@pytest.mark.parametrize("clustered", [False, True])
def test_agreement_as_counted(classes, clustered):
    rng = np.random.default_rng(classes)
    truth = rng.integers(0, classes, 400)
    human, judge = noisy(rng, truth, classes, 0.1), noisy(rng, truth, classes, 0.1)
    design = all_labelled(400, cluster=np.arange(400) // 4 if clustered else None)
    found = agreement(design, human, judge, classes)
    both = (human >= 0) & (judge >= 0)
    x, y, labels = human[both], judge[both], list(range(classes))
    assert (found.confusion == metrics.confusion_matrix(x, y, labels=labels)).all()
    for figure, expected in [
        (found.raw(), metrics.accuracy_score(x, y)),
        (found.of_class(1), metrics.recall_score(x, y, labels=[1], average="macro")),
        (found.kappa(), metrics.cohen_kappa_score(x, y)),
        (
            found.weighted_kappa(labels),
            metrics.cohen_kappa_score(x, y, labels=labels, weights="quadratic"),
        ),
        (found.alpha(), krippendorff.alpha([x, y], level_of_measurement="ordinal")),
        (found.spearman(), stats.spearmanr(x, y).statistic),
    ]:
        assert figure.value == pytest.approx(expected)
        value, low, high = figure.interval(0.95)
        assert low < value == pytest.approx(expected)
        assert value < high


def test_weighted_kappa_follows_uneven_scale_points():
    rng = np.random.default_rng(0)
    points, truth = np.array([0, 1, 2, 10]), rng.integers(0, 4, 200)
    human, judge = noisy(rng, truth, 4), noisy(rng, truth, 4)
    expected = metrics.cohen_kappa_score(
        points[human], points[judge], labels=list(range(11)), weights="quadratic"
    )
    found = agreement(all_labelled(200), human, judge, 4).weighted_kappa(points)
    assert found.value == pytest.approx(expected)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("shares", [None, np.array([0.7, 0.2, 0.1])])
def test_reweighting_to_the_run_or_to_known_shares(seed, shares):
    rng = np.random.default_rng(seed)
    group, score = rng.integers(0, 3, 3000), rng.uniform(1, 5, 3000)
    human = (score > 2.5).astype(int)
    judge = np.where(rng.random(3000) < 0.2, 1 - human, human)
    labelled = rng.random(3000) < (0.05 + 0.1 * group) * (2 - judge)
    design = Design.of(
        labelled, judge, group=group, shares=shares, by_verdict=True, reweighted=True
    )
    rows = pd.DataFrame({"group": group, "judge": judge, "labelled": labelled})
    weight = 1 / rows.groupby(["group", "judge"]).labelled.transform("mean").to_numpy()
    if shares is not None:
        weight = weight * (shares / np.bincount(group))[group]
    x, y, weight = human[labelled], judge[labelled], weight[labelled]
    found = pass_fail(design, human, judge)
    balanced = metrics.balanced_accuracy_score(x, y, sample_weight=weight)
    for figure, expected in [
        (mean(design, Outcome.of_passes(human)), np.average(x, weights=weight)),
        (
            mean(design, Outcome.of_scores(score, 1, 5)),
            np.average(score[labelled], weights=weight),
        ),
        (found.kappa(), metrics.cohen_kappa_score(x, y, sample_weight=weight)),
        (found.sensitivity(), metrics.recall_score(x, y, sample_weight=weight)),
        (found.specificity(), metrics.recall_score(x, y, pos_label=0, sample_weight=weight)),
        (found.false_acceptance(), np.average(y[x == 0], weights=weight[x == 0])),
        (found.precision(), metrics.precision_score(x, y, sample_weight=weight)),
        (found.youden_j(), 2 * balanced - 1),
    ]:
        assert figure.value == pytest.approx(expected)
        value, low, high = figure.interval(0.95)
        assert low < value == pytest.approx(expected)
        assert value < high


@pytest.mark.parametrize("seed", SEEDS)
def test_raters(seed):
    rng = np.random.default_rng(seed)
    truth, design = rng.integers(0, 4, 150), all_labelled(150)
    full = [noisy(rng, truth, 4) for _ in range(2 + seed)]
    table, _ = inter_rater.aggregate_raters(np.transpose(full))
    assert fleiss_kappa(design, full, 4).kappa.value == pytest.approx(
        inter_rater.fleiss_kappa(table)
    )
    assert rater_pair(design, full[0], full[1], 4).kappa().value == pytest.approx(
        metrics.cohen_kappa_score(full[0], full[1])
    )
    sparse = [noisy(rng, truth, 4, 0.4) for _ in range(2 + seed)]
    for level in ("nominal", "ordinal"):
        expected = krippendorff.alpha(
            np.where(np.array(sparse) < 0, np.nan, sparse), level_of_measurement=level
        )
        found = krippendorff_alpha(design, sparse, 4, ordinal=level == "ordinal")
        assert found.value == pytest.approx(expected)


@pytest.mark.parametrize("hits", [0, 1, 91, 241])
def test_a_plain_proportion_is_wilsons(hits):
    found = proportion(all_labelled(241), np.arange(241) < hits)
    assert found.interval(0.95)[1:] == pytest.approx(proportion_confint(hits, 241, method="wilson"))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_plain_uniformity_check_is_fishers(seed):
    rng = np.random.default_rng(seed)
    judge = rng.random(900) < 0.8
    labelled = rng.random(900) < np.where(judge, 0.1, 0.1 + 0.03 * seed)
    table = pd.crosstab(labelled, judge)
    tails = [stats.fisher_exact(table, alternative=side).pvalue for side in ("less", "greater")]
    found = uniform_draw_p_value(Design.of(labelled, judge.astype(int)), judge)
    assert found == pytest.approx(min(1, 2 * min(tails)))
