"""Numbers that choose between two responses, brought to A, B and tie."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.data.columns import Rows
from judge_calibrator.data.forms.column import Entries, Entry
from judge_calibrator.data.forms.tokens import Form
from judge_calibrator.spellings import Value, name_words

_EVEN = 1.5
_MOST_TIES = 0.2


def are_codes(numbers: Collection[float]) -> bool:
    """AlpacaEval's: 1, 2, 0 or 1.5 for a tie, or any weight between."""
    return all(number == 0 or 1 <= number <= 2 for number in numbers)


def zero_is_a_tie(numbers: Counter[float], rows: Rows) -> bool:
    """0, 1 and 2 may also count from the first response, with 2 for a tie."""
    if not numbers[0] or any(number % 1 for number in numbers):
        return True
    ends = {
        word for table in rows.tables for name in table.columns for word in name_words(name)[1:]
    }
    is_rare = numbers[0] <= min(numbers[1], numbers[2], _MOST_TIES * numbers.total())
    return "0" not in ends and ({"1", "2"} <= ends or is_rare)


def from_codes(column: Entries, mapped: Collection[Value]) -> Entries:
    def side(entry: Entry) -> Entry | None:
        if isinstance(entry.value, str) or entry.value in mapped:
            return None
        word = "tie" if entry.value in (0, _EVEN) else "A" if entry.value < _EVEN else "B"
        form = Form.CODE if entry.value in (0, 1, _EVEN, 2) else Form.WEIGHT
        return entry._replace(form=form if entry.form is Form.PLAIN else entry.form, value=word)

    return column.where(side)


def weights_of(column: Entries) -> NDArray[np.float64] | None:
    values: Sequence[Value] = [entry.value for entry in column.entries]
    weights = np.array([v - 1 if isinstance(v, float) and v else np.nan for v in values] + [np.nan])
    return weights[column.codes] if (weights % 0.5 > 0).any() else None
