"""Noticing totals whose column of counts was not named."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from judge_calibrator.answers import Answer
from judge_calibrator.data import cues
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.counts import counts_of
from judge_calibrator.data.headings import leaf_words, suggests
from judge_calibrator.data.roles import Roles
from judge_calibrator.figures import Question
from judge_calibrator.spellings import number_in, quote
from judge_calibrator.stats.arrays import Floats

COUNT_COLUMN = "count_column"
NO_DRAW = "Totals have no items to draw. Draw from the rows that they count, or in the warehouse."
_THINGS = "(item|row|record|sample|example|response|verdict|trace|case|observation|ob)s?"
_COUNTS = (
    rf"n|(count|cnt)( star| 1| all| id| {_THINGS})?|freq|frequency|{_THINGS} (count|cnt)"
    rf"|(n|num|number of|total) ?{_THINGS}|total count"
)
_MEASURES = r"\b(score|rating|tokens?|length|chars|words|latency|ms|seconds|cost|year|time)\b"
_MOST_COLUMNS = 12
"""In a wider file, only a heading such as "count" is looked into."""
_REACH, _REACH_IF_CALLED_SO = 100, 10_000
"""The rows looked at, from each end of a file."""
_TELLING = 10


def unnamed_count(rows: Rows, roles: Roles) -> Question | None:
    if COUNT_COLUMN in roles.confirm or any(table.origin for table in rows.tables):
        return None
    used = [*rows.human_side, *rows.judge_side, *rows.ids]
    named = (pick for own in rows.picks.values() for pick in own if pick.role != "show")
    free = rows.columns_besides([*used, *named])
    for pick in sorted(free, key=lambda pick: _is_called_a_count(pick.name))[::-1]:
        # The labelled rows may come first or last, in a file as among the files.
        if any(
            _counts_items(rows, at, pick.where[at]) for at in {min(pick.where), max(pick.where)}
        ):
            name = quote(pick.name)
            return Question(
                COUNT_COLUMN,
                f"Does {name} say how many items each row stands for? The rows look like totals "
                "that were grouped by verdict.",
                (
                    Answer(f"Yes, {name} counts the items", count=pick.name),
                    roles.confirming(COUNT_COLUMN, "No, each row is one item"),
                ),
            )
    return None


def _is_called_a_count(heading: str) -> bool:
    return heading.lower().startswith("count(") or bool(re.fullmatch(_COUNTS, leaf_words(heading)))


def _counts_items(rows: Rows, index: int, name: str) -> bool:
    """Whether the column's numbers could be counts, in rows such as GROUP BY makes."""
    table, is_called_so = rows.tables[index], _is_called_a_count(name)
    if not is_called_so and (len(table.columns) > _MOST_COLUMNS or _is_of_an_item(name)):
        return False
    size = table.rows_as_saved or len(table.row_numbers)
    at = np.arange(size)
    if size > 2 * (reach := _REACH_IF_CALLED_SO if is_called_so else _REACH):
        at = np.concatenate([at[:reach], at[-reach:]])
    counts = counts_of(table.cells(name, at), table.decimal_comma)
    several = np.flatnonzero(counts > 1).tolist()
    are_row_numbers = len(at) > _TELLING and np.array_equal(counts - counts[0], at)
    if np.isnan(counts).any() or not several or are_row_numbers or _are_serial(counts):
        return False
    sides = {one.where[index] for one in (*rows.judges, *rows.human_side) if index in one.where}
    others = {one.where[index] for one in rows.every_column if index in one.where} - {name, *sides}
    keys = {other: table.cells(other, at) for other in others}
    own = set(filter(_names_items, keys))
    if not sides or (not is_called_so and any(all(keys[one][i] for i in several) for one in own)):
        return False
    # Where criteria were columns, a row's verdicts now lie a whole file apart.
    starts = range(0, len(table.row_numbers), size)
    said = [table.cells(side, at + start) for side in sides for start in starts]
    # A further aggregate, such as an average, may tell all rows apart by itself.
    words = [v for k, v in keys.items() if k in own or np.isnan(number_in(v[several[0]], True))]
    return any(_are_grouped(some, said, several) for some in (keys.values(), words))


def _are_serial(numbers: Floats) -> bool:
    """Whether they skip none, and use each as often, as those of rows or repeats do."""
    used, uses = np.unique(numbers, return_counts=True)
    return bool(used[0] <= 1 and (np.diff(used) == 1).all() and uses.max() <= uses.min() + 1)


def _are_grouped(
    keys: Iterable[Sequence[str]], said: Sequence[Sequence[str]], several: Sequence[int]
) -> bool:
    """Whether the rows of several items all differ, and often only in their verdict or label.

    Items either have something else to tell them apart, such as an id, or now and then are equal.
    """
    others = list(zip([""] * len(said[0]), *keys, strict=True))
    whole = list(zip(others, *said, strict=True))
    uses = Counter(whole)
    if any(uses[whole[row]] > 1 for row in several):
        return False
    verdicts = Counter(row[0] for row in uses)
    parted = sum(verdicts[others[row]] > 1 for row in several)
    return parted >= min(_TELLING, len(several) / 4)


def _is_of_an_item(heading: str) -> bool:
    return _names_items(heading) or bool(re.search(_MEASURES, leaf_words(heading)))


def _names_items(heading: str) -> bool:
    return cues.is_key(heading) or cues.names_a_prompt(heading) or suggests(heading, "text")
