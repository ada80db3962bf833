"""Each rule passes, fails or is inconclusive by its interval, never by its point."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from judge_calibrator.data.spellings import fold, listing
from judge_calibrator.document.numbers import COEFFICIENT, PERCENT, POINTS, Unit, counted, roughly
from judge_calibrator.errors import InputError
from judge_calibrator.figures import PROSE_ONLY, Estimate, Figure, Refusal
from judge_calibrator.release.policy import KEYS, Policy
from judge_calibrator.release.record import (
    A_DAY,
    NOT_MEASURED,
    OF_VERDICTS,
    Figures,
    Measures,
    Outcome,
    Record,
    bounds,
    is_unused,
)
from judge_calibrator.release.redaction import kept_as
from judge_calibrator.study.sampling import NO_LABELS

_T = TypeVar("_T")

_FIGURES = {
    "min_pass_rate": "pass_rate",
    "min_kappa": "kappa",
    "max_false_acceptance": "false_acceptance",
    "min_decided": "decided",
    "max_flip_rate": "flip_rate",
}
_UNITS = {
    "min_kappa": COEFFICIENT,
    "max_regression": POINTS,
    "max_age_days": Unit(lambda days: f"{days:,.0f}", " days"),
}
_ONLY_THIS_SET = "It describes only the labelled set, which was not drawn at random from this run."
_UNDATED = Refusal("no_date", "Nothing says when these labels were made. Give their date.")
_HOPELESS = 1_000_000


@dataclass(frozen=True)
class Rule:
    rule: str
    subject: str
    bar: float
    figure: Figure
    outcome: Outcome
    reason: str
    more_labels: int | None = None
    """About how many would settle it, if the figure stays where it is."""
    unit: Unit = field(default=PERCENT, metadata=PROSE_ONLY, repr=False)

    @property
    def is_floor(self) -> bool:
        return _is_floor(self.rule)


def _is_floor(rule: str) -> bool:
    return rule.startswith("min") or rule == "max_regression"


def _bar(policy: Policy, rule: str) -> float:
    return -policy.bars[rule] if rule == "max_regression" else policy.bars[rule]


def _rule(
    policy: Policy, rule: str, subject: str, figure: Figure, found: tuple[Outcome, str, int | None]
) -> Rule:
    return Rule(rule, subject, _bar(policy, rule), figure, *found, _UNITS.get(rule, PERCENT))


def undecided(policy: Policy, rule: str, why: Refusal, criterion: str = "") -> Rule:
    return _rule(policy, rule, _subject(rule, criterion), why, ("inconclusive", why.reason, None))


def _subject(rule: str, criterion: str, where: str = "") -> str:
    every = " each class" * (rule == "min_class_agreement" and not where)
    return f"{criterion}: " * bool(criterion) + KEYS[rule].label + (where or every)


def of_criterion(policy: Policy, criterion: str, found: Measures, gaps: Figures) -> Iterator[Rule]:
    """Every rule but the age, at least once. `gaps` are keyed by the words that say to what."""
    blocked = found.withheld or found.question

    def judge(rule: str, figure: Figure, key: str, where: str = "") -> Rule:
        decision = _decide(rule, _bar(policy, rule), figure, key, found)
        return _rule(policy, rule, _subject(rule, criterion, where), figure, decision)

    for rule in (*_FIGURES, "min_class_agreement", "max_regression"):
        if rule not in policy.bars:
            continue
        if blocked and (found.question or _FIGURES.get(rule) not in OF_VERDICTS):
            yield undecided(policy, rule, blocked, criterion)
        elif key := _FIGURES.get(rule):
            pooled = ", all systems together" * (key == "pass_rate" and bool(found.gaps))
            yield judge(rule, found.figures.get(key, NOT_MEASURED), key, pooled)
            for where, figure in _parts(policy, found, key):
                yield judge(rule, figure, key, where)
        elif rule == "max_regression":
            yield from (judge(rule, gap, "gap", where) for where, gap in gaps.items())
        elif used := policy.trusted_classes or _used_classes(found):
            for name, figure in named(used, found.classes, "trusted_class"):
                yield judge(rule, figure, "classes", f" “{name}”")
        else:
            yield undecided(policy, rule, NOT_MEASURED, criterion)


def _used_classes(found: Measures) -> list[str]:
    return [name for name, figure in found.classes.items() if not is_unused(figure)]


def _parts(policy: Policy, found: Measures, key: str) -> Iterator[tuple[str, Figure]]:
    """The slices and systems that must clear the bar by themselves."""
    if key in OF_VERDICTS:
        return
    for name, figures in named(policy.critical_slices, found.slices, "critical_slice"):
        yield f" in {name}", figures.get(key, NOT_MEASURED)
    if key == "pass_rate" and policy.baseline:
        # Or else a strong baseline would carry the system under test over the bar.
        ((_, others),) = named([policy.baseline], found.gaps, "baseline")
        yield from ((f" of {n}", (found.systems or {}).get(n, NOT_MEASURED)) for n in others)


def named(wanted: Sequence[str], known: Mapping[str, _T], key: str) -> Iterator[tuple[str, _T]]:
    for name in wanted:
        spellings = fold(name), kept_as(name)
        same = [name] if name in known else [k for k in known if fold(k) in spellings]
        matches = same or [k for k in known if fold(name) == fold(k.partition("=")[2])]
        if len(matches) != 1:
            there = f"The data has {listing(known)}." if known else "The data has none."
            raise InputError(f"{listing([name])} is not found once. {there}", key)
        yield matches[0], known[matches[0]]


def of_age(policy: Policy, record: Record, today: datetime.date) -> Rule:
    rule, oldest = "max_age_days", policy.bars["max_age_days"]
    since = record.date or record.saved_on
    age = max(0, (today - since).days) if since else 0
    doubts = (found.withheld or found.question for found in record.criteria.values())
    doubt = next(filter(None, doubts), None) or (None if record.labels else NO_LABELS)
    if record.date and record.date > today + A_DAY:
        doubt = doubt or Refusal("future_date", f"The labels' date, {since}, is in the future.")
    # Labels are at least as old as the file that they were saved in.
    is_too_old = age > oldest and not any(found.question for found in record.criteria.values())
    if (doubt or not record.date) and not (is_too_old and record.labels):
        return undecided(policy, rule, doubt or _UNDATED)
    reason = (
        f"The labels were made {'on' if record.date else 'by'} {since}, "
        f"{'over' if is_too_old else 'at most'} {counted(int(oldest), 'day')} ago."
    )
    outcome: Outcome = "fail" if is_too_old else "pass"
    return _rule(policy, rule, _subject(rule, ""), Estimate(age), (outcome, reason, None))


def _decide(
    rule: str, bar: float, figure: Figure, key: str, found: Measures
) -> tuple[Outcome, str, int | None]:
    if not (ends := bounds(figure)):
        why = figure if isinstance(figure, Refusal) else NOT_MEASURED
        return "inconclusive", why.reason, None
    if key in found.only_this_set:
        return "inconclusive", _ONLY_THIS_SET, None
    value, low, high = ends
    good, bad = ("above", "below") if _is_floor(rule) else ("below", "above")
    note = f" {figure.note}" if isinstance(figure, Estimate) and figure.note else ""
    if (low >= bar) if _is_floor(rule) else (high <= bar):
        return "pass", f"The whole interval is at or {good} the bar.{note}", None
    if not low <= bar <= high:
        return "fail", f"The whole interval is {bad} the bar.{note}", None
    needs_labels = key not in OF_VERDICTS
    have, noun = (found.labels, "labels") if needs_labels else (found.items, "judged items")
    reach, distance = (value - low, value - bar) if value > bar else (high - value, bar - value)
    # A margin shrinks with the square root of the labels, or in step with them at 0% and 100%.
    growth = (reach / max(distance, 1e-9)) ** (1 if value in (low, high) else 2)
    more = max(1, round(have * (growth - 1)))
    reason = f"The interval spans the bar, so it could go either way.{note}"
    if more > _HOPELESS:
        return "inconclusive", f"{reason} It is too close for any number of {noun} to tell.", None
    in_step = ", with the baseline's grown in step" * (key == "gap" and not found.gaps)
    reason += f" If the figure stays put, about {roughly(more)} more {noun} would tell{in_step}."
    if needs_labels and have + more > found.items:
        reason += " This run is too small for that: it takes a larger one."
    return "inconclusive", reason, more
