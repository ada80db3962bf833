"""The record of a draw: enough to rebuild its sheet and its design, and no item's text."""

from collections.abc import Mapping
from dataclasses import asdict, field
from os import PathLike
from typing import Any

from judge_calibrator import options, stored
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.options.declared import ALLOCATIONS

KIND = "draw"


@frozen
class Batch:
    code: str
    """A digest of the run and of these items, which opens each item's name on the sheet."""
    seed: int
    rows: list[int]
    """Places among the run's data rows, from 0, in the order of the sheet."""

    @property
    def names(self) -> list[str]:
        return [f"{self.code}-{number}" for number in range(1, len(self.rows) + 1)]


@frozen
class DrawRecord:
    columns: Mapping[str, Any]
    """The keywords of a report that say how to read the run."""
    show: list[str]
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

    def __post_init__(self) -> None:
        if self.allocation not in ALLOCATIONS:
            raise ValueError(self.allocation)

    @property
    def rows(self) -> dict[str, int]:
        """Each drawn item's place in the run, by its name on the sheet."""
        return {
            name: row
            for batch in self.batches
            for name, row in zip(batch.names, batch.rows, strict=True)
        }

    def to_json(self) -> str:
        return stored.dump(KIND, asdict(self))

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


def _can_be_read(record: DrawRecord) -> bool:
    """Whether its keywords are sound, and name a judge."""
    try:
        options.parse(record.layout, options.LAYOUT)
        return bool(Roles.parse(**record.columns).judge)
    except InputError:
        return False
