"""Text whose cells are set apart by spaces: by one, by runs of them, or by lining them up."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from judge_calibrator.read import aligned, limits
from judge_calibrator.read.grid import SPACE, Grid, split
from judge_calibrator.read.likeness import Row, has_digit, is_heading, is_plain_value, mostly
from judge_calibrator.read.separator import SAMPLE_BYTES, SAMPLE_ROWS, uneven_spaces, without_quoted
from judge_calibrator.read.table import Progress

_MOST_TITLES = 3
_FEWEST_NAMES = 8
_COMMENTS = re.compile(rb"(?:# .*+\n| *+\n)*+")
_LINE = re.compile(rb".*+\n(?: *+\n)*+")
_PANDAS_FOOTER = re.compile(rb"\n(?:\[\d+ rows x \d+ columns\]|(?:Name|Length|dtype): .*)\s*\Z")
_ELLIPSIS = re.compile(rb"(?m)^ *+\.\.[. ]*+$")
_PROSE = re.compile(
    r"(?i)because|since|as|is|was|are|the|it|of|out|and|but|or|to|with|for|than|due|.*[:,;]|\W+"
)


def read_grid(data: bytes, progress: Progress) -> Grid | None:
    """None where the spaces are only those between words."""
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    data = data.replace("\N{NO-BREAK SPACE}".encode(), b" ")  # as copied from a web page
    if footer := _PANDAS_FOOTER.search(data, max(0, len(data) - 200)):
        data = data[: footer.start()]
        if _ELLIPSIS.search(data):
            raise limits.Unreadable(
                "pandas printed only its first and last rows. Save them all with to_csv."
            )
    start, skipped = _end(_COMMENTS, data, 0), ""
    for _ in range(_MOST_TITLES + 1):
        # Each line above the table is one cell, however many words it has.
        titles = data[:start].replace(b'"', b"'").splitlines()
        quoted = b"".join(b'"%b"\n' % title.replace(b"\t", b" ") for title in titles)
        stop = _end(_LINE, data, start)
        line = data[start:stop].decode()
        if grid := _read_table(quoted, data[start:], progress):
            # A title as long as the rows, with no names under it, is one of them.
            is_row = len(skipped.split()) == grid.widths[-1] and not is_heading(line)
            return None if is_row else grid
        if is_heading(line):  # of a lone column
            break
        start, skipped = stop, line
    return None


def _end(pattern: re.Pattern[bytes], data: bytes, start: int) -> int:
    found = pattern.match(data, start)
    return found.end() if found else start


def _read_table(titles: bytes, data: bytes, progress: Progress) -> Grid | None:
    if data.startswith(b'"'):
        data = data.replace(b'\\"', b'""')  # as R escapes a quote
    sample = data[:SAMPLE_BYTES].rpartition(b"\n")[0] if len(data) > SAMPLE_BYTES else data
    written, lines = _lines(sample), _lines(without_quoted(sample, b'"q"'))
    if len(lines) < 2:
        return None
    first, *rows = [line.split() for line in lines]
    width = max(Counter(map(len, rows)).items(), key=lambda pair: pair[::-1])[0]
    usual = [row for row in rows if len(row) == width]
    are_columns = width > 1 and _are_columns(first, usual)
    is_even = len(rows) - len(usual) <= len(rows) // 10 + (len(rows) > 4)
    # R and pandas put nothing above the numbers of the rows.
    is_headed = len(first) == width or (len(first) == width - 1 and usual[0][0][0] in '"01')

    if _are_one_space_apart(lines, are_columns):
        grid = split(titles + data, SPACE, progress)
        widths = grid.widths[titles.count(b"\n") + 1 :]
        if (widths[widths > 1] == lines[1].count(" ") + 1).all():
            return grid
    if 4 * sum("  " in line.strip() for line in written) >= len(written):
        fewest = max(2, min(width, len(first)) * (is_even and is_headed))
        if lined_up := aligned.read_grid(titles, data, written, fewest):
            return lined_up
    if are_columns and is_even and is_headed:
        return split(titles + _squeezed(data), SPACE, progress)
    is_ragged = len(usual) < len(rows) <= 3 * len(usual) and min(map(len, [first, *rows])) > 1
    if are_columns and is_ragged and is_heading(" ".join(first)):
        raise uneven_spaces()
    return None


def _lines(sample: bytes) -> list[str]:
    return [line for line in sample.decode().split("\n") if line.strip()][:SAMPLE_ROWS]


def _are_columns(first: Row, rows: Sequence[Row]) -> bool:
    """Whether rows of equally many words hold several cells, unlike "partly correct"."""
    columns = list(zip(*rows, strict=True))
    is_named = len(first) == len(columns) and is_heading(" ".join(first))
    if not is_named and any(mostly(_PROSE.fullmatch, cells) for cells in columns):
        return False
    sets = [set(cells) for cells in columns]
    if {"/"} in sets:  # as in "4 / 5"
        return False
    labels = [mostly(is_plain_value, cells) for cells in columns]
    has_key = (
        any(2 * len(values) > len(rows) and mostly(has_digit, values) for values in sets)
        if mostly(has_digit, columns[0])
        else len(sets[0]) == len(rows) >= _FEWEST_NAMES
    )
    return (
        rows[0][0] == '"q"'
        or sum(labels) > 1
        or (has_key and (any(labels[1:]) or sum(len(values) > 1 for values in sets) > 1))
        or any(len(a & b) > 1 and len(a | b) < len(rows) for a, b in pairwise(sets))
    )


def _are_one_space_apart(lines: Sequence[str], are_columns: bool) -> bool:
    """As in a CSV, where two spaces or one at the end mean a blank cell."""
    first, *rows = [line.split(" ") for line in lines]
    if len({len(row) for row in rows}) > 1 or len(rows[0]) - len(first) not in (0, 1):
        return False
    if all(map(all, rows)):
        return are_columns and all(first[1:]) and (len(first) == len(rows[0]) or first[0] == '"q"')
    columns = list(zip(*rows, strict=True))
    is_padded = len(set(map(len, lines))) == 1 or not all(map(any, columns[:-1]))
    filled = [[cell or "NA" for cell in row] for row in rows]
    return not is_padded and len(columns) > 1 and all(columns[0]) and _are_columns(first, filled)


def _squeezed(data: bytes) -> bytes:
    """With one space between cells and none around a row. What is in quotes stays as it is."""
    parts = data.split(b'"')
    codes = np.frombuffer(b'"'.join(parts[::2]).replace(b"\t", b" "), np.uint8)
    is_spare = codes == SPACE
    is_spare[1:] &= codes[:-1] <= SPACE
    parts[::2] = codes[~is_spare].tobytes().replace(b" \n", b"\n").rstrip(b" ").split(b'"')
    return b'"'.join(parts)
