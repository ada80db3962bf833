"""The six counts behind every answer, and the checks on them."""

from dataclasses import dataclass, fields
from numbers import Real
from typing import SupportsInt, cast

from judge_calibrator.errors import InputError

MAX_COUNT = 10**12
CONFIDENCE_RANGE = (0.5, 0.999)


@dataclass(frozen=True)
class Counts:
    """The judge against the humans, with pass as the positive class, and the rest of the run."""

    tp: int
    fp: int
    fn: int
    tn: int
    run_size: int
    run_passes: int

    def __post_init__(self) -> None:
        for part in fields(self):
            object.__setattr__(self, part.name, whole_number(getattr(self, part.name), part.name))
        if self.run_passes > self.run_size:
            raise InputError(
                f"{self.run_passes:,} passes is more than the run's {self.run_size:,} items.",
                "run_passes",
            )

    @property
    def cells(self) -> tuple[int, int, int, int]:
        return self.tp, self.fp, self.fn, self.tn

    @property
    def run(self) -> tuple[int, int]:
        return self.run_size, self.run_passes

    @property
    def labels(self) -> int:
        return sum(self.cells)

    @property
    def good(self) -> int:
        return self.tp + self.fn

    @property
    def bad(self) -> int:
        return self.fp + self.tn

    @property
    def labelled_passes(self) -> int:
        """The labelled items that the judge passed."""
        return self.tp + self.fp

    @property
    def labelled_fails(self) -> int:
        return self.fn + self.tn

    @property
    def run_fails(self) -> int:
        return self.run_size - self.run_passes


def whole_number(value: object, field: str) -> int:
    if isinstance(value, bool) or not isinstance(value, Real) or value % 1 != 0:
        raise InputError("Give a whole number of items.", field)
    count = int(cast(SupportsInt, value))
    if count < 0:
        raise InputError("A count cannot be negative.", field)
    if count > MAX_COUNT:
        raise InputError(f"A count can be at most {MAX_COUNT:,}.", field)
    return count


def fraction(value: object, field: str, within: tuple[float, float] = (0, 1)) -> float:
    low, high = within
    if isinstance(value, bool) or not isinstance(value, Real) or value < low or not value <= high:
        raise InputError(
            f"Give a value from {low:g} to {high:g} ({100 * low:g}% to {100 * high:g}%).", field
        )
    return float(value)


def confidence_level(value: object) -> float:
    return fraction(value, "confidence", CONFIDENCE_RANGE)
