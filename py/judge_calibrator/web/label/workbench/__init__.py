"""The workbench: one item on screen, with its criteria. js/keys.js holds back a slip of the hand.

Every action names its item and criterion, so a late or repeated one cannot land elsewhere.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from judge_calibrator import web
from judge_calibrator.document.numbers import counted
from judge_calibrator.labelling.log import Line
from judge_calibrator.labelling.run import Run
from judge_calibrator.render.markup import Markup
from judge_calibrator.web.label.workbench import parts
from judge_calibrator.web.label.workbench.reading import reading
from judge_calibrator.web.label.workbench.sitting import Place, Queue, Sitting, open_cells
from judge_calibrator.web.workspace import Workspace
from judge_calibrator.web.workspace.progress import REMARKS, Progress

_STATE = "bench"
_TOO_EARLY = "That came before you could read this item, so it was not counted."
_NO_KEY = "That is no shortcut, so keys straight after it were not counted. N starts a note."
_TYPING = "That looked like typing, so it took back {}. N starts a note."
_CHANGED = "This was changed in another tab. Here it is as it stands."


def waiting(progress: Progress, queue: Queue) -> int:
    """How many items of this queue are open."""
    return len({item for item, _ in open_cells(progress, queue)})


def begin(space: Workspace, progress: Progress, queue: Queue) -> None:
    """An empty queue leaves the workbench closed."""
    sitting = Sitting.begin(progress, queue)
    if sitting and (earlier := _place(space)):
        sitting.place.is_unfolded = earlier.is_unfolded
    space.request.state[_STATE] = sitting and vars(sitting.place)


def close(space: Workspace) -> None:
    space.request.state.pop(_STATE, None)


def is_open(space: Workspace) -> bool:
    place = _place(space)
    return bool(place and place.is_open)


def screen(space: Workspace, run: Run, progress: Progress) -> Markup:
    if not (place := _place(space)):
        return Markup()
    sitting = Sitting(progress, place)
    read_ahead(run, progress, sitting.items[place.at + 1 : place.at + 2])
    return parts.workbench(sitting, run)


def afterthought(space: Workspace, progress: Progress) -> Markup:
    """The label that ended a sitting can be undone or explained like any other."""
    place = _place(space)
    return parts.afterthought(Sitting(progress, place)) if place and place.given else Markup()


def read_ahead(run: Run, progress: Progress, items: Sequence[str]) -> None:
    """Makes these ready while the rater is busy with what is on screen."""
    web.ahead.extend(partial(reading, run, progress.record, item) for item in items)


def act(space: Workspace, progress: Progress) -> None:
    noted = _take_edits(space, progress)
    if not (place := _place(space)):
        return
    sitting = Sitting(progress, place)
    if noted and place.is_open and noted.item == sitting.item and sitting.has(noted[:2]):
        sitting.begin_note(noted[:2])
    event = space.request.event
    if event.action not in ("change", "bench-reading") or noted:
        place.message = ""
    if event.action == "label" and place.is_open:
        _label(sitting, *json.loads(event.value))
        space.state.uses_labels = True
    elif event.action == "bench-go" and (target := json.loads(event.value))[0] in sitting.items:
        sitting.go(*target)
    elif event.action == "bench-undo":
        place.message = "" if _undo(sitting, json.loads(event.value)) else _CHANGED
    elif event.action == "bench-note" and sitting.has(cell := tuple(json.loads(event.value))):
        sitting.begin_note(cell)
    elif event.action == "bench-noted":
        sitting.end_note()
    elif event.action == "bench-unfold":
        place.is_unfolded = json.loads(event.value) == "open"
    elif event.action == "bench-close":
        place.is_open, place.given = False, None
    elif event.action == "too-early":
        place.message = _TOO_EARLY
    elif event.action == "stray-typing":
        # The word's first letters were taken for labels.
        taken = sum(_take_back(sitting, *json.loads(one)) for one in json.loads(event.value)[::-1])
        place.message = _TYPING.format(counted(taken, "label")) if taken else _NO_KEY
    elif event.action == "bench-reading":
        if place.given and place.given[0] != sitting.item:
            place.given = None
    elif event.action != "change" and not place.is_open:
        place.given = None
    space.request.state[_STATE] = vars(place)


def _place(space: Workspace) -> Place | None:
    """It is forgotten once the draw or the rater is another, as a second tab may bring about."""
    saved, progress = space.request.state.get(_STATE), space.labels.progress
    if saved and progress:
        place, record = Place(**saved), progress.record
        is_same = (place.draw, place.rater) == (record.key, progress.rater)
        if is_same and place.items[-1] < len(record.asked):
            return place
    space.request.state.pop(_STATE, None)
    return None


def _take_edits(space: Workspace, progress: Progress) -> Line | None:
    """A note's box is named for what it is about. It is kept even after a reload or a move."""
    line = None
    for name, values in space.request.edits.items():
        if name == parts.READS and values:
            progress.record = replace(progress.record, reads=values)
        elif name.startswith(parts.NOTE):
            rater, item, criterion, kind = json.loads(name.removeprefix(parts.NOTE))
            if criterion in progress.record.asked.get(item, ()):
                line = Line(item, criterion, REMARKS[kind], "".join(values).strip())
                progress.enter([line], rater)
        if name.startswith((parts.READS, parts.NOTE)):
            space.state.put({name: None})
    return line


def _label(sitting: Sitting, item: str, criterion: str, label: str, shown: str) -> None:
    """`shown` is the label that stood on the screen."""
    cell = item, criterion
    if item != sitting.item or not sitting.has(cell):
        return
    if sitting.label(cell) in (shown, label):
        sitting.enter(cell, label)
    else:
        sitting.go(*cell)
        sitting.place.message = _CHANGED


def _take_back(sitting: Sitting, item: str, criterion: str, label: str, shown: str) -> bool:
    return label != shown and _undo(sitting, [item, criterion, label])


def _undo(sitting: Sitting, named: list[str]) -> bool:
    line = sitting.last_label()
    if not line or named != [line.item, line.criterion, line.text]:
        return False
    sitting.progress.undo()
    sitting.go(line.item, line.criterion)
    sitting.place.is_open = True
    return True
