"""Finding the verdict in what a judge wrote, and only where the text sets it apart."""

import re
import string
from collections.abc import Iterator

from judge_calibrator.data.forms import marked
from judge_calibrator.data.forms.claims import Claim, second_thoughts
from judge_calibrator.data.forms.opening import at_opening
from judge_calibrator.data.forms.tokens import (
    IS_BETTER,
    POLARITY,
    RESPONSE,
    Form,
    Token,
    ends_a_clause,
    token_at,
)

_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_INSTRUCTION = re.compile(
    r"(?:example(?: output)?|e\.g\.|format|such as|(?:reply|respond|answer|end) with)\W{1,6}"
    r"(?:\w{1,12}: ?)?$"
)
_PRECEDING = 48
_GIVEN = re.compile(r" (?:rate|give) (?:it|this|th\w{1,2} (?:response|answer)) (?:an? |as )?")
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
    ):
        if not _is_instruction(lower, token):
            yield sure, token
            yield from second_thoughts(text, token, sure, known)
    yield from _in_sentences(text, lower, start)
    if not (first and isinstance(first.value, float) and "\n" not in text):
        yield from (
            one for one in _closing(text, start, known) if not _is_instruction(lower, one[1])
        )


def _is_instruction(lower: str, token: Token) -> bool:
    """An echo of the prompt, as in: for example "Rating: [[5]]"."""
    return bool(_INSTRUCTION.search(lower, max(0, token.start - _PRECEDING), token.start))


def _in_sentences(text: str, lower: str, start: int) -> Iterator[Claim]:
    """As in "Therefore, Output (a) is better." and "I would rate it 4/5."."""
    for given in _GIVEN.finditer(lower, start):
        token = token_at(text, given.end())
        if token and isinstance(token.value, float) and ends_a_clause(text, token):
            yield False, token._replace(form=Form.SENTENCE, start=given.start())
    if "better" in lower or "wins" in lower or "prefer" in lower or "winner" in lower:
        for opening in _BETTER.finditer(lower, start):
            if (token := token_at(text, opening.end())) and token.form is Form.RESPONSE:
                yield False, token._replace(form=Form.SENTENCE)


def _closing(text: str, start: int, known: frozenset[str]) -> Iterator[Claim]:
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
        elif is_line or mark[0] in ".!":
            stands = not text.endswith("not", 0, mark.start())
        else:
            stands = token.form in (Form.COMPARISON, Form.STRONG) or (
                token.value in ("PASS", "FAIL") and text[token.start] == " "
            )
        if stands:
            yield is_line and word in POLARITY, token._replace(form=Form.LAST)
            return
