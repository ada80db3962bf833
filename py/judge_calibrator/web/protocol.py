"""What passes between the page's script and a view."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Progress = Callable[[float], None]


@dataclass(frozen=True)
class Event:
    """`action` is "change" for any edit, or the `data-action` of what was pressed."""

    action: str
    name: str = ""
    value: str = ""


@dataclass(frozen=True)
class Request:
    event: Event
    fields: Sequence[tuple[str, str]]
    """The view's form, in order. A name may repeat."""
    files: Mapping[str, str]
    """The name of each file that the page holds for this view, by its path."""
    state: Mapping[str, Any]
    progress: Progress
    stored: str = ""
    """What this view last asked the browser to keep."""
    can_store: bool = True


@dataclass
class Reply:
    regions: dict[str, str] = field(default_factory=dict)
    """HTML for elements, by their `data-region`."""
    fields: dict[str, str] = field(default_factory=dict)
    """Values to put into the form."""
    invalid: list[str] = field(default_factory=list)
    effects: list[dict[str, str]] = field(default_factory=list)
    state: dict[str, Any] = field(default_factory=dict)


def effect(kind: str, **details: str) -> dict[str, str]:
    """Something that only the browser can do. js/session.js lists the kinds."""
    return {"kind": kind, **details}


def hand_over(to: str, events: Sequence[Event], **texts: str) -> dict[str, str]:
    """Opens another view on this one's files and on `texts`, and then sends it `events`."""
    return effect("hand-over", to=to, events=json.dumps(list(map(vars, events))), **texts)
