"""One option, and how a class of annotated fields declares some."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from judge_calibrator.errors import InputError
from judge_calibrator.options.units import Unit, several

Keywords = TypeVar("Keywords", bound=type)


@dataclass(frozen=True, eq=False)
class Option:
    label: str
    """What the page calls it."""
    help: str
    default: object = None
    example: str = ""
    """What an empty box shows, if not the default."""
    common: bool = False
    """Whether the page shows it without being asked."""
    saved: bool = True
    """False for what holds of one set of data only, and so is left out of saved settings."""
    name: str = ""
    group: str = ""
    unit: Unit = field(default_factory=Unit)

    def parse(self, given: object, *context: Any) -> Any:
        """From a Python value or typed text. None if it is blank. Raises `InputError`."""
        if type(given) not in (int, float):
            given = list(given) if isinstance(given, Iterator) else given
            if not (given if isinstance(given, range | Mapping) else several(given)):
                return None
        value = self._named(self.unit.parse, given, *context)
        return None if isinstance(value, dict) and not value else value

    def from_boxes(self, entries: object) -> str | list[str] | None:
        """The keyword's value, from what the page's controls for it hold."""
        found = [self._named(self.unit.from_box, text) for text in several(entries)]
        return found if len(found) > 1 else next(iter(found), None)

    def to_boxes(self, given: object) -> list[str]:
        """What the page's controls show for the keyword's value: one text unless it repeats."""
        if (value := self.parse(given)) is None:
            return []
        parts = value.items() if isinstance(value, Mapping) else value
        return [self.unit.to_box(part) for part in (parts if self.unit.repeats else [value])]

    @property
    def placeholder(self) -> str:
        return self.example or "".join(self.to_boxes(self.default))

    @property
    def described(self) -> str:
        """The help, with what else a reader needs."""
        default = f" (default: {self.default})" if self.default is not None else ""
        return self.help + default + " (repeats)" * self.unit.repeats

    def _named(self, read: Callable[..., Any], *given: object) -> Any:
        try:
            return read(*given)
        except InputError as error:
            raise InputError(error.problem, self.name) from None


OPTIONS: dict[str, Option] = {}
"""Every option by its keyword, in the order of the declarations."""
TITLES: dict[str, str] = {}
"""The title of each group."""


def declares(group: str, title: str = "") -> Callable[[Keywords], Keywords]:
    """Enters each field of a `TypedDict`, written as `Annotated[type, unit, Option(...)]`."""

    def enter(keywords: Keywords) -> Keywords:
        TITLES.setdefault(group, title)
        for name, hint in keywords.__annotations__.items():
            *_, unit, option = hint.__metadata__
            if name in OPTIONS:
                raise TypeError(f"{name} is declared twice.")
            OPTIONS[name] = replace(option, name=name, group=group, unit=unit)
        return keywords

    return enter
