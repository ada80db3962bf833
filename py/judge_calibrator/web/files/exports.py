"""What leaves with the user: the report, the choices, and the commands that repeat them."""

import shlex
from collections.abc import Mapping
from typing import Any

from judge_calibrator.answers import as_options, listed
from judge_calibrator.options import OPTIONS, tuning
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.web.controls import button, command, control
from judge_calibrator.web.files import release
from judge_calibrator.web.files.results import Screen
from judge_calibrator.web.protocol import effect
from judge_calibrator.web.workspace import Workspace, saved
from judge_calibrator.web.workspace.files import folder_of
from judge_calibrator.web.workspace.form import as_keywords

ACTIONS = ("export", "items-csv", "save-record", "save-choices")
_SUFFIXES = {"html": "html", "markdown": "md", "json": "json"}


def buttons(space: Workspace) -> Markup:
    form, with_text = space.state.form, OPTIONS["include_text"]
    asked_anew = bool(form.every("confirm")) and (
        "What you confirmed holds for this data alone, so it is not saved. For these same files, "
        f"add {shlex.join(as_options(form.keywords(['confirm'])))}."
    )
    return tag(
        "div.exports",
        tag(
            "div.actions",
            tag("b", "Export the whole report"),
            [button(name, "export", name.lower()) for name in ("HTML", "Markdown", "JSON")],
            tag("label.choice", control(with_text, form.every(with_text.name)), with_text.label),
        ),
        tag(
            "div.actions",
            tag("b", "For the next run"),
            button("Save choices", "save-choices"),
            command("Open saved choices", "choose-files"),
        ),
        tag("p.note", "Add the saved file here with the new data, or give both to the command:"),
        _command(space, {"settings": saved.NAME}),
        tag("p.note", asked_anew),
    )


def this_command(space: Workspace, keywords: Mapping[str, Any]) -> Markup:
    # A draw's record implies its own, and outside the page no rater is called "you".
    drawn = [
        n for n, said in space.loaded.drawn[1].items() if listed(said) == listed(keywords.get(n))
    ]
    own = {n: keywords[n] for n in keywords if n not in (*space.state.choices.implied, *drawn)}
    return join(
        tag("p", "The same report from a terminal:"),
        _command(space, as_keywords(own) | tuning.merged(as_keywords(own))),
    )


def _command(space: Workspace, keywords: Mapping[str, Any]) -> Markup:
    names = [*dict.fromkeys(folder_of(file.name) or file.name for file in space.loaded.files)]
    names += ["labels.csv", "draw.json"] * (space.loaded is not space.own)
    paths = [f"./{name}" if name.startswith("-") else name for name in names]
    return tag("pre", shlex.join(["judge-calibrator", "report", *paths, *as_options(keywords)]))


def make(space: Workspace, screen: Screen, keywords: Mapping[str, Any]) -> dict[str, str]:
    event, form = space.request.event, screen.form
    if event.action == "save-choices":
        text = saved.text(space.request, space.state, keywords, space.loaded)
        return effect("download", name=saved.NAME, text=text)
    report = space.report(keywords, with_text=bool(form.one("include_text")))
    if event.action == "save-record":
        text = release.record_json(report, space.records, form)
        return effect("download", name="judge-record.json", text=text)
    if event.action == "export":
        name = f"judge-report.{_SUFFIXES[event.value]}"
        return effect("download", name=name, text=getattr(report, f"to_{event.value}")())
    chosen = (one for _, one in screen.filters(event.value).values())
    text = report.items_csv(event.value, screen.criterion, *chosen)
    return effect("download", name=f"{event.value.replace('raters', 'disputes')}.csv", text=text)
