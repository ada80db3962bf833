"""The controls for the files, their columns, and the settings of a report."""

from collections.abc import Iterable, Sequence

from judge_calibrator.data.finding import references
from judge_calibrator.options import COLUMNS, OPTIONS, VALUES, Option, group
from judge_calibrator.questions.sections import CONTENTS
from judge_calibrator.read import Table
from judge_calibrator.render.markup import Child, Markup, join, tag
from judge_calibrator.spellings import joined, listing
from judge_calibrator.web import forms
from judge_calibrator.web.controls import command, fields, row
from judge_calibrator.web.files import structure
from judge_calibrator.web.workspace import Workspace, questions
from judge_calibrator.web.workspace.form import Form

# The others are picked value by value, answered, or stand beside the files.
SETTINGS = {n: one for n, one in VALUES.items() if not one.unit.repeats}
SETTINGS |= {name: OPTIONS[name] for name in ("target", "look", "confidence")}


def panes(hint: str, beside_files: Child, settings: Markup, results: Child) -> Markup:
    """The frame of each view that reads the files."""
    picker = tag("label.pick", "Choose files", tag("input.spoken", type="file", multiple=True))
    return tag(
        "form.panes",
        tag(
            "div.setup",
            tag(
                "div.drop",
                picker,
                command("A folder", "choose-folder"),
                " ",
                tag("span", "or drop, or paste"),
                tag("p.note", hint),
            ),
            tag("ul.files", data_region="files"),
            tag("div", data_region="layout"),
            beside_files,
        ),
        tag(
            "div.setup.mapping",
            forms.group("Columns", tag("div", data_region="roles")),
            forms.group("What the values mean", tag("div", data_region="meanings")),
            settings,
            data_when="columns",
            hidden=True,
        ),
        tag("div.results", tag("div", data_region="given"), results, tabindex=-1),
        autocomplete="off",
        spellcheck="false",
    )


def section_options() -> Markup:
    """Each analysis's own settings. They stay put while typing."""
    return join(
        tag(
            "details.options",
            tag("summary", f"Settings for “{CONTENTS[key].title}”"),
            fields(own),
            open=any(one.common for one in own),
            data_when=key,
            hidden=True,
        )
        for key in CONTENTS
        if (own := list(group(key).values()))
    )


def roles(space: Workspace) -> Markup:
    loaded, form = space.loaded, space.state.form
    unused, prominent = questions.unused_judges(loaded, form), space.state.choices.prominent
    implied = space.state.choices.implied
    free = {name: one for name, one in COLUMNS.items() if name not in implied}
    rare = [one for name, one in free.items() if not (one.common or name in prominent)]
    set_apart = joined([COLUMNS[name].label.lower() for name in implied])
    is_proposed = not space.state.choices.settings
    return join(
        is_proposed and tag("p.note", "Proposed from the headings. Check them."),
        bool(unused)
        and tag("p.note", f"Not in use, though headed like a judge's: {listing(unused)}."),
        bool(implied) and tag("p.note", f"Set under “Filter or rearrange”: {set_apart}."),
        columns([one for one in free.values() if one not in rare], loaded.tables, form),
        structure.fold(loaded.tables, form, free),
        forms.fold("More columns", columns(rare, loaded.tables, form)),
    )


def columns(options: Iterable[Option], tables: Sequence[Table], form: Form) -> Markup:
    offered = references(tables)
    return join(row(option, form.every(option.name), offered) for option in options)


def names_in_the_data(space: Workspace) -> dict[str, str]:
    """The options that name a system or a judge, each offering what that column holds."""
    form = space.state.form
    regions: dict[str, str] = {}
    for name, option in OPTIONS.items():
        if role := {"system": "system", "judge": "judge_name"}.get(option.unit.control):
            names, chosen = space.loaded.values_in(form.one(role)), form.every(name)
            regions[f"option-{name}"] = join(bool(names or chosen) and row(option, chosen, names))
    return regions
