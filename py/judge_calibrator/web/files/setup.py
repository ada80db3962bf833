"""The controls for the files and their columns."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from judge_calibrator.data.spellings import listing
from judge_calibrator.errors import InputError
from judge_calibrator.options import COLUMNS, SECTIONS, VALUES, Option, group
from judge_calibrator.questions.sections import SECTION_KEYS, wording
from judge_calibrator.read import Table
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.web.controls import select
from judge_calibrator.web.files.form import Form

TYPED_VALUES = [name for name, keyword in VALUES.items() if not keyword.unit.repeats]
TYPED = ("sampling", "confidence", "policy", *TYPED_VALUES, *SECTIONS)
"""The controls that are never redrawn, so that typing in them is not disturbed."""


def typed_values() -> Markup:
    return join(typed_field(name, VALUES[name]) for name in TYPED_VALUES)


def options() -> Markup:
    """Each analysis's own settings. They stay put while typing, and show when marked."""
    return join(
        tag(
            "details.options",
            tag("summary", f"Settings for “{wording(key).TITLE}”"),
            tag(
                "div.fields",
                [typed_field(name, one, one.unit.choices) for name, one in own.items()],
            ),
            tag("i", data_region=f"options-{key}", hidden=True),
            open=any(one.common for one in own.values()),
        )
        for key in SECTION_KEYS
        if (own := group(key))
    )


def show_options(keys: Collection[str]) -> dict[str, str]:
    marked = [*filter(group, SECTION_KEYS), "policy"]
    return {f"options-{key}": "on" * (key in keys) for key in marked}


def typed_field(name: str, keyword: Option, choices: Collection[str] = ()) -> Markup:
    box = tag("input", name=name, placeholder=keyword.placeholder, title=keyword.help)
    if choices:
        box = select(name, [(one, one) for one in ("", *choices)], "", keyword.label)
    return tag("label.field", tag("span", keyword.label), box)


def file_list(files: Mapping[str, str], problems: Mapping[str, InputError]) -> Markup:
    return join(
        tag(
            "li",
            tag("span", name, path in problems and tag("span.problem", " cannot be read")),
            tag(
                "button.quiet",
                "Remove",
                type="button",
                data_action="remove",
                value=path,
                aria_label=f"Remove {name}",
            ),
        )
        for path, name in files.items()
    )


def roles(
    tables: Sequence[Table], form: Form, prominent: Collection[str], unused_judges: Sequence[str]
) -> Markup:
    columns = _column_names(tables)
    rare = [name for name, keyword in COLUMNS.items() if not (keyword.common or name in prominent)]
    rows = {name: role(name, keyword, columns, form) for name, keyword in COLUMNS.items()}
    return join(
        tag("p.note", "Proposed from the headings. Check them."),
        bool(unused_judges)
        and tag("p.note", f"Not in use, though headed like a judge's: {listing(unused_judges)}."),
        [row for name, row in rows.items() if name not in rare],
        tag(
            "details",
            tag("summary", "More columns"),
            [rows[name] for name in rare],
            data_key="roles",
        ),
    )


def role(name: str, keyword: Option, columns: Sequence[str], form: Form) -> Markup:
    chosen = form.every(name)
    options = [(column, column) for column in dict.fromkeys([*columns, *chosen])]
    slots = [*chosen, ""] if keyword.unit.repeats or not chosen else chosen
    boxes = [
        select(
            name,
            [("", "+" if chosen and not value else "none"), *options],
            value,
            label=keyword.label + ": add another" * bool(chosen and not value),
            kind="spare" if chosen and not value else "",
        )
        for value in slots
    ]
    named = tag("span", keyword.label, title=keyword.help)
    return tag("div.role", named, tag("div.slots", boxes))


def _column_names(tables: Sequence[Table]) -> list[str]:
    uses = Counter(column for table in tables for column in table.columns)
    shared = [f"{t.name}:{column}" for t in tables for column in t.columns if uses[column] > 1]
    return [*uses, *shared]
