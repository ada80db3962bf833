"""Choices at one moment, read as keywords."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from judge_calibrator.answers import listed
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.options import OF_SHEETS, OPTIONS

_LISTED = ("pass_label", "value_map", "confirm", *OF_SHEETS)
"""These are picked or answered value by value, and have no box."""


@frozen
class Form:
    values: Mapping[str, Sequence[str]]

    def every(self, name: str) -> list[str]:
        return list(dict.fromkeys(one for one in self.values.get(name, ()) if one.strip()))

    def one(self, name: str) -> str:
        return next(iter(self.every(name)), "")

    def keywords(self, names: Iterable[str]) -> dict[str, Any]:
        found = {name: self.every(name) for name in names}
        return {name: got if len(got) > 1 else got[0] for name, got in found.items() if got}


def as_keywords(boxes: Mapping[str, Any]) -> dict[str, Any]:
    """From what controls show. A bare number there is in the unit of its box."""
    found = {}
    for name, texts in boxes.items():
        if _shares_a_box(name):
            texts = [part for text in listed(texts) for part in text.split(";")]
        found[name] = OPTIONS[name].from_boxes(texts)
    return found


def in_boxes(keywords: Mapping[str, Any]) -> dict[str, list[str]]:
    """The reverse. The page's own choices, which are no options, stay as they are."""
    found = {}
    for name, given in keywords.items():
        texts = listed(given)
        if name in OPTIONS and name not in _LISTED:
            with suppress(InputError):  # What was half typed comes back as it was.
                texts = OPTIONS[name].to_boxes(given)
        found[name] = ["; ".join(texts)] if texts and _shares_a_box(name) else texts
    return found


def _shares_a_box(name: str) -> bool:
    unit = OPTIONS[name].unit if name in OPTIONS and name not in _LISTED else None
    return bool(unit and unit.repeats and unit.control == "text")
