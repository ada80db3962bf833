"""The screen for files: read them, let the user correct the proposal, and show the report."""

from collections.abc import Mapping
from dataclasses import replace

from judge_calibrator import stored
from judge_calibrator.analysis.release.record import KIND as RECORD
from judge_calibrator.analysis.report import SECTION_KEYS, all_options, options_of
from judge_calibrator.api.files import parse_keywords
from judge_calibrator.api.keywords import COLUMNS
from judge_calibrator.errors import InputError
from judge_calibrator.items.spellings import spell
from judge_calibrator.render.markup import join
from judge_calibrator.views.controls import sampling_choices
from judge_calibrator.views.files import (
    exports,
    meanings,
    release,
    results,
    sample,
    setup,
    workspace,
)
from judge_calibrator.views.files.form import Form
from judge_calibrator.views.protocol import Event, Reply, Request, effect

_TYPED = ("sampling", "confidence", *setup.TYPED_VALUES, *all_options())
_PICKED = ("pass_label", "value_map")


def page_parts() -> dict[str, str]:
    return {
        "files_sampling": sampling_choices(),
        "files_values": setup.typed_values(),
        "files_options": join(setup.options(), release.policy_box()),
        "files_answer": results.invitation(),
    }


def update(request: Request) -> Reply:
    reply = Reply(state=dict(request.state))
    files, form = _files_after(request, reply), Form(request.fields)
    form = _filled_in(request.event, form, reply)
    records = {path: files[path] for path in stored.among(list(files), RECORD)[0]}
    data = {path: name for path, name in files.items() if path not in records}
    loaded = workspace.load(data, form.one("sheet"), request.progress)
    reply.regions = dict.fromkeys(("roles", "meanings", "contents"), "") | setup.show_options(())
    reply.regions["files"] = setup.file_list(files, loaded.problems)
    try:
        if data and not loaded.problems:
            _report(request, reply, form, loaded, data, records)
        elif records and not data:
            reply.regions |= setup.show_options(("readiness", "policy"))
            reply.regions["report"] = release.verdicts(None, records, form)
        else:
            reply.state.pop("files", None)
            problems = loaded.problems.values()
            reply.invalid = [problem.field or "" for problem in problems]
            reply.regions["report"] = join(map(results.question, problems)) or results.invitation()
    except InputError as question:
        reply.invalid = [question.field or ""]
        if asked_by := [key for key in SECTION_KEYS if question.field in options_of(key)]:
            reply.regions |= setup.show_options(asked_by)
        reply.regions["report"] = join(results.question(question), reply.regions.get("report"))
    return reply


def _filled_in(event: Event, form: Form, reply: Reply) -> Form:
    """The form, with what a button has answered on the user's behalf."""
    if event.action == "starter":
        reply.fields["policy"] = release.starter(form)
    elif event.action == "pass-from":
        reply.fields["pass_from"] = event.value
    elif event.action == "pass-value":
        reply.fields[event.value] = "pass"
    return Form([*reply.fields.items(), *form.fields])


def _report(
    request: Request,
    reply: Reply,
    form: Form,
    loaded: workspace.Loaded,
    data: Mapping[str, str],
    records: Mapping[str, str],
) -> None:
    if list(data) != reply.state.get("files"):
        form = _start_afresh(data, form, loaded, reply)
    reply.regions["roles"] = setup.roles(loaded.tables, form, reply.state["proposed"])
    implied = loaded.drawn[1]
    keywords = {name: implied[name] for name in _PICKED if name in implied}
    keywords |= form.keywords([*COLUMNS, *setup.TYPED_VALUES, *all_options(), "sampling"])
    # What stands beneath a question, should one arise.
    reply.regions["report"] = results.preview(loaded, keywords, data)
    keywords |= form.confidence()
    chosen = meanings.choose(loaded, keywords, form)
    keywords |= {name: picked for name, picked in chosen.keywords.items() if picked}
    reply.regions["meanings"] = chosen.controls
    roles, settings = parse_keywords({k: v for k, v in keywords.items() if k != "sheet"})
    screen = results.Screen(form, loaded.report(roles, settings))
    if request.event.action in exports.ACTIONS:
        settings = replace(settings, include_text=bool(form.one("include_text")))
        report = loaded.report(roles, settings)
        reply.effects.append(exports.make(request.event, screen, report, records))
    elif request.event.action == "to-label":
        reply.effects.append(effect("hand-over", to="label"))
    screen.navigate(request.event, reply.state)
    tab = reply.state["tab"]
    undirected = tab == screen.tabs[0] and screen.findings.study.passing is None
    opening = chosen.question if undirected else join()
    reply.regions["contents"] = screen.contents(tab)
    reply.regions |= setup.show_options([*screen.keys_under(tab), "policy" * (tab == release.TAB)])
    if tab == release.TAB:
        opening = release.verdicts(screen.report, records, form)
    elif tab == results.DATA_TAB:
        opening = results.preview(loaded, keywords, data)
    reply.regions["report"] = join(opening, screen.body(tab, reply.state["start"]))


def _files_after(request: Request, reply: Reply) -> Mapping[str, str]:
    """The files that remain once this event has added or removed some."""
    action, files = request.event.action, request.files
    gone = []
    if action == "sample":
        gone = list(files)
        reply.effects.append(effect("add-file", name=sample.NAME, text=sample.csv()))
    elif action == "remove":
        gone = [request.event.value]
    elif len(files) - len(stored.among(list(files), RECORD)[0]) > 1:
        gone = [path for path, name in files.items() if name == sample.NAME]
    reply.effects[:0] = [effect("drop-file", path=path) for path in gone]
    return {path: name for path, name in files.items() if path not in gone}


def _start_afresh(
    files: Mapping[str, str], form: Form, loaded: workspace.Loaded, reply: Reply
) -> Form:
    """Other files need their own roles, and their own answer to how the labels were chosen."""
    proposed = loaded.proposal() | form.keywords(["sheet", "confidence"])
    if list(files.values()) == [sample.NAME]:
        proposed = sample.KEYWORDS
    if isinstance(proposed.get("scale"), list):
        proposed = {**proposed, "scale": ", ".join(map(spell, proposed["scale"]))}
    fresh = Form.of(proposed)
    reply.state = {"files": list(files), "proposed": [name for name in COLUMNS if fresh.one(name)]}
    reply.fields |= {name: fresh.one(name) for name in _TYPED}
    return Form([*fresh.fields, ("policy", form.one("policy"))])
