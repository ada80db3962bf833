"""Giving an item the label of its twin, in a way that leaves the draw a fair one.

Each rule here looks at which items have a label, and never at what the labels say.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from judge_calibrator.data.alignment import verdict_of
from judge_calibrator.data.codes import bound, combine, compact, first_of
from judge_calibrator.data.model import BLANK_NAME, Dataset, Groups, Items
from judge_calibrator.frozen import frozen
from judge_calibrator.stats import twins as stats
from judge_calibrator.stats.arrays import Codes, Flags, Indexes
from judge_calibrator.study import picked
from judge_calibrator.study.settings import Settings

_MOST_UNSEEN = 0.01
"""Strata may be expected to leave this share of the items in one that has no label."""
_MOST_SIZES = 4
"""More strata than this cost more precision than the copies bring."""


def with_shared_labels(dataset: Dataset, settings: Settings) -> Dataset:
    criteria = {
        name: items if items.twins is None else _Sharing(items, settings).shared()
        for name, items in dataset.criteria.items()
    }
    return replace(dataset, criteria=criteria)


@frozen
class _Sharing:
    items: Items
    settings: Settings

    def shared(self) -> Items:
        items, sampling = self.items, self.settings.sampling
        if not self._takers.any():
            return items
        stands_for_run = sampling.is_uniform or sampling.is_weighted or sampling.is_case_control
        assert items.ids
        rest = ~self._picked
        drawn = self._sets[rest], items.labelled[rest]
        if not (stands_for_run and rest.any()) or stats.are_whole(items.ids.codes[rest], *drawn):
            return self._copied(self._takers)
        # Of rows drawn singly, one with twins had several chances of a label.
        if strata := self._strata():
            return replace(self._copied(self._takers), stratum=strata)
        is_by_row = stats.are_drawn_by_row(*drawn, self._cells[rest], self._kinds[rest])
        takers = self._takers & self._picked if is_by_row else self._takers
        return self._copied(takers) if takers.any() else items

    @cached_property
    def _picked(self) -> Flags:
        return picked.marked_by(self.items, self.settings.options.get("picked"))

    @cached_property
    def _sets(self) -> Indexes:
        """A label that was picked for tuning, or as a challenge, stays on its side of a split."""
        twins, split = self.items.twins, self.items.split
        assert twins is not None
        return compact(combine([twins, split.codes]) if split else twins)[0].astype(np.intp)

    @cached_property
    def _giver(self) -> Codes:
        """For each item, the first of its set that has a label, or ABSENT."""
        at = np.flatnonzero(self.items.labelled)
        return first_of(self._sets[at], at, bound(self._sets))[self._sets]

    @cached_property
    def _takers(self) -> Flags:
        return (self._giver >= 0) & ~self.items.labelled

    def _copied(self, takers: Flags) -> Items:
        items = self.items
        source = np.where(takers, self._giver, np.arange(len(takers)))
        return replace(
            items,
            human=items.human.take(source),
            disputes=items.disputes and items.disputes.take(source),
            copied=takers if items.copied is None else takers | items.copied,
        )

    @cached_property
    def _kinds(self) -> Indexes:
        """What the draw went by, apart from the system."""
        items, sampling = self.items, self.settings.sampling
        parts: list[Codes] = [items.stratum.codes if items.stratum else np.zeros_like(self._sets)]
        if sampling.is_by_verdict:
            parts.append(verdict_of(items))
        return compact(combine([*parts, self._picked.astype(np.intp)]))[0].astype(np.intp)

    @cached_property
    def _cells(self) -> Indexes:
        """Rows of one cell had the same chance of being drawn."""
        system = self.items.system
        return combine([self._kinds, system.codes]).astype(np.intp) if system else self._kinds

    def _strata(self) -> Groups | None:
        """By the size of an item's set. None where the labels are too few to fill them."""
        items, sets, settings = self.items, self._sets, self.settings
        own = items.stratum
        if settings.shares or settings.sampling.is_case_control:
            return None
        if BLANK_NAME in own.names if own else settings.sampling.is_stratified and not items.system:
            return None  # The audit must still see that groups are lacking.
        sizes = np.bincount(sets)[sets]
        is_mixed = stats.distinct_within(sets, self._kinds)[sets] > 1
        classes, used, _ = compact(2 * sizes + is_mixed)
        unseen = stats.expected_unseen(sets, items.labelled, self._cells, classes.astype(np.intp))
        if len(np.unique(used // 2)) > _MOST_SIZES or unseen > _MOST_UNSEEN:
            return None
        names = [_name(*divmod(code, 2)) for code in used.tolist()]
        if not own:
            return Groups(classes, names)
        codes, kept, _ = compact(own.codes * np.int32(len(names)) + classes)
        pairs = (divmod(code, len(names)) for code in kept.tolist())
        return Groups(codes, [f"{own.names[one]} · {names[other]}" for one, other in pairs])


def _name(size: int, is_mixed: int) -> str:
    name = f"{size} identical responses" if size > 1 else "unique response"
    return name + ", drawn at different rates" * is_mixed
