"""A figure is an estimate or a refusal. Nothing else stands in for "cannot say"."""

from collections.abc import Iterable, Mapping
from dataclasses import field, fields, is_dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NoReturn, Self, TypeAlias

from judge_calibrator.answers import Answer
from judge_calibrator.frozen import frozen

PROSE_ONLY = {"json": False}
"""Metadata for a dataclass field that serves the wording and stays out of JSON."""


@frozen
class Estimate:
    """A number with its confidence interval. Rates are fractions."""

    value: float
    """The point estimate."""
    low: float | None = None
    """The interval's lower bound. None where the number has no interval."""
    high: float | None = None
    """The interval's upper bound. None where the number has no interval."""
    note: str = field(default="", metadata=PROSE_ONLY, repr=False)
    """Why it has no interval, or how to read it."""

    @property
    def margin(self) -> float | None:
        """Half of the interval's width."""
        return None if self.low is None or self.high is None else (self.high - self.low) / 2

    def require(self) -> Self:
        """The estimate itself, where a refusal raises: `figure.require().value` is a float."""
        return self

    def __repr__(self) -> str:
        return brief(self, [name for name, part in parts_of(self).items() if part is not None])


@frozen
class Refusal:
    """Why the data cannot support a number."""

    refused: str
    """A stable code, for programs to test."""
    reason: str
    """The same for people, with what would earn an answer. Its wording may change."""

    def require(self) -> NoReturn:
        """Raises `RefusalError`, where an estimate returns itself."""
        raise RefusalError(self)

    if not TYPE_CHECKING:  # Checkers must go on asking for `require` or `isinstance`.
        value = low = high = margin = property(require)


@frozen
class Question(Refusal):
    """A refusal that the user can lift."""

    answers: tuple[Answer, ...] = field(hash=False)
    """Each is a dict of keywords that would settle it, with a `label` in plain words."""


class RefusalError(AttributeError):
    """A number was asked of a refusal, which has no such attribute as `value`."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal)
        self.refusal = refusal

    def __str__(self) -> str:
        return f"This figure was refused ({self.refusal.refused}). {self.refusal.reason}"


Figure = Estimate | Refusal
MaybeNone: TypeAlias = Any
"""As in typeshed: `X | MaybeNone` is checked as an X, and may be None. It is for the sections of a
result, where callers know from their own keywords whether there is one."""


def parts_of(finding: Any) -> dict[str, Any]:
    """A dataclass's public fields."""
    names = (part.name for part in fields(finding) if part.metadata.get("json", True))
    return {name: getattr(finding, name) for name in names}


def brief(finding: object, names: Iterable[str]) -> str:
    """A repr of these attributes, with numbers rounded and refusals as their codes."""

    def short(part: object) -> str:
        if isinstance(part, float):
            rounded = f"{part:.3g}" if abs(part) < 100 else f"{part:.0f}"
            return repr(part) if rounded == "1" else rounded  # Nearly all is not all.
        return brief(part, ["refused"]) if isinstance(part, Refusal) else repr(part)

    parts = (f"{name}={short(getattr(finding, name))}" for name in names)
    return f"{type(finding).__name__}({', '.join(parts)})"


def to_plain(value: Any) -> Any:
    """A finding as the dicts, lists and numbers of its JSON. Absent parts are left out."""
    if is_dataclass(value):
        parts = {name: to_plain(part) for name, part in parts_of(value).items()}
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
