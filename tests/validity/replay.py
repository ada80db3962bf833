"""Draw runs from a file whose labels are all known, and report on them as a user would.

Columns are named for their roles. Further judges, raters and lengths add an underscore and a name.
"""

import csv
import io
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

import numpy as np

import judge_calibrator as jc
from validity.standard import Labels

ROLES = (
    *("human", "cluster", "system", "stratum", "slice", "swapped", "id", "probe", "criterion"),
    *("response", "text", "feature"),
)
REPEATED_ROLES = ("judge", "rater", "length")
ABSENT = jc.Refusal("absent", "The report has no such figure.")


def seeded(*names):
    """Each setting has its own draws, so that their simulation errors average out."""
    return np.random.default_rng(crc32(repr(names).encode()))


def roles(columns):
    several = {role: [n for n in columns if n.split("_")[0] == role] for role in REPEATED_ROLES}
    return {n: n for n in ROLES if n in columns} | {k: v for k, v in several.items() if v}


def report(columns, **keywords):
    return jc.report(columns, **roles(columns) | {"sampling": "random"} | keywords)


def read(found, *path):
    """The part of a result that attributes, keys and indexes lead to, or the refusal on the way."""
    for step in path:
        if isinstance(found, jc.Refusal):
            break
        if isinstance(step, int):
            found = found[step] if found else None
        else:
            found = found.get(step) if isinstance(found, Mapping) else getattr(found, step)
        found = ABSENT if found is None else found
    return found


def is_set(found, *path):
    flag = read(found, *path)
    return not isinstance(flag, jc.Refusal) and bool(flag)


def hidden(values, labelled):
    return np.where(labelled, values, "" if values.dtype.kind == "U" else np.nan)


@dataclass(frozen=True)
class Source:
    """A file in which every item is labelled. Its own figures are the truth."""

    columns: dict
    cluster: np.ndarray | None = None
    """Codes from 0. A replay draws these whole."""
    keywords: dict = field(default_factory=dict)

    def __getitem__(self, name):
        return self.columns[name]

    def plus(self, **columns):
        return replace(self, columns=self.columns | columns)

    def without(self, column):
        return replace(self, columns={n: x for n, x in self.columns.items() if n != column})

    def where(self, kept):
        cluster = None if self.cluster is None else _codes(self.cluster[kept])
        return Source({name: x[kept] for name, x in self.columns.items()}, cluster, self.keywords)

    @cached_property
    def rate(self):
        return self["human"].mean()

    @cached_property
    def _members(self):
        sizes = np.bincount(self.cluster)
        return np.argsort(self.cluster, kind="stable"), np.cumsum(sizes) - sizes, sizes

    @cached_property
    def _rarer(self):
        """The share of the labels outside the commonest class."""
        said = next(x for name, x in self.columns.items() if name.startswith(("human", "rater")))
        return 1 - np.bincount(_codes(said)).max() / len(said)

    def run(self, rng, units):
        """The columns of this many items, or clusters, drawn with replacement."""
        if self.cluster is None:
            index, added = rng.integers(0, len(self["judge"]), units), {}
        else:
            order, starts, sizes = self._members
            chosen = rng.integers(0, len(sizes), units)
            starts, sizes = starts[chosen], sizes[chosen]
            cluster = np.repeat(np.arange(units), sizes)
            index = order[np.arange(len(cluster)) + (starts - np.cumsum(sizes) + sizes)[cluster]]
            added = {"cluster": cluster} | ({"id": cluster} if "response" in self.columns else {})
        return {name: values[index] for name, values in self.columns.items()} | added

    def replays(self, rng, draws, plan, **keywords):
        """Each draw's report and labels. A plan is a run's units, and then `choose`'s arguments."""
        for _ in range(draws):
            columns, labels = self.draw(rng, *plan)
            yield report(columns, **self.drawn(columns, plan[1]) | keywords), labels

    def draw(self, rng, units, how, count=0):
        columns = self.run(rng, units)
        labelled = self.choose(rng, columns, how, count)
        for name in columns:
            if name.startswith(("human", "rater")):
                columns[name] = hidden(columns[name], labelled)
        return columns, self._labels(columns, labelled)

    def drawn(self, columns, how):
        """The keywords that say truly how the labels were chosen."""
        if how in ("by-verdict", "by-both"):
            return self.keywords | {"sampling": "by-verdict"}
        if how == "by-group" and "stratum" in columns:
            return self.keywords | {"sampling": "stratified"}
        return self.keywords

    def choose(self, rng, columns, how, count):
        """Label "all", or `count` "units" or "rows" at random, or `count` rows evenly "by-verdict",
        "by-group" or "by-both". Each distinct response is labelled once, in `count` "prompts" or
        as one of `count` "answers"."""
        said = columns["judge"]
        labelled, cell = np.zeros(len(said), bool), np.zeros(len(said), int)
        if how in ("all", "units"):
            return (columns.get("cluster", np.arange(len(said))) < count) | (how == "all")
        if how in ("prompts", "answers"):
            answer = columns["id"] * (columns["response"].max() + 1) + columns["response"]
            first = np.unique(answer, return_index=True)[1]
            in_prompts = first[columns["id"][first] < count]
            labelled[in_prompts if how == "prompts" else rng.permutation(first)[:count]] = True
            return labelled
        if how in ("by-verdict", "by-both"):
            bar = self.keywords.get("judge_pass_from", self.keywords.get("pass_from"))
            cell = _codes(said if bar is None else np.where(np.isnan(said), np.nan, said >= bar))
        if how in ("by-group", "by-both"):
            cell += (cell.max() + 1) * _codes(columns.get("system", columns.get("stratum")))
        for code in (cells := np.unique(cell)):
            labelled[rng.permutation(np.flatnonzero(cell == code))[: count // len(cells)]] = True
        return labelled

    def _labels(self, columns, labelled):
        units = np.unique(columns.get("cluster", np.arange(len(labelled)))[labelled])
        return Labels(labelled.sum(), len(units) * self._rarer)

    def loop(self, rng, units, batches):
        columns = self.run(rng, units)
        result, labelled = loop(rng, columns, batches, **self.keywords)
        return result, self._labels(columns, labelled)


def loop(rng, columns, batches, **keywords):
    """Draw, label, draw again by those labels, and report. A batch is an allocation and a size.

    With `criteria`, the labels of each are in the column of its name.
    """
    truth = {f"label: {name}": name for name in keywords.get("criteria", ())} or {"label": "human"}
    run = {name: x for name, x in columns.items() if name not in truth.values()}
    labelled = np.zeros(len(run["judge"]), bool)
    given, seed = [run | {"place": np.arange(len(labelled))}], int(rng.integers(2**31))
    keywords = ({} if "criteria" in keywords else roles(run)) | keywords | {"show": "place"}
    with TemporaryDirectory() as folder:
        for at, (allocation, size) in enumerate(batches):
            drawn = jc.sample(given, size=size, seed=seed, allocate=allocation, **keywords)
            rows = csv.DictReader(io.StringIO(drawn.sheet_csv().removeprefix("\ufeff")))
            places = {row["item"]: int(row["place"]) for row in rows}
            labelled[list(places.values())] = True
            lines = [
                [item, *(("fail", "pass")[int(columns[name][at])] for name in truth.values())]
                for item, at in places.items()
            ]
            sheet, record = Path(folder, f"sheet-{at}.csv"), Path(folder, f"draw-{at}.json")
            sheet.write_text("\n".join(map(",".join, [["item", *truth], *lines])), "utf-8")
            record.write_text(drawn.record_json(), "utf-8")
            given, keywords = [*given, sheet, record], {}
        return jc.report(given), labelled


def _codes(values):
    return np.unique(values, return_inverse=True)[1]
