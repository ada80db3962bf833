"""Numbers, as Python values or as people type them. Each unit reads them through `read`."""

import math
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any, NoReturn

from judge_calibrator.errors import InputError
from judge_calibrator.options.units import Unit
from judge_calibrator.spellings import normalised, number_in

MAX_COUNT = 10**12
_HUGE = 10**300
_LONGEST = 40
_SUFFIX = re.compile(r"(?i)(?<=[\d.,]) ?(%|points?|pts?|pp|items?)$")
# Groups of three, or India's groups of two, under one separator.
_GROUPED = r"(-?[1-9]\d{0,2}([,. '’_])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d+))?"


def read(given: object, either_way: str = "", marks: str = "") -> tuple[float, str]:
    """The number, or NaN, and what follows it: "%" for a percentage or points, "items" or "".

    In 1,500 and 1.500 the mark may group thousands or start the decimals. It is refused if it is
    `either_way`, starts the decimals if it is among `marks`, and otherwise groups.
    """
    if isinstance(given, int | Fraction) and not isinstance(given, bool):
        return float(max(-_HUGE, min(given, _HUGE))), ""
    if isinstance(given, float):
        return float(given), ""
    if not isinstance(given, str):
        return number_in(str(given)), ""
    text = " ".join(normalised(given).replace("−", "-").split())
    if len(text) > _LONGEST:
        raise InputError("That is too long to be a number.")
    text, suffix = (*_SUFFIX.split(text), "")[:2]
    if grouped := re.fullmatch(_GROUPED, text):
        whole, mark, decimals = grouped.groups()
        is_lone = text.count(mark) == 1 and decimals is None
        if is_lone and mark == either_way:
            ways = f"{whole.replace(mark, '')} or {number_in(whole, decimal_comma=True):g}"
            raise InputError(f"“{text}” could be thousands or a decimal. Is it {ways}?")
        if not (is_lone and mark in marks):
            text = f"{whole.replace(mark, '')}.{decimals or 0}"
    elif either_way == "." and re.fullmatch(r"[1-9]\d*(,\d{3,}|\.0{3,})", text):
        text = ""  # Thousands, with a separator out of place.
    suffix = suffix and ("items" if suffix[0] in "iI" else "%")
    return number_in(text, decimal_comma=True), suffix


def _plain(number: float, places: int = 0) -> str:
    """The digits, with their point moved exactly: 7% is then the same float as 0.07."""
    digits = f"{Decimal(f'{Decimal(repr(number)):f}e{places}'):f}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def _said(given: object) -> str:
    return f"“{str(given).strip()[:_LONGEST]}”"


class Count(Unit):
    accepts = "a whole number"

    def __init__(self, least: int = 0) -> None:
        super().__init__("N", "number")
        self.least = least

    def parse(self, given: object) -> Any:
        if type(given) is int and self.least <= given <= MAX_COUNT:
            return given
        number, suffix = read(given, either_way=".")
        if number < 0:
            raise InputError("A count cannot be negative.")
        if number > MAX_COUNT:
            raise InputError(f"A count can be at most {MAX_COUNT:,}.")
        # A spreadsheet's 1.2E+07 has lost digits.
        if number % 1 != 0 or suffix == "%" or re.search(r"[\d.][eE]", repr(given)):
            raise InputError(f"{_said(given)} is not a whole number.")
        if number < self.least:
            raise InputError(f"Give at least {self.least:,}.")
        return int(number)


class Passes(Count):
    """A count of a run's items, or a percentage of them."""

    accepts = "a whole number, or a percentage of the run"

    def parse(self, given: object, run_size: int = 0) -> int:
        number, suffix = read(given, marks=",.")
        if suffix == "%":
            return round(Fraction(repr(Rate().parse(given))) * run_size)
        if 0 < number < 1 or re.fullmatch(r"\s*\d{0,2}[.,]\d{1,2}\s*", _text(given)):
            raise InputError("Type a count, or a percentage with its % sign.")
        return int(super().parse(given))

    def has_unit(self, given: object) -> bool:
        return bool(_SUFFIX.search(normalised(_text(given)).strip()))


def _text(given: object) -> str:
    return given if isinstance(given, str) else ""


class Amount(Unit):
    """A price, a cost or a time. Where it counts things, a comma groups its thousands."""

    def __init__(self, metavar: str = "N", counts: bool = False, above_zero: bool = False) -> None:
        super().__init__(metavar, "number")
        self.counts, self.above_zero = counts, above_zero
        self.accepts = "a number above 0" if above_zero else "a number"

    def parse(self, given: object) -> float:
        bare = _text(given).strip("$€£ ") or given
        number, suffix = read(bare, ".", "") if self.counts else read(bare, ",", ".")
        if suffix or not self.above_zero / MAX_COUNT <= number <= MAX_COUNT:
            least = "above 0 and up" if self.above_zero else "from 0"
            raise InputError(f"{_said(given)} is not a number {least} to {MAX_COUNT:,}.")
        return number

    def to_box(self, value: Any) -> str:
        text = _plain(value)
        return text + "0" * bool(self.counts and re.search(r"\.\d{3}$", text))


def score(text: str) -> float:
    """A point on a scale, or NaN, as it is where it could be read two ways."""
    try:
        number, suffix = read(text, ",", ".")
    except InputError:
        return math.nan
    return math.nan if suffix else number


class Score(Unit):
    metavar = "SCORE"
    control = "number"
    accepts = "a score"

    def parse(self, given: object) -> float:
        if not math.isfinite(number := score(str(given))):
            raise InputError(f"{_said(given)} is not a score.")
        return number


class Rate(Unit):
    """A fraction, or a percentage with its sign. A bare 90 might be a count, and is refused."""

    metavar = "RATE"
    control = "number"

    def __init__(
        self, low: float = 0, high: float = 1, suffix: str = "%", below: bool = False
    ) -> None:
        """`suffix` is "%", "points" or nothing. With `below`, `high` itself is out of range."""
        self.low, self.high, self.suffix, self.below = low, high, suffix, below
        self.accepts = f"a rate {self._range(0)}"

    def parse(self, given: object) -> float:
        number, suffix = read(given, marks=",.")
        rate = float(_plain(number, -2)) if suffix and math.isfinite(number) else number
        if suffix == "items" or not self._holds(rate):
            self._refuse(number, bool(suffix))
        return rate

    def from_box(self, text: str) -> str:
        number, suffix = read(text, marks=",.")
        if suffix or not self.suffix:
            return text
        if math.isnan(number):
            self._refuse(number, True)
        if self.suffix == "%" and 0 < number <= 1:
            ways = f"{_plain(number, 2)}% or {_plain(number)}%"
            raise InputError(f"Is that {ways}? Type it with its % sign.")
        return f"{text.strip()}%"

    def to_box(self, value: Any) -> str:
        sign = "%" * (self.suffix == "%" and 0 < value <= 0.01)
        return _plain(value, 2 if self.suffix else 0) + sign

    def _holds(self, rate: float) -> bool:
        return self.low <= rate <= self.high and not (self.below and rate == self.high)

    def _range(self, places: int) -> str:
        sign = "%" * (places > 0 and self.suffix != "points")
        low, high = (_plain(end, places) + sign for end in (self.low, self.high))
        points = " points" * (places > 0 and not sign)
        return f"from {low} to {'under ' * self.below}{high}{points}"

    def _refuse(self, number: float, in_percent: bool) -> NoReturn:
        if in_percent:
            raise InputError(f"Give a value {self._range(2)}.")
        problem = f"Give a value {self._range(0)}"
        if number >= 1 and self._holds(number / 100):
            raise InputError(f"{problem}: {number:g}% is {_plain(number, -2)}.")
        raise InputError(f"{problem}, or with a % sign.")


class Level(Rate):
    """A confidence level. No level can be read two ways, so it may leave out its sign."""

    metavar = "LEVEL"

    def parse(self, given: object) -> float:
        number, suffix = read(given, marks=",.")
        is_percent = number > 1 and not suffix
        return super().parse(f"{number}%" if is_percent else given)

    def from_box(self, text: str) -> str:
        return text
