"""`@frozen` is `@dataclass(frozen=True)` at a third of the cost to import.

That compiles six methods for each class, which took a third of the command's start-up. Here only
`__init__` is compiled, and all classes share the rest, unless they have or inherit their own.
"""

from dataclasses import FrozenInstanceError, dataclass, field, fields
from typing import Any, TypeVar, dataclass_transform

Class = TypeVar("Class")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[Class]) -> type[Class]:
    for method in (__setattr__, __eq__, __hash__, __repr__):
        if getattr(cls, method.__name__) is getattr(object, method.__name__):
            setattr(cls, method.__name__, method)
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would work out its signature
    return dataclass(cls, repr=False, eq=False)


def __setattr__(self: Any, name: str, value: object) -> None:
    if name in (own := self.__dict__):
        raise FrozenInstanceError(f"cannot assign to field {name!r}")
    own[name] = value


def __eq__(self: Any, other: Any) -> Any:
    return _compared(self) == _compared(other) if type(other) is type(self) else NotImplemented


def __hash__(self: Any) -> int:
    return hash(_compared(self, hashed=True))


def __repr__(self: Any) -> str:
    shown = (f"{one.name}={getattr(self, one.name)!r}" for one in fields(self) if one.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"


def _compared(self: Any, hashed: bool = False) -> tuple[Any, ...]:
    counted = (one for one in fields(self) if one.compare and not (hashed and one.hash is False))
    return tuple(getattr(self, one.name) for one in counted)
