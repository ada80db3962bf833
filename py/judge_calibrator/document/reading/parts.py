"""What a cell is read as. Every format is written from these."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Prose(NamedTuple):
    """It may be Markdown."""

    text: str


class Verbatim(NamedTuple):
    text: str


class Attachment(NamedTuple):
    """An image, a sound or a file, by its kind and its address or size."""

    description: str


class Withheld(Attachment):
    """Fields that a rater must not see, even in the cell as written."""


class Passages(NamedTuple):
    entries: Sequence[Sequence["Part"]]


class Field(NamedTuple):
    name: str
    parts: Sequence["Part"]


class Aside(NamedTuple):
    """What a reader may skip, such as a model's thinking."""

    title: str
    parts: Sequence["Part"]


@dataclass
class Call:
    """A tool's call and its result. Either is None if the cell lacks it."""

    name: str
    arguments: list["Part"] | None
    result: list["Part"] | None = None
    failed: bool = False


class Turn(NamedTuple):
    role: str
    """ "system", "user" or "assistant", or else as the cell has it."""
    speaker: str
    parts: list["Part"]


Part = Prose | Verbatim | Attachment | Passages | Field | Aside | Call | Turn
