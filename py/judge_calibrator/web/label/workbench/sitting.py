"""One pass through some of a draw's items: which they are, and where the rater stands."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import filterfalse
from typing import Literal

from judge_calibrator.labelling.log import Cell, Kind, Line, Said
from judge_calibrator.web.workspace.progress import Progress

Queue = Literal["unlabelled", "unsure", "disputed", "settled", "all"]

_NOTHING = Said()
_IS_OPEN: dict[Queue, Callable[[Said, str], bool]] = {
    "unlabelled": lambda said, _: not said.is_labelled,
    "unsure": lambda said, _: said.is_unsure,
    "disputed": lambda said, _: said.is_disputed,
    "settled": lambda said, _: bool(said.final),
    "all": lambda said, rater: rater not in said.labels,
}


@dataclass
class Place:
    """What one tab remembers. The labels themselves are shared by all tabs."""

    draw: str
    rater: str
    queue: Queue
    items: list[int]
    """Places in the draw. They stay for the whole sitting, so that one can go back."""
    only: dict[str, list[str]]
    """By item, the criteria to settle. The others would show labels for no reason."""
    at: int = 0
    criterion: str = ""
    is_open: bool = True
    message: str = ""
    """Why the last key did not do what it usually does."""
    given: Cell | None = None
    """What was just labelled, until the rater moves or reads on. A note is most likely on that."""
    resume: list[str] | None = None
    """Where to go on after a note on an earlier label. Empty, the sitting was over."""
    is_unfolded: bool = False


def open_cells(progress: Progress, queue: Queue) -> list[Cell]:
    cells, said, rater = progress.record.cells, progress.said, progress.rater
    if queue == "unlabelled":  # Counted at every key, in the largest draws.
        return [*filterfalse(progress.labelled.__contains__, cells)]
    return [cell for cell in cells if _IS_OPEN[queue](said.get(cell, _NOTHING), rater)]


class Sitting:
    def __init__(self, progress: Progress, place: Place) -> None:
        self.progress, self.place = progress, place
        names = list(progress.record.asked)
        self.items = [names[at] for at in place.items]

    @staticmethod
    def begin(progress: Progress, queue: Queue) -> "Sitting | None":
        record, cells = progress.record, open_cells(progress, queue)
        if not (cells or queue == "all"):
            return None
        wanted = {item for item, _ in cells}
        only: dict[str, list[str]] = {}
        if queue == "all":
            wanted = {*record.asked}
        elif queue == "unlabelled":
            # With the rater's own earlier items of the same batches.
            own = {item for (item, _), one in progress.said.items() if progress.rater in one.labels}
            begun = [batch.names for batch in record.batches if not wanted.isdisjoint(batch.names)]
            wanted |= own.intersection(name for names in begun for name in names)
        else:
            for item, criterion in cells:
                only.setdefault(item, []).append(criterion)
        items = [at for at, name in enumerate(record.asked) if name in wanted]
        sitting = Sitting(progress, Place(record.key, progress.rater, queue, items, only))
        sitting.go(*cells[0] if cells else sitting.items[:1])
        return sitting

    @property
    def item(self) -> str:
        return self.items[self.place.at]

    def criteria(self, item: str) -> list[str] | tuple[str, ...]:
        return self.place.only.get(item) or self.progress.record.asked[item]

    def has(self, cell: Cell) -> bool:
        return cell[0] in self.items and cell[1] in self.criteria(cell[0])

    def said(self, cell: Cell) -> Said:
        return self.progress.said.get(cell, _NOTHING)

    def is_open(self, cell: Cell) -> bool:
        return _IS_OPEN[self.place.queue](self.said(cell), self.place.rater)

    def kind(self, cell: Cell) -> Kind:
        """Raters change their own labels. What others have a say in takes a final label."""
        said, queue = self.said(cell), self.place.queue
        is_shared = said.final or said.labels.keys() - {self.place.rater}
        is_final = queue in ("disputed", "settled") or (queue == "unsure" and is_shared)
        return "final_label" if is_final else "label"

    def label(self, cell: Cell) -> str:
        return self.said(cell).by(self.place.rater, self.kind(cell))

    def open_items(self) -> set[str]:
        cells = open_cells(self.progress, self.place.queue)
        return {item for item, _ in cells}.intersection(self.items)

    def last_label(self) -> Line | None:
        """What Undo would take back, if it can be shown here."""
        step = self.progress.last_step
        line = step.lines[0] if step and len(step.lines) == 1 else None
        return line if line and self.has(line[:2]) and line.kind == self.kind(line[:2]) else None

    def beside(self, step: int) -> Cell | None:
        """The criterion before or after the active one, in this item or its neighbour."""
        names, at = self.criteria(self.item), self.place.at + step
        if 0 <= (place := names.index(self.place.criterion) + step) < len(names):
            return self.item, names[place]
        if 0 <= at < len(self.items):
            return self.items[at], self.criteria(self.items[at])[min(step, 0)]
        return None

    def next_open(self, wraps: bool = True) -> Cell | None:
        """The rest of this item comes first, so that it is read once."""
        item, at = self.item, self.place.at
        names = self.criteria(item)
        here = names.index(self.place.criterion)

        def onward() -> Iterator[Cell]:
            yield from ((item, name) for name in (*names[here + 1 :], *names[: here * wraps]))
            for other in (*self.items[at + 1 :], *self.items[: at * wraps]):
                yield from ((other, name) for name in self.criteria(other))

        return next(filter(self.is_open, onward()), None)

    def go(self, item: str, criterion: str | None = None) -> None:
        if criterion is None:
            names = self.criteria(item)
            criterion = next((name for name in names if self.is_open((item, name))), names[0])
        self.place.at, self.place.criterion = self.items.index(item), criterion
        self.place.given = self.place.resume = None

    def begin_note(self, cell: Cell) -> None:
        """On a label that stands, it is a detour: the next key must not change that label."""
        place, here = self.place, [self.item, self.place.criterion]
        if place.is_open and here == [*cell]:
            return
        resume = here * place.is_open if place.resume is None else place.resume
        self.go(*cell)
        place.is_open, place.resume = True, resume if self.label(cell) else None

    def end_note(self) -> None:
        place, cell = self.place, (self.item, self.place.criterion)
        if (resume := place.resume) is not None:
            self.go(*resume or cell)
            place.is_open, place.given = bool(resume), cell

    def enter(self, cell: Cell, label: str) -> None:
        """Labels, and moves on. The sitting closes when there is nowhere to go."""
        was_open = self.is_open(cell)
        if label != self.label(cell):
            self.progress.enter([Line(*cell, self.kind(cell), label)])
        self.go(*cell)
        # A label may leave these open, and they must not come round for ever.
        onward = self.next_open(wraps=self.place.queue not in ("unsure", "settled"))
        if not was_open and (following := self.beside(1)):
            onward = following if following[0] == cell[0] else onward or following
        if onward:
            self.go(*onward)
        else:
            self.place.is_open = False
        self.place.given = cell
