"""What was said of one column's values is kept for that column, and applied to no other unasked."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from judge_calibrator.answers import Answer, listed
from judge_calibrator.data.copies import RELATED_ROWS
from judge_calibrator.data.forms import WHOLE_CELLS
from judge_calibrator.data.roles import Roles
from judge_calibrator.data.scores import DIFFERENT_SCALES, NO_ANSWER
from judge_calibrator.data.subjects import shared_subject, yes_is_good
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Question
from judge_calibrator.options import RUN_VALUES
from judge_calibrator.spellings import fold, listing, quote
from judge_calibrator.web.workspace import meanings, questions
from judge_calibrator.web.workspace.file_cache import Loaded
from judge_calibrator.web.workspace.form import Form
from judge_calibrator.web.workspace.state import State, Values

Leads = Mapping[str, str]
"""The first column of labels and the first of verdicts, as "human" and "judge"."""

_ROLES = {"human": ("reviewed", "human", "rater"), "judge": ("judge",)}
_SCOPES = {
    "human": ("human",),
    "judge": ("judge",),
    "both": ("human", "judge"),
    "confirmed": ("human", "judge", "main_judge"),
}
"""The kinds of thing that can be said, and the leads that each is said of."""
# The confirmations that would also cover a column that joins a side.
_OF_ONE_COLUMN = {
    "human": ("placeholder", "review_as_label", NO_ANSWER["human"], DIFFERENT_SCALES),
    "judge": ("unreadable_verdicts", NO_ANSWER["judge"], DIFFERENT_SCALES),
}
_OF_THE_WHOLE = {"human": ("rater_words", "copied_rater"), "judge": ()}


def follow(state: State, before: Form, loaded: Loaded | None = None) -> None:
    """After a change of columns, sets aside what was said of the old and recalls the new's."""
    choices, now = state.choices, state.form
    old = _leads(before, choices.leads)
    new = choices.leads = _leads(now, old)
    if old == new or not any(old.values()):
        if loaded and state.get("confirm"):
            _ask_again(state, before, loaded)
        return
    said = [name for name in choices.values if name in RUN_VALUES or meanings.is_row(name)]
    just_said = {name: state.get(name) for name in said if now.every(name) != before.every(name)}
    state.put(_as_keywords(before, said, loaded))
    changed = {side for side in _ROLES if not _goes_on(side, old, new, before, now)}
    moves = [
        _turn(state, scope, old, new, scope == "confirmed" or not changed.isdisjoint(sides))
        for scope, sides in _SCOPES.items()
        if _key(scope, old) != _key(scope, new)
    ]
    if "recalled" in moves:
        choices.said_of = {}
    elif "set aside" in moves:
        choices.said_of = old
    state.put(just_said)


def question(state: State, keywords: Mapping[str, Any]) -> tuple[Question | None, bool]:
    """Whether what was set aside holds for the new columns, and whether figures must wait.

    They must while a column that it was said of is still in use, and would be read without it.
    """
    given = {name: listed(keywords.get(name)) for name in RUN_VALUES}
    if of_a_file := _of_a_new_file(state, given):
        return of_a_file, True
    old, new = state.choices.said_of, state.choices.leads
    if not old or _key("both", new) in state.get(questions.AFRESH):
        return None, False
    offered: Values = {}
    said_of: list[str] = []
    for scope in (*_ROLES, "both"):
        kept = state.kept_for(_key(scope, old))
        if kept and _key(scope, old) != _key(scope, new) and not _within(scope, given):
            for name, values in kept.items():
                offered[name] = [*offered.get(name, ()), *values]
            said_of += [old[side] for side in _SCOPES[scope]]
    if not offered:
        return None, False
    was = [old[side] for side in _ROLES if old[side] and old[side] in said_of]
    fresh = listing(new[side] for side in _ROLES if new[side] != old[side])
    effects = "; ".join(questions.effect(*pair) for pair in offered.items())
    afresh = {questions.AFRESH: [*state.get(questions.AFRESH), _key("both", new)]}
    asked = Question(
        "said_of_other_column",
        f"What you said of {listing(was)} is set aside ({effects}). Does it hold for {fresh} too?",
        (
            Answer(f"Yes, it holds for {fresh}", **{n: given[n] + offered[n] for n in offered}),
            Answer("No, read the values afresh", **afresh),
        ),
    )
    return asked, any(column in was for side in _ROLES for column in _columns(state.form, side))


def _of_a_new_file(state: State, given: Values) -> Question | None:
    """Whether what was said before a file came holds for its column too."""
    settled = state.get(questions.SETTLED)
    for one in state.choices.unlike:
        side, column, file, _, sheet = one
        name, key = sheet or file, json.dumps(one)
        said = {n: [v for v in given[n] if _scope(n, v) in (side, "both")] for n in given}
        said = {n: own for n, own in said.items() if own}
        if said and key not in settled and column in _columns(state.form, side):
            effects = "; ".join(questions.effect(*pair) for pair in said.items())
            done = {questions.SETTLED: [*settled, key]}
            others = {n: [v for v in given[n] if v not in said[n]] or None for n in said}
            return Question(
                "said_of_other_file",
                f"Some choices were made without {quote(name)} ({effects}). "
                f"Do they hold for its column {quote(column)} too?",
                (
                    Answer(f"Yes, they hold for {name}", **done),
                    Answer(f"No, read the values afresh with {name}", **done | others),
                ),
            )
    return None


def _columns(form: Form, side: str) -> list[str]:
    return [column for role in _ROLES[side] for column in form.every(role)]


def _leads(form: Form, last: Leads) -> dict[str, str]:
    """A side with no column is on its way to another, or back to the same."""
    leads = {side: [*_columns(form, side), last.get(side, "")][0] for side in _ROLES}
    return leads | {"main_judge": fold(form.one("main_judge"))}


def _goes_on(side: str, old: Leads, new: Leads, before: Form, now: Form) -> bool:
    """Whether the new lead is read beside the old one, under a heading on the same subject."""
    is_beside = new[side] in _columns(before, side)
    labels: list[str] = []
    if side == "human":
        is_beside |= old[side] in _columns(now, side)
    else:
        # A judge's heading may be a model's name, which the labels' heading would not share.
        labels = _columns(now, "human")[:1]
    subjects = {(yes_is_good(c), shared_subject([c, *labels])) for c in (old[side], new[side])}
    return old[side] == new[side] or (is_beside and len(subjects) == 1)


def _as_keywords(form: Form, names: Sequence[str], loaded: Loaded | None) -> Values:
    """A pick on one side may name the passing label of both, which only the keywords show."""
    values = {name: form.every(name) for name in (*names, "value_map")}
    if loaded:
        with suppress(InputError):
            values |= meanings.as_answered(loaded, form)
    rows = list(filter(meanings.is_row, values))
    values["value_map"] += [f"{row}={pick}" for row in rows for pick in values[row]]
    return values | {row: [] for row in rows}


def _key(scope: str, leads: Leads) -> str:
    return json.dumps([scope, *(leads[side] for side in _SCOPES[scope])])


def _scope(name: str, value: str) -> str | None:
    if name == "confirm":
        return None if value in (RELATED_ROWS, WHOLE_CELLS) else "confirmed"
    if name == "value_map" and meanings.is_row(value):
        return value.partition(":")[0]
    return "judge" if name.startswith("judge_") else "both"


def _within(scope: str, values: Values) -> Values:
    found = {n: [v for v in values.get(n, ()) if _scope(n, v) == scope] for n in RUN_VALUES}
    return {name: own for name, own in found.items() if own}


def _turn(state: State, scope: str, old: Leads, new: Leads, is_change: bool) -> str:
    leaving = _within(scope, state.choices.values)
    state.set_aside(_key(scope, old), leaving, and_go_on=not is_change)
    if not is_change:
        return "carried"
    state.recall(_key(scope, new))
    if scope == "confirmed":
        return "confirmed"
    return "recalled" if state.kept_for(_key(scope, new)) else "set aside" if leaving else "empty"


def _ask_again(state: State, before: Form, loaded: Loaded) -> None:
    """A further rater or judge changes no subject, but may raise a question of its own."""
    now = state.form
    for side, roles in _ROLES.items():
        added = set(_columns(now, side)) - {*_columns(before, side), state.choices.leads[side]}
        for column in added:
            codes = [c for c in state.get("confirm") if not c.endswith(_OF_THE_WHOLE[side])]
            others = [code for code in codes if not code.endswith(_OF_ONE_COLUMN[side])]
            alone = now.keywords(vars(Roles())) | dict.fromkeys(roles)
            try:
                is_asked = loaded.asks(Roles.parse(**alone | {side: column, "confirm": others}))
            except InputError:
                is_asked = True
            state.put({"confirm": others if is_asked else codes})
