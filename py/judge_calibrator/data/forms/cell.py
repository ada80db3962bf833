"""What one cell states, and the reason that it gives."""

import re

from judge_calibrator.data.forms import objects, prose
from judge_calibrator.data.forms.claims import settle
from judge_calibrator.data.forms.tokens import UNCLEAR_FORMS, Form, Token, verdict_words
from judge_calibrator.spellings import spell

USUAL_WORDS = verdict_words(frozenset())
_EDGES = " \t\r\n*_#`:;,|–—→-"
_LONGEST_SHOWN = 40
_PRIVATE = re.compile(r"\([^()]{8,}\)")


def stated(text: str, known: frozenset[str]) -> tuple[Token | None, Token | None]:
    """The verdict in words and the score, either of which may be missing or unclear."""
    found = objects.object_in(text, known)
    return settle(prose.claims(text, known) if found is None else objects.claims(found, known))


def reason(text: str, known: frozenset[str]) -> str:
    """The rest of a cell that states a verdict."""
    tokens = [one for one in stated(text, known) if one and one.form not in UNCLEAR_FORMS]
    if not tokens:
        return ""
    if (found := objects.object_in(text, known)) is not None:
        # An escape may spell half an emoji, which no output can hold.
        return objects.reason_in(found).encode(errors="replace").decode()
    cuts = sorted((token.start, token.end) for token in tokens)
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
    parts = (
        text[start:end].lstrip(f"{_EDGES}.!").rstrip(f"{_EDGES}(")
        for start, end in zip(starts, ends, strict=True)
    )
    return " ".join(filter(None, parts))


def without_reason(text: str, token: Token) -> str:
    """The cell with dots for all that may be an item's text."""
    if token.form in (Form.OBJECT, Form.FIELD):
        return "{…}"
    before, after = (part.strip(f"{_EDGES}.!") for part in (text[: token.start], text[token.end :]))
    own = _PRIVATE.sub("(…)", " ".join(text[token.start : token.end].split()))
    if not (before or after) and len(text) <= _LONGEST_SHOWN:
        return " ".join(text.split())
    return "… " * bool(before) + own + " …" * bool(after)


def plain_value(text: str) -> str:
    """With no labels to go by."""
    clear = (one for one in stated(text, USUAL_WORDS) if one and one.form not in UNCLEAR_FORMS)
    return next((spell(token.value) for token in clear), text)
