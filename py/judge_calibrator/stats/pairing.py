"""How far the errors in systems' corrected rates move together, where they share clusters."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from judge_calibrator.stats.binomial import Floats, z_value
from judge_calibrator.stats.clusters import Indexes, totals
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.gaps import Pairing


class Sample(NamedTuple):
    """One system's items. `worst` and `best` are their labels, if unsure ones fail or pass."""

    design: Design
    cluster: Indexes
    """Numbered alike for every system."""
    worst: Floats
    best: Floats


def pairing(samples: Sequence[Sample], confidence: float) -> Pairing:
    samples = [one._replace(design=one.design.by_size) for one in samples]
    system = np.repeat(np.arange(len(samples)), [len(one.cluster) for one in samples])
    cluster = np.concatenate([one.cluster for one in samples])
    clusters = int(cluster.max()) + 1
    best = np.concatenate([_influence(one.design, one.best) for one in samples])
    covariance, squares = [], []
    for one in samples:
        errors = totals(one.cluster, _influence(one.design, one.worst), clusters)
        others = totals(one.cluster, _influence(one.design, one.best))
        covariance.append(totals(system, errors[cluster] * best))
        # Nothing shows that systems fare alike in a stratum without labels.
        strata = one.design.strata
        unseen = strata.mass[strata.labels == 0].sum() / strata.mass.sum()
        apart = (unseen / 2 / z_value(confidence)) ** 2
        squares.append((errors @ errors + apart, others @ others + apart))
    measured = np.array(covariance)
    # Systems that agree on every label so far can still differ, so imagine that a few did.
    weight = np.array([_label_weight(one.design) for one in samples])
    imagined = z_value(confidence) ** 2 / 4 * np.outer(weight, weight)
    doubted = np.maximum(measured - imagined, np.minimum(measured, 0))
    spread = np.sqrt(np.outer(*np.array(squares).T) + 1e-30)
    return Pairing(measured / spread, doubted / spread)


def _influence(design: Design, passed: Floats) -> Floats:
    """Each item's part in the error of the post-stratified rate."""
    strata, at = design.strata, design.label_positions
    stratum, weight = strata.of_cell[design.cell[at]], strata.label_weight[design.cell[at]]
    means = totals(stratum, weight * passed[at], len(strata.mass)) / strata.mass
    means[strata.labels == 0] = passed[at].mean()
    group = np.zeros_like(means, np.intp) if strata.group is None else strata.group
    centre = totals(group, strata.mass * means)[group] / totals(group, strata.mass)[group]
    influence = ((means - centre)[strata.of_cell] * design.item_weight)[design.cell]
    influence[at] += weight * (passed[at] - means[stratum])
    return influence / len(influence)


def _label_weight(design: Design) -> float:
    """The share of the rate that rests on a typical label."""
    weights, labels = design.strata.label_weight, design.cell_labels
    return float(weights**2 @ labels / (weights @ labels)) / len(design.cell)
