"""A column of labels or verdicts, with the number that each of its cells spells."""

from collections.abc import Sequence
from math import nan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.data.codes import Codes
from judge_calibrator.read.cells import Column
from judge_calibrator.spellings import number_in


class Spelled(NamedTuple):
    codes: Codes
    """For each row of one file, its place in `cells`."""
    cells: Sequence[str]
    numbers: NDArray[np.float64]
    """For each cell, or NaN."""
    unclear: frozenset[int] = frozenset()
    """The places of cells whose text gives no one verdict."""

    @staticmethod
    def of(column: Column, decimal_comma: bool) -> "Spelled":
        cells = column.values
        # Python is slow to find that a sentence is no number.
        found = [nan if " " in cell else number_in(cell, decimal_comma) for cell in cells]
        numbers = np.array(found, np.float64)
        return Spelled(column.codes, cells, _without_float_noise(numbers))

    @property
    def words(self) -> list[int]:
        """The places of the cells that are no numbers."""
        return list(np.flatnonzero(np.isnan(self.numbers)).tolist())


Parts = dict[int, Spelled]
"""One chosen column, by the index of each table that has it."""


def _without_float_noise(numbers: NDArray[np.float64]) -> NDArray[np.float64]:
    """A sum such as 1.0000000000000002 is the short number that it stands for."""
    short = np.clip(numbers, -1e9, 1e9).round(6)
    return np.where(np.abs(numbers - short) <= 1e-13 * np.abs(short), short, numbers)
