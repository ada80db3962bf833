"""What is said wherever looks are counted."""

from judge_calibrator.document.numbers import level


def next_look(look: int, is_drawn: bool) -> str:
    """It follows any advice to label more."""
    if is_drawn:
        return f"The draw's record will count that as look {look + 1:,}."
    return f"Check again with look={look + 1} (--look {look + 1}), since every look counts."


def why_wider(look: int, confidence: float) -> str:
    return (
        f"This is look {look:,} at a growing set of labels, so the intervals that decide are wider "
        f"than {level(confidence)}. That allows for looking as often as you like."
    )


def as_shown(confidence: float) -> float:
    """A later look's level, with two digits of its distance from 100%."""
    return 1 - float(f"{max(1 - confidence, 1e-6):.2g}")
