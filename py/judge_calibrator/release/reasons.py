"""The sentences that are fields of a result: a rule's subject and reason, notes and setbacks."""

import datetime
from collections.abc import Collection, Iterator

from judge_calibrator.document import looks
from judge_calibrator.document.numbers import counted, decimal, percent, roughly_more
from judge_calibrator.questions.outcomes.declared import FURTHER
from judge_calibrator.release.policy import spelled
from judge_calibrator.release.record import VERSIONS, Outcome, Part, Record
from judge_calibrator.spellings import listing
from judge_calibrator.study.refusals import OPENED

ONLY_THIS_SET = "It describes only the labelled set, which was not drawn at random from this run."
NONE_USABLE = "No verdict is usable."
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
    measured = _SUBJECTS.get(rule) or FURTHER[rule.removeprefix("min_")].title
    return f"{criterion}: " * bool(criterion) + measured + (_of(part) or every)


def decision(outcome: Outcome, is_floor: bool, note: str) -> str:
    good, bad = ("above", "below") if is_floor else ("below", "above")
    said = {
        "pass": f"The whole interval is at or {good} the bar.",
        "fail": f"The whole interval is {bad} the bar.",
        "inconclusive": "The interval spans the bar, so it could go either way.",
    }
    return f"{said[outcome]} {note}".rstrip()


def sample_size(more: int | None, of_labels: bool, with_baseline: bool, has_room: bool) -> str:
    noun = "label" if of_labels else "judged item"
    if more is None:
        return f" It is too close for any number of {noun}s to tell."
    in_step = ", with the baseline's grown in step" * with_baseline
    said = f" If the figure stays put, {roughly_more(more, noun)} would tell{in_step}."
    return said + " This run is too small for that: it takes a larger one." * (not has_room)


def next_look(record: Record) -> str:
    return f" {looks.next_look(record.look, record.is_drawn)}"


def look_raised(given: int, look: int) -> str:
    return f"This is look {look:,}, not {given:,}: the records given count the looks before it."


def age(record: Record, oldest: float, is_too_old: bool) -> str:
    return (
        f"The labels were made {'on' if record.date else 'by'} {record.as_of}, "
        f"{'over' if is_too_old else 'at most'} {counted(int(oldest), 'day')} ago."
    )


def not_verdicts(values: Collection[str]) -> str:
    return f"Not counted as verdicts: {listing(values)}."


def opened(records: Collection[Record]) -> Iterator[str]:
    return (f"{record.name}: {OPENED}" for record in records if record.holdout_opened)


def lost_split(earlier: Record, judged: Record) -> str:
    return (
        f"{earlier.name} kept a holdout, and {judged.name} counts those labels and more, with no "
        "split. Any that the judge was tuned on flatter it: give the split or the examples again."
    )


def rows_kept(where: Collection[str] | None) -> str:
    return f"rows where {', '.join(where)}" if where else "all rows"


def other_rows(earlier: Record, later: Record) -> str:
    was, now = rows_kept(earlier.where), rows_kept(later.where)
    return f"{earlier.name} is of {was}, and {later.name} of {now}, so they are not compared."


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
