"""Values as judges write them, turned into the plain values that they state.

Plain columns pass through untouched, and without loading the modules that read text.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import field

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.data.columns import Rows
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.headings import leaf_words
from judge_calibrator.data.model import WrittenForm
from judge_calibrator.data.pairwise import PAIRS
from judge_calibrator.data.roles import Roles
from judge_calibrator.data.spelled import Parts, Spelled
from judge_calibrator.data.vocabulary import too_many_classes
from judge_calibrator.frozen import frozen
from judge_calibrator.spellings import NULLS, UNSURE_WORDS, fold, is_a_tie, number_in

WHOLE_CELLS = "whole_cells"
"""Confirming this says that each cell is a label as it stands."""
_SAMPLE = 2000
_NO_LABELS = NULLS | UNSURE_WORDS | {""}


@frozen
class Written:
    people: Sequence[Parts]
    judges: Sequence[Parts]
    forms: Sequence[tuple[WrittenForm, str]] = ()
    """Each with its example in full."""
    known: frozenset[str] | None = None
    """The words that were looked for in text, if any was read."""
    tops: Mapping[str, float] = field(default_factory=dict)
    """By column, the top of the one scale that its cells state, as 5 in "4/5"."""
    weights: NDArray[np.float64] | None = None
    """For each row, how far the first column of verdicts leans to B, from 0 to 1, or NaN."""
    unsettled_codes: Pick | None = None
    """A column of preferences whose 0 could be a tie or the first response."""


def read_forms(rows: Rows, roles: Roles, verdicts: Sequence[Pick]) -> Written:
    picks, as_they_stand = [*rows.human_side, *verdicts], WHOLE_CELLS in roles.confirm
    columns = [_spelled(rows, pick, as_they_stand) for pick in picks]
    plain = Written(columns[: len(rows.human_side)], columns[len(rows.human_side) :])
    words = (one.cells[at] for parts in columns for one in parts.values() for at in one.words)
    is_headed = any(holds_preferences(pick.name) for pick in picks)
    if as_they_stand or (all(map(_is_plain, words)) and not is_headed):
        return plain
    from judge_calibrator.data.forms.sides import rewritten

    return rewritten(rows, roles, verdicts, plain)


def stated_values(cells: Sequence[str]) -> list[str]:
    """Each cell as the short value that it states, or else as it is.

    >>> stated_values(["PASS: it is right", "Rating: [[7]]", "A>>B", "No errors found"])
    ['PASS', '7', 'A', 'No errors found']
    """
    texts = {cell for cell in cells if not _is_plain(cell) and np.isnan(number_in(cell, True))}
    if not texts:
        return list(cells)
    from judge_calibrator.data.forms.cell import plain_value

    values = {text: plain_value(text) for text in texts}
    return [values.get(cell, cell) for cell in cells]


def were_read_whole(classes: Collection[str], heading: str) -> bool:
    """Whether a record has classes that would now be read as other values."""
    if holds_preferences(heading) and "2" in classes:
        return True
    own = [c for c in classes if not (is_a_tie(c) or any(fold(c) in pair for pair in PAIRS))]
    return stated_values(own) != own


def holds_preferences(heading: str) -> bool:
    return leaf_words(heading).endswith("preference")


def _is_plain(word: str) -> bool:
    return word.isalpha() or word.casefold() in _NO_LABELS


def _spelled(rows: Rows, pick: Pick, as_they_stand: bool) -> Parts:
    """A long column of prose or of ids is refused before it is all read."""
    parts = {}
    for index, column in rows.columns(pick).items():
        comma = rows.tables[index].decimal_comma
        if len(column.values) > max(_SAMPLE, len(column.codes) // 2):
            sample = [column.values[at] for at in range(_SAMPLE)]
            words = [cell for cell in sample if np.isnan(number_in(cell, comma))]
            if len(set(words if as_they_stand else stated_values(words)) & {*words}) > _SAMPLE / 2:
                raise too_many_classes(pick.name, len(column.values), pick.role)
        parts[index] = Spelled.of(column, comma)
    return parts
