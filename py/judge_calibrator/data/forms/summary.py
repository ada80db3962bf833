"""How each form in a column was read, for the account of rows."""

from collections import defaultdict
from collections.abc import Iterator

from judge_calibrator.data.forms.cell import stated, without_reason
from judge_calibrator.data.forms.column import Entries, Entry
from judge_calibrator.data.forms.tokens import UNCLEAR_FORMS, Form
from judge_calibrator.data.model import WrittenForm
from judge_calibrator.spellings import Value, fold, spell

_MOST_VALUES = 6
"""Of one form. With more, as scores have, they share a line."""
_LONGEST_STRAY = 20
_END_SHOWN = 40

_Counted = list[tuple[Entry, int]]


def forms_of(column: Entries, known: frozenset[str]) -> Iterator[tuple[WrittenForm, str]]:
    """Nothing for a plain column. Unclear cells come last."""
    found: defaultdict[Form, defaultdict[Value, _Counted]] = defaultdict(lambda: defaultdict(list))
    for entry, count in column.counted():
        if count and entry.form is not Form.PLAIN:
            value = "" if entry.form in UNCLEAR_FORMS else entry.value
            found[entry.form][fold(value) if isinstance(value, str) else value].append(
                (entry, count)
            )
    for form in filter(found.__contains__, Form):
        lines = list(found[form].values())
        if len(lines) > _MOST_VALUES:
            lines = [[one for line in lines for one in line]]
        for line in sorted(lines, key=_size, reverse=True):
            first = line[0][0]
            read = None if form in UNCLEAR_FORMS else _values(line)
            bare = _bare(first, known)
            yield (
                WrittenForm(column.pick.name, form.value, bare, _size(line), read),
                _excerpt(first.cell),
            )


def _excerpt(cell: str) -> str:
    """Both ends, since the verdict may stand at either."""
    text = " ".join(cell.split())
    return text if len(text) <= 2 * _END_SHOWN else f"{text[:_END_SHOWN]} … {text[-_END_SHOWN:]}"


def _size(line: _Counted) -> int:
    return sum(count for _, count in line)


def _values(line: _Counted) -> str:
    values = [entry.value for entry, _ in line]
    numbers = [value for value in values if isinstance(value, float)]
    words = list({fold(value): value for value in values if isinstance(value, str)}.values())
    ends = dict.fromkeys(map(spell, (min(numbers), max(numbers)) if numbers else ()))
    parts = [*filter(None, [" to ".join(ends)]), *words[:_MOST_VALUES]]
    return ", ".join(parts) + " and more" * (len(words) > _MOST_VALUES)


def _bare(entry: Entry, known: frozenset[str]) -> str:
    word, score = stated(entry.cell, known)
    token = (score or word) if isinstance(entry.value, float) else (word or score)
    if token and entry.form not in UNCLEAR_FORMS:
        return without_reason(entry.cell, token)
    return entry.cell if len(entry.cell) <= _LONGEST_STRAY else "…"
