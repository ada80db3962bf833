"""Which of the things given is judged, and against which. When each was saved plays no part."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Any

from judge_calibrator.errors import InputError
from judge_calibrator.figures import Question, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.release import looks, refusals, sameness, vouching
from judge_calibrator.release.policy import Policy
from judge_calibrator.release.record import Record


@frozen
class Evidence:
    """What the user gave."""

    run: Record | None
    records: Sequence[Record]
    versions: Mapping[str, str]
    """Those now in use."""
    date: datetime.date | None = None
    roles: Mapping[str, Any] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    """These and the roles were given with figures computed earlier, and so had no effect."""
    confirmed: Sequence[str] = ()
    baseline: Record | None = None
    candidate: Record | None = None
    today: datetime.date = field(default_factory=datetime.date.today)
    compares: bool = False
    """Whether a record is wanted as the baseline."""

    def looks_at(self, judged: Record) -> list[Record]:
        return looks.so_far(judged, self.records, self.compares)

    def is_earlier_look(self, record: Record, judged: Record) -> bool:
        return record.labels < judged.labels and bool(looks.so_far(judged, [record], self.compares))


def subject(given: Evidence, policy: Policy) -> Record | Question:
    if found := given.run or given.candidate:
        return found
    records = sameness.distinct(given.records, sameness.is_copy)
    baselines = [given.baseline] if given.baseline else [r.against for r in records if r.against]
    left = [r for r in records if not any(sameness.is_copy(r, one) for one in baselines)] or records
    left = [r for r in left if not any(given.is_earlier_look(r, later) for later in left)]
    if system := given.versions.get("system_version"):
        left = [r for r in left if r.versions.get("system_version") == system] or left
    if len(left) == 1:
        return left[0]
    is_pair = len(records) == 2 and "max_regression" in policy.bars and not policy.baseline
    return refusals.which_candidate(left, records if is_pair else ())


def baseline(given: Evidence, judged: Record) -> Record | Refusal:
    named = [given.baseline] if given.baseline else [r for r in given.records if r is not judged]
    others = [r for r in named if not _is_own(r, judged, given)]
    if not given.baseline:
        others = _as_before(others, judged)
    if len(others) > 1:
        return refusals.which_record(others, as_baseline=True)
    if others or named:
        return others[0] if others else refusals.own_record(named[0])
    if judged.has_question or "max_regression" in (judged.policy or ()):
        return refusals.NO_BASELINE
    raise InputError(
        "Name a baseline system, or add the baseline's record.", "max_regression", see=["baseline"]
    )


def calibration(given: Evidence, judged: Record, policy: Policy) -> Record | Question | None:
    """The record that is to vouch for the judge of a run without labels."""
    if given.baseline:
        return given.baseline
    records = _as_before([record for record in given.records if record.labels], judged)

    def may_vouch(record: Record) -> bool:
        found = vouching.objections(record, judged, policy, given.confirmed, given.today)
        return any(why is None or isinstance(why, Question) for why in found.values())

    records = list(filter(may_vouch, records)) or records
    if len(records) > 1:
        return refusals.which_record(records, as_baseline=False)
    return next(iter(records), None)


def _as_before(records: Sequence[Record], judged: Record) -> list[Record]:
    """Where nothing else is given, a record that a gate saved goes by what that gate went by."""
    kept = [judged.against] if judged.against else []
    return sameness.distinct(records, sameness.is_copy) or kept


def _is_own(record: Record, judged: Record, given: Evidence) -> bool:
    """Two versions of a system can come out exactly alike, but only the user can know that."""
    versions = {one.versions.get("system_version") for one in (record, judged)}
    is_vouched = refusals.SAME_LABELS in given.confirmed and len(versions - {None}) == 2
    is_same = sameness.is_same_run(record, judged) or given.is_earlier_look(record, judged)
    return is_same and not is_vouched
