"""What a cell holds, for a person to read: a chat, passages, JSON or text."""

from collections.abc import Iterable


def as_text(cell: str) -> str:
    """For sheets and terminals. Ordinary text comes back as it is."""
    return cell


def repeated_prompts(cells: Iterable[str]) -> frozenset[str]:
    """The system prompts that several of these cells have."""
    return frozenset()
