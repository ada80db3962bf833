"""What passes between the page's script and a view. js/workspace.js holds the other end."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from judge_calibrator.frozen import frozen


@frozen
class Event:
    """`action` is "change" for any edit, or the `data-action` of what was pressed."""

    action: str = "change"
    name: str = ""
    value: str = ""


@frozen
class Request:
    """An event, and the workspace. What a view changes in `typed` and `state` is kept."""

    view: str
    event: Event = Event()
    typed: dict[str, str] = field(default_factory=dict)
    """The boxes that links carry, by "group.name"."""
    state: dict[str, Any] = field(default_factory=dict)
    """All else that was chosen. It outlives a reload, so it never holds an item's text."""
    edits: Mapping[str, list[str]] = field(default_factory=dict)
    """What the other controls of a name show, if the user has just changed one."""
    files: Mapping[str, str] = field(default_factory=dict)
    """The name of each open file, by its path."""
    added: Sequence[str] = ()
    """The paths of those that came with this event."""
    stored: Mapping[str, str] = field(default_factory=dict)
    """What the browser was asked to keep for good, by name."""
    can_store: bool = True
    progress: Callable[[float], None] = lambda share: None

    def entries(self, *groups: str) -> dict[str, str]:
        keys = [key.partition(".") for key in self.typed]
        return {name: self.typed[f"{group}.{name}"] for group, _, name in keys if group in groups}

    def enter(self, group: str, entries: Mapping[str, str]) -> None:
        self.typed.update({f"{group}.{name}": text for name, text in entries.items()})

    def work_on(self, source: str, data: object) -> None:
        """A plan follows the data last in view. Guesses, and a plan being drawn, await new data."""
        is_held = self.view == "label" or self.typed.get("start.start") == "guesses"
        if not is_held or self.state.get(f"{source} seen") != data:
            self.typed.pop("start.start", None)
        self.state.update({"source": source, f"{source} seen": data})


@dataclass
class Reply:
    regions: dict[str, str] = field(default_factory=dict)
    """HTML for elements, by their `data-region`."""
    fields: dict[str, str] = field(default_factory=dict)
    """What the controls outside the regions show, unless `typed` says."""
    shown: list[str] = field(default_factory=list)
    """The parts to show, by their `data-when`."""
    invalid: list[str] = field(default_factory=list)
    reveal: str = ""
    """The region that holds the result of an action, to be brought into view."""
    effects: list[dict[str, str]] = field(default_factory=list)


def effect(kind: str, **details: str) -> dict[str, str]:
    """Something that only the browser can do. js/session.js lists the kinds."""
    return {"kind": kind, **details}
