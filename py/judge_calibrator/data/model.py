"""Items: one entry per judged output and criterion, as typed arrays."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.figures import Question
from judge_calibrator.frozen import frozen
from judge_calibrator.stats.arrays import Codes, Flags
from judge_calibrator.stats.clusters import counts_at, tally

if TYPE_CHECKING:
    from judge_calibrator.data.background import Background
    from judge_calibrator.data.roles import Roles
    from judge_calibrator.data.texts import Texts

BLANK_NAME = "(blank)"
MISSING = -1
"""No human label, or no usable verdict."""
UNSURE = -2
"""A human looked, but the label is unsure, skipped, unreadable or disputed."""
SHARED_LABEL = "sheet label of an identical response"
"""The column that marks the rows to which a draw gave the label of a twin."""


def pass_first(passed: Codes) -> Codes:
    """As levels of the classes pass and fail: 0 and 1 swap, and negative codes stay."""
    return passed ^ (passed >= 0)


@frozen
class Groups:
    """A partition of the items. Blank cells form a group of their own, named "(blank)"."""

    codes: NDArray[np.int32]
    names: Sequence[str]

    def take(self, chosen: NDArray[Any] | slice) -> Self:
        return replace(self, codes=self.codes[chosen])


@frozen
class Ratings:
    """What one judge or person said of each item."""

    level: NDArray[np.int16]
    """An index into `Classes.names`, or MISSING or UNSURE."""
    passed: NDArray[np.int8] | None
    """1, 0, MISSING or UNSURE. None without a notion of passing."""
    score: NDArray[np.float64] | None
    """On a scale, the score as given (4.33 is not rounded here); NaN where there is none."""
    lower_is_better: bool = False

    @property
    def merit(self) -> NDArray[np.float64] | None:
        """The scores, with their sign turned where that makes higher better."""
        return -self.score if self.lower_is_better and self.score is not None else self.score

    def hiding(self, hidden: NDArray[np.bool_]) -> Self:
        return replace(
            self,
            level=np.where(hidden, MISSING, self.level),
            passed=None if self.passed is None else np.where(hidden, MISSING, self.passed),
            score=None if self.score is None else np.where(hidden, np.nan, self.score),
        )

    def take(self, chosen: NDArray[Any]) -> Self:
        return replace(
            self,
            level=self.level[chosen],
            passed=None if self.passed is None else self.passed[chosen],
            score=None if self.score is None else self.score[chosen],
        )


@frozen
class Classes:
    """The labels that judges and people share. Plain pass/fail is (pass, fail), as spelled."""

    names: tuple[str, ...]
    points: tuple[float, ...] | None
    """On a scale, every point of it, ascending, seen or not. Scores go to the nearest."""
    continuous: bool = False
    """Whether the points are only a fine grid, on which scores would hardly ever match."""


@frozen
class Disputes:
    """What each rater said of the items on which they differ and that have no final label."""

    row: NDArray[np.int32]
    """For each item, its place in the raters' arrays, or MISSING."""
    raters: Sequence[Ratings]

    def take(self, chosen: NDArray[Any]) -> Self:
        return replace(self, row=self.row[chosen])


@frozen
class Length:
    """The length of each item's response. Text is read only for the items asked about."""

    column: str
    rows: NDArray[np.integer[Any]]
    measure: Callable[[NDArray[Any]], NDArray[np.float64]]

    def take(self, chosen: NDArray[Any] | slice) -> Self:
        return replace(self, rows=self.rows[chosen])

    def of(self, chosen: NDArray[Any]) -> NDArray[np.float64]:
        """NaN where it is not known."""
        return self.measure(self.rows[chosen])


@frozen
class Reasons:
    """Why the judge said what it did of each item. Text is read only for the items asked about."""

    rows: NDArray[np.integer[Any]]
    read: Callable[[NDArray[Any]], list[str]]

    def take(self, chosen: NDArray[Any]) -> Self:
        return replace(self, rows=self.rows[chosen])

    def of(self, chosen: NDArray[Any]) -> list[str]:
        return self.read(self.rows[chosen])


@frozen
class Probes:
    """Copies of items with one thing changed. They are no items: each array has one entry each."""

    change: Groups
    before: Ratings
    """The first judge's verdict on the original."""
    after: Ratings
    cluster: NDArray[np.int32]
    """The original's cluster, or else the original itself."""


@frozen
class Items:
    """The items of one criterion. Every array has one entry per item."""

    classes: Classes
    human: Ratings
    """The final label: the `human` column, else what the raters agree on, else UNSURE."""
    judges: Mapping[str, Ratings]
    """The first is the one reported on."""
    file: Groups
    row_numbers: NDArray[np.int32]
    """With `file`, where the user finds the item (its human label, if that stands apart)."""
    raters: Mapping[str, Ratings] = field(default_factory=dict)
    count: NDArray[np.float64] | None = None
    """How many items each entry stands for, if not one. With `cluster`, they share the entry's."""
    cluster: NDArray[np.int32] | None = None
    """From `cluster`, or from ids that repeat. None where all items are independent."""
    system: Groups | None = None
    stratum: Groups | None = None
    split: Groups | None = None
    slices: Mapping[str, Groups] = field(default_factory=dict)
    ids: Groups | None = None
    text: Groups | None = None
    twins: NDArray[np.int32] | None = None
    """A code that is shared by equal responses to one id. None where no two are."""
    copied: NDArray[np.bool_] | None = None
    """The items whose label people gave to a twin."""
    reason: Reasons | None = None
    lengths: tuple[Length, ...] = ()
    """One, or two for the responses A and B of a pair."""
    swapped: NDArray[np.int16] | None = None
    """The first judge's level with the order swapped. It names the response, never its position."""
    before: Ratings | None = None
    """The verdicts of the first judge's previous version."""
    sides: tuple[int, int] | None = None
    """Where the labels choose between two responses, the classes of A and B."""
    leaning: NDArray[np.float64] | None = None
    """Where the first judge weighs the two: how far it leans to B, from 0 to 1, or NaN."""
    probes: Probes | None = None
    background: "Background | None" = None
    question: Question | None = None
    """What the user must settle before any figure can be trusted."""
    pass_rule: Question | None = None
    """Which way is good, while that is open. Only rates wait for it."""
    unmatched: Question | None = None
    """What to ask if a draw by verdict cannot be held against the other criteria's verdicts."""
    hidden_criteria: Question | None = None
    """What to ask of a draw by verdict, where the filter dropped other criteria."""
    disputes: Disputes | None = None
    reviewed: bool = False
    """Whether the labels follow from reviews of the verdicts, and so were not blind."""
    positions: tuple[str, str] | None = None
    """Where many systems take turns as A and B, the columns that name them."""
    criteria: "Mapping[str, Items]" = field(default_factory=dict)
    """Where these stand for whole items: the same items, in order, under each criterion."""

    @cached_property
    def size(self) -> int:
        return len(self.row_numbers) if self.count is None else round(self.count.sum())

    @cached_property
    def judge(self) -> Ratings:
        """The judge reported on. Without one, every item is unscored."""
        if self.judges:
            return next(iter(self.judges.values()))
        unscored = np.full(len(self.row_numbers), MISSING, np.int8)
        return Ratings(
            unscored.astype(np.int16), None if self.human.passed is None else unscored, None
        )

    @cached_property
    def texts(self) -> "Texts | None":
        from judge_calibrator.data.texts import Texts

        return Texts(self.background) if self.background else None

    @property
    def as_before(self) -> Self:
        """As the judge's previous version scored them."""
        return replace(self, judges={"": self.before}, before=None) if self.before else self

    @cached_property
    def labelled(self) -> NDArray[np.bool_]:
        """Unsure labels count."""
        labelled: NDArray[np.bool_] = self.human.level != MISSING
        return labelled

    @cached_property
    def labels(self) -> int:
        return self.tally(self.labelled)

    @cached_property
    def labels_given(self) -> int:
        """What people did: the labels, less those that were taken from a twin."""
        return self.labels if self.copied is None else self.tally(self.labelled & ~self.copied)

    @property
    def passing(self) -> tuple[NDArray[np.int8], NDArray[np.int8]] | None:
        """Whether the humans and the judge passed each item, given a notion of passing."""
        human, judge = self.human.passed, self.judge.passed
        return None if human is None or judge is None else (human, judge)

    @property
    def grouped_labels(self) -> int:
        """How many labels share their entry with others."""
        return 0 if self.count is None else self.tally(self.labelled & (self.count > 1))

    def tally(self, chosen: NDArray[Any], among: Flags | slice = slice(None)) -> int:
        """How many items these entries stand for, or these shares of them."""
        return round(tally(chosen[among], counts_at(self.count, among)))

    def uses(self, codes: Codes, among: Flags | None = None, size: int = 0) -> NDArray[np.int64]:
        """How many items have each code."""
        at = slice(None) if among is None else among
        return np.bincount(codes[at], counts_at(self.count, at), size).astype(np.int64)

    def take(self, chosen: NDArray[Any]) -> Self:
        """The items at these indices, or under this mask. Codes and names stay as they are."""
        if chosen.dtype == np.bool_:
            chosen = np.flatnonzero(chosen)
        return replace(
            self,
            human=self.human.take(chosen),
            judges={name: said.take(chosen) for name, said in self.judges.items()},
            raters={name: said.take(chosen) for name, said in self.raters.items()},
            count=counts_at(self.count, chosen),
            cluster=None if self.cluster is None else self.cluster[chosen],
            system=self.system and self.system.take(chosen),
            stratum=self.stratum and self.stratum.take(chosen),
            split=self.split and self.split.take(chosen),
            slices={name: groups.take(chosen) for name, groups in self.slices.items()},
            ids=self.ids and self.ids.take(chosen),
            text=self.text and self.text.take(chosen),
            twins=None if self.twins is None else self.twins[chosen],
            copied=None if self.copied is None else self.copied[chosen],
            reason=self.reason and self.reason.take(chosen),
            leaning=None if self.leaning is None else self.leaning[chosen],
            file=self.file.take(chosen),
            row_numbers=self.row_numbers[chosen],
            lengths=tuple(length.take(chosen) for length in self.lengths),
            swapped=None if self.swapped is None else self.swapped[chosen],
            before=self.before and self.before.take(chosen),
            disputes=self.disputes and self.disputes.take(chosen),
            criteria={name: items.take(chosen) for name, items in self.criteria.items()},
            background=self.background and self.background.take(chosen),
        )


@frozen
class RowNote:
    """Rows of one file that were left out, or kept but could not be taken at face value."""

    file: str
    reason: str
    """Plain words, such as "verdict is off the 1–5 scale"."""
    left_out: bool
    row_numbers: NDArray[np.int32]
    examples: tuple[str, ...]
    """A few of the values or keys at fault, shortened."""
    items: int | None = None
    """How many these rows stand for, where there are counts."""


@frozen
class WrittenForm:
    """Cells of one column that give their value in the same way."""

    column: str
    """Its name."""
    form: str
    """In plain words, such as "in double brackets"."""
    example: str
    """One of the cells, without its reason unless text was asked for."""
    count: int
    """How many there are, or with `count` how many items they stand for."""
    value: str | None
    """What they were read as, or the range of that. None where they are unclear."""


@frozen
class Dataset:
    """Everything that the files held: each row read is used, or is in a `left_out` note."""

    criteria: Mapping[str, Items]
    """One entry, named "", where there is no `criterion`."""
    rows_read: Mapping[str, int]
    notes: tuple[RowNote, ...]
    readings: tuple[str, ...]
    """Sentences on how the files were put together and what the values were taken to mean."""
    roles: "Roles"
    columns: Mapping[str, Sequence[str]]
    """The columns in use, by their role."""
    sheets: Mapping[str, str]
    """The sheet that was read from each workbook."""
    forms: Sequence[tuple[WrittenForm, str]] = ()
    """How each form of value was read, and its example with the reason left in."""
    caveats: tuple[str, ...] = ()
    """Sentences on how an export falls short of the whole run."""
    lone_criterion: str | None = None
    """What an export calls its only criterion."""
    judge_setups: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    """By criterion, each "model" and "threshold" that an export names for its verdicts."""
    earlier: Mapping[str, Items] = field(default_factory=dict)
    """By criterion, labelled items from elsewhere, which only train the predictor."""
