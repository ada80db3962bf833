"""HTML that escapes by construction: a string is text unless `tag` made it."""

from collections.abc import Iterable
from functools import cache, lru_cache
from html import escape
from typing import Union

from judge_calibrator.render.printable import printable

_VOID = frozenset({"input", "meta", "br"})


class Markup(str):
    """Finished HTML."""

    __slots__ = ()


Child = Union[str, bool, None, Iterable["Child"]]  # noqa: UP007 (a recursive alias)


def join(*children: Child) -> Markup:
    """Children in a row. None and booleans vanish, so `shown and tag(...)` reads naturally."""
    parts: list[str] = []
    for child in children:
        if isinstance(child, Markup):
            parts.append(child)
        elif isinstance(child, str):
            parts.append(escape(printable(child), quote=False))
        elif child is not None and not isinstance(child, bool):
            parts.append(join(*child))
    return Markup("".join(parts))


def tag(selector: str, /, *children: Child, **attributes: str | float | bool | None) -> Markup:
    """An element, from a selector such as "p.note". `data_key=` is written `data-key`."""
    name, opening = _opening(selector)
    for attribute, value in attributes.items():
        if value is not None and value is not False:
            written = (
                ""
                if value is True
                else value
                if type(value) in (int, float)
                else escape(str(value))
            )
            opening += f' {_spelled(attribute)}="{written}"'
    return Markup(f"<{opening}>" if name in _VOID else f"<{opening}>{join(*children)}</{name}>")


@lru_cache(maxsize=512)
def _opening(selector: str) -> tuple[str, str]:
    name, *classes = filter(None, selector.split("."))
    return name, f'{name} class="{escape(" ".join(classes))}"' if classes else name


@cache
def _spelled(attribute: str) -> str:
    return attribute.rstrip("_").replace("_", "-")
