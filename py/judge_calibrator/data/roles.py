"""Which column plays which part, and what counts as passing."""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, Self

from judge_calibrator.answers import Answer, listed
from judge_calibrator.data.spellings import ANSWER_PAIRS, Value, fold, number_in, quote, value_of
from judge_calibrator.errors import InputError

MAX_POINTS = 101
"""Enough for a scale of 0 to 100."""
MAX_JUDGES = 200

_RANGE = re.compile(r"(-?\d+(?:\.\d+)?)\s*(?:\.{2,3}|[-–—:]|to)\s*(-?\d+(?:\.\d+)?)")
_REPEATING = ("rater", "judge", "id", "slice", "length", "pass_label", "confirm")
BARS = ("pass_from", "pass_to", "judge_pass_from", "judge_pass_to")


class Bar(NamedTuple):
    score: float
    keyword: str


@dataclass(frozen=True)
class Roles:
    """Columns are named as `COL`, or as `FILE:COL`. Build one from user input with `parse`."""

    human: str | None = None
    reviewed: str | None = None
    """Says whether the verdict was right. `human` is then the same column."""
    rater: tuple[str, ...] = ()
    judge: tuple[str, ...] = ()
    error: str | None = None
    id: tuple[str, ...] = ()
    cluster: str | None = None
    slice: tuple[str, ...] = ()
    stratum: str | None = None
    system: str | None = None
    criterion: str | None = None
    text: str | None = None
    split: str | None = None
    length: tuple[str, ...] = ()
    swapped: str | None = None
    probe: str | None = None
    rater_name: str | None = None
    judge_name: str | None = None
    main_judge: str | None = None
    """In long form, the name of the judge to report on."""
    pass_label: tuple[str, ...] = ()
    """One that starts with a criterion's name and a colon holds for that criterion alone."""
    pass_from: float | None = None
    pass_to: float | None = None
    judge_pass_from: float | None = None
    judge_pass_to: float | None = None
    scale: tuple[float, ...] | tuple[str, ...] | None = None
    """Every point, from worst to best. Names score 1, 2, 3 and so on."""
    overlap: bool | None = None
    """Where files share no id: whether the run file holds the labelled items too."""
    verdicts_name: str | None = None
    """What the swapped verdicts name: "seat", or else the response."""
    value_map: Mapping[str, str] = field(default_factory=dict)
    """A key that starts with "human:" or "judge:" holds for that side alone."""
    confirm: tuple[str, ...] = ()
    """The codes of questions to which the answer is that the data is as it looks.

    These may start with a criterion's name too.
    """

    def bar(self, prefix: str = "") -> Bar | None:
        """The people's bar, or with "judge_" the judge's own."""
        keywords = (f"{prefix}pass_from", f"{prefix}pass_to")
        given = (Bar(score, name) for name in keywords if (score := vars(self)[name]) is not None)
        return next(given, None)

    def with_bar(self, bar: Bar | None) -> Self:
        """In place of the people's own."""
        scores = {bar.keyword: bar.score} if bar else {}
        return replace(self, pass_from=scores.get("pass_from"), pass_to=scores.get("pass_to"))

    def on(self, criterion: str, criteria: Collection[str]) -> Self:
        """With the confirmations that were given for this criterion alone."""
        scoped = (scope_of(code, criteria) for code in self.confirm)
        return replace(
            self, confirm=tuple(code for name, code in scoped if name in (None, criterion))
        )

    def mapping(self, label: str, side: str | None, meanings: Mapping[str, str]) -> Answer:
        added = {f"{side}:{value}" if side else value: to for value, to in meanings.items()}
        replaced = set(map(fold, added))
        kept = {key: to for key, to in self.value_map.items() if fold(key) not in replaced}
        return Answer(label, value_map=listed(kept | added))

    def confirming(self, code: str, label: str) -> Answer:
        return Answer(label, confirm=[*self.confirm, code])

    @classmethod
    def parse(cls, **keywords: object) -> Self:
        """Roles from what users type in any front end. None and "" mean "not given".

        >>> Roles.parse(judge="verdict", scale="1-3", pass_from="3").scale
        (1.0, 2.0, 3.0)
        """
        known = [role.name for role in fields(cls)]
        scale = _scale(keywords.get("scale"))
        parsed: dict[str, Any] = {}
        for name, given in keywords.items():
            if name not in known:
                raise InputError(f"this is not one of {', '.join(known)}.", name)
            if name == "scale":
                parsed[name] = scale
            elif name == "value_map":
                parsed[name] = _value_map(given)
            elif name == "overlap":
                parsed[name] = _yes_or_no(_single(given, name), name)
            elif name == "verdicts_name":
                parsed[name] = _response_or_seat(_single(given, name))
            elif name in _REPEATING:
                parsed[name] = tuple(dict.fromkeys(_texts(given)))
            elif name in BARS:
                parsed[name] = _threshold(_single(given, name), scale, name)
            else:
                parsed[name] = _single(given, name)
        if len(parsed.get("judge", ())) > MAX_JUDGES:
            raise InputError(f"give at most {MAX_JUDGES}, as every pair is compared.", "judge")
        for lower in BARS[1::2]:
            if None not in (parsed.get(lower), parsed.get(higher := lower.replace("_to", "_from"))):
                raise InputError(f"give this or {higher}, not both.", lower)
        return cls(**parsed | _reviewed(parsed))


def scope_of(given: str, criteria: Collection[str]) -> tuple[str | None, str]:
    """The criterion that CRITERION:VALUE is for, and the value itself."""
    for colon in [at for at, letter in enumerate(given) if letter == ":"][::-1]:
        for name in criteria:
            if name and fold(name) == fold(given[:colon]):
                return name, given[colon + 1 :]
    return None, given


def bar_in(pass_label: str) -> Bar | None:
    """One criterion's own bar is written as a label: ">=4" or "<=2"."""
    way, number = pass_label.strip()[:2], number_in(pass_label.strip()[2:], decimal_comma=True)
    keyword = {">=": "pass_from", "<=": "pass_to"}.get(way)
    return Bar(number, keyword) if keyword and not math.isnan(number) else None


def pass_rule_of(
    criterion: str, pass_label: Iterable[str], criteria: Collection[str]
) -> tuple[list[str], Bar | None, bool]:
    """Its passing labels, its own bar, and whether a rule of its own replaces the general one."""
    scoped = [scope_of(label, criteria) for label in pass_label]
    if not (own := [label for scope, label in scoped if scope == criterion]):
        return [label for scope, label in scoped if scope is None], None, False
    bars = filter(None, map(bar_in, own))
    return [label for label in own if not bar_in(label)], next(bars, None), True


def _reviewed(parsed: Mapping[str, Any]) -> dict[str, Any]:
    if not (column := parsed.get("reviewed")):
        return {}
    if parsed.get("rater") or fold(parsed.get("human") or column) != fold(column):
        answers = (
            Answer(f"Use the reviews in {quote(column)}", human=None, rater=None),
            Answer("Use the labels", reviewed=None),
        )
        raise InputError("this stands in place of human and rater.", "reviewed", answers)
    return {"human": column}


def _texts(given: object) -> list[str]:
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [text for one in several if one is not None and (text := str(one).strip())]


def _single(given: object, name: str) -> str | None:
    texts = _texts(given)
    if len(texts) > 1:
        raise InputError(f"give one only, not {len(texts)}.", name)
    return texts[0] if texts else None


def _yes_or_no(text: str | None, name: str) -> bool | None:
    if text is None:
        return None
    for pair in ANSWER_PAIRS:
        if value_of(text) in pair:
            return value_of(text) == pair[0]
    raise InputError(f"give yes or no, not {quote(text)}.", name)


def _response_or_seat(text: str | None) -> str | None:
    if text and fold(text) not in ("response", "seat"):
        raise InputError(f"give response or seat, not {quote(text)}.", "verdicts_name")
    return text and fold(text)


def _threshold(text: str | None, scale: tuple[Value, ...] | None, name: str) -> float | None:
    if text is None:
        return None
    names = [value_of(point) for point in scale or () if isinstance(point, str)]
    if value_of(text) in names:
        return names.index(value_of(text)) + 1.0
    number = number_in(text, decimal_comma=True)
    if math.isnan(number):
        raise InputError(f"{quote(text)} is neither a number nor a name on the scale.", name)
    return number


def _scale(given: object) -> tuple[float, ...] | tuple[str, ...] | None:
    if isinstance(given, range):
        given = given[: MAX_POINTS + 1]
    texts = _texts(given)
    if not texts:
        return None
    if len(texts) == 1:
        ends = _RANGE.fullmatch(texts[0].replace("−", "-"))
        texts = list(ends.groups()) if ends else _texts(re.split("[,;<]", texts[0]))
    if len(texts) < 2 or len({value_of(text) for text in texts}) < len(texts):
        raise InputError("give two ends, such as 1-5, or list each point once.", "scale")
    written = [number_in(text) for text in texts]
    numbers = sorted(written)
    descending = written == numbers[::-1]
    if len(numbers) == 2 and all(number.is_integer() for number in numbers):
        low, high = map(int, numbers)
        numbers = [float(point) for point in range(low, min(high, low + MAX_POINTS) + 1)]
    if len(numbers) > MAX_POINTS:
        raise InputError(f"a scale may have at most {MAX_POINTS} points.", "scale")
    return (
        tuple(texts)
        if any(map(math.isnan, numbers))
        else tuple(sorted(numbers, reverse=descending))
    )


def _value_map(given: object) -> dict[str, str]:
    if isinstance(given, Mapping):
        pairs = [(str(key), "" if to is None else str(to)) for key, to in given.items()]
    else:
        pairs = [pair for text in _texts(given) for pair in _pairs(text)]
    targets: dict[str, Value] = {}
    for key, to in pairs:
        if targets.setdefault(fold(key), value_of(to)) != value_of(to):
            raise InputError(f"{quote(key)} is given two meanings.", "value_map")
    return {key.strip(): to.strip() or "blank" for key, to in pairs}


def _pairs(text: str) -> list[tuple[str, str]]:
    if "=" not in text:
        raise InputError(f"write {quote(text)} as from=to, such as Tie=0.", "value_map")
    parts = text.split(",")
    if not all("=" in part for part in parts):
        parts = [text]
    return [(key, to) for key, _, to in (part.rpartition("=") for part in parts)]
