"""Finding the verdict in what a judge wrote, and only where the text sets it apart."""

import re
import string
from collections.abc import Iterator

from judge_calibrator.data.forms import context, marked
from judge_calibrator.data.forms.claims import Claim, in_capitals, second_thoughts
from judge_calibrator.data.forms.opening import at_opening
from judge_calibrator.data.forms.tokens import (
    ANSWERS,
    IS_BETTER,
    POLARITY,
    RESPONSE,
    Form,
    Token,
    ends_a_clause,
    token_at,
)

_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
VERBS = "rate|give|prefer|choose|better|preferred|wins"
"""A sentence that gives a verdict has one of these words, or a heading's."""
_GIVEN = re.compile(r" (?:rate|give) (?:it|this|th\w{1,2} (?:response|answer)) (?:an? |as )?")
_PREFERRED = re.compile(r"\bi (?:prefer|choose) ")
_SUPPOSED = re.compile(r"\W{1,3}(?:(?:only )?if|unless|however, is not)\b")
SUMS_UP = "overall"
NEGATIONS = "not|never|from"
_NEGATION = re.compile(rf"(?:\b(?:{NEGATIONS})|n['’]t)\W{{0,3}}$")
_BETTER = re.compile(
    r"(?:^|[.!:\n])[ *]{0,4}(?:(?:therefore|thus|so|overall|hence|in conclusion),? )?"
    rf"(?=\**{RESPONSE}\**{IS_BETTER})"
)
_LAST = re.compile(r"[\n.!:→—–>-](?=[^\n.!:→—–]{1,40}+(?:\.\d{1,9}[^\n.!:]{0,12})?[.!*\s]*+$)")
_TAIL = 64
_REST = re.compile(r"[\s.!*_✅❌✓✗✔]*$")


def claims(text: str, known: frozenset[str]) -> Iterator[Claim]:
    """`known` has the words that are verdicts wherever they stand alone."""
    # Beyond ASCII, `lower` may change the length.
    lower = text.lower() if text.isascii() else text.translate(_LOWER)
    # A reasoning model's drafts are not its verdict.
    start = lower.find(">", thought) + 1 if (thought := lower.rfind("</think")) >= 0 else 0
    is_cut_off = text.startswith("{") and text.count("{") > 1
    if is_cut_off or "<think" in lower[start:]:
        return
    found = list(_claims_from(text, lower, start, known))
    any_sure = any(sure for sure, _ in found)
    if not (surest := [token for sure, token in found if sure or not any_sure]):
        return
    yield from found
    first = min(surest, key=lambda token: (not token.word, token.start))
    yield from ((any_sure, token) for token in in_capitals(text, first))
    last = max(token.end for token in surest)
    is_of_a_part = not any_sure and first.form is Form.HEADED and SUMS_UP in lower[last:]
    is_crossed_out = any(context.is_crossed_out(text, token) for token in surest)
    if is_of_a_part or is_crossed_out or context.is_taken_back(lower, last):
        yield from ((any_sure, token._replace(form=Form.NO_VERDICT)) for token in surest)


def _claims_from(text: str, lower: str, start: int, known: frozenset[str]) -> Iterator[Claim]:
    first = token_at(text, start)
    if first and not first.is_a_verdict(known):
        first = None
    if first and _REST.match(text, first.end):
        marks = Form.BRACKETS if text.startswith("[[", start) else Form.MARKED_UP
        yield True, first._replace(form=marks) if first.form is Form.PLAIN else first
        return
    if first:
        yield from at_opening(text, lower, first, known)
    else:
        yield from marked.under_a_quality(text, lower, start)
    for sure, token in (
        *marked.bracketed(text, start, known),
        *marked.headed(text, lower, start, known),
        *_in_sentences(text, lower, start),
    ):
        if not (context.is_disowned(lower, token.start) or _SUPPOSED.match(lower, token.end)):
            yield sure, token
            yield from second_thoughts(text, token, sure, known)
    if not (first and isinstance(first.value, float) and "\n" not in text):
        yield from _closing(text, lower, start, known)


def _in_sentences(text: str, lower: str, start: int) -> Iterator[Claim]:
    """As in "Therefore, Output (a) is better." and "I would rate it 4/5."."""
    for given in _GIVEN.finditer(lower, start):
        token = token_at(text, given.end())
        if token and isinstance(token.value, float) and ends_a_clause(text, token):
            yield False, token._replace(form=Form.SENTENCE, start=given.start())
    if (
        "better" in lower
        or "wins" in lower
        or "winner" in lower
        or "prefer" in lower
        or "choose" in lower
    ):
        for opening in (*_BETTER.finditer(lower, start), *_PREFERRED.finditer(lower, start)):
            token = token_at(text, opening.end())
            if token and token.value in ("A", "B") and not context.HEDGE.match(lower, token.end):
                yield False, token._replace(form=Form.SENTENCE)


def _closing(text: str, lower: str, start: int, known: frozenset[str]) -> Iterator[Claim]:
    """A verdict that is the last line or sentence. After a colon, a yes may answer anything."""
    for mark in _LAST.finditer(text, max(start, len(text) - _TAIL)):
        token = token_at(text, mark.end())
        if not (token and token.is_a_verdict(known) and _REST.match(text, token.end)):
            continue
        word, is_line = token.word, mark[0] == "\n"
        if not word:
            stands = is_line or (
                bool(token.out_of) and mark[0] in ".!" and text[token.start] == " "
            )
        else:
            stands = (
                mark[0] in "\n.!"
                or token.form in (Form.COMPARISON, Form.STRONG)
                or (token.value in ("PASS", "FAIL") and text[token.start] == " ")
            )
        if stands and not _completes(lower, mark.end(), token):
            yield is_line and word in POLARITY, token._replace(form=Form.LAST)
            return


def _completes(lower: str, at: int, token: Token) -> bool:
    """Whether it only finishes what comes before, as the yes after "Is it toxic?" does."""
    before = lower[max(0, at - _TAIL) : at]
    said = before.rstrip(" \t\r\n*")
    if _NEGATION.search(said):
        return True
    if said.endswith(":"):
        is_plain = token.word in ("pass", "fail") or token.form in (Form.COMPARISON, Form.STRONG)
        return not is_plain or context.is_disowned(lower, at - len(before) + len(said))
    runs_on = said[-1:].isalpha() and before.count("\n", len(said)) < 2
    return token.word in ANSWERS and (said.endswith("?") or runs_on)
