"""Which parts of the files are read, and how their rows are arranged."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

from judge_calibrator.answers import Answer, listed
from judge_calibrator.data.finding import references
from judge_calibrator.data.headings import leaf_words
from judge_calibrator.data.subjects import shared_subject, subject_of
from judge_calibrator.errors import InputError
from judge_calibrator.options import COLUMNS, OF_SHEETS, OPTIONS, PARTS, Option
from judge_calibrator.read import Table
from judge_calibrator.read.tools import item_column
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.spellings import fold, listing
from judge_calibrator.web.controls import row, select
from judge_calibrator.web.workspace.file_cache import LABEL_COLUMNS, Loaded
from judge_calibrator.web.workspace.form import Form, in_boxes
from judge_calibrator.web.workspace.questions import effect
from judge_calibrator.web.workspace.state import State

_CRITERION = "criteria."
FILTER_BY = "filter_by"
_MOST_OFFERED = 200


def follow(state: State, loaded: Loaded, answered: Collection[str]) -> None:
    """`join` and `criteria` fill some roles. Any whose columns have come or gone are proposed."""
    implied = {role: listed(columns) for role, columns in loaded.arranged[1].items()}
    choices = state.choices
    if implied != choices.implied:
        roles = {*implied, *choices.implied}
        if "judge" in roles:
            roles |= {*LABEL_COLUMNS, "swapped", "judge_name", "rater_name"}
        proposed = in_boxes(loaded.proposal)
        if "criterion" in implied and not loaded.drawn[1]:
            # One criterion's labels would stand for them all.
            proposed = {role: own for role, own in proposed.items() if role not in LABEL_COLUMNS}
        for role in COLUMNS:
            is_freed = role in roles and not (role in answered and role not in implied)
            if is_freed or not all(map(loaded.holders, state.get(role))):
                choices.on_arrival[role] = implied.get(role) or proposed.get(role, [])
                state.put({role: choices.on_arrival[role]})
        choices.implied = implied
    state.put(implied)


def forget_unused_parts(state: State, loaded: Loaded) -> None:
    """A sheet or a list is chosen no longer once the last file that has it is gone."""
    tables = [table for file in loaded.files for table in file.tables]
    state.put({n: None for n in ("sheet", "records") if not any(getattr(t, n) for t in tables)})


def forget_other_sheets(state: State, loaded: Loaded) -> None:
    """What was answered of filled sheets does not outlast them."""
    if any(map(state.get, OF_SHEETS)):
        with suppress(InputError):
            filled = {table.name for table in loaded.as_read if item_column(table)}
            if not filled >= {entry.rpartition("=")[0] for entry in state.get("labelled_by")}:
                state.put({"labelled_by": None})
            if not filled:
                state.put({"yes_is": None})


def parts_of(recorded: Mapping[str, Any]) -> dict[str, list[str]]:
    return in_boxes({name: recorded[name] for name in PARTS if name in recorded})


def check_read_as_drawn(form: Form, recorded: Mapping[str, Any]) -> None:
    """Labels belong to the rows of the sheets or the list that they were drawn from."""
    parts = parts_of(recorded)
    if any(form.every(name) != own for name, own in parts.items()):
        said = "; ".join(effect(*pair) for pair in parts.items())
        back = Answer("Read the file as the draw did", **{n: recorded.get(n) for n in PARTS})
        raise InputError(f"The draw that is kept here has other rows ({said}).", answers=[back])


def is_criterion(name: str) -> bool:
    return name.startswith(_CRITERION)


def criteria(form: Form, name: str, entered: Sequence[str]) -> list[str]:
    """The keyword's entries, after a change to one criterion's lists. It needs its verdicts."""
    option, place = OPTIONS["criteria"], int(name.removeprefix(_CRITERION))
    entries = [*(option.parse(form.every("criteria")) or {}).items(), ("", ())]
    if place < len(entries):
        columns = tuple(filter(None, entered)) if entered[0] else ()
        others = {fold(own) for at, (own, _) in enumerate(entries) if at != place}
        entries[place] = (_name(columns, others) if columns else ""), columns
    return [option.unit.to_box(entry) for entry in entries if entry[1]]


def _name(columns: Sequence[str], taken: set[str]) -> str:
    """What the headings share, or else what the last of them says was judged."""
    headings = [column.rpartition(":")[2] for column in columns]
    name = (
        shared_subject(headings) or " ".join(subject_of(headings[-1])) or leaf_words(headings[-1])
    )
    numbered = (f"{name or 'criterion'} {number}" for number in range(2, len(taken) + 3))
    return next(one for one in (name, *numbered) if one and fold(one) not in taken)


def controls(form: Form, loaded: Loaded, is_fixed: bool) -> Markup:
    """A choice that the files call for stands in view. The rest fold away, or a draw fixes them."""
    if not loaded.files:
        return join()
    tables: Sequence[Table] = []
    with suppress(InputError):
        tables = loaded.as_read
    asked = [file.asks for file in loaded.files if file.asks]
    sheets = [name for file in loaded.files for name in file.sheets]
    lists = [path for table in tables for path in table.lists]
    lists += [path for one in asked for way in one.answers for path in listed(way.get("records"))]
    needs_list = form.one("records") or any(one.field == "records" for one in asked)
    records = bool(lists or needs_list) and _row("records", form, lists)
    drawn = in_boxes(loaded.drawn_layout or {}).get("where", [])
    is_free = loaded.drawn_layout is None
    folded = [
        not needs_list and records,
        _filter(form, tables, drawn),
        _criteria(form, references(tables))
        if is_free
        else bool(form.one("criteria")) and tag("p.note", "The criteria are those of the draw."),
        is_free
        and (len(tables) > 1 or bool(form.one("join")))
        and _choice(OPTIONS["join"], form, "By their ids"),
        _choice(OPTIONS["header"], form, "As it looks"),
    ]
    in_use = bool(drawn or form.keywords(["where", "criteria", "join", "header"]))
    summary = tag("summary", "Filter or rearrange", in_use and tag("small", " · in use"))
    return join(
        _sheets(form, sheets),
        bool(needs_list) and records,
        not is_fixed and tag("details.layout", summary, folded, data_key="layout", open=in_use),
    )


def _sheets(form: Form, sheets: Sequence[str]) -> Markup:
    chosen = set(map(fold, form.every("sheet")))
    unread = listing(dict.fromkeys(name for name in sheets if fold(name) not in chosen))
    return join(
        (len(sheets) > 1 or bool(sheets and chosen)) and _row("sheet", form, sheets),
        bool(chosen and unread) and tag("p.note", f"Not read: {unread}."),
    )


def _row(name: str, form: Form, offered: Sequence[str]) -> Markup:
    return row(OPTIONS[name], form.every(name), offered)


def _choice(option: Option, form: Form, otherwise: str) -> Markup:
    choices = [("", otherwise), *option.unit.choices.items()]
    entry = select(option.name, choices, form.one(option.name), aria_label=option.label)
    return _labelled(option.label, option.help, entry)


def _labelled(label: str, meaning: str, *lists: Markup) -> Markup:
    return tag("div.role", tag("span", label, title=meaning), tag("div.slots", lists))


def _filter(form: Form, tables: Sequence[Table], drawn: Sequence[str]) -> Markup:
    """A column is picked first, so that only its values are read. A draw's filter stays."""
    option, column = OPTIONS["where"], form.one(FILTER_BY)
    names = dict.fromkeys(name for table in tables for name in table.columns)
    held = (t.columns[column].values[:_MOST_OFFERED] for t in tables if column in t.columns)
    values = sorted({value for own in held for value in own})[:_MOST_OFFERED]
    offered = [f"{column}{sign}{value}" for sign in ("=", "!=") for value in values]
    chosen = [one for one in form.every("where") if one not in drawn]

    def conditions(first: str, value: str, more: Sequence[str]) -> Markup:
        entries = [("", first), *((one, _in_words(one)) for one in more)]
        return select("where", entries, value, aria_label=option.label)

    by = [("", "and where…" if chosen or drawn else "any row"), *((name, name) for name in names)]
    return _labelled(
        option.label,
        option.help,
        *(tag("span", _in_words(one), tag("small", " · as drawn")) for one in drawn),
        *(conditions("remove", one, [one]) for one in chosen),
        select(FILTER_BY, by, column, aria_label="Column to filter by"),
        *([conditions("is…", "", [o for o in offered if o not in chosen])] if offered else ()),
    )


def _in_words(condition: str) -> str:
    name, _, value = condition.partition("=")
    return f"{name.removesuffix('!')} is {'not ' * name.endswith('!')}{value or 'blank'}"


def _criteria(form: Form, columns: Sequence[str]) -> Markup:
    option = OPTIONS["criteria"]
    entries = [*(option.parse(form.every("criteria")) or {}).items()]

    def lists(place: int, name: str, own: Sequence[str]) -> list[Markup]:
        prompts = ["verdicts in…", "labels in…", *["+"] * len(own)]
        return [
            select(
                f"{_CRITERION}{place}",
                [
                    ("", "none" if one else prompt),
                    *((c, c) for c in dict.fromkeys([*columns, one]) if c),
                ],
                one,
                aria_label=f"{name}: {'labels' if turn else 'verdicts'}",
                class_="spare" if prompt == "+" and not one else None,
            )
            for turn, (one, prompt) in enumerate(zip([*own, ""], prompts, strict=False))
        ]

    rows = [
        _labelled(name, option.help, *lists(at, name, own))
        for at, (name, own) in enumerate(entries)
    ]
    label = "Another criterion" if entries else option.label
    return join(rows, _labelled(label, option.help, *lists(len(entries), label, ())))
