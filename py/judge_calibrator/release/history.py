"""Calibrations in order: how the judge has changed, and when to stop revising it."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from judge_calibrator.data.spellings import fold
from judge_calibrator.document.blocks import (
    Block,
    Bullets,
    IntervalChart,
    Row,
    Section,
    Sentence,
    Table,
    refusal,
)
from judge_calibrator.document.numbers import COEFFICIENT, PERCENT, counted, decimal, percent
from judge_calibrator.errors import InputError
from judge_calibrator.figures import PROSE_ONLY, Estimate, Figure
from judge_calibrator.release import expiry, rules, sameness, standing, vouching
from judge_calibrator.release.policy import Policy, spelled
from judge_calibrator.release.readiness import VERSIONS, Readiness
from judge_calibrator.release.record import NOT_MEASURED, Measures, Outcome, Record
from judge_calibrator.release.selection import Evidence
from judge_calibrator.release.verdict import outcome_of

BarFrom = Literal["given", "record", "starter"]
_BARS_FROM = {
    "given": "The bar",
    "record": "No policy was given, so the bar is the one that the newest record keeps",
    "starter": "No policy was given or kept, so the bar is the starter policy's",
}
_NO_BAR = "The policy has rules only on change or age, which the history does not use."
_PLATEAU = 0.05
_PASSES_ON_ONE_SET = 4
_STOPS = {
    "same_labels": f"Stop: this is round {_PASSES_ON_ONE_SET} or later on the same labels, so the "
    "judge is being fitted to them. Draw a fresh sample.",
    "cleared_twice": "Stop: the bar has been cleared twice running.",
    "plateau": f"Stop: two revisions in a row moved kappa by under {_PLATEAU}. More of the same "
    "will not help; look at the rubric, or try another judge.",
}
_SHOWN = {
    "pass_rate": "True pass rate",
    "judge_rate": "What the judge reported",
    "specificity": "Bad responses caught",
    "sensitivity": "Good responses passed",
    "kappa": "Agreement beyond chance",
}


@dataclass(frozen=True)
class Pass:
    name: str
    date: str
    versions: Mapping[str, str]
    cleared: bool
    kappa: Mapping[str, Figure]
    classes: Mapping[str, Mapping[str, Figure]]
    outcome: Outcome | None
    """That of its own gate, under the policy of the time."""


@dataclass(frozen=True)
class Passes:
    bar: Mapping[str, float]
    bar_from: BarFrom
    passes: Sequence[Pass]
    repeats: Sequence[str]
    """What was given but is no further pass, since another holds the same measurement."""
    stop: Sequence[str]
    """The stopping rules that hold: "same_labels", "cleared_twice" or "plateau"."""
    setbacks: Sequence[str]
    """Where the newest pass is clearly worse than the one before."""
    expired: Sequence[str]
    """Why the newest saved record has expired, if it has."""
    newest_record: Record = field(metadata=PROSE_ONLY, repr=False)

    def describe(self) -> list[Section]:
        record = _reopened(self.newest_record, self.expired)
        repeats: list[Block] = []
        if self.repeats:
            said = f"One measurement counts once, so these add no round: {', '.join(self.repeats)}."
            repeats.append(Sentence(said, "note"))
        if len(self.passes) == 1:
            return [replace(record, blocks=[*record.blocks, *repeats])]
        advice = _STOPS[self.stop[0]] if self.stop else "No stopping rule is met yet."
        bar = f"{_BARS_FROM[self.bar_from]}: {spelled(self.bar)}." if self.bar else _NO_BAR
        blocks: list[Block] = [Sentence(advice, "lead"), Sentence(bar, "note"), *repeats]
        blocks += [Sentence(setback, "notice") for setback in self.setbacks]
        for criterion in self.passes[-1].kappa:
            blocks += self._over_passes(criterion)
        return [Section("History", blocks, "history"), record]

    def _over_passes(self, criterion: str) -> list[Block]:
        of = f" ({criterion})" * bool(criterion)
        names = list(
            dict.fromkeys(n for one in self.passes for n in one.classes.get(criterion, ()))
        )
        rows, cells = [], []
        for number, one in enumerate(self.passes, 1):
            kappa, classes = one.kappa.get(criterion, NOT_MEASURED), one.classes.get(criterion, {})
            label = f"Round {number}" + ", cleared the bar" * one.cleared
            gated = [f"its gate: {one.outcome}"] if one.outcome else []
            detail = " · ".join([one.name, one.date, *one.versions.values(), *gated])
            rows.append(Row(label, kappa, detail, unit=COEFFICIENT))
            shares = (classes.get(name) for name in names)
            cells.append(
                (
                    f"Round {number}",
                    *(percent(f.value) if isinstance(f, Estimate) else "–" for f in shares),
                )
            )
        rows[-1] = replace(rows[-1], emphasis="main")
        chart = IntervalChart(f"Kappa{of}", rows, self.newest_record.confidence, COEFFICIENT)
        return [chart, Table(f"Agreement by human label{of}", ("When", *names), cells)]


def _reopened(record: Record, expired: Sequence[str]) -> Section:
    status = "This record has not expired."
    if expired:
        status = f"This record has expired. {' '.join(expired)} Calibrate again, on a fresh sample."
    blocks: list[Block] = [Sentence(status, "notice")]
    if record.policy:
        outcome = f" Its outcome was {record.outcome}." if record.outcome else ""
        against = f" It went by {record.against.name}." if record.against else ""
        blocks.append(Sentence(f"Its policy: {spelled(record.policy)}.{outcome}{against}"))
    if record.versions:
        blocks.append(
            Bullets([f"{VERSIONS.get(name, name)}: {v}" for name, v in record.versions.items()])
        )
    for criterion, found in record.criteria.items():
        if found.question:
            blocks += [Sentence(f"{criterion or 'It'} has a question, to answer with the rows.")]
            blocks += refusal(found.question)
            continue
        rows = [
            Row(
                label,
                found.figures.get(key, NOT_MEASURED),
                "of that set only" * (key in found.only_this_set),
                unit=COEFFICIENT if key == "kappa" else PERCENT,
            )
            for key, label in _SHOWN.items()
        ]
        title = f"{criterion or 'As measured then'}, on {counted(found.labels, 'label')}"
        blocks.append(IntervalChart(title, rows, record.confidence, span=(0, 1)))
        if found.readiness:
            blocks.append(
                Section(
                    f"Readiness then {criterion}".strip(),
                    Readiness(found.readiness).describe(),
                    folded=True,
                )
            )
    when = f"of {record.date}" if record.date else f"saved on {record.saved_on}"
    return Section(f"The record {record.name}, {when}", blocks, "record")


def in_order(records: Sequence[Record]) -> list[Record]:
    """By the labels' date, or else by when each was saved."""
    return sorted(records, key=lambda one: (str(one.date or one.saved_on), one.saved_at))


def trace(policy: Policy, bar_from: BarFrom, given: Evidence) -> Passes:
    """A run with labels is the newest pass."""
    run, records = given.run, in_order(given.records)
    every = [*records, *([standing.established(run, given)] if run and run.labels else [])]
    steps = sameness.distinct(every, sameness.is_same_measurement)
    of_judge = {
        k: bar for k, bar in policy.bars.items() if k not in ("max_regression", "max_age_days")
    }
    passes = [
        Pass(
            one.name,
            str(one.date or one.saved_on),
            one.versions,
            _clears(one, replace(policy, bars=of_judge), bar_from == "given" and one is steps[-1]),
            {
                name: found.figures.get("kappa", NOT_MEASURED)
                for name, found in one.criteria.items()
            },
            {name: found.classes for name, found in one.criteria.items()},
            one.outcome,
        )
        for one in steps
    ]
    holds = {
        "same_labels": sum(one.labels_hash == steps[-1].labels_hash for one in steps)
        >= _PASSES_ON_ONE_SET,
        "cleared_twice": [one.cleared for one in passes[-2:]] == [True, True]
        and steps[-1].criteria.keys() == steps[-2].criteria.keys(),
        "plateau": len(passes) > 2 and all(map(_hardly_moved, itertools.pairwise(passes[-3:]))),
    }
    return Passes(
        of_judge,
        bar_from,
        passes,
        [one.name for one in every if not any(one is step for step in steps)],
        [name for name, met in holds.items() if met],
        _setbacks(steps[-2], steps[-1], policy) if len(steps) > 1 else [],
        _expired(records[-1], policy, given),
        records[-1],
    )


def _clears(record: Record, policy: Policy, must_fit: bool) -> bool:
    try:
        checked = [
            rule
            for criterion, found in record.criteria.items()
            for rule in rules.of_criterion(policy, criterion, found, {})
        ]
    except InputError:
        # An earlier pass may lack a slice or class that the policy has gained since.
        if must_fit:
            raise
        return False
    return bool(record.labels) and outcome_of(checked) == "pass"


def _expired(record: Record, policy: Policy, given: Evidence) -> list[str]:
    run, reasons = given.run, []
    if run and not run.labels:
        found = (vouching.mismatch(record, run, name, given.confirmed) for name in run.criteria)
        reasons = list(dict.fromkeys(why.reason for why in found if why))
    elif not run and (why := standing.other_roles(record, given)):
        reasons = [why.reason]
    if "max_age_days" in policy.bars:
        age = rules.of_age(policy, record, given.today)
        reasons += [age.reason] * (age.outcome == "fail")
    return reasons + expiry.reasons(record, given.versions, run, policy, given.today)


def _hardly_moved(pair: tuple[Pass, Pass]) -> bool:
    before, after = pair
    return all(
        isinstance(old := before.kappa.get(name), Estimate)
        and isinstance(new, Estimate)
        and abs(new.value - old.value) < _PLATEAU
        for name, new in after.kappa.items()
    )


def _setbacks(before: Record, after: Record, policy: Policy) -> list[str]:
    found = []
    for criterion in (name for name in after.criteria if name in before.criteria):
        old, new = (_parts(one.criteria[criterion], policy) for one in (before, after))
        pairs = [(name, old[name], new[name]) for name in new if name in old]
        kappas = [one.criteria[criterion].figures.get("kappa") for one in (before, after)]
        values = [kappa.value for kappa in kappas if isinstance(kappa, Estimate)]
        opening = (
            "Kappa is up overall, but"
            if len(values) == 2 and values[1] > values[0]
            else "Since the last round,"
        )
        for name, was, now in expiry.changes(pairs, after.confidence):
            if (now > was) == name.startswith("false"):
                write = decimal if "kappa" in name else percent
                where = f" ({criterion})" * bool(criterion)
                found.append(
                    f"{opening} {name}{where} has worsened, from {write(was)} to {write(now)}."
                )
    return found


def _parts(found: Measures, policy: Policy) -> dict[str, Figure]:
    """Each class, and the judge's errors in each critical slice (in all, if none is named)."""
    critical = {fold(name) for name in policy.critical_slices}
    parts = {f"agreement on “{name}”": figure for name, figure in found.classes.items()}
    for name, figures in found.slices.items():
        if not critical or critical & {fold(name), fold(name.partition("=")[2])}:
            errors = (key for key in ("kappa", "false_acceptance") if key in figures)
            parts |= {f"{key.replace('_', ' ')} in {name}": figures[key] for key in errors}
    return parts
