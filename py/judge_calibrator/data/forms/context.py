"""Words around a verdict that show it to be denied, supposed, another's, or taken back."""

import re

from judge_calibrator.data.forms.tokens import POLARITY, Token

HEDGES = (
    "but|however|although|though|except|if|unless|or|partial|partially|partly|mostly|maybe|somewhat"
)
REVISIONS = "wait|reflection|thought|correction|changed|revised|raised|lowered|now"
"""Each way to take a verdict back has one of these words."""

HEDGE = re.compile(rf"\W{{1,4}}(?:{HEDGES}|not really)\b")
_REVISED = re.compile(
    r"\b(?:wait,|on reflection|on second thought|correction:"
    r"|(?:(?:changed|revised|raised|lowered) to|now(?: an?)?) (?:pass\b|fail\b|\d\b))"
)
_INSTRUCTION = re.compile(
    r"(?:example(?: output)?|e\.g\.|format|such as|(?:reply|respond|answer|end) with)\W{1,6}"
    r"(?:\w{1,12}: ?)?$"
)
_NOT_ITS_OWN = re.compile(
    r"n['’]t\b|\b(?:not|never|cannot|if|unless|short of|far from|for an?|default\w*|expected"
    r"|ground truth|previous|initial|preliminary|draft|base|highest|lowest|possible|threshold"
    r"|wors[et]|cites|see)\b"
)
_CLAUSE_START = re.compile(r"(?s).*(?:[,;!?\n]|\.\s|[\"'][,:] )")
_PRECEDING = 48
_TICKS = {True: "✅✓✔", False: "❌✗"}


def lead_in(lower: str, at: int) -> str:
    """Its clause, up to this place."""
    start = max(0, at - _PRECEDING)
    earlier = _CLAUSE_START.match(lower, start, at)
    return lower[earlier.end() if earlier else start : at]


def is_disowned(lower: str, at: int) -> bool:
    """As in "It does not merit a score of 5", or the echo of a prompt's example."""
    is_echo = _INSTRUCTION.search(lower, max(0, at - _PRECEDING), at)
    return bool(is_echo) or disowns(lead_in(lower, at))


def disowns(words: str) -> bool:
    return bool(_NOT_ITS_OWN.search(words))


def is_taken_back(lower: str, at: int) -> bool:
    """As in "FAIL. Wait, I misread"."""
    return bool(_REVISED.search(lower, at))


def is_crossed_out(text: str, token: Token) -> bool:
    """As in "Correct ✗" and "✅ Incorrect", where the mark may answer the word."""
    if text.isascii() or token.word not in POLARITY:
        return False
    around = text[token.start : token.end + 3].strip().partition("\n")[0]
    return any(tick in around for tick in _TICKS[not POLARITY[token.word]])
