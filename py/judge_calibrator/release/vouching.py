"""What a record may say of a run without labels: how good its judge is, and never a rate."""

import datetime
from collections.abc import Sequence
from dataclasses import replace

from judge_calibrator.answers import Answer
from judge_calibrator.data.spellings import fold, listing, looks_like_a_label, quote, spell
from judge_calibrator.figures import Estimate, Figure, Question, Refusal
from judge_calibrator.release import expiry, meanings
from judge_calibrator.release.policy import Policy
from judge_calibrator.release.readiness import VERSIONS
from judge_calibrator.release.record import OF_VERDICTS, Measures, Record, bounds
from judge_calibrator.release.redaction import kept_as

_OLD_LABELS = Refusal(
    "other_run", "A record's labels are no sample of this run. Label some of its items."
)
_OTHER_SCALE = 1.5
"""Scores that span this many times more, or less, are on another scale: 1 to 7 against 1 to 5."""


def objections(
    record: Record, run: Record, policy: Policy, confirmed: Sequence[str], today: datetime.date
) -> dict[str, Refusal | None]:
    """For each of the run's criteria, why the record does not vouch for it, if it does not."""
    in_general = (
        expiry.refusal(expiry.reasons(record, run.versions, run, policy, today))
        or _unsaid_versions(record, run)
        or other_confidence(record, run)
    )
    return {name: mismatch(record, run, name, confirmed) or in_general for name in run.criteria}


def mismatch(
    record: Record, run: Record, criterion: str, confirmed: Sequence[str]
) -> Refusal | None:
    """Whether the record is of something else: another criterion, judge, pass rule or scale."""
    if missing := unmeasured(record, run, criterion):
        return missing
    if not meanings.is_same_judge(record, run, criterion):
        was, now = (meanings.judge_of(one, criterion) for one in (record, run))
        whose = f"is of the judge {quote(was)}" if was else "names no judge"
        return Refusal("other_judge", f"{record.name} {whose}, and this run is of {quote(now)}.")
    old, new = record.criteria[criterion], run.criteria[criterion]
    if other := _other_setup(record.name, old, new):
        return other
    if _needs_no_pass_rule(old, new):
        return None
    then, now_read = (meanings.of_verdicts(one, criterion, new) for one in (record, run))
    if old.has_pass_rule != new.has_pass_rule:
        # Here the rule makes a difference, whatever was confirmed.
        if offer := meanings.lacking(record, run, criterion, (then, now_read)):
            return offer
    elif not _are_other_verdicts(old, new):
        return meanings.difference(record, run, (then, now_read), confirmed)
    said = f"{record.name} is of other verdicts: {_holds(old)}, where this run has {_holds(new)}."
    return Refusal("other_verdicts", said)


def _other_setup(name: str, old: Measures, new: Measures) -> Refusal | None:
    for kind, now in (new.judge_setup or {}).items():
        was = (old.judge_setup or {}).get(kind)
        if was and not {*meanings.plain(now)} <= {*meanings.plain(was)}:
            said = f"{name} is of a judge with the {kind} {listing(was)}"
            return Refusal("other_judge", f"{said}, and this run's has {listing(now)}.")
    return None


def _needs_no_pass_rule(old: Measures, new: Measures) -> bool:
    """A record's agreement on two verdicts is the same whichever of them passes."""
    if old.has_pass_rule or old.scores or new.scores or not new.either_verdict:
        return False
    return {*map(_key, new.values or ())} <= _known(old)


def unmeasured(record: Record, run: Record, criterion: str) -> Refusal | None:
    was, now = record.lone_criterion, run.lone_criterion
    if was and now and fold(was) != fold(now):
        return Refusal("other_criterion", f"{record.name} is of {quote(was)}, not {quote(now)}.")
    if criterion not in record.criteria:
        what = quote(criterion) if criterion else "a run without criteria"
        return Refusal("other_criterion", f"{record.name} has no figures for {what}.")
    if question := record.criteria[criterion].question:
        said = f"{record.name} was saved with a question unanswered. {question.reason}"
        return Refusal("unanswered", said)
    return None


def other_confidence(record: Record, run: Record) -> Question | None:
    if record.confidence == run.confidence:
        return None
    return Question(
        "other_confidence",
        f"The intervals of {record.name} are at confidence {record.confidence:g}, and those of "
        f"{run.name} at {run.confidence:g}. They must be at one level.",
        (Answer("Judge at the record's level", confidence=record.confidence),),
    )


def _unsaid_versions(record: Record, run: Record) -> Question | None:
    unsaid = {n: v for n, v in record.versions.items() if n in VERSIONS and n not in run.versions}
    if not unsaid:
        return None
    made_on = ", ".join(f"{VERSIONS[name]} “{version}”" for name, version in unsaid.items())
    return Question(
        "version_not_given",
        f"{record.name} was made on {made_on}. Nothing says that this run was too.",
        (Answer("It was", **unsaid),),
    )


def _are_other_verdicts(old: Measures, new: Measures) -> bool:
    if old.values is not None and bool(old.scores) != bool(new.scores):
        return True
    if old.scores and new.scores:
        low, (lesser, greater) = (
            min(*old.scores, *new.scores),
            sorted((old.scores[1], new.scores[1])),
        )
        return greater > lesser and greater - low >= _OTHER_SCALE * (lesser - low)
    if not new.has_pass_rule:
        return bool(_strangers(new, _known(old)))
    # Two classes may be all that was left of more, when the sides were compared on pass and fail.
    has_own_classes = len(old.classes) > 2 and not new.scores
    return has_own_classes and not {*map(_key, new.values or ())} <= _known(old)


def _key(name: str) -> str:
    return fold(kept_as(name))


def _known(found: Measures) -> set[str]:
    return {*map(_key, (*found.verdicts, *found.classes, *(found.values or ())))}


def _strangers(found: Measures, known: set[str]) -> dict[str, tuple[float, float, float]]:
    """The shares of the judge's other values."""
    return {
        name: ends
        for name, share in found.verdicts.items()
        if name != "unscored" and _key(name) not in known and (ends := bounds(share)) and ends[0]
    }


def _holds(found: Measures) -> str:
    if found.scores:
        values = f"scores from {spell(found.scores[0])} to {spell(found.scores[1])}"
    else:
        values = listing(_strangers(found, set())) or "nothing usable"
        if found.has_pass_rule and found.values:
            values = listing(found.values)
    return values + " with no pass rule" * (not found.has_pass_rule)


def borrowed(old: Measures, new: Measures) -> Measures:
    own = {key: figure for key, figure in new.figures.items() if key in OF_VERDICTS}
    of_labels = {key: figure for key, figure in old.figures.items() if key not in OF_VERDICTS}
    return replace(
        old,
        items=new.items,
        figures={**of_labels, **own, "pass_rate": _OLD_LABELS},
        only_this_set=[key for key in old.only_this_set if key not in OF_VERDICTS],
        slices={name: {**part, "pass_rate": _OLD_LABELS} for name, part in old.slices.items()},
        gaps={name: dict.fromkeys(part, _OLD_LABELS) for name, part in new.gaps.items()},
        systems=new.systems and dict.fromkeys(new.systems, _OLD_LABELS),
    )


def decided(found: Measures, earlier: Measures | None, bar: float) -> Figure | None:
    """The share of usable verdicts. With no labels or pass rule, any repeated value is a class.

    An `earlier` calibration of this judge shows which of those are verdicts.
    """
    figure = found.figures.get("decided")
    if not (ends := bounds(figure)):
        return figure
    known = {*map(_key, found.values or ())} | (_known(earlier) if earlier else set())
    unknown = {} if found.has_pass_rule or found.values is None else _strangers(found, known)
    unusable = {n: s for n, s in unknown.items() if earlier or not looks_like_a_label(fold(n))}
    less, at_least, at_most = (sum(share[at] for share in unusable.values()) for at in range(3))
    value = max(0.0, round(ends[0] - less, 12))
    high = max(value, ends[2] - at_least)
    if high >= bar and (doubtful := [name for name in unknown if name not in unusable]):
        return Refusal(
            "unknown_verdicts",
            f"Nothing shows {listing(doubtful)} to be verdicts rather than errors. Say which "
            "values pass, or add labels or a record of this judge.",
        )
    note = f"Not counted as verdicts: {listing(unusable)}." if unusable else ""
    if not value:
        note = "No verdict is usable."
    if not note:
        return figure
    return Estimate(value, min(value, max(0.0, ends[1] - at_most)), high, note)
