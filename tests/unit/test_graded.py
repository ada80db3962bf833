import numpy as np
import pytest

import judge_calibrator as jc

# By the two judges' verdicts: items, labels, and good ones among those.
PILES = {
    (1, 1): (2000, 100, 97),
    (1, 0): (1000, 50, 20),
    (0, 1): (400, 20, 9),
    (0, 0): (600, 30, 1),
}


def rows(piles=PILES):
    return [
        {"first": first, "second": second, "human": int(at < good) if at < labels else None}
        | {"score": 1 + 2 * first + second}
        for (first, second), (items, labels, good) in piles.items()
        for at in range(items)
    ]


def report(data, judge, **keywords):
    return jc.report(data, human="human", judge=judge, **{"sampling": "random"} | keywords)


def by_hand(piles):
    return sum(items * good / labels for items, labels, good in piles.values()) / 4000


def test_one_pass_fail_judge_gives_the_calculators_result():
    found = report(rows(), "first").pass_rate
    expected = jc.estimate(117, 33, 10, 40, 3800, 2850, sampling="random").pass_rate
    assert (found.value, found.low, found.high) == pytest.approx(
        (expected.value, expected.low, expected.high)
    )


def test_a_second_judge_and_a_graded_score_narrow_it_alike():
    alone, both = report(rows(), "first"), report(rows(), ["first", "second"])
    assert both.pass_rate.margin < 0.85 * alone.pass_rate.margin
    assert report(rows(), "score", judge_pass_from=3).pass_rate == both.pass_rate
    assert both.agreement == alone.agreement


def test_the_arithmetic_lists_the_piles_that_were_used():
    piles = PILES | {(1, 0): (1000, 60, 20)}
    found = report(rows(piles), ["first", "second"])
    table = found.arithmetic()[0].blocks[1]
    assert table.rows[2] == ("judge passed, band 1 of 2", "1,000", "25.0%", "60", "20")
    assert found.pass_rate.value == pytest.approx(by_hand(piles))


def test_a_draw_by_verdict_keeps_its_strata():
    piles = PILES | {(0, 1): (400, 120, 50), (0, 0): (600, 170, 4)}
    found = report(rows(piles), ["first", "second"], sampling="by-verdict")
    assert found.pass_rate.value == pytest.approx(by_hand(piles))


def test_the_piles_do_not_depend_on_what_the_labels_say():
    flipped = {
        key: (items, labels, labels - good // 2) for key, (items, labels, good) in PILES.items()
    }
    one, other = (report(rows(p), ["first", "second"]).study.post_strata for p in (PILES, flipped))
    assert np.array_equal(one.cell, other.cell)


def test_a_judge_that_saw_only_the_labelled_items_is_not_used():
    data = [row | {"second": None} if row["human"] is None else row for row in rows()]
    for row in data[::7]:
        row["second"] = row["first"]
    assert report(data, ["first", "second"]).pass_rate == report(data, "first").pass_rate


def test_slices_are_narrowed_too():
    data = [row | {"half": at % 2} for at, row in enumerate(rows())]
    alone, both = (
        report(data, judge, slice="half").slices["half"]["0"].pass_rate
        for judge in ("first", ["first", "second"])
    )
    assert both.margin < 0.9 * alone.margin
