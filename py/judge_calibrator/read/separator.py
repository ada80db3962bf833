"""Work out from the first lines of text what separates its cells."""

import re
from collections import Counter
from collections.abc import Sequence

from judge_calibrator.read import limits
from judge_calibrator.read.likeness import is_heading, is_label, is_verdict

SAMPLE_ROWS = 200
SAMPLE_BYTES = 1 << 16
_SEPARATORS = "\t;,|"
_MOST_ABOVE_HEADER = 10
_QUOTED = re.compile(rb'(?<![^\t;,|\r\n ])"(?:[^"]++|"")*+(?:"|\Z)')
_NO_DECIMAL_COMMA = re.compile(r"(?<!\d),|,(?!\d++(?: |$))")


def without_quoted(sample: bytes, stand_in: bytes) -> bytes:
    """Quoted text may hold anything, including separators and line breaks."""
    return _QUOTED.sub(stand_in, sample)


def find(data: bytes) -> tuple[int, bool]:
    """The separator that splits the most rows most evenly, and whether spaces might instead."""
    bare = without_quoted(data[:SAMPLE_BYTES].strip(b"\r\n"), b"q").splitlines()
    lines = [line.decode(errors="replace") for line in [*filter(bytes.strip, bare)][:SAMPLE_ROWS]]
    counts = {
        mark: Counter(line.count(mark) for line in lines if mark in line) for mark in _SEPARATORS
    }

    def is_even(mark: str) -> bool:
        return 10 * max(counts[mark].values()) >= 9 * (len(lines) - 1)

    def fit(mark: str) -> tuple[int, int]:
        found = counts[mark].total()
        is_rare = not found or (2 * found <= len(lines) and mark not in lines[0])
        if is_rare or _is_punctuation(mark, lines, is_even(mark)):
            return 0, 0
        usual, rows = counts[mark].most_common(1)[0]
        return found + rows, usual

    best = max(_SEPARATORS, key=fit)
    if 2 * counts[best].total() <= len(lines):
        return ord(best), True
    # Under a first line that has none, it may be part of the cells.
    is_decimal = best == "," and not any(map(_NO_DECIMAL_COMMA.search, lines))
    is_in_text = "  " in lines[0] and best != "\t" and not is_even(best)
    return ord(best), best not in lines[0] and (is_decimal or is_in_text)


def uneven_spaces() -> limits.Unreadable:
    return limits.Unreadable(
        "spaces separate its cells, but some rows have fewer or more than others, so a cell could "
        "belong to several columns. Write NA in blank cells, or save it as CSV."
    )


def _is_punctuation(mark: str, lines: Sequence[str], is_even: bool) -> bool:
    """As in a lone column of "PASS because it is short, and right"."""
    if mark not in ",;" or any(line.count(mark) > line.count(f"{mark} ") for line in lines):
        return False
    marked = [line.split(f"{mark} ") for line in lines if mark in line]
    if any(is_heading(piece) for pieces in marked[:_MOST_ABOVE_HEADER] for piece in pieces):
        return False
    if mark in lines[0] and " " not in marked[0][0] and not is_label(marked[0][0]):
        return False
    sentences = sum(
        " " in (last if is_verdict(first) else first) and not is_label(last)
        for first, *_, last in marked
    )
    return not is_even or 2 * sentences > len(marked)
