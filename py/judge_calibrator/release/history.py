"""Calibrations in order: how the judge has changed, and when to stop revising it."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import Literal

from judge_calibrator.errors import InputError
from judge_calibrator.figures import PROSE_ONLY, Estimate, Figure
from judge_calibrator.frozen import frozen
from judge_calibrator.release import expiry, provenance, reasons, rules, sameness, vouching
from judge_calibrator.release.policy import Policy
from judge_calibrator.release.record import Measures, Outcome, Part, Record, bounds
from judge_calibrator.release.selection import Evidence
from judge_calibrator.spellings import fold

BarFrom = Literal["given", "record", "starter"]
Stop = Literal["same_labels", "cleared_twice", "plateau"]
PLATEAU = 0.05
PASSES_ON_ONE_SET = 4


@frozen
class Pass:
    """One round of calibration."""

    name: str
    """Its record or its run's files."""
    date: str
    """When its labels were made, or else when it was saved, as year-month-day."""
    versions: Mapping[str, str]
    """The versions that it was measured on, by keyword."""
    cleared: bool
    """Whether it meets the history's bar."""
    kappa: Mapping[str, Figure]
    """Cohen's kappa, by criterion. An only criterion is called ""."""
    classes: Mapping[str, Mapping[str, Figure]]
    """By criterion, the agreement on each human label."""
    outcome: Outcome | None
    """That of its own gate, under the policy of the time, if it had one."""
    holdout_opened: bool | None = None
    """With a split: whether its holdout had been open to reading, then or in an earlier round."""
    where: Sequence[str] | None = None
    """The conditions that its rows were kept by."""
    look: int = 1
    """Which check it was on a growing set of labels. After the first, its intervals are wider."""


@frozen
class Passes:
    """A judge over its rounds of calibration."""

    bar: Mapping[str, float]
    """The rules that a round must meet, without those on change and age."""
    bar_from: BarFrom
    """Whether the bar was "given", or is the newest "record"'s or the "starter"'s."""
    passes: Sequence[Pass]
    """The rounds, oldest first."""
    repeats: Sequence[str]
    """What was given but is no further round, since another holds the same measurement."""
    stop: Sequence[Stop]
    """The stopping rules that hold: "same_labels", "cleared_twice" or "plateau"."""
    setbacks: Sequence[str]
    """Where the newest round is clearly worse than the one before."""
    expired: Sequence[str]
    """Why the newest saved record has expired, if it has."""
    notes: Sequence[str]
    """What keeps the newest round from being compared with earlier ones."""
    newest_record: Record = field(metadata=PROSE_ONLY)


def in_order(records: Sequence[Record]) -> list[Record]:
    """By the labels' date, or else by when each was saved."""
    return sorted(records, key=lambda one: (str(one.as_of), one.saved_at))


def trace(policy: Policy, bar_from: BarFrom, given: Evidence) -> Passes:
    """A run with labels is the newest pass."""
    run, records = given.run, in_order(given.records)
    every = [*records, *([provenance.established(run, given)] if run and run.labels else [])]
    every = [provenance.knowing_of_opening(one, given) for one in every]
    steps = sameness.distinct(every, sameness.is_same_measurement)
    of_judge = {
        k: bar for k, bar in policy.bars.items() if k not in ("max_regression", "max_age_days")
    }
    passes = [
        Pass(
            one.name,
            str(one.as_of),
            one.versions,
            _clears(one, replace(policy, bars=of_judge), bar_from == "given" and one is steps[-1]),
            {name: found.figure("kappa") for name, found in one.criteria.items()},
            {name: found.classes for name, found in one.criteria.items()},
            one.outcome,
            one.holdout_opened,
            one.where,
            one.look,
        )
        for one in steps
    ]
    # Two filters can differ by more than two judges do.
    others = [one for one in steps if vouching.other_rows(one, steps[-1], given.confirmed)]
    alike = [at for at, one in enumerate(steps) if one not in others]
    compared, passed = [steps[at] for at in alike], [passes[at] for at in alike]
    holds: dict[Stop, bool] = {
        "same_labels": sum(one.labels_hash == steps[-1].labels_hash for one in steps)
        >= PASSES_ON_ONE_SET,
        "cleared_twice": [one.cleared for one in passed[-2:]] == [True, True]
        and compared[-1].criteria.keys() == compared[-2].criteria.keys(),
        "plateau": len(passed) > 2 and all(map(_hardly_moved, itertools.pairwise(passed[-3:]))),
    }
    return Passes(
        of_judge,
        bar_from,
        passes,
        [one.name for one in every if not any(one is step for step in steps)],
        [name for name, met in holds.items() if met],
        _setbacks(compared[-2], compared[-1], policy) if len(compared) > 1 else [],
        _expired(records[-1], policy, given),
        [
            *(reasons.other_rows(one, steps[-1]) for one in others),
            *provenance.lost_split(steps[-1], given),
        ],
        every[len(records) - 1],
    )


def _clears(record: Record, policy: Policy, must_fit: bool) -> bool:
    try:
        checked = list(rules.of_record(policy, record, lambda criterion, found: {}))
    except InputError:
        # An earlier pass may lack a slice or class that the policy has gained since.
        if must_fit:
            raise
        return False
    return bool(record.labels) and rules.outcome_of(checked) == "pass"


def _expired(record: Record, policy: Policy, given: Evidence) -> list[str]:
    run, causes = given.run, []
    if run and not run.labels:
        found = (vouching.mismatch(record, run, name, given.confirmed) for name in run.criteria)
        rows = vouching.other_rows(record, run, given.confirmed)
        causes = list(dict.fromkeys(why.reason for why in (*found, rows) if why))
    elif not run and (why := provenance.other_roles(record, given)):
        causes = [why.reason]
    if "max_age_days" in policy.bars:
        age = rules.of_age(policy, record, given.today)
        causes += [age.reason] * (age.outcome == "fail")
    return causes + expiry.causes(record, given.versions, run, policy, given.today)


def _hardly_moved(pair: tuple[Pass, Pass]) -> bool:
    before, after = pair
    return all(
        isinstance(old := before.kappa.get(name), Estimate)
        and isinstance(new, Estimate)
        and abs(new.value - old.value) < PLATEAU
        for name, new in after.kappa.items()
    )


def _setbacks(before: Record, after: Record, policy: Policy) -> list[str]:
    found = []
    for criterion in (name for name in after.criteria if name in before.criteria):
        old, new = (_parts(one.criteria[criterion], policy) for one in (before, after))
        pairs = {(criterion, *at): (old[at], new[at]) for at in new if at in old}
        was, now = (bounds(one.criteria[criterion].figure("kappa")) for one in (before, after))
        kappa_rose = bool(was and now and now[0] > was[0])
        found += [
            reasons.setback(*at, first, last, kappa_rose)
            for at, first, last in expiry.changes(pairs, after.confidence)
            if (last > first) == (at[1] == "false_acceptance")
        ]
    return found


def _parts(found: Measures, policy: Policy) -> dict[tuple[str, Part], Figure]:
    """Each class, and the judge's errors in each critical slice (in all, if none is named)."""
    critical = {fold(name) for name in policy.critical_slices}
    parts = {("classes", Part("class", name)): figure for name, figure in found.classes.items()}
    for name, figures in found.slices.items():
        if not critical or critical & {fold(name), fold(name.partition("=")[2])}:
            errors = (key for key in ("kappa", "false_acceptance") if key in figures)
            parts |= {(key, Part("slice", name)): figures[key] for key in errors}
    return parts
