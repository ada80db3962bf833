"""Where each count of a pasted 2×2 belongs, going by its headings."""

import re
from itertools import product
from typing import NamedTuple

from judge_calibrator.answers import Answer
from judge_calibrator.errors import InputError
from judge_calibrator.items.spellings import (
    ANSWER_PAIRS,
    VERDICT_PAIRS,
    name_words,
    number_in,
    quote,
    value_of,
)
from judge_calibrator.items.subjects import yes_is_good
from judge_calibrator.views import pasted_grid
from judge_calibrator.views.pasted_grid import Axis, Table

_CELLS = ("tp", "fp", "fn", "tn")
# Words for the judge and for the humans. The second pair counts only where the first is silent.
_SIDES = (
    (
        r"\b(judge|llm|model|pred|grader|evaluator|scorer|auto|gpt|claude|gemini)",
        r"\b(human|actual|truth|gold|rater|annotat|people|expert|manual|y true|true (label|class))",
    ),
    (r"\bverdict", r"\blabel\b"),
)


class PastedTable(NamedTuple):
    cells: dict[str, str]
    """A count whose place is in doubt is left blank."""
    said: str
    """How the table was read, or what is in doubt."""
    answers: list[Answer]
    """The ways to read it, where there are several."""


def read(pasted: str) -> PastedTable:
    """By the reading that leaves least in doubt."""
    found, problems = [], []
    for table in pasted_grid.readings(pasted):
        try:
            found.append(_placed(table, is_array="[" in pasted))
        except InputError as problem:
            problems.append(problem)
    if not found:
        raise problems[0]
    return min(found, key=lambda one: len(one.answers))


def _placed(table: Table, is_array: bool) -> PastedTable:
    rows, columns = table.rows, table.columns
    if not any([*rows.labels, *columns.labels]):
        return _without_headings(table, is_array)
    judge_in_rows = _judge_in_rows(table)
    directions = list(product(_passing(rows), _passing(columns)))
    if len(directions) == 4 and set(rows.labels) == set(columns.labels):
        directions = [(r, c) for r, c in directions if rows.labels[r] == columns.labels[c]]
    if len(directions) > 2:
        raise InputError("Its headings do not say pass and fail. Paste the four counts alone.")
    answers = []
    for (row, column), in_rows in product(directions, judge_in_rows):
        said = [_whose(in_rows)] * (len(judge_in_rows) > 1)
        if len(directions) > 1:
            axis, place = (rows, row) if len(_passing(rows)) > 1 else (columns, column)
            said.append(f"{_label(axis, place)} is a pass")
        answers.append(Answer("; ".join(said), **_cells(table, row, column, in_rows)))
    if all(answer == answers[0] for answer in answers):
        how = f"Pasted by its headings. {_whose(judge_in_rows[0])}."
        left_out = " Its counts of blanks are left out." * table.left_out
        return PastedTable(dict(answers[0]), how + left_out, [])
    doubts = ["whether its rows are the judge's or the humans'"] * (len(judge_in_rows) > 1)
    doubts += ["which way is good"] * (len(directions) > 1)
    return _asking(f"The pasted table does not say {', or '.join(doubts)}.", answers)


def _without_headings(table: Table, is_array: bool) -> PastedTable:
    """Bare cells go where they were put. A program's array has an order of its own."""
    as_laid_out = _cells(table, 0, 0, True)
    if not is_array:
        check = "Pasted as laid out. Check that its rows were the judge's verdicts, passes first."
        return PastedTable(as_laid_out, check, [])
    answers = [
        Answer(f"{_whose(in_rows)}, {order} first", **_cells(table, place, place, in_rows))
        for (place, order), in_rows in product(((1, "fails"), (0, "passes")), (False, True))
    ]
    return _asking(
        "The pasted array has no headings. In scikit-learn's confusion_matrix(human, judge), the "
        "rows are the human labels, fails first.",
        answers,
    )


def _asking(doubt: str, answers: list[Answer]) -> PastedTable:
    agreed = {c: answers[0][c] * all(a[c] == answers[0][c] for a in answers) for c in _CELLS}
    return PastedTable(agreed, doubt, answers)


def _cells(table: Table, row: int, column: int, judge_in_rows: bool) -> dict[str, str]:
    """`row` and `column` are those of the passes."""
    counts = [[table.counts[r][c] for c in (column, 1 - column)] for r in (row, 1 - row)]
    first, second = counts if judge_in_rows else pasted_grid.transposed(counts)
    return dict(zip(_CELLS, first + second, strict=True))


def _whose(judge_in_rows: bool) -> str:
    return "Its rows are the " + ("judge's verdicts" if judge_in_rows else "human labels")


def _label(axis: Axis, place: int) -> str:
    unlabelled = f"the {('first', 'second')[place]}"
    return quote(axis.labels[place]) if any(axis.labels) else unlabelled


def _passing(axis: Axis) -> list[int]:
    """The place of the passes, or both places where the headings leave that open."""
    first, second = (
        {value_of(word) for word in re.findall(r"[^\s_:=()/-]+", label)} for label in axis.labels
    )
    pairs = list(VERDICT_PAIRS)
    subject = " ".join([axis.name, *map(str, first & second)])
    if yes_is_good(subject) is not False:
        pairs += [*ANSWER_PAIRS, ("positive", "negative")]
    for good, bad in pairs:
        if good in first - second and bad in second - first:
            return [0]
        if bad in first - second and good in second - first:
            return [1]
    if any(number_in(label) > 1 for label in axis.labels):
        raise InputError("That looks like part of a larger table. Paste two rows of two counts.")
    good_news = [yes_is_good(label) for label in axis.labels]
    return [good_news.index(True)] if set(good_news) == {True, False} else [0, 1]


def _judge_in_rows(table: Table) -> list[bool]:
    """Yes or no, or both where the headings leave that open."""
    rows, columns = (
        " ".join(name_words(" ".join([axis.name, *axis.labels])))
        for axis in (table.rows, table.columns)
    )
    for judge, human in _SIDES:
        clues = {
            is_judge == is_rows
            for is_judge, pattern in ((True, judge), (False, human))
            for is_rows, words in ((True, rows), (False, columns))
            if re.search(pattern, words)
        }
        if clues:
            return sorted(clues, reverse=True)
    return [True, False]
