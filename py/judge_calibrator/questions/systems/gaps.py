"""The gap between every two systems, in whatever they were each estimated on."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, replace
from itertools import combinations, compress
from typing import NamedTuple

import numpy as np

from judge_calibrator.data.model import Groups
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.estimands import Estimand
from judge_calibrator.questions.systems import refusals
from judge_calibrator.stats import gaps as stats
from judge_calibrator.stats.arrays import Floats
from judge_calibrator.stats.contrast import Joint
from judge_calibrator.stats.differing import Outputs, Pair
from judge_calibrator.stats.fit import Fit
from judge_calibrator.stats.looks import labels_by_next_look, level_at, widening
from judge_calibrator.study.study import Study

LEVEL_WITHIN = 0.0005
"""A gap below this is written as 0.0 points."""
_MOST_SYSTEMS = 20
"""Leaving out identical items takes fits for each pair, which is too slow for more than this."""
_PARTS = ("differing", "identical")


@frozen
class Gap(Estimate):
    """The figure of `a` minus that of `b`. The intervals of all gaps hold at once."""

    _: KW_ONLY
    a: str
    """The first system."""
    b: str
    """The second."""
    low: float
    high: float
    more_labels: Figure | None
    """Roughly how many, on the two together, would tell them apart. None once they are."""


@frozen
class RefusedGap(Refusal):
    a: str
    """The first system."""
    b: str
    """The second."""


class _NextLook(NamedTuple):
    first_level: float
    look: int
    labels: float
    """So far."""

    @property
    def level(self) -> float:
        return level_at(*self)

    def more(self, at_level: float) -> float:
        """`at_level` would do at `level`, which moves as the labels grow."""
        now, total = (self.look, self.labels), self.labels + at_level

        def needed_at(labels: float) -> float:
            return total * widening(self.first_level, now, (self.look, labels)) ** 2

        return labels_by_next_look(total, needed_at) - self.labels


def between(
    fits: Mapping[str, Fit | Refusal], studies: Mapping[str, Study], estimand: Estimand
) -> tuple[list[Gap | RefusedGap], bool]:
    """Every gap between the estimand's fits, and whether systems were paired on what they share."""
    rated = {name: fit for name, fit in fits.items() if isinstance(fit, Fit)}
    joint = Joint(list(rated.values()))
    found = (
        _gaps(joint, {name: studies[name] for name in rated}, estimand) if len(rated) > 1 else {}
    )
    pairs = combinations(fits, 2)
    return [found.get(pair) or _refused(fits, *pair) for pair in pairs], joint.are_paired


def standing(figures: Mapping[str, Figure], pairs: Sequence[Gap | RefusedGap]) -> dict[str, float]:
    """The systems that have a figure, from the highest down, with the sum of each one's leads.

    It goes by the gaps, which are surer than the figures where outputs are identical.
    """
    leads = {name: 0.0 for name, one in figures.items() if isinstance(one, Estimate)}
    for gap in pairs:
        if isinstance(gap, Gap):
            leads[gap.a] += gap.value
            leads[gap.b] -= gap.value
    return {name: leads[name] for name in sorted(leads, key=lambda name: -round(leads[name], 9))}


def _gaps(
    joint: Joint, studies: Mapping[str, Study], estimand: Estimand
) -> dict[tuple[str, str], Gap]:
    items = {name: study.items for name, study in studies.items()}
    settings = next(iter(studies.values())).settings
    labels, sizes = np.array([(one.labels, one.size) for one in items.values()], np.float64).T
    first_level = stats.pair_confidence(settings.confidence, len(items))
    level = level_at(first_level, settings.look, labels.sum())
    later = _NextLook(first_level, settings.look + 1, float(labels.sum()))
    weights = stats.differences(len(items))
    found = joint.intervals(weights, level)
    ahead_first = np.where(found.value[:, None] > 0, weights, -weights)
    needed = stats.labels_to_tell(joint, ahead_first, labels, sizes, later.level)
    columns = (*found, joint.least(ahead_first), needed, (weights != 0) @ (sizes - labels))
    gaps = {}
    for (a, b), row in zip(combinations(items, 2), np.stack(columns, 1).tolist(), strict=True):
        value, low, high, least, more, left = row
        advice = (
            _more_labels(abs(value), least, later.more(more), left) if low <= 0 <= high else None
        )
        gaps[a, b] = Gap(value, low=low, high=high, a=a, b=b, more_labels=advice)
    outputs = {name: own for name, study in studies.items() if (own := _outputs(study))}
    for a, b in combinations(outputs, 2) if len(outputs) <= _MOST_SYSTEMS else ():
        pair, both = Pair(outputs[a], outputs[b]), (studies[a], studies[b])
        gaps[a, b] = _where_they_differ(gaps[a, b], pair, both, estimand, level, later)
    return gaps


def _outputs(study: Study) -> Outputs | None:
    twins, units = study.items.twins, study.design.units
    if twins is None or units is None:
        return None
    return Outputs(twins, units, study.design.row_weights)


def _where_they_differ(
    gap: Gap,
    pair: Pair,
    studies: Sequence[Study],
    estimand: Estimand,
    level: float,
    later: _NextLook,
) -> Gap:
    """The gap without the noise of identical items."""
    if not pair.identical[0].any() or studies[0].draw.method.is_case_control:
        return gap
    of_run, is_used = studies[0].is_of_run, pair.weights != 0
    a, b = (
        estimand.by(study, Groups(same.astype(np.int32), _PARTS))
        for study, same in zip(studies, pair.identical, strict=True)
    )
    parts = a.get(_PARTS[0]), b.get(_PARTS[0]), a[_PARTS[1]]
    fits = [part for part in compress(parts, is_used) if isinstance(part, Fit)]
    if not fits or len(fits) < is_used.sum():
        outcome = estimand.outcome(studies[0])
        assert not isinstance(outcome, Refusal)
        most = pair.widest(level, of_run) * (outcome.high - outcome.low)
        return _within(gap, most, any(pair.shares))
    joint, weights = Joint(fits), pair.weights[None, is_used]
    means = np.array([part.value if isinstance(part, Fit) else fits[0].value for part in parts])
    value, low, high = map(float, pair.interval(means, joint, level, of_run))
    advice = None
    if low <= 0 <= high:
        ahead_first = weights if value > 0 else -weights
        labels, sizes = _sizes(pair, studies)[:, is_used]
        needed = stats.labels_to_tell(joint, ahead_first, labels, sizes, later.level)[0]
        # Further labels are taken to fall on the differing items as often as these did.
        each = max(1, sum(study.items.labels_given for study in studies) / labels.sum())
        least, left = joint.least(ahead_first)[0], (sizes - labels).sum()
        advice = _more_labels(
            abs(value), least, later.more(float(each * needed)), float(each * left)
        )
    return replace(gap, value=value, low=low, high=high, more_labels=advice)


def _within(gap: Gap, most: float, any_differ: bool) -> Gap:
    """Where a part has no label, the gap over all items is cut to what the rest leaves possible."""
    if not any_differ:
        return replace(gap, value=0.0, low=0 - most, high=most, more_labels=refusals.IDENTICAL)
    if abs(gap.value) > most:  # Then it is the noise of the identical items.
        gap = replace(gap, value=0.0, low=-most, high=most)
    low, high = max(gap.low, -most), min(gap.high, most)
    return replace(
        gap, low=low, high=high, more_labels=refusals.UNSEEN if low <= 0 <= high else None
    )


def _sizes(pair: Pair, studies: Sequence[Study]) -> Floats:
    """The labels, and then the items, behind each of the pair's three means."""
    (a, b), (in_a, in_b) = (study.items for study in studies), pair.identical
    parts = (a, ~in_a), (b, ~in_b), (a, in_a)
    return np.array([(one.tally(one.labelled, at), one.tally(at)) for one, at in parts], float).T


def _more_labels(lead: float, least: float, needed: float, unlabelled: float) -> Figure:
    if least < -1e-12:
        return refusals.SETTLE_FIRST
    if lead < LEVEL_WITHIN:
        return refusals.TOO_CLOSE
    more = max(1, math.ceil(needed))
    return Estimate(more, note=refusals.OUTGROWN * (more > unlabelled))


def _refused(fits: Mapping[str, Fit | Refusal], a: str, b: str) -> RefusedGap:
    name, why = next((name, fit) for name in (a, b) if isinstance(fit := fits[name], Refusal))
    reason = why.reason if fits[a] == fits[b] else refusals.of_system(name, why)
    return RefusedGap(why.refused, reason, a, b)
