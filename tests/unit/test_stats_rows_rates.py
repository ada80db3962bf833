import numpy as np
import pytest

from judge_calibrator.stats.binomial import Interval, wilson
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.mean import mean
from judge_calibrator.stats.outcome import Outcome
from judge_calibrator.stats.shares import proportion
from judge_calibrator.stats.slices import SliceFigures, differing_slices
from judge_calibrator.stats.stratified import Stratum, stratified_rate, two_by_two_rate
from judge_calibrator.stats.uniformity import uniform_draw_p_value

SAMPLE = (161, 21, 2, 16, 5000, 4700)


def rows(tp, fp, fn, tn, size, passes):
    counts = [tp, fp, fn, tn, passes, size - passes]
    human = np.repeat(np.array([1, 0, 1, 0, -1, -1], np.int8), counts)
    return human, np.repeat(np.array([1, 1, 0, 0, 1, 0], np.int8), counts)


@pytest.mark.parametrize("by_verdict", [False, True])
@pytest.mark.parametrize(
    "counts",
    [
        SAMPLE,
        (188, 0, 0, 12, 5000, 4700),
        (85, 15, 0, 0, 5000, 5000),
        (85, 15, 0, 0, 5000, 4000),
        (190, 0, 9, 1, 4900, 4900),
        (47, 3, 0, 0, 777, 770),
        (200, 0, 0, 0, 5000, 5000),
        (161, 21, 2, 16, 0, 0),
        (1, 0, 1, 1, 30, 11),
        (61000, 9000, 4000, 26000, 400_000, 280_000),
    ],
)
def test_plain_rows_give_exactly_what_their_counts_give(counts, by_verdict):
    human, judge = rows(*counts)
    design = Design.of(human >= 0, judge, by_verdict=by_verdict, cluster=np.arange(len(judge)))
    assert mean(design, Outcome.of_passes(human)).interval(0.95) == two_by_two_rate(*counts, 0.95)


def test_unscored_items_are_a_stratum_of_their_own():
    human, judge = rows(*SAMPLE)
    judge[-100:] = -1
    expected = stratified_rate(
        [Stratum(161, 21, 4700), Stratum(2, 16, 200), Stratum(0, 0, 100)], 0.95
    )
    found = mean(Design.of(human >= 0, judge), Outcome.of_passes(human))
    assert found.interval(0.95) == pytest.approx(expected)


def test_unsure_labels_count_half_and_the_bounds_span_both_settlements():
    human, judge = rows(*SAMPLE)
    design = Design.of(human >= 0, judge)
    human[161:175] = -2
    failed, passed = two_by_two_rate(*SAMPLE, 0.95), two_by_two_rate(175, 7, *SAMPLE[2:], 0.95)
    found = mean(design, Outcome.of_passes(human))
    assert found.interval(0.95) == ((failed.value + passed.value) / 2, failed.low, passed.high)
    assert passed.high - passed.low < found.settled_width(0.95) < failed.high - failed.low


def test_nothing_to_go_on_gives_none():
    human, judge = rows(*SAMPLE)
    design = Design.of(human >= 0, judge)
    assert mean(design.subset(human < 0), Outcome.of_passes(human)) is None
    assert mean(design, Outcome.of_passes(np.full_like(human, -2))) is None
    assert uniform_draw_p_value(design.subset(human >= 0), judge == 1) is None
    empty = design.subset(judge > 1)
    assert mean(empty, Outcome.of_passes(human)) is None
    assert proportion(empty, judge == 1) is None


@pytest.mark.parametrize("counts", [SAMPLE, (30, 0, 0, 0, 100, 100), (20, 3, 2, 5, 0, 0)])
def test_copies_of_an_item_add_nothing(counts):
    human, judge = (np.repeat(column, 6) for column in rows(*counts))
    design = Design.of(human >= 0, judge, cluster=np.arange(len(judge)) // 6)
    assert design.labelled_clusters == sum(counts[:4])
    assert mean(design, Outcome.of_passes(human)).interval(0.95) == pytest.approx(
        tuple(two_by_two_rate(*counts, 0.95)), abs=1e-3
    )
    assert proportion(design.subset(human >= 0), human == 1).interval(0.95) == pytest.approx(
        wilson(counts[0] + counts[2], sum(counts[:4]), 0.95)
    )


def test_scores_at_the_two_ends_of_a_scale_are_a_rate():
    human, judge = rows(*SAMPLE)
    found = mean(Design.of(human >= 0, judge), Outcome.of_scores(1.0 + 4 * human, 1, 5))
    assert found.interval(0.95) == pytest.approx(
        [1 + 4 * x for x in two_by_two_rate(*SAMPLE, 0.95)]
    )


@pytest.mark.parametrize("score", [1.0, 3.5, 5.0])
def test_equal_scores_leave_room_for_others(score):
    design = Design.of(np.arange(500) < 30, np.zeros(500, int))
    value, low, high = mean(design, Outcome.of_scores(np.full(500, score), 1, 5)).interval(0.95)
    assert 1 <= low <= value == pytest.approx(score)
    assert value <= high <= 5
    assert high - low > 0.2


def test_known_shares_weight_the_groups():
    human = np.repeat([1, 0, 1, 0], [95, 5, 50, 50])
    design = Design.of(human >= 0, human, group=np.arange(200) // 100, shares=np.array([9.0, 1.0]))
    assert mean(design, Outcome.of_passes(human)).value == pytest.approx(0.905)


def test_thin_groups_keep_their_own_weights_when_joined():
    group, human = np.repeat([0, 1], [900, 100]), np.repeat([1, 0], [900, 100])
    labelled = np.isin(np.arange(1000), [0, 1, 900, 901])
    design = Design.of(labelled, np.ones(1000, int), group=group)
    assert mean(design, Outcome.of_passes(human)).value == pytest.approx(0.9)


def test_a_group_without_labels_could_be_anything():
    group = np.repeat([0, 1], 500)
    design = Design.of(np.arange(1000) < 200, np.ones(1000, int), group=group)
    _, low, high = mean(design, Outcome.of_passes(np.arange(1000) % 2)).interval(0.95)
    assert low < 0.25
    assert high > 0.75


def test_split_and_subset_pick_the_same_items():
    human, judge = rows(*SAMPLE)
    codes = np.arange(len(human)) % 3
    design = Design.of(human >= 0, judge, cluster=np.arange(len(human)) // 7).subset(codes < 2)
    first, second, third = design.split(codes, 3)
    for code, part in enumerate([first, second]):
        alone = design.subset(codes == code)
        one, other = (mean(each, Outcome.of_passes(human)) for each in (part, alone))
        assert one.interval(0.95) == other.interval(0.95)
    assert mean(third, Outcome.of_passes(human)) is None


def test_systems_labelled_at_different_rates_still_look_uniform():
    group = np.repeat([0, 1], [200, 2000])
    judge = np.arange(2200) % 10 < np.where(group, 9, 3)
    labelled = np.arange(2200) < 300
    labelled[100:200] = False
    by_system = Design.of(labelled, judge.astype(int), group=group)
    assert uniform_draw_p_value(by_system, judge) > 0.5
    assert uniform_draw_p_value(Design.of(labelled, judge.astype(int)), judge) < 1e-4


def test_slice_flags_give_a_direction_and_pay_for_every_comparison():
    usual, odd = wilson(80, 100, 0.95), wilson(66, 100, 0.95)
    few = SliceFigures([usual, usual, odd, None], [100, 100, 100, 0])
    assert differing_slices([few], 0.95) == [[0, 0, -1, 0]]
    many = SliceFigures([usual] * 30, [100] * 30)
    assert differing_slices([few, many], 0.95) == [[0] * 4, [0] * 30]
    kappas = SliceFigures([Interval(0.8, 0.7, 0.87), Interval(-0.1, -0.3, 0.1)], [99, 99], -1)
    assert differing_slices([kappas, SliceFigures([usual], [1])], 0.95) == [[1, -1], [0]]
