"""What an option's value is, other than a number: how it is read, and which control takes it."""

import datetime
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal

from judge_calibrator.errors import InputError, did_you_mean
from judge_calibrator.spellings import ANSWER_PAIRS, fold, quote, value_of

FromTheData = Literal[
    "column",
    "columns",
    "condition",
    "sheet",
    "list",
    "system",
    "judge",
    "criterion",
    "class",
    "slice",
]
Control = FromTheData | Literal["choice", "number", "date", "text", "lines"]


class Unit:
    """`parse` takes a Python value, typed text, or what it returned before.

    This one keeps text as it is. Units are plain classes, as dataclasses are slow to import.
    """

    metavar: str = "TEXT"
    control: Control = "text"
    accepts: str = "text"
    suffix: str = ""
    """What the page shows beside the box."""
    repeats: bool = False
    choices: Mapping[str, str] = {}
    """Each value, with its label."""

    def __init__(self, metavar: str | None = None, control: Control | None = None) -> None:
        self.metavar, self.control = metavar or self.metavar, control or self.control

    def parse(self, given: object) -> Any:
        return str(one(given))

    def from_box(self, text: str) -> str:
        """What was typed in the page, with the unit that stands beside its box."""
        return text

    def to_box(self, value: Any) -> str:
        """The reverse, for one parsed value."""
        return str(value)


def several(given: object) -> list[Any]:
    """The values, whether there are none, one or more. Blanks are not values."""
    is_one = isinstance(given, str | bytes) or getattr(given, "ndim", None) == 0
    values = given if isinstance(given, Iterable) and not is_one else [given]
    return [v for v in values if v is not None and (not isinstance(v, str) or v.strip())]


def texts(given: object) -> list[str]:
    return [str(value).strip() for value in several(given)]


def one(given: object) -> object:
    if len(values := several(given)) > 1:
        raise InputError(f"Give one only, not {len(values)}.")
    return values[0] if values else ""


class Name(Unit):
    def __init__(
        self,
        metavar: str = "NAME",
        control: Control = "text",
        repeats: bool = False,
        longest: int = 0,
    ) -> None:
        super().__init__(metavar, control)
        self.repeats, self.longest = repeats, longest
        kind = metavar.lower() if control == "text" else control
        self.accepts = metavar if "=" in metavar else f"a {kind.replace('|', ' or a ')}"

    def parse(self, given: object) -> str | tuple[str, ...]:
        if isinstance(given, Mapping) or any(isinstance(v, Mapping | list) for v in several(given)):
            raise InputError("Give a name, in quotes.")
        if self.repeats:
            return tuple(dict.fromkeys(texts(given)))
        name = str(one(given)).strip()
        if self.longest and len(name) > self.longest:
            raise InputError(f"Give a name of at most {self.longest} characters.")
        return name


class Choice(Unit):
    def __init__(self, choices: Mapping[str, str], metavar: str = "") -> None:
        super().__init__(metavar or "|".join(choices), "choice")
        self.choices, self.accepts = choices, ", ".join(choices)

    def parse(self, given: object) -> Any:
        text = str(one(given))
        if (choice := fold(text).replace("_", "-")) not in self.choices:
            hint = did_you_mean(choice, self.choices) or f" Choose one of {self.accepts}."
            raise InputError(f"{quote(text)} is not a choice.{hint}")
        return choice


class YesNo(Choice):
    def __init__(self) -> None:
        super().__init__({"yes": "Yes", "no": "No"})

    def parse(self, given: object) -> bool:
        text = str(one(given))
        for pair in ANSWER_PAIRS:
            if value_of(text) in pair:
                return value_of(text) == pair[0]
        raise InputError(f"Give yes or no, not {quote(text)}.")

    def to_box(self, value: Any) -> str:
        return "yes" if value else "no"


class Flag(YesNo):
    """In the command, it takes no value."""


class PastDate(Unit):
    metavar = "YYYY-MM-DD"
    control = "date"
    accepts = "a date"

    def parse(self, given: object) -> datetime.date:
        try:
            date = datetime.datetime.fromisoformat(str(one(given)).strip()).date()
        except ValueError:
            raise InputError("Write the date as year-month-day, such as 2027-01-31.") from None
        if date > datetime.date.today():
            wanted = "Give the day on which the labels were made, which max_age_days goes by."
            raise InputError(f"{date} is in the future. {wanted}")
        return date


class Source(Unit):
    """A path, or in Python a mapping in its place. Whoever reads it checks it."""

    metavar = "PATH"
    accepts = "a path"

    def parse(self, given: object) -> object:
        return given


class Data(Source):
    """Whatever a report takes."""

    accepts = "data, as for `report`"
    repeats = True

    def parse(self, given: object) -> object:
        return [given] if isinstance(given, str | PathLike) else given
