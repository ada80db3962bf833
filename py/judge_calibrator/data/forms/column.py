"""One column's cells, gathered by what they state."""

import weakref
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.data.codes import ABSENT, Codes, first_of
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.forms.cell import stated
from judge_calibrator.data.forms.outline import outlines
from judge_calibrator.data.forms.tokens import UNCLEAR_FORMS, Form
from judge_calibrator.data.spelled import Parts, Spelled
from judge_calibrator.frozen import frozen
from judge_calibrator.read.cells import gather, number
from judge_calibrator.spellings import Value, fold, spell
from judge_calibrator.stats.clusters import counts_at

_MOST_OUTLINES = 1 << 16
_Stated = tuple[Form, Value, float] | None
_Statements = tuple[NDArray[np.int32], list[tuple[_Stated, _Stated]]]
_read: dict[tuple[int, str], tuple[frozenset[str], _Statements]] = {}
"""By table and column, while the table lives: the page reads a column again at every choice."""


class Entry(NamedTuple):
    form: Form
    value: Value
    """As it is written. Of a plain or unclear word, the whole cell."""
    out_of: float
    cell: str
    """The first that states this."""

    def unclear(self, form: Form) -> "Entry":
        return Entry(form, self.cell, 0.0, self.cell)


@frozen
class Entries:
    pick: Pick
    codes: Codes
    """For each row of all files, its place in `entries`, or ABSENT."""
    entries: Sequence[Entry]
    sizes: NDArray[np.float64] | None
    """How many items each row stands for, if not one."""

    @cached_property
    def counts(self) -> list[int]:
        found = np.bincount(self.codes + 1, self.sizes, len(self.entries) + 1)
        return list(found[1:].astype(np.int64).tolist())

    @cached_property
    def words(self) -> set[str]:
        """In lower case, and less the unclear."""
        clear = (one.value for one in self.entries if one.form not in UNCLEAR_FORMS)
        return {value.casefold() for value in clear if isinstance(value, str)}

    @cached_property
    def numbers(self) -> Counter[float]:
        found: Counter[float] = Counter()
        for entry, count in self.counted():
            if isinstance(entry.value, float):
                found[entry.value] += count
        return found

    def counted(self) -> Iterator[tuple[Entry, int]]:
        return zip(self.entries, self.counts, strict=True)

    def where(self, change: Callable[[Entry], Entry | None]) -> Self:
        return replace(self, entries=[change(entry) or entry for entry in self.entries])

    def by_group(self, groups: Codes) -> tuple[Self, list[int]]:
        """With entries of its own for each group of rows, and the group of each entry."""
        size = len(self.entries) + 1
        used, codes = np.unique(
            groups.astype(np.int64) * size + self.codes + 1, return_inverse=True
        )
        entries = [self.entries[at] for at in (used % size - 1).tolist()]
        codes[self.codes == ABSENT] = ABSENT
        return replace(self, codes=codes, entries=entries), (used // size).tolist()

    def parts(self, rows: Rows) -> Parts:
        """As if the files held the plain values."""
        found = {}
        for index in self.pick.where:
            used, codes = np.unique(self.codes[rows.of_table(index)], return_inverse=True)
            own = [self.entries[at] for at in used.tolist()]
            numbers = [np.nan if isinstance(one.value, str) else one.value for one in own]
            unclear = frozenset(at for at, one in enumerate(own) if one.form in UNCLEAR_FORMS)
            cells = [spell(one.value) for one in own]
            found[index] = Spelled(codes, cells, np.array(numbers, np.float64), unclear)
        return found


def uses(part: Spelled, rows: Rows, table: int) -> NDArray[np.int64]:
    """How many items have each of its cells."""
    sizes = counts_at(rows.count, rows.of_table(table))
    return np.bincount(part.codes, sizes, len(part.cells)).astype(np.int64)


@frozen
class Reader:
    rows: Rows
    known: frozenset[str]
    whole: frozenset[str]
    """Cells that are labels as they stand, folded."""

    def entries(self, pick: Pick, parts: Parts, wants_scores: bool) -> Entries:
        """Of a verdict and a score in one cell, the kind that is wanted or that more cells have."""
        read = {index: self._statements(pick, index, part) for index, part in parts.items()}
        lead = 0.0
        for index, (stating, both) in read.items():
            kinds = np.array([bool(score) - bool(word) for word, score in both])
            lead += uses(parts[index], self.rows, index) @ kinds[stating]
        entries: list[Entry] = []
        codes: dict[int, Codes] = {}
        for index, part in parts.items():
            own, found = self._of_part(part, read[index], wants_scores or lead > 0)
            codes[index] = gather(own + len(entries), part.codes)
            entries += found
        return Entries(pick, self.rows.end_to_end(codes), entries, self.rows.count)

    def _statements(self, pick: Pick, index: int, part: Spelled) -> _Statements:
        key = id(self.rows.tables[index]), pick.where[index]
        if key not in _read:
            weakref.finalize(self.rows.tables[index], _read.pop, key, None)
        if key not in _read or _read[key][0] != self.known:
            is_word = np.isnan(part.numbers).tolist()
            words = (cell * word for cell, word in zip(part.cells, is_word, strict=True))
            found = map(lru_cache(_MOST_OUTLINES)(self._stated), outlines(words, self.known))
            _read[key] = self.known, number(found)
        return _read[key][1]

    def _stated(self, cell: str) -> tuple[_Stated, _Stated]:
        word, score = stated(cell, self.known)
        if word and word.form is Form.MARKED_UP and fold(cell) == fold(str(word.value)):
            return None, None
        return word and word[:3], score and score[:3]

    def _of_part(
        self, part: Spelled, read: _Statements, scores_first: bool
    ) -> tuple[Codes, list[Entry]]:
        """Cells that state one value share an entry. Every other has its own."""
        codes, both = read
        chosen = [(score or word) if scores_first else (word or score) for word, score in both]
        is_clear = np.array([bool(one and one[0] not in UNCLEAR_FORMS) for one in chosen])
        longest = 2 * max(map(len, self.whole), default=-1)
        is_whole = np.zeros(len(codes), np.bool_)
        if self.whole:
            is_whole[:] = [len(cell) <= longest and fold(cell) in self.whole for cell in part.cells]
        places, apart = np.arange(len(codes)), is_whole | ~is_clear[codes]
        used, own = np.unique(np.where(apart, len(both) + places, codes), return_inverse=True)
        entries = []
        for at in first_of(own, places, len(used)).tolist():
            cell, one = part.cells[at], None if is_whole[at] else chosen[codes[at]]
            if one is None:
                value = cell if np.isnan(part.numbers[at]) else float(part.numbers[at])
                entries.append(Entry(Form.PLAIN, value, 0.0, cell))
            else:
                entry = Entry(one[0], one[1], one[2], cell)
                entries.append(entry.unclear(entry.form) if apart[at] else entry)
        return own, entries
