"""The change in a share between two verdicts on the same items."""

import numpy as np

from judge_calibrator.stats.arrays import Floats
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.fit import Fit
from judge_calibrator.stats.weighted_table import WeightedTable

_STEPS = 4


def paired_change(design: Design, gain: Floats, member: Floats, least: int = -1) -> Fit | None:
    """Σ gain / Σ member over the labelled items, leaving out those whose gain is NaN.

    `member` is how far an item is among those asked about, which for a disputed one is a share.
    With `least` 0 no item can lose, and this is a plain share.
    For a simple sample, the interval leaves out zero where McNemar's mid-p test rejects it
    (Fagerland, Lydersen and Laake, BMC Medical Research Methodology, 2013).
    """
    gain, member = design.take(gain), design.take(member)
    positions = np.flatnonzero(design.labelled & ~np.isnan(gain))
    if not member[positions].any():
        return None
    pairs = (gain[positions] + 1j * member[positions]).round(9)
    # A whole item lost, unchanged or gained may hold the pseudo-count, whether seen or not.
    possible = np.arange(least, 2) + 1j
    found, cell = np.unique(np.append(possible, pairs), return_inverse=True)
    whole, cell = np.split(cell, [len(possible)])
    # Shares that are nearly alike are drawn as one.
    bins = (np.rint((found.real + 1) * _STEPS) * (_STEPS + 1) + np.rint(found.imag * _STEPS)) + 3
    bins[whole] = np.arange(len(possible))
    kinds = np.zeros(len(found), np.intp) if design.reweighted else None
    table = WeightedTable(design, positions, cell, len(found), kinds)
    return table.ratio(found.real, found.imag, bins.astype(np.intp))
