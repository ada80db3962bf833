"""One table with the judge's verdicts and its earlier version's, wherever those were given."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from itertools import chain
from typing import Any

import numpy as np

from judge_calibrator.answers import Answer, listed
from judge_calibrator.data.arrange.matching import Match, as_versions, named
from judge_calibrator.data.arrange.versions import Versions, labels_in, versions_in
from judge_calibrator.data.cells import Cells
from judge_calibrator.data.codes import ABSENT, Codes, Mask, distinct
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.error_messages import columns_with_messages
from judge_calibrator.data.finding import files_called, find_column
from judge_calibrator.data.model import Dataset, RowNote
from judge_calibrator.data.roles import Roles
from judge_calibrator.data.subjects import marks_failed_calls
from judge_calibrator.data.vocabulary import FAILED
from judge_calibrator.document.numbers import counted
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.options import COLUMNS
from judge_calibrator.read import Column, Table
from judge_calibrator.read.cells import merge_spellings
from judge_calibrator.read.derived import Constant, free_name
from judge_calibrator.spellings import fold, listing, name_words, quote

_OF_THE_JUDGE = ("judge", "reason", "error", "swapped")
_OF_PEOPLE = ("human", "rater", "note")
_UNCHECKED = (
    "The files share no column of outputs, so nothing shows that both versions of the judge saw "
    "the same ones. If the system was run again, the labels do not hold for the revised file."
)


@frozen
class Revised:
    tables: Sequence[Table]
    """The table that took in the others stands in the place of the first of them."""
    roles: Roles
    rows_read: Mapping[str, int] = field(default_factory=dict)
    """Of the files that were taken in, as are the notes."""
    notes: Sequence[RowNote] = ()
    readings: Sequence[str] = ()
    caveats: Sequence[str] = ()
    earlier: str = ""
    """The file and the column that the earlier verdicts came from."""

    def told(self, dataset: Dataset) -> Dataset:
        return replace(
            dataset,
            rows_read={**dataset.rows_read, **self.rows_read},
            notes=(*self.notes, *dataset.notes),
            readings=(*self.readings, *dataset.readings),
            caveats=(*self.caveats, *dataset.caveats),
            columns={**dataset.columns, "before": [self.earlier]}
            if self.earlier
            else dataset.columns,
        )


def revised(tables: Sequence[Table], roles: Roles, is_drawn: bool) -> Revised:
    """Afterwards `before` is at most one column, beside the judge's."""
    if not (found := versions_in(tables, roles, is_drawn)):
        return _by_criterion(tables, roles) if roles.before else Revised(tables, roles)
    merged = _merged(found, roles, is_drawn)
    rest = [table for at, table in enumerate(tables) if at not in found.places]
    first = min(found.places)
    return replace(merged, tables=[*rest[:first], *merged.tables, *rest[first:]])


def _merged(found: Versions, roles: Roles, is_drawn: bool) -> Revised:
    """The items are those that people labelled from, so that the labels still stand for them."""
    earlier, newest = found.earlier, found.revised
    every = [earlier, *found.others, newest]
    base = max(every, key=lambda table: labels_in(table, roles))
    is_a_sample = labels_in(base, roles) >= len(base.row_numbers) < len(newest.row_numbers)
    if is_a_sample and not is_drawn and _matched(newest, base, roles).is_used.all():
        base = newest  # The labelled file is part of the run that was judged again.
    matches = [_matched(base, table, roles) for table in every if table is not base]
    then = next(
        (m.partner for m in matches if m.theirs is earlier), np.arange(len(base.row_numbers))
    )
    then = np.where(_failed_calls(earlier, found.column, roles)[then], ABSENT, then)
    before, added = free_name("earlier verdict", *every), _added(matches, newest, roles)
    table = base.with_columns({**added, before: _taken(earlier.columns[found.column], then)})
    said = (
        f"{quote(newest.name)} was taken as the revised judge's verdicts, to compare with those in "
        f"{quote(earlier.name)}. The items are those of {quote(base.name)}, matched by "
        f"{matches[0].by}."
    )
    notes = [note for match in matches for note in _notes(match)]
    for match in (m for m in matches if any(m.theirs is other for other in found.others)):
        notes += _note(match.theirs, match.is_used, f"{quote(newest.name)} takes its place")
    return Revised(
        [_with_setups_of(newest, table)],
        replace(roles, before=(before,), **_without_files(roles, every, table)),
        {match.theirs.name: _rows_read(match.theirs) for match in matches},
        notes,
        [said],
        [caveat for match in matches for caveat in _lacking(match)]
        + [_UNCHECKED] * (not roles.before and not all(match.outputs for match in matches)),
        f"{earlier.name}:{found.column}",
    )


def _added(matches: Sequence[Match], newest: Table, roles: Roles) -> dict[str, Column]:
    """The newest judge's columns, everyone's labels, and any column in use that we lack."""
    base = matches[0].ours
    spelled = {fold(name): name for name in base.columns}
    of_matches = [_the_judges(match.theirs, roles) for match in matches]
    judges = {*map(fold, chain(_the_judges(base, roles), *of_matches))}
    # What an earlier judge said must not pass for the revised one's.
    stale = judges & spelled.keys() - {*map(fold, newest.columns)}
    added = {spelled[name]: Constant("", len(base.row_numbers)).encode() for name in stale}
    for match, its_judges in zip(matches, of_matches, strict=True):
        table, is_newest = match.theirs, match.theirs is newest
        for name in dict.fromkeys([*its_judges, *named(table, roles, *COLUMNS)]):
            own = spelled.get(fold(name), name)
            if is_newest if fold(name) in judges else own not in (*base.columns, *added):
                added[own] = _taken(table.columns[name], match.partner)
            elif name in named(table, roles, *_OF_PEOPLE):
                ours = added.get(own) or base.columns[own]
                theirs = _taken(table.columns[name], match.partner)
                added[own] = _filled(theirs, ours) if is_newest else _filled(ours, theirs)
    return added


def _without_files(roles: Roles, versions: Sequence[Table], merged: Table) -> dict[str, Any]:
    """The roles that were given as FILE:COL for one of the versions, as plain columns."""
    found = {}
    for role in (one for one in COLUMNS if one != "before"):
        given, names = listed(getattr(roles, role)), named(merged, roles, role)
        files = (name.rpartition(":")[0] for name in given if ":" in name)
        if len(names) == len(given) and any(files_called(versions, file) for file in files):
            found[role] = tuple(names) if COLUMNS[role].unit.repeats else names[0]
    return found


def _with_setups_of(newest: Table, table: Table) -> Table:
    """An export names its judge's model and threshold, which a record keeps."""
    theirs = newest.origin or newest.drawn_from
    origin, drawn_from = (
        own and replace(own, judge_setups=theirs.judge_setups if theirs else {})
        for own in (table.origin, table.drawn_from)
    )
    return replace(table, origin=origin, drawn_from=drawn_from)


def _lacking(match: Match) -> list[str]:
    return [
        f"{quote(match.theirs.name)} has no match for {counted(len(note.row_numbers), 'row')} of "
        f"{quote(note.file)}, so that version of the judge has no verdict there."
        for note in _note(match.ours, match.partner == ABSENT, "")
    ]


def _the_judges(table: Table, roles: Roles) -> list[str]:
    errors = (name for name in table.columns if marks_failed_calls(name))
    texts = named(table, roles, "text", "response")
    remarks = (name for name in columns_with_messages(table, roles) if name not in texts)
    return [*named(table, roles, *_OF_THE_JUDGE), *errors, *remarks]


def _matched(base: Table, other: Table, roles: Roles) -> Match:
    match, both = as_versions(base, other, roles), f"{quote(base.name)} and {quote(other.name)}"
    if not match.is_possible:
        fits = len(base.row_numbers) == len(other.row_numbers)
        raise InputError(
            f"no id or text says which rows of {both} are the same item. Choose the id columns"
            + ", or say that the rows are in the same order." * fits
            + "." * (not fits),
            "id",
            [Answer("The rows are in the same order", join="position")] * fits,
        )
    if not match.is_mostly_matched:
        differ = f"differ in {listing(match.texts)}" if match.has_other_text.any() else "are apart"
        raise InputError(
            f"{both} are not one run judged twice: going by {match.by}, most of their items "
            f"{differ}. Labels hold only for the items that people read.",
            "before",
        )
    if any(map(match.differs_in_repeats, named(other, roles, "judge"))):
        row = other.row_numbers[match.is_repeat.argmax()]
        raise InputError(
            f"{quote(other.name)} has different verdicts on one item, and repeats an item in row "
            f"{row}. Keep the rows of one run of the judge.",
            "before",
        )
    return match


def _failed_calls(table: Table, column: str, roles: Roles) -> Mask:
    """With one more entry, for rows that are absent."""
    failed = np.zeros(len(table.row_numbers) + 1, np.bool_)
    error, reason = (next(iter(named(table, roles, role)), None) for role in ("error", "reason"))
    if _the_judges(table, Roles(error=error, reason=reason)):
        own = Roles(judge=(column,), error=error, reason=reason, confirm=roles.confirm)
        cells = Cells(Rows([table], own), own)
        if asked := cells.question_on_messages:  # Its reasons go no further than here.
            raise InputError(f"in {quote(table.name)}: {asked.reason}", "before", asked.answers)
        failed[:-1] = cells.judges.codes[0] == FAILED
    return failed


def _taken(column: Column, rows: Codes) -> Column:
    """Blank where the row is ABSENT."""
    codes = np.append(column.codes, len(column.values)).astype(np.int32)[rows]
    used = distinct(codes)
    values = (column.values[at] if at < len(column.values) else "" for at in used.tolist())
    return merge_spellings(np.searchsorted(used, codes).astype(np.int32), values)


def _chosen(columns: Sequence[Column], choice: Codes) -> Column:
    """For each row, the cell of the column at its `choice`."""
    starts = np.cumsum([0, *(len(column.values) for column in columns)])
    codes = np.stack([column.codes for column in columns])[choice, np.arange(len(choice))]
    values = [value for column in columns for value in column.values]
    return _taken(Column((codes + starts[choice]).astype(np.int32), values), np.arange(len(codes)))


def _filled(first: Column, second: Column) -> Column:
    return _chosen([first, second], np.array([int(not cell) for cell in first.values])[first.codes])


def _rows_read(table: Table) -> int:
    unread = sum(map(len, table.unreadable.values()))
    return (table.rows_as_saved or len(table.row_numbers)) + unread


def _notes(match: Match) -> list[RowNote]:
    table, ours, changed = match.theirs, quote(match.ours.name), match.has_other_text
    return [
        *(RowNote(table.name, why, True, rows, ()) for why, rows in table.unreadable.items()),
        *_note(table, changed, f"text differs from that in {ours}, so it is another item"),
        *_note(table, match.is_repeat, "item is in an earlier row too"),
        *_note(table, ~(match.is_used | changed | match.is_repeat), f"item is not found in {ours}"),
        *_note(match.ours, match.partner == ABSENT, f"item is not in {quote(table.name)}", False),
    ]


def _note(table: Table, rows: Mask, reason: str, left_out: bool = True) -> list[RowNote]:
    """A row that became one for each criterion is counted once."""
    numbers = table.row_numbers[: table.rows_as_saved]
    noted = numbers[rows.reshape(-1, len(numbers)).any(axis=0)]
    return [RowNote(table.name, reason, left_out, noted, ())] * bool(len(noted))


def _by_criterion(tables: Sequence[Table], roles: Roles) -> Revised:
    """Where the criteria were columns, each has a column of earlier verdicts too."""
    picks = [find_column(tables, "before", name) for name in roles.before]
    if not any(tables[at].headings for pick in picks for at in pick.where):
        return Revised(tables, roles)
    before, found = free_name("earlier verdict", *tables), list(tables)
    for at in picks[0].where:
        table, columns = tables[at], [pick.where[at] for pick in picks if at in pick.where]
        codes, criteria = table.columns[named(table, roles, "criterion")[0]]
        if len(columns) != len(criteria):
            raise InputError(f"give a column for each of {listing(criteria)}.", "before")
        places = [
            [n for n, name in enumerate(columns) if {*name_words(one)} <= {*name_words(name)}]
            for one in criteria
        ]
        is_plain = sorted(places) == [[n] for n in range(len(columns))]
        choice = np.ravel(places) if is_plain else np.arange(len(columns))
        headings = {
            (before, fold(one)): columns[n] for one, n in zip(criteria, choice, strict=True)
        }
        said = (
            f"The earlier verdicts on {quote(one)} are in {quote(headings[before, fold(one)])}."
            for one in criteria
        )
        found[at] = replace(
            table.with_columns(
                {before: _chosen([table.columns[n] for n in columns], choice[codes])}
            ),
            headings={**table.headings, **headings},
            readings=(*table.readings, *said),
        )
    return Revised(found, replace(roles, before=(before,)))
