"""Several judges' verdicts put to a vote."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.stats.arrays import Codes


def majority(verdicts: Sequence[Codes]) -> NDArray[np.int16]:
    """Each item's commonest code, or −1 where the vote is tied. Negative codes cast no vote."""
    columns = np.stack(verdicts)
    winner, most = np.full(columns.shape[1], -1, np.int16), np.zeros(columns.shape[1], np.int16)
    for code in range(int(columns.max(initial=0)) + 1):
        votes = (columns == code).sum(axis=0, dtype=np.int16)
        winner = winner * (votes < most) + (votes > most) * np.int16(code) - (votes == most)
        most = np.maximum(most, votes)
    return winner
