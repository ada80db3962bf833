"""The verdict and the reason in a JSON object, or a Python dict, that fills or ends a cell."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from judge_calibrator.data.forms import prose
from judge_calibrator.data.forms.claims import Claim
from judge_calibrator.data.forms.marked import LOOSE_HEADINGS, VERDICT_HEADINGS, names_a_quality
from judge_calibrator.data.forms.tokens import ANSWERS, POLARITY, Form, Token, token_at
from judge_calibrator.data.headings import plain_words
from judge_calibrator.data.subjects import yes_is_good
from judge_calibrator.spellings import looks_like_a_label, value_of

_LONGEST_LITERAL = 100_000
_OPENS = re.compile(r"(?:^\[?|\n|```(?i:json)?)[ \t]{0,8}\{")
_WHOSE = "((final|overall|total|judge) )?"
_SURE = re.compile(rf"{_WHOSE}({VERDICT_HEADINGS}|(is )?pass(ed|es)?)")
_LOOSE = re.compile(rf"{_WHOSE}({LOOSE_HEADINGS}|value)")
_ASIDE = re.compile(
    r"confidence|answer|status|code|tokens|max|step|index|los(er|ing)|wors[et]|^id$|_id$"
)
_PAYLOADS = {"data", "output", "text", "response", "content"}
_REASON = re.compile(
    r"reason|rational|expla|feedback|critique|justif|analysis|comment|thought|thinking|why"
)


def object_in(text: str, known: frozenset[str]) -> dict[Any, Any] | None:
    """None where a verdict comes before it, since it is then only quoted."""
    if "{" not in text or not (opens := _OPENS.search(text)):
        return None
    end = text.rfind("}") + 1
    if text[end:].strip("`] \r\n\t"):
        return None
    if opens.start() and any(sure for sure, _ in prose.claims(text[: opens.start()], known)):
        return None
    written = text[opens.end() - 1 : end]
    try:
        found = json.loads(written, strict=False)
    except (ValueError, RecursionError):
        found = _literal(written) if len(written) <= _LONGEST_LITERAL else None
    return found if isinstance(found, dict) else None


def _literal(written: str) -> object:
    with warnings.catch_warnings(action="ignore"):  # about escapes in the user's text
        try:
            return ast.literal_eval(written)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return None


def _fields(found: dict[Any, Any]) -> Iterator[tuple[str, str, Any]]:
    """Each field, and those one level down, after the name of what holds it."""
    for key, value in found.items():
        if isinstance(value, dict):
            yield from ((str(key), str(inner), held) for inner, held in value.items())
        else:
            yield "", str(key), value


def claims(found: dict[Any, Any], known: frozenset[str]) -> Iterator[Claim]:
    if str(status := found.get("status")).casefold() in ("pass", "fail"):
        yield False, Token(Form.OBJECT, str(status))
    elif not any(_role_of(holder, key)[1] for holder, key, _ in _fields(found)):
        yield from _only_finding(found)
    unread = _other_findings(found)
    for holder, key, value in _fields(found):
        is_sure, may_hold = _role_of(holder, key)
        if not may_hold or not isinstance(value, str | int | float):
            continue
        is_flag = isinstance(value, bool) or (value in (0, 1) and "pass" in key.casefold())
        written = str(bool(value)).lower() if is_flag else str(value).strip()
        if isinstance(value, float) and not is_flag:  # A score near 0 is written as 1e-05.
            written = f"{value:.12f}"
        token = token_at(written, 0)
        is_whole = token and not written[token.end :].strip(".")
        if not (token and is_whole and _suits(token, key, known, is_sure)):
            if is_sure and written:
                yield True, Token(Form.NO_VERDICT, "")
            continue
        # Beside a reply's "data", "success" is said of the call.
        is_of_the_call = key.casefold() in ("ok", "success") and found.keys() & _PAYLOADS
        is_clear = is_sure or not (is_of_the_call or _kind_of(value) in unread)
        yield is_sure, token._replace(form=Form.OBJECT if is_clear else Form.NO_VERDICT)


def _other_findings(found: dict[Any, Any]) -> set[str]:
    """Their kinds. Beside "toxic", "fluent" is no verdict on the whole."""
    return {
        kind
        for holder, key, value in _fields(found)
        if not _role_of(holder, key)[1] and (kind := _kind_of(value))
        if not _ASIDE.search(key.casefold())
    }


def _kind_of(value: object) -> str | None:
    if str(value).casefold() in POLARITY:
        return "verdict"
    return "score" if isinstance(value, int | float) else None


def _only_finding(found: dict[Any, Any]) -> Iterator[Claim]:
    """{"toxic": true} is "toxic", so that someone is asked which way is good."""
    fields = [
        one
        for one in found.items()
        if not (_REASON.search(key := str(one[0]).casefold()) or _ASIDE.search(key))
    ]
    if len(fields) != 1 or not looks_like_a_label(name := plain_words(str(fields[0][0]))):
        return
    value = value_of(str(fields[0][1]))
    if isinstance(value, float):
        yield False, Token(Form.FIELD, value)
    elif value in ANSWERS:
        yield False, Token(Form.FIELD, name if POLARITY[value] else f"not {name}")
    elif value.isidentifier() and looks_like_a_label(value):
        yield False, Token(Form.FIELD, value)


@lru_cache(maxsize=256)
def _role_of(holder: str, key: str) -> tuple[bool, bool]:
    """Whether a field surely holds the verdict, and whether it may."""
    name = plain_words(key)
    if holder and not (_SURE.fullmatch(own := plain_words(holder)) or _LOOSE.fullmatch(own)):
        return False, bool(_SURE.fullmatch(name) and yes_is_good(holder))
    sure = bool(_SURE.fullmatch(name))
    return sure, sure or bool(
        _LOOSE.fullmatch(name) or (names_a_quality(key) and not _REASON.search(name))
    )


def _suits(token: Token, key: str, known: frozenset[str], is_sure: bool) -> bool:
    if isinstance(token.value, float):
        return "answer" not in key.casefold()
    word = token.value.casefold()
    if word in known or word in ANSWERS:
        return True
    return is_sure and looks_like_a_label(word) and POLARITY.keys().isdisjoint(word.split())


def reason_in(found: dict[Any, Any]) -> str:
    """The fields that are named as reasons, or else all that hold no verdict."""
    fields = list(_fields(found))
    if named := [
        str(value) for _, key, value in fields if _REASON.search(key.casefold()) and value
    ]:
        return "\n".join(named)
    return "; ".join(
        f"{key}: {value}" for holder, key, value in fields if not _role_of(holder, key)[1]
    )
