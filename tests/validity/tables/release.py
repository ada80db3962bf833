"""The gate's decisive verdicts, the history's flags, and labels that are used twice."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import judge_calibrator as jc
from validity.harness import simulation
from validity.made_up import cell_shares, verdicts
from validity.observations import true_agreement
from validity.replay import hidden, report
from validity.standard import Event, false_alarm, found

RATE, SENSITIVITY, SPECIFICITY = 0.7, 0.93, 0.75
SHARES = cell_shares(RATE, SENSITIVITY, SPECIFICITY)
SIZE, LABELS = 2000, 300
SAMPLINGS = [("random",), ("by-verdict",)]
CLEAR = {"min_pass_rate": 0.58, "min_kappa": 0.5, "max_false_acceptance": 0.48}


def save(folder, name, result):
    (path := Path(folder, f"{name}.json")).write_text(result.record_json(), "utf-8")
    return path


def calibration(rng, sampling, specificity=SPECIFICITY):
    good = rng.random(SIZE) < RATE
    passed, chance = verdicts(rng, good, SENSITIVITY, 1 - specificity), LABELS / SIZE
    if sampling == "by-verdict":
        chance = LABELS / 2 / np.bincount(passed)[passed]
    columns = {"judge": passed, "human": hidden(good, rng.random(SIZE) < chance)}
    return report(columns | {"slice": rng.integers(0, 2, SIZE)}, sampling=sampling)


def has_drifted(rng, record, by):
    run = {"judge": (rng.random(SIZE) < SHARES[:2].sum() + by).astype(int)}
    return bool(jc.history([run, record], judge="judge").expired)


@simulation(SAMPLINGS, 300, SAMPLINGS[1:], 70)
def an_unchanged_judge(rng, draws, sampling):
    """With a bar at the truth, either verdict is wrong for a bar a hair to one side."""
    truths = {
        "min_pass_rate": RATE,
        "min_kappa": true_agreement(SHARES)["kappa"],
        "max_false_acceptance": 1 - SPECIFICITY,
        "max_regression": 0,
    }
    with TemporaryDirectory() as folder:
        old = save(folder, "first", calibration(rng, sampling))
        for at in range(draws):
            new = save(folder, at, calibration(rng, sampling))
            for rule in jc.gate(new, truths, baseline=old).rules:
                decided = rule.outcome != "inconclusive"
                yield false_alarm(f"`{rule.rule}` is decided at the truth", decided)
                yield Event("A rule's figure is refused", isinstance(rule.figure, jc.Refusal), 0.01)
            yield found("a clear pass", jc.gate(new, CLEAR).outcome == "pass", 0.9)
            yield false_alarm("a setback", bool(jc.history([old, new]).setbacks))
            yield false_alarm("drift", has_drifted(rng, new, 0))
            old = new


@simulation(SAMPLINGS, 40, SAMPLINGS[:1], 10)
def a_worse_judge(rng, draws, sampling):
    with TemporaryDirectory() as folder:
        for _ in range(draws):
            old = save(folder, "old", calibration(rng, sampling))
            new = save(folder, "new", calibration(rng, sampling, 0.3))
            yield found("a clear fail", jc.gate(new, CLEAR).outcome == "fail", 0.9)
            yield found("a setback", bool(jc.history([old, new]).setbacks), 0.9)
            yield found("drift of 7 points", has_drifted(rng, old, 0.07), 0.9)


# The share of the first labels that is kept, the share changed, and whether that makes a copy.
SECOND_SETS = [(0.9, 0, True), (0.25, 0, True), (1, 0.01, True), (1, 0.1, False), (0, 0, False)]


@simulation(SECOND_SETS, 60, SECOND_SETS, 6)
def labels_used_twice(rng, draws, kept, changed, is_copy):
    """A new version of a system is gated against the old, with labels that may be the old one's."""

    def version(good, labelled):
        columns = {"id": np.arange(SIZE), "human": hidden(good, labelled)}
        return report(columns | {"judge": verdicts(rng, good)})

    with TemporaryDirectory() as folder:
        for _ in range(draws):
            good, place = rng.random(SIZE) < RATE, rng.permutation(SIZE)
            old = save(folder, "old", version(good, place < LABELS))
            labelled = place < kept * LABELS if kept else rng.permutation(SIZE) < LABELS
            new = save(folder, "new", version(good ^ (rng.random(SIZE) < changed), labelled))
            (rule,) = jc.gate(new, {"max_regression": 0.05}, baseline=old).rules
            is_asked = getattr(rule.figure, "refused", "") == "same_labels"
            yield (found if is_copy else false_alarm)("the baseline's own labels", is_asked)
