"""Text whose columns line up, as `column -t` and pandas' `to_string` print them."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.read import limits
from judge_calibrator.read.grid import SPACE, Grid
from judge_calibrator.read.likeness import is_heading, is_label

_TAB, _LF = 9, 10
_BLOCK = 1 << 18


def read_grid(titles: bytes, data: bytes, lines: Sequence[str], fewest: int) -> Grid | None:
    """None unless at least `fewest` columns line up throughout. `lines` are the first ones."""
    # pandas pads each line to the same number of characters, however wide they look.
    by_eye = len(set(map(len, lines))) > 1
    if len(_gutters("\n".join(lines).encode(), lines, by_eye)) == 0:
        return None
    cuts = _gutters(data, lines, by_eye)
    return _cut(titles, data, cuts, by_eye) if len(cuts) + 1 >= fewest else None


def _laid_out(
    data: bytes, by_eye: bool
) -> Iterator[tuple[NDArray[np.uint8], NDArray[np.int32], NDArray[np.intp]]]:
    """Blocks of whole lines: the bytes, how far along each is shown, and where the lines end.

    `by_eye` gives a character the width that it has in a terminal, and otherwise each has one.
    """
    start = 0
    while start < len(data):
        stop = data.find(b"\n", start + _BLOCK) + 1 or len(data)
        limits.check_count((stop - start) // limits.MB, limits.ROW_BYTES // limits.MB, "MB a row")
        block, start = data[start:stop].removesuffix(b"\n") + b"\n", stop
        codes = np.frombuffer(block, np.uint8)
        if block.isascii():
            shown = np.arange(len(codes), dtype=np.int32)
        else:
            widths = (codes & 0xC0 != 0x80).astype(np.int32)
            if by_eye:
                letters = np.frombuffer(block.decode().encode("utf-32-le"), np.uint32)
                rare, which = np.unique(letters[letters > 0x7F], return_inverse=True)
                widths[codes >= 0xC0] = np.array([*map(_width, map(chr, rare))])[which]
            shown = widths.cumsum(dtype=np.int32) - np.maximum(widths, 1)
        yield codes, shown, np.flatnonzero(codes == _LF)


def _width(letter: str) -> int:
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0
    return 1 + (unicodedata.east_asian_width(letter) in "WF")


def _line_starts(ends: NDArray[np.intp]) -> NDArray[np.intp]:
    return np.concatenate([[0], ends[:-1] + 1])


def _inked(data: bytes, by_eye: bool) -> NDArray[np.bool_]:
    """Which places along a line hold something in any line."""
    inked = np.zeros(0, np.bool_)
    for codes, shown, ends in _laid_out(data, by_eye):
        starts = _line_starts(ends)
        places = (shown - np.repeat(shown[starts], ends + 1 - starts))[codes > SPACE]
        inked = np.pad(inked, (0, max(0, places.max(initial=0) + 1 - len(inked))))
        inked[places] = True
    return inked


def _gutters(data: bytes, lines: Sequence[str], by_eye: bool) -> NDArray[np.int32]:
    """Where each column but the last ends, if the lines leave the same places blank."""
    top, body = (_inked(part, by_eye) for part in data.partition(b"\n")[::2])
    top, body = (np.pad(inked, (0, max(len(top), len(body)) - len(inked))) for inked in (top, body))
    edges = np.flatnonzero(np.diff(top | body, prepend=False, append=False))
    spans = edges.reshape(-1, 2)[: limits.COLUMNS + 1].tolist()
    words = lines[0].split()
    is_headed = any(map(is_heading, words)) or not any(map(is_label, words))

    def is_partial(start: int, stop: int) -> bool:
        return is_headed and not (top[start:stop].any() and body[start:stop].any())

    # Words of one name or cell can leave a gap of one. A whole column has both a name and cells.
    columns = spans[:1]
    for (start, stop), after in pairwise([*spans[1:], [0, 0]]):
        begun, ended = columns[-1]
        is_index = len(columns) == 1 and not top[begun:ended].any()
        if is_partial(start, stop):
            belongs = after[0] != stop + 1
        else:
            sides = [(line[begun:ended].ljust(ended - begun), line[start:stop]) for line in lines]
            belongs = _is_between_words(sides, is_headed)
        if start == ended + 1 and (belongs or (is_partial(begun, ended) and not is_index)):
            columns[-1] = [begun, stop]
        else:
            columns.append([start, stop])
    return np.array([stop for _, stop in columns[:-1]], np.int32)


def _is_between_words(sides: Sequence[tuple[str, str]], is_headed: bool) -> bool:
    """As where "partly correct" lies above "correct": one side is never filled but to go on."""
    apart = [pair for pair in sides if not (pair[0][-1:].isalpha() and pair[1][:1].isalpha())]
    alone = {(bool(left.strip()), bool(right.strip())) for left, right in apart} - {(False, False)}
    goes_on = sides[0] not in apart if is_headed else len(apart) < len(sides)
    return goes_on and alone in ({(True, False)}, {(False, True)})


def _cut(titles: bytes, data: bytes, cuts: NDArray[np.int32], by_eye: bool) -> Grid:
    """With a tab at each cut, and no padding. Unlike in a CSV, a quote holds no cells together."""
    width = len(cuts) + 1
    limits.check_rows(0, with_blanks=data.count(b"\n"))
    limits.check_count(width * data.count(b"\n"), limits.CELLS, "cells")
    parts = [titles.replace(b"\n", b"\t" * len(cuts) + b"\n")]
    for codes, shown, ends in _laid_out(data.replace(b"\t", b" "), by_eye):
        places = shown.searchsorted(shown[_line_starts(ends)][:, None] + cuts)
        cut = np.insert(codes, np.minimum(places, ends[:, None]).ravel(), _TAB)
        padded = cut == SPACE
        padded[:-1] &= cut[1:] <= SPACE
        cut = cut[~padded]
        padded = cut == SPACE
        padded[1:] &= cut[:-1] < SPACE
        parts.append(cut[~padded].tobytes())
    return Grid.unquoted(b"".join(parts), _TAB, width)
