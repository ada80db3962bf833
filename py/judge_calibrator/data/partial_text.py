"""Cells that do not hold a whole response, so that two equal ones prove nothing."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from judge_calibrator.data.codes import Codes, Mask
from judge_calibrator.data.cues import NOTHING
from judge_calibrator.spellings import NOT_YET, fold

_LONGEST_MARK = 60
_WITHHELD = r"redacted|omitted|removed|hidden|masked|missing|empty|blank|unavailable|not logged"
_PLACEHOLDER = re.compile(
    rf"\W*|\W*({_WITHHELD}|no (response|output|content)|see attach\w+|time ?out|timed out)\W*"
    rf"|[\[<(].*\b({_WITHHELD}|image|audio|video|file|attachment|binary|object|tool.?calls?)\b.*[\]>)]"
    r"|\W*(api.?)?error\W*(:.*)?"
)
_CUT_MARK = re.compile(
    r"(\.\.\.|…|[\[<(.…]\s*([^\[<(.]*\s)?(truncated|snip|trimmed|clipped|more (char|word|line)\w*)"
    r"(\s[^.]*)?|[\[<(](cut|more)|\btruncated[\]>)])[\]>)\"”\s]*$"
)
_DIGEST = re.compile(r"[0-9a-f-]{16,128}")
_ENDINGS = ".!?。\uff01\uff1f\"'”)]}>`*0123456789"
_PROBED = 5_000
_FEWEST_AT_CAP = 5
_SPIKE, _NEIGHBOURS = 4, 5
"""A cap has this many times the responses of the lengths on either side of it."""
_LEAST_CHARACTERS, _LEAST_WORDS = 20, 10
_ANY_NUMBER_FROM = 4
"""Short answers often have one length, so under this many times the least, a cap is round."""


def are_partial(values: Sequence[str], asked: Codes) -> Mask:
    """For some of a column's distinct cells: whether each is blank, a placeholder or cut."""
    cells = [values[code] for code in asked.tolist()]
    probed = [values[at] for at in range(0, len(values), len(values) // _PROBED + 1)]
    found = np.fromiter(map(_is_marked, cells), np.bool_, len(cells))
    # Cells are stripped, so a cut just after a space leaves one character fewer.
    if caps := _caps(probed, len, _LEAST_CHARACTERS):
        found |= np.isin([*map(len, cells)], [*caps, *(cap - 1 for cap in caps)])
    if caps := _caps(probed, _words, _LEAST_WORDS):
        found |= np.isin([*map(_words, cells)], caps)
    return found


def _is_marked(cell: str) -> bool:
    is_short = len(cell) <= _LONGEST_MARK
    if not is_short and cell[-1] in ".!?" and cell[-2].isalnum():
        return False
    end = fold(cell[-_LONGEST_MARK:])
    if is_short and (end in NOTHING or end in NOT_YET or _PLACEHOLDER.fullmatch(end)):
        return True
    return bool(_CUT_MARK.search(end))


def _words(cell: str) -> int:
    return len(cell.split())


def _caps(cells: Sequence[str], measure: Callable[[str], int], least: int) -> list[int]:
    """The lengths at which many different responses break off in mid-sentence."""
    lengths = np.fromiter(map(measure, cells), np.intp, len(cells))
    counts = np.bincount(lengths)
    caps = []
    for length in np.flatnonzero(counts >= _FEWEST_AT_CAP).tolist():
        is_round = length % 10 == 0 or length.bit_count() == 1
        if length < least * (1 if is_round else _ANY_NUMBER_FROM):
            continue
        shorter, longer = counts[length - 1 - _NEIGHBOURS : length - 1], counts[length + 1 :]
        usual = max(shorter.sum(), longer[:_NEIGHBOURS].sum()) / _NEIGHBOURS
        if counts[length] >= _SPIKE * (usual + 1):
            own = [cells[at] for at in np.flatnonzero(lengths == length).tolist()]
            are_whole = sum(cell[-1] in _ENDINGS or bool(_DIGEST.fullmatch(cell)) for cell in own)
            caps += [length] * bool(2 * are_whole < len(own))
    return caps
