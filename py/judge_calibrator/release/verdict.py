"""The verdict on a release, with what was judged and against what."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Any, Literal

from judge_calibrator.figures import PROSE_ONLY, Question
from judge_calibrator.frozen import frozen
from judge_calibrator.release import codebooks
from judge_calibrator.release.record import Outcome, Record
from judge_calibrator.release.rules import Rule

_EXIT_CODES = {"pass": 0, "fail": 1, "inconclusive": 3}


@frozen
class Source:
    """A run, a saved record, or a system within either."""

    kind: Literal["run", "record", "system"]
    """"run", "record" or "system". A system has only a name."""
    name: str
    """Its files, or the system's name."""
    judges: Sequence[str] | None = None
    """The judge of each criterion."""
    labels: int | None = None
    """How many human labels it has."""
    items: int | None = None
    """How many items it has."""
    versions: Mapping[str, str] | None = None
    """The versions that it was measured on, by keyword."""
    date: str | None = None
    """When the labels were made, as year-month-day, if that was given."""

    @staticmethod
    def of(record: Record, kind: Literal["run", "record"] = "record") -> "Source":
        judges = dict.fromkeys(codebooks.judge_of(record, name) for name in record.criteria)
        return Source(
            kind,
            record.name,
            list(filter(None, judges)),
            record.labels,
            sum(found.items for found in record.criteria.values()),
            record.versions,
            record.date.isoformat() if record.date else None,
        )


@frozen
class Verdict:
    """The decision on a release."""

    outcome: Outcome
    """"fail" if any rule fails, "pass" if all pass, and otherwise "inconclusive"."""
    confidence: float
    """The level of the intervals that the rules went by."""
    rules: Sequence[Rule]
    """Each rule with its figure and outcome."""
    policy: Mapping[str, Any]
    """The keys and values of the policy that was applied."""
    questions: Sequence[Question]
    """What must be answered before the rules can be decided."""
    judged: Source | None = None
    """What was judged. None while it is not clear which record is meant."""
    baseline: Source | None = None
    """What `max_regression` compared it with, if anything."""
    vouched_by: Source | None = None
    """For a run without labels, the record that was asked to speak for its judge."""
    notes: Sequence[str] = ()
    """Remarks on the policy and the records."""
    record: Record | None = field(default=None, metadata=PROSE_ONLY)

    @property
    def passed(self) -> bool:
        """Whether the outcome is "pass"."""
        return self.outcome == "pass"

    @property
    def exit_code(self) -> int:
        """That of the command: 0 for pass, 1 for fail and 3 for inconclusive."""
        return _EXIT_CODES[self.outcome]
