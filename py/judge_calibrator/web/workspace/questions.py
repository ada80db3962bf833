"""The page's own questions, and the list of the answers that were given."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from judge_calibrator.answers import Answer, listed
from judge_calibrator.api.sources import proposal
from judge_calibrator.data.forms import WHOLE_CELLS
from judge_calibrator.data.headings import is_swap_of, side_of
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Question
from judge_calibrator.options import ARRANGEMENT, COLUMNS, OPTIONS, SECTIONS, VALUES
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.spellings import listing, quote, shorten
from judge_calibrator.web.controls import button
from judge_calibrator.web.workspace import wording
from judge_calibrator.web.workspace.file_cache import Loaded
from judge_calibrator.web.workspace.form import Form
from judge_calibrator.web.workspace.meanings import is_row, with_whole_cells
from judge_calibrator.web.workspace.state import Choices, State

AFRESH = "read_afresh"
SETTLED = "file_settled"

_WITHOUT_JUDGE = "without_judge"
OFFER = "offer_answered"
_SAID_BY_LABEL = (_WITHOUT_JUDGE, AFRESH, SETTLED, OFFER, "confirm")
_MOST_OFFERED = 6
_FEW_VALUES = 12
_LONGEST_VERDICT = 30


def unused_judges(loaded: Loaded, form: Form) -> list[str]:
    """Columns whose headings say that they hold verdicts, and that play no part."""
    if _has_export(loaded):
        return []
    headed = [name for name in _unused(loaded, form) if side_of(name) == "judge"]
    return [name for name in headed if not any(is_swap_of(name, j) for j in form.every("judge"))]


def check_judge(loaded: Loaded, form: Form) -> None:
    """A report without verdicts is made only for someone who wants the raters alone."""
    if form.one("judge") or form.one(_WITHOUT_JUDGE):
        return _check_matched(loaded, form)
    if _has_export(loaded):
        loaded.values(Roles.parse(**form.keywords(COLUMNS)))  # It has questions of its own.
    raters = len(form.every("rater")) > 1 or bool(form.one("rater_name"))
    named = unused_judges(loaded, form)
    if raters and not named:
        return None
    unused, proposed = _unused(loaded, form), _proposed(loaded, form)
    reasons = {name: _unreadable(loaded, name, form) for name in named[:_MOST_OFFERED]}
    answers = [one for one in proposed if one.keys() & {"judge", "criteria"}]
    known = {name for one in answers for name in listed(one.get("judge"))}
    likely = [name for name in unused if unused[name] and not side_of(name)]
    others = [n for n in dict.fromkeys([*named, *likely]) if n not in known]
    answers += [Answer(f"They are in {quote(n)}", judge=n) for n in others if not reasons.get(n)]
    del answers[_MOST_OFFERED:]
    if form.keywords(["human", "rater"]):
        alone = {_WITHOUT_JUDGE: "yes"}
        answers.append(Answer("There is no judge: show the labels alone", **alone))
    unnamed = "no column is chosen as the judge's verdicts. Choose one, or add the file with them."
    doubt = proposed and proposal.doubt(loaded.tables, Roles.parse(**form.keywords(COLUMNS)))
    raise InputError(next(filter(None, reasons.values()), doubt or unnamed), "judge", answers)


def _check_matched(loaded: Loaded, form: Form) -> None:
    """Files that need an id and have none are offered what the command would be."""
    with suppress(InputError):
        if form.one("id") or proposal.are_enough(
            loaded.tables, Roles.parse(**form.keywords(COLUMNS))
        ):
            return
    if answers := [one for one in _proposed(loaded, form) if one.keys() & {"id", "join"}]:
        raise InputError("say how the rows are matched, or choose the id columns.", "id", answers)


def _proposed(loaded: Loaded, form: Form) -> list[Answer]:
    with suppress(InputError):
        if not _has_export(loaded):
            return proposal.offered(loaded.tables, Roles.parse(**form.keywords(COLUMNS)))
    return []


def with_way_out(problem: InputError, loaded: Loaded, form: Form) -> InputError:
    """A chosen column that the files lack can be let go, even in a view without its control."""
    role = problem.field or ""
    lacking = [name for name in form.every(role) if not loaded.holders(name)]
    if role not in COLUMNS or problem.answers or not lacking:
        return problem
    rest: dict[str, list[str] | None] = {role: [n for n in form.every(role) if n not in lacking]}
    if role == "stratum" and form.one("sampling") == "stratified":
        rest["sampling"] = None
    return InputError(problem.problem, role, [Answer(f"Go on without {listing(lacking)}", **rest)])


def _has_export(loaded: Loaded) -> bool:
    return any(table.origin for table in loaded.tables)


def _unused(loaded: Loaded, form: Form) -> dict[str, bool]:
    """The columns that play no part, and whether each starts with a few values, as labels do."""
    used = {name for role in COLUMNS for name in form.every(role)}
    return {
        name: 1 < len(set(cells)) <= _FEW_VALUES
        for table in loaded.tables
        for name, cells in table.head.items()
        if used.isdisjoint((name, f"{table.name}:{name}")) and name not in table.lists
    }


def _unreadable(loaded: Loaded, column: str, form: Form) -> str:
    """Why this column cannot be the judge's, if it cannot."""
    cells = [cell for table in loaded.tables for cell in table.head.get(column, ()) if cell]
    sentences = [cell for cell in cells if len(cell) > _LONGEST_VERDICT]
    if 2 * len(sentences) > len(cells) and len(set(cells)) > _FEW_VALUES:
        return (
            f"{quote(column)} holds longer text, such as {quote(sentences[0])}, and no verdict is "
            "guessed from that. Give the verdicts a column of their own, or choose another."
        )
    try:
        problem = loaded.values(Roles.parse(**form.keywords(COLUMNS), judge=column)).question
    except InputError as error:
        problem = error
    return problem.problem if problem and problem.field == "judge" else ""


def offer(state: State, earlier: Choices, loaded: Loaded) -> None:
    """Choices for other files, or another part of these, are applied only if the user says so."""
    files = {tuple(source[:2]) for source in earlier.sources}
    if earlier.is_orphaned:
        theirs = {n: earlier.values.get(n, []) for n in state.choices.values | earlier.values}
    elif earlier.is_beside(state.choices) or files.isdisjoint(tuple(f.key) for f in loaded.files):
        return
    else:
        theirs = ({} if OFFER in earlier.values else earlier.offered) | earlier.chosen()
    theirs = {name: own for name, own in theirs.items() if name not in earlier.implied}
    theirs["confirm"] = with_whole_cells(state.form, WHOLE_CELLS in theirs.get("confirm", ()))
    as_read = {column for table in loaded.as_read for column in table.columns}
    named = (column for role in COLUMNS for column in theirs.get(role, ()))
    if all(column in as_read or loaded.holders(column) for column in named):
        names = [*COLUMNS, *VALUES, *ARRANGEMENT, *SECTIONS, "sampling"]
        state.choices.offered = {
            name: theirs[name]
            for name in (*names, *filter(is_row, theirs))
            if theirs.get(name, state.get(name)) != state.get(name)
        }


def offered(state: State) -> Question | None:
    choices = state.choices.offered
    if not choices or state.get(OFFER):
        return None
    effects = "; ".join(effect(*pair) for pair in choices.items())
    return Question(
        "chosen_for_other_files",
        f"These rows differ from those that you had open, so your choices are set aside "
        f"({effects}). Do they hold here too?",
        (
            Answer("Yes, use those choices", **{OFFER: "yes"}),
            Answer("No, start afresh", **{OFFER: "no"}),
        ),
    )


def answers_given(in_force: Mapping[str, Mapping[str, Sequence[str]]]) -> Markup:
    def row(label: str, given: Mapping[str, Sequence[str]]) -> Markup:
        effects = [effect(*pair) for pair in given.items() if pair[0] not in _SAID_BY_LABEL]
        back = button("Take back", "take-back", label, "quiet", aria_label=f"Take back: {label}")
        return tag(
            "li", tag("span", label, " ", [tag("small", f"· {one} ") for one in effects]), " ", back
        )

    rows = [row(*pair) for pair in in_force.items()]
    return join(bool(rows) and tag("div.given", tag("b", "You answered"), tag("ul", rows)))


def effect(name: str, values: Sequence[str]) -> str:
    if is_row(name):
        name, values = "value_map", [f"{name}={value}" for value in values]
    if name == "value_map" and values:
        pairs = (entry.rpartition("=") for entry in values)
        return "; ".join(f"{shorten(a).replace(':', ' ', 1)} → {b or 'blank'}" for a, _, b in pairs)
    if name == "pass_label":
        values = list(map(wording.pass_label, values))
    keyword = OPTIONS.get(name)
    said = shorten(", ".join(values)) or "none"
    return f"{keyword.label if keyword else name.capitalize()}: {said}"
