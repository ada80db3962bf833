"""The verdict on a release, with what was judged and against what."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from judge_calibrator.data.spellings import listing
from judge_calibrator.document import blocks as b
from judge_calibrator.document.numbers import counted, level
from judge_calibrator.figures import PROSE_ONLY, Question
from judge_calibrator.release import meanings
from judge_calibrator.release.readiness import VERSIONS
from judge_calibrator.release.record import Outcome, Record
from judge_calibrator.release.rules import Rule

_EXIT_CODES = {"pass": 0, "fail": 1, "inconclusive": 3}
_MEANINGS = {
    "pass": "The bar is met.",
    "fail": "Do not release: the bar is not met.",
    "inconclusive": "Do not release yet: nothing shows that the bar is met.",
}


@dataclass(frozen=True)
class Source:
    """A run, a saved record, or a system within either."""

    kind: Literal["run", "record", "system"]
    name: str
    judges: Sequence[str] | None = None
    labels: int | None = None
    items: int | None = None
    versions: Mapping[str, str] | None = None
    date: str | None = None

    @staticmethod
    def of(record: Record, kind: Literal["run", "record"] = "record") -> "Source":
        judges = dict.fromkeys(meanings.judge_of(record, name) for name in record.criteria)
        return Source(
            kind,
            record.name,
            list(filter(None, judges)),
            record.labels,
            sum(found.items for found in record.criteria.values()),
            record.versions,
            record.date.isoformat() if record.date else None,
        )

    def describe(self) -> str:
        if self.kind == "system":
            return f"the system {self.name}"
        facts = [
            f"judge {listing(self.judges)}" if self.judges else "",
            f"{counted(self.labels or 0, 'label')} in {counted(self.items or 0, 'item')}",
            f"labelled on {self.date}" if self.date else "",
            *(f"{VERSIONS.get(name, name)} {v}" for name, v in (self.versions or {}).items()),
        ]
        return "the record " * (self.kind == "record") + (
            f"{self.name} ({', '.join(filter(None, facts))})"
        )


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    confidence: float
    rules: Sequence[Rule]
    policy: Mapping[str, Any]
    questions: Sequence[Question]
    judged: Source | None = None
    """None while it is not clear which record is meant."""
    baseline: Source | None = None
    vouched_by: Source | None = None
    """For a run without labels, the record that was asked to speak for its judge."""
    notes: Sequence[str] = ()
    record: Record | None = field(default=None, metadata=PROSE_ONLY, repr=False)

    @property
    def passed(self) -> bool:
        return self.outcome == "pass"

    @property
    def exit_code(self) -> int:
        return _EXIT_CODES[self.outcome]

    def describe(self) -> b.Section:
        tally = {o: sum(rule.outcome == o for rule in self.rules) for o in _EXIT_CODES}
        lead = (
            b.Strong(f"{self.outcome.capitalize()}.", "gate"),
            f" {_MEANINGS[self.outcome]} Of {counted(len(self.rules), 'rule')}, {tally['pass']} "
            f"passed, {tally['fail']} failed and {tally['inconclusive']} could not be decided.",
        )
        head = ("Rule", "Result", "Bar", f"Measured ({level(self.confidence)} interval)", "Why")
        worst_first = sorted(self.rules, key=lambda r: (r.outcome == "pass", r.outcome != "fail"))
        blocks = [
            b.Sentence(lead, "lead"),
            b.Bullets(list(self._sources())),
            *(block for question in self.questions for block in b.refusal(question)),
            *(b.Sentence(note, "note") for note in self.notes),
            b.Table("Each rule, judged by its interval", head, [_row(r) for r in worst_first]),
        ]
        return b.Section("The gate", blocks, "gate")

    def _sources(self) -> Iterator[str]:
        yield f"Judged: {self.judged.describe() if self.judged else 'nothing yet'}."
        yield f"Baseline: {self.baseline.describe() if self.baseline else 'none'}."
        if self.vouched_by:
            yield f"For the judge's agreement with humans: {self.vouched_by.describe()}."


def _row(rule: Rule) -> tuple[b.Text, ...]:
    bar = f"{'at least' if rule.is_floor else 'at most'} {rule.unit.write(rule.bar)}"
    outcome = rule.outcome if rule.outcome == "pass" else b.Strong(rule.outcome)
    why = "It waits on the question above." if isinstance(rule.figure, Question) else rule.reason
    return rule.subject, outcome, bar, rule.unit.in_full(rule.figure), why


def outcome_of(rules: Sequence[Rule]) -> Outcome:
    outcomes = {rule.outcome for rule in rules}
    return "fail" if "fail" in outcomes else "pass" if outcomes == {"pass"} else "inconclusive"


def questions_in(rules: Sequence[Rule]) -> list[Question]:
    asked = (rule.figure for rule in rules if isinstance(rule.figure, Question))
    return list({question.reason: question for question in asked}.values())
