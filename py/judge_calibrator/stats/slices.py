"""Which slices differ from the rest, judged from the intervals that their chart already shows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from judge_calibrator.stats.binomial import (
    Interval,
    effective_trials,
    same_rate_p_value,
    wilson_trials,
)

_EXACT = 0.001
"""The width that stands for none, in a fixed run, since Fisher's test takes a finite count."""


class SliceFigures(NamedTuple):
    """One statistic over the slices of one column."""

    intervals: Sequence[Interval | None]
    sizes: Sequence[float]
    """What each slice weighs in "the rest": its items for a rate, its labels for agreement."""
    lowest: float = 0.0
    """The least that the statistic can be: −1 for kappa."""


def differing_slices(figures: Sequence[SliceFigures], confidence: float) -> list[list[int]]:
    """For each figure and slice: 1 if it is above the rest, −1 if below, 0 if it cannot be told.

    The intervals are at `confidence`. Pass every figure of a report at once: the chance of any
    false flag among them all is then about 1 − `confidence` at most (Bonferroni).
    """
    tests = [_tests(figure, confidence) for figure in figures]
    # With two slices, both tests are the same one.
    count = sum(1 if len(found) == 2 else len(found) for found in tests)
    flags = [[0] * len(figure.intervals) for figure in figures]
    for row, found in zip(flags, tests, strict=True):
        for index, (direction, p_value) in found.items():
            row[index] = direction if p_value * count < 1 - confidence else 0
    return flags


def _tests(figure: SliceFigures, confidence: float) -> dict[int, tuple[int, float]]:
    """Fisher's test of each slice against the others, on the counts that their intervals imply."""
    shown = {index: part for index, part in enumerate(figure.intervals) if part is not None}
    if len(shown) < 2:
        return {}
    parts = (np.array(list(shown.values())) - figure.lowest) / (1 - figure.lowest)
    parts = np.clip(parts, 0, 1)
    sizes = np.array([figure.sizes[index] for index in shown], dtype=np.float64)
    trials = np.array([_trials(Interval(*part), confidence) for part in parts.tolist()])
    tests = {}
    for position, index in enumerate(shown):
        weights = np.where(np.arange(len(sizes)) == position, 0, sizes)
        weights /= weights.sum()
        value, rest = float(parts[position, 0]), float(weights @ parts[:, 0])
        above = value > rest
        own = max(1, round(trials[position, 0 if above else 1]))
        others = max(1, round(1 / float(weights**2 @ (1 / trials[:, 1 if above else 0]))))
        p_value = same_rate_p_value(round(own * value), own, round(others * rest), others)
        tests[index] = (1 if above else -1, p_value)
    return tests


def _trials(interval: Interval, confidence: float) -> list[float]:
    """The trials behind each bound, going by the whole width where a bound has no room."""
    value, low, high = interval
    by_width = max(1e-3, wilson_trials(value, high - low or _EXACT, confidence))
    return [
        by_width if abs(value - bound) < 1e-9 else effective_trials(value, bound, confidence)
        for bound in (low, high)
    ]
