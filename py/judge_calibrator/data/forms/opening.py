"""A verdict that opens a cell, with its reason after it."""

import re
from collections.abc import Iterator

from judge_calibrator.data.forms.claims import CLAUSE, Claim, second_thoughts
from judge_calibrator.data.forms.context import HEDGE
from judge_calibrator.data.forms.tokens import (
    ANSWERS,
    CAUSES,
    IS_BETTER,
    POLARITY,
    Form,
    Token,
    ends_a_clause,
    token_at,
)
from judge_calibrator.spellings import ANSWER_PAIRS, VERDICT_PAIRS

_LINE_END = re.compile(r"[ \t.*]*(?:[\r\n]|$)")
_MONTH = r"-(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b"
"""A spreadsheet turns 4/5 into 5-Apr."""
_GLOSS = re.compile(rf"(?!{_MONTH})[ \t]*(?:[\r\n]|(?:[-–—:=(|]|because )[\s*]{{0,4}}[^\W\d])")
_SEPARATOR = re.compile(r"[ \t]*([-–—:=(|,;.]?)")
FIRM = ("pass", "fail")
FAILURES = "failed|failure"
_FAILED_CALL = re.compile(
    rf"(?:{FAILURES})\W[^.\n]{{0,40}}"
    r"(?:time[d ]{0,2}out|rate.limit|\bapi\b|pars(?:e|ing)|connection|\b[45]\d\d\b)"
)
DENIALS = "none|nothing|nope"
_DENIAL = re.compile(rf"[ \t]*+[-–—:=(,][ \t]*+(?:(?:{DENIALS})(?:[.,;)\n]|$)|(?:no|0)\W*$)")
_CHOSEN = re.compile(rf"[ \t]*(?:[.\r\n–—]|- |(?:{CAUSES}) )")
_PAIRS = [set(map(str, pair)) for pair in (*VERDICT_PAIRS, *ANSWER_PAIRS, ("a", "b"))]
_OPPOSITES = {
    word: [other for pair in _PAIRS if word in pair for other in pair - {word}]
    for word in set().union(*_PAIRS)
}


def at_opening(text: str, lower: str, token: Token, known: frozenset[str]) -> Iterator[Claim]:
    """As in "PASS: because…" and "4 - Good"."""
    word, opening = token.word, token._replace(form=Form.FIRST)
    if isinstance(token.value, float):
        # "1. First, …" opens a list, and "429: Too many requests" is no score.
        is_glossed = _GLOSS.match(text, token.end) and abs(token.value) <= 100
        if is_glossed or (token.out_of and ends_a_clause(text, token)):
            yield False, opening
            yield from _rivals(text, token, False, known)
        return
    mark = _SEPARATOR.match(text, token.end)
    assert mark
    follows = token_at(text, mark.end())
    if follows and mark[1] in (":", "=") and _answers(text, follows, token):
        # "Correct: no" is a heading and its value.
        is_plain = POLARITY.get(word) and word not in ANSWERS and _LINE_END.match(text, follows.end)
        is_two_way = not follows.out_of and (follows.word or follows.value) in ANSWERS
        form = Form.HEADED if is_plain and is_two_way else Form.NO_VERDICT
        yield False, follows._replace(form=form, start=token.start)
        return
    if _only_seems_one(lower, token, mark[1]):
        return
    # "Yes, …" and "Good: …" also open reasoning that ends in another verdict.
    is_loose = word in ("good", "bad") or (word in ANSWERS and mark[1] == ",")
    sure = word in POLARITY and not is_loose
    yield sure, opening
    if (
        follows
        and mark[1] == "("
        and isinstance(follows.value, float)
        and text[follows.end - 1] == ")"
    ):
        yield sure, follows._replace(form=Form.LAST)
    yield from _rivals(text, token, sure, known)


def _only_seems_one(lower: str, token: Token, mark: str) -> bool:
    """As in "Correct, but…", "Fail: none", "Good, clear prose" and "Response A: it is vague"."""
    word = token.word
    if HEDGE.match(lower, token.end) and word not in FIRM:
        return True
    if token.form is Form.RESPONSE:
        is_a_title = "#" in lower[token.start : token.end]
        says_better = re.search(IS_BETTER, lower[token.start : token.end])
        return not says_better and (is_a_title or not _CHOSEN.match(lower, token.end))
    if word not in ANSWERS and _DENIAL.match(lower, token.end):
        return True
    opens_a_remark = mark in (",", "(") and word in ("ok", "good", "bad")
    is_scored = mark == "(" and lower[token.end : token.end + 3].strip(" (").isdigit()
    return (opens_a_remark and not is_scored) or bool(_FAILED_CALL.match(lower, token.start))


def _answers(text: str, token: Token, opening: Token) -> bool:
    """Whether the opening word is only a heading, unlike in "PASS: Yes, it is right"."""
    if isinstance(token.value, float):
        is_a_count = token.value not in (0, 1) and str(opening.value).isupper()
        return not is_a_count and ends_a_clause(text, token)
    agrees = POLARITY.get(token.word) == POLARITY.get(opening.word)
    return token.word in ANSWERS and (not agrees or bool(_LINE_END.match(text, token.end)))


def _rivals(text: str, token: Token, sure: bool, known: frozenset[str]) -> Iterator[Claim]:
    """Later clauses that are nothing but a verdict of the same kind."""
    yield from second_thoughts(text, token, sure, known)
    opposites = _OPPOSITES.get(token.word, ())
    if isinstance(token.value, str) and not any(map(text.casefold().__contains__, opposites)):
        return
    for clause in CLAUSE.finditer(text, token.end):
        if (other := token_at(text, clause.end())) and _competes(text, token, other, clause[0]):
            yield sure, other._replace(form=Form.FIRST)


def _competes(text: str, token: Token, other: Token, after: str) -> bool:
    if isinstance(token.value, float):
        is_listed = after == "\n" and bool(_GLOSS.match(text, other.end))
        is_alike = isinstance(other.value, float) and other.out_of == token.out_of
        return is_alike and (is_listed or (bool(token.out_of) and ends_a_clause(text, other)))
    if other.word not in _OPPOSITES[token.word]:
        return False
    # "Incorrect. Correct: 1999" gives the right answer.
    return other.word != "correct" or bool(_LINE_END.match(text, other.end))
