"""A calibration as it is kept: its figures and what they were measured on, and no item's text."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar, get_args

from judge_calibrator import stored
from judge_calibrator.answers import Answer
from judge_calibrator.figures import PROSE_ONLY, Estimate, Figure, Question, Refusal, to_plain
from judge_calibrator.release.readiness import Check, Readiness
from judge_calibrator.release.sketch import Sketch
from judge_calibrator.release.wording import measures_without_text

KIND = "record"
Figures = Mapping[str, Figure]
Outcome = Literal["pass", "fail", "inconclusive"]
OF_VERDICTS = ("judge_rate", "decided", "flip_rate")
"""The figures that need no labels."""
A_DAY = datetime.timedelta(1)
"""By which the calendars of two machines may differ."""
_T = TypeVar("_T")


@dataclass(frozen=True)
class Measures:
    """The figures of one criterion."""

    labels: int
    items: int
    counts: Mapping[str, int]
    figures: Figures
    only_this_set: Sequence[str]
    """The keys of the figures, and "classes", that say nothing of the run."""
    classes: Figures
    slices: Mapping[str, Figures] = field(default_factory=dict)
    gaps: Mapping[str, Figures] = field(default_factory=dict)
    """By baseline system: each other system's pass rate minus that one's."""
    verdicts: Figures = field(default_factory=dict)
    """The share of items that got each verdict, to tell when the judge has drifted."""
    readiness: Readiness = field(default_factory=Readiness)
    # Early records lack what follows.
    judge: str | None = None
    """Its column, or in long form its name."""
    values: Sequence[str] | None = None
    """The classes that something shows to be verdicts: the labels, a pass rule or a scale."""
    scores: Sequence[float] | None = None
    """The judge's lowest and highest, if it gives scores."""
    systems: Figures | None = None
    """The pass rate of each."""
    question: Question | None = None
    """What had to be settled before any figure could be trusted."""
    withheld: Refusal | None = field(default=None, metadata=PROSE_ONLY)
    """Why the labels say nothing of what is being judged."""
    lone_system: str | None = None
    """The name of its only system, if a column gives it."""
    judge_setup: Mapping[str, Sequence[str]] | None = None
    """Each "model" and "threshold" that a tool's export names."""
    sketches: Mapping[str, Sketch] | None = None
    """Of each system's labels."""
    either_verdict: Figures | None = None
    """In a run without labels: its two verdicts' shares, by name and not as pass and fail."""

    @property
    def has_pass_rule(self) -> bool:
        return getattr(self.figures.get("judge_rate"), "refused", "") != "no_pass_rule"

    def withholding(self, why: Refusal, but: Sequence[str] = OF_VERDICTS) -> "Measures":
        """With this refusal for every figure, except those named."""

        def refused(figures: Figures) -> dict[str, Figure]:
            return {name: f if is_unused(f) else why for name, f in figures.items()}

        if self.question:
            return self
        return replace(
            self,
            figures={key: f if key in but else why for key, f in self.figures.items()},
            classes=refused(self.classes),
            slices={name: refused(part) for name, part in self.slices.items()},
            gaps={name: refused(part) for name, part in self.gaps.items()},
            systems=self.systems and refused(self.systems),
            withheld=why,
        )


@dataclass(frozen=True)
class Record:
    date: datetime.date | None
    """When the labels were made, if the user said."""
    saved_at: str
    confidence: float
    sampling: str | None
    versions: Mapping[str, str]
    columns: Mapping[str, Any]
    data_hash: str
    labels_hash: str
    criteria: Mapping[str, Measures]
    order_hash: str | None = None
    """Of the labels in their order, without ids. Empty if other labels could well have the same."""
    shares: Mapping[str, float] | None = None
    lone_criterion: str | None = None
    """What a tool's export called its only criterion."""
    caveats: Sequence[str] | None = None
    """How an export fell short of the whole run."""
    policy: Mapping[str, Any] | None = field(default=None, compare=False)
    outcome: Outcome | None = field(default=None, compare=False)
    against: "Record | None" = field(default=None, compare=False)
    """The record that its gate went by, so that the verdict can be reached again."""
    name: str = field(default="", compare=False, metadata=PROSE_ONLY)
    """The file or files that it came from."""

    @property
    def labels(self) -> int:
        return sum(found.labels for found in self.criteria.values())

    @property
    def saved_on(self) -> datetime.date | None:
        try:
            return datetime.datetime.fromisoformat(self.saved_at).astimezone().date()
        except (ValueError, OverflowError):
            return None

    def withholding(self, why: Refusal, but: Sequence[str] = OF_VERDICTS) -> "Record":
        criteria = {name: found.withholding(why, but) for name, found in self.criteria.items()}
        return replace(self, criteria=criteria)

    def to_json(self) -> str:
        return stored.dump(KIND, self._content())

    def _content(self) -> dict[str, Any]:
        content: dict[str, Any] = to_plain(replace(self, against=None))
        if self.date:
            content["date"] = self.date.isoformat()
        for name, found in self.criteria.items():
            part = content["criteria"][name]
            if found.withheld and not found.question:
                part["withheld"] = to_plain(found.withheld)
            content["criteria"][name] = part = measures_without_text(part)
            if found.question:
                labels = [answer.label for answer in found.question.answers]
                part["question"] = to_plain(found.question) | {"labels": labels}
        if self.against:
            content["against"] = {"name": self.against.name, **self.against._content()}
        return content

    @staticmethod
    def of(content: Mapping[str, Any], name: str = "") -> "Record":
        try:
            record = _record(content, name)
            if against := content.get("against"):
                record = replace(record, against=_record(against, str(against["name"])))
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
            raise stored.damaged(KIND) from None
        return record


def _record(content: Mapping[str, Any], name: str) -> Record:
    record = Record(
        _optional(content, "date", datetime.date.fromisoformat),
        str(content["saved_at"]),
        _number(content["confidence"], 0.5, 0.999),
        _optional(content, "sampling", str),
        {str(name): str(version) for name, version in content["versions"].items()},
        dict(content["columns"]),
        str(content["data_hash"]),
        str(content["labels_hash"]),
        {str(name): _measures(part) for name, part in content["criteria"].items()},
        _optional(content, "order_hash", str),
        _optional(content, "shares", lambda shares: {n: float(s) for n, s in shares.items()}),
        _optional(content, "lone_criterion", str),
        _optional(content, "caveats", lambda caveats: [str(caveat) for caveat in caveats]),
        _optional(content, "policy", dict),
        content.get("outcome"),
        name=name,
    )
    if not record.criteria or record.outcome not in (None, *get_args(Outcome)):
        raise ValueError(name)
    # Given no date, the first release added the day of saving, as the last key.
    if list(content)[-1] == "date" and record.date and record.saved_on:
        return replace(record, date=None) if abs(record.date - record.saved_on) <= A_DAY else record
    return record


def _optional(content: Mapping[str, Any], key: str, read: Callable[[Any], _T]) -> _T | None:
    return None if content.get(key) is None else read(content[key])


def _measures(content: Mapping[str, Any]) -> Measures:
    return Measures(
        int(content["labels"]),
        int(content["items"]),
        {name: int(count) for name, count in content["counts"].items()},
        _figures(content["figures"]),
        [str(key) for key in content["only_this_set"]],
        _figures(content["classes"]),
        {name: _figures(part) for name, part in content["slices"].items()},
        {name: _figures(part) for name, part in content["gaps"].items()},
        _figures(content["verdicts"]),
        Readiness(
            Check(str(c["check"]), bool(c["met"]), str(c["evidence"])) for c in content["readiness"]
        ),
        _optional(content, "judge", str),
        _optional(content, "values", lambda names: [str(name) for name in names]),
        _optional(content, "scores", lambda ends: [float(ends[0]), float(ends[1])]),
        _optional(content, "systems", _figures),
        _optional(content, "question", _question),
        _optional(content, "withheld", _refusal),
        _optional(content, "lone_system", str),
        _optional(content, "judge_setup", lambda of: {k: list(map(str, of[k])) for k in of}),
        _optional(content, "sketches", lambda of: {name: _sketch(of[name]) for name in of}),
        _optional(content, "either_verdict", _figures),
    )


def _sketch(content: Mapping[str, Any]) -> Sketch:
    return Sketch(int(content["labels"]), str(content["marks"]))


def _question(content: Mapping[str, Any]) -> Question:
    answers = zip(content["labels"], content["answers"], strict=True)
    return Question(
        str(content["refused"]),
        str(content["reason"]),
        tuple(Answer(str(label), **keywords) for label, keywords in answers),
    )


def _refusal(content: Mapping[str, Any]) -> Refusal:
    return Refusal(str(content["refused"]), str(content["reason"]))


def _figures(content: Mapping[str, Mapping[str, Any]]) -> dict[str, Figure]:
    return {name: _figure(found) for name, found in content.items()}


def _figure(found: Mapping[str, Any]) -> Figure:
    if "refused" in found:
        return _refusal(found)
    value = _number(found["value"], -2, 2)
    return Estimate(value, _number(found["low"], -2, value), _number(found["high"], value, 2))


def _number(given: Any, low: float, high: float) -> float:
    if not low <= float(given) <= high:
        raise ValueError(given)
    return float(given)


NOT_MEASURED = Refusal("not_measured", "The data does not hold what this needs.")


def is_unused(figure: Figure) -> bool:
    """Whether it is the agreement on a class that no human chose."""
    return isinstance(figure, Refusal) and figure.refused == "class_unused"


def bounds(figure: Figure | None) -> tuple[float, float, float] | None:
    if isinstance(figure, Estimate) and figure.low is not None and figure.high is not None:
        return figure.value, figure.low, figure.high
    return None
