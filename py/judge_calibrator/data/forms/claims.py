"""Weighing what several places in one cell claim to be its verdict."""

import re
from collections.abc import Iterable, Iterator

from judge_calibrator.data.forms.tokens import (
    ANSWERS,
    CONJUNCTIONS,
    POLARITY,
    Form,
    Token,
    token_at,
)
from judge_calibrator.spellings import fold, is_a_tie

Claim = tuple[bool, Token]
"""A token, after whether it is surely meant as the verdict. The others count where none is."""
CLAUSE = re.compile(rf"[\n.;,:|/]|\b(?:{CONJUNCTIONS}) ")
_CAPITALS = re.compile(r"(?:PASS|FAIL|INCORRECT|CORRECT|YES|NO)\b(?! [A-Z]{2})")


def second_thoughts(text: str, token: Token, sure: bool, known: frozenset[str]) -> Iterator[Claim]:
    """Another verdict right beside this one: "PASS or FAIL"."""
    if token.form is Form.NO_VERDICT:
        return
    if beside := CLAUSE.search(text, token.end, token.end + 5):
        other = token_at(text, beside.end())
        if other and token.word and other.word in known and not text.startswith(":", other.end):
            is_alike = (token.word in POLARITY) == (other.word in POLARITY)
            if is_alike and (other.word not in ANSWERS or token.word in ANSWERS):
                yield sure, other._replace(form=Form.LAST)


def in_capitals(text: str, token: Token) -> Iterator[Token]:
    """The opposite verdict, anywhere after this one."""
    if token.word in POLARITY:
        for found in _CAPITALS.finditer(text, token.end):
            word = found[0].casefold()
            is_alike = (word in ANSWERS) == (token.word in ANSWERS)
            is_opposite = POLARITY[word] != POLARITY[token.word]
            if is_alike and is_opposite and not text[found.start() - 1].isalpha():
                yield Token(Form.LAST, found[0], 0.0, token.start, token.end)


def settle(found: Iterable[Claim]) -> tuple[Token | None, Token | None]:
    """The word and the score on which the surest claims agree."""
    every = list(found)
    any_sure = any(sure for sure, _ in every)
    tokens = [token for sure, token in every if sure or not any_sure]
    words = [token for token in tokens if isinstance(token.value, str)]
    return _agreed(words), _agreed([token for token in tokens if isinstance(token.value, float)])


def _agreed(tokens: list[Token]) -> Token | None:
    if len(tokens) < 2:
        return next(iter(tokens), None)
    if any(token.form is Form.NO_VERDICT for token in tokens):
        return tokens[0]._replace(form=Form.NO_VERDICT)
    if len(set(map(_gist, tokens))) > 1 or len({token.out_of for token in tokens} - {0}) > 1:
        return tokens[0]._replace(form=Form.SEVERAL)
    first = tokens[0]
    touching = [token for token in tokens if token.start < first.end and first.start < token.end]
    return first._replace(
        out_of=max(token.out_of for token in tokens),
        start=min(token.start for token in touching),
        end=max(token.end for token in touching),
    )


def _gist(token: Token) -> object:
    if isinstance(token.value, float):
        return token.value
    word = fold(token.value)
    return POLARITY.get(word, "tie" if is_a_tie(word) else word)
