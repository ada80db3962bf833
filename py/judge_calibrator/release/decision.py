"""The answer to the question that a draw was made for, which is the gate's on that question."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Any

from judge_calibrator.figures import PROSE_ONLY
from judge_calibrator.frozen import frozen
from judge_calibrator.release import gate
from judge_calibrator.release.policy import Policy
from judge_calibrator.release.record import Outcome, Record
from judge_calibrator.release.rules import Rule
from judge_calibrator.release.selection import Evidence


@frozen
class Decision:
    """Whether the labels so far settle the question that was stated with their draw."""

    outcome: Outcome
    """"pass" or "fail" once it is clear, and until then "inconclusive"."""
    look: int
    """Which check this is: one for each batch."""
    labels: int
    """How many it rests on, over all criteria."""
    question: Mapping[str, Any]
    """The keywords that stated it."""
    rules: Sequence[Rule]
    """Each figure that it turns on, with its interval at this look and its own outcome."""
    more_labels: int | None
    """While it is not clear, about how many would settle it if the figures stay where they are."""
    record: Record = field(metadata=PROSE_ONLY)

    @property
    def is_clear(self) -> bool:
        """Whether labelling can stop."""
        return self.outcome != "inconclusive"


def decide(question: Mapping[str, Any], record: Record) -> Decision:
    verdict = gate.decide(Policy.of(question), Evidence(record, [], record.versions))
    more = _more_labels(verdict.rules) if verdict.outcome == "inconclusive" else None
    return Decision(
        verdict.outcome, verdict.look, record.labels, question, verdict.rules, more, record
    )


def _more_labels(rules: Sequence[Rule]) -> int | None:
    """One failure settles it, and otherwise every rule must pass."""
    undecided = [rule for rule in rules if rule.outcome == "inconclusive"]
    counted = [(rule.more_labels, rule) for rule in undecided if rule.more_labels]
    if failing := [more for more, rule in counted if rule.figure.require().value < rule.bar]:
        return min(failing)
    return max(more for more, _ in counted) if len(counted) == len(undecided) else None
