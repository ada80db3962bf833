"""A draw by doubt: each unit's chance of a label follows how hard that label is to predict.

Each batch raises the chances of some bands of doubt, and lowers none. So the units that have
reached one chance are a uniform draw at that rate, whichever batches took them.
"""

import base64
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_calibrator import stored
from judge_calibrator.data.codes import distinct
from judge_calibrator.labelling.record import KIND, Batch
from judge_calibrator.labelling.run import Run
from judge_calibrator.stats.arrays import Floats, Indexes
from judge_calibrator.stats.randomness import random_keys

_WEIGHTS = np.array([1.0, 0.7, 0.48, 0.32])
"""Each band's chance against the first's. Rarer labels would each weigh too much."""
_LEAST_VARIANCE = 0.015
_GROWTH = 2
"""The bands are drawn up afresh whenever the labels have grown this many times."""
Bands = NDArray[np.uint8]


class Chances(NamedTuple):
    of_unit: Floats
    bands: Bands | None
    """The newest."""
    banded_at: int
    """How many labels there were then."""

    @staticmethod
    def after(batches: Sequence[Batch], run: Run) -> "Chances":
        size = len(run.unit_sizes)
        chances, bands, banded_at, labels = np.zeros(size), None, 0, 0
        for batch in batches:
            if batch.bands:
                bands, banded_at = _unpacked(batch.bands, size), labels
            if bands is None:
                chances += len(distinct(run.unit[np.isin(run.rows, batch.rows)])) / size
            elif bands.max() < len(batch.chances):
                chances = np.maximum(chances, np.take(batch.chances, bands))
            else:
                raise stored.damaged(KIND)
            labels += len(batch.rows)
        return Chances(chances, bands, banded_at)

    def are_stale(self, labels: int) -> bool:
        return self.bands is None or labels >= max(_GROWTH * self.banded_at, 1)

    @property
    def rates(self) -> list[float]:
        rates: list[float] = distinct(self.of_unit)[::-1].tolist()
        return rates


def bands_of(variance: Floats) -> Bands:
    """Neyman's allocation goes by the standard deviation, here to the nearest of a few weights."""
    spread = np.sqrt((variance + _LEAST_VARIANCE) / (0.25 + _LEAST_VARIANCE))
    return np.digitize(spread, np.sqrt(_WEIGHTS[1:] * _WEIGHTS[:-1])).astype(np.uint8)


def further(
    chances: Floats, bands: Bands, free: Indexes, count: int, seed: int
) -> tuple[Indexes, list[float]]:
    """The next units, and the chance that each band has then reached."""
    luck = (random_keys(len(chances), seed)[free] >> np.uint64(11)) / 2.0**53
    # A unit is drawn once its band's chance passes its own number, which is past its chance so far.
    turn = (chances[free] + luck * (1 - chances[free])) / _WEIGHTS[bands[free]]
    order = np.argsort(turn, kind="stable")
    reached = turn[order[count]] if count < len(free) else np.inf
    return free[order[:count]], np.minimum(1, reached * _WEIGHTS).tolist()


def packed(bands: Bands) -> str:
    return base64.b64encode(zlib.compress(bands.tobytes())).decode()


def _unpacked(text: str, size: int) -> Bands:
    try:
        found = zlib.decompressobj().decompress(base64.b64decode(text), size + 1)
    except (ValueError, zlib.error):
        raise stored.damaged(KIND) from None
    if len(found) != size:
        raise stored.damaged(KIND)
    return np.frombuffer(found, np.uint8)
