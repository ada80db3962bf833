"""The value that stands at one place in a text: a score, one of two responses, or a word."""

import re
from enum import StrEnum
from typing import NamedTuple

from judge_calibrator.spellings import (
    ANSWER_PAIRS,
    MIDDLE_WORDS,
    RESPONSE_NOUNS,
    UNSURE_WORDS,
    VERDICT_PAIRS,
    Value,
)


class Form(StrEnum):
    """How a cell gives its value, in words for the account of rows."""

    PLAIN = "plain"
    MARKED_UP = "with marks around it"
    FIRST = "before its reason"
    LAST = "after its reason"
    HEADED = "after a heading"
    BRACKETS = "in double brackets"
    TAG = "in a tag"
    SENTENCE = "in a sentence"
    OBJECT = "in a JSON object"
    FIELD = "a JSON object's one finding"
    PERCENT = "a percentage"
    FRACTION = "a fraction"
    COMPARISON = "a comparison"
    STRONG = "a strong comparison"
    RESPONSE = "a response's name"
    CODE = "a preference code"
    WEIGHT = "a weighted preference"
    SEVERAL = "more than one verdict"
    OTHER_SCALE = "scores on differing scales"
    NO_VERDICT = "no plain verdict"


UNCLEAR_FORMS = frozenset({Form.SEVERAL, Form.OTHER_SCALE, Form.NO_VERDICT})
PERCENT = 100.0


class Token(NamedTuple):
    form: Form
    value: Value
    """A number, or a word as it is written."""
    out_of: float = 0.0
    """Of a fraction or a percentage."""
    start: int = 0
    end: int = 0

    @property
    def word(self) -> str:
        """In lower case. Empty for a number."""
        return self.value.casefold() if isinstance(self.value, str) else ""

    def is_a_verdict(self, known: frozenset[str]) -> bool:
        """Whether it could be one with no heading to say so."""
        return self.form is not Form.PLAIN or isinstance(self.value, float) or self.word in known


POLARITY = {
    word: is_first
    for pair in (*VERDICT_PAIRS, *ANSWER_PAIRS)
    for word, is_first in zip(pair, (True, False), strict=True)
    if isinstance(word, str)
}
ANSWERS = frozenset(word for pair in ANSWER_PAIRS for word in pair)
_QUALITIES = (
    "safe relevant faithful grounded supported accurate acceptable valid helpful harmful harmless "
    "toxic hallucinated factual consistent complete compliant biased appropriate"
)


def verdict_words(labels: frozenset[str]) -> frozenset[str]:
    """The words that are verdicts with no heading to say so: the usual ones, and these labels."""
    own = {*_QUALITIES.split(), *labels} - POLARITY.keys()
    negated = {no + word for word in own for no in ("un", "in", "ir", "non-", "not ", "not_")}
    return frozenset({*POLARITY, *MIDDLE_WORDS, *UNSURE_WORDS, *own, *negated, "a", "b"})


_OPENING = r"[\s*_`\"'“‘\[(#✅❌✓✗✔]{0,16}+"
_CLOSING = r"[*_`\"'”’\])]{0,6}+"
_NUMBER = (
    r"(?P<number>-?\d{1,3}+(?:\.\d{1,20}+|,\d\d?+)?+|\.\d{1,20}+)"
    r"(?:[*\]]{0,4} ?(?:(?P<percent>%|percent)|(?:/|out of|of) ?(?P<top>[1-9]\d{0,2}+)(?:\.0)?+)"
    r"| \(out of (?P<aside>[1-9]\d{0,2})\))?+(?: stars?| points?)?+"
    # Not a date, a time, a range or a choice between two.
    rf"(?![\w%?+]|[.,:-]\d|{_CLOSING} ?"
    r"(?:/|out of|(?:[-–—~,]|to|or|and) ?[\d.]{1,9}+(?! ?[a-z])))"
)
_COMPARISON = r"(?P<left>[ab]) ?(?P<sign>>>?|<<?|[=≫»≈]) ?(?P<right>[ab])(?![\w<>=])"
RESPONSE = rf"(?:{'|'.join(RESPONSE_NOUNS)})[ _]?[(\[]?(?P<side>[ab12])\b[)\]]?"
_DEGREE = "much|far|slightly|clearly|significantly|marginally|substantially|considerably|definitely"
IS_BETTER = rf" (?:is (?:(?:{_DEGREE}) )?(?:better|preferred|the (?:winner|better one))|wins)"
MOST_WORDS = 3
CAUSES = "because|since|as|due to"
CONJUNCTIONS = "or|and|but"
# "N.B." and "No. 3" are no noes.
_WORDS = (
    r"(?!n\.b|no\. \d)"
    rf"(?P<words>n/a|[^\W\d_][\w'’+-]{{0,29}}+(?: [\w'’+-]{{1,30}}+){{0,{MOST_WORDS - 1}}}?)"
)
_BREAK = rf"(?:\]\]|{_CLOSING}(?:[ \t]{{0,8}}+(?:$|[\r\n.,;:!(<}}|–—✅❌✓✗✔]|--? )| (?:{CAUSES}) ))"
# Capitals or bold type set a verdict apart from the sentence that follows it.
_SET_APART = r"(?-i:(?:(?<=[A-Z]{3})|\*\*|\]) [A-Z][a-z]|(?<=[A-Z]{3})(?:\*\*|\]) (?!or |if ))"
_TOKEN = re.compile(
    rf"{_OPENING}(?:{_NUMBER}|{_COMPARISON}"
    rf"|(?:{RESPONSE}(?:{IS_BETTER})?|{_WORDS})(?={_BREAK}|{_SET_APART})){_CLOSING}",
    re.IGNORECASE,
)
_ENDS = re.compile(_BREAK, re.IGNORECASE)


def token_at(text: str, start: int) -> Token | None:
    """Words count only if a break follows them, so "No errors found" opens with no "no"."""
    if not (match := _TOKEN.match(text, start)):
        return None
    span = match.span()
    if words := match["words"]:
        return Token(Form.PLAIN, words.rstrip("_'’"), 0.0, *span)
    if side := match["side"]:
        return Token(Form.RESPONSE, "A" if side in "aA1" else "B", 0.0, *span)
    if sign := match["sign"]:
        left, right = match["left"].upper(), match["right"].upper()
        winner = "tie" if sign in "=≈" else right if sign[0] == "<" else left
        form = Form.STRONG if sign in (">>", "<<", "≫", "»") else Form.COMPARISON
        return Token(form, winner, 0.0, *span) if left != right else None
    number = float(match["number"].replace(",", "."))
    top = PERCENT if match["percent"] else float(match["top"] or match["aside"] or 0)
    if top and not (0 <= number <= top <= PERCENT and not re.match(r"0\d", match["number"])):
        return None
    form = Form.PERCENT if match["percent"] else Form.FRACTION if top else Form.PLAIN
    return Token(form, number, top, *span)


def ends_a_clause(text: str, token: Token) -> bool:
    return bool(_ENDS.match(text, token.end))
