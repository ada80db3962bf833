"""The fixed parts of the labelling screen."""

from dataclasses import replace

from judge_calibrator.options import OPTIONS, RUN_COLUMNS, RUN_VALUES, group
from judge_calibrator.render.markup import Markup, tag
from judge_calibrator.web import forms
from judge_calibrator.web.controls import FROM_THE_DATA, button, field, fields
from judge_calibrator.web.files import setup
from judge_calibrator.web.label import batches, screens

_SCORES = {name: setup.SETTINGS[name] for name in RUN_VALUES if name in setup.SETTINGS}
_BATCH = {n: one for n, one in group("draw").items() if one.unit.control not in FROM_THE_DATA}
CONTROLS = (*RUN_COLUMNS, "show", *_SCORES, *group("draw"))


def markup() -> Markup:
    others = [
        field(one) for name, one in _BATCH.items() if name not in ("rubric", "size", "allocate")
    ]
    batch = forms.group(
        "The batch to draw",
        tag("div", data_region="guide"),
        tag("div.fields", tag("div", field(OPTIONS["size"]), data_linked="draw"), others),
        # Once a draw has strata, they stay.
        tag(
            "div",
            field(replace(OPTIONS["allocate"], default=batches.ALLOCATION)),
            data_when="allocate",
        ),
        tag(
            "div.actions",
            button("Draw", "draw", kind="primary", data_when="columns"),
            button("Draw another batch", "draw", data_when="further"),
        ),
        kind="next-batch",
        data_when="batch",
        hidden=True,
    )
    at_first = tag("p.lead.opening", "Opening your draws…"), screens.invitation()
    return setup.panes(
        "The judged run. Later, a draw's record or a filled sheet.",
        tag("div.kept", data_region="kept"),
        forms.fold("Scores", fields(_SCORES.values())),
        [tag("div", at_first, data_region="stage", data_result=True), batch],
    )
