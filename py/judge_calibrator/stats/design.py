"""A two-phase sampling design: every item has a verdict, and a subsample has a label."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.frozen import frozen
from judge_calibrator.stats.arrays import Codes, Flags, Floats, Indexes
from judge_calibrator.stats.clusters import are_clumped, counts_at, renumber, tally, times, totals
from judge_calibrator.stats.sizes import size_limits

_Scalar = TypeVar("_Scalar", bound=np.generic)

_THIN = 5
"""A cell that expects fewer labels than this is no stratum of its own."""
_HEAVY_SHARE = 0.05
_HEAVY_LABEL = 2
"""A cell is heavy with this share of the rate, if its labels outweigh others' by this factor."""


class Strata(NamedTuple):
    of_cell: Indexes
    items: Floats
    labels: Floats
    mass: Floats
    """Each stratum's weight, in items: its size, unless shares were given."""
    label_weight: Floats
    """By cell: how much of its stratum's mass one label stands for."""
    group: Indexes | None
    """Each stratum's group, where the groups' shares are known and not estimated."""


@frozen
class Design:
    """Some of a file's items. A cell is one verdict within one group.

    Functions take a design with arrays over the *whole* file, and pick its items themselves.
    """

    rows: Indexes | slice
    cell: Indexes
    labelled: Flags
    cluster: Indexes | None
    """Numbered within this design. None where no two of its items share one."""
    count: Floats | None
    """How many items each row stands for, if not one. They share its cluster, if there are any."""
    file_units: Codes | None
    """Over the whole file: the numbers by which fits know that they share a cluster."""
    reweighted: bool
    verdicts: int
    inclusion: Floats
    """The probability of a label. By cell, over the whole file, as are the next two."""
    file_items: Floats
    share_weight: Floats | None
    size_limits: tuple[int, ...] = ()
    """Where cells are cut by cluster size, the largest size in each class but the last."""
    joins_groups: bool = False
    """Whether the groups only weight the labels, and so all cells of one verdict are joined."""

    @staticmethod
    def of(
        labelled: Flags,
        verdict: Codes,
        *,
        group: Codes | None = None,
        cluster: Codes | None = None,
        count: Floats | None = None,
        units: Codes | None = None,
        shares: Floats | None = None,
        rates: Floats | None = None,
        by_verdict: bool = False,
        reweighted: bool = False,
    ) -> "Design":
        """Describe a whole file. Every array but `shares` has one entry per item.

        `labelled` includes unsure labels. A negative `verdict` is unscored. `group` numbers each
        system × sampling group from 0, and `shares` gives each one's positive share of production,
        on any scale. `rates` are each group's chance of a label, where that is known. Otherwise
        `by_verdict` says that the draw's rate may differ between a group's verdicts.
        `reweighted` says that agreement describes the run, not the labelled items as counted.
        `units` are those of a larger file that this is part of.
        """
        verdicts = int(verdict.max(initial=0)) + 2
        cell = np.maximum(verdict, -1).astype(np.intp) + 1
        groups = 1
        if group is not None:
            groups = int(group.max(initial=0)) + 1
            cell += group.astype(np.intp) * verdicts
        items = totals(cell, count, groups * verdicts)
        labels = totals(cell[labelled], counts_at(count, labelled), groups * verdicts)

        def by_group(counts: Floats) -> Floats:
            return np.repeat(counts.reshape(groups, verdicts).sum(axis=1), verdicts)

        group_items = np.maximum(by_group(items), 1)
        rate = labels / np.maximum(items, 1) if by_verdict else by_group(labels) / group_items
        rate = rate if rates is None else np.repeat(rates[:groups], verdicts)
        weight = None if shares is None else np.repeat(shares[:groups], verdicts) / group_items
        clusters = None if cluster is None else _renumbered(cluster.astype(np.intp), count)
        units = cluster if units is None else units
        return Design(
            slice(None),
            cell,
            labelled,
            clusters,
            count,
            units,
            reweighted,
            verdicts,
            rate,
            items,
            weight,
        )

    @cached_property
    def size(self) -> int:
        return len(self.cell) if self.count is None else round(self.count.sum())

    @cached_property
    def units(self) -> Indexes | None:
        """Each item's cluster, or else itself. Counted rows share nothing but their clusters."""
        if self.file_units is not None:
            return self.take(self.file_units).astype(np.intp, copy=False)
        if self.count is not None:
            return None
        return np.arange(len(self.cell)) if isinstance(self.rows, slice) else self.rows

    def take(self, values: NDArray[_Scalar]) -> NDArray[_Scalar]:
        return values[self.rows]

    def tally(self, values: Flags | Floats) -> float:
        """The sum over items of a value that each of the design's rows has."""
        return tally(values, self.count)

    def subset(self, keep: Flags) -> "Design":
        return self._part(np.flatnonzero(self.take(keep)))

    def split(self, codes: Codes, count: int) -> list["Design"]:
        """One design for each code from 0 to `count` − 1, such as slices or systems."""
        return self._split(self.take(codes), count)

    def groups(self) -> list["Design"]:
        count = len(self.file_items) // self.verdicts
        return [self] if count == 1 else self._split(self.cell // self.verdicts, count)

    def cut(self, part: Codes, parts: int) -> "Design":
        """Cell c as the cells from c·`parts` on. The draw's strata and rates stand."""
        cell = self.cell * parts + part
        file_items = totals(cell, self.count, len(self.file_items) * parts)
        file_items[::parts] += self.file_items - self.cell_items
        shares = self.share_weight
        return replace(
            self,
            cell=cell,
            verdicts=self.verdicts * parts,
            inclusion=np.repeat(self.inclusion, parts),
            file_items=file_items,
            share_weight=None if shares is None else np.repeat(shares, parts),
        )

    def crossed_with(self, marked: Flags) -> "Design":
        """With each cell cut in two, where both parts expect labels enough and have some."""
        halves = self.cut(marked.astype(np.intp), 2)
        is_ample = (halves.cell_items * halves.inclusion >= _THIN) & (halves.cell_labels > 1)
        is_cut = is_ample[::2] & is_ample[1::2]
        return self.cut((marked & is_cut[self.cell]).astype(np.intp), 2) if is_cut.any() else self

    @property
    def by_size(self) -> "Design":
        """With each cell cut by class of cluster size, or itself if one class will do."""
        return self._cut_by_size or self

    @cached_property
    def _cut_by_size(self) -> "Design | None":
        if self.cluster is None or self.size_limits or self.labelled.all():
            return None
        sizes = totals(self.cluster, self.count)
        if not (limits := size_limits(sizes)):
            return None
        cut = self.cut(np.searchsorted(limits, sizes)[self.cluster], len(limits) + 1)
        return replace(cut, size_limits=tuple(limits))

    @property
    def size_class(self) -> Indexes:
        """By cell of a design that is `by_size`."""
        return np.arange(len(self.file_items)) % (len(self.size_limits) + 1)

    @cached_property
    def label_positions(self) -> Indexes | slice:
        return slice(None) if self.labelled.all() else np.flatnonzero(self.labelled)

    @cached_property
    def labelled_clusters(self) -> int:
        """How many independent units have a label: clusters, or else items."""
        if self.cluster is None:
            return int(self.cell_labels.sum())
        return int(np.count_nonzero(totals(self.cluster[self.label_positions])))

    @property
    def row_inclusion(self) -> Floats:
        return self.inclusion[self.cell]

    @cached_property
    def has_clumped_labels(self) -> bool:
        """Whether the draw took clusters, or parts of them, and not single items."""
        if self.cluster is None:
            return False
        return are_clumped(self.cluster, self.labelled, self.row_inclusion, self.count)

    @cached_property
    def cell_items(self) -> Floats:
        return totals(self.cell, self.count, len(self.file_items))

    @cached_property
    def cell_labels(self) -> Floats:
        at = self.label_positions
        return totals(self.cell[at], counts_at(self.count, at), len(self.file_items))

    def label_totals(self, values: Floats) -> Floats:
        """By cell, the sum of a value that each labelled item has."""
        at = self.label_positions
        return totals(self.cell[at], times(values, counts_at(self.count, at)), len(self.file_items))

    @property
    def log_likelihood(self) -> float:
        """Of which items have a label, if each cell was drawn at a rate of its own."""
        counts = np.stack([self.cell_labels, self.cell_items - self.cell_labels])
        return float(
            (counts * np.log(np.maximum(counts, 1) / np.maximum(self.cell_items, 1))).sum()
        )

    @property
    def typical_label_weight(self) -> float:
        """The share of a mean that rests on one label."""
        weights = self.strata.label_weight
        return float(weights**2 @ self.cell_labels / (weights @ self.cell_labels)) / self.size

    @cached_property
    def item_weight(self) -> Floats:
        """By cell; the mean over items is 1."""
        if self.share_weight is None:
            return np.ones(len(self.file_items))
        return self.share_weight * (self.size / float(self.share_weight @ self.cell_items))

    @property
    def row_weights(self) -> Floats:
        """What the items of each row weigh together."""
        return times(self.item_weight[self.cell], self.count)

    @cached_property
    def strata(self) -> Strata:
        """Each cell, except that the thin cells of one verdict are joined.

        Their labels keep the weights of their own draws, and the rule looks only at how many
        labels a cell expects, so joining biases nothing. A heavy cell stays apart: whenever it got
        no label, cells that were labelled far more densely would speak for it.
        """
        items, labels, rate = self.cell_items, self.cell_labels, self.inclusion
        cells = np.arange(len(items))
        group = cells // self.verdicts
        present = items > 0
        has_known_shares = (
            self.share_weight is not None
            and np.array_equal(labels > 0, present)
            and np.array_equal(items, self.file_items * (totals(group, items) > 0)[group])
        )
        thin = (items * rate < _THIN) & (rate > 0) & (rate < 1) & (not has_known_shares)
        drawn = self.item_weight / np.where(rate > 0, rate, 1)
        lightest = np.where(thin & present, drawn, np.inf).reshape(-1, self.verdicts).min(axis=0)
        thin &= (items * self.item_weight < _HEAVY_SHARE * self.size) | (
            drawn <= _HEAVY_LABEL * lightest[cells % self.verdicts]
        )
        thin |= self.joins_groups & (rate > 0) & (rate < 1)
        keys = np.where(thin, cells % self.verdicts, cells + self.verdicts)
        codes, kept = renumber(keys[present], len(cells) + self.verdicts)
        of_cell = np.zeros(len(cells), dtype=np.intp)
        of_cell[present] = codes
        mass = totals(of_cell, items * self.item_weight)
        seen = totals(of_cell, labels * drawn)
        scale = mass / np.where(seen > 0, seen, 1)
        return Strata(
            of_cell,
            totals(of_cell, items),
            totals(of_cell, labels),
            mass,
            np.where(labels > 0, scale[of_cell], 0) * drawn,
            kept // self.verdicts - 1 if has_known_shares else None,
        )

    def _split(self, codes: Codes, count: int) -> list["Design"]:
        # NumPy sorts 16-bit integers in linear time.
        order = np.argsort(codes.astype(np.uint16) if count <= 2**16 else codes, kind="stable")
        ends = np.cumsum(np.bincount(codes, minlength=count))
        return [self._part(positions) for positions in np.split(order, ends[:-1])]

    def _part(self, positions: Indexes) -> "Design":
        count = counts_at(self.count, positions)
        return replace(
            self,
            rows=positions if isinstance(self.rows, slice) else self.rows[positions],
            cell=self.cell[positions],
            labelled=self.labelled[positions],
            count=count,
            cluster=None if self.cluster is None else _renumbered(self.cluster[positions], count),
        )


def _renumbered(cluster: Indexes, count: Floats | None) -> Indexes | None:
    """None where no two items share a cluster."""
    codes, kept = renumber(cluster, int(cluster.max(initial=0)) + 1)
    return codes if len(kept) < (len(codes) if count is None else count.sum()) else None
