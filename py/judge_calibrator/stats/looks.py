"""The level at which to decide, when a growing set of labels is checked again and again.

The first look keeps its level. All later ones together cross the boundary about as often as it
does, or less. docs/deciding.md gives the method, and tests/validity/tables/looks.py its errors.
"""

import math
from collections.abc import Callable

from judge_calibrator.stats.binomial import Interval, effective_trials, z_value

# The boundary's constants were set by simulation.
_SLOPE, _LIFT = 1.3, 3.3
"""The least z² under continuous checking, from that of the first look."""
_LOWEST_AT, _FLAT, _RISE = 250, 0.7, 2.5
"""Where in labels z² is least, over how much of their logarithm, and how fast it rises beyond."""
_SKEW = 3
"""What z² gains towards a bound of 0 or 1, where the first look takes most of the error."""
_OVERSHOOT = 0.583
"""Siegmund's constant: checking in steps misses crossings, as if the boundary were this many
standard deviations of a step further out."""
_SPENT = 0.4
"""Of the first look's error: what Bonferroni's rule may share out among all later ones."""
_LARGEST_Z = 7.0
"""Beyond this a level rounds to 1."""
_HALVINGS, _ROUNDS = 40, 6


def level_at(level: float, look: int, labels: float) -> float:
    """The level of the intervals at this look, which has `labels` in all. It rises with `look`."""
    if look == 1:
        return level
    away = math.hypot(_FLAT, math.log(max(labels, 1) / _LOWEST_AT)) - _FLAT
    continuous = math.sqrt(_SLOPE * z_value(level) ** 2 + _LIFT + _RISE * away)
    found = math.erf(min(continuous - _OVERSHOOT / math.sqrt(look), _LARGEST_Z) / math.sqrt(2))
    if labels <= _LOWEST_AT:
        return found
    # Many labels in few looks leave unspent what dense early looks would have taken.
    return min(found, 1 - _SPENT * (1 - level) / (look * (look - 1)))


def widening(level: float, then: tuple[int, float], now: tuple[int, float]) -> float:
    """The ratio of the margins that the same data has at two looks, each given with its labels."""
    return z_value(level_at(level, *now)) / z_value(level_at(level, *then))


def labels_by_next_look(have: float, needed_at: Callable[[float], float]) -> float:
    """The fixed point of `needed_at`, since the next look's level depends on its own labels."""
    for _ in range(_ROUNDS):
        have = needed_at(have)
    return have


def allowing_for_skew(share: Interval, level: float) -> Interval:
    """A share's score interval at a later look, widened on the side that faces 0 or 1.

    Far out, a count of rare events has a heavier upper tail than the score test supposes. The
    likelihood ratio, on the same effective number of trials, does not share that fault.
    """
    value, low, high = share
    low, mirrored = _towards_zero(value, low, level), _towards_zero(1 - value, 1 - high, level)
    return Interval(value, low, 1 - mirrored if mirrored < 1 - high else high)


def cost_of_skew(value: float, bar: float, level: float) -> float:
    """How many times more labels `allowing_for_skew` takes to tell this share from the bar."""
    if bar > value:
        value, bar = 1 - value, 1 - bar
    if not _faces_zero(value, bar):
        return 1.0
    trials = _trials_to_reject(value, bar, z_value(level) ** 2)
    return max(1.0, trials / effective_trials(value, bar, level))


def _faces_zero(value: float, bound: float) -> bool:
    return 0 < bound < min(value - 1e-6, 0.5) and value < 1


def _trials_to_reject(value: float, rate: float, z_squared: float) -> float:
    deviance = value * math.log(value / rate) + (1 - value) * math.log((1 - value) / (1 - rate))
    return (z_squared + _SKEW * (1 - 2 * rate)) / (2 * deviance)


def _towards_zero(value: float, bound: float, level: float) -> float:
    if not _faces_zero(value, bound):
        return bound
    trials, z_squared = effective_trials(value, bound, level), z_value(level) ** 2
    rejected, kept = 0.0, bound
    for _ in range(_HALVINGS):
        rate = (rejected + kept) / 2
        if trials > _trials_to_reject(value, rate, z_squared):
            rejected = rate
        else:
            kept = rate
    return kept
