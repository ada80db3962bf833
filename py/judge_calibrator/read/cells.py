"""Cells kept as spans of UTF-8 bytes, and encoded without making a string for each."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

Key = TypeVar("Key", bound=Hashable)
Kind = TypeVar("Kind", bound=np.generic)
Rows = slice | NDArray[np.integer]

QUOTE = ord('"')
_WORD = 8
_LONGEST_HASHED = 5 * _WORD  # a UUID in quotes fits
_MASKS = (255 * np.tri(_LONGEST_HASHED + 1, _LONGEST_HASHED, -1, np.uint8)).view("<u8")
"""By a cell's size, which bits of its words are its own."""
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_SPREADER = np.uint64(0xBF58476D1CE4E5B9)
_FEW = 4096
_ONE_BY_ONE = 100
"""So few cells, as in a folder's many files, are quicker to spell than to hash."""
_BATCH = 1 << 14
_MOST_JOINED = 300_000_000
"""Bytes. Past this, a copy of two files would cost too much memory."""
_WINDOW = 1 << 25


class Column(NamedTuple):
    """Cells as codes into their distinct spellings, so each spelling is interpreted once.

    A blank or absent cell is "". Cells are stripped; numbers and booleans are spelled as text.
    """

    codes: NDArray[np.int32]
    values: Sequence[str]

    def texts(self, rows: Rows) -> list[str]:
        codes, values = self.codes[rows], self.values
        if isinstance(values, Cells):
            return list(values[codes])
        return [values[code] for code in codes.tolist()]


@dataclass(frozen=True, eq=False)
class Cells(Sequence[str]):
    """One column as it is written in `data`. `spell` turns a cell's bytes into its text."""

    data: bytes
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    spell: Callable[[bytes], str]

    def __len__(self) -> int:
        return len(self.starts)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: Rows) -> "Cells": ...
    def __getitem__(self, index: int | Rows) -> "str | Cells":
        if isinstance(index, slice | np.ndarray):
            return replace(self, starts=self.starts[index], ends=self.ends[index])
        return self.spell(self.data[self.starts[index] : self.ends[index]])

    def __iter__(self) -> Iterator[str]:
        return map(self.spell, self._written())

    def _written(self) -> Iterator[bytes]:
        data, spans = self.data, zip(self.starts.data, self.ends.data, strict=True)
        return (data[start:end] for start, end in spans)

    def encode(self, one_to_one: bool = False) -> Column:
        """Values come in order of first appearance; a great many are spelled only on demand.

        `one_to_one` says that different bytes are never spelled alike.
        """
        if len(self) < _ONE_BY_ONE:
            return Column(*number(self))
        codes, firsts = self._group()
        distinct = self if len(firsts) == len(self) else self[firsts]
        if len(distinct) > _FEW:
            quoted = any(cell.startswith(b'"') for cell in distinct[:2]._written())
            checks = (distinct[some]._spelled_as_written(quoted) for some in batches(len(distinct)))
            if one_to_one or all(checks):
                return Column(codes, _Spellings.of(distinct, copied=8 * len(distinct) < len(self)))
        return merge_spellings(codes, distinct)

    def _group(self) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
        """Number cells alike where their bytes are alike; also give each number's first row."""
        sizes = self.ends - self.starts
        if 2 * np.count_nonzero(sizes) + 2 < len(sizes):  # mostly blank, as labels are
            blank, needed = sizes.argmin(), sizes > 0
            needed[blank] = True
            rows = np.flatnonzero(needed)
            some, firsts = self[rows]._group()
            codes = np.full(len(sizes), some[rows.searchsorted(blank)])
            codes[rows] = some
            return codes, rows[firsts]
        long = np.flatnonzero(sizes > _LONGEST_HASHED)
        sizes[long] = 0
        longest = int(sizes.max(initial=0))
        words = self.words(sizes, max(1, -(-longest // _WORD)))
        if longest < _WORD and not len(long):  # a cell and its size fit in one integer
            words.view(np.uint8)[:, -1] = sizes
            return group_keys(words[:, 0])
        sizes[long] = -1 - number(self[long]._written())[0]
        hashes = sizes.astype(np.uint64)
        for batch in batches(len(hashes)):
            for word in words[batch].T:
                hashes[batch] = _mixed(hashes[batch], _MIXER) ^ word
        codes, firsts = group_keys(hashes)
        if len(firsts) == len(codes) or all(
            np.array_equal(part.take(gather(firsts, codes[batch]), axis=0), part[batch])
            for batch in batches(len(codes))
            for part in (sizes, words)
        ):
            return codes, firsts
        return group_keys(number(self._written())[0])  # two cells shared a hash

    def words(self, sizes: NDArray[np.int32], count: int) -> NDArray[np.uint64]:
        """A row of `count` integers for each cell: its first bytes, with zeros past its size."""
        width = count * _WORD
        data = self.data.ljust(width)
        last, masks = len(data) - width, _MASKS[:, :count].copy()
        words = np.empty((len(self), count), np.uint64)
        for batch in batches(len(self)):
            starts = self.starts[batch].astype(np.intp)
            spans = _spans_at(data, np.minimum(starts, last), width)
            for row in np.flatnonzero(starts > last).tolist():
                spans[row] = data[starts[row] :].ljust(width)
            own = masks.take(sizes[batch], axis=0, mode="clip")
            np.bitwise_and(spans.view("<u8").reshape(-1, count), own, out=words[batch])
        return words

    def _spelled_as_written(self, quoted: bool) -> bool:
        """Whether these distinct spans are sure to be distinct texts, as ids usually are."""
        data = np.frombuffer(self.data, np.uint8)
        filled = self.ends > self.starts
        first, last = self.starts[filled].astype(np.intp), self.ends[filled].astype(np.intp) - 1
        if quoted:
            if not ((data[first] == QUOTE) & (data[last] == QUOTE) & (last - first > 1)).all():
                return False
            first, last = first + 1, last - 1
        edges = np.stack([data[first], data[last]])
        # An edge could be white space: bare, escaped as in \n, or beyond ASCII.
        odd_edge = (edges <= QUOTE) | (edges > ord("z")) | (edges == ord("\\"))
        before_last = data[last - 1]
        escaped = (before_last == ord("\\")) | (data[np.maximum(last - 5, first)] == ord("\\"))
        whole_float = (before_last == ord(".")) & (edges[1] == ord("0"))
        return not (odd_edge.any() or escaped.any() or whole_float.any())


class _Spellings(Cells):
    """Distinct cells with no space to strip, so that only an empty one is blank."""

    @classmethod
    def of(cls, cells: Cells, copied: bool) -> "_Spellings":
        """A copy of their bytes does not keep the whole file in memory."""
        if not copied:
            return cls(cells.data, cells.starts, cells.ends, cells.spell)
        sizes = cells.ends - cells.starts
        ends = sizes.cumsum(dtype=np.int32)
        return cls(b"".join(cells._written()), ends - sizes, ends, cells.spell)

    def index(self, value: object, *span: int) -> int:
        if value or span:
            return super().index(value, *span)
        return np.equal(self.starts, self.ends).tobytes().index(True)


def places_as_written(some: Sequence[str], among: Sequence[str]) -> NDArray[np.int32] | None:
    """Where each of a long column's values is in another's, if all are there byte for byte.

    Two files of one run usually hold them so, and then none needs to be spelled.
    """
    if not (isinstance(some, _Spellings) and isinstance(among, _Spellings)):
        return None
    shift = len(among.data)
    if some.spell != among.spell or len(some) > len(among) or shift + len(some.data) > _MOST_JOINED:
        return None
    starts = np.concatenate([among.starts, some.starts + np.int32(shift)])
    ends = np.concatenate([among.ends, some.ends + np.int32(shift)])
    codes, firsts = Cells(among.data + some.data, starts, ends, some.spell)._group()
    return codes[len(among) :] if len(firsts) == len(among) else None


def gather(values: NDArray[Kind], places: NDArray[np.integer]) -> NDArray[Kind]:
    """`values[places]`. Narrow indices halve its speed natively, and `take` does in the page."""
    return values[places.astype(np.intp, copy=False)]


def batches(size: int) -> Iterator[slice]:
    """Work on one of these at a time stays in the processor's cache, and takes no fresh memory."""
    return (slice(start, start + _BATCH) for start in range(0, size, _BATCH))


def _spans_at(data: bytes, places: NDArray[np.intp], width: int) -> NDArray[np.void]:
    """In 32 bits, a view of the span at every byte can cover only so much of a large file."""
    low, high = int(places.min()), int(places.max())
    if high - low < _WINDOW:
        return np.ndarray(high - low + 1, f"V{width}", data, low, (1,))[places - low]
    spans, early = np.empty(len(places), f"V{width}"), places <= (low + high) // 2
    for half in (early, ~early):
        spans[half] = _spans_at(data, places[half], width)
    return spans


def _mixed(keys: NDArray[np.uint64], factor: np.uint64) -> NDArray[np.uint64]:
    """With an odd factor, distinct keys stay distinct."""
    return (keys ^ keys >> np.uint64(32)) * factor


def number(keys: Iterable[Key]) -> tuple[NDArray[np.int32], list[Key]]:
    """Codes for Python objects, and the distinct objects in order of first appearance."""
    numbers: defaultdict[Key, int] = defaultdict(count().__next__)
    return np.fromiter(map(numbers.__getitem__, keys), np.int32), list(numbers)


def merge_spellings(codes: NDArray[np.int32], spellings: Iterable[str]) -> Column:
    merged, values = number(spellings)
    return Column(codes if len(values) == len(merged) else gather(merged, codes), values)


def group_keys(keys: NDArray[np.integer]) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """Codes for an array's values in order of first appearance, and each code's first row."""
    rows = np.arange(len(keys), dtype=np.int32)
    # That ids all differ is quickest seen by sorting them, and most other columns fail at once.
    if all(np.diff(np.sort(some)).all() for some in (keys[:_FEW], keys)):
        return rows, rows.astype(np.intp)
    first = _first_alike(keys.astype(np.uint64, copy=False))
    firsts = np.flatnonzero(first == rows)
    rows[firsts] = np.arange(len(firsts), dtype=np.int32)
    for batch in batches(len(keys)):
        first[batch] = gather(rows, first[batch])
    return first, firsts


def _first_alike(keys: NDArray[np.uint64]) -> NDArray[np.int32]:
    """For each key, the first row that has it: by a hash table, in linear time."""
    bits = len(keys).bit_length() + 1
    table = np.zeros(1 << bits, np.int32)  # rows counted from 1
    first, lost = np.empty(len(keys), np.int32), np.empty(len(keys), np.bool_)
    for batch in batches(len(keys)):
        slots = (keys[batch] * _SPREADER >> np.uint64(64 - bits)).astype(np.intp)
        found = table[slots]
        # Where an index repeats, NumPy keeps the last value assigned.
        free = np.flatnonzero(found == 0)[::-1]
        claimed = slots[free]
        table[claimed] = free + batch.start + 1
        found[free] = table[claimed]
        first[batch] = found - 1
        lost[batch] = gather(keys, first[batch]) != keys[batch]
    # A key that lost its slot to another did so in all its rows, and tries again with a new hash.
    if len(rest := np.flatnonzero(lost)):
        first[rest] = gather(rest, _first_alike(_mixed(keys[rest], _SPREADER) + _SPREADER))
    return first


def spell_value(value: object) -> str:
    """A typed cell as text: 1.0 is "1", True is "true", and None and NaN are blank."""
    if isinstance(value, str):
        return value.strip().strip("\0")
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return "" if value != value else str(value + 0.0).removesuffix(".0")
    return "" if value is None else str(value)
