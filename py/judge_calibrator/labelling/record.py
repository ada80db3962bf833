"""The record of a draw: enough to rebuild its sheet and its design, and no item's text."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from os import PathLike
from typing import Any

from judge_calibrator import stored

KIND = "draw"
ALLOCATIONS = {
    "uniform": "Uniformly: simplest, and good for every figure",
    "verdict": "By verdict: enough of the judge's passes and fails",
    "score": "By score: enough from each band of scores",
    "slice": "By slice: enough from each slice",
}


@dataclass(frozen=True)
class Batch:
    code: str
    """A digest of the run and of these items, which opens each item's name on the sheet."""
    seed: int
    rows: list[int]
    """Places among the run's data rows, from 0, in the order of the sheet."""

    @property
    def names(self) -> list[str]:
        return [f"{self.code}-{number}" for number in range(1, len(self.rows) + 1)]


@dataclass(frozen=True)
class DrawRecord:
    columns: Mapping[str, Any]
    """The keywords of a report that say how to read the run."""
    show: list[str]
    only_criterion: str | None = None
    rubric: str = ""
    allocation: str = "uniform"
    cuts: list[float] = field(default_factory=list)
    """Where the bands of a score begin. Like the allocation, they are frozen once used."""
    batches: list[Batch] = field(default_factory=list)
    largest_whole: int | None = None
    """Larger clusters are drawn from item by item. Frozen with the first batch."""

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
    def read(path: str | PathLike[str]) -> "DrawRecord":
        return DrawRecord.of(stored.read(KIND, path))

    @staticmethod
    def of(content: Mapping[str, Any]) -> "DrawRecord":
        try:
            batches = [
                Batch(str(b["code"]), int(b["seed"]), [int(row) for row in b["rows"]])
                for b in content["batches"]
            ]
            record = DrawRecord(
                dict(content["columns"]),
                [str(column) for column in content["show"]],
                content["only_criterion"] and str(content["only_criterion"]),
                str(content["rubric"]),
                str(content["allocation"]),
                [float(cut) for cut in content["cuts"]],
                batches,
                int(content.get("largest_whole") or 0) or None,
            )
        except (KeyError, TypeError, ValueError, OverflowError):
            raise stored.damaged(KIND) from None
        if record.allocation not in ALLOCATIONS or not batches:
            raise stored.damaged(KIND)
        return record
