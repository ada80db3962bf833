"""The screen for drawing items from a run, labelling them, and reading the answer."""

from collections.abc import Callable

from judge_calibrator.errors import InputError
from judge_calibrator.options import KEYWORDS, group
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.web.controls import button, go_to
from judge_calibrator.web.files import results
from judge_calibrator.web.label import (
    batches,
    first_draw,
    guide,
    hand_over,
    intake,
    kept,
    layout,
    screens,
    workbench,
)
from judge_calibrator.web.protocol import Reply, Request
from judge_calibrator.web.workspace import Workspace
from judge_calibrator.web.workspace.layout import check_read_as_drawn

_ACTIONS_WITH_A_RESULT = (*batches.ACTIONS, *intake.ACTIONS, "open-draw", "new-draw")


def page_parts() -> dict[str, str]:
    return {"label_view": layout.markup()}


def update(request: Request) -> Reply:
    reply, action = Reply(dict.fromkeys(("roles", "stage", "guide"), "")), request.event.action
    only_labels = all(n == "label" or n.startswith("bench-") for n in request.edits or [action])
    space = Workspace(request, reply, only_labels and not request.added)
    if action != "change" or request.added:
        space.state.told = []
    was_labelling = workbench.is_open(space)
    problems = [_problem_in(step, space) for step in (_label, intake.take_in, _act, _show)]
    # An action that fails for want of a choice leaves the screen to ask for it.
    faults = [one for one in (problems[0] or problems[1], problems[3] or problems[2]) if one]
    reply.invalid = [problem.field or "" for problem in faults]
    controls = [n for n in layout.CONTROLS if "columns" in reply.shown or n in group("draw")]
    asked = [results.question(problem, controls) for problem in faults]
    if any(one.field in KEYWORDS["report"] and one.field not in controls for one in faults):
        asked.append(tag("div.actions", go_to("files", "Go to the files")))
    stage = join(screens.warning(request), asked, Markup(reply.regions["stage"]))
    reply.regions["stage"] = stage
    is_labelling = "workbench" in reply.shown
    if space.has_result or action in _ACTIONS_WITH_A_RESULT or was_labelling > is_labelling:
        reply.reveal = "stage"
    if is_labelling:  # All else is out of sight, and the next item must come at once.
        space.save()
    else:
        reply.regions["kept"] = kept.listed(space)
        space.keep()
    return reply


def _problem_in(step: Callable[[Workspace], None], space: Workspace) -> InputError | None:
    try:
        step(space)
    except InputError as problem:
        return problem
    return None


def _label(space: Workspace) -> None:
    if progress := space.labels.progress:
        workbench.act(space, progress)


def _act(space: Workspace) -> None:
    guide.take_edits(space)
    first_draw.take_criterion(space)
    kept.act(space)
    batches.act(space)
    if progress := space.labels.progress:
        intake.act(space, progress)
        hand_over.act(space, progress)


def _show(space: Workspace) -> None:
    regions, progress, own = space.reply.regions, space.labels.progress, space.own
    if space.files.awaited:
        regions["stage"] = space.files.reminder()
        return
    is_its_file = progress and any(file.name in dict(progress.files) for file in own.files)
    if progress and own.files and (is_its_file or not progress.files) and not own.of_a_draw:
        check_read_as_drawn(space.state.form, progress.record.layout)
    if own.problems:
        path, problem = next(iter(own.problems.items()))
        regions["stage"] = tag("div.actions", button("Remove that file", "remove", path))
        raise problem
    if space.labels.damage:
        regions["stage"] = screens.damaged(space.labels.damage)
    elif own.of_a_draw and (not progress or intake.run_if_open(space, progress)):
        regions["stage"] = screens.draw_in_files(space)
    elif progress:
        regions["stage"] = screens.stage(space, progress)
    elif space.settle() and own.runs:
        first_draw.show(space)
    else:
        regions["stage"] = join(kept.reminder(space), screens.invitation())
