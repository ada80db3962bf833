"""Cells that could be taken apart, but are labels as they stand."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from judge_calibrator.data.columns import Rows
from judge_calibrator.data.forms.cell import reason, stated
from judge_calibrator.data.forms.column import uses
from judge_calibrator.data.forms.tokens import POLARITY, Form, Token
from judge_calibrator.data.pairwise import PAIRS
from judge_calibrator.data.spelled import Parts
from judge_calibrator.data.vocabulary import MAX_CLASSES
from judge_calibrator.spellings import RESPONSE_NOUNS, fold, is_a_tie

_LONGEST_LABEL = 120
_LONGEST_QUALIFIED = 40
_THIRD = re.compile(rf"(?:{'|'.join(RESPONSE_NOUNS)})[ _]?[(\[]?[c3][)\]]?|[(\[]c[)\]]")


def commonest_cells(columns: Sequence[Parts], rows: Rows) -> Counter[str]:
    """Those that are short enough to be labels, folded."""
    found: Counter[str] = Counter()
    for index, part in (one for parts in columns for one in parts.items()):
        counts = uses(part, rows, index) * np.isnan(part.numbers)
        for at in np.argsort(-counts, stable=True)[:MAX_CLASSES].tolist():
            if counts[at] and 0 < len(part.cells[at]) <= _LONGEST_LABEL:
                found[fold(part.cells[at])] += int(counts[at])
    return found


def kept_whole(
    people: Counter[str], judges: Counter[str], known: frozenset[str], has_pass_label: bool
) -> Iterator[str]:
    tokens = {
        cell: token
        for cell in (*people, *judges)
        if (token := next(filter(None, stated(cell, known)), None))
    }
    yield from (cell for cell, token in tokens.items() if token.value == "tie" and is_a_tie(cell))
    yield from _one_pair(tokens, [*people, *judges])
    repeated = {cell: token for cell, token in tokens.items() if people[cell] > 1}
    qualified = _qualified(repeated)
    if has_pass_label or any(cell in judges for cell in qualified):
        yield from qualified
    for side in (people, judges):
        yield from _glossed_codes({cell: tokens[cell] for cell in side if cell in tokens}, known)


def _one_pair(tokens: dict[str, Token], cells: Sequence[str]) -> list[str]:
    """Where all say "model_a" and "model_b", or there is a "model_c", those are the classes."""
    sides = {cell for cell, token in tokens.items() if str(token.value).casefold() in ("a", "b")}
    forms = [Form.RESPONSE] if any(sides <= set(pair) for pair in PAIRS) else []
    if any(map(_THIRD.fullmatch, cells)):
        forms = [Form.RESPONSE, Form.MARKED_UP]
    return [cell for cell in sides if tokens[cell].form in forms]


def _qualified(tokens: dict[str, Token]) -> list[str]:
    """ "fail - tone" beside "fail - facts", or "correct, but terse" beside "correct"."""
    words = {
        cell: one for cell, one in tokens.items() if one.word and len(cell) <= _LONGEST_QUALIFIED
    }
    labels = [cell for cell, token in words.items() if token.form is Form.FIRST]
    uses = Counter(token.value for cell, token in words.items() if cell in (*labels, token.value))
    return labels if any(uses[words[cell].value] > 1 for cell in labels) else []


def _glossed_codes(tokens: dict[str, Token], known: frozenset[str]) -> list[str]:
    """Under "1 - toxic" and "0 - clean", a bare 1 would be taken for a pass."""
    codes = {cell: token.value for cell, token in tokens.items() if token.form is Form.FIRST}
    if len(codes) > 2 or not set(codes.values()) <= {0, 1}:
        return []
    glosses = {cell: reason(cell, known).strip("()= ") for cell in codes}
    is_upright = all(POLARITY.get(glosses[cell]) == value for cell, value in codes.items())
    return [] if is_upright else [cell for cell in codes if glosses[cell].count(" ") < 2]
