"""The whole loop on a fresh run: draw, label, draw again by those labels, and report."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from judge_calibrator.api.sample import FLOOR, new_record
from judge_calibrator.data import Groups
from judge_calibrator.data.model import MISSING, Ratings
from judge_calibrator.labelling.batch import draw_batch
from judge_calibrator.labelling.run import Run
from judge_calibrator.questions.rate import headline
from judge_calibrator.read import read_columns
from judge_calibrator.study.settings import Settings
from judge_calibrator.study.study import Study
from validity.rows_replay import seeded, setting
from validity.standard import SIMULATION_ERRORS, assert_meets_standard

RUN_SIZE = 3000
MOST_BIAS = 0.2
"""In the point's own standard deviations. This much costs half a point of coverage."""


@dataclass(frozen=True)
class Source:
    """A file in which every item's human label is known. Its rate is the truth."""

    name: str
    human: np.ndarray
    columns: dict
    roles: dict
    cluster: np.ndarray | None = field(default=None, repr=False)

    @cached_property
    def _members(self):
        sizes = np.bincount(self.cluster)
        return np.argsort(self.cluster, kind="stable"), np.cumsum(sizes) - sizes, sizes

    def run(self, rng, size):
        """About `size` items drawn with replacement: their columns, roles and human labels."""
        if self.cluster is None:
            index, added = rng.integers(0, len(self.human), size), {}
        else:
            order, starts, sizes = self._members
            chosen = rng.integers(0, len(sizes), round(size / sizes.mean()))
            starts, sizes = starts[chosen], sizes[chosen]
            cluster = np.repeat(np.arange(len(chosen)), sizes)
            index = order[np.arange(len(cluster)) + (starts - np.cumsum(sizes) + sizes)[cluster]]
            added = {"cluster": cluster}
        columns = {name: values[index] for name, values in self.columns.items()} | added
        return columns, self.roles | {name: name for name in added}, self.human[index]


def loop(columns, roles, human, batches, seed):
    """The pass rate after `batches`, each an allocation and a size.

    This skips only the writing and reading of sheets; a test holds it equal to the public calls.
    """
    record = new_record(roles, (), None, "")
    run = Run(read_columns(columns, "run"), record)
    labels = np.full(len(human), MISSING, np.int8)
    for allocation, size in batches:
        record = draw_batch(run, record, labels, size, seed, allocation, FLOOR)
        labels[record.batches[-1].rows] = human[record.batches[-1].rows]
    items = replace(run.items, human=Ratings(labels.astype(np.int16), labels, None))
    settings = Settings("random", drawn_here=True)
    if record.allocation != "uniform":
        strata = run.strata(record.allocation, record.cuts)
        items = replace(items, stratum=Groups(strata.codes[run.unit], strata.names))
        settings = replace(settings, sampling="stratified")
    study = Study.of(items, settings)
    return headline.corrected_rate(study, study.design)


def replays(source, rng, size, batches, draws):
    """The point and the bounds, by draw."""
    found = [loop(*source.run(rng, size), batches, int(rng.integers(2**31))) for _ in range(draws)]
    return np.array([(one.value, one.low, one.high) for one in found])


def assert_loop_is_valid(title, cases, draws, max_width_ratio):
    """Each case is a source and its batches. Widths are against an interval that knows the
    point's true error."""
    settings, biases = [], {}
    for source, batches in cases:
        name, truth = f"{source.name}: {batches}", source.human.mean()
        found = replays(source, seeded(name), RUN_SIZE, batches, draws)
        per_unit = 1 if source.cluster is None else len(source.cluster) / (source.cluster.max() + 1)
        units = sum(size for _, size in batches) / per_unit
        settings.append(setting(name, truth, found, min(truth, 1 - truth) * units < 1))
        biases[name] = found[:, 0].mean() - truth, found[:, 0].std()
    points = 100 * np.array([bias for bias, _ in biases.values()])
    print(f"\nBias in points: mean {points.mean():+.2f}, largest {max(points, key=abs):+.2f}")
    assert_meets_standard(title, settings, max_width_ratio)
    for name, (bias, spread) in biases.items():
        assert abs(bias) <= spread * (MOST_BIAS + SIMULATION_ERRORS / draws**0.5), name
