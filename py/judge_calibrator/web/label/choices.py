"""How the run is to be read for a first draw: proposed, handed over, entered or answered."""

from collections.abc import Mapping
from typing import Any

from judge_calibrator.answers import listed
from judge_calibrator.api import sample as drawing
from judge_calibrator.data.propose import propose_roles
from judge_calibrator.data.roles import Roles
from judge_calibrator.data.spellings import spell
from judge_calibrator.document.blocks import refusal
from judge_calibrator.options import RUN_COLUMNS, RUN_VALUES
from judge_calibrator.read import Table
from judge_calibrator.render import html
from judge_calibrator.render.markup import Markup, join
from judge_calibrator.web.files import questions, sample, subject
from judge_calibrator.web.files.form import Form
from judge_calibrator.web.files.state import Choices, State
from judge_calibrator.web.label import layout


def take_edits(state: State, controls: Form) -> None:
    for name, values in state.edits(controls).items():
        if name == "pass_label" and len(state.get(name)) > 1:
            values = [label.strip() for value in values for label in value.split(",")]
        if name in (*RUN_COLUMNS, "show", *layout.TYPED):
            state.put({name: values})


def propose(state: State, table: Table) -> None:
    proposed = drawing.proposal(table, Roles()) if table.origin else vars(propose_roles([table]))
    if table.name == sample.RUN_NAME:
        proposed = sample.RUN_KEYWORDS
    state.choices = Choices()
    state.put({name: proposed.get(name) for name in (*RUN_COLUMNS, *RUN_VALUES, "show", "rubric")})
    if isinstance(scale := proposed.get("scale"), tuple):
        state.put({"scale": list(map(spell, scale))})


def take_over(state: State, table: Table, given: Mapping[str, Any]) -> None:
    """The choices of the files view. An export's own stand where those are silent."""
    for role in RUN_COLUMNS:
        named = [name.removeprefix(f"{table.name}:") for name in given[role]]
        # Of several files, only one is drawn from.
        own = [name for name in named if name in table.columns]
        if own or not (named or table.origin):
            state.put({role: own})
    state.put({"only_criterion": given["only_criterion"]})
    values = {name: given[name] for name in RUN_VALUES if given[name]}
    if table.origin and values:
        # An export's other criteria keep their own passing labels.
        roles = Roles.parse(**state.form.keywords(RUN_COLUMNS), **values)
        values["pass_label"] = drawing.proposal(table, roles)["pass_label"]
    state.answer("As under “From files”", values, None)


def boxes(state: State) -> dict[str, str]:
    """What each typed box displays. One box stands for all the passing labels."""
    texts = {name: ", ".join(state.get(name)) for name in layout.TYPED}
    state.shown = {name: listed(text) for name, text in texts.items()}
    return texts


def given(state: State) -> Markup:
    """The answers in force, and whether those for another judge are to hold for this one."""
    asked, _ = subject.question(state, state.form.keywords(RUN_VALUES))
    answers = questions.answers_given(state.answers_in_force())
    return join(answers, asked is not None and html.fragment(refusal(asked)))
