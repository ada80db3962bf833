"""The record of a draw: enough to rebuild its sheet and its design, and no item's text."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, field, replace
from functools import cached_property
from os import PathLike
from typing import Any

from judge_calibrator import options, stored
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.options.declared import ALLOCATIONS, Stated, Target
from judge_calibrator.options.tuning import merged
from judge_calibrator.spellings import fold

KIND = "draw"
STATED = options.among(Stated)


@frozen
class Batch:
    code: str
    """A digest of the run and of these items, which opens each item's name on the sheet."""
    seed: int
    rows: list[int]
    """Places among the run's data rows, from 0, in the order of the sheet."""
    flipped: list[int] = field(default_factory=list)
    """Those of `rows` whose pair shows B on the left."""
    lacking: Mapping[str, list[int]] = field(default_factory=dict)
    """By criterion, those of `rows` that were not judged on it."""
    bands: str = ""
    """In a draw by doubt, where this batch drew them up afresh: each unit's band, packed."""
    chances: list[float] = field(default_factory=list)
    """The chance of a label that it raised each band to."""
    rates: list[float] = field(default_factory=list)
    """Every chance that some unit had reached after it, the highest first."""

    @property
    def names(self) -> list[str]:
        return [f"{self.code}-{number}" for number in range(1, len(self.rows) + 1)]


@frozen
class DrawRecord:
    columns: Mapping[str, Any]
    """The keywords of a report that say how to read the run."""
    show: list[str]
    """Frozen, since the batches' codes cover these columns."""
    only_criterion: str | None
    rubric: str | None
    allocation: str
    cuts: list[float]
    """Where the bands of a score begin. Like the allocation, they are frozen once used."""
    batches: list[Batch]
    largest_whole: int | None = None
    """Larger clusters are drawn from item by item. Frozen with the first batch."""
    pass_fail: bool = False
    """Whether raters say pass or fail though the judge gives scores, as only it has a bar."""
    layout: Mapping[str, Any] = field(default_factory=dict)
    """The keywords that say which rows make up the run."""
    criteria: list[str] = field(default_factory=list)
    """Those that are labelled in one reading, if there are several."""
    reads: list[str] = field(default_factory=list)
    """The columns that raters read, if not the text and `show`. They may change at any time."""
    pair: list[str] = field(default_factory=list)
    """The columns of the responses A and B, where raters choose between two."""
    tuning: Mapping[str, Any] = field(default_factory=dict)
    """Keywords that hold for every later report, on which labels the judge has been tuned."""
    question: Mapping[str, Any] = field(default_factory=dict)
    """The gate's rules that the labels are to decide. Frozen with the first batch."""
    target: Target | None = None
    """What the rates are of, if that was stated or a question was. Frozen likewise."""

    def __post_init__(self) -> None:
        if self.allocation not in ALLOCATIONS:
            raise ValueError(self.allocation)
        if not all(0 < rate <= 1 for one in self.batches for rate in (*one.chances, *one.rates)):
            raise ValueError("A chance is from 0 to 1.")

    @property
    def rates(self) -> dict[str, float]:
        """In a draw by doubt, each stratum's chance of a label. Empty while it is still uniform."""
        rates = self.batches[-1].rates if self.batches else ()
        return {f"doubt {at} ({rate:.1%} drawn)": rate for at, rate in enumerate(rates, 1)}

    @property
    def is_uniform(self) -> bool:
        return self.allocation == "uniform" or (self.allocation == "auto" and not self.rates)

    @property
    def key(self) -> str:
        """It names the draw, whatever batches follow."""
        return self.batches[0].code

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each drawn item's place in the run, by its name on the sheet."""
        return {
            name: row
            for batch in self.batches
            for name, row in zip(batch.names, batch.rows, strict=True)
        }

    @property
    def logged_criteria(self) -> list[str]:
        """The log has no name for a lone criterion."""
        return self.criteria or [""]

    @cached_property
    def asked(self) -> dict[str, tuple[str, ...]]:
        """The criteria on which each drawn item is to be labelled, as the log names them."""
        every = tuple(self.logged_criteria)
        found = dict.fromkeys(self.rows, every)
        for batch in self.batches:
            names = dict(zip(batch.rows, batch.names, strict=True)) if batch.lacking else {}
            for criterion, rows in batch.lacking.items():
                for name in filter(None, map(names.get, rows)):
                    found[name] = tuple(one for one in found[name] if one != criterion)
        return found

    @cached_property
    def cells(self) -> list[tuple[str, str]]:
        """Each item with each of those criteria."""
        return [(item, name) for item, names in self.asked.items() for name in names]

    @cached_property
    def content(self) -> dict[str, Any]:
        return asdict(self)

    @cached_property
    def flipped(self) -> set[str]:
        rows = {row for batch in self.batches for row in batch.flipped}
        return {name for name, row in self.rows.items() if row in rows}

    def names_in(self, batches: Collection[int]) -> list[str]:
        """The items of these batches, which count from 1."""
        return [n for at, one in enumerate(self.batches, 1) if at in batches for n in one.names]

    def rubric_of(self, criterion: str) -> str:
        return rubric_of(self.rubric or "", self.criteria, criterion)

    def with_tuning(self, *keywords: Mapping[str, Any]) -> "DrawRecord":
        return replace(self, tuning=merged(self.tuning, *keywords))

    def to_json(self) -> str:
        return stored.dump(KIND, self.content)

    @staticmethod
    def read(path: str | PathLike[str], name: str = "") -> "DrawRecord":
        """`name` is what its user calls the file, if not by its path."""
        try:
            record = stored.load(KIND, stored.read(path), DrawRecord)
            if not (record.batches and _can_be_read(record)):
                raise stored.damaged(KIND)
        except InputError as error:
            raise InputError(f"{name or path}: {error.problem}") from None
        return record


def rubric_of(text: str, criteria: Collection[str], criterion: str) -> str:
    """A line that opens with "NAME:" starts that criterion's part. The rest is for all."""
    names = {fold(name): name for name in criteria}
    lines, about = [], criterion
    for line in text.splitlines():
        colons = (at for at, letter in enumerate(line[:200]) if letter == ":")
        if at := next((at for at in colons if fold(line[:at]) in names), 0):
            about, line = names[fold(line[:at])], line[at + 1 :].strip()
        lines += [line] * (about == criterion)
    return "\n".join(lines).strip()


def _can_be_read(record: DrawRecord) -> bool:
    """Whether its keywords are sound, and name a judge."""
    try:
        options.parse(record.layout, options.LAYOUT)
        options.parse(record.tuning, options.group("tuning"))
        if options.parse(record.question, STATED) != record.question:
            return False
        return bool(Roles.parse(**record.columns).judge)
    except InputError:
        return False
