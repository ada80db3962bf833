"""Some rows of one column, unpacked but not yet Python objects."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, chain
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.frozen import frozen
from judge_calibrator.read import limits
from judge_calibrator.read.cells import Cells, Column, gather, merge_spellings, spell_value
from judge_calibrator.read.columnar.kinds import Kind

Places = NDArray[np.integer]
NULL = -1
_LONGEST_DATA = np.iinfo(np.int32).max


class Budget:
    """Counts what a column grows to, which a footer cannot tell where values repeat."""

    def __init__(self) -> None:
        self._size = self._listed = 0

    def spend(self, size: int, listed: int = 0) -> None:
        self._size += int(size)
        self._listed += int(listed)
        limits.check_size(self._size, limits.PARQUET_BYTES, "data in one column once unpacked")
        limits.check_count(self._listed, limits.LIST_VALUES, "values in the lists of one column")


@frozen
class Values:
    kind: Kind
    data: bytes | memoryview
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    """The spans of a pool of values, which may repeat or go unused, and last of a blank."""
    codes: Places
    """Each row's place in the pool, or `NULL`."""

    @staticmethod
    def of(
        kind: Kind, data: bytes | memoryview, starts: Places, ends: Places, codes: Places
    ) -> "Values":
        if kind.floats:  # NaN is blank, and -0 is 0
            floats = np.frombuffer(data, kind.floats).copy()
            codes = np.where(np.append(np.isnan(floats), True)[codes], NULL, codes)
            floats[floats == 0] = 0
            data = floats.tobytes()
        spans = np.zeros((2, len(starts) + 1), np.int32)
        spans[0, :-1], spans[1, :-1] = starts, ends
        return Values(kind, data, spans[0], spans[1], codes)

    def texts(self, rows: Places, budget: Budget) -> list[str]:
        return self._each(rows, budget, lambda cell: self.kind.spell(cell or b""))

    def objects(self, rows: Places, budget: Budget) -> list[Any]:
        if not self.kind.floats:
            return self._each(
                rows, budget, lambda one: None if one is None else self.kind.value(one)
            )
        from judge_calibrator.read.columnar import floats

        numbers = floats.numbers(self.pool(self.codes[rows]), self.kind.floats)
        found: list[Any] = numbers.tolist()
        for row in np.flatnonzero(~np.isfinite(numbers)).tolist():  # JSON has no such numbers.
            found[row] = spell_value(found[row]) or None
        return found

    def pool(self, places: Places) -> Cells:
        spans = gather(self.starts, places), gather(self.ends, places)
        return Cells(bytes(self.data), *spans, self.kind.spell)

    def _each(self, rows: Places, budget: Budget, make: Callable[[bytes | None], Any]) -> list[Any]:
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        data, starts, ends = self.data, self.starts[used], self.ends[used]
        budget.spend((ends - starts)[codes].sum(dtype=np.int64))
        made = [
            make(None if code == NULL else bytes(data[start:end]))
            for code, start, end in zip(used.tolist(), starts.tolist(), ends.tolist(), strict=True)
        ]
        return list(map(made.__getitem__, codes.tolist()))


@frozen
class Structs:
    present: NDArray[np.bool_]
    fields: Mapping[str, "Vector"]

    def objects(self, rows: Places, budget: Budget) -> list[Any]:
        fields = [field.objects(rows, budget) for field in self.fields.values()]
        return [
            dict(zip(self.fields, values, strict=True)) if present else None
            for present, *values in zip(self.present[rows].tolist(), *fields, strict=True)
        ]


@frozen
class Lists:
    present: NDArray[np.bool_]
    offsets: Places
    items: "Vector"
    is_map: bool
    """Whether the items are keys with their values."""

    def sizes(self, rows: Places) -> NDArray[np.int64]:
        sizes = np.where(self.present[rows], self.offsets[rows + 1] - self.offsets[rows], 0)
        return sizes.astype(np.int64)

    def objects(self, rows: Places, budget: Budget) -> list[Any]:
        firsts, sizes = self.offsets[rows], self.sizes(rows)
        budget.spend(0, sizes.sum())
        ends = sizes.cumsum()
        places = np.repeat(firsts + sizes - ends, sizes.astype(np.intp)) + np.arange(sizes.sum())
        items = self.items.objects(places, budget)
        gathered: Callable[[list[Any]], Any] = _as_dict if self.is_map else list
        spans = zip(self.present[rows].tolist(), sizes.tolist(), ends.tolist(), strict=True)
        return [gathered(items[end - size : end]) if here else None for here, size, end in spans]


Vector = Values | Structs | Lists
Shape = Literal["value", "list", "map"]


@frozen
class Field:
    """A column, or a field of a struct that is no struct itself."""

    path: tuple[str, ...]
    shape: Shape
    read: Callable[[int, int, Budget], Vector]
    """Unpacks at least so many of the first rows of a row group: `read(group, rows, budget)`."""


@frozen
class Contents:
    fields: Sequence[Field]
    groups: Sequence[int]
    """The number of rows in each row group."""
    metadata: Mapping[str, str]


def encode(parts: Sequence[Values]) -> Column:
    """One column from its row groups. Only the values that rows use are looked at."""
    kind, codes, pools, count = parts[0].kind, [], [], 0
    for part in parts:
        used, renumbered = _in_order_of_use(part), np.empty(len(part.starts), np.int32)
        renumbered[used] = np.arange(count, count + len(used), dtype=np.int32)
        codes.append(gather(renumbered, part.codes))
        pools.append(part.pool(used))
        count += len(used)
    *shifts, size = accumulate((len(part.data) for part in parts), initial=0)
    if size > _LONGEST_DATA:
        return merge_spellings(np.concatenate(codes), chain.from_iterable(pools))
    pooled = Cells(
        b"".join(pool.data for pool in pools),
        np.concatenate([pool.starts + shift for pool, shift in zip(pools, shifts, strict=True)]),
        np.concatenate([pool.ends + shift for pool, shift in zip(pools, shifts, strict=True)]),
        kind.spell,
    ).encode(kind.one_to_one)
    values = pooled.values
    if kind.floats and isinstance(values, Cells):  # Scores are all looked at.
        from judge_calibrator.read.columnar import floats

        values = floats.spelled(values, kind.floats)
    return Column(gather(pooled.codes, np.concatenate(codes)), values)


def _in_order_of_use(values: Values) -> NDArray[np.intp]:
    """The places in the pool that rows use. These are few enough to need no hash table."""
    codes = values.codes.astype(np.intp)
    first_rows = np.full(len(values.starts), len(codes), np.intp)
    # Where an index repeats, NumPy keeps the last value assigned.
    first_rows[codes[::-1].copy()] = np.arange(len(codes) - 1, -1, -1)
    is_first = np.zeros(len(codes) + 1, np.bool_)
    is_first[first_rows] = True
    return codes[is_first[:-1]]


def _as_dict(entries: list[dict[str, Any]]) -> dict[str, Any]:
    pairs = ([*entry.values(), None] for entry in entries)  # A map may have keys alone.
    return {key if isinstance(key, str) else spell_value(key): value for key, value, *_ in pairs}
