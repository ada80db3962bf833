"""A figure is an estimate or a refusal. Nothing else stands in for "cannot say"."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from enum import StrEnum
from functools import cached_property, partial
from typing import Any, TypeVar, cast

from judge_calibrator.answers import Answer

_T = TypeVar("_T")
PROSE_ONLY = {"json": False}
"""Metadata for a dataclass field that serves the wording and stays out of JSON."""


@dataclass(frozen=True)
class Estimate:
    """A number with its interval. Both bounds are None where it has none, and `note` says why."""

    value: float
    low: float | None = None
    high: float | None = None
    note: str = field(default="", metadata=PROSE_ONLY, repr=False)

    @property
    def margin(self) -> float | None:
        """Half of the interval's width."""
        return None if self.low is None or self.high is None else (self.high - self.low) / 2


@dataclass(frozen=True)
class Refusal:
    """Why the data cannot support a number: a stable code, and a sentence for people."""

    refused: str
    reason: str


@dataclass(frozen=True)
class Question(Refusal):
    """A refusal that the user can lift, by giving the keywords of one of its `answers`."""

    answers: tuple[Answer, ...] = field(hash=False)


Figure = Estimate | Refusal


class _Later(partial[Any]):
    @cached_property
    def result(self) -> Any:
        return self()


def later(work: Callable[..., _T], *arguments: Any) -> _T:
    """Stands for a field of a `Lazy` finding, and is worked out when that is first read."""
    return cast(_T, _Later(work, *arguments))


class Lazy:
    def __getattribute__(self, name: str) -> Any:
        found = object.__getattribute__(self, name)
        return found.result if type(found) is _Later else found


def to_plain(value: Any) -> Any:
    """A finding as the dicts, lists and numbers of its JSON. Absent parts are left out."""
    if is_dataclass(value):
        names = (part.name for part in fields(value) if part.metadata.get("json", True))
        parts = {name: to_plain(getattr(value, name)) for name in names}
        return {
            k: part for k, part in parts.items() if part is not None or isinstance(value, Estimate)
        }
    if isinstance(value, StrEnum):
        return value.value or None
    if isinstance(value, Mapping):
        return {name: to_plain(content) for name, content in value.items()}
    if isinstance(value, tuple | list):
        return [to_plain(content) for content in value]
    return value
