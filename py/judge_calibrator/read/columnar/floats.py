"""A great many floats, spelled as `scalars.spell` does each, in a fifth of the time."""

import msgspec
import numpy as np

from judge_calibrator.read import scalars
from judge_calibrator.read.cells import Cells

# Between these, msgspec and Python both write a float with no exponent.
_SMALLEST, _LARGEST = 1e-4, 1e6
_TENS = np.array([float(10**power) for power in range(13)])


def spelled(cells: Cells, dtype: str) -> list[str]:
    sizes = cells.ends - cells.starts
    floats = np.where(sizes > 0, cells.words(sizes, 1).view(dtype)[:, 0], np.nan)
    doubles = floats.astype(np.float64)
    usual = (abs(doubles) > _SMALLEST) & (abs(doubles) < _LARGEST)
    if floats.itemsize < doubles.itemsize:
        # The fewest decimals that give the narrow float back.
        open_rows = np.flatnonzero(usual)
        for ten in _TENS:
            rounded = np.rint(doubles[open_rows] * ten) / ten
            same = rounded.astype(floats.dtype) == floats[open_rows]
            doubles[open_rows[same]] = rounded[same]
            open_rows = open_rows[~same]
    written = msgspec.json.encode(doubles.tolist()).decode()
    texts = f"{written[1:-1]},".replace(".0,", ",").split(",")[:-1]
    for row in np.flatnonzero(~usual).tolist():
        texts[row] = scalars.spell(floats[row])
    return texts
