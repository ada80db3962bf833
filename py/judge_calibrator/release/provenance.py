"""Whether the figures that are to be judged are of the thing that is being released."""

from collections.abc import Sequence
from dataclasses import replace

from judge_calibrator.answers import Answer
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Question, Refusal
from judge_calibrator.release import codebooks, expiry, looks, reasons, refusals, sameness
from judge_calibrator.release.policy import Policy
from judge_calibrator.release.record import A_DAY, Record
from judge_calibrator.release.selection import Evidence
from judge_calibrator.release.vouching import conditions
from judge_calibrator.spellings import fold

_CHANGE_NO_FIGURE = ("id", "text", "reason", "note", "show", "confirm")


def check_settings(judged: Record, given: Evidence) -> None:
    """Figures that were computed earlier cannot follow a new setting, which must not go unheard."""
    for name, wanted in given.settings.items():
        was = getattr(judged, name)
        if name == "where":
            differs = bool(conditions(wanted) - conditions(was or ()))
        else:
            differs = wanted > was if name == "look" else wanted != was
        if differs:
            problem = f"These figures were measured with {name} {refusals.spelled(was)}."
            raise InputError(f"{problem} To change that, give the rows themselves.", name)


def established(judged: Record, given: Evidence) -> Record:
    """With what the keywords and the other records show of it. This is what a gate saves."""
    if given.date and judged.labels:
        judged = _dated(judged, given)
    other_versions = refusals.expired(expiry.of_versions(judged, given.versions))
    if other := other_roles(judged, given) or other_versions or _partial(judged, given):
        return judged.withholding(other, but=())
    holders = _with_same_labels(judged, given)
    others = [one for one in holders if not given.is_earlier_look(one, judged)]
    if why := (
        _of_other_system(others, judged, given)
        or _of_other_verdicts(others, judged, given)
        or _redated(others, judged, given)
    ):
        return judged.withholding(why)
    dates = [record.date for record in (judged, *holders) if record.date]
    return replace(judged, date=min(dates)) if judged.date else judged


def knowing_of_opening(judged: Record, given: Evidence) -> Record:
    """A holdout that was once opened stays so, for any later judge on much the same labels."""
    is_opened = any(one.holdout_opened for one in _earlier_rounds(judged, given))
    return replace(judged, holdout_opened=True) if is_opened else judged


def lost_split(judged: Record, given: Evidence) -> list[str]:
    """Where an earlier round's holdout has gained labels, and no split keeps any of them out."""
    split = (one for one in _earlier_rounds(judged, given) if one.holdout_opened is not None)
    fewer = [one for one in split if judged.holdout_opened is None and one.labels < judged.labels]
    return [reasons.lost_split(one, judged) for one in fewer[-1:]]


def _earlier_rounds(judged: Record, given: Evidence) -> list[Record]:
    same = [one for one in given.records if one.labels_hash == judged.labels_hash]
    rounds = (*same, *_with_same_labels(judged, given))
    return [one for one in rounds if one.saved_at < judged.saved_at]


def of_other_record(record: Record, given: Evidence) -> Question | None:
    """What must be settled before a gate goes by it, as a baseline or for its judge."""
    return _partial(record, given) or _redated(_with_same_labels(record, given), record, given)


def _partial(record: Record, given: Evidence) -> Question | None:
    if not record.caveats or refusals.PARTIAL_RUN in given.confirmed:
        return None
    # One answer holds for all of them, so each is named.
    others = (one for one in (*given.records, given.baseline) if one and one.caveats)
    return refusals.partial_run((record, *others), given.confirmed)


def _with_same_labels(judged: Record, given: Evidence) -> list[Record]:
    if refusals.SAME_LABELS in given.confirmed:
        return []
    return [
        record
        for record in filter(None, (*given.records, given.baseline))
        if record is not judged and sameness.reuse_labels(record, judged)
    ]


def _redated(holders: Sequence[Record], judged: Record, given: Evidence) -> Question | None:
    """An undated record still shows that its labels are no newer than its file."""
    for record in (record for record in holders if not record.date):
        if judged.date and record.saved_on and judged.date > record.saved_on + A_DAY:
            return refusals.redated(record, judged, judged is given.run, given.confirmed)
    return None


def _dated(judged: Record, given: Evidence) -> Record:
    leave_out = [Answer("Go by the record", date=None)]
    if judged.date not in (None, given.date):
        raise InputError(
            f"{judged.name} says that its labels are of {judged.date}.", "date", leave_out
        )
    if given.date and judged.saved_on and given.date > judged.saved_on + A_DAY:
        problem = f"{judged.name} was saved on {judged.saved_on}, so its labels are no newer."
        raise InputError(problem, "date", leave_out)
    return replace(judged, date=given.date)


def _of_other_system(holders: Sequence[Record], judged: Record, given: Evidence) -> Question | None:
    now = judged.versions.get("system_version")
    claims = {
        was: record
        for record in holders
        if (was := record.versions.get("system_version")) and not _was_doubted(record)
        if now or not sameness.is_same_run(record, judged)
    }
    if not (others := [was for was in claims if was != now]):
        return None
    claim, confirmed = claims[others[0]], given.confirmed
    if now and (now in claims or not given.run):
        # Either record may have been saved again since, so the earlier need not be the true one.
        is_settled = refusals.OWN_LABELS in confirmed
        return None if is_settled else refusals.whose_labels(claim, now, confirmed)
    return refusals.others_labels(claim, now, others if given.run else (), confirmed)


def _was_doubted(record: Record) -> bool:
    """Whether its own gate found its labels to be another's."""
    doubts = (found.withheld for found in record.criteria.values())
    return any(why and why.refused == refusals.SAME_LABELS for why in doubts)


def _of_other_verdicts(
    holders: Sequence[Record], judged: Record, given: Evidence
) -> Question | None:
    for record in holders:
        if sameness.review_other_verdicts(record, judged) and not _was_doubted(record):
            return refusals.reused_reviews(record, given.confirmed)
    return None


def current(judged: Record, given: Evidence, policy: Policy) -> Record:
    """Without the figures that are too old, or that miss a look which the other records show."""
    if why := refusals.expired(expiry.of_age(judged.saved_on, policy, given.today)):
        return judged.withholding(why, but=())
    if judged.labels and (why := refusals.expired(expiry.of_age(judged.date, policy, given.today))):
        return judged.withholding(why)
    if (look := looks.count(judged, given.looks_at(judged))) > judged.look:
        return judged.withholding(refusals.uncounted_look(judged, look))
    return judged


def other_roles(judged: Record, given: Evidence) -> Refusal | None:
    for role, wanted in given.roles.items():
        was, now = codebooks.plain(judged.columns.get(role)), codebooks.plain(wanted)
        if role == "judge":
            was, now = was[:1], now[:1]
        elif role == "main_judge":
            was = [fold(codebooks.judge_of(judged, next(iter(judged.criteria))))]
        if was != now and role not in _CHANGE_NO_FIGURE:
            return refusals.other_role(judged, role, was, now)
    return None
