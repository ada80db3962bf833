"""Whether labelled and unlabelled items are spread alike over the classes of some trait."""

from typing import NamedTuple

import numpy as np

from judge_calibrator.stats.arrays import Codes, Flags, Floats, Indexes
from judge_calibrator.stats.clusters import counts_at, renumber, totals, unfolded
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.randomness import random_keys
from judge_calibrator.stats.uniformity import pooled_p_value

_SEED = 7_919_017
_WORTH_TESTING_Z = 2.5
_CONCENTRATIONS = (0.2, 1.0, 5.0, 25.0)
_CLUMPED_RATIO, _CLUMPED_SHARE = 1.5, 0.25


class Imbalance(NamedTuple):
    p_value: float
    worst: int
    """The class that is most out of proportion. With bands, it and all below it."""
    labelled_share: float
    other_share: float


def some_of_each(
    labelled: Flags, among: Indexes, count: Floats | None, labels: int, others: int
) -> Indexes:
    """The rows of at most so many labelled and other items, by chance alone, in their order."""
    sides = (among[labelled[among]], labels), (among[~labelled[among]], others)
    return np.sort(np.concatenate([_some(side, count, most) for side, most in sides]))


def _some(rows: Indexes, count: Floats | None, most: int) -> Indexes:
    if (len(rows) if count is None else count[rows].sum()) <= most:
        return unfolded(rows, count)
    if count is None:
        return rows[random_keys(len(rows), _SEED).argpartition(most)[:most]]
    # One from each equal stretch of the items, which takes no time for those passed over.
    ends = count[rows].cumsum()
    places = (np.arange(most) + random_keys(most, _SEED) / 2.0**64) * (ends[-1] / most)
    chosen: Indexes = rows[ends[:-1].searchsorted(places, "right")]
    return chosen


def may_be_by_cluster(labelled: Flags, cluster: Indexes, count: Floats | None) -> bool:
    """Whether labels keep together in clusters more than a draw of single items leaves them."""
    sizes = totals(cluster, count)
    labels = totals(cluster[labelled], counts_at(count, labelled), len(sizes))
    shared = sizes > 1
    if not labels[shared].any():
        return True
    fellows = float(labels[shared] @ ((labels - 1)[shared] / (sizes - 1)[shared]))
    rate = float(labels.sum() / sizes.sum())
    return fellows / float(labels[shared].sum()) > min(
        _CLUMPED_RATIO * rate, rate + _CLUMPED_SHARE * (1 - rate)
    )


def one_per_cluster(
    labelled: Flags, cluster: Indexes, count: Floats | None, among: Indexes
) -> Indexes:
    """An item of each cluster, by chance alone but labelled if any is."""
    keys = random_keys(len(among), _SEED + 1) >> np.uint64(1)
    if count is not None:  # The greatest of as many keys as the row has items.
        keys = ((keys / 2.0**63) ** (1 / count[among]) * 2.0**62).astype(np.uint64)
    keys[labelled[among]] |= np.uint64(1 << 63)
    best = np.zeros(int(cluster.max()) + 1, np.uint64)
    np.maximum.at(best, cluster[among], keys)
    return np.extract(keys == best[cluster[among]], among)


def imbalance(labelled: Flags, group: Codes, trait: Codes, bands: int = 0) -> Imbalance | None:
    """Test within groups, which may be labelled at any rates. Items are taken as independent.

    One test takes the classes singly, and one all together. The first `bands` classes are in
    order, and a negative class is unknown. None where there is nothing to compare.
    """
    known = trait >= 0
    labelled, trait = labelled[known], trait[known].astype(np.intp)
    group = renumber(group[known].astype(np.intp), int(group.max(initial=0)) + 1)[0]
    classes, groups = int(trait.max(initial=0)) + 1, int(group.max(initial=0)) + 1
    items, labels = (
        totals(cell, size=groups * classes).reshape(groups, classes)
        for cell in (group * classes + trait, (group * classes + trait)[labelled])
    )
    mixed = (labels.sum(axis=1) > 0) & (labels.sum(axis=1) < items.sum(axis=1))
    mixed &= np.count_nonzero(items, axis=1) > 1
    if not mixed.any():
        return None
    items, labels = items[mixed], labels[mixed]
    member = np.eye(classes)
    member[:bands, :bands] = np.triu(np.ones_like(member[:bands, :bands]))
    z = _z_scores(items, labels, member)
    worst, tests = int(np.abs(z).argmax()), 1 if classes == 2 else classes
    hits = member[trait, worst] > 0
    singly = 1.0
    if abs(z[worst]) > _WORTH_TESTING_Z:
        design = Design.of(labelled, np.zeros_like(trait), group=group)
        singly = min(1.0, tests * pooled_p_value(design, hits))
    p_value = min(1.0, 2 * min(singly, _together(items, labels)))
    return Imbalance(p_value, worst, float(hits[labelled].mean()), float(hits[~labelled].mean()))


def _z_scores(items: Floats, labels: Floats, member: Floats) -> Floats:
    """Cochran, Mantel and Haenszel's statistic for each set of classes."""
    size, drawn = items.sum(axis=1, keepdims=True), labels.sum(axis=1, keepdims=True)
    share = items @ member / size
    variance = (drawn * (size - drawn) / (size - 1) * share * (1 - share)).sum(axis=0)
    z: Floats = (labels @ member - drawn * share).sum(axis=0) / np.sqrt(variance + 1e-12)
    return z


def _together(items: Floats, labels: Floats) -> float:
    """How much likelier a fair draw makes these counts than a draw that favours some classes does.

    The favouring draw is Pólya's urn. By Markov's inequality the ratio is a p-value at any counts,
    which chi-square's is not this far into its tail.
    """
    if 2 * labels.sum() > items.sum():
        labels = items - labels
    group, kind = np.divmod(
        np.repeat(np.arange(labels.size), labels.ravel().astype(np.intp)), labels.shape[1]
    )
    cell, turn = group * labels.shape[1] + kind, np.arange(len(group))
    in_group, in_cell = turn - np.searchsorted(group, group), turn - np.searchsorted(cell, cell)
    size, own = items.sum(axis=1)[group], items[group, kind]
    fair = np.log((own - in_cell) / (size - in_group))
    urns = np.array(_CONCENTRATIONS)[:, None] * np.count_nonzero(items, axis=1)[group]
    gains = np.log((urns * own / size + in_cell) / (urns + in_group)) - fair
    by_group = np.array([totals(group, gain) for gain in gains])
    # Either all groups lean, or any one does.
    evidence = _log_mean(np.array([_log_mean(by_group.sum(axis=1)), _log_mean(by_group)]))
    return float(np.exp(-max(0.0, evidence)))


def _log_mean(logs: Floats) -> float:
    return float(np.logaddexp.reduce(logs.ravel()) - np.log(logs.size))
