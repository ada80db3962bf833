"""Quasi-Monte Carlo replications of a labelled sample and its run. NaN marks no answer."""

from typing import NamedTuple

import numpy as np

from judge_calibrator.stats import corrections
from judge_calibrator.stats.arrays import Floats
from judge_calibrator.stats.binomial import Interval, z_value
from judge_calibrator.stats.exact import quantiles
from judge_calibrator.stats.planning import guessed_strata

# The real root of x⁵ = x + 1. Multiples of its powers fill four dimensions more evenly than
# random numbers do, and are the same everywhere.
_SPACING = 1.1673039782614187


class Replications(NamedTuple):
    """The six counts, each with an entry for every replication."""

    tp: Floats
    fp: Floats
    fn: Floats
    tn: Floats
    run_size: Floats
    run_passes: Floats


def replicate(
    rates: tuple[float, float, float], labels: int, run_size: int, times: int
) -> Replications:
    """Random labels and a run, given the true rate, sensitivity and specificity."""
    uniforms = (0.5 + np.outer(_SPACING ** -np.arange(1.0, 5), np.arange(1, times + 1))) % 1
    passed, failed = guessed_strata(1, *rates)
    size = np.full(times, float(run_size))
    judge_passes = quantiles(np.full(times, float(labels)), passed.size, uniforms[0])
    tp = quantiles(judge_passes, passed.rate, uniforms[1])
    fn = quantiles(labels - judge_passes, failed.rate, uniforms[2])
    run_passes = quantiles(size, passed.size, uniforms[3])
    return Replications(tp, judge_passes - tp, fn, labels - judge_passes - fn, size, run_passes)


def plain_ppi(counts: Replications, confidence: float) -> Interval:
    return _where_in_range(corrections.plain_ppi(*counts), confidence)


def rogan_gladen(counts: Replications, confidence: float) -> Interval:
    informative = np.where(counts.tp * counts.tn > counts.fp * counts.fn, counts, np.nan)
    return _where_in_range(corrections.rogan_gladen(*informative), confidence)


def _where_in_range(found: corrections.Correction, confidence: float) -> Interval:
    answered = (found.value >= 0) & (found.value <= 1) & (found.variance > 0)
    rate = np.where(answered, found.value, np.nan)
    reach = z_value(confidence) * found.standard_error
    return Interval(rate, np.maximum(rate - reach, 0), np.minimum(rate + reach, 1))
