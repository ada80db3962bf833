"""Which column plays which part, and what counts as passing."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import field, make_dataclass, replace
from typing import Any, NamedTuple, Self

from judge_calibrator import options
from judge_calibrator.answers import Answer, listed
from judge_calibrator.errors import InputError
from judge_calibrator.options import compound, numbers
from judge_calibrator.spellings import Value, fold, number_in, quote, value_of

MAX_JUDGES = 200
BARS = ("pass_from", "pass_to", "judge_pass_from", "judge_pass_to")


class Bar(NamedTuple):
    score: float
    keyword: str


def _absent(option: options.Option) -> Any:
    if isinstance(option.unit, compound.ValueMap):
        return field(default_factory=dict)
    return () if option.unit.repeats else None


_Declared: Any = make_dataclass(
    "_Declared", [(name, Any, _absent(one)) for name, one in options.ROLES.items()], frozen=True
)


class Roles(_Declared):  # type: ignore[misc]
    """An attribute for each of `options.ROLES`, parsed: a tuple if it repeats, else maybe None.

    Columns are named as `COL`, or as `FILE:COL`. With `reviewed`, `human` is the same column. A
    `pass_label` or `confirm` that starts with a criterion's name and a colon holds for it alone.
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
        parsed = options.parse(keywords, options.ROLES)
        for name in parsed.keys() & BARS:
            parsed[name] = _threshold(parsed[name], parsed.get("scale"), name)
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


def _threshold(text: str, scale: tuple[Value, ...] | None, name: str) -> float:
    names = [value_of(point) for point in scale or () if isinstance(point, str)]
    if value_of(text) in names:
        return names.index(value_of(text)) + 1.0
    number = numbers.score(text.removesuffix("%"))
    # A bar of 1 or less is a share, so 70% stays 70 and 0.5% does not become a half.
    number /= 100 if text.endswith("%") and number <= 1 else 1
    if math.isnan(number):
        raise InputError(f"{quote(text)} is neither a number nor a name on the scale.", name)
    return number
