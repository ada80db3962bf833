"""A reading as plain text."""

from collections.abc import Sequence
from typing import assert_never

from judge_calibrator.document.reading import parts as p


def written(parts: Sequence[p.Part], between: str = "\n") -> str:
    return between.join(map(_part, parts))


def _part(part: p.Part) -> str:
    match part:
        case p.Prose() | p.Verbatim():
            return part.text
        case p.Withheld():
            return f"[Not shown: {part.description}]"
        case p.Attachment():
            return f"[{part.description}]"
        case p.Passages():
            return "\n".join(f"[{n}] {written(one)}" for n, one in enumerate(part.entries, 1))
        case p.Field():
            return f"{part.name}: {written(part.parts)}"
        case p.Aside():
            return f"[{part.title}: {written(part.parts)}]"
        case p.Turn():
            return f"{part.speaker}: {written(part.parts)}"
        case p.Call():
            outcome = "failed" if part.failed else "returned"
            sides = (f"Call {part.name}", part.arguments), (f"{part.name} {outcome}", part.result)
            return "\n".join(f"[{side}: {written(own)}]" for side, own in sides if own is not None)
        case _:
            assert_never(part)
