"""What a record may say of a run without labels: how good its judge is, and never a rate."""

import datetime
from collections.abc import Sequence
from dataclasses import replace

from judge_calibrator.figures import Estimate, Figure, Question, Refusal
from judge_calibrator.release import codebooks, expiry, reasons, refusals
from judge_calibrator.release.policy import Policy
from judge_calibrator.release.record import OF_VERDICTS, VERSIONS, Measures, Record, bounds
from judge_calibrator.release.redaction import class_key
from judge_calibrator.release.refusals import OLD_LABELS
from judge_calibrator.spellings import fold, looks_like_a_label

_OTHER_SCALE = 1.5
"""Scores that span this many times more, or less, are on another scale: 1 to 7 against 1 to 5."""


def objections(
    record: Record, run: Record, policy: Policy, confirmed: Sequence[str], today: datetime.date
) -> dict[str, Refusal | None]:
    """For each of the run's criteria, why the record does not vouch for it, if it does not."""
    unsaid = {n: v for n, v in record.versions.items() if n in VERSIONS and n not in run.versions}
    in_general = (
        refusals.expired(expiry.causes(record, run.versions, run, policy, today))
        or (refusals.version_not_given(record, unsaid) if unsaid else None)
        or other_confidence(record, run)
        or other_rows(record, run, confirmed)
    )
    return {name: mismatch(record, run, name, confirmed) or in_general for name in run.criteria}


def mismatch(
    record: Record, run: Record, criterion: str, confirmed: Sequence[str]
) -> Refusal | None:
    """Whether the record is of something else: another criterion, judge, pass rule or scale."""
    if missing := unmeasured(record, run, criterion):
        return missing
    if not codebooks.is_same_judge(record, run, criterion):
        was, now = (codebooks.judge_of(one, criterion) for one in (record, run))
        return refusals.other_judge(record, was, now)
    old, new = record.criteria[criterion], run.criteria[criterion]
    for kind, setup in (new.judge_setup or {}).items():
        recorded = (old.judge_setup or {}).get(kind)
        if recorded and not {*codebooks.plain(setup)} <= {*codebooks.plain(recorded)}:
            return refusals.other_setup(record, kind, recorded, setup)
    if _needs_no_pass_rule(old, new):
        return None
    then, now_read = (codebooks.of_verdicts(one, criterion, new) for one in (record, run))
    if old.has_pass_rule != new.has_pass_rule:
        # Here the rule makes a difference, whatever was confirmed.
        if offer := codebooks.lacking(record, run, criterion, (then, now_read)):
            return offer
    elif not _are_other_verdicts(old, new):
        return codebooks.difference(record, run, (then, now_read), confirmed)
    return refusals.other_verdicts(record, old, new)


def _needs_no_pass_rule(old: Measures, new: Measures) -> bool:
    """A record's agreement on two verdicts is the same whichever of them passes."""
    if old.has_pass_rule or old.scores or new.scores or not new.either_verdict:
        return False
    return {*map(class_key, new.values or ())} <= _known(old)


def unmeasured(record: Record, run: Record, criterion: str) -> Refusal | None:
    was, now = record.lone_criterion, run.lone_criterion
    if was and now and fold(was) != fold(now):
        return refusals.other_criterion(record, was, now)
    if criterion not in record.criteria:
        return refusals.no_criterion(record, criterion)
    question = record.criteria[criterion].question
    return question and refusals.unanswered(record, question)


def other_rows(record: Record, run: Record, confirmed: Sequence[str]) -> Question | None:
    """Two filters can differ by more than two releases do."""
    was, now = (conditions(one.where or ()) for one in (record, run))
    if was == now or refusals.OTHER_ROWS in confirmed:
        return None
    return refusals.other_rows(record, run, confirmed)


def conditions(where: Sequence[str]) -> set[tuple[str, ...]]:
    return {tuple(map(fold, one.split("="))) for one in where}


def other_confidence(record: Record, run: Record) -> Question | None:
    return refusals.other_confidence(record, run) if record.confidence != run.confidence else None


def _are_other_verdicts(old: Measures, new: Measures) -> bool:
    if old.values is not None and bool(old.scores) != bool(new.scores):
        return True
    if old.scores and new.scores:
        low = min(*old.scores, *new.scores)
        lesser, greater = sorted((old.scores[1], new.scores[1]))
        return greater > lesser and greater - low >= _OTHER_SCALE * (lesser - low)
    if not new.has_pass_rule:
        return not {*map(class_key, new.given)} <= _known(old)
    # Two classes may be all that was left of more, when the sides were compared on pass and fail.
    has_own_classes = len(old.classes) > 2 and not new.scores
    return has_own_classes and not {*map(class_key, new.values or ())} <= _known(old)


def _known(found: Measures) -> set[str]:
    return {*map(class_key, (*found.verdicts, *found.classes, *(found.values or ())))}


def borrowed(old: Measures, new: Measures) -> Measures:
    own = {key: figure for key, figure in new.figures.items() if key in OF_VERDICTS}
    of_labels = {key: figure for key, figure in old.figures.items() if key not in OF_VERDICTS}
    return replace(
        old,
        items=new.items,
        figures={**of_labels, **own, "pass_rate": OLD_LABELS},
        only_this_set=[key for key in old.only_this_set if key not in OF_VERDICTS],
        slices={name: {**part, "pass_rate": OLD_LABELS} for name, part in old.slices.items()},
        gaps={name: dict.fromkeys(part, OLD_LABELS) for name, part in new.gaps.items()},
        systems=new.systems and dict.fromkeys(new.systems, OLD_LABELS),
        outcomes=None,
    )


def decided(found: Measures, earlier: Measures | None, bar: float) -> Figure | None:
    """The share of usable verdicts. With no labels or pass rule, any repeated value is a class.

    An `earlier` calibration of this judge shows which of those are verdicts.
    """
    figure = found.figures.get("decided")
    if not (ends := bounds(figure)):
        return figure
    known = {*map(class_key, found.values or ())} | (_known(earlier) if earlier else set())
    unknown = {name: share for name, share in found.given.items() if class_key(name) not in known}
    if found.has_pass_rule or found.values is None:
        unknown = {}
    unusable = {n: s for n, s in unknown.items() if earlier or not looks_like_a_label(fold(n))}
    less, at_least, at_most = (sum(share[at] for share in unusable.values()) for at in range(3))
    value = max(0.0, round(ends[0] - less, 12))
    high = max(value, ends[2] - at_least)
    if high >= bar and (doubtful := [name for name in unknown if name not in unusable]):
        return refusals.unknown_verdicts(doubtful)
    if value and not unusable:
        return figure
    note = reasons.not_verdicts(unusable) if value else reasons.NONE_USABLE
    return Estimate(value, min(value, max(0.0, ends[1] - at_most)), high, note)
