"""Finding the verdict in what a judge wrote, and only where the text sets it apart."""

import re
import string
from collections.abc import Iterable, Iterator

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
from judge_calibrator.data.subjects import yes_is_good
from judge_calibrator.spellings import ANSWER_PAIRS, VERDICT_PAIRS, fold, is_a_tie

Claim = tuple[bool, Token]
"""A token, after whether it is surely meant as the verdict. The others count where none is."""

VERDICT_HEADINGS = "verdict|judge?ment|decision|grade|rating|score|winner|label"
LOOSE_HEADINGS = (
    "result|answer|conclusion|assessment|evaluation|outcome|choice|preference|classification"
)
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_THINKING = re.compile(r"</think(?:ing)?>")
_HEADING = re.compile(
    rf"(?:(?P<sure>{VERDICT_HEADINGS})|{LOOSE_HEADINGS})(?: ?\([^()\n]{{1,30}}\))?[*_\"']{{0,3}}"
    r"(?:(?P<tag>>)|(?P<colon> ?[:=\uff1a\]]|[ \t\r]{0,3}\n| (?:is|of):)| [-–—] | is | of )"
)
_QUALIFIER = re.compile(r"(?:(\w{1,30})[ _])?(\w{0,30})\Z")
_WHOLE = frozenset({"", "final", "overall", "total", "my", "the", "s", "judge"})
_NOT_A_VERDICT = re.compile(
    r"confidence|max\w*|min\w*|expected|reference|gold|human|true|correct|passing|perfect|example"
)
_INSTRUCTION = re.compile(
    r"(?:example(?: output)?|e\.g\.|format|such as|(?:reply|respond|answer|end) with)\W{1,6}"
    r"(?:\w{1,12}: ?)?$"
)
_QUALITY = re.compile(r"[\s*#-]{0,8}([a-z_ ]{3,30})(?:\([^()\n]{1,12}\))?\*{0,2}:")
_GIVEN = re.compile(r" (?:rate|give) (?:it|this|th\w{1,2} (?:response|answer)) (?:an? |as )?")
_BETTER = re.compile(
    r"(?:^|[.!:\n])[ *]{0,4}(?:(?:therefore|thus|so|overall|hence|in conclusion),? )?"
    rf"(?=\**{RESPONSE}\**{IS_BETTER})"
)
_LAST = re.compile(r"(?=([\n.!:→—–]|->| - )[^\n.!:→—–]{1,40}(?:\.\d{1,9}[^\n.!:]{0,12})?[.!*\s]*$)")
_TAIL = 64
_REST = re.compile(r"[\s.!*_✅❌✓✗✔]*$")
_LINE_END = re.compile(r"[ \t.*]*(?:[\r\n]|$)")
_MONTH = r"-(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b"
"""A spreadsheet turns 4/5 into 5-Apr."""
_GLOSS = re.compile(rf"(?!{_MONTH})[ \t]*(?:[\r\n]|(?:[-–—:=(|]|because )[\s*]{{0,4}}[^\W\d])")
_SEPARATOR = re.compile(r"[ \t]*([-–—:=(|,;.]?)")
_HEDGE = re.compile(
    r"\W{1,4}(?:but|however|(?:al)?though|except|if|unless|or|partial(?:ly)?|partly|mostly|maybe"
    r"|somewhat|not really)\b"
)
_FAILED_CALL = re.compile(
    r"fail(?:ed|ure)\W.{0,40}"
    r"(?:time[d ]{0,2}out|rate.limit|\bapi\b|pars(?:e|ing)|connection|\b[45]\d\d\b)"
)
_CLAUSE = re.compile(r"[\n.;,:|/]|\b(?:or|and|but) ")
_CAPITALS = re.compile(r"\b(?:PASS|FAIL|(?:IN)?CORRECT|YES|NO)\b(?! [A-Z]{2})")
_SLIP = re.compile(r"\W{0,8}(?:\w{1,12}\W{1,3}){0,2}(?:pass|fail|(?:in)?correct)\b")
_FOLLOWING = 48
_OPPOSITES = frozenset(map(frozenset, (*VERDICT_PAIRS, *ANSWER_PAIRS, "ab")))
_PLACEHOLDER = re.compile(rf"(?i){VERDICT_HEADINGS}|{LOOSE_HEADINGS}|number|letter|x|your .*")


def claims(text: str, known: frozenset[str]) -> Iterator[Claim]:
    """`known` has the words that are verdicts wherever they stand alone."""
    lower = text.translate(_LOWER)
    # A reasoning model's drafts are not its verdict.
    start = max((found.end() for found in _THINKING.finditer(lower)), default=0)
    first = token_at(text, start)
    if first and not _is_verdict(first, known):
        first = None
    if first and _REST.match(text, first.end):
        marks = Form.BRACKETS if text.startswith("[[", start) else Form.MARKED_UP
        yield True, first._replace(form=marks) if first.form is Form.PLAIN else first
        return
    if first:
        yield from _opening(text, lower, first, known)
    else:
        yield from _under_a_quality(text, lower, start)
    for sure, token in (*_bracketed(text, start, known), *_headed(text, lower, start, known)):
        if not _is_instruction(lower, token):
            yield sure, token
            yield from _second_thoughts(text, token, sure, known)
    yield from _in_sentences(text, lower, start)
    if not (first and isinstance(first.value, float) and "\n" not in text):
        yield from (one for one in _closing(text, start, known) if not _is_instruction(lower, one[1]))


def _is_instruction(lower: str, token: Token) -> bool:
    """An echo of the prompt, as in: for example "Rating: [[5]]"."""
    return bool(_INSTRUCTION.search(lower, max(0, token.start - _FOLLOWING), token.start))


def _is_verdict(token: Token, known: frozenset[str]) -> bool:
    return token.form is not Form.PLAIN or isinstance(token.value, float) or _word(token) in known


def _word(token: Token) -> str:
    return token.value.casefold() if isinstance(token.value, str) else ""


def _opening(text: str, lower: str, token: Token, known: frozenset[str]) -> Iterator[Claim]:
    """As in "PASS: because…" and "4 - Good"."""
    word, opening = _word(token), token._replace(form=Form.FIRST)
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
        is_two_way = not follows.out_of and (_word(follows) or follows.value) in ANSWERS
        form = Form.HEADED if is_plain and is_two_way else Form.NO_VERDICT
        yield False, follows._replace(form=form, start=token.start)
        return
    is_hedged = _HEDGE.match(lower, token.end) and word not in ("pass", "fail")
    if is_hedged or (word, mark[1]) == ("ok", ",") or _FAILED_CALL.match(lower, token.start):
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


def _answers(text: str, token: Token, opening: Token) -> bool:
    """Whether the opening word is only a heading, unlike in "PASS: Yes, it is right"."""
    if isinstance(token.value, float):
        is_a_count = token.value not in (0, 1) and str(opening.value).isupper()
        return not is_a_count and ends_a_clause(text, token)
    agrees = POLARITY.get(_word(token)) == POLARITY.get(_word(opening))
    return _word(token) in ANSWERS and (not agrees or bool(_LINE_END.match(text, token.end)))


def _rivals(text: str, token: Token, sure: bool, known: frozenset[str]) -> Iterator[Claim]:
    """Later clauses that are nothing but a verdict of the same kind."""
    yield from _second_thoughts(text, token, sure, known)
    for clause in _CLAUSE.finditer(text, token.end):
        if (other := token_at(text, clause.end())) and _competes(text, token, other, clause[0]):
            yield sure, other._replace(form=Form.FIRST)


def _competes(text: str, token: Token, other: Token, after: str) -> bool:
    if isinstance(token.value, float):
        is_listed = after == "\n" and bool(_GLOSS.match(text, other.end))
        is_alike = isinstance(other.value, float) and other.out_of == token.out_of
        return is_alike and (is_listed or (bool(token.out_of) and ends_a_clause(text, other)))
    if frozenset((_word(token), _word(other))) not in _OPPOSITES:
        return False
    # "Incorrect. Correct: 1999" gives the right answer.
    return _word(other) != "correct" or bool(_LINE_END.match(text, other.end))


def _second_thoughts(text: str, token: Token, sure: bool, known: frozenset[str]) -> Iterator[Claim]:
    """Another verdict right beside this one, or later in capitals: "PASS or FAIL"."""
    if token.form is Form.NO_VERDICT:
        return
    end = token.end + _FOLLOWING
    if beside := _CLAUSE.search(text, token.end, token.end + 5):
        other = token_at(text, beside.end())
        if other and _word(token) and _word(other) in known and not text.startswith(":", other.end):
            is_alike = (_word(token) in POLARITY) == (_word(other) in POLARITY)
            if is_alike and (_word(other) not in ANSWERS or _word(token) in ANSWERS):
                yield sure, other._replace(form=Form.LAST)
    if _word(token) in POLARITY:
        for found in _CAPITALS.finditer(text, token.end, end + 4 * _FOLLOWING):
            if (found[0].casefold() in ANSWERS) == (_word(token) in ANSWERS):
                yield sure, Token(Form.LAST, found[0], 0.0, token.start, token.end)


def _under_a_quality(text: str, lower: str, start: int) -> Iterator[Claim]:
    """As in "Coherence: 4". Under "Toxic" a yes or a high score would be taken for good."""
    while (heading := _QUALITY.match(lower, start)) and yes_is_good(heading[1]):
        token = token_at(text, heading.end())
        if not token or not (isinstance(token.value, float) or _word(token) in POLARITY):
            return
        if ends_a_clause(text, token):
            yield False, token._replace(form=Form.HEADED, start=start)
        following = _CLAUSE.search(text, token.end)
        start = following.end() if following else len(text)


def _bracketed(text: str, start: int, known: frozenset[str]) -> Iterator[Claim]:
    """As in "Rating: [[7]]" and "[[A>B]]"."""
    while (start := text.find("[[", start) + 2) > 1:
        token = token_at(text, start)
        written = text[token.start : token.end] if token else ""
        if token and "]]" in written and "," not in written and _fits(token, known, True):
            sure = _is_verdict(token, known) or len(_word(token)) == 1
            yield sure, token._replace(form=Form.BRACKETS, start=start - 2)


def _headed(text: str, lower: str, start: int, known: frozenset[str]) -> Iterator[Claim]:
    """As in "**Verdict:** fail", "[RESULT] 4", "<score>3</score>" and "my rating is 4."."""
    for heading in _HEADING.finditer(lower, start):
        before = _QUALIFIER.search(lower, max(0, heading.start() - 32), heading.start())
        assert before
        qualifier = before[1] or ""
        if before[2] or _NOT_A_VERDICT.fullmatch(qualifier):
            continue
        is_whole = qualifier in _WHOLE
        is_marked = bool(heading["tag"]) or heading[0].endswith("]")
        is_named = bool(heading["sure"]) or (is_marked and heading[0].startswith("result"))
        is_set_off = is_marked or bool(heading["colon"])
        sure = is_named and is_whole and (is_set_off or qualifier in ("final", "overall"))
        begins = before.start() if is_whole else heading.start()
        begins -= is_marked and begins > 0
        if not (token := token_at(text, heading.end())) or not _fits(token, known, is_named):
            if sure and _SLIP.match(lower, heading.end()) and heading[0].endswith(":"):
                yield True, Token(Form.NO_VERDICT, "", 0.0, begins, heading.end())
            continue
        if not is_set_off and not (_is_verdict(token, known) and ends_a_clause(text, token)):
            continue
        if (
            not is_whole
            and yes_is_good(qualifier) is False
            and _word(token) not in ("pass", "fail")
        ):
            continue
        form = Form.TAG if heading["tag"] else Form.HEADED if is_set_off else Form.SENTENCE
        end = text.find(">", token.end, token.end + 24) + 1 if heading["tag"] else 0
        token = token._replace(form=form, start=begins, end=end or token.end)
        yield (
            sure
            and (len(_word(token)) == 1 or _is_verdict(token._replace(form=Form.PLAIN), known)),
            token,
        )


def _fits(token: Token, known: frozenset[str], is_named: bool) -> bool:
    """Under "Answer" may stand the response's own answer, so only a usual verdict counts."""
    if isinstance(token.value, float):
        return is_named or bool(token.out_of)
    if _is_verdict(token, known):
        return True
    if _PLACEHOLDER.fullmatch(token.value):
        return False
    is_a_name = " " not in token.value or token.value.isupper() or token.value.istitle()
    is_negated = _SLIP.match(token.value.casefold()) and " " in token.value
    return is_named and is_a_name and not is_negated and not re.search(r"(?i) or ", token.value)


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
        token = token_at(text, mark.end(1))
        if not (token and _is_verdict(token, known) and _REST.match(text, token.end)):
            continue
        word, is_line = _word(token), mark[1] == "\n"
        if not word:
            stands = is_line or (
                bool(token.out_of) and mark[1] in ".!" and text[token.start] == " "
            )
        elif is_line or mark[1] in ".!":
            stands = not text.endswith("not", 0, mark.start())
        else:
            stands = token.form in (Form.COMPARISON, Form.STRONG) or token.value in ("PASS", "FAIL")
        if stands:
            yield is_line and word in POLARITY, token._replace(form=Form.LAST)
            return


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
