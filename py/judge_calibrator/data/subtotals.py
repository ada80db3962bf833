"""Signs that some totals count the items of others again."""

from functools import cached_property
from itertools import filterfalse

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.data import cues
from judge_calibrator.data.cells import Cells
from judge_calibrator.data.codes import Codes, Mask, bound, combine, compact
from judge_calibrator.data.counts import counts_in, first_place
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.keys import exact_key, meant_codes
from judge_calibrator.spellings import number_in, quote
from judge_calibrator.stats.arrays import Indexes
from judge_calibrator.stats.clusters import totals
from judge_calibrator.stats.randomness import random_keys

_EVERY = cues.NOTHING | {"all", "(all)", "any", "*", "total", "subtotal", "grand total", "overall"}
"""What a subtotal has in a column that it sums over."""
_LEAST_SHARE = 1 / 64
"""Of all that the rows count, the subtotals over one column hold more, even in a CUBE."""
_TELLING_ROWS, _TELLING_ITEMS = 4, 100


def counted_again(cells: Cells, home: Codes) -> str | None:
    """The sign, as a sentence. `home` holds the rows that are no known copies."""
    found = _Totals(cells, home)
    if not (found.count > 1).any():
        return None
    return found.subtotals() or found.second_grouping() or found.repeats()


class _Totals:
    def __init__(self, cells: Cells, home: Codes) -> None:
        rows = self._rows = cells.rows
        self._cells, pick = cells, rows.one("count")
        # As saved: the labelled items may have been taken out since, and some rows with them.
        files = [*{*rows.holding(np.isin(np.arange(rows.size), home))} & pick.where.keys()]
        self._at = rows.of_tables(sorted(files)) if files else home[:0]
        self.count = counts_in(rows, pick)[self._at]
        self._file = np.searchsorted(rows.starts, self._at, "right")
        self._columns = rows.columns_besides([pick])
        self._seeds = {one.name: seed for seed, one in enumerate(self._columns, 2)}

    def subtotals(self) -> str | None:
        """Rows that leave a column open, each with the sum of the rows that fill it."""
        ways = [self._columns]
        if len(words := [*filterfalse(self._may_be_a_figure, self._columns)]) < len(self._columns):
            ways.append(words)
        for columns in ways:
            whole = sum(map(self._hashes, columns), random_keys(bound(self._file), 0)[self._file])
            for pick in (pick for pick in columns if self._open[pick.name].any()):
                is_open, group = self._open[pick.name], _numbered(whole - self._hashes(pick))
                held, opened = (totals(group, self.count * of)[group] for of in (1, is_open))
                sums = is_open & (self.count > 1) & (2 * self.count == held)
                sums &= opened < held
                are_covered = (2 * opened >= held)[self.count > 1].all()
                if are_covered and self.count[sums].sum() >= _LEAST_SHARE * self.count.sum():
                    return (
                        f"The count in {self._place(sums)} is the sum of the rows that differ "
                        f"from it only under {quote(pick.name)}."
                    )
        return None

    def second_grouping(self) -> str | None:
        """Rows that fill other columns than the rest, and have as many items of each verdict."""
        if not self._cells.judges.codes:
            return None
        rows, verdict = self._rows, self._cells.judges.gist(self._cells.judges.codes[0][self._at])
        weight = random_keys(bound(verdict + 1), 1)[verdict + 1] * self.count.astype(np.uint64)
        groupings = rows.columns_besides([rows.one("count"), *rows.judges, *rows.human_side])
        has = [rows.within(pick.where)[self._at] for pick in self._columns]
        fills = [self._open[pick.name] for pick in groupings]
        for marks in filter(None, (has, fills)):
            part = compact(combine([mark.astype(np.int8) for mark in marks]))[0].astype(np.intp)
            held = np.zeros(bound(part), np.uint64)
            np.add.at(held, part, weight)
            alike = _numbered(held)
            again = (totals(alike)[alike] > 1) & (totals(part, self.count) > _TELLING_ITEMS)
            if again.any():
                first, second = np.flatnonzero(alike == alike[again.argmax()])[:2]
                return (
                    f"The totals like {self._place(part == first)} hold as many items of each "
                    f"verdict as those like {self._place(part == second)}."
                )
        return None

    def repeats(self) -> str | None:
        """Totals by day may be equal here and there, but not all of them equally often."""
        row = sum(map(self._hashes, self._columns), self.count.astype(np.uint64))
        row += random_keys(bound(self._file), 0)[self._file]
        uses = np.unique(row[self.count > 1], return_counts=True)[1]
        if len(uses) < _TELLING_ROWS or not 1 < uses.min() == uses.max():
            return None
        return f"Every total, such as {self._place(self.count > 1)}, is there {uses[0]:,} times."

    @cached_property
    def _open(self) -> dict[str, Mask]:
        found = {}
        for pick in self._columns:
            key = exact_key(self._rows, pick)
            says_every = [name.lower() in _EVERY for name in key.names]
            found[pick.name] = np.array([*says_every, True])[key.codes[self._at]]
        return found

    def _hashes(self, pick: Pick) -> NDArray[np.uint64]:
        """Their sum over any columns tells rows apart, and a column can be taken out of it."""
        codes = meant_codes(self._rows, pick)[self._at] + 1
        return random_keys(bound(codes), self._seeds[pick.name])[codes]

    def _may_be_a_figure(self, pick: Pick) -> bool:
        """Such as an average or GROUPING(), in which a subtotal differs from its rows."""
        sides = (*self._rows.judges, *self._rows.human_side)
        cells = filter(None, self._rows.cells(pick, self._at[self.count > 1][:_TELLING_ITEMS]))
        return all(one.name != pick.name for one in sides) and not any(
            np.isnan(number_in(cell, True)) for cell in cells
        )

    def _place(self, marked: Mask) -> str:
        return first_place(self._rows, np.isin(np.arange(self._rows.size), self._at[marked][:1]))


def _numbered(hashes: NDArray[np.uint64]) -> Indexes:
    return np.unique(hashes, return_inverse=True)[1]
