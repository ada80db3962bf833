"""A keyword of a report, as the library, the command's help and the page's form present it."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Keyword:
    label: str
    meaning: str
    placeholder: str = "COL"
    repeats: bool = False
    common: bool = False
    """Whether the page shows it without being asked."""
    example: str = ""


@dataclass(frozen=True, kw_only=True)
class Option(Keyword):
    """A keyword that one analysis declares for itself."""

    parse: Callable[[object, str], object]
    """Takes typed text or a Python value, and the keyword's name. Raises `InputError`."""
    choices: tuple[str, ...] = ()
