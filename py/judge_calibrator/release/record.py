"""A calibration as it is kept: its figures and what they were measured on, and no item's text."""

import datetime
import math
import re
from abc import ABC
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, field, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from judge_calibrator import stored
from judge_calibrator.answers import Answer
from judge_calibrator.figures import PROSE_ONLY, Estimate, Figure, Question, Refusal, to_plain
from judge_calibrator.frozen import frozen
from judge_calibrator.options import among
from judge_calibrator.options.declared import CONFIDENCE_RANGE, Target, Versions
from judge_calibrator.options.numbers import MAX_COUNT
from judge_calibrator.release.readiness_reasons import Check
from judge_calibrator.release.redaction import measures_without_text
from judge_calibrator.release.sketch import Sketch

if TYPE_CHECKING:
    SavedFigure = Figure
    SavedMean = Figure
else:

    class SavedFigure(ABC):  # noqa: B024
        """A `Figure`. msgspec cannot choose between classes that have no tag, so `_decode` does."""

    class SavedMean(SavedFigure):
        """One that may lie anywhere, as a mean score does."""

    SavedMean.register(Estimate)
    SavedMean.register(Refusal)

KIND = "record"
Figures = Mapping[str, SavedFigure]
Outcome = Literal["pass", "fail", "inconclusive"]
OF_VERDICTS = ("judge_rate", "decided", "flip_rate")
"""The figures that need no labels."""
A_DAY = datetime.timedelta(1)
"""By which the calendars of two machines may differ."""
VERSIONS = {n: one.label.removeprefix("Version of the ") for n, one in among(Versions).items()}
NOT_MEASURED = Refusal("not_measured", "The data does not hold what this needs.")
_LARGEST_FIGURE = 2
_DATE_OF_SAVING = re.compile(rb'"date"\s*:\s*"[\d-]+"\s*\}\s*$')
"""Given no date, the first release added the day of saving, as the last key."""


class Part(NamedTuple):
    """What a figure is of, within a criterion."""

    kind: Literal["whole", "pooled", "class", "slice", "system", "gap"] = "whole"
    name: str = ""
    baseline: str = ""


@frozen
class SavedQuestion(Question):
    """With its answers' labels beside them, since JSON holds only their keywords."""

    labels: Sequence[str] = field(metadata=PROSE_ONLY, hash=False, repr=False)

    def __post_init__(self) -> None:
        for answer, label in zip(self.answers, self.labels, strict=True):
            answer.label = label


@frozen
class Parts:
    """One figure, for the whole and for whatever must clear a bar by itself."""

    overall: SavedMean
    slices: Mapping[str, SavedMean]
    systems: Mapping[str, SavedMean]
    span: tuple[float, float] | None = None
    """The values that it can take."""
    lower_is_better: bool = False


@frozen
class Measures:
    """The figures of one criterion. A saved file must have each field that has no default."""

    _: KW_ONLY
    labels: int
    items: int
    counts: Mapping[str, int]
    figures: Figures
    only_this_set: Sequence[str]
    """The keys of the figures, and "classes", that say nothing of the run."""
    classes: Figures
    slices: Mapping[str, Figures]
    gaps: Mapping[str, Figures]
    """By baseline system: each other system's pass rate minus that one's."""
    verdicts: Figures
    """The share of items that got each verdict, to tell when the judge has drifted."""
    readiness: Sequence[Check]
    # Early records lack what follows.
    judge: str | None = None
    """Its column, or in long form its name."""
    values: Sequence[str] | None = None
    """The classes that something shows to be verdicts: the labels, a pass rule or a scale."""
    scores: tuple[float, float] | None = None
    """The judge's lowest and highest, if it gives scores."""
    systems: Figures | None = None
    """The pass rate of each."""
    question: SavedQuestion | None = None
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
    outcomes: Mapping[str, Parts] | None = None
    """Those besides passing, by key."""

    def parts(self, key: str) -> Parts:
        if key in (further := self.outcomes or {}):
            return further[key]
        slices = {name: figures.get(key, NOT_MEASURED) for name, figures in self.slices.items()}
        systems = self.systems or dict.fromkeys(self.gaps, NOT_MEASURED)
        return Parts(self.figure(key), slices, systems if key == "pass_rate" else {})

    def figure(self, key: str) -> Figure:
        return self.figures.get(key, NOT_MEASURED)

    @property
    def blocked(self) -> Refusal | None:
        """Why no figure from the labels may be used."""
        return self.withheld or self.question

    @property
    def given(self) -> dict[str, tuple[float, float, float]]:
        """The share of each verdict that the judge did give, with its bounds."""
        shares = {name: bounds(share) for name, share in self.verdicts.items()}
        return {
            name: ends for name, ends in shares.items() if name != "unscored" and ends and ends[0]
        }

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
            outcomes=None,
            withheld=why,
        )


@frozen
class Record:
    _: KW_ONLY
    date: datetime.date | None = None
    """When the labels were made, if the user said."""
    saved_at: str
    confidence: float
    look: int = 1
    """After the first, the figures that rest on labels have the wider intervals of that look."""
    target: Target = "system"
    sampling: str | None = None
    versions: Mapping[str, str]
    columns: Mapping[str, Any]
    data_hash: str
    labels_hash: str
    criteria: Mapping[str, Measures]
    order_hash: str | None = None
    """Of the labels in their order, without ids. Empty if other labels could well have the same."""
    run_hash: str | None = None
    """Of the verdicts in their order. None if another run could well have the same."""
    shares: Mapping[str, float] | None = None
    where: Sequence[str] | None = None
    """The conditions that its rows were kept by."""
    lone_criterion: str | None = None
    """What a tool's export called its only criterion."""
    caveats: Sequence[str] | None = None
    """How an export fell short of the whole run."""
    outcomes: Mapping[str, Parts] | None = None
    """Those that span the criteria, by key."""
    holdout_opened: bool | None = None
    """With a split: whether the holdout's errors had been open to reading."""
    policy: Mapping[str, Any] | None = field(default=None, compare=False)
    outcome: Outcome | None = field(default=None, compare=False)
    against: "Record | None" = field(default=None, compare=False)
    """The record that its gate went by, so that the verdict can be reached again."""
    name: str = field(default="", compare=False, metadata=PROSE_ONLY)
    """The file or files that it came from."""
    is_drawn: bool = field(default=False, compare=False, metadata=PROSE_ONLY)
    """Whether a draw's record is at hand to count its looks."""

    def __post_init__(self) -> None:
        if not (self.criteria and CONFIDENCE_RANGE[0] <= self.confidence <= CONFIDENCE_RANGE[1]):
            raise ValueError("A record has a criterion, and a level of confidence.")
        if not 1 <= self.look <= MAX_COUNT:
            raise ValueError("Looks count from 1.")

    @property
    def labels(self) -> int:
        return sum(found.labels for found in self.criteria.values())

    @property
    def saved_on(self) -> datetime.date | None:
        try:
            return datetime.datetime.fromisoformat(self.saved_at).astimezone().date()
        except (ValueError, OverflowError):
            return None

    @property
    def as_of(self) -> datetime.date | None:
        """Labels are at least as old as the file that they were saved in."""
        return self.date or self.saved_on

    @property
    def has_question(self) -> bool:
        return any(found.question for found in self.criteria.values())

    @property
    def blocked(self) -> Refusal | None:
        """That of the first criterion that has one."""
        return next(filter(None, (found.blocked for found in self.criteria.values())), None)

    def withholding(self, why: Refusal, but: Sequence[str] = OF_VERDICTS) -> "Record":
        criteria = {name: found.withholding(why, but) for name, found in self.criteria.items()}
        return replace(self, criteria=criteria, outcomes=None)

    def to_json(self) -> str:
        # A release that knows only format 1 must refuse what it would misread, and no more.
        is_new = any(
            one.holdout_opened or one.look > 1 or one.target != "system"
            for one in filter(None, (self, self.against))
        )
        return stored.dump(KIND, ({} if is_new else {"format_version": 1}) | self._content())

    def _content(self) -> dict[str, Any]:
        content: dict[str, Any] = to_plain(replace(self, against=None))
        if (self.look, self.target) == (1, "system"):
            del content["look"], content["target"]
        if self.date:
            content["date"] = self.date.isoformat()
        for name, found in self.criteria.items():
            part = content["criteria"][name]
            if found.withheld and not found.question:
                part["withheld"] = to_plain(found.withheld)
            content["criteria"][name] = part = measures_without_text(part)
            if found.question:
                part["question"] = to_plain(found.question) | {"labels": found.question.labels}
        if self.outcomes:
            content["outcomes"] = measures_without_text(content["outcomes"])
        if self.against:
            content["against"] = {"name": self.against.name, **self.against._content()}
        return content

    @staticmethod
    def from_json(text: bytes, name: str = "") -> "Record":
        record = replace(stored.load(KIND, text, Record, _decode), name=name)
        if record.date and record.saved_on and abs(record.date - record.saved_on) <= A_DAY:
            return replace(record, date=None) if _DATE_OF_SAVING.search(text) else record
        return record


def _decode(shape: object, content: Any) -> Answer | Figure:
    import msgspec

    if shape is Answer:
        return Answer("", **content)
    if "refused" in content:
        return msgspec.convert(content, Refusal)
    figure = msgspec.convert(content, Estimate)
    ends = bounds(figure)
    most = math.inf if shape is SavedMean else _LARGEST_FIGURE
    if not (ends and -most <= ends[1] <= ends[0] <= ends[2] <= most):
        raise ValueError("A saved estimate lies within its interval.")
    return figure


def is_unused(figure: Figure) -> bool:
    """Whether it is the agreement on a class that no human chose."""
    return isinstance(figure, Refusal) and figure.refused == "class_unused"


def bounds(figure: Figure | None) -> tuple[float, float, float] | None:
    if isinstance(figure, Estimate) and figure.low is not None and figure.high is not None:
        return figure.value, figure.low, figure.high
    return None
