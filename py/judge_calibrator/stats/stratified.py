"""The post-stratified pass rate and its score interval. docs/methods.md derives both."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from judge_calibrator.stats.binomial import Interval, Number, z_value

_TINY = 1e-300  # Keeps 0/0 at 0 without a branch, so floats and arrays share one code path.
_HALVINGS = 32


class Stratum(NamedTuple):
    """Items that the judge and the draw treated alike."""

    passes: Number
    fails: Number
    unlabelled: Number


def stratified_rate(strata: Sequence[Stratum], confidence: float) -> Interval:
    """The share of all items that humans would pass. Broadcasts over arrays of counts."""
    passes = sum(stratum.passes for stratum in strata)
    fails = sum(stratum.fails for stratum in strata)
    total = passes + fails + sum(stratum.unlabelled for stratum in strata)
    overall = passes / (passes + fails)
    expected_passes = sum(
        k + unlabelled * (k / (k + f + _TINY) + (k + f == 0) * overall)
        for k, f, unlabelled in strata
    )
    mirrored = [Stratum(f, k, unlabelled) for k, f, unlabelled in strata]
    return Interval(
        expected_passes / total,
        _lower_bound(strata, total, confidence),
        1 - _lower_bound(mirrored, total, confidence),
    )


def two_by_two_rate(
    tp: Number, fp: Number, fn: Number, tn: Number, size: Number, passes: Number, confidence: float
) -> Interval:
    """`stratified_rate` over the judge's two verdicts, given a run's size and passes."""
    return stratified_rate([Stratum(tp, fp, passes), Stratum(fn, tn, size - passes)], confidence)


def _lower_bound(strata: Sequence[Stratum], total: Number, confidence: float) -> Number:
    """The lowest rate that the score test keeps. A stratum with no labels counts as failing."""
    z_squared = z_value(confidence) ** 2
    estimate = sum(k + u * k / (k + f + _TINY) for k, f, u in strata) / total
    terms = [(2 * k, k + f, f, u, 4 * u * f, k + f + u) for k, f, u in strata]

    def is_rejected(rate: Number) -> Number:
        # The constrained fit, at the largest Lagrange multiplier that the test allows here.
        slack = total * (estimate - rate) / z_squared - rate + _TINY
        excess = 0.0
        for twice_passes, labelled, fails, unlabelled, cross, size in terms:
            held = labelled * slack + fails
            root = ((held - unlabelled) ** 2 + cross * (slack + 1)) ** 0.5
            fitted = twice_passes * slack / (held + unlabelled + root + _TINY)
            excess = excess + size * (fitted - rate) / (slack + fitted + 1e-30)
        return excess > 0

    bound = _last_true(is_rejected, estimate * total / (total + z_squared))
    # With one to three passes in a stratum, the normal approximation rejects too soon.
    for k, f, u in strata:
        doubted = sum(
            share * ((k > count - 1) & (k <= count)) for count, share in _poisson_doubt(confidence)
        )
        poisson_bound = estimate - doubted * (k + u * k / (k + f + _TINY)) / total
        bound = bound + (poisson_bound - bound) * (poisson_bound < bound)
    return bound


def _last_true(holds: Callable[[Number], Number], limit: Number) -> Number:
    """Bisect [0, limit] for the point where `holds` stops being true."""
    point, step = 0 * limit, limit
    for _ in range(_HALVINGS):
        step = step / 2
        point = point + step * holds(point + step)
    return point


@lru_cache(maxsize=64)
def _poisson_doubt(confidence: float) -> list[tuple[int, float]]:
    """The share of each small count that lies above its one-sided Poisson bound.

    This is how Brown, Cai and DasGupta (2001) mend Wilson's interval.
    """

    def lowest_mean(count: int) -> float:
        def is_too_rare(mean: float) -> bool:
            fewer = sum(mean**seen / math.factorial(seen) for seen in range(count))
            return math.exp(-mean) * fewer > confidence

        return float(_last_true(is_too_rare, float(count)))

    return [(count, 1 - lowest_mean(count) / count) for count in (1, 2, 3)]
