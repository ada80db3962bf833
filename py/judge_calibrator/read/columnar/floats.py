"""A great many floats, read as `scalars` reads each, in a fraction of the time."""

import msgspec
import numpy as np
from numpy.typing import NDArray

from judge_calibrator.read import scalars
from judge_calibrator.read.cells import Cells, spell_value

_TENS = [float(10**power) for power in range(13)]


def numbers(cells: Cells, dtype: str) -> NDArray[np.float64]:
    """A narrow float has the fewest decimals that give it back. A blank is NaN."""
    sizes = cells.ends - cells.starts
    floats = np.where(sizes > 0, cells.words(sizes, 1).view(dtype)[:, 0], np.nan)
    doubles = floats.astype(np.float64)
    if floats.itemsize < doubles.itemsize:
        usual = _is_usual(doubles) & (floats.itemsize == 4)
        for row in np.flatnonzero(~usual & (sizes > 0) & (doubles != 0)).tolist():
            doubles[row] = scalars.widened(floats[row])
        open_rows = np.flatnonzero(usual)
        for ten in _TENS:
            rounded = np.rint(doubles[open_rows] * ten) / ten
            same = rounded.astype(floats.dtype) == floats[open_rows]
            doubles[open_rows[same]] = rounded[same]
            open_rows = open_rows[~same]
    return doubles


def spelled(cells: Cells, dtype: str) -> list[str]:
    doubles = numbers(cells, dtype)
    written = msgspec.json.encode(doubles.tolist()).decode()
    texts = f"{written[1:-1]},".replace(".0,", ",").split(",")[:-1]
    for row in np.flatnonzero(~_is_usual(doubles)).tolist():
        texts[row] = spell_value(float(doubles[row]))
    return texts


def _is_usual(doubles: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Neither msgspec nor Python writes these with an exponent, and 32 bits hold their units."""
    return (abs(doubles) > 1e-4) & (abs(doubles) < 1e6)
