"""The binomial distribution itself: Clopper–Pearson, exact coverage and repeatable draws."""

import math

import numpy as np

from judge_calibrator.stats.arrays import Floats
from judge_calibrator.stats.binomial import Interval, Number, z_value

_TINY = 1e-12
_HALVINGS = 36


def wald(successes: Number, trials: int, confidence: float) -> Interval:
    """The textbook rate ± z·SE, not cut to [0, 1]."""
    rate = successes / trials
    reach = z_value(confidence) * (abs(rate * (1 - rate)) / trials) ** 0.5
    return Interval(rate, rate - reach, rate + reach)


def clopper_pearson(successes: int, trials: int, confidence: float) -> Interval:
    """The rates at which neither tail is below half of 1 − confidence (Biometrika, 1934)."""
    seen = np.array([[successes], [trials - successes]], np.float64)
    lowest, step = np.zeros(2), 1.0
    for _ in range(_HALVINGS):
        step /= 2
        counts, chances = _distribution(np.float64(trials), lowest + step)
        lowest += step * ((chances * (counts >= seen)).sum(axis=1) < (1 - confidence) / 2)
    return Interval(successes / trials, float(lowest[0]), float(1 - lowest[1]))


def exact_coverage(trials: int, rates: Floats, confidence: float) -> tuple[Floats, Floats, Floats]:
    """At each true rate, the chance that Wald's, Wilson's and Clopper–Pearson's holds it."""
    counts, chances = _distribution(np.float64(trials), rates)
    truth, tail = rates[:, None], (1 - confidence) / 2
    seen, low, high = wald(counts, trials, confidence)
    at_most = chances.cumsum(axis=1)
    holds = (
        (low <= truth) & (truth <= high),
        (seen - truth) ** 2 <= z_value(confidence) ** 2 * truth * (1 - truth) / trials,
        (at_most >= tail) & (1 - at_most + chances >= tail),
    )
    by_wald, by_wilson, by_tails = (np.minimum((chances * held).sum(axis=1), 1) for held in holds)
    return by_wald, by_wilson, by_tails


def quantiles(trials: Floats, rate: float, uniforms: Floats) -> Floats:
    """One binomial count for each pair of trials and a number in (0, 1)."""
    distinct, row = np.unique(trials, return_inverse=True)
    counts, chances = _distribution(distinct, np.float64(rate))
    # Lifting each row's cumulative chances above the row before lets one search serve them all.
    lifted = chances.cumsum(axis=1) + 2 * np.arange(len(distinct))[:, None]
    return counts.ravel()[np.searchsorted(lifted.ravel(), uniforms + 2 * row)]


def _distribution(trials: Number, rates: Number) -> tuple[Floats, Floats]:
    """A row of counts and their chances for each case, leaving out tails of about 1e-9."""
    rates = np.clip(rates, _TINY, 1 - _TINY)[..., None]
    trials = trials[..., None]
    reach = 6 * np.sqrt(trials * rates * (1 - rates)) + 8
    width = math.ceil(min(2 * reach.max() + 2, trials.max() + 1))
    counts = np.maximum(np.floor(trials * rates - reach), 0) + np.arange(width)
    weights = np.ones_like(counts)
    before = counts[:, :-1]
    weights[:, 1:] = (
        np.maximum(trials - before, 0) / (before + 1) * (rates / (1 - rates))
    ).cumprod(1)
    return counts, weights / weights.sum(axis=1, keepdims=True)
