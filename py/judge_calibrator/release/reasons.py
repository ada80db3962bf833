"""The sentences that are fields of a result: a rule's subject and reason, notes and setbacks."""

import datetime
from collections.abc import Collection, Iterator, Mapping, Sequence

from judge_calibrator.document.numbers import counted, decimal, percent, roughly
from judge_calibrator.figures import Refusal
from judge_calibrator.release.policy import spelled
from judge_calibrator.release.record import VERSIONS, Check, Outcome, Part, Record
from judge_calibrator.spellings import listing

ONLY_THIS_SET = "It describes only the labelled set, which was not drawn at random from this run."
NONE_USABLE = "No verdict is usable."
_GOOD_ALPHA = 0.6
_PARTS = {
    "whole": "",
    "pooled": ", all systems together",
    "class": " “{0}”",
    "slice": " in {0}",
    "system": " of {0}",
    "gap": ", {0} against {1}",
}


def _of(part: Part) -> str:
    return _PARTS[part.kind].format(part.name, part.baseline)


_SUBJECTS = {
    "min_pass_rate": "True pass rate",
    "min_kappa": "Kappa",
    "min_class_agreement": "Agreement on",
    "max_false_acceptance": "Bad responses let through",
    "min_decided": "Share decided",
    "max_flip_rate": "Flip rate",
    "max_regression": "Change in pass rate",
    "max_age_days": "Age of the calibration",
}


def subject(rule: str, criterion: str, part: Part) -> str:
    every = " each class" * (rule == "min_class_agreement")
    return f"{criterion}: " * bool(criterion) + _SUBJECTS[rule] + (_of(part) or every)


def decision(outcome: Outcome, is_floor: bool, note: str) -> str:
    good, bad = ("above", "below") if is_floor else ("below", "above")
    said = {
        "pass": f"The whole interval is at or {good} the bar.",
        "fail": f"The whole interval is {bad} the bar.",
        "inconclusive": "The interval spans the bar, so it could go either way.",
    }
    return f"{said[outcome]} {note}".rstrip()


def sample_size(more: int | None, of_labels: bool, with_baseline: bool, has_room: bool) -> str:
    noun = "labels" if of_labels else "judged items"
    if more is None:
        return f" It is too close for any number of {noun} to tell."
    in_step = ", with the baseline's grown in step" * with_baseline
    said = f" If the figure stays put, about {roughly(more)} more {noun} would tell{in_step}."
    return said + " This run is too small for that: it takes a larger one." * (not has_room)


def age(record: Record, oldest: float, is_too_old: bool) -> str:
    return (
        f"The labels were made {'on' if record.date else 'by'} {record.as_of}, "
        f"{'over' if is_too_old else 'at most'} {counted(int(oldest), 'day')} ago."
    )


def not_verdicts(values: Collection[str]) -> str:
    return f"Not counted as verdicts: {listing(values)}."


def notes(record: Record | None, went_by: Record | None) -> Iterator[str]:
    """On a saved record that is judged, and on the one that it is judged by."""
    if went_by and went_by.outcome == "fail":
        yield f"{went_by.name} failed its own gate."
    if went_by and went_by.caveats:
        yield f"{went_by.name} is of part of a run. {' '.join(went_by.caveats)}"
    if record and record.has_question:
        yield "A record cannot take an answer: give it with the rows, and save again."
    if record and record.policy and record.outcome:
        yield f"When it was saved, its outcome was {record.outcome}, by {spelled(record.policy)}."


def new_version(name: str, was: str | None, now: str) -> str:
    before = f"not “{was}”." if was else "and the record names none."
    return f"The {VERSIONS[name]} is now “{now}”, {before}"


def out_of_date(since: datetime.date, days: int) -> str:
    if days < 0:
        return f"It is dated {since}, which is in the future."
    return f"It is {days:,} days old, which is more than a quarter."


def drift(criterion: str, verdict: str, was: float, now: float) -> str:
    name = f"“{verdict}”" + f" on {criterion}" * bool(criterion)
    return (
        f"The judge's verdicts have drifted: {name} was {percent(was)} and is now {percent(now)}."
    )


def setback(criterion: str, key: str, part: Part, was: float, now: float, kappa_rose: bool) -> str:
    opening = "Kappa is up overall, but" if kappa_rose else "Since the last round,"
    name = ("agreement on" if part.kind == "class" else key.replace("_", " ")) + _of(part)
    where, write = f" ({criterion})" * bool(criterion), decimal if key == "kappa" else percent
    return f"{opening} {name}{where} has worsened, from {write(was)} to {write(now)}."


def readiness(
    named: Mapping[str, str],
    *,
    double_labelled: int,
    least_alpha: float | None,
    is_split: bool,
    leak: Refusal | None,
    slices: Sequence[str],
    bias_checks: Sequence[str],
    has_threshold: bool,
) -> list[Check]:
    rubric, threshold, owner = map(named.get, ("rubric_version", "threshold_version", "owner"))
    # Each has what meets it, the evidence if so, and otherwise what to do.
    checks = {
        "A rubric with a version": (rubric, rubric, "Give the rubric's version."),
        "Independent raters": (
            double_labelled,
            f"Two or more labelled {counted(double_labelled, 'item')}.",
            "Have a second person label some of the same items, unaided.",
        ),
        "The raters agree": (
            (least_alpha or 0) >= _GOOD_ALPHA,
            f"Alpha is at least {decimal(least_alpha or 0)}.",
            "It cannot be measured yet."
            if least_alpha is None
            else f"Their agreement (alpha) is not shown to reach {_GOOD_ALPHA}. "
            "Sharpen the rubric.",
        ),
        "Separate splits": (
            is_split and not leak,
            "Development labels are kept apart from those reported on.",
            leak.reason if leak else "Tune on a development split, and name the split column.",
        ),
        "Slices": (
            slices,
            f"By {', '.join(slices)}.",
            "Slice by what matters, such as topic or language.",
        ),
        "Bias checks": (
            {*bias_checks} - {"leniency"},
            f"Checked: {', '.join(bias_checks).replace('_', '-')}.",
            "Check length, position, probes or self-preference.",
        ),
        "A frozen threshold": (
            threshold or not has_threshold,
            threshold if has_threshold else "The judge gives verdicts, so there is none to tune.",
            "Choose it on the development split, then give its version.",
        ),
        "An owner": (owner, owner, "Name who answers for this judge."),
    }
    return [
        Check(name, bool(met), str(yes if met else no)) for name, (met, yes, no) in checks.items()
    ]
