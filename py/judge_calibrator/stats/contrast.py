"""Linear contrasts of fits, recovered from each fit's own interval and their correlations.

This is MOVER (Zou and Donner, Statistics in Medicine, 2008). For the difference of two fully
labelled, independent proportions it is Newcombe's hybrid score interval (1998).
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from judge_calibrator.frozen import frozen
from judge_calibrator.stats.arrays import Floats, Indexes
from judge_calibrator.stats.binomial import Interval, Number, z_value
from judge_calibrator.stats.clusters import are_clumped, totals
from judge_calibrator.stats.fit import Fit


def contrast(fits: Sequence[Fit], weights: ArrayLike) -> Fit:
    """Σ weight × fit, allowing for the clusters or items that the fits share."""
    joint, row = Joint(fits), np.array([weights], np.float64)
    return Fit(
        float(row[0] @ [fit.value for fit in fits]),
        lambda level: Interval(*(float(end[0]) for end in joint.intervals(row, level))),
    )


@frozen
class Joint:
    """Several fits, of which many contrasts are wanted. Each is a row of `weights`."""

    fits: Sequence[Fit]

    @cached_property
    def are_paired(self) -> bool:
        """Whether any two rest on one cluster or item."""
        units = [own for fit in self.fits if (own := _units(fit.extremes[0])) is not None]
        parts = [one for fit in self.fits if (one := fit.extremes[0].influence) and one.of_run]
        if 0 < len(parts) == len(units):
            # Of a fixed run, estimates err together only as far as their labels were drawn so.
            drawn = ((one.design.labelled, one.design.row_inclusion) for one in parts)
            if not are_clumped(
                np.concatenate(units), *map(np.concatenate, zip(*drawn, strict=True))
            ):
                return False
        seen = np.zeros(max((int(own.max()) + 1 for own in units), default=0), np.bool_)
        for own in units:
            if seen[own].any():
                return True
            seen[own] = True
        return False

    def intervals(self, weights: Floats, level: float) -> Interval:
        value, low, high = np.array([fit.interval(level) for fit in self._settled]).T
        measured, doubted = self._correlations(level)

        def lower(weights: Floats) -> Floats:
            worst = self._at_worst(weights)
            lead, reaches = worst @ value, worst * np.where(worst > 0, value - low, high - value)
            seen, wary = (lead - _combined(reaches, each) for each in (measured, doubted))
            # A wider gap than the one seen takes more items that differ, so its variance is larger.
            bound: Floats = np.where(np.abs(wary) > np.abs(lead), wary, seen)
            return bound

        return Interval(
            weights @ [fit.value for fit in self.fits], lower(weights), -lower(-weights)
        )

    def least(self, weights: Floats) -> Floats:
        """Each contrast's point, with the unsure labels settled against it."""
        point: Floats = self._at_worst(weights) @ [fit.value for fit in self._settled]
        return point

    def census_reach(self, weights: Floats, items: Floats, level: float) -> Floats:
        """For means over this many items: the lower margin that is left once all have a label."""
        errors = np.array([fit.spread for fit in self._settled])
        errors[self._places] /= np.sqrt(items)[:, None]
        reaches = self._at_worst(weights) * errors * z_value(level)
        return _combined(reaches, self._correlations(level)[0])

    @cached_property
    def _settled(self) -> list[Fit]:
        return [one for fit in self.fits for one in fit.settled or [fit]]

    @cached_property
    def _places(self) -> Indexes:
        """Fits × 2: where each one's least and greatest fit stand in `_settled`."""
        is_unsure = np.array([fit.settled is not None for fit in self.fits])
        last = np.cumsum(1 + is_unsure) - 1
        return np.stack([last - is_unsure, last], axis=1)

    def _at_worst(self, weights: Floats) -> Floats:
        worst = np.zeros((len(weights), len(self._settled)))
        worst[:, self._places[:, 0]] += np.maximum(weights, 0)
        worst[:, self._places[:, 1]] += np.minimum(weights, 0)
        return worst

    @cached_property
    def _covariance(self) -> Floats:
        """Of the settled fits' errors, summed by cluster. Zero for a fit without influence."""
        known = {
            at: (units, fit.influence.values)
            for at, fit in enumerate(self._settled)
            if fit.influence and (units := _units(fit)) is not None
        }
        units, errors = (np.concatenate(part) for part in zip(*known.values(), strict=True))
        owner = np.repeat(list(known), [len(own) for own, _ in known.values()])
        count, size = len(self._settled), int(units.max()) + 1
        covariance = np.zeros((count, count))
        for at, own in known.items():
            covariance[at] = totals(owner, totals(*own, size)[units] * errors, count)
        return covariance

    def _correlations(self, level: float) -> tuple[Floats | None, Floats | None]:
        """As measured, and had a few more shared labels differed. None for independent fits."""
        if not self.are_paired:
            return None, None
        z, measured = z_value(level), self._covariance
        parts = (fit.influence for fit in self._settled)
        weight, unseen = np.array([(p.label_weight, p.unseen) if p else (0, 0) for p in parts]).T
        # Fits that agree on every label so far can still differ, so add discordant pseudo-counts.
        discordant = z**2 / 4 * np.outer(weight, weight)
        doubted = np.maximum(measured - discordant, np.minimum(measured, 0))
        # Nothing shows that they fare alike in a stratum without labels.
        variance = measured.diagonal() + (unseen / 2 / z) ** 2
        spread, is_own = np.sqrt(np.outer(variance, variance) + 1e-30), np.eye(len(weight)) > 0
        return np.where(is_own, 1, measured / spread), np.where(is_own, 1, doubted / spread)


def _units(fit: Fit) -> Indexes | None:
    return fit.influence.design.units if fit.influence else None


def _combined(reaches: Floats, correlation: Floats | None) -> Floats:
    """The reach of each sum, from the signed reaches of its terms."""
    squared: Number = (reaches if correlation is None else reaches @ correlation) * reaches
    combined: Floats = np.sqrt(np.maximum(squared.sum(axis=1), 0))
    return combined
