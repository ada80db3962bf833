"""Large made-up files, from latent normal qualities."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from validity.replay import Source

ITEMS = 48_000
JUDGES = [(0.7, 0.9), (0.95, 0.9), (0.8, 0.995), (0.6, 0.1)]
"""The true pass rate and the judge's skill: its correlation with the humans."""
SINGLE = (0, 1)


@dataclass
class World:
    """`clusters` is the correlation of qualities, and of errors, within a cluster, and its size.

    A negative size gives unequal clusters of about that mean size, the larger ones worse. `apart`
    is how far the groups' qualities differ.
    """

    judge: tuple
    clusters: tuple = SINGLE
    groups: int = 1
    apart: float = 0.5

    def __post_init__(self):
        self.rng, size = np.random.default_rng(0), self.clusters[1]
        count = ITEMS // abs(size)
        sizes = np.full(count, size) if size > 0 else self.rng.geometric(-1 / size, count)
        self.cluster = np.repeat(np.arange(count), sizes)
        self.group = np.arange(len(self.cluster)) % self.groups
        quality = self.noise() + self.apart * np.linspace(1, -1, self.groups)[self.group]
        quality -= 0.15 * np.log(sizes)[self.cluster]
        self.quality = (quality - quality.mean()) / quality.std()
        self.bar = np.quantile(self.quality, 1 - self.judge[0])

    def noise(self):
        shared, own = self.rng.normal(size=(2, len(self.cluster)))
        return self.clusters[0] ** 0.5 * shared[self.cluster] + (1 - self.clusters[0]) ** 0.5 * own

    def view(self):
        """What one more judge or rater sees."""
        return self.judge[1] * self.quality + (1 - self.judge[1] ** 2) ** 0.5 * self.noise()

    def verdicts(self):
        return (self.view() > 1.05 * self.bar - 0.1 * (1 - self.judge[1])).astype(int)

    def grades(self, seen, classes):
        return 1 + np.searchsorted(ndtri(np.linspace(0, 1, classes + 1)[1:-1]) + self.bar, seen)

    def source(self, columns, group="system", **keywords):
        groups = {group: self.group} if self.groups > 1 else {}
        return Source(columns | groups, None if self.clusters == SINGLE else self.cluster, keywords)

    def pass_fail(self, group="system"):
        human = (self.quality > self.bar).astype(int)
        return self.source({"human": human, "judge": self.verdicts()}, group)

    def on_a_scale(self, classes):
        seen = {"human": self.quality, "judge": self.view()}
        columns = {name: self.grades(x, classes) for name, x in seen.items()}
        return self.source(columns, scale=f"1-{classes}", pass_from=classes // 2 + 1)

    def rated(self, classes, raters):
        """The first rater sees the quality itself, and the others see it as a judge does."""
        seen = {"rater_1": self.quality, "judge": self.view()}
        seen |= {f"rater_{at}": self.view() for at in range(2, raters + 1)}
        if classes == 2:
            return self.source({name: (x > self.bar).astype(int) for name, x in seen.items()})
        columns = {name: self.grades(x, classes) for name, x in seen.items()}
        return self.source(columns, scale=f"1-{classes}")

    def scored(self, judges=1):
        """Each score is the true chance of a pass, given what that judge saw."""
        rate, skill = self.judge
        scores = {
            name: ndtr((skill * self.view() - self.bar) / (1 - skill**2) ** 0.5).round(3)
            for name in ["judge", "judge_2", "judge_3"][:judges]
        }
        bar = float(np.quantile(scores["judge"], 1 - 0.95 * rate).round(2))
        human = (self.quality > self.bar).astype(int)
        return self.source({"human": human} | scores, judge_pass_from=bar)


def with_twins(judge, identical, systems=2, apart=0.2):
    """Each system repeats the first one's response to about this share of the prompts.

    Those are the easier ones, so a draw that favours twins reads too high.
    """
    world = World(judge, (0.5, systems), systems, apart)
    first = world.cluster * systems
    ease = 0.5 * world.quality[first] + 0.75**0.5 * world.noise()
    repeats = ease >= np.quantile(ease, 1 - identical)
    source = np.where(repeats, first, np.arange(len(first)))
    columns = {name: x[source] for name, x in world.pass_fail().columns.items()}
    return world.source(columns | {"response": world.group[source]})


def verdicts(rng, good, recall=0.95, false_acceptance=0.45):
    return (rng.random(len(good)) < np.where(good, recall, false_acceptance)).astype(int)


def cell_shares(rate, passed, caught):
    """Of tp, fp, fn and tn."""
    bad = 1 - rate
    return np.array([rate * passed, bad * (1 - caught), rate * (1 - passed), bad * caught])
