"""Where each count of a pasted 2×2 belongs, going by its headings."""

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from judge_calibrator.answers import Answer
from judge_calibrator.data.headings import plain_words
from judge_calibrator.data.reviews import REVIEW_PAIRS
from judge_calibrator.data.subjects import (
    is_open,
    may_grade_the_judge,
    shared_subject,
    subject_of,
    yes_is_good,
    yes_means_wrong,
)
from judge_calibrator.errors import InputError
from judge_calibrator.spellings import (
    ANSWER_PAIRS,
    VERDICT_PAIRS,
    Value,
    listing,
    number_in,
    quote,
    value_of,
)
from judge_calibrator.web import pasted_grid
from judge_calibrator.web.pasted_grid import Axis, Table

_CELLS = ("tp", "fp", "fn", "tn")
_YES_NO = (*ANSWER_PAIRS, ("positive", "negative"))
_RIGHT_WRONG = (("correct", "incorrect"), ("correct", "wrong"), ("right", "wrong"))
_JUDGE = re.compile(
    r"\b(judges?|llm|ai|pred|predicted|predictions?|grader|auto|autorater|gpt|claude|gemini)\b"
)
_HUMAN = re.compile(
    r"\b(humans?|actual|truth|gold|people|experts?|sme|manual|y true|true (label|class))\b"
)
# These could be said of either side, so each counts only as a whole name, and never alone.
_MAYBE_JUDGE = re.compile(r"model|verdicts?|evaluator|scorer")
_MAYBE_HUMAN = re.compile(r"labels?|(rater|annotator|annotation|reviewer)s?")
_PLAIN_CLUE = 2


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
    return min(found, key=lambda one: (len(one.answers), [*one.cells.values()].count("")))


def _placed(table: Table, is_array: bool) -> PastedTable:
    rows, columns = table.rows, table.columns
    if not any([*rows.labels, *columns.labels]):
        return _without_headings(table, is_array)
    for turned in (False, True):
        if found := _with_review(table, turned):
            return found
    return _by_headings(table, _judge_in_rows(table))


def _with_review(table: Table, turned: bool) -> PastedTable | None:
    """Where its columns (or, `turned`, its rows) may say whether each verdict was right."""
    review, other = (table.rows, table.columns) if turned else (table.columns, table.rows)
    name = f"{table.corner} {_subject(review)}".strip()
    rights, is_plain = _places_of_right(review, name, other)
    if not rights:
        return None
    # It may also be set against the human labels, and then gives the verdicts.
    of_verdicts = (_leaning(other) or 0) >= 0
    counts = pasted_grid.transposed(table.counts) if turned else table.counts
    passes = _passing(other, yes_is_good(_subject(other)) is False)
    answers = []
    for right, place in product(rights, passes):
        # Among the fails, a wrong verdict is the one that the other side passes.
        unfolded = [row if at == place else row[::-1] for at, row in enumerate(counts)]
        said = [f"{_label(review, right)} means that the verdict was right"]
        said += [f"{_label(other, place)} is a pass"] * (len(passes) > 1)
        cells = _cells(table._replace(counts=unfolded), place, right, of_verdicts)
        answers.append(Answer("; ".join(said), **cells))
    blind = "Labels made by reviewing verdicts were not blind."
    if is_plain and len(answers) == 1:
        how = f"Pasted as a review: {answers[0].label}. {blind}"
        return PastedTable(dict(answers[0]), how + _blanks(table), [])
    if not is_plain:
        plain = _by_headings(table, [of_verdicts != turned] if _leaning(other) else [True, False])
        for answer in plain.answers or [Answer("", **plain.cells)]:
            said = ["They are about the response", answer.label]
            answers.append(Answer(". ".join(filter(None, said)), **answer))
    return _asking(f"Do {listing(review.labels)} grade the judge's verdicts? {blind}", answers)


def _places_of_right(review: Axis, name: str, other: Axis) -> tuple[list[int], bool]:
    """Where its upheld verdicts may be, and whether its words could mean nothing else."""
    if _place_of_first(other, REVIEW_PAIRS) is not None:
        return [], False
    if (place := _place_of_first(review, REVIEW_PAIRS)) is not None:
        return [place], True
    # As with "judge_correct" and "human_correct", where both speak of the response.
    is_shared = bool(subject_of(name)) and subject_of(name) == subject_of(other.name)
    if may_grade_the_judge(name) and not is_shared:
        if (yes := _place_of_first(review, _YES_NO)) is not None:
            wrong = yes_means_wrong(name)
            return [yes, 1 - yes] if wrong is None else [yes ^ wrong], False
        place = _place_of_first(review, (*VERDICT_PAIRS[2:], *_RIGHT_WRONG))
    elif (_leaning(review) or 0) <= 0 and _place_of_first(other, _RIGHT_WRONG) is None:
        place = _place_of_first(review, _RIGHT_WRONG)
    return [] if place is None else [place], False


def _blanks(table: Table) -> str:
    return " Its counts of blanks are left out." * table.left_out


def _by_headings(table: Table, judge_in_rows: Sequence[bool]) -> PastedTable:
    rows, columns = table.rows, table.columns
    in_doubt = _yes_is_in_doubt(table, judge_in_rows)
    down, across = _passing(rows, in_doubt), _passing(columns, in_doubt)
    directions = list(product(down, across))
    if len(directions) == 4:
        if set(rows.labels) == set(columns.labels):
            across = [columns.labels.index(rows.labels[place]) for place in down]
        elif None in (_place_of_first(axis, _YES_NO) for axis in (rows, columns)):
            raise InputError("Its headings do not say pass and fail. Paste the four counts alone.")
        directions = list(zip(down, across, strict=True))
    answers = []
    for (row, column), in_rows in product(directions, judge_in_rows):
        said = [_whose(in_rows)] * (len(judge_in_rows) > 1)
        if len(directions) > 1:
            axis, place = (rows, row) if len(down) > 1 else (columns, column)
            said.append(f"{_label(axis, place)} is a pass")
        answers.append(Answer("; ".join(said), **_cells(table, row, column, in_rows)))
    if all(answer == answers[0] for answer in answers):
        how = f"Pasted by its headings. {_whose(judge_in_rows[0])}."
        return PastedTable(dict(answers[0]), how + _blanks(table), [])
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


def _passing(axis: Axis, yes_in_doubt: bool) -> list[int]:
    """The place of the passes; or both places, any yes first, where that is open."""
    if (place := _place_of_first(axis, VERDICT_PAIRS)) is not None:
        return [place]
    if (yes := _place_of_first(axis, _YES_NO)) is not None:
        return [yes, 1 - yes] if yes_in_doubt and not yes_is_good(_subject(axis)) else [yes]
    if any(number_in(label) > 1 for label in axis.labels):
        raise InputError("That looks like part of a larger table. Paste two rows of two counts.")
    good_news = [yes_is_good(label) for label in axis.labels]
    return [good_news.index(True)] if set(good_news) == {True, False} else [0, 1]


def _place_of_first(axis: Axis, pairs: Sequence[tuple[Value, Value]]) -> int | None:
    """If the labels are one of these pairs, which of them is its first half."""
    one, other = ({value_of(word) for word in _words(label)} for label in axis.labels)
    for first, second in pairs:
        for place, (here, there) in enumerate(((one, other), (other, one))):
            if first in here - there and second in there - here:
                return place
    return None


def _yes_is_in_doubt(table: Table, judge_in_rows: Sequence[bool]) -> bool:
    """As in files. A judge's heading may be a model's name, so there only known bad words count."""
    subjects = [_subject(table.rows), _subject(table.columns)]
    human = subjects[judge_in_rows[0]] if len(judge_in_rows) == 1 else shared_subject(subjects)
    names = [*subjects, table.corner]
    return is_open(human) or is_open(table.corner) or False in map(yes_is_good, names)


def _subject(axis: Axis) -> str:
    """Its name, and the words that both its labels have."""
    first, second = map(_words, axis.labels)
    return " ".join([axis.name, *(word for word in first if word in second)])


def _words(label: str) -> list[str]:
    return re.findall(r"[^\s_:=()/-]+", label)


def _judge_in_rows(table: Table) -> list[bool]:
    """Yes or no, or both where the headings leave that open."""
    down, across = _leaning(table.rows), _leaning(table.columns)
    if down is None or across is None or down * across > 0 or abs(down - across) < _PLAIN_CLUE:
        return [True, False]
    return [down > across]


def _leaning(axis: Axis) -> int | None:
    """How plainly its headings say judge (above zero) or human (below). None if they say both."""
    words = plain_words(" ".join([axis.name, *axis.labels]))
    judge, human = bool(_JUDGE.search(words)), bool(_HUMAN.search(words))
    if judge or human:
        return None if judge and human else _PLAIN_CLUE * (judge - human)
    name = plain_words(_subject(axis))
    return bool(_MAYBE_JUDGE.fullmatch(name)) - bool(_MAYBE_HUMAN.fullmatch(name))
