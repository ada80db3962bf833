"""Find the rows and cells of delimited text.

The csv module makes a string of every cell, which alone takes more than the page's time for a
million rows. This finds only where cells end, with NumPy, and is tested against that module.
"""

import re
import sys
from array import array
from collections.abc import Iterator
from functools import reduce
from itertools import pairwise
from operator import ior
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.frozen import frozen
from judge_calibrator.read import limits
from judge_calibrator.read.cells import QUOTE, Cells, Column, Rows, batches, gather
from judge_calibrator.read.table import Progress

_BLOCK = 1 << 18
_LF, _CR, SPACE = 10, 13, 32
_QUOTED_CELL = re.compile(r'"((?:[^"]++|"")*+)"')


@frozen
class Grid:
    data: bytes
    separator: int
    bounds: NDArray[np.int32]
    """The byte before each cell of the file, and the one after the last."""
    firsts: NDArray[np.int32]
    """Each row's first cell, as an index into `bounds`."""
    widths: NDArray[np.int32]
    has_returns: bool

    @staticmethod
    def unquoted(data: bytes, separator: int, width: int) -> "Grid":
        """Of lines that each have this many cells, whatever quotes they hold."""
        bounds = array("i", [-1])
        for start in range(0, len(data), _BLOCK):
            ends = np.flatnonzero(_are_among(data[start : start + _BLOCK], [separator, _LF]))
            bounds.frombytes((ends + start).astype(np.int32).tobytes())
        firsts = np.arange(0, len(bounds) - 1, width, dtype=np.int32)
        cells = np.frombuffer(bounds, np.int32)
        return Grid(data, separator, cells, firsts, np.full_like(firsts, width), False)

    def __len__(self) -> int:
        return len(self.firsts)

    def take(self, rows: Rows) -> "Grid":
        return Grid(
            self.data,
            self.separator,
            self.bounds,
            self.firsts[rows],
            self.widths[rows],
            self.has_returns,
        )

    def row(self, index: int) -> list[str]:
        first = self.firsts.item(index)
        bounds = self.bounds[first : first + min(self.widths.item(index), limits.COLUMNS + 1) + 1]
        return [_spell(self.data[start + 1 : end]) for start, end in pairwise(bounds.tolist())]

    def column(self, place: int) -> Cells:
        """One cell of every row; an empty one where the row is too short."""
        starts, ends = np.empty((2, len(self)), np.int32)
        for batch in batches(len(self)):
            widths, start, end = self.widths[batch], starts[batch], ends[batch]
            index = (self.firsts[batch] + np.minimum(widths - 1, place)).astype(np.intp)
            start[:], end[:] = self.bounds[index] + 1, self.bounds[1:][index]
            if (last := widths <= place + 1).any():
                if self.has_returns:
                    end -= last & (gather(np.frombuffer(self.data, np.uint8), end - 1) == _CR)
                np.copyto(start, end, where=(widths <= place) | (start > end))
        return Cells(self.data, starts, ends, _spell)

    def blank_from(self, place: int) -> NDArray[np.bool_]:
        """Which rows have nothing in this column or any after it."""
        data = np.frombuffer(self.data, np.uint8)
        filler = bytes([self.separator]) + b' \t\r"\0\x1a'
        is_filler, blank = byte_table(filler + b"\n"), self.widths <= place
        starts = gather(self.bounds, self.firsts + np.minimum(self.widths, place)) + 1
        # The first bytes settle nearly every row; the rest are looked at one by one.
        rows = np.flatnonzero(~blank & gather(is_filler, data.take(starts, mode="clip")))
        starts, ends = starts[rows], self.bounds[self.firsts[rows] + self.widths[rows]]
        bare = ends - starts < self.widths[rows] - place
        blank[rows], left = bare, np.flatnonzero(~bare)
        for offset in range(1, 8):
            places = starts[left] + offset
            left = left[(places >= ends[left]) | is_filler[data.take(places, mode="clip")]]
        spans = zip(starts[left].tolist(), ends[left].tolist(), strict=True)
        blank[rows[left]] = [not self.data[start:end].strip(filler) for start, end in spans]
        return blank


class GridColumn(NamedTuple):
    grid: Grid
    place: int

    def encode(self) -> Column:
        return self.grid.column(self.place).encode()

    def texts(self, rows: NDArray[np.intp]) -> list[str]:
        return list(self.grid.take(rows).column(self.place))


def _spell(cell: bytes) -> str:
    text = cell.decode().strip("\ufeff\0").strip()
    if text.startswith('"') and (quoted := _QUOTED_CELL.match(text)):
        # `"Hi" he said` loses its quotes, as in Excel and pandas, so their copies still join.
        inside = quoted[1].replace('""', '"').replace("\r\n", "\n")
        return (inside + text[quoted.end() :]).strip()
    return text


def split(data: bytes, separator: int, progress: Progress) -> Grid:
    # Buffers grow in place, where joining a list of arrays would need the memory twice.
    bounds, row_ends = array("i", [-1]), array("i", [0])
    for ends, last_cells in _blocks(data, separator):
        row_ends.frombytes((last_cells + len(bounds)).astype(np.int32).tobytes())
        bounds.frombytes(ends.tobytes())
        limits.check_count(len(bounds) - 1, limits.CELLS, "cells")
        limits.check_rows(0, with_blanks=len(row_ends) - 1)
        progress(min(bounds[-1] / len(data), 1))
    cells, edges = np.frombuffer(bounds, np.int32), np.frombuffer(row_ends, np.int32)
    return Grid(data, separator, cells, edges[:-1], np.diff(edges), _CR in data)


def _blocks(data: bytes, separator: int) -> Iterator[tuple[NDArray[np.int32], NDArray[np.intp]]]:
    """For each block of whole rows: where its cells end, and which of them end a row."""
    start, size, rows = 0, _BLOCK, 0
    while start < len(data):
        final = start + size >= len(data)
        block = data[start : start + size]
        if final and not block.endswith(b"\n"):
            block += b"\n"
        ends, ends_row, stuck = _cell_ends(block, separator)
        last_cells = np.flatnonzero(ends_row)
        if len(last_cells):
            yield ends[: last_cells[-1] + 1].astype(np.int32) + start, last_cells
            start, size, rows = (
                start + int(ends[last_cells[-1]]) + 1,
                _BLOCK,
                rows + len(last_cells),
            )
        elif not final and size < limits.ROW_BYTES:
            size = min(4 * size, limits.ROW_BYTES)
        elif stuck:
            raise limits.Unreadable(
                f'a cell in row {rows + 1:,} opens a quote (") and does not close it, so the rows '
                'after it would be lost. Close it, and double any quote inside a cell ("").'
            )
        else:
            raise limits.Unreadable(
                f"row {rows + 1:,} is longer than {limits.ROW_BYTES // limits.MB} MB, which is "
                "the limit. Shorten it, or remove the column of long text."
            )


def _cell_ends(block: bytes, separator: int) -> tuple[NDArray[np.intp], NDArray[np.bool_], bool]:
    """Where cells end, whether a row ends there too, and whether a quote is left open."""
    data = np.frombuffer(block, np.uint8)
    marks = np.flatnonzero(_are_among(block, [separator, QUOTE, _LF, _CR]))
    kinds = data[marks]
    open_quote = False
    if (is_quote := kinds == QUOTE).any():
        quotes, others = marks.compress(is_quote), np.flatnonzero(~is_quote)
        if _quotes_are_regular(data, quotes, separator):
            quotes_before = others - np.arange(len(others))
        else:
            quotes = np.array(_enclosing_quotes(block, separator), np.intp)
            quotes_before = quotes.searchsorted(marks[others])
        outside = others.compress(quotes_before & 1 == 0)
        marks, kinds, open_quote = marks[outside], kinds[outside], len(quotes) % 2 == 1
    if len(returns := np.flatnonzero(kinds == _CR)):
        after = marks[returns] + 1
        paired = returns[(after == len(data)) | (data.take(after, mode="clip") == _LF)]
        marks, kinds = np.delete(marks, paired), np.delete(kinds, paired)
    return marks, kinds != separator, open_quote


def _are_among(block: bytes, wanted: list[int]) -> NDArray[np.bool_]:
    """Each way is three times as fast as the other where it is used: the page has no SIMD."""
    if sys.platform == "emscripten":
        return np.frombuffer(block.translate(byte_table(bytes(wanted)).data), np.bool_)
    data = np.frombuffer(block, np.uint8)
    found: NDArray[np.bool_] = reduce(ior, (data == byte for byte in wanted))
    return found


def byte_table(wanted: bytes) -> NDArray[np.bool_]:
    """For each of the 256 bytes, whether it is one of these."""
    return np.bincount(list(wanted), minlength=256) > 0


def _quotes_are_regular(data: NDArray[np.uint8], quotes: NDArray[np.intp], separator: int) -> bool:
    """Whether quotes only enclose whole cells or are doubled, so that counting them is enough."""
    beside = data.take(np.concatenate([quotes[::2] - 1, quotes[1::2] + 1]), mode="clip")
    return bool(
        ((beside == separator) | (beside == QUOTE) | (beside == _LF) | (beside == _CR)).all()
    )


def _enclosing_quotes(block: bytes, separator: int) -> list[int]:
    """The quotes that open and close cells, where others are only text, as in `5" disk`."""
    ending = re.escape(bytes([separator])) + rb"\r\n"
    padding = b"" if separator == SPACE else b" *+"
    cell = re.compile(rb'(?<![^%b])(?:\xef\xbb\xbf)?%b(")((?:[^"]++|"")*+)("?)' % (ending, padding))
    cell_end = re.compile(rb"%b(?:[%b]|\Z)" % (padding, ending))
    quotes = []
    for match in cell.finditer(block):
        quotes.append(match.start(1))
        spans_lines = b"\n" in match[2] or b"\r" in match[2]
        if not match[3] or (spans_lines and not cell_end.match(block, match.end())):
            break
        quotes.append(match.start(3))
    return quotes
