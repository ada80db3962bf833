import numpy as np
import pytest

from judge_calibrator.stats import two_by_two
from judge_calibrator.stats.agreement import agreement, pass_fail
from judge_calibrator.stats.binomial import wilson
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.mean import mean
from judge_calibrator.stats.midp import TableDraws
from judge_calibrator.stats.outcome import Outcome
from judge_calibrator.stats.raters import fleiss_kappa, krippendorff_alpha, rater_pair


def all_labelled(size, **options):
    return Design.of(np.ones(size, bool), np.zeros(size, int), **options)


def two_by_two_rows(counts):
    return np.repeat([1, 0, 1, 0], counts), np.repeat([1, 1, 0, 0], counts)


@pytest.mark.parametrize("counts", [(161, 21, 2, 16), (188, 0, 0, 12), (85, 15, 0, 0)])
def test_plain_rows_give_what_their_counts_give(counts):
    _, fp, _, tn = counts
    found = pass_fail(all_labelled(sum(counts)), *two_by_two_rows(counts))
    cells = np.array([counts], float)
    draws = TableDraws(cells, cells.sum(axis=1), np.ones((1, 4)))
    assert found.kappa().interval(0.95) == draws.interval(two_by_two.kappa, 0.95)
    assert found.youden_j().interval(0.95) == draws.interval(two_by_two.youden_j, 0.95)
    assert found.false_acceptance().interval(0.95) == wilson(fp, fp + tn, 0.95)


def test_three_classes():
    counts = [156, 4, 15, 10, 5, 10]
    human, judge = np.repeat([0, 0, 1, 1, 2, 2], counts), np.repeat([0, 1, 1, 0, 2, 0], counts)
    found = agreement(all_labelled(200), human, judge, 3)
    assert found.confusion.tolist() == [[156, 4, 0], [10, 15, 0], [10, 0, 5]]
    assert found.raw().value == 0.88
    assert found.kappa().value == pytest.approx(0.575, abs=5e-4)
    assert [found.of_class(c).value for c in range(3)] == pytest.approx([0.975, 0.6, 1 / 3])


@pytest.mark.parametrize("classes", [2, 5])
def test_one_class_only_is_undefined(classes):
    same, design = np.ones(10, int), all_labelled(10)
    found = agreement(design, same, same, classes)
    assert found.raw().interval(0.95) == pytest.approx((1, 0.722, 1), abs=5e-4)
    assert found.kappa() is None
    assert found.weighted_kappa(range(classes)) is None
    assert found.alpha() is None
    assert found.spearman() is None
    assert found.of_class(0) is None
    assert pass_fail(design, same, same).youden_j() is None
    assert fleiss_kappa(design, [same] * 7, classes) is None
    assert krippendorff_alpha(design, [same] * 7, classes, ordinal=False) is None


def test_weighted_kappa_of_a_judge_that_never_moves_is_zero():
    found = agreement(all_labelled(2), np.array([0, 2]), np.array([0, 0]), 5)
    value, low, high = found.weighted_kappa(range(1, 6)).interval(0.95)
    assert value == pytest.approx(0)
    assert high - low > 0.3


def test_one_dissent_among_22_ratings_gives_an_alpha_of_zero():
    first, second = np.zeros(11, int), (np.arange(11) == 0).astype(int)
    found = krippendorff_alpha(all_labelled(11), [first, second], 2, ordinal=False)
    assert found.value == pytest.approx(0)
    assert found.interval(0.95).high > 0.5


def test_perfect_agreement_keeps_an_interval():
    levels, design = np.arange(30) % 3, all_labelled(30)
    found = agreement(design, levels, levels, 3)
    fleiss = fleiss_kappa(design, [levels] * 3, 3)
    for figure in (found.kappa(), found.alpha(), found.spearman(), fleiss.kappa):
        assert figure.value == pytest.approx(1)
        assert 0.5 < figure.interval(0.95).low < 0.97


def test_a_tie_breaker_does_not_hide_the_disputes_from_fleiss():
    first, second = two_by_two_rows((40, 5, 5, 50))
    tie_breaker, design = np.where(first != second, first, -1), all_labelled(100)
    expected = fleiss_kappa(design, [first, second], 2)
    found = fleiss_kappa(design, [first, second, tie_breaker], 2)
    assert found[1:] == expected[1:]
    assert found.kappa.interval(0.95) == expected.kappa.interval(0.95)
    early = np.arange(100) % 2 == 0
    shifts = [np.where(shift, r, -1) for r in (first, second) for shift in (early, ~early)]
    found = fleiss_kappa(design, [*shifts, tie_breaker], 2)
    assert (found.items, found.ratings_each) == (100, 2)
    assert found.kappa.interval(0.95) == pytest.approx(expected.kappa.interval(0.95), abs=0.01)


def test_raters_who_share_no_item_give_none():
    first, second, design = np.array([0, 1, -1]), np.array([-1, -2, 1]), all_labelled(3)
    assert rater_pair(design, first, second, 2) is None
    assert fleiss_kappa(design, [first, second], 2) is None
    assert krippendorff_alpha(design, [first, second], 2, ordinal=True) is None


def test_a_verdict_without_labels_cannot_be_reweighted():
    human, judge = two_by_two_rows((40, 5, 5, 50))
    design = Design.of(judge == 1, judge, by_verdict=True, reweighted=True)
    assert pass_fail(design, human, judge) is None


def test_copies_of_an_item_add_nothing():
    human, judge = two_by_two_rows((161, 21, 2, 16))
    once = pass_fail(all_labelled(200), human, judge)
    design = all_labelled(1000, cluster=np.arange(1000) // 5)
    copied = pass_fail(design, np.repeat(human, 5), np.repeat(judge, 5))
    assert copied.kappa().interval(0.95) == pytest.approx(once.kappa().interval(0.95))
    assert copied.specificity().interval(0.95) == pytest.approx(once.specificity().interval(0.95))


@pytest.mark.parametrize("seed", range(150))
def test_any_small_file_gives_none_or_an_ordered_interval(seed):
    rng = np.random.default_rng(seed)
    size, classes = int(rng.choice([1, 2, 5, 20, 80])), int(rng.integers(2, 5))

    def column(count):
        return rng.choice(count, size, p=rng.dirichlet(np.full(count, 0.6)))

    human, judge = column(classes + 1) - 1, column(classes + 1) - 1
    passed, verdict = np.minimum(human, 1), np.minimum(judge, 1)
    whole = Design.of(
        column(2) == 1,
        verdict,
        group=column(3),
        cluster=column(12) if seed % 2 else None,
        shares=rng.random(3) if seed % 3 == 0 else None,
        by_verdict=seed % 5 < 2,
        reweighted=seed % 5 < 3,
    )
    for design in (whole, whole.subset(column(2) == 1)):
        shares = [
            mean(design, Outcome.of_passes(passed)),
            mean(design, Outcome.of_scores(np.where(human < 0, np.nan, human / 3), 0, 1)),
        ]
        fleiss = fleiss_kappa(design, [human, judge], classes)
        others = [fleiss and fleiss.kappa]
        others.append(krippendorff_alpha(design, [human, judge], classes, ordinal=True))
        if found := agreement(design, human, judge, classes):
            shares += [found.raw(), found.of_class(0)]
            others += [found.kappa(), found.weighted_kappa(range(classes))]
            others += [found.alpha(), found.spearman()]
        if found := pass_fail(design, passed, verdict):
            shares += [found.sensitivity(), found.false_acceptance(), found.precision()]
            others += [found.kappa(), found.youden_j()]
        for least, figures in ((0, shares), (-1, others)):
            for value, low, high in (fit.interval(0.95) for fit in figures if fit):
                assert least - 1e-9 <= low <= value <= high <= 1 + 1e-9
                assert high - low > 1e-3


def test_labels_that_happen_to_weigh_the_same_are_no_simple_sample():
    """No bad response was seen in the lightly labelled group, yet one there would weigh much."""
    group = np.repeat([0, 1], [40, 2000])
    labelled = (group == 0) | (np.arange(2040) % 100 == 0)
    human, judge = (np.arange(2040) >= 10).astype(int), np.ones(2040, int)
    judge[:8] = 0
    design = Design.of(labelled, np.zeros(2040, int), group=group, reweighted=True)
    caught = pass_fail(design, human, judge).specificity()
    assert caught.interval(0.95).low < wilson(8, 10, 0.95).low - 0.2
