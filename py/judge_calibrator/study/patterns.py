"""Items that are alike in all that is known of them, and the blocks of features that they have.

Items are known by hashes of what they hold, so nothing depends on the order of the rows, or on
whether equal rows were grouped.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.data.codes import bound, combine, compact, connect, distinct, set_apart
from judge_calibrator.data.features import JUDGES, Feature
from judge_calibrator.data.model import BLANK_NAME, Groups
from judge_calibrator.data.traits import bands
from judge_calibrator.read.cells import group_keys, number
from judge_calibrator.spellings import fold
from judge_calibrator.stats.arrays import Codes, Flags, Floats, Indexes
from judge_calibrator.stats.clusters import are_clumped, totals
from judge_calibrator.stats.evenness import is_uneven
from judge_calibrator.stats.feature_blocks import Bags, Block, Indicators, Numbers, standardised
from judge_calibrator.stats.randomness import mixed, sketch_hashes
from judge_calibrator.stats.words import Words, overlap, words_of

Keys = NDArray[np.uint64]
_FEW_NAMES, _FEWEST_UNITS = 1000, 20
_CHARACTERS_READ = 6_000_000
"""Of all texts together. Each keeps its start and its end, and at least a line."""
_SHORTEST, _LONGEST = 80, 1200
_MOST_COMPARED = 4
_PSEUDO_ITEMS = 5


class Rows(NamedTuple):
    """The run's, and then any from elsewhere."""

    verdict: Codes
    features: Mapping[str, Feature]
    count: Floats
    labelled: Flags
    inclusion: Floats
    """The chance of a label. It is 1 for rows from elsewhere."""
    own: int
    """How many are the run's."""


class Sourced(NamedTuple):
    source: str
    block: Block


class Patterns:
    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.units: Codes | None = None
        """For each row, what it was drawn together with. None if items were drawn one by one."""
        self.uneven: list[str] = []
        """The sources that were left out, as they differ between labelled and other items."""
        self._numbers: list[tuple[str, Floats]] = []
        self._names: list[tuple[str, Codes, bool]] = []
        self._texts: list[tuple[str, Codes, Words]] = []
        self._keys = mixed(rows.verdict.astype(np.uint64) + np.uint64(1))
        self._add(np.arange(len(rows.verdict)) >= rows.own)
        texts = sum(one.is_text for one in rows.features.values())
        for source, values, is_text in rows.features.values():
            if not isinstance(values, Groups):
                self._add_numbers(source, values)
            elif is_text:
                self._add_texts(source, values, _CHARACTERS_READ // (texts * len(values.codes)))
            else:
                self._add_names(source, values)
        of_row, self.first = group_keys(self._keys)
        self.of_row: Indexes = of_row.astype(np.intp)
        self.keys: Keys = self._keys[self.first]
        self.verdict: Indexes = rows.verdict[self.first].astype(np.intp)

    def _add(self, keys: Codes | Flags) -> None:
        self._keys = mixed(self._keys + keys.astype(np.uint64))

    def _add_numbers(self, source: str, values: Floats) -> None:
        self._add(np.nan_to_num(values + 0.0, nan=np.pi).astype(np.float32).view(np.uint32))
        self._numbers.append((source, values))

    def _add_names(self, source: str, groups: Groups) -> None:
        """Of very many names, only those that have a label can teach anything."""
        are_few, names = len(groups.names) <= _FEW_NAMES, groups.names
        read = np.arange(len(names)) if are_few else distinct(groups.codes[self.rows.labelled])
        folded = [fold(names[at]) for at in read.tolist()]
        keys = np.zeros(len(names), np.uint64)
        keys[read] = sketch_hashes(folded) + np.uint64(1)
        codes = np.arange(len(names)) + len(read)
        codes[read] = number(folded)[0]
        blank = np.zeros(len(names), np.bool_)
        blank[read] = [name in ("", BLANK_NAME) for name in folded]
        if self._were_drawn_singly(codes[groups.codes], blank[groups.codes]):
            self._add(keys[groups.codes])
            self._names.append((source, codes[groups.codes], are_few))

    def _add_texts(self, source: str, groups: Groups, room: int) -> None:
        texts, room = (
            [t.replace("\r", "") for t in groups.names],
            min(max(room, _SHORTEST), _LONGEST),
        )
        ends = (t if len(t) <= room else f"{t[: room * 3 // 4]} {t[-room // 4 :]}" for t in texts)
        words = words_of([*ends])
        sums = np.cumsum(np.append(np.uint64(0), mixed(words.whole.tokens.astype(np.uint64))))
        keys = np.diff(sums[np.append(0, words.whole.sizes.cumsum())])
        self._were_drawn_singly(group_keys(keys)[0][groups.codes], (keys == 0)[groups.codes])
        self._add(keys[groups.codes])
        self._add_numbers(source, np.log1p([*map(len, texts)])[groups.codes])
        self._texts.append((source, groups.codes, words))

    def _were_drawn_singly(self, codes: Codes, blank: Flags) -> bool:
        """If items that share a value were labelled together, they must share their fold."""
        rows = self.rows
        if len(distinct(codes[rows.labelled & ~blank])) < _FEWEST_UNITS and not self._are_many(
            codes
        ):
            return True
        units = compact(set_apart(codes, blank))[0].astype(np.intp)
        if not are_clumped(units, rows.labelled, rows.inclusion, rows.count):
            return True
        self.units = units if self.units is None else connect(self.units, units)
        return False

    def _are_many(self, codes: Codes) -> bool:
        return np.count_nonzero(np.bincount(codes)) >= 2 * _FEWEST_UNITS

    @cached_property
    def blocks(self) -> tuple[list[Sourced], list[Sourced]]:
        """Those that surely bear on the label, and the others."""
        numbers: dict[str, list[NDArray[np.float32]]] = {}
        for source, values in self._numbers:
            own = values[self.first]
            if self._is_even(
                source, bands(own, ~np.isnan(own))[0] if np.isfinite(own).any() else own < 0
            ):
                numbers.setdefault(source, []).append(standardised(own, self._items))
        opinions = (
            [standardised(np.sum(numbers[JUDGES], axis=0), self._items)]
            if JUDGES in numbers
            else []
        )
        sure = [Sourced(JUDGES, Numbers(one[:, None])) for one in opinions]
        sure += [Sourced("", Indicators(combine([self.verdict, self.first >= self.rows.own])))] * (
            self.rows.own < len(self.rows.verdict)
        )
        said = np.sum([standardised(self.verdict * 1.0, self._items), *numbers.get(JUDGES, ())], 0)
        grade = standardised(said, self._items).astype(np.float64)
        others = [*self._of_names(grade), *self._of_texts(grade)]
        for source, columns in numbers.items():
            others += self._with_verdict(source, columns, source != JUDGES)
        return sure, others

    def _of_names(self, grade: Floats) -> Iterator[Sourced]:
        for source, values, are_few in self._names:
            codes = values[self.first].astype(np.intp)
            if are_few and not self._is_even(source, codes):
                continue
            yield Sourced(source, Indicators(codes))
            yield Sourced(source, Indicators(combine([codes, self.verdict])))
            if are_few:
                # The judges' mean in a group is known from the whole run, and takes no label.
                sums, sizes = totals(codes, grade * self._items), totals(codes, self._items)
                mean = standardised((sums[codes] - grade) / (sizes[codes] + 1), self._items)
                yield Sourced(source, Numbers(mean[:, None]))

    def _of_texts(self, grade: Floats) -> Iterator[Sourced]:
        kept = []
        for source, codes, words in self._texts:
            text = codes[self.first].astype(np.intp)
            whole, opening = Bags(text, words.whole), Bags(text, words.opening)
            if not self._passes(source, *map(whole.token_totals, self._tallies)):
                continue
            kept.append((source, text, words.single))
            leanings = []
            for bags in (whole, opening):
                yield Sourced(source, bags)
                # As for groups: how the judges rate the other items that have these words.
                weights = 1 / (bags.token_totals(self._items) + _PSEUDO_ITEMS - 1)
                others = bags.row_totals(bags.token_totals(grade * self._items) * weights)
                leanings.append(others - grade * bags.row_totals(weights))
            yield from self._with_verdict(source, [standardised(x, self._items) for x in leanings])
        for (one, ours, a), (other, theirs, b) in combinations(kept[:_MOST_COMPARED], 2):
            shared = overlap(a, ours, b, theirs)
            shares = (shared / np.maximum(size, 1) for size in (a.sizes[ours], b.sizes[theirs]))
            columns = [standardised(share, self._items) for share in shares]
            yield from self._with_verdict(f"the words that {one} shares with {other}", columns)

    def _with_verdict(
        self, source: str, columns: Sequence[NDArray[np.float32]], crossed: bool = True
    ) -> list[Sourced]:
        values = np.stack(columns).T / np.float32(len(columns) ** 0.5)
        if not crossed:
            return [Sourced(source, Numbers(values))]
        return [Sourced(source, Numbers(values)), Sourced(source, Numbers(values, self.verdict))]

    @cached_property
    def _items(self) -> Floats:
        return totals(self.of_row, self.rows.count)

    @cached_property
    def _tallies(self) -> list[Floats]:
        """By pattern: the run's items, labels, and labels to expect."""
        rows, own = self.rows, slice(self.rows.own)
        weights = rows.count, rows.count * rows.labelled, rows.count * rows.inclusion
        return [totals(self.of_row[own], one[own], len(self.first)) for one in weights]

    @cached_property
    def _clumping(self) -> float:
        if self.units is None:
            return 1.0
        own = slice(self.rows.own)
        sizes = totals(self.units[own].astype(np.intp), (self.rows.count * self.rows.labelled)[own])
        return float(sizes @ sizes / sizes.sum())

    def _is_even(self, source: str, codes: Codes) -> bool:
        crossed = codes.astype(np.intp) * bound(self.verdict) + self.verdict
        return self._passes(source, *(totals(crossed, tally) for tally in self._tallies))

    def _passes(self, source: str, *tallies: Floats) -> bool:
        """What differs between labelled and other items may have been written by the labellers."""
        items, labels, expected = tallies
        if is_even := not is_uneven(items, labels, expected, self._clumping):
            return is_even
        self.uneven.append(source)
        return is_even
