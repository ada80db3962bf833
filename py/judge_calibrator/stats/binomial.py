"""Intervals and tests for proportions, without NumPy."""

import math
from functools import lru_cache
from statistics import NormalDist
from typing import Any, NamedTuple

_NORMAL_FROM = 1000
"""The standard deviation of a count from which the normal limit is as good as exact."""
Number = Any
"""A float or an array of floats. Code that keeps to operators serves both, and plain floats
are twenty times faster than NumPy's scalars."""


class Interval(NamedTuple):
    value: Number
    low: Number
    high: Number


@lru_cache(maxsize=64)
def z_value(confidence: float) -> float:
    return NormalDist().inv_cdf(0.5 + confidence / 2)


def wilson(successes: Number, trials: Number, confidence: float) -> Interval:
    """Wilson's score interval (JASA, 1927). It broadcasts over arrays."""
    z = z_value(confidence)
    rate = successes / trials
    centre = (successes + z * z / 2) / (trials + z * z)
    reach = z * (trials * rate * (1 - rate) + z * z / 4) ** 0.5 / (trials + z * z)
    # Rounding must not keep a bound from 0 or 1.
    return Interval(
        rate, (centre - reach) * (rate > 0), (centre + reach) * (rate < 1) + (rate >= 1)
    )


def wilson_trials(rate: float, width: float, confidence: float) -> float:
    """How many trials make Wilson's interval around `rate` this wide."""
    z_squared = z_value(confidence) ** 2
    spread = 2 * rate * (1 - rate)
    root = math.sqrt(spread**2 + width**2 * (1 - 2 * spread))
    return z_squared * ((spread + root) / width**2 - 1)


def same_rate_p_value(successes_a: int, trials_a: int, successes_b: int, trials_b: int) -> float:
    """Fisher's exact test, two-sided by doubling the smaller tail: valid at any count."""
    # NumPy's integers would overflow below.
    trials_a, trials_b, successes = int(trials_a), int(trials_b), int(successes_a + successes_b)
    total = trials_a + trials_b
    share = successes / total
    variance = share * (1 - share) * trials_a * trials_b / max(total - 1, 1)
    if variance > _NORMAL_FROM**2:
        distance = max(0.0, abs(successes_a - trials_a * share) - 0.5)
        return math.erfc(distance / math.sqrt(2 * variance))
    # The hypergeometric terms, relative to the mode's, out to where they no longer count.
    mode, spare = (trials_a + 1) * (successes + 1) // (total + 2), trials_b - successes
    k, term, above = mode, 1.0, []
    while term > 1e-40:
        above.append(term := term * (successes - k) * (trials_a - k) / ((k + 1) * (spare + k + 1)))
        k += 1
    k, term, below = mode, 1.0, []
    while term > 1e-40:
        below.append(term := term * k * (spare + k) / ((successes - k + 1) * (trials_a - k + 1)))
        k -= 1
    terms, seen = [*below[::-1], 1.0, *above], int(successes_a) - k
    if not 0 <= seen < len(terms):
        return 0.0
    return min(1.0, 2 * min(sum(terms[: seen + 1]), sum(terms[seen:])) / sum(terms))


def effective_trials(rate: float, bound: float, confidence: float) -> float:
    """How many trials put Wilson's bound here. One, where the rate has no room to move."""
    if abs(rate - bound) < 1e-9:
        return 1.0
    return max(1e-3, z_value(confidence) ** 2 * bound * (1 - bound) / (rate - bound) ** 2)
