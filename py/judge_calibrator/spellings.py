"""What single cells and column names usually mean."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

Value = str | float
"""A cell, whatever its letter case, spacing or number format. A blank is ""."""


def _words(text: str) -> frozenset[str]:
    return frozenset(word.strip() for word in text.split(","))


VERDICT_PAIRS: tuple[tuple[Value, Value], ...] = (
    ("pass", "fail"),
    ("passed", "failed"),
    ("correct", "incorrect"),
    ("correct", "wrong"),
    ("good", "bad"),
    ("success", "failure"),
    ("accept", "reject"),
    ("accepted", "rejected"),
    ("✓", "✗"),
    ("✅", "❌"),
    ("👍", "👎"),
)
"""Spellings that say which way is good."""
ANSWER_PAIRS: tuple[tuple[Value, Value], ...] = (
    (1.0, 0.0),
    ("yes", "no"),
    ("y", "n"),
    ("true", "false"),
    # Spreadsheets translate TRUE and FALSE when they save.
    ("wahr", "falsch"),
    ("vrai", "faux"),
    ("verdadero", "falso"),
)
"""Spellings whose good direction depends on the question that the column answers."""

NULLS = _words(r"nan, null, na, <na>, #n/a, \n, nil, undefined")
"""How programs write an empty cell."""
DASHES = _words("n/a, n.a, -, --, –, —")
"""Either how a file writes an empty cell, or a person declining to label."""
NOT_YET = _words(
    "todo, to do, to-do, tbd, pending, placeholder, unset, not set, no label, unlabelled,"
    "unlabeled, not labelled, not labeled, unrated, not rated, unreviewed, not reviewed, ungraded,"
    "not graded, unannotated, not annotated"
)
"""Like dashes: in most rows, items that nobody has come to; in a few, items that were put off."""
_DOUBTS = _words(
    "unsure, not sure, uncertain, unclear, unknown, undecided, ambiguous, disputed, maybe, ?, ??,"
    "???, skip, skipped, abstain, abstained, idk, don't know, can't tell, cannot tell"
)
UNCLEAR = "(unclear)"
"""What text stands for that gives no one verdict. `value_map` may say otherwise."""
UNSURE_WORDS = DASHES | NOT_YET | _DOUBTS | {UNCLEAR}
UNCHANGED = (
    NULLS
    | DASHES
    | _words("original, control, baseline, unchanged, none, no, false, 0, 0.0")
    | {""}
)
"""In a column of probes, the rows that the others were made from."""
TIES = _words("tie, tied, draw, equal, same, both, neither")
MIDDLE_WORDS = TIES | _words(
    "borderline, partial, partially, partly, partially correct, mixed, neutral, ok, fair"
)
"""Real classes, however rarely they are used."""

RESPONSE_NOUNS = ("model", "response", "answer", "output", "assistant", "system", "option")
"""What the A and the B of a pair are called."""

_FAILURE = re.compile(r"error|pars(e|ing|able)|garb|invalid|malformed|time.?out|unscored|exception")
_TAG = r"(?<![\w#/&])#(?=[\w-]{0,39}?[^\W\d_])(\w(?:[\w-]{0,38}\w)?)(?!\w)"
_LABEL = re.compile(r"\w[\w /+'-]{0,39}")


def normalised(text: str) -> str:
    """NFKC. Python takes quadratic time over a run of accents, so long text goes in pieces."""
    if len(text) <= 500 or text.isascii():
        return unicodedata.normalize("NFKC", text)
    pieces = re.findall(r"(?s).{1,500}(?![^\0-\x7f])|.{1,500}", text)
    return "".join([unicodedata.normalize("NFKC", piece) for piece in pieces])


def fold(text: str) -> str:
    """Text less its letter case, stray spaces, Unicode form and a closing full stop."""
    folded = " ".join(normalised(text).casefold().split())
    return folded.removesuffix(".") if folded[-2:-1].isalpha() else folded


def number_in(text: str, decimal_comma: bool = False) -> float:
    """The finite number that the text spells, else NaN."""
    try:
        number = float(text.replace(",", ".") if decimal_comma else text)
    except ValueError:
        return number_in(text.replace("−", "-"), decimal_comma) if "−" in text else math.nan
    return number if math.isfinite(number) and "_" not in text else math.nan


def value_of(text: str, decimal_comma: bool = False) -> Value:
    number = number_in(text, decimal_comma)
    return fold(text) if math.isnan(number) else number


def spell(value: Value) -> str:
    return value if isinstance(value, str) else f"{value + 0.0:.12g}"


def looks_like_a_label(word: str) -> bool:
    """Whether a judge might have meant this as a class, unlike "GRID: C" or "parse error"."""
    return bool(_LABEL.fullmatch(word)) and word.count(" ") < 4 and not looks_like_a_failure(word)


def looks_like_a_failure(word: str) -> bool:
    return bool(_FAILURE.search(word))


def reports_a_failure(text: str) -> bool:
    """As "Error: rate limit" does, unlike "The answer has an error"."""
    return looks_like_a_failure(" ".join(text.casefold().split(maxsplit=2)[:2]))


def is_prose(word: Value) -> bool:
    """Several words that are no usual label."""
    return (
        isinstance(word, str) and " " in word and not (word in UNSURE_WORDS or word in MIDDLE_WORDS)
    )


def name_words(name: str) -> list[str]:
    """The words of a column name: "isToxic_v2" has "is", "toxic", "v" and "2"."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def is_a_tie(value: Value) -> bool:
    """Between two responses: "tie (bothbad)" and "both good" are ties too."""
    return isinstance(value, str) and len(words := name_words(value)) < 5 and bool(TIES & {*words})


def tags_in(note: str) -> list[str]:
    """The words after a #, in lower case. "#3", "C#" and an address's "/#part" are none."""
    return list(dict.fromkeys(re.findall(_TAG, normalised(note).casefold())))


def numbered(name: str) -> Iterator[str]:
    """The name, and then those to give its namesakes."""
    return (name if n == 1 else f"{name} ({n})" for n in count(1))


def shorten(text: str) -> str:
    return text if len(text) <= 60 else text[:59] + "…"


def quote(value: Value) -> str:
    return f'"{shorten(spell(value))}"'


def listing(values: Iterable[Value], most: int = 6) -> str:
    """Quoted values for a sentence: "a", "b" and "c"."""
    every = list(values)
    parts = [quote(value) for value in every[:most]]
    if len(every) > most:
        parts.append(f"{len(every) - most:,} more")
    return joined(parts)


def joined(parts: Sequence[str]) -> str:
    """For a sentence: a, b and c."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
