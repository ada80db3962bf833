"""Which reading a cell gets."""

from typing import Any

from judge_calibrator.document.reading import content
from judge_calibrator.document.reading.chats import chat
from judge_calibrator.document.reading.parts import Field, Part, Prose, Verbatim
from judge_calibrator.document.reading.values import indented, parsed


def reading(cell: str, ends: int = 0) -> list[Part]:
    """With `ends`, only so many entries at each end of a list."""
    if (value := parsed(cell)) is None:
        return [Prose(cell)]
    if ends and isinstance(value, list):
        del value[ends:-ends]
    if found := _structured(value):
        return found
    if isinstance(value, dict):
        inner = {name: _structured(one) for name, one in value.items()}
        if any(inner.values()) or content.has_long_text(value):
            plain = content.fields(value, Prose)
            return [
                Field(name, own) if own else field
                for (name, own), field in zip(inner.items(), plain, strict=True)
            ]
    # What is not JSON must not look as if it were: that may be what is judged.
    return [Prose(cell) if parsed(cell, python=False) is None else Verbatim(indented(value))]


def _structured(value: Any) -> list[Part] | None:
    return chat(value) or ([found] if (found := content.passages(value)) else None)
