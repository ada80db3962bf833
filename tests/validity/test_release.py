"""The gate's decisive verdicts, and the history's flags for drift and setbacks."""

from itertools import pairwise

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

import judge_calibrator as jc
from validity.rows_replay import seeded
from validity.standard import SIMULATION_ERRORS

RATE, SENSITIVITY, SPECIFICITY = 0.7, 0.93, 0.75
SIZE, LABELS = 2000, 300


def calibration(rng, sampling, specificity=SPECIFICITY, rate=RATE):
    good = rng.random(SIZE) < rate
    passed = rng.random(SIZE) < np.where(good, SENSITIVITY, 1 - specificity)
    chance = LABELS / SIZE
    if sampling == "by-verdict":
        chance = LABELS / 2 / np.where(passed, passed.sum(), SIZE - passed.sum())
    rows = {
        "verdict": passed.astype(int),
        "label": np.where(rng.random(SIZE) < chance, good, np.nan),
        "topic": rng.integers(0, 2, SIZE),
    }
    return jc.report(rows, judge="verdict", human="label", slice="topic", sampling=sampling)


def saved(folder, reports):
    paths = []
    for report in reports:
        paths.append(folder / f"{len(list(folder.iterdir()))}.json")
        paths[-1].write_text(report.record_json())
    return paths


@pytest.fixture(scope="module", params=["random", "by-verdict"])
def records(request, tmp_path_factory, full):
    """Records of one judge on one system, and then of a judge that catches far fewer failures."""
    rng, folder = seeded(request.param), tmp_path_factory.mktemp("records")
    same = saved(folder, (calibration(rng, request.param) for _ in range(1000 if full else 120)))
    return same, saved(folder, (calibration(rng, request.param, 0.3) for _ in range(20)))


def assert_rare(what, events, rate=0.05):
    print(f"\n{what}: {np.mean(events):.1%} of {len(events)}")
    assert np.mean(events) <= rate + SIMULATION_ERRORS * (rate * (1 - rate) / len(events)) ** 0.5


def test_a_bar_at_the_truth_is_rarely_decided(records):
    """Either verdict would be wrong for a bar a hair to one side, so both count."""
    good, bad = np.array([SENSITIVITY, 1 - SENSITIVITY]), np.array([1 - SPECIFICITY, SPECIFICITY])
    shares = [*RATE * good, *(1 - RATE) * bad]
    truths = {
        "min_pass_rate": RATE,
        "min_kappa": cohen_kappa_score([1, 1, 0, 0], [1, 0, 1, 0], sample_weight=shares),
        "max_false_acceptance": 1 - SPECIFICITY,
        "max_regression": 0,
    }
    gates = [jc.gate(new, truths, baseline=old) for old, new in pairwise(records[0])]
    decided = np.array([[rule.outcome != "inconclusive" for rule in one.rules] for one in gates])
    for rule, events in zip(gates[0].rules, decided.T, strict=True):
        assert_rare(f"{rule.rule} decided", events)
    assert_rare("Any rule's verdicts", decided.ravel())


def test_a_clear_pass_or_fail_is_found(records):
    policy = {"min_pass_rate": 0.58, "min_kappa": 0.5, "max_false_acceptance": 0.48}
    for paths, expected in zip(records, ("pass", "fail"), strict=True):
        assert np.mean([jc.gate(path, policy).outcome == expected for path in paths]) >= 0.9


def test_setbacks_are_flagged_only_where_planted(records):
    same, worse = records
    assert_rare("Setbacks", [bool(jc.history(list(pair)).setbacks) for pair in pairwise(same)])
    assert np.mean([bool(jc.history([same[0], path]).setbacks) for path in worse]) >= 0.9


def test_drift_is_flagged_only_where_planted(records):
    rng, judged = seeded("drift"), RATE * SENSITIVITY + (1 - RATE) * (1 - SPECIFICITY)

    def has_drifted(path, rate):
        run = {"verdict": (rng.random(SIZE) < rate).astype(int)}
        return bool(jc.history([run, path], judge="verdict").expired)

    assert_rare("Drift", [has_drifted(path, judged) for path in records[0]])
    assert np.mean([has_drifted(path, judged + 0.07) for path in records[0][:20]]) >= 0.9
