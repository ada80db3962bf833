import doctest
import json
import pickle
import random

import numpy as np
import pytest

import judge_calibrator as jc
from judge_calibrator.api import counts
from judge_calibrator.stats.binomial import wilson
from reference_values import HEADLINE_TOLERANCE, REFERENCES

SAMPLE = (161, 21, 2, 16, 5000, 4700)
CORRECTED = ("pass_rate", "human_only", "plain_ppi", "rogan_gladen")


def assert_matches(figure, expected, bound_tolerance=0.005):
    if isinstance(expected, str):
        assert figure.refused == expected
        return
    assert 100 * figure.value == pytest.approx(expected[0], abs=0.005)
    for bound, wanted in zip((figure.low, figure.high), expected[1:], strict=False):
        if wanted is None:
            assert bound is None
            assert "disagreements" in figure.note
        else:
            assert 100 * bound == pytest.approx(wanted, abs=bound_tolerance)


def figures(value):
    if isinstance(value, dict):
        if "value" in value or "refused" in value:
            yield value
        else:
            for part in value.values():
                yield from figures(part)


@pytest.mark.parametrize("row", REFERENCES, ids=str)
def test_reference_values(row):
    result = jc.estimate(**row.keywords)
    assert_matches(result.pass_rate, row.pass_rate, HEADLINE_TOLERANCE)
    assert_matches(result.plain_ppi, row.plain_ppi)
    assert_matches(result.rogan_gladen, row.rogan_gladen)
    if isinstance(row.kappa, str):
        assert result.agreement.kappa.refused == row.kappa
    else:
        assert result.agreement.kappa.value == pytest.approx(row.kappa, abs=5e-5)


@pytest.mark.parametrize(
    ("k", "n", "low", "high"), [(91, 241, 31.9, 44.0), (239, 241, 97.0, 99.8), (10, 10, 72.2, 100)]
)
def test_published_wilson_intervals(k, n, low, high):
    assert [round(100 * bound, 1) for bound in wilson(k, n, 0.95)[1:]] == [low, high]


@pytest.mark.parametrize(
    ("sampling", "answered", "scope"),
    [
        ("random", set(CORRECTED), "run"),
        ("By_Verdict", {"pass_rate"}, "reweighted"),
        ("by-label", {"pass_rate", "rogan_gladen"}, "recalls-only"),
        ("other-run", {"rogan_gladen"}, "this-set"),
        ("stratified", set(), "this-set"),
        ("hand-picked", set(), "this-set"),
        ("unknown", set(), "this-set"),
        (None, set(), "this-set"),
    ],
)
def test_sampling_decides_what_is_said(sampling, answered, scope):
    result = jc.estimate(*SAMPLE, sampling=sampling)
    assert {key for key in CORRECTED if isinstance(getattr(result, key), jc.Estimate)} == answered
    assert result.agreement_scope == scope
    assert result.judge_rate.value == 0.94
    assert isinstance(result.agreement.sensitivity, jc.Estimate)


@pytest.mark.parametrize("sampling", ["by-verdict", "by-label"])
def test_weighted_draws_need_a_run(sampling):
    assert jc.estimate(161, 21, 2, 16, sampling=sampling).pass_rate.refused == "no_run"


def test_by_label_adds_the_labelled_items_to_rogan_gladen():
    rate = jc.estimate(*SAMPLE, sampling="by-label").pass_rate
    assert rate.value == pytest.approx((163 + 5000 * 0.8864) / 5200, abs=5e-5)


def test_a_doubtful_draw_is_answered_and_mentioned():
    # Fisher's exact test gives 0.002 for 176 of 200 against 4,700 of 5,000.
    doubtful = jc.estimate(160, 16, 4, 20, 5000, 4700, sampling="random")
    assert isinstance(doubtful.pass_rate, jc.Estimate)
    assert "Check that the draw was random" in doubtful.to_text()
    assert "Check that the draw" not in jc.estimate(*SAMPLE, sampling="random").to_text()


def test_a_verdict_without_labels_counts_as_all_bad_and_as_all_good():
    value, low, high = jc.pass_rate(9000, 1000, 0, 0, 10**6, 500_000)
    assert (value, low, high) == pytest.approx((0.9, 0.45, 0.95), abs=0.01)


def test_rogan_gladen_on_the_edge_of_its_range_is_not_lost_to_rounding():
    assert jc.estimate(7, 1, 3, 9, 30, 21, sampling="random").rogan_gladen.value == 1
    assert jc.estimate(7, 1, 3, 9, 30, 3, sampling="other-run").rogan_gladen.value == 0


def test_kappa_interval_stays_open_at_perfect_agreement():
    kappa = jc.estimate(188, 0, 0, 12, sampling="random").agreement.kappa
    assert 0.7 < kappa.low < 0.95
    assert kappa.high == 1


def test_a_thin_class_is_called_out():
    assert "too few to tell" in jc.estimate(188, 0, 0, 12).to_text()
    assert "too few to tell" not in jc.estimate(*SAMPLE).to_text()


def test_a_useless_judge_is_worth_no_labels():
    result = jc.estimate(55, 55, 45, 45, 5000, 2750, sampling="random")
    assert result.equivalent_labels.value == pytest.approx(200, abs=2)
    assert "saves you almost nothing" in result.to_text()


def test_attenuation():
    # Both error rates are 10%, so J is 0.8 and a judged gap of 4 points allows 5.
    options = {"sampling": "random", "judge_rate_b": 0.46, "min_change": 0.02}
    result = jc.estimate(90, 10, 10, 90, 5000, 2500, **options)
    assert result.attenuation.ceiling.value == pytest.approx(0.05)
    assert result.attenuation.floor.value == 0
    text = " ".join(result.to_text().split())
    assert "not bounds on the truth" in text
    assert "2.0 points is smaller than this interval can resolve" in text
    large = jc.estimate(90, 10, 10, 90, 5000, 2500, **options | {"min_change": 0.1})
    assert "large enough to resolve" in large.to_text()
    assert jc.estimate(30, 70, 70, 30, 5000, 2500, **options).attenuation.ceiling.refused == (
        "j_negative"
    )
    picked = jc.estimate(90, 10, 10, 90, 5000, 2500, **options | {"sampling": "hand-picked"})
    assert picked.attenuation.ceiling.refused == "hand_picked"


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"tp": -1}, "tp"),
        ({"fp": 2.5}, "fp"),
        ({"fn": "two"}, "fn"),
        ({"tn": float("nan")}, "tn"),
        ({"tn": float("inf")}, "tn"),
        ({"tp": True}, "tp"),
        ({"run_size": 10**13}, "run_size"),
        ({"run_size": None}, "run_size"),
        ({"run_passes": None}, "run_passes"),
        ({"run_passes": 5001}, "run_passes"),
        ({"run_passes": 0.94}, "run_passes"),
        ({"sampling": "whim"}, "sampling"),
        ({"confidence": 9.5}, "confidence"),
        ({"judge_rate_b": 91}, "judge_rate_b"),
    ],
)
def test_malformed_input_names_its_field(change, field):
    with pytest.raises(jc.InputError) as caught:
        jc.estimate(**REFERENCES[0].keywords | change)
    assert caught.value.field == field


def test_any_counts_give_sound_figures_in_every_format():
    rng = random.Random(1)
    for _ in range(250):
        cells = [rng.choice([0, 0, 1, 2, 7, 150, 60_000, 10**10]) for _ in range(4)]
        size = rng.choice([0, 1, 2, 40, 5000, 3 * 10**9])
        result = jc.estimate(
            *cells,
            size,
            rng.choice([0, size, rng.randint(0, size)]),
            sampling=rng.choice(["random", "by-verdict", "by-label", "other-run", None]),
            confidence=rng.choice([0.5, 0.95, 0.999]),
            judge_rate_b=rng.random(),
            min_change=0.05,
        )
        for figure in figures(json.loads(result.to_json())):
            if "refused" in figure:
                assert figure["reason"].endswith(".")
            elif figure["low"] is not None:
                assert -1 <= figure["low"] <= figure["value"] <= figure["high"] <= 1, result.counts
                assert figure["low"] < figure["high"], result.counts
        for rendered in (result.to_text(), result.to_markdown(), result.to_html()):
            assert " nan" not in rendered
            assert "None" not in rendered


def test_bare_estimator_broadcasts_and_is_symmetric():
    rng = random.Random(2)
    tp, fp, fn, tn = (np.array([rng.randint(1, 60_000) for _ in range(50)]) for _ in range(4))
    passes = np.array([[100_000], [1_900_000]])
    value, low, high = jc.pass_rate(tp, fp, fn, tn, 2_000_000, passes)
    assert value.shape == (2, 50)
    alone = jc.pass_rate(tp[3], fp[3], fn[3], tn[3], 2_000_000, 1_900_000)
    assert alone == pytest.approx((value[1, 3], low[1, 3], high[1, 3]))
    mirrored = jc.pass_rate(tn, fn, fp, tp, 2_000_000, 2_000_000 - passes)
    assert mirrored.low == pytest.approx(1 - high)
    wider = jc.pass_rate(tp, fp, fn, tn, 2_000_000, passes, confidence=0.99)
    assert (wider.low < low).all()


@pytest.mark.parametrize(
    "given", [(0, 0, 0, 0, 5, 1), (1, 1, 1, [1, -1], 5, 1), (1, 1, 1, 1, 5, 6)]
)
def test_bare_estimator_rejects_impossible_counts(given):
    with pytest.raises(jc.InputError):
        jc.pass_rate(*given)


def test_docstring_examples():
    outcome = doctest.testmod(counts)
    assert outcome.attempted
    assert not outcome.failed


def test_a_result_that_was_read_can_be_pickled():
    second = {"tp_b": 80, "fp_b": 9, "fn_b": 3, "tn_b": 8, "run_size_b": 900, "run_passes_b": 800}
    result = jc.estimate(161, 21, 2, 16, 5000, 4700, sampling="random", **second)
    expected = result.to_dict()
    assert pickle.loads(pickle.dumps(result)).to_dict() == expected
