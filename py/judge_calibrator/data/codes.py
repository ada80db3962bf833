"""Operations on arrays of small whole numbers that stand for cells."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.read.cells import Kind, gather
from judge_calibrator.stats.clusters import renumber

Codes = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

ABSENT = -1
"""The code of a row whose file lacks the column."""


def bound(codes: Codes) -> int:
    return int(codes.max(initial=-1)) + 1


def of_items(by_row: NDArray[Kind], rows: Codes) -> NDArray[Kind]:
    """The entries in these rows, one for each item. As many items as rows are the rows in order."""
    return by_row if len(rows) == len(by_row) else gather(by_row, rows)


def compact(codes: Codes) -> tuple[NDArray[np.int32], Codes, Codes]:
    """Codes renumbered without gaps, the old code of each new one, and its count."""
    renumbered, used = renumber(codes.astype(np.intp, copy=False), bound(codes))
    return renumbered.astype(np.int32), used, np.bincount(renumbered)


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """Sorted. Without the counts, NumPy takes a slower way, and imports its masked arrays."""
    return np.unique(values, return_counts=True)[0]


def all_differ(codes: Codes) -> bool:
    """Quicker than counting them, for the usual case of ids. The codes may hold ABSENT."""
    size = bound(codes) + 1
    if size > 32 * len(codes):
        return len(distinct(codes)) == len(codes)
    seen = np.zeros(size, np.bool_)
    seen[codes.astype(np.intp, copy=False)] = True
    return int(np.count_nonzero(seen)) == len(codes)


def combine(columns: Sequence[Codes]) -> Codes:
    """One code for each distinct combination. The columns may hold ABSENT."""
    combined: Codes = columns[0] + 1
    for column in columns[1:]:
        combined = compact(combined.astype(np.int64) * (bound(column) + 1) + column + 1)[0]
    return combined


def first_of(codes: Codes, positions: Codes, size: int) -> NDArray[np.int32]:
    """For each code below `size`, the first position listed with it, else ABSENT."""
    first = np.full(size, ABSENT, np.int32)
    # Where an index repeats, NumPy keeps the last value assigned.
    first[codes[::-1]] = positions[::-1]
    return first


def in_order_met(codes: Codes) -> tuple[NDArray[np.int32], Codes]:
    """Codes renumbered by first appearance, and the old code of each new one."""
    renumbered, used, _ = compact(codes)
    order = np.argsort(first_of(renumbered, np.arange(len(codes), dtype=np.int32), len(used)))
    return gather(np.argsort(order).astype(np.int32), renumbered), used[order]


def repeated(codes: Codes) -> Mask:
    if all_differ(codes):
        return np.zeros(len(codes), np.bool_)
    renumbered, _, counts = compact(codes)
    return np.asarray(counts > 1)[renumbered]


def positions_by_code(codes: Codes, size: int) -> list[Codes]:
    # NumPy sorts 16-bit numbers by radix, in linear time.
    order = np.argsort(codes.astype(np.int16), kind="stable")
    return np.split(order, np.cumsum(np.bincount(codes, minlength=size))[:-1])


def occurrence(codes: Codes) -> Codes:
    """How many times each code has come up before."""
    order = np.argsort(codes, kind="stable")
    ordered = codes[order]
    earlier = np.empty(len(codes), np.int32)
    earlier[order] = np.arange(len(codes)) - np.searchsorted(ordered, ordered)
    return earlier


def set_apart(codes: Codes, apart: Mask) -> Codes:
    """The codes, with a new one for each position under the mask."""
    fresh = codes.copy()
    fresh[apart] = bound(codes) + np.arange(np.count_nonzero(apart))
    return fresh


def connect(first: Codes, second: Codes) -> Codes:
    """The finest grouping that keeps together whatever either grouping does."""
    root = np.arange(bound(first), dtype=np.int32)
    partner = first_of(second, first, bound(second))[second]
    while (apart := root[first] != root[partner]).any():
        one, other = root[first[apart]], root[partner[apart]]
        np.minimum.at(root, np.maximum(one, other), np.minimum(one, other))
        while (root[root] != root).any():
            root = root[root]
    return root[first]
