"""Which of the things given is judged, and against which. When each was saved plays no part."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from judge_calibrator.answers import Answer
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Question, Refusal
from judge_calibrator.release import regression, sameness, vouching
from judge_calibrator.release.policy import Policy
from judge_calibrator.release.record import Record


@dataclass(frozen=True)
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


def subject(given: Evidence, policy: Policy) -> Record | Question:
    if found := given.run or given.candidate:
        return found
    records = sameness.distinct(given.records, sameness.is_copy)
    baselines = [given.baseline] if given.baseline else [r.against for r in records if r.against]
    left = [r for r in records if not any(sameness.is_copy(r, one) for one in baselines)] or records
    if system := given.versions.get("system_version"):
        left = [r for r in left if r.versions.get("system_version") == system] or left
    if len(left) == 1:
        return left[0]
    answers = [Answer(f"Judge {record.name}", candidate=record.name) for record in left]
    if len(records) == 2 and "max_regression" in policy.bars and not policy.baseline:
        answers = [
            Answer(f"Judge {one.name} against {other.name}", baseline=other.name)
            for one, other in (records, records[::-1])
        ]
    reason = f"Nothing says which of these {len(left)} records is the one to judge."
    return Question("which_candidate", reason, tuple(answers))


def baseline(given: Evidence, judged: Record) -> Record | Refusal:
    named = [given.baseline] if given.baseline else [r for r in given.records if r is not judged]
    others = [r for r in named if not regression.is_own(r, judged, given.confirmed)]
    if not given.baseline:
        others = _as_before(others, judged)
    if len(others) > 1:
        return _which(others, "which_baseline", "is the baseline", "Compare with")
    if others or named:
        return others[0] if others else regression.own_record(named[0])
    is_questioned = any(found.question for found in judged.criteria.values())
    if is_questioned or "max_regression" in (judged.policy or ()):
        return Refusal("no_baseline", "There is no baseline. Add the baseline's record.")
    raise InputError("Name a baseline system, or add the baseline's record.", "max_regression")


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
        return _which(records, "which_record", "is to vouch for this run's judge", "Go by")
    return next(iter(records), None)


def _as_before(records: Sequence[Record], judged: Record) -> list[Record]:
    """Where nothing else is given, a record that a gate saved goes by what that gate went by."""
    kept = [judged.against] if judged.against else []
    return sameness.distinct(records, sameness.is_copy) or kept


def _which(records: Sequence[Record], code: str, role: str, verb: str) -> Question:
    answers = (Answer(f"{verb} {record.name}", baseline=record.name) for record in records)
    return Question(code, f"Nothing says which of {len(records)} records {role}.", tuple(answers))
