"""The calculator's estimators on many imagined labelling rounds at once. NaN marks no answer."""

from typing import NamedTuple

import numpy as np

from judge_calibrator.stats.binomial import Floats, Interval, wilson, z_value
from judge_calibrator.stats.exact import quantiles
from judge_calibrator.stats.planning import guessed_piles

# The real root of x⁵ = x + 1. Multiples of its powers fill four dimensions more evenly than
# random numbers do, and are the same everywhere.
_SPACING = 1.1673039782614187


class Rounds(NamedTuple):
    tp: Floats
    fp: Floats
    fn: Floats
    tn: Floats
    run_size: Floats
    run_passes: Floats


def imagine(guesses: tuple[float, float, float], labels: int, run_size: int, rounds: int) -> Rounds:
    """Random labels and a run, given the true rate, sensitivity and specificity."""
    uniforms = (0.5 + np.outer(_SPACING ** -np.arange(1.0, 5), np.arange(1, rounds + 1))) % 1
    passed, failed = guessed_piles(1, *guesses)
    size = np.full(rounds, float(run_size))
    judge_passes = quantiles(np.full(rounds, float(labels)), passed.size, uniforms[0])
    tp = quantiles(judge_passes, passed.rate, uniforms[1])
    fn = quantiles(labels - judge_passes, failed.rate, uniforms[2])
    run_passes = quantiles(size, passed.size, uniforms[3])
    return Rounds(tp, judge_passes - tp, fn, labels - judge_passes - fn, size, run_passes)


def proportions(successes: Floats, trials: int, confidence: float) -> Interval:
    distinct, row = np.unique(successes, return_inverse=True)
    return Interval(*np.array([wilson(k, trials, confidence) for k in distinct.tolist()])[row].T)


def plain_ppi(rounds: Rounds, confidence: float) -> Interval:
    """`corrections.plain_ppi` in floats."""
    tp, fp, fn, tn, size, passes = rounds
    labels = tp + fp + fn + tn
    judged, bias = passes / size, (fp - fn) / labels
    variance = ((fp + fn) / labels - bias**2) / (labels - 1) + judged * (1 - judged) / (size - 1)
    return _where_in_range(judged - bias, variance, confidence)


def rogan_gladen(rounds: Rounds, confidence: float) -> Interval:
    """`corrections.rogan_gladen` in floats."""
    tp, fp, fn, tn, size, passes = rounds
    usable = np.where(tp * tn > fp * fn, 1, np.nan)
    good, bad = (tp + fn) * usable, (tn + fp) * usable
    judged, hits, false_hits = passes / size, tp / good, fp / bad
    rate = (judged - false_hits) / (hits - false_hits)
    variance = (
        judged * (1 - judged) / size
        + rate**2 * hits * (1 - hits) / good
        + (1 - rate) ** 2 * false_hits * (1 - false_hits) / bad
    )
    return _where_in_range(rate, variance / (hits - false_hits) ** 2, confidence)


def _where_in_range(rate: Floats, variance: Floats, confidence: float) -> Interval:
    rate = np.where((abs(rate - 0.5) <= 0.5 + 1e-14) & (variance > 0), rate, np.nan)
    reach = z_value(confidence) * np.sqrt(abs(variance))
    return Interval(rate, np.maximum(rate - reach, 0), np.minimum(rate + reach, 1))
