"""A verdict that a heading, a tag or brackets mark as one."""

import re
from collections.abc import Iterator

from judge_calibrator.data.forms.claims import CLAUSE, Claim
from judge_calibrator.data.forms.context import disowns, lead_in
from judge_calibrator.data.forms.tokens import (
    ANSWERS,
    POLARITY,
    Form,
    Token,
    ends_a_clause,
    token_at,
)
from judge_calibrator.data.subjects import yes_is_good

VERDICT_HEADINGS = (
    "verdict|judgment|judgement|decision|grade|rating|score|winner|label|overall|final"
)
LOOSE_HEADINGS = (
    "result|answer|conclusion|assessment|evaluation|outcome|choice|preference|classification"
)
LINKS = "is|of"
_HEADING_WORDS = f"{VERDICT_HEADINGS}|{LOOSE_HEADINGS}".split("|")
_HEADING = re.compile(
    rf"(?:(?P<sure>{VERDICT_HEADINGS})|{LOOSE_HEADINGS})(?: ?\([^()\n]{{1,30}}\))?[*_\"']{{0,3}}"
    rf"(?:(?P<tag>>)|(?P<colon> ?[:=\uff1a\]]|[ \t\r]{{0,3}}\n| (?:{LINKS}):)| (?:[-–—]|{LINKS}) )"
)
_BACKWARDS = re.compile(r"[ _]([a-z0-9]+)")
_LONGEST_WORD = 24
_NEARBY = 20
_WHOLE = frozenset({"", "final", "overall", "total", "my", "the", "s", "judge"})
_NOT_A_VERDICT = re.compile(
    r"confidence|max\w*|min\w*|expected|reference|gold|human|true|correct|passing|perfect|example"
)
_QUALITY = re.compile(r"[\s*#-]{0,8}([a-z_ ]{3,30})(?:\([^()\n]{1,12}\))?\*{0,2}:")
_NEGATED = re.compile(r"\W{0,8}(?:\w{1,12}\W{1,3}){0,2}(?:pass|fail|(?:in)?correct)\b")
_AWARDS = re.compile(r"\b(?:give|assign|award|deserve|merit|earn|receive|warrant|get)s?\b")
_REFERENCE = re.compile(r"\b(?:reference|expected|gold)(?: answer)?(?::| says)")
# A sum, a change of mind, the legend of a scale, or a sentence about that score.
_GOES_ON = re.compile(
    r" ?(?:[+*×→]|[-=]>) ?\d| ?[=(] ?[a-z]{1,20}\)?,? (?:to )?\d ?[=(]"
    r"| (?:means|would|minus|plus|is|requires|needs)\b"
)
_LISTED = re.compile(r"(?:(?<=\n)|\s{0,8}\n)\s{0,8}1[.)] +[*\w]")
_PLACEHOLDER = re.compile(rf"(?i){VERDICT_HEADINGS}|{LOOSE_HEADINGS}|number|letter|x|your .*")


def bracketed(text: str, start: int, known: frozenset[str]) -> Iterator[Claim]:
    """As in "Rating: [[7]]" and "[[A>B]]"."""
    while (start := text.find("[[", start) + 2) > 1:
        token = token_at(text, start)
        written = text[token.start : token.end] if token else ""
        if token and "]]" in written and "," not in written and _fits(token, known, True):
            sure = token.is_a_verdict(known) or len(token.word) == 1
            yield sure, token._replace(form=Form.BRACKETS, start=start - 2)


def headed(text: str, lower: str, start: int, known: frozenset[str]) -> Iterator[Claim]:
    """As in "**Verdict:** fail", "[RESULT] 4", "<score>3</score>" and "my rating is 4."."""
    for heading in _headings(lower, start):
        at, is_tag = heading.start(), bool(heading["tag"])
        qualifier = _word_before(lower, at)
        if lower[at - 1 : at].isalnum() or _NOT_A_VERDICT.fullmatch(qualifier):
            continue
        is_marked = is_tag or heading[0].endswith("]")
        is_named = bool(heading["sure"]) or (is_marked and heading[0].startswith("result"))
        is_set_off, is_whole = is_marked or bool(heading["colon"]), qualifier in _WHOLE
        sure = is_named and is_whole and (is_set_off or qualifier in ("final", "overall"))
        begins = max(0, at - (len(qualifier) + 1 if is_whole and qualifier else is_marked))
        begins -= 2 * text.endswith("**", 0, begins)
        if not (token := token_at(text, heading.end())) or not _fits(token, known, is_named):
            if sure and heading[0].endswith(":") and _NEGATED.match(lower, heading.end()):
                yield True, Token(Form.NO_VERDICT, "", 0.0, begins, heading.end())
            continue
        is_usual = token.is_a_verdict(known) or len(token.word) == 1
        # "The answer is correct" has too many opposites for them all to be found.
        if not (is_set_off or (is_named and is_usual and ends_a_clause(text, token))):
            continue
        if _is_of_something_else(lower, heading, token, is_named, begins):
            continue
        if is_whole or yes_is_good(qualifier) is not False or token.word in ("pass", "fail"):
            form = Form.TAG if is_tag else Form.HEADED if is_set_off else Form.SENTENCE
            end = text.find(">", token.end, token.end + _LONGEST_WORD) + 1 if is_tag else 0
            yield sure and is_usual, token._replace(form=form, start=begins, end=end or token.end)


def _is_of_something_else(
    lower: str, heading: re.Match[str], token: Token, is_named: bool, begins: int
) -> bool:
    if isinstance(token.value, float):
        if _GOES_ON.match(lower, token.end) or _LISTED.match(lower, token.start):
            return True
        is_any = heading[0].endswith(" of ") and lower.endswith(" a ", 0, begins)
        return is_any and not _AWARDS.search(lead_in(lower, begins))
    if is_named or not (token.word in ANSWERS or len(token.word) == 1):
        return False
    # A yes or a letter under "Answer" may be the response's own.
    is_told = heading[0].startswith("answer") and re.search(r"\w", lead_in(lower, begins))
    return bool(is_told or _REFERENCE.search(lower, token.end, token.end + _NEARBY))


def _headings(lower: str, start: int) -> list[re.Match[str]]:
    """Several times quicker than trying the pattern at every letter."""
    found = []
    for word in [word for word in _HEADING_WORDS if word in lower]:
        at = start - 1
        while (at := lower.find(word, at + 1)) >= 0:
            if heading := _HEADING.match(lower, at):
                found.append(heading)
    return sorted(found, key=re.Match.start)


def _word_before(lower: str, at: int) -> str:
    found = _BACKWARDS.match(lower[max(0, at - _LONGEST_WORD) : at][::-1])
    return found[1][::-1] if found else ""


def _fits(token: Token, known: frozenset[str], is_named: bool) -> bool:
    """Under "Answer" may stand the response's own answer, so only a usual verdict counts."""
    if isinstance(token.value, float):
        return is_named or bool(token.out_of)
    if token.is_a_verdict(known):
        return True
    if _PLACEHOLDER.fullmatch(token.value):
        return False
    is_a_name = " " not in token.value or token.value.isupper() or token.value.istitle()
    is_negated = _NEGATED.match(token.value.casefold()) and " " in token.value
    return is_named and is_a_name and not is_negated and not re.search(r"(?i) or ", token.value)


def under_a_quality(text: str, lower: str, start: int) -> Iterator[Claim]:
    """As in "Coherence: 4" and "Status: PASS", with any more such clauses that follow."""
    if not (first := _after_a_name(text, lower, start)):
        return
    yield False, first
    for clause in CLAUSE.finditer(text, first.end):
        if token := _after_a_name(text, lower, clause.end()):
            yield False, token
        elif (other := _QUALITY.match(lower, clause.end())) and names_a_quality(other[1]):
            yield False, first._replace(form=Form.NO_VERDICT)


def _after_a_name(text: str, lower: str, start: int) -> Token | None:
    """Under "Toxic", a yes or a high score would be taken for good."""
    if not (heading := _QUALITY.match(lower, start)) or disowns(heading[1]):
        return None
    token = token_at(text, heading.end())
    if not (token and ends_a_clause(text, token)):
        return None
    is_a_finding = isinstance(token.value, float) or token.word in POLARITY
    if token.value in ("PASS", "FAIL") or (is_a_finding and names_a_quality(heading[1])):
        return token._replace(form=Form.HEADED, start=start)
    return None


def names_a_quality(heading: str) -> bool:
    """ "Correct answer" heads the reference, and no verdict."""
    return (
        bool(yes_is_good(heading)) and "answer" not in heading.casefold().rpartition("correct")[2]
    )
