"""What a cell holds, for a person to read: a chat, passages, JSON or text.

Its modules are imported on first use, since most reports show no item.
"""

from collections import Counter
from collections.abc import Iterable

_ENDS = 8
"""So many messages at each end of a long chat are read for its gist."""


def as_text(cell: str) -> str:
    """For sheets and terminals. Ordinary text comes back as it is."""
    from judge_calibrator.document.reading.cell import reading
    from judge_calibrator.document.reading.text import written

    return written(reading(cell), "\n\n")


def repeated_prompts(cells: Iterable[str]) -> frozenset[str]:
    """The system prompts that several of these cells have. Equal cells count once."""
    from judge_calibrator.document.reading.cell import reading
    from judge_calibrator.document.reading.parts import Turn
    from judge_calibrator.document.reading.text import written

    uses: Counter[str] = Counter()
    for cell in set(cells):
        turns = [part for part in reading(cell) if isinstance(part, Turn)]
        uses.update({written(turn.parts) for turn in turns if turn.role == "system"})
    return frozenset(prompt for prompt, count in uses.items() if count > 1)


def gist(cells: Iterable[str]) -> list[str]:
    """Of an item's cells, in reading order: the first request, and the final reply."""
    from judge_calibrator.document.reading.cell import reading
    from judge_calibrator.document.reading.parts import Prose, Turn, Verbatim
    from judge_calibrator.document.reading.text import written

    said: list[tuple[str, str]] = []
    for cell in filter(None, cells):
        parts = reading(cell, _ENDS)
        turns = [part for part in parts if isinstance(part, Turn)]
        for turn in turns:
            if words := [part for part in turn.parts if isinstance(part, Prose | Verbatim)]:
                said.append((turn.role, written(words)))
        if not turns:
            said.append(("", written(parts)))
    replies = [text for role, text in said if role not in ("system", "user")]
    asked = [text for role, text in said if role == "user"] or replies[:-1]
    return [*asked[:1], *replies[-1:]] or [text for _, text in said[-1:]]


def excerpt(cell: str, most: int) -> str:
    """The opening of a text, or of a chat's first request and final reply."""
    from judge_calibrator.document.reading.cell import reading
    from judge_calibrator.document.reading.parts import Turn
    from judge_calibrator.document.reading.text import written

    parts = reading(cell)
    if len(text := written(parts, "\n\n")) <= most:
        return text
    if not any(isinstance(part, Turn) for part in parts) or len(ends := gist([cell])) < 2:
        return f"{text[:most]}…"
    asked = ends[0][: most // 3]
    reply = ends[1][: most - len(asked)]
    return f"{asked} … Final reply: {reply}{'…' * (reply != ends[1])}"
