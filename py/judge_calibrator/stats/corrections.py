"""Plain PPI and Rogan–Gladen. Integers give exact fractions, and arrays of floats broadcast.

Each point is one quotient of products of counts, so no check of its range hangs on rounding.
"""

import math
from fractions import Fraction
from typing import NamedTuple

from judge_calibrator.stats.binomial import Interval, Number, wilson


class Correction(NamedTuple):
    value: Number
    variance: Number

    @property
    def standard_error(self) -> Number:
        return self.variance**0.5


def _ratio(part: Number, whole: Number) -> Number:
    return Fraction(part, whole) if isinstance(part + whole, int) else part / whole


def plain_ppi(
    tp: Number, fp: Number, fn: Number, tn: Number, run_size: Number, run_passes: Number
) -> Correction:
    """Prediction-powered inference (Angelopoulos et al., 2023). Needs two labels and two items."""
    labels = tp + fp + fn + tn
    judged, rectifier = _ratio(run_passes, run_size), _ratio(fp - fn, labels)
    return Correction(
        _ratio(run_passes * labels - (fp - fn) * run_size, run_size * labels),
        (_ratio(fp + fn, labels) - rectifier**2) / (labels - 1)
        + judged * (1 - judged) / (run_size - 1),
    )


def rogan_gladen(
    tp: Number, fp: Number, fn: Number, tn: Number, run_size: Number, run_passes: Number
) -> Correction:
    """(p + specificity − 1) / J (Rogan and Gladen, 1978), with the delta method. Needs J ≠ 0."""
    good, bad, determinant = tp + fn, tn + fp, tp * tn - fp * fn
    rate = _ratio((run_passes * bad - fp * run_size) * good, determinant * run_size)
    variance = (
        _ratio(run_passes * (run_size - run_passes), run_size**3)
        + rate**2 * _ratio(tp * fn, good**3)
        + (1 - rate) ** 2 * _ratio(tn * fp, bad**3)
    )
    return Correction(rate, variance / _ratio(determinant, good * bad) ** 2)


def by_label_rate(
    tp: int, fp: int, fn: int, tn: int, run_size: int, run_passes: int, confidence: float
) -> Interval:
    """The pass rate of all items when labels were drawn within each human class.

    The run's rate is Rogan–Gladen's, which must lie in [0, 1]. Its bounds are Fieller's, with each
    proportion's variance recovered from its Wilson bounds (Donner and Zou's MOVER, 2012).
    """
    rate = float(rogan_gladen(tp, fp, fn, tn, run_size, run_passes).value)
    low = _fieller_low(
        wilson(run_passes, run_size, confidence),
        wilson(tp, tp + fn, confidence),
        wilson(fp, fp + tn, confidence),
    )
    high = 1 - _fieller_low(
        wilson(run_size - run_passes, run_size, confidence),
        wilson(tn, fp + tn, confidence),
        wilson(fn, tp + fn, confidence),
    )
    total = tp + fp + fn + tn + run_size
    return Interval(*((tp + fn + run_size * x) / total for x in (rate, low, high)))


def _fieller_low(judged: Interval, hits: Interval, false_hits: Interval) -> float:
    """The least θ at which θ·hits + (1 − θ)·false_hits can still reach the judged rate."""
    gap, j = judged.value - false_hits.value, hits.value - false_hits.value
    hits_up, false_up = (hits.high - hits.value) ** 2, (false_hits.high - false_hits.value) ** 2
    constant = gap**2 - (judged.value - judged.low) ** 2 - false_up
    if constant <= 0:
        return 0.0
    linear, square = gap * j - false_up, j**2 - hits_up - false_up
    return float(constant / (linear + math.sqrt(max(0.0, linear**2 - square * constant))))
