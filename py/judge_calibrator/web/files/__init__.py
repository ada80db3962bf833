"""The screen for files: read them, let the user correct the proposal, and show the report."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from judge_calibrator.api.files import Report
from judge_calibrator.errors import InputError
from judge_calibrator.options import SECTIONS, group
from judge_calibrator.questions.sections import CONTENTS
from judge_calibrator.release.policy import STARTER
from judge_calibrator.render.markup import join, tag
from judge_calibrator.web import forms
from judge_calibrator.web.controls import fields, go_to, sampling_choices
from judge_calibrator.web.files import (
    exports,
    items,
    release,
    results,
    revision,
    setup,
    structure,
    tuning,
)
from judge_calibrator.web.protocol import Reply, Request
from judge_calibrator.web.workspace import Workspace, questions, rules
from judge_calibrator.web.workspace.state import RELEASE_TAB
from judge_calibrator.web.workspace.tuning import may_have_a_holdout


def page_parts() -> dict[str, str]:
    sampling = "How were the labelled items chosen?"
    markup = setup.panes(
        "CSV, JSON, JSON Lines, xlsx or Parquet; an export of Inspect, promptfoo, Langfuse and "
        "others; or a saved record or saved choices.",
        forms.group(sampling, sampling_choices(), data_when="columns", hidden=True),
        forms.fold("Scores, shares and other settings", fields(setup.SETTINGS.values())),
        [
            tag("div", data_region="contents", data_result=True),
            setup.section_options(),
            release.policy_box(),
            tag("div", results.invitation(), data_region="report", data_result=True),
        ],
    )
    return {"files_view": markup}


def update(request: Request) -> Reply:
    reply = Reply(dict.fromkeys(("roles", "contents", "report"), ""))
    space, event = Workspace(structure.as_edits(request), reply), request.event
    if event.action == "starter":
        space.state.put(rules.replaced(space.state.form, STARTER))
    elif event.action == "tab":
        space.state.choices.tab, space.state.choices.start = event.value, 0
    elif event.action == "page":
        space.state.choices.start = int(event.value)
    if event.action in ("tab", "page", items.ACTION):
        items.turn_to(space.state.choices, event.value * (event.action == items.ACTION))
    try:
        _show(space)
    except InputError as problem:
        _ask(space, problem)
    if event.action in ("starter", "tab", "page"):
        reply.reveal = "items" if event.action == "page" else "report"
    elif event.action == items.ACTION:
        reply.reveal = items.OPEN_REGION
    elif space.has_result:
        reply.reveal = reply.reveal or "report"
    space.keep()
    return reply


def _show(space: Workspace) -> None:
    reply = space.reply
    if space.files.awaited:
        reply.regions["report"] = space.files.reminder()
    elif not space.settle():
        # Many files of a folder may wait for one answer.
        problems = [*{one.field: one for one in reversed(space.own.problems.values())}.values()]
        reply.invalid = [problem.field or "" for problem in problems]
        reply.regions["report"] = join(map(results.question, problems))
    elif space.own.outcomes:
        _report(space)
    elif space.records:
        reply.shown = ["readiness", "policy"]
        reply.regions["report"] = release.verdicts(None, space)
    else:
        reply.regions["report"] = results.invitation()


def _ask(space: Workspace, problem: InputError) -> None:
    reply = space.reply
    reply.invalid = [problem.field or ""]
    reply.shown += [key for key in CONTENTS if problem.field in group(key)]
    beneath = join()
    if space.own.of_a_draw and space.labels.progress:
        beneath = tag("div.actions", go_to("label", "Add it to the draw that is kept here"))
    if reply.regions["roles"]:
        beneath = results.preview(space.loaded, space.state.form, may_have_a_holdout(space))
    reply.regions["report"] = join(space.offer(), results.question(problem), beneath)


def _report(space: Workspace) -> None:
    reply, event, loaded = space.reply, space.request.event, space.loaded
    choices, form = space.state.choices, space.state.form
    reply.regions |= {"roles": setup.roles(space), **setup.names_in_the_data(space)}
    reply.shown.append("columns")
    questions.check_judge(loaded, form)
    keywords = space.keywords()
    memory = tuning.act(space, keywords)
    report = _reported(space, keywords)
    revision.bring_into_view(space, report)
    screen, tab = _frame(space, report)
    tuned = tuning.Tuning(space, memory, screen.report, screen.criterion)
    screen = replace(screen, beside=tuned.tick, around=tuned.around)
    keywords |= screen.report.tuning
    tuned.take_action()
    if space.has_result and screen.findings.study.items.labels and not form.one("sampling"):
        reply.reveal = "files"  # The rate waits on the choice beneath them.
    if event.action in exports.ACTIONS:
        try:
            reply.effects.append(exports.make(space, screen, keywords))
        except InputError as problem:
            space.notice = tag("p.notice", f"Nothing was saved. {problem.problem}", role="alert")
    opening = join()
    if tab == RELEASE_TAB:
        opening = release.verdicts(screen.report, space)
    elif tab == results.DATA_TAB:
        opening = join(
            results.preview(loaded, form, tuned.is_closed), exports.this_command(space, keywords)
        )
    ways_out = "development" in screen.keys_under(tab) and tuned.ways_out()
    onward = tab == "Disagreements" and revision.offer(space, screen.findings)
    body = screen.body(tab, choices.start), ways_out, onward, exports.buttons(space)
    reply.regions["report"] = join(space.doubts(keywords), opening, body)


def _reported(space: Workspace, keywords: Mapping[str, Any]) -> Report:
    try:
        return space.report(keywords)
    except InputError as problem:
        if problem.field in ("confidence", "target", "look", *SECTIONS):
            # The tabs stay where they are above a box that is half typed.
            with suppress(InputError):
                _frame(space, space.report({**keywords, str(problem.field): None}))
        raise


def _frame(space: Workspace, report: Report) -> tuple[results.Screen, str]:
    """Draws what stands above the chosen tab, or above the first while that one is absent."""
    screen = results.Screen(space.state.form, report, space.state.choices.opened)
    wanted = space.state.choices.tab
    tab = wanted if wanted in screen.tabs else screen.tabs[0]
    space.reply.regions["contents"] = screen.contents(tab)
    space.reply.shown += [*screen.keys_under(tab), "policy" * (tab == RELEASE_TAB)]
    return screen, tab
