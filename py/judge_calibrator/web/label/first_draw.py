"""Before the first batch: the run to draw from, read as the report reads it."""

from contextlib import suppress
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
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.labelling.run import Run
from judge_calibrator.options import OPTIONS, ROLES, RUN_COLUMNS, RUN_VALUES
from judge_calibrator.read import Table
from judge_calibrator.render import html
from judge_calibrator.render.markup import join, tag
from judge_calibrator.spellings import quote
from judge_calibrator.web.controls import row, select
from judge_calibrator.web.files import setup
from judge_calibrator.web.workspace import Workspace, questions
from judge_calibrator.web.workspace.file_cache import LABEL_COLUMNS

_FROM = "draw_from"


def show(space: Workspace) -> None:
    reply, form, table = space.reply, space.state.form, _table(space)
    reply.shown += ["columns", "batch", "allocate"]
    first = ("judge", "text", "show")
    implied = space.state.choices.implied
    roles = [OPTIONS[n] for n in dict.fromkeys((*first, *RUN_COLUMNS)) if n not in implied]
    files = [(run.name, run.name) for run, _ in space.own.to_draw_from]
    source = select(_FROM, files, table.name, aria_label="Draw from")
    blind = "Choose the item's text, or raters will have nothing to read."
    reply.regions["roles"] = columns = join(
        len(files) > 1 and tag("div.role", tag("span", "Draw from"), source),
        not form.keywords(["text", "show"]) and tag("p.problem", blind),
        setup.columns(roles, space.own.tables, form),
    )
    questions.check_judge(space.own, form)
    keywords = space.keywords()
    criteria, criterion = _criteria(space, table, keywords)
    if criterion:
        reply.regions["roles"] = join(
            columns, row(OPTIONS["only_criterion"], [criterion], criteria)
        )
    lead = f"{counted(len(table.row_numbers), 'row')} of {table.name} to draw from"
    lead += f", for {quote(criterion)}." if criterion else "."
    steps = "Check the columns, write down what makes an item pass, and press Draw."
    afresh = " A draw starts afresh: its report leaves out the labels that you already have."
    steps += afresh * bool(form.keywords(LABEL_COLUMNS))
    plan = tag("a", "Plan it first", href="#view=plan&start=files")
    reply.regions["stage"] = join(
        space.doubts(keywords),
        html.fragment([Sentence(lead, "lead"), Sentence(steps)]),
        tag("p", "Not sure how many to label? ", plan, "."),
    )


def record_and_run(space: Workspace) -> tuple[DrawRecord, Run]:
    form, table, keywords = space.state.form, _table(space), space.keywords()
    _, criterion = _criteria(space, table, keywords)
    own = {"show": _own(table, form.every("show")), "only_criterion": criterion}
    own |= space.own.layout_of_a_run | form.keywords(["rubric"])
    record = drawing.new_record(_reading(table, keywords) | own)
    check_files(next(parts for run, parts in space.own.to_draw_from if run is table), record)
    return record, Run(table, record)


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
    """Those to choose from, if there are several, and the one that the report shows."""
    if not _own(table, listed(keywords.get("criterion"))):
        return [], ""
    roles = Roles.parse(**{name: keywords[name] for name in ROLES if name in keywords})
    names, chosen = list(space.own.dataset(roles).criteria), space.state.form.one("only_criterion")
    return names, (chosen if chosen in names else names[0]) * (len(names) > 1)
