"""Each rule passes, fails or is inconclusive by its interval, never by its point."""

import datetime
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from judge_calibrator.errors import InputError
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.outcomes.declared import FURTHER
from judge_calibrator.release import reasons, refusals
from judge_calibrator.release.policy import Policy
from judge_calibrator.release.record import (
    A_DAY,
    NOT_MEASURED,
    OF_VERDICTS,
    Measures,
    Outcome,
    Part,
    Parts,
    Record,
    bounds,
    is_unused,
)
from judge_calibrator.release.redaction import kept_as
from judge_calibrator.spellings import fold, listing
from judge_calibrator.stats.looks import cost_of_skew, labels_by_next_look, level_at, widening
from judge_calibrator.study.sampling import NO_LABELS

_T = TypeVar("_T")

_FIGURES = {
    "min_pass_rate": "pass_rate",
    "min_kappa": "kappa",
    "max_false_acceptance": "false_acceptance",
    "min_decided": "decided",
    "max_flip_rate": "flip_rate",
}
_OTHERS = {"min_class_agreement": "classes", "max_regression": "gap"}
_OF_THE_RUN = ("pass_rate", "gap", *FURTHER)
"""The figures that `target` is about."""
_SHARES = ("pass_rate", "false_acceptance", "classes", *(k for k in FURTHER if FURTHER[k].is_share))
_HOPELESS = 1_000_000
WHOLE = Part()


@frozen
class Rule:
    """One rule of the policy, on one criterion and one slice, system or class of it."""

    rule: str
    """Its key in the policy, such as "min_pass_rate"."""
    subject: str
    """What was measured, in words."""
    bar: float
    """The least or greatest value allowed. For `max_regression`, the drop as a negative."""
    figure: Figure
    """What was measured, with its interval."""
    outcome: Outcome
    """"pass" or "fail" if the whole interval is on one side of the bar, and otherwise
    "inconclusive"."""
    reason: str
    """Why it has that outcome."""
    more_labels: int | None = None
    """About how many would settle it at the next look, if the figure stays where it is."""


def is_floor(rule: str) -> bool:
    return rule.startswith("min") or rule == "max_regression"


def _bar(policy: Policy, rule: str) -> float:
    return -policy.bars[rule] if rule == "max_regression" else policy.bars[rule]


def undecided(policy: Policy, rule: str, why: Refusal, criterion: str = "") -> Rule:
    subject = reasons.subject(rule, criterion, WHOLE)
    return Rule(rule, subject, _bar(policy, rule), why, "inconclusive", why.reason)


def of_record(
    policy: Policy, record: Record, gaps: Callable[[str, Measures], Mapping[Part, Figure]]
) -> Iterator[Rule]:
    """Every rule but the age, at least once."""
    for criterion, found in record.criteria.items():
        yield from _of_criterion(policy, record, criterion, found, gaps(criterion, found))
    thinnest = min(record.criteria.values(), key=lambda found: found.labels)
    whole = replace(thinnest, outcomes=record.outcomes, withheld=record.blocked)
    yield from _of_criterion(policy, record, "", whole, {}, across_criteria=True)


def _of_criterion(
    policy: Policy,
    record: Record,
    criterion: str,
    found: Measures,
    gaps: Mapping[Part, Figure],
    across_criteria: bool = False,
) -> Iterator[Rule]:
    def judge(rule: str, figure: Figure, key: str, part: Part) -> Rule:
        bar, subject = _bar(policy, rule), reasons.subject(rule, criterion, part)
        return Rule(rule, subject, bar, figure, *_decide(rule, bar, figure, key, found, record))

    further = {
        f"min_{k}": k for k, one in FURTHER.items() if one.across_criteria == across_criteria
    }
    keys = further if across_criteria else {**_FIGURES, **further, **_OTHERS}
    for rule, key in keys.items():
        if rule not in policy.bars:
            continue
        if found.blocked and (found.question or key not in OF_VERDICTS):
            yield undecided(policy, rule, found.blocked, criterion)
        elif rule not in _OTHERS and (why := _misfit(found.parts(key), policy.bars[rule])):
            yield undecided(policy, rule, why, criterion)
        elif rule not in _OTHERS:
            yield from (judge(rule, one, key, part) for part, one in _parts(policy, found, key))
        elif key == "gap":
            yield from (judge(rule, gap, key, part) for part, gap in gaps.items())
        elif used := policy.trusted_classes or _used_classes(found):
            for name, figure in named(used, found.classes, "trusted_class"):
                yield judge(rule, figure, key, Part("class", name))
        else:
            yield undecided(policy, rule, NOT_MEASURED, criterion)


def _misfit(parts: Parts, bar: float) -> Refusal | None:
    """A floor that the worst data would clear, or the best could not, tests nothing."""
    if parts.lower_is_better:
        return refusals.LOWER_IS_BETTER
    if parts.span and not parts.span[0] <= bar <= parts.span[1]:
        return refusals.off_the_scale(*parts.span)
    return None


def _used_classes(found: Measures) -> list[str]:
    return [name for name, figure in found.classes.items() if not is_unused(figure)]


def _parts(policy: Policy, found: Measures, key: str) -> Iterator[tuple[Part, Figure]]:
    """The whole, and then the slices and systems that must clear the bar by themselves."""
    parts = found.parts(key)
    yield Part("pooled") if parts.systems else WHOLE, parts.overall
    if key in OF_VERDICTS:
        return
    for name, _ in named(policy.critical_slices, found.slices, "critical_slice"):
        yield Part("slice", name), parts.slices.get(name, NOT_MEASURED)
    if parts.systems and policy.baseline:
        # Or else a strong baseline would carry the system under test over the bar.
        ((baseline, _),) = named([policy.baseline], parts.systems, "baseline")
        yield from ((Part("system", n), one) for n, one in parts.systems.items() if n != baseline)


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
    age = max(0, (today - record.as_of).days) if record.as_of else 0
    doubt = record.blocked or (None if record.labels else NO_LABELS)
    if record.date and record.date > today + A_DAY:
        doubt = doubt or refusals.future_date(record)
    is_too_old = age > oldest and not record.has_question
    if (doubt or not record.date) and not (is_too_old and record.labels):
        return undecided(policy, rule, doubt or refusals.UNDATED)
    subject, reason = reasons.subject(rule, "", WHOLE), reasons.age(record, oldest, is_too_old)
    return Rule(rule, subject, oldest, Estimate(age), "fail" if is_too_old else "pass", reason)


def _decide(
    rule: str, bar: float, figure: Figure, key: str, found: Measures, record: Record
) -> tuple[Outcome, str, int | None]:
    if isinstance(figure, Refusal):
        return "inconclusive", figure.reason, None
    if not (ends := bounds(figure)):
        return "inconclusive", NOT_MEASURED.reason, None
    if key in found.only_this_set:
        return "inconclusive", reasons.ONLY_THIS_SET, None
    value, low, high = ends
    is_met = low >= bar if is_floor(rule) else high <= bar
    outcome: Outcome = "pass" if is_met else "inconclusive" if low <= bar <= high else "fail"
    reason = reasons.decision(outcome, is_floor(rule), figure.note)
    if outcome != "inconclusive":
        return outcome, reason, None
    of_labels, with_baseline = key not in OF_VERDICTS, key == "gap" and not found.gaps
    have = found.labels if of_labels else found.items
    reach, distance = (value - low, value - bar) if value > bar else (high - value, bar - value)
    # A margin shrinks with the square root of the labels, or in step with them at 0% and 100%.
    growth = (reach / max(distance, 1e-9)) ** (1 if value in (low, high) else 2)
    in_all = have * growth
    if of_labels:
        if record.look == 1 and key in _SHARES:  # A later look's interval has paid it already.
            growth *= cost_of_skew(value, bar, level_at(record.confidence, 2, in_all))
        in_all = _by_next_look(record, found, growth, key in _OF_THE_RUN)
    needed = max(1, round(in_all - have))
    more = needed if needed <= _HOPELESS else None
    has_room = not of_labels or have + needed <= found.items
    reason += reasons.sample_size(more, of_labels, with_baseline, has_room)
    return outcome, reason + reasons.next_look(record) * bool(more and of_labels), more


def _by_next_look(record: Record, found: Measures, growth: float, of_the_run: bool) -> float:
    """The labels that would settle a rule then, where `growth` times these would now."""
    now = record.look, found.labels
    # The variance of a fixed run's rate goes as 1/labels − 1/items.
    floor = 1 / found.items if of_the_run and record.target == "this-run" else 0.0

    def needed_at(labels: float) -> float:
        wider = widening(record.confidence, now, (record.look + 1, labels)) ** 2
        return 1 / (floor + (1 / max(found.labels, 1) - floor) / max(growth * wider, 1))

    return labels_by_next_look(found.labels, needed_at)


def outcome_of(rules: Iterable[Rule]) -> Outcome:
    outcomes = {rule.outcome for rule in rules}
    return "fail" if "fail" in outcomes else "pass" if outcomes == {"pass"} else "inconclusive"
