"""The fixed parts of the labelling screen, and the controls for the run's columns."""

from judge_calibrator.options import COLUMNS, OPTIONS, RUN_COLUMNS
from judge_calibrator.options.declared import ALLOCATIONS
from judge_calibrator.read import Table
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.web.controls import select
from judge_calibrator.web.files.form import Form
from judge_calibrator.web.files.setup import role, typed_field
from judge_calibrator.web.label import screens

_PASSING = {
    n: OPTIONS[n] for n in ("pass_label", "scale", "pass_from", "pass_to", "only_criterion")
}
TYPED = (*_PASSING, "rubric")


def markup() -> Markup:
    picker = tag("label.pick", "Choose files", tag("input.spoken", type="file", multiple=True))
    hint = tag("p.note", "The judged run. Later, a draw's record or a filled sheet.")
    first_draw = tag(
        "div.first-draw",
        tag("fieldset", tag("legend", "Columns"), tag("div", data_region="roles")),
        tag(
            "details",
            tag("summary", "Scores and other verdicts"),
            tag("div.fields", [typed_field(*pair) for pair in _PASSING.items()]),
        ),
    )
    batch = tag(
        "fieldset.next-batch",
        tag("legend", "The batch to draw"),
        tag(
            "label.field.rubric-box",
            tag("span", "Rubric: what makes an item pass"),
            tag("textarea", name="rubric", rows=3),
        ),
        tag(
            "div.fields",
            [typed_field(name, OPTIONS[name]) for name in ("size", "seed")],
        ),
        tag(
            "label.field",
            tag("span", "How to draw"),
            select("allocate", ALLOCATIONS.items(), "uniform", "How to draw"),
        ),
        tag("div.actions", data_region="next"),
    )
    note = tag(
        "label.field.note-box",
        tag("span", "Note or reason, before you choose (N)"),
        tag("input", name="note", aria_keyshortcuts="n"),
    )
    return tag(
        "form.panes",
        tag(
            "div.setup",
            tag("div.drop", picker, " or drop them", hint),
            tag("ul.files", data_region="files"),
            first_draw,
            tag("div.kept", data_region="kept"),
        ),
        tag(
            "div.results",
            tag("div", screens.invitation(), data_region="stage", data_result=True),
            note,
            batch,
            tabindex=-1,
        ),
        autocomplete="off",
    )


def roles(table: Table, form: Form) -> Markup:
    judge, text, *others = ((name, COLUMNS[name]) for name in RUN_COLUMNS)
    rows = [
        role(name, keyword, list(table.columns), form)
        for name, keyword in (judge, text, ("show", OPTIONS["show"]), *others)
    ]
    blind = "Choose the item's text, or raters will have nothing to read."
    return join(not form.keywords(["text", "show"]) and tag("p.problem", blind), rows)
