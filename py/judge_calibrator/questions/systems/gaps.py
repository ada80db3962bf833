"""The gap between every two systems, in whatever they were each estimated on."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY
from itertools import combinations

import numpy as np

from judge_calibrator.data.model import Items
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.systems import refusals
from judge_calibrator.stats import gaps as stats
from judge_calibrator.stats.contrast import Joint
from judge_calibrator.stats.fit import Fit
from judge_calibrator.stats.looks import level_at
from judge_calibrator.study.settings import Settings

LEVEL_WITHIN = 0.0005
"""A gap below this is written as 0.0 points."""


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


def between(
    fits: Mapping[str, Fit | Refusal], items: Mapping[str, Items], settings: Settings
) -> tuple[list[Gap | RefusedGap], bool]:
    """Every gap, and whether the systems were paired on what they share."""
    rated = {name: fit for name, fit in fits.items() if isinstance(fit, Fit)}
    joint = Joint(list(rated.values()))
    found = _gaps(joint, {name: items[name] for name in rated}, settings) if len(rated) > 1 else {}
    pairs = combinations(fits, 2)
    return [found.get(pair) or _refused(fits, *pair) for pair in pairs], joint.are_paired


def _gaps(
    joint: Joint, items: Mapping[str, Items], settings: Settings
) -> dict[tuple[str, str], Gap]:
    labels, sizes = np.array([(one.labels, one.size) for one in items.values()], np.float64).T
    first_level = stats.pair_confidence(settings.confidence, len(items))
    level, next_level = (level_at(first_level, settings.look + n, labels.sum()) for n in (0, 1))
    weights = stats.differences(len(items))
    found = joint.intervals(weights, level)
    ahead_first = np.where(found.value[:, None] > 0, weights, -weights)
    needed = stats.labels_to_tell(joint, ahead_first, labels, sizes, next_level)
    columns = (*found, joint.least(ahead_first), needed, (weights != 0) @ (sizes - labels))
    gaps = {}
    for (a, b), row in zip(combinations(items, 2), np.stack(columns, 1).tolist(), strict=True):
        value, low, high, least, more, left = row
        advice = _more_labels(abs(value), least, more, left) if low <= 0 <= high else None
        gaps[a, b] = Gap(value, low=low, high=high, a=a, b=b, more_labels=advice)
    return gaps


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
