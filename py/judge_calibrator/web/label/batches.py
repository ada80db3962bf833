"""Drawing a batch, taking it back, and setting to work on its items."""

from dataclasses import replace
from typing import get_args

from judge_calibrator.api.sample import next_batch
from judge_calibrator.errors import InputError
from judge_calibrator.labelling.log import Line
from judge_calibrator.options import group
from judge_calibrator.web.label import asking, first_draw, workbench
from judge_calibrator.web.label.workbench.sitting import Queue
from judge_calibrator.web.workspace import Workspace, made_up_chats
from judge_calibrator.web.workspace.progress import Progress

DRAW_ON = "draw-and-label"
ACTIONS = (
    DRAW_ON,
    "draw",
    "take-back-batch",
    "start",
    "label-as",
    "skip-rest",
    "unskip",
    "unblind",
)
RATER = "rater_here"
_ENOUGH_TO_TRY = "40"
ALLOCATION = "auto"
"""Unless another is chosen."""
_SAME_ITEMS = "A kept draw has these very items, so it is open. Another seed draws others."
_OTHER_QUESTION = (
    "It keeps the question that it was drawn with, if any, and not the one just typed."
)
_BROUGHT_BACK = "This is the batch that was taken back, since its items had been seen."


def act(space: Workspace) -> None:
    event, progress = space.request.event, space.labels.progress
    is_a_draw = event.action == "draw" or (event.action == DRAW_ON and progress)
    if is_a_draw and not space.labels.damage and space.settle() and space.own.runs:
        if progress:
            _draw_further(space, progress)
            if event.action == DRAW_ON:
                _start(space, progress, "unlabelled")
        else:
            _draw_first(space)
        space.state.uses_labels = True
    elif (event.action, event.value) == ("sample", made_up_chats.NAME):
        space.request.typed.setdefault("draw.size", _ENOUGH_TO_TRY)
    elif not progress:
        return
    elif event.action == "take-back-batch" and event.value == progress.record.batches[-1].code:
        _take_back(space, progress)
    elif event.action == "start":
        _start(space, progress, next((q for q in get_args(Queue) if q == event.value), None))
    elif event.action == "label-as":
        progress.rater = rater_named(space, progress, RATER, event.value)
        if progress.rater in progress.blind or not has_labelled(progress):
            _start(space, progress, "all")
    elif event.action == "skip-rest" and progress.unlabelled:
        progress.skip_the_rest()
    elif event.action == "unskip" and (cells := skipped(progress)):
        progress.enter([Line(*cell, "skipped", "") for cell in cells])
    elif event.action == "read-errors":
        space.state.choices.tab, space.state.choices.start = event.value or "Disagreements", 0
    if not (progress and progress.rater in progress.blind):
        return
    if event.action == "unblind" or not workbench.waiting(progress, "all"):
        progress.blind.remove(progress.rater)


def has_labelled(progress: Progress) -> bool:
    return any(progress.rater in one.labels for one in progress.said.values())


def skipped(progress: Progress) -> list[tuple[str, str]]:
    """What counts as unsure though nobody has labelled it."""
    said = progress.said.items()
    return [cell for cell, one in said if one.is_skipped and not one.has_label]


def rater_named(space: Workspace, progress: Progress, box: str, button: str) -> str:
    """A known rater's button has "=" and their name as its value. Any other takes the box's."""
    if button:
        return button.removeprefix("=")
    if not (name := " ".join(space.state.form.one(box).split())):
        raise InputError("Type the rater's name first.", box)
    space.state.put({box: None})
    return progress.spelled(name)


def _start(space: Workspace, progress: Progress, queue: Queue | None) -> None:
    progress.is_unseen = False
    if queue == "all" and progress.labelled and not has_labelled(progress):
        progress.blind = [*dict.fromkeys([*progress.blind, progress.rater])]
    workbench.begin(space, progress, queue or "unlabelled")


def _chosen(space: Workspace) -> dict[str, object]:
    chosen = space.state.form.keywords(group("draw")) | space.request.entries("draw")
    return chosen | {"allocate": chosen.get("allocate") or ALLOCATION}


def _draw_first(space: Workspace) -> None:
    record, run = first_draw.record_and_run(space)
    chosen = _chosen(space) | asking.keywords(run, space.state.form)
    record, labels = next_batch(run, record, [], chosen, space.earlier).record, space.labels
    if record.is_uniform:  # So far it is nothing else, and the next batch may choose again.
        record = replace(record, allocation="uniform")
    if same := labels.holding(record.key):
        labels.open(same[0])
        kept = labels.progress.record if labels.progress else record
        is_asked_alike = (kept.question, kept.target) == (record.question, record.target)
        space.state.told = [_SAME_ITEMS, *[_OTHER_QUESTION] * (not is_asked_alike)]
    else:
        labels.add(record).is_unseen = True


def _draw_further(space: Workspace, progress: Progress) -> None:
    record, chosen = progress.record, _chosen(space)
    if progress.unlabelled:  # A double click, or another tab has drawn.
        return
    if progress.taken_back:
        progress.extend(progress.taken_back)
        space.state.told = [_BROUGHT_BACK]
        return
    if record.allocation != "uniform":
        chosen.pop("allocate", None)
    run = space.own.run_of(record)
    progress.extend(next_batch(run, record, progress.steps, chosen, space.earlier).record)
    progress.is_unseen = True


def _take_back(space: Workspace, progress: Progress) -> None:
    if not progress.can_take_back:
        raise InputError("This batch has been worked on, so it stays.")
    if len(progress.record.batches) > 1:
        progress.take_back()
    else:
        space.labels.erase(space.state.draw or "")
