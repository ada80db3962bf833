"""The tokens, prices and bar by which a user chooses a judge."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from judge_calibrator.data.spellings import fold, listing, number_in, quote
from judge_calibrator.errors import InputError
from judge_calibrator.stats.costs import InOut
from judge_calibrator.study.counts import fraction
from judge_calibrator.study.keyword import Option

_EVERY_OTHER = ""
_BETWEEN_JUDGES = re.compile(r"[;\n]|,(?!\d)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,_'’\s])\d{3}(?:\1\d{3})*")
_LARGEST = 1e12


def amount(given: object, field: str, *, is_count: bool) -> float:
    """A comma groups thousands in a count, and is a decimal mark in a price."""
    text = str(given).strip().strip("$€£ ")
    if is_count and _GROUPED.fullmatch(text):
        text = re.sub(r"\D", "", text)
    mark = r"\." if is_count else ","
    if isinstance(given, str) and re.fullmatch(rf"[1-9]\d{{0,2}}{mark}\d{{3}}", text):
        raise InputError(f"{quote(text)} could be thousands or a decimal.", field)
    number = number_in(text, decimal_comma=True)
    if not 0 <= number <= _LARGEST:
        raise InputError(f"{quote(text)} is not a number from 0 to {_LARGEST:,.0f}.", field)
    return number


def _by_judge(given: object, field: str, *, is_count: bool) -> dict[str, InOut]:
    found: dict[str, InOut] = {}
    for name, pair in _entries(given):
        parts = pair.split("/") if isinstance(pair, str) else pair
        if not isinstance(parts, list | tuple) or len(parts) != 2:
            example = "1500/300" if is_count else "1/5"
            raise InputError(
                f"Give input and output, as {example} for every judge or NAME={example} for one.",
                field,
            )
        if fold(name) in found:
            whose = quote(name.strip()) if fold(name) else "The value for every judge"
            raise InputError(f"{whose} is given twice.", field)
        found[fold(name)] = InOut(*(amount(part, field, is_count=is_count) for part in parts))
    return found


def _entries(given: object) -> Iterable[tuple[str, object]]:
    if isinstance(given, Mapping):
        return [(str(name), pair) for name, pair in given.items()]
    if isinstance(given, list | tuple) and all(isinstance(one, str) for one in given):
        given = ";".join(given)
    if isinstance(given, str):
        return [one.rpartition("=")[::2] for one in _BETWEEN_JUDGES.split(given) if one.strip()]
    return [(_EVERY_OTHER, given)]


def _bar(given: object, field: str) -> float:
    """0.9, 90 and 90% are the same."""
    text = str(given).strip()
    number = number_in(text.removesuffix("%"), decimal_comma=True)
    return fraction(number / 100 if text.endswith("%") or number >= 2 else number, field)


def for_each(judges: Sequence[str], given: Mapping[str, InOut], field: str) -> list[InOut | None]:
    names = [fold(judge) for judge in judges]
    if unknown := [name for name in given if name not in (*names, _EVERY_OTHER)]:
        raise InputError(
            f"No judge is called {listing(unknown)}. The judges are {listing(judges, 12)}.", field
        )
    return [given.get(name, given.get(_EVERY_OTHER)) for name in names]


OPTIONS = {
    "tokens": Option(
        "Tokens per verdict, in/out",
        "input and output tokens per verdict: 1500/300 for all, or NAME=1500/300",
        "[NAME=]IN/OUT",
        repeats=True,
        example="1500/300; NAME=1500/20",
        parse=partial(_by_judge, is_count=True),
    ),
    "prices": Option(
        "Price per million, in/out",
        "the price of a million input and output tokens: 1/5 for all, or NAME=1/5",
        "[NAME=]IN/OUT",
        repeats=True,
        example="1/5; NAME=3/15",
        parse=partial(_by_judge, is_count=False),
    ),
    "verdicts_per_month": Option(
        "Verdicts per month",
        "how many items you judge in a month",
        "N",
        example="such as 200,000",
        parse=partial(amount, is_count=True),
    ),
    "least_kappa": Option(
        "Least kappa",
        "the agreement beyond chance that a judge must reach",
        "KAPPA",
        example="such as 0.8",
        parse=_bar,
    ),
    "least_recall": Option(
        "Least recall",
        "the share of bad responses that a judge must catch, and of good ones that it must pass",
        "RATE",
        example="such as 90%",
        parse=_bar,
    ),
}
