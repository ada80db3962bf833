"""Replays for the row statistics: draw clusters from a file, whose own figures are the truth."""

from dataclasses import dataclass, fields, replace
from functools import lru_cache
from zlib import crc32

import numpy as np
from judge_calibrator.stats.rates import corrected_mean, corrected_rate
from scipy.stats import norm

from judge_calibrator.stats.agreement import agreement, pass_fail
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.raters import fleiss_kappa, krippendorff_alpha
from validity.standard import measure


@dataclass(frozen=True)
class Rows:
    """Sorted by cluster, which counts up from 0."""

    cluster: np.ndarray
    group: np.ndarray
    human: np.ndarray
    judge: np.ndarray
    score: np.ndarray
    """The human's score, between 0 and 1."""
    ratings: np.ndarray
    """Items × raters, in classes; the judge comes last."""

    def at(self, index):
        return Rows(*(getattr(self, field.name)[index] for field in fields(self)))

    def replays(self, rng, clusters, draws):
        sizes = np.bincount(self.cluster)
        starts = np.cumsum(sizes) - sizes
        for _ in range(draws):
            chosen = rng.integers(0, len(sizes), clusters)
            cluster = np.repeat(np.arange(clusters), sizes[chosen])
            offset = starts[chosen] - (np.cumsum(sizes[chosen]) - sizes[chosen])
            index = np.arange(len(cluster)) + offset[cluster]
            yield replace(self.at(index), cluster=cluster)

    def unclustered(self):
        return replace(self, cluster=np.arange(len(self.cluster)))


@lru_cache(maxsize=1)
def made_up(rate, skill, likeness=0.0, size=1, groups=1, spread=0.5, classes=5):
    """A large file from latent normal qualities.

    `skill` is the judge's correlation with the humans; `likeness` is the correlation of qualities,
    and of the judge's errors, within a cluster; `spread` is how far the groups' qualities differ.
    A negative `size` gives unequal clusters of about that mean size, the larger ones worse.
    """
    rng = np.random.default_rng(0)
    count = 120_000 // abs(size)
    sizes = np.full(count, size) if size > 0 else rng.geometric(-1 / size, count)
    cluster = np.repeat(np.arange(count), sizes)
    group = np.arange(len(cluster)) % groups

    def latent():
        shared = rng.normal(size=count)[cluster]
        return likeness**0.5 * shared + (1 - likeness) ** 0.5 * rng.normal(size=len(cluster))

    quality = latent() + spread * np.linspace(1, -1, groups)[group]
    quality -= 0.15 * np.log(sizes)[cluster]
    quality = (quality - quality.mean()) / quality.std()
    seen = [quality, *(skill * quality + (1 - skill**2) ** 0.5 * latent() for _ in range(2))]
    bar = np.quantile(quality, 1 - rate)
    cuts = norm.ppf(np.linspace(0, 1, classes + 1)[1:-1]) + bar
    ratings = np.stack([np.searchsorted(cuts, x) for x in seen], axis=1)
    human, judge = (quality > bar).astype(int), (seen[-1] > 1.05 * bar - 0.1 * (1 - skill))
    return Rows(cluster, group, human, judge.astype(int), ratings[:, 0] / (classes - 1), ratings)


def draw(rng, rows, how, count, clustered=True, shares=None):
    """Label `count` "clusters" or "rows" at random, or `count` rows evenly "by-verdict",
    "by-group" or "by-both", or "all"."""
    size = len(rows.cluster)
    by_verdict = how in ("by-verdict", "by-both")
    if how == "all":
        labelled = np.ones(size, bool)
    elif how == "clusters":
        labelled = rows.cluster < count
    else:
        cell = by_verdict * (rows.judge + 1) + 3 * rows.group * (how in ("by-group", "by-both"))
        cells = np.flatnonzero(np.bincount(cell))
        labelled = np.zeros(size, bool)
        for code in cells:
            members = np.flatnonzero(cell == code)
            take = min(len(members), count // len(cells))
            labelled[rng.choice(members, take, replace=False)] = True
    return Design.of(
        labelled,
        rows.judge,
        group=rows.group,
        cluster=rows.cluster if clustered else None,
        shares=shares,
        by_verdict=by_verdict,
        reweighted=how.startswith("by-"),
    )


def seeded(*names):
    """Each setting has its own draws, so that their simulation errors average out."""
    return np.random.default_rng(crc32(repr(names).encode()))


def setting(name, truth, intervals, rare=False):
    """The baseline is the width of a ± z·SE interval that knows the estimate's true error."""
    value, low, high = np.array([found for found in intervals if found is not None]).T
    error = np.sqrt(np.mean((value - truth) ** 2))
    return measure(name, truth, low, high, 2 * norm.ppf(0.975) * error, rare)


def rate_setting(name, file, clusters, how, count, draws, shares=None, keep=None, mean=False):
    """The corrected rate, or mean score, of the items that `keep` picks."""
    rng = seeded(name, clusters, how, count)
    intervals, labels = [], []
    for rows in file.replays(rng, clusters, draws):
        design = draw(rng, rows, how, count, shares=shares)
        design = design.subset(keep(rows)) if keep else design
        found = (
            corrected_mean(design, rows.score, 0, 1, 0.95)
            if mean
            else corrected_rate(design, rows.human, 0.95)
        )
        intervals.append(found and found.interval)
        labels.append(design.labelled_clusters)
    weights = (
        np.ones(len(file.group))
        if shares is None
        else (shares / np.bincount(file.group))[file.group]
    )
    truth = np.average(
        file.score if mean else file.human, weights=weights * (keep(file) if keep else 1)
    )
    rare = not mean and min(truth, 1 - truth) * np.mean(labels) < 1
    return setting(f"{name}, {count} {how} of {clusters}", truth, intervals, rare)


def figure_settings(name, file, clusters, how, count, draws, figures):
    """One setting for each of `figures`, which maps (design, rows) to intervals by name."""
    rng = seeded(name, clusters, how, count)
    truths = figures(draw(rng, file, "all", 0, clustered=False), file)
    found, labels = [], []
    for rows in file.replays(rng, clusters, draws):
        design = draw(rng, rows, how, count)
        found.append(figures(design, rows))
        labels.append(design.labelled_clusters)
    rare = min(file.human.mean(), 1 - file.human.mean()) * np.mean(labels) < 1
    name = f"{name}, {count} {how} of {clusters}"
    return {
        key: setting(f"{key}: {name}", truth.value, [each.get(key) for each in found], rare)
        for key, truth in truths.items()
    }


def pass_fail_figures(design, rows):
    found = pass_fail(design, rows.human, rows.judge, 0.95)
    names = ("sensitivity", "false_acceptance", "precision", "youden_j", "kappa")
    return {name: getattr(found, name)() for name in names} if found else {}


def scale_figures(design, rows):
    classes = max(3, rows.ratings.max() + 1)
    found = agreement(design, rows.ratings[:, 0], rows.ratings[:, -1], classes, 0.95)
    if not found:
        return {}
    figures = {name: getattr(found, name)() for name in ("raw", "kappa", "alpha", "spearman")}
    return figures | {"weighted_kappa": found.weighted_kappa(range(classes))}


def rater_figures(design, rows):
    """Alpha with the first rater missing for the second group."""
    design, classes = design.subset(design.labelled), max(2, rows.ratings.max() + 1)
    first, *others = rows.ratings.T
    sparse = [np.where(rows.group == 1, -1, first), *others]
    fleiss = fleiss_kappa(design, [first, *others], classes, 0.95)
    return {
        "fleiss": fleiss and fleiss.kappa,
        "nominal_alpha": krippendorff_alpha(design, sparse, classes, 0.95, ordinal=False),
        "ordinal_alpha": krippendorff_alpha(design, sparse, classes, 0.95, ordinal=True),
    }


def thinned(grid, full, every):
    """The whole grid, or for a quick run one setting in `every`."""
    return list(grid)[:: 1 if full else every]
