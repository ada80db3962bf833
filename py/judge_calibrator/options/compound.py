"""Options whose value has parts: a scale, or names that each have a value."""

import math
import re
from collections.abc import Mapping
from typing import Any

from judge_calibrator.errors import InputError
from judge_calibrator.options.numbers import Amount, read
from judge_calibrator.options.units import Unit, several, texts
from judge_calibrator.spellings import (
    Value,
    fold,
    listing,
    name_words,
    number_in,
    quote,
    spell,
    value_of,
)

MAX_POINTS = 101
"""Enough for a scale of 0 to 100."""
EVERY_JUDGE = ""
_RANGE = r"(-?\d+(?:\.\d+)?)\s*(?:\.{2,3}|[-–—:]|to)\s*(-?\d+(?:\.\d+)?)"
_SHARE = r"([^=]++)=\s*+((?:\d*+[.,])?\d++(?:\s*+%)?)\s*+(?:[,;]|$)"
_ROUNDING = 0.015
_SPLITS = {
    "development": ("development", "dev", "train", "training", "tune", "tuning"),
    "holdout": ("holdout", "heldout", "test", "testing"),
    "challenge": ("challenge", "adversarial"),
    "run": ("run", "blank", "production", "prod", "unlabelled", "unlabeled"),
}


class Scale(Unit):
    """Every point, from worst to best. Names score 1, 2, 3 and so on."""

    metavar = "WORST-BEST"
    accepts = "two ends, or every point"

    def parse(self, given: object) -> tuple[float, ...] | tuple[str, ...]:
        points = texts(given[: MAX_POINTS + 1] if isinstance(given, range) else given)
        if len(points) == 1:
            ends = re.fullmatch(_RANGE, points[0].replace("−", "-"))
            points = list(ends.groups()) if ends else texts(re.split("[,;<]", points[0]))
        if len(points) < 2 or len({value_of(text) for text in points}) < len(points):
            raise InputError("Give two ends, such as 1-5, or list each point once.")
        written = [number_in(text) for text in points]
        numbers = sorted(written)
        descending = written == numbers[::-1]
        if len(numbers) == 2 and all(number.is_integer() for number in numbers):
            low, high = map(int, numbers)
            numbers = [float(point) for point in range(low, min(high, low + MAX_POINTS) + 1)]
        if len(numbers) > MAX_POINTS:
            raise InputError(f"A scale may have at most {MAX_POINTS} points.")
        if any(map(math.isnan, numbers)):
            return tuple(points)
        return tuple(sorted(numbers, reverse=descending))

    def to_box(self, value: Any) -> str:
        ends = f"{spell(value[0])}-{spell(value[-1])}"
        is_range = not isinstance(value[0], str) and abs(value[-1] - value[0]) == len(value) - 1
        return ends if is_range and self.parse(ends) == value else ", ".join(map(spell, value))


class ValueMap(Unit):
    """A key that starts with "human:" or "judge:" holds for that side alone."""

    metavar = "FROM=TO"
    accepts = "FROM=TO, or a mapping"
    repeats = True

    def parse(self, given: object) -> dict[str, str]:
        if isinstance(given, Mapping):
            pairs = [(str(key), "" if to is None else str(to)) for key, to in given.items()]
        else:
            pairs = [pair for text in texts(given) for pair in self._pairs(text)]
        targets: dict[str, Value] = {}
        for key, to in pairs:
            if targets.setdefault(fold(key), value_of(to)) != value_of(to):
                raise InputError(f"{quote(key)} is given two meanings.")
        return {key.strip(): to.strip() or "blank" for key, to in pairs}

    def _pairs(self, text: str) -> list[tuple[str, str]]:
        if "=" not in text:
            raise InputError(f"Write {quote(text)} as from=to, such as Tie=0.")
        parts = text.split(",")
        if not all("=" in part for part in parts):
            parts = [text]
        return [part.rpartition("=")[::2] for part in parts]

    def to_box(self, value: Any) -> str:
        return "=".join(value)


class Conditions(Unit):
    """Kept as text, since only the data can tell where a column's name ends."""

    metavar = "COL=VALUE"
    accepts = "COL=VALUE, COL!=VALUE, or a mapping"
    control = "condition"
    repeats = True

    def parse(self, given: object) -> tuple[str, ...]:
        if isinstance(given, Mapping):
            given = [f"{name}={v}" for name, own in given.items() for v in several(own) or [""]]
        for text in texts(given):
            if "=" not in text[1:]:
                raise InputError(f"Write {quote(text)} as COL=VALUE, such as language=en.")
        return tuple(dict.fromkeys(texts(given)))


class CriteriaColumns(Unit):
    """By criterion, the column of verdicts and then any of labels."""

    metavar = "NAME=JUDGE,HUMAN"
    accepts = "NAME=JUDGE,HUMAN, or a mapping"
    control = "columns"
    repeats = True

    def parse(self, given: object) -> dict[str, tuple[str, ...]]:
        if isinstance(given, Mapping):
            pairs = [(str(name).strip(), texts(columns)) for name, columns in given.items()]
        else:
            parts = (text.partition("=") for text in texts(given))
            pairs = [(name.strip(), _comma_separated(columns)) for name, _, columns in parts]
        if not all(name and columns for name, columns in pairs):
            raise InputError("Give each criterion its columns, as in tone=judge_tone,human_tone.")
        found: dict[str, tuple[str, ...]] = {}
        for name, columns in pairs:
            name = next((known for known in found if fold(known) == fold(name)), name)
            if found.setdefault(name, tuple(columns)) != tuple(columns):
                raise InputError(f"{quote(name)} is given twice.")
        return found

    def to_box(self, value: Any) -> str:
        name, columns = value
        cells = ('"' + c.replace('"', '""') + '"' if re.search('[,"]', c) else c for c in columns)
        return f"{name}={','.join(cells)}"


def _comma_separated(text: str) -> list[str]:
    import csv

    return texts(next(csv.reader([" ".join(text.split())], skipinitialspace=True)))


class Rubric(Unit):
    accepts = "text, or a mapping by criterion"
    control = "lines"

    def parse(self, given: object) -> Any:
        if isinstance(given, Mapping):
            given = "\n".join(f"{criterion}: {text}" for criterion, text in given.items())
        return super().parse(given)


def _assignments(given: object) -> list[tuple[str, str]]:
    if isinstance(given, Mapping):
        given = [f"{name}={value}" for name, value in given.items()]
    # A path may hold a "=", and so may what follows a file's ending.
    found = ((text, re.fullmatch(r"(.*\.\w+)=(.*)", text)) for text in texts(given))
    return [(one[1], one[2]) if one else text.rpartition("=")[::2] for text, one in found]


class RaterOfSheet(Unit):
    metavar = "FILE=NAME"
    accepts = "FILE=NAME, or a mapping"
    repeats = True

    def parse(self, given: object) -> dict[str, str]:
        pairs = _assignments(given)
        if not all(file.strip() and name.strip() for file, name in pairs):
            raise InputError("Give each sheet its rater, as in to-label-1.csv=reviewer.")
        return {file.strip(): " ".join(name.split()) for file, name in pairs}

    def to_box(self, value: Any) -> str:
        return "=".join(value)


class MeaningOfYes(Unit):
    """By criterion, and under "" for all."""

    metavar = "[CRITERION=]pass|fail"
    accepts = "pass, fail, CRITERION=pass, or a mapping"
    repeats = True

    def parse(self, given: object) -> dict[str, str]:
        found = {criterion.strip(): fold(meant) for criterion, meant in _assignments(given)}
        if not {*found.values()} <= {"pass", "fail"}:
            raise InputError("Give pass or fail, or as in toxic=fail for one criterion.")
        return found

    def to_box(self, value: Any) -> str:
        return "=".join(filter(None, value))


class Shares(Unit):
    """Their sum says whether they are fractions or percentages."""

    metavar = "NAME=SHARE,..."
    accepts = "NAME=SHARE, or a mapping"

    def parse(self, given: object) -> dict[str, float]:
        if isinstance(given, Mapping):
            pairs = list(given.items())
        elif not re.fullmatch(f"(?:{_SHARE})++", text := ", ".join(texts(given))):
            raise InputError("Write each group with its share, such as en=70%, de=30%.")
        else:
            pairs = [(name.strip(), share) for name, share in re.findall(_SHARE, text)]
        if len({fold(str(name)) for name, _ in pairs}) < len(pairs):
            raise InputError("A group is given two shares.")
        numbers = {str(name): read(share, marks=",.") for name, share in pairs}
        shares = {name: number for name, (number, _) in numbers.items()}
        wholes = (100,) if any(sign for _, sign in numbers.values()) else (1, 100)
        for name, share in shares.items():
            if not share > 0:
                raise InputError(f"The share of {quote(name)} must be a number above 0.")
        total = sum(shares.values())
        if not any(math.isclose(total, whole, rel_tol=_ROUNDING) for whole in wholes):
            problem = f"{total:g}, not to 1 or 100%" if 1 in wholes else f"{total:g}%, not to 100%"
            raise InputError(f"The shares add up to {problem}.")
        # Shares that were parsed before stay as they are, to the last digit.
        total = 1 if math.isclose(total, 1, rel_tol=1e-12) else total
        return {name: share / total for name, share in shares.items()}

    def to_box(self, value: Any) -> str:
        return ", ".join(f"{name}={spell(100 * share)}%" for name, share in value.items())


def split_kind(name: str) -> str | None:
    word = "".join(word for word in name_words(fold(name)) if word not in ("set", "split"))
    return next((kind for kind, words in _SPLITS.items() if word in words), None)


class SplitMap(Unit):
    metavar = "NAME=KIND,..."
    accepts = "NAME=KIND, or a mapping"

    def parse(self, given: object) -> dict[str, str]:
        if isinstance(given, Mapping):
            pairs = list(given.items())
        else:
            parts = texts(re.split("[,;]", ",".join(texts(given))))
            pairs = [part.rpartition("=")[::2] for part in parts]
        kinds = {str(name).strip(): split_kind(str(meant)) or "" for name, meant in pairs}
        if "" in (*kinds, *kinds.values()):
            raise InputError(f"Write NAME=KIND, where the kinds are {listing(_SPLITS)}.")
        return kinds

    def to_box(self, value: Any) -> str:
        return ", ".join(map("=".join, value.items()))


class ByJudge(Unit):
    """An amount for input and one for output, by the judge's name or for `EVERY_JUDGE`."""

    metavar = "[NAME=]IN/OUT"
    accepts = "IN/OUT, a pair, or a mapping of names to pairs"
    repeats = True

    def __init__(self, amount: Amount, example: str) -> None:
        self.amount, self.example = amount, example

    def parse(self, given: object) -> dict[str, tuple[float, float]]:
        found: dict[str, tuple[float, float]] = {}
        for name, pair in self._entries(given):
            parts = pair.split("/") if isinstance(pair, str) else pair
            if not isinstance(parts, list | tuple) or len(parts) != 2:
                ways = f"{self.example} for every judge or NAME={self.example} for one"
                raise InputError(f"Give input and output, as {ways}.")
            if fold(name) in map(fold, found):
                whose = quote(name.strip()) if fold(name) else "The value for every judge"
                raise InputError(f"{whose} is given twice.")
            found[name.strip()] = self.amount.parse(parts[0]), self.amount.parse(parts[1])
        return found

    def _entries(self, given: object) -> list[tuple[str, object]]:
        if isinstance(given, Mapping):
            return [(str(name), pair) for name, pair in given.items()]
        if all(isinstance(part, str) for part in several(given)):
            entries = texts(re.split(r"[;\n]|,(?!\d)", ";".join(texts(given))))
            return [entry.rpartition("=")[::2] for entry in entries]
        return [(EVERY_JUDGE, given)]

    def to_box(self, value: Any) -> str:
        name, pair = value
        return f"{name}=" * bool(name) + "/".join(map(self.amount.to_box, pair))
