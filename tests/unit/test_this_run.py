"""`target="this-run"`: the rate of a fixed set of items, with no width for the run's own luck."""

import random

import pytest

import judge_calibrator as jc

RNG = random.Random(0)
GOOD = [RNG.random() < 0.7 for _ in range(400)]
PASSED = [good != (RNG.random() < 0.2) for good in GOOD]
COLUMNS = {"human": "human", "judge": "judge", "sampling": "random", "target": "this-run"}


def rows(labels, **more):
    human = [good if at < labels else None for at, good in enumerate(GOOD)]
    return {"human": human, "judge": PASSED, **more}


def test_it_is_exact_once_every_item_is_labelled():
    found = jc.report(rows(400, model=["A", "B"] * 200), **COLUMNS, system="model")
    rate, (gap,) = found.pass_rate, found.gaps
    assert (rate.low, rate.value, rate.high) == pytest.approx((sum(GOOD) / 400,) * 3)
    truth = (sum(GOOD[::2]) - sum(GOOD[1::2])) / 200
    assert (gap.low, gap.value, gap.high) == pytest.approx((truth,) * 3)
    assert "exact, as all are labelled" in " ".join(found.to_text().split())
    assert found.to_dict()["target"] == "this-run"


def test_its_margin_is_that_of_a_stratified_sample_from_a_finite_population():
    """Cochran, Sampling Techniques, theorem 5.9."""
    variance = 0
    for verdict in (True, False):
        size, seen = PASSED.count(verdict), [GOOD[at] for at in range(200) if PASSED[at] == verdict]
        rate = sum(seen) / len(seen)
        variance += (size / 400) ** 2 * (1 - len(seen) / size) * rate * (1 - rate) / (len(seen) - 1)
    assert jc.report(rows(200), **COLUMNS).pass_rate.margin == pytest.approx(
        1.96 * variance**0.5, rel=0.04
    )


@pytest.mark.parametrize("left", [1, 2, 5])
def test_the_last_few_items_leave_just_what_they_could_change(left):
    rate, known = jc.report(rows(400 - left), **COLUMNS).pass_rate, sum(GOOD[:-left])
    assert known - 1e-9 <= 400 * rate.low < 400 * rate.high <= known + left + 1e-9


def test_counts_give_what_their_rows_do():
    found = jc.report(rows(150), **COLUMNS)
    counted = jc.estimate(**vars(found.counts), sampling="random", target="this-run")
    assert vars(counted.pass_rate) == pytest.approx(vars(found.pass_rate))
    assert "on these 400 items" in counted.to_text()


def test_shares_of_production_are_no_fixed_run():
    with pytest.raises(jc.InputError, match="not to this run"):
        jc.report(
            rows(150, lang=["en", "de"] * 200), **COLUMNS, stratum="lang", shares="en=25%,de=75%"
        )


@pytest.mark.parametrize("labels", [260, 399, 400])
def test_slices_that_are_known_exactly_are_compared_and_gated(labels):
    data = rows(labels, half=["a"] * 200 + ["b"] * 200)
    found = jc.report(data, **COLUMNS, slice="half", stratum="half")
    first = found.to_dict()["slices"]["half"]["a"]["pass_rate"]
    assert (first["low"], first["high"]) == pytest.approx((sum(GOOD[:200]) / 200,) * 2)
    assert "half" in found.to_text()
    assert jc.gate(found, min_pass_rate=0.5).outcome == "pass"


def test_a_holdout_does_not_answer_for_the_whole_run():
    data = rows(400, side=["development", "holdout"] * 200)
    assert jc.report(data, **COLUMNS, split="side").pass_rate.refused == "run_split"
    kept = jc.report(data, **COLUMNS, split="side", where="side=holdout")
    assert kept.pass_rate.value == pytest.approx(sum(GOOD[1::2]) / 200)
