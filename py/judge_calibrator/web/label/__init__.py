"""The screen for drawing items from a run, labelling them, and reading the answer."""

from collections.abc import Callable

from judge_calibrator.api import sample as drawing
from judge_calibrator.errors import InputError
from judge_calibrator.labelling.log import Line
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.options import KEYWORDS, group
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.render.spreadsheet import spreadsheet
from judge_calibrator.web.controls import go_to
from judge_calibrator.web.files import results
from judge_calibrator.web.label import first_draw, layout, screens
from judge_calibrator.web.protocol import Reply, Request, effect
from judge_calibrator.web.workspace import Workspace
from judge_calibrator.web.workspace.layout import check_read_as_drawn
from judge_calibrator.web.workspace.progress import Progress

_ACTIONS_WITH_A_RESULT = ("draw", "start", "pause", "skip-rest", "label", "final_label", "undo")


def page_parts() -> dict[str, str]:
    return {"label_view": layout.markup()}


def update(request: Request) -> Reply:
    reply = Reply(dict.fromkeys(("roles", "stage"), ""))
    space = Workspace(request, reply)
    taking, acting, showing = (_problem_in(step, space) for step in (_take_in, _act, _show))
    # An action that fails for want of a choice leaves the screen to ask for it.
    problems = [one for one in (space.labels.damage or taking, showing or acting) if one]
    reply.invalid = [problem.field or "" for problem in problems]
    controls = [n for n in layout.CONTROLS if "columns" in reply.shown or n in group("draw")]
    asked = [results.question(problem, controls) for problem in problems]
    if any(one.field in KEYWORDS["report"] and one.field not in controls for one in problems):
        asked.append(tag("div.actions", go_to("files", "Go to the files")))
    reply.regions |= {
        "stage": join(screens.warning(request), asked, Markup(reply.regions["stage"])),
        "kept": screens.kept(space),
    }
    if space.has_result or request.event.action in _ACTIONS_WITH_A_RESULT:
        reply.reveal = "stage"
    space.keep()
    return reply


def _problem_in(step: Callable[[Workspace], None], space: Workspace) -> InputError | None:
    try:
        step(space)
    except InputError as problem:
        return problem
    return None


def _take_in(space: Workspace) -> None:
    """A record or a sheet joins the labels that are kept here, and its file is let go."""
    is_asked = space.request.event.action == "take-in"
    found = {f: one for f, one in space.own.of_a_draw.items() if is_asked or f in space.files.added}
    try:
        if found:
            for one in found.values():
                if isinstance(one, DrawRecord):
                    space.labels.adopt(one)
            is_asked = False
    finally:
        # Files that the report reads stay, should they not fit.
        for file in [] if is_asked else found:
            space.files.close(file)


def _act(space: Workspace) -> None:
    action, value = space.request.event.action, space.request.event.value
    state, progress = space.state, space.labels.progress
    if action in ("start", "pause"):
        state.labelling = action == "start"
    elif action == "erase-now":
        space.labels.erase(state.draw or "")
        state.labelling = False
    elif action == "draw" and not space.labels.damage and space.settle() and space.own.runs:
        _draw(space, progress)
    elif not progress:
        return
    elif action in ("label", "final_label"):
        name, label = value.split(" ", 1)
        if name in progress.record.rows:
            progress.enter([Line(name, "", "label" if action == "label" else "final_label", label)])
        state.put({"note": None})
        state.uses_labels = True
    elif action == "undo":
        progress.undo()
        state.labelling = True
    elif action == "skip-rest":
        progress.skip_the_rest()
    elif action == "download":
        space.reply.effects.append(effect("download", name=value, text=_file(space, progress)))


def _draw(space: Workspace, progress: Progress | None) -> None:
    form = space.state.form
    if progress:
        record, run = progress.record, space.own.run_of(progress.record)
    else:
        record, run = first_draw.record_and_run(space)
    chosen = form.keywords(group("draw")) | space.request.entries("draw")
    if record.allocation != "uniform":
        chosen.pop("allocate", None)
    drawn = drawing.next_batch(run, record, progress.steps if progress else [], chosen)
    (progress or space.labels.add(drawn.record)).extend(drawn.record)
    space.state.labelling, space.state.uses_labels = False, True


def _file(space: Workspace, progress: Progress) -> str:
    name = space.request.event.value
    if name == "labels.csv":
        return spreadsheet(progress.columns())
    if name == "draw.json":
        return progress.record.to_json()
    return drawing.Sample(space.own.run_of(progress.record), progress.record).files()[name]


def _show(space: Workspace) -> None:
    regions, progress = space.reply.regions, space.labels.progress
    if progress and space.own.files and not (space.files.awaited or space.own.of_a_draw):
        check_read_as_drawn(space.state.form, progress.record.layout)
    if space.files.awaited:
        regions["stage"], space.state.labelling = space.files.reminder(), False
    elif space.own.of_a_draw:
        regions["stage"] = screens.draw_in_files()
    elif not space.settle():
        raise next(iter(space.own.problems.values()))
    elif not space.own.runs:
        regions["stage"] = screens.without_run() if progress else screens.invitation()
    elif progress:
        regions["stage"] = screens.stage(space, progress)
    else:
        first_draw.show(space)
