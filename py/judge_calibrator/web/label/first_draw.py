"""Before the first batch: the run to draw from, read as the report reads it."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from judge_calibrator.answers import listed
from judge_calibrator.api import sample as drawing
from judge_calibrator.api.drawn import check_files, for_verdicts
from judge_calibrator.data.count_questions import NO_DRAW
from judge_calibrator.data.finding import find_column
from judge_calibrator.data.roles import Roles
from judge_calibrator.document.blocks import Sentence
from judge_calibrator.document.numbers import counted
from judge_calibrator.errors import InputError
from judge_calibrator.labelling.record import DrawRecord, rubric_of
from judge_calibrator.labelling.run import Run
from judge_calibrator.options import OPTIONS, ROLES, RUN_COLUMNS, RUN_VALUES
from judge_calibrator.read import Table
from judge_calibrator.render import html
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.spellings import listing
from judge_calibrator.web.controls import row, select
from judge_calibrator.web.files import setup
from judge_calibrator.web.label import asking, guide
from judge_calibrator.web.workspace import Workspace, questions
from judge_calibrator.web.workspace.file_cache import LABEL_COLUMNS

_FROM, _CRITERION = "draw_from", "draw_criterion"


def take_criterion(space: Workspace) -> None:
    """The report has a criterion in view under the same keyword, which must not narrow a draw."""
    request = space.request
    is_answer = request.event.action == "answer" and "only_criterion" in request.event.value
    if not space.labels.progress and (is_answer or "only_criterion" in request.edits):
        space.state.put({_CRITERION: space.state.get("only_criterion")})


def show(space: Workspace) -> None:
    reply, form, table = space.reply, space.state.form, _table(space)
    reply.shown += ["columns", "batch", "allocate"]
    implied = space.state.choices.implied
    names = dict.fromkeys(("judge", "text", *RUN_COLUMNS))
    roles = [OPTIONS[name] for name in names if name not in implied]
    files = [(run.name, run.name) for run, _ in space.own.to_draw_from]
    source = select(_FROM, files, table.name, aria_label="Draw from")
    reply.regions["roles"] = columns = join(
        len(files) > 1 and tag("div.role", tag("span", "Draw from"), source),
        setup.columns(roles, space.own.tables, form),
    )
    questions.check_judge(space.own, form)
    keywords = space.keywords()
    criteria, criterion = _criteria(space, table, keywords)
    space.state.put({"rubric": guide.edited(space, form.one("rubric"), criteria)})
    choices = [("", f"All {len(criteria)}, in one reading"), *((name, name) for name in criteria)]
    chooser = select("only_criterion", choices, criterion)
    reads, question, size = join(), join(), "The items"
    pair = join(
        bool(form.every("pair")) and row(OPTIONS["pair"], form.every("pair"), table.columns)
    )
    with suppress(InputError):  # Pressing Draw asks about it.
        record, run = _record_and_run(space)
        reads, size = guide.columns(run, record), counted(len(run.rows), "item")
        question = asking.controls(run, form)
        if run.items.sides:
            pair = row(OPTIONS["pair"], run.pair, table.columns)
        if not (run.pair or {*run.reads(record)} - {*form.every("id")}):
            blind = "Choose the item's text, or raters will have nothing to read."
            reply.regions["roles"] = join(tag("p.problem", blind), columns)
    reply.regions["guide"] = tag(
        "div",
        bool(criteria) and tag("label.field", tag("span", "Criteria to label"), chooser),
        tag("div", guide.rubric_boxes(space.state.form.one("rubric"), criteria, criterion)),
        pair,
        reads,
        question,
        data_steady=True,
    )
    lead = f"{size} of {table.name} to draw from"
    lead += f", for {listing([criterion] if criterion else criteria)}." if criteria else "."
    steps = "Check the columns, write down what makes an item pass, and press Draw."
    if held := dict.fromkeys(column for role in LABEL_COLUMNS for column in form.every(role)):
        steps += f" A draw starts afresh: its report leaves out the labels in {listing(held)}."
    plan = tag("a", "Plan it first", href="#view=plan&start=files")
    reply.regions["stage"] = join(
        space.doubts(keywords),
        html.fragment([Sentence(lead, "lead"), Sentence(steps)]),
        _changed_since(space),
        tag("p", "Not sure how many to label? ", plan, "."),
    )


def _changed_since(space: Workspace) -> Markup:
    """Whoever adds a file under the name of a kept draw's run expects that draw."""
    now = dict(file.key for file in space.own.runs)
    then = {key for one in space.labels.kept.values() if one for key in one.files}
    names = [name for name, _ in then if name in now and (name, now[name]) not in then]
    said = f"A kept draw is of another file called {listing(set(names))}. It stays as it is."
    return join(bool(names) and space.state.draw is None and tag("p.notice", said))


def record_and_run(space: Workspace) -> tuple[DrawRecord, Run]:
    table, (record, run) = _table(space), _record_and_run(space)
    check_files(next(parts for one, parts in space.own.to_draw_from if one is table), record)
    criteria, criterion = _criteria(space, table, space.keywords())
    rubric = guide.edited(space, space.state.form.one("rubric"), criteria).strip()
    if criterion:
        rubric = rubric_of(rubric, criteria, criterion)
    return replace(record, rubric=rubric), run


def _record_and_run(space: Workspace) -> tuple[DrawRecord, Run]:
    form, table, keywords = space.state.form, _table(space), space.keywords()
    own = {name: _own(table, form.every(name)) for name in ("show", "pair")}
    only = {"only_criterion": _criteria(space, table, keywords)[1]}
    record = drawing.new_record(_reading(table, keywords) | own | only | space.own.layout_of_a_run)
    return record, space.own.run_to_draw_from(table, record)


def _table(space: Workspace) -> Table:
    """The one that was picked, or else the longest that holds the judge's verdicts."""
    if space.state.form.keywords(["count"]):
        raise InputError(NO_DRAW)
    form = space.state.form
    return max(
        (table for table, _ in space.own.to_draw_from),
        key=lambda table: (
            table.name == form.one(_FROM),
            bool(_own(table, form.every("judge")[:1])),
            len(table.row_numbers),
        ),
    )


def _own(table: Table, columns: list[str]) -> list[str]:
    found = []
    for name in columns:
        with suppress(InputError):
            found.append(find_column([table], "", name).name)
    return found


def _reading(table: Table, keywords: dict[str, Any]) -> dict[str, Any]:
    """The keywords that hold for this file. The draw's labels will be a new column."""
    reading = {name: keywords.get(name) for name in RUN_VALUES}
    reading |= {role: _own(table, listed(keywords.get(role))) for role in RUN_COLUMNS}
    if any(map(keywords.get, LABEL_COLUMNS)):
        reading = for_verdicts([table], reading)
    # An export's other criteria keep their own passing labels.
    return drawing.proposal(table, Roles.parse(**reading)) if table.origin else reading


def _criteria(space: Workspace, table: Table, keywords: dict[str, Any]) -> tuple[list[str], str]:
    """Those to choose from, if there are several, and the only one to label, if any."""
    if not _own(table, listed(keywords.get("criterion"))):
        return [], ""
    roles = Roles.parse(**{name: keywords[name] for name in ROLES if name in keywords})
    names, chosen = list(space.own.dataset(roles).criteria), space.state.form.one(_CRITERION)
    return (names, chosen * (chosen in names)) if len(names) > 1 else ([], "")
