"""How a cell compares with the rest of its column, which tells an item from a name or a unit."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from enum import Enum, auto
from itertools import islice

from judge_calibrator.spellings import (
    ANSWER_PAIRS,
    MIDDLE_WORDS,
    NULLS,
    UNSURE_WORDS,
    VERDICT_PAIRS,
    is_a_tie,
    looks_like_a_failure,
    name_words,
    number_in,
)

Row = Sequence[str]

_KEYS = "id|idx|qid|uid|uuid|docid|key|index|item|row|no|n"
KEY = re.compile(rf"(?i)(\w+[_ ])?({_KEYS})")
_HEADINGS = frozenset(
    f"{_KEYS.replace('|', ' ')} name sample example case task question query prompt input doc "
    "document response answer output text judge grader llm human gold truth ground expert rater "
    "annotator verdict label score rating grade result prediction pred relevance reason notes "
    "note comment model system criterion metric topic category split date time timestamp".split()
) - {"no", "n"}
_PAIRS = [(good, bad) for good, bad in (*VERDICT_PAIRS, *ANSWER_PAIRS) if isinstance(good, str)]
_VERDICTS = frozenset(word for pair in _PAIRS for word in pair)
_OTHER_LABELS = MIDDLE_WORDS | NULLS | UNSURE_WORDS | {"none"}
_DIGITS = re.compile(r"\d+")
_NEGATION = re.compile(r"^(?:un|in|not|non)[ _-]?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_SELDOM = 5
_GLANCE = 80
_FEW = 18
_SENTENCE_WORDS = 5


class Look(Enum):
    VALUE = auto()
    """It is like the other cells."""
    DOUBTFUL = auto()
    """It could be a rare value."""
    NEUTRAL = auto()
    UNLIKE = auto()
    """It is a word above numbers, ids, verdicts, sentences or a few words that recur."""
    HEADING = auto()
    """It is a usual name for a column."""


def looks(row: Row, rows: Sequence[Row]) -> dict[int, Look]:
    """Of each filled cell, by its place."""
    return {place: _look(cell, column(rows, place)) for place, cell in enumerate(row) if cell}


def column(rows: Sequence[Row], place: int) -> list[str]:
    return [row[place] for row in rows if place < len(row) and row[place]]


def amount(cell: str) -> float:
    """The number in a cell such as 2.5, 2,5 or 73%, else NaN."""
    return number_in(cell.removesuffix("%"), decimal_comma=True)


def is_number(cell: str) -> bool:
    return not math.isnan(amount(cell))


def is_verdict(cell: str) -> bool:
    return cell.lower() in _VERDICTS


def is_plain_value(cell: str) -> bool:
    return is_verdict(cell) or cell.lower() in NULLS or is_number(cell)


def is_label(cell: str) -> bool:
    return is_plain_value(cell) or cell.lower() in _OTHER_LABELS


def is_heading(cell: str) -> bool:
    words = name_words(cell[:_GLANCE])
    return bool(words) and _HEADINGS.issuperset(words)


def has_digit(cell: str) -> bool:
    return bool(_DIGITS.search(cell))


def mostly(test: Callable[[str], object], cells: Collection[str]) -> bool:
    return bool(cells) and 3 * sum(map(bool, map(test, cells))) >= 2 * len(cells)


def _look(cell: str, others: Sequence[str]) -> Look:
    if cell in others:
        return Look.VALUE
    if is_heading(cell):
        return Look.HEADING
    is_closed = _has_few_values(others)
    cell, distinct = cell[:_GLANCE], _first_few(dict.fromkeys(others))
    others = _first_few(others)
    if is_number(cell):
        sizes = [abs(amount(other)) for other in distinct if is_number(other)]
        if sizes and abs(amount(cell)) <= 10 * max(1, *sizes):
            return Look.VALUE
        return Look.UNLIKE if _YEAR.fullmatch(cell) and others else Look.DOUBTFUL
    if _is_of_a_kind(cell, distinct):
        # "llama-3" may name a column that holds "llama-2".
        return Look.DOUBTFUL if is_closed and has_digit(cell) else Look.VALUE
    if _may_be_a_value(cell, distinct):
        return Look.DOUBTFUL
    is_unlike = mostly(is_label, others) or any(
        mostly(trait, others) and not trait(cell) for trait in (has_digit, _is_sentence)
    )
    return Look.UNLIKE if is_unlike or is_closed else Look.NEUTRAL


def _has_few_values(cells: Sequence[str]) -> bool:
    """Whether an item would seldom bring a new one, by Good and Turing's estimate."""
    seen_once = list(Counter(cells).values()).count(1)
    return _SELDOM * (seen_once + 1) <= len(cells)


def _first_few(cells: Iterable[str]) -> list[str]:
    """As many as show what a column holds."""
    glances = (cell[:_GLANCE] for cell in cells)
    return list(islice((cell for cell in glances if cell.lower() not in NULLS), _FEW))


def _is_of_a_kind(cell: str, others: Collection[str]) -> bool:
    """As "fail" is with "pass", "q1" with "q2", and "PASS because…" with "FAIL because…"."""
    if has_digit(cell):
        if _DIGITS.sub("0", cell) in {_DIGITS.sub("0", other) for other in others}:
            return True
        if " " not in cell and mostly(lambda o: len(o) == len(cell) and has_digit(o), others):
            return len(cell) > 5  # a hash
    if _opens_with_verdict(cell):
        return any(map(_opens_with_verdict, others))
    opposites = {str(pair[pair[0] == cell.lower()]) for pair in _PAIRS if cell.lower() in pair}
    in_its_case = str.upper if cell.isupper() else str.title if cell.istitle() else str
    return any(in_its_case(word) in others for word in opposites)


def _may_be_a_value(cell: str, others: Collection[str]) -> bool:
    folded, words = cell.lower(), name_words(cell)
    if folded in (*_OTHER_LABELS, *map(str.lower, others)) or (is_verdict(cell) and not others):
        return True
    if folded in {_NEGATION.sub("", other.lower()) for other in others}:
        return True
    if folded in ("a", "b"):
        return any(other.lower() in ("a", "b") or is_a_tie(other) for other in others)
    if _is_sentence(cell):
        return mostly(_is_sentence, others)
    if looks_like_a_failure(folded) and len(words) < 3:
        return True
    # "partly correct" beside "correct" or "partly wrong", but not "pass/fail".
    if " " not in cell or not cell.replace(" ", "").isalpha():
        return False
    used = {word for other in others if not _is_sentence(other) for word in name_words(other)}
    return len(used.intersection(words) - _HEADINGS) == 1


def _opens_with_verdict(cell: str) -> bool:
    first, *rest = name_words(cell) or [""]
    is_name = _HEADINGS.issuperset(rest) or is_verdict(rest[-1])  # "correct answer", "pass or fail"
    return is_verdict(first) and " " in cell and not is_name


def _is_sentence(cell: str) -> bool:
    words = cell.count(" ") + 1
    return words >= _SENTENCE_WORDS or (words > 1 and cell[0].isupper() and cell[-1] in ".?!")
