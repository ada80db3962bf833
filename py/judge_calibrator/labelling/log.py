"""The log of who said what about which item and criterion. All else about labels follows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from judge_calibrator.spellings import value_of

UNSURE = "unsure"

Kind = Literal["label", "note", "final_label", "reason", "skipped"]
"""A reason is the note on a final label. Skipping is no vote, so another's label settles it."""
Cell = tuple[str, str]
"""An item's name on the sheet, and a criterion. That is "" in a draw for one criterion."""


class Line(NamedTuple):
    item: str
    criterion: str
    kind: Kind
    text: str
    """Empty, it withdraws what was said."""

    @property
    def is_a_label(self) -> bool:
        return self.kind in ("label", "final_label")


class Step(NamedTuple):
    """One action in the page, or one rater's part of a sheet."""

    rater: str
    """Empty for someone who has given no name."""
    lines: Sequence[Line]
    sheet: str = ""

    def reworded(self, meanings: Mapping[tuple[str, str], str]) -> "Step":
        """`meanings` is by criterion and word. A label that means nothing is dropped."""
        lines = (
            line._replace(text=meanings.get((line.criterion, line.text), line.text))
            if line.is_a_label
            else line
            for line in self.lines
        )
        return self._replace(lines=[line for line in lines if line.text])


class Entry(NamedTuple):
    """What one rater wrote in one row of a sheet."""

    place: int
    rater: str
    cells: Mapping[tuple[str, Kind], str]
    """The filled ones, by criterion and kind."""


@dataclass
class Said:
    """What stands of one item under one criterion."""

    labels: dict[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    final: str = ""
    reason: str = ""
    is_skipped: bool = False

    @property
    def has_label(self) -> bool:
        return bool(self.labels or self.final)

    @property
    def is_labelled(self) -> bool:
        """Or skipped, which counts as unsure."""
        return bool(self.labels or self.final or self.is_skipped)

    @property
    def is_disputed(self) -> bool:
        votes = self.labels.values()
        return len(votes) > 1 and not self.final and len({*map(value_of, votes)}) > 1

    @property
    def is_unsure(self) -> bool:
        """Whether it was looked at or skipped, and nobody has said more than "unsure"."""
        standing = [self.final] if self.final else self.labels.values()
        return self.is_labelled and all(label == UNSURE for label in standing)

    def copy(self) -> "Said":
        return replace(self, labels={**self.labels}, notes={**self.notes})

    def by(self, rater: str, kind: Kind) -> str:
        """What a line of this kind from this rater would replace."""
        if kind in ("label", "note"):
            return (self.labels if kind == "label" else self.notes).get(rater, "")
        return {"final_label": self.final, "reason": self.reason}.get(kind, "")


def said(steps: Iterable[Step], so_far: dict[Cell, Said] | None = None) -> dict[Cell, Said]:
    """Later lines win. `so_far` is brought up to date, if it is given."""
    found = {} if so_far is None else so_far
    for rater, lines, _ in steps:
        for item, criterion, kind, text in lines:
            if (one := found.get((item, criterion))) is None:
                one = found[item, criterion] = Said()
            if kind == "final_label":
                one.final = text
            elif kind == "reason":
                one.reason = text
            elif kind == "skipped":
                one.is_skipped = bool(text)
            elif text:
                (one.labels if kind == "label" else one.notes)[rater] = text
            else:
                (one.labels if kind == "label" else one.notes).pop(rater, None)
    return found


def raters(steps: Iterable[Step]) -> list[str]:
    """In the order in which they first said anything."""
    return list(dict.fromkeys(step.rater for step in steps))


class Changes(NamedTuple):
    """What some steps do to a log, counted in labels, final ones included."""

    new: int
    changed: int
    same: int
    notes: int
    """Those that are new or changed."""
    disputes: int
    """Those that were not there before."""


def changes(before: Mapping[Cell, Said], added: Sequence[Step]) -> Changes:
    cells, nothing = {line[:2] for step in added for line in step.lines}, Said()
    after = said(added, {cell: before[cell].copy() for cell in cells & before.keys()})
    new = changed = same = notes = 0
    for rater, lines, _ in added:
        for item, criterion, kind, text in lines:
            was = before.get((item, criterion), nothing).by(rater, kind)
            is_same = value_of(was) == value_of(text)
            if kind in ("label", "final_label"):
                new += not was
                changed += bool(was) and not is_same
                same += is_same
            else:
                notes += not is_same
    disputes = sum(
        one.is_disputed and not before.get(cell, nothing).is_disputed for cell, one in after.items()
    )
    return Changes(new, changed, same, notes, disputes)
