"""Filled sheets, and the run with their labels put back into it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from judge_calibrator.errors import InputError
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.labelling.run import Run
from judge_calibrator.read import Column, Table
from judge_calibrator.read.cells import merge_spellings
from judge_calibrator.read.tools import DRAWN_ITEM
from judge_calibrator.spellings import fold, quote

FIELDS = ("label", "note", "second_label", "final_label", "reason")
UNSURE = "unsure"

Entry = Mapping[str, str]
"""One row of a sheet: `item`, and any of FIELDS that is filled."""


def item_column(table: Table) -> str | None:
    """The column that makes a table a sheet."""
    named = [name for name in table.columns if fold(name) in ("item", "data.item")]
    return next(
        (n for n in named if any(DRAWN_ITEM.fullmatch(fold(c)) for c in table.head[n][:20])), None
    )


def _item_names(sheet: Table) -> list[str]:
    return list(map(fold, sheet.cells(item_column(sheet) or "", range(len(sheet.row_numbers)))))


def entries(sheet: Table, record: DrawRecord) -> list[Entry]:
    if sheet.unreadable:
        reason, rows = next(iter(sheet.unreadable.items()))
        raise InputError(f"Row {rows[0]} of {quote(sheet.name)} cannot be read: {reason}.")
    every = range(len(sheet.row_numbers))
    cells = {field: sheet.cells(column, every) for field, column in _fields(sheet).items()}
    cells["item"] = _item_names(sheet)
    drawn = record.rows
    for name, row in zip(cells["item"], sheet.row_numbers.tolist(), strict=True):
        if name not in drawn:
            raise InputError(
                f"{quote(sheet.name)} belongs to another draw: its item {quote(name)}, in row "
                f"{row}, is not in this draw's record. Use the newest record of the same run."
            )
    return [{f: column[at] for f, column in cells.items() if column[at]} for at in every]


def show_run(filled: Sequence[Table], run: Run, record: DrawRecord) -> bool:
    """Whether the sheets hold most of the drawn items, each with the text that the run has."""
    drawn, seen = record.rows, set()
    for sheet in filled:
        every = range(len(sheet.row_numbers))
        names = _item_names(sheet)
        for name, cells in run.to_read([drawn[name] for name in names]).items():
            column = next((n for n in (name, f"data.{name}") if n in sheet.columns), None)
            if not column or _words(sheet.cells(column, every)) != _words(cells):
                return False
        seen.update(names)
    return 2 * len(seen) > len(drawn)


def _words(cells: Iterable[str]) -> list[list[str]]:
    """Without the apostrophe that keeps a spreadsheet from running a cell."""
    return [cell.lstrip("' ").split() for cell in cells]


def _fields(sheet: Table) -> dict[str, str]:
    """The column of each field, in our own sheet or in a labelling tool's export of it."""
    if sheet.origin and len(sheet.origin.people) == 1:
        (people,) = sheet.origin.people.values()
        raters = [name for name in people if name.startswith("rater")]
        if len(raters) > 2:
            raise InputError(f"{quote(sheet.name)} has more than two raters. Export each alone.")
        final = {"final_label" if raters else "label": n for n in people if n not in raters}
        return dict(zip(("label", "second_label"), raters, strict=False)) | final
    columns = {fold(name): name for name in sheet.columns if fold(name) in FIELDS}
    if "label" not in columns:
        raise InputError(f"{quote(sheet.name)} has no column called “label”.")
    return columns


def labelled_run(
    run: Run, record: DrawRecord, filled: Iterable[Entry]
) -> tuple[Table, dict[str, Any]]:
    """The run with columns for the labels and the strata, and the keywords to report on it."""
    votes: dict[str, list[str]] = {}
    finals: dict[str, str] = {}
    for entry in filled:
        name = entry["item"]
        votes.setdefault(name, []).append(entry.get("label", ""))
        if "second_label" in entry:
            votes[name].append(entry["second_label"])
        if (final := entry.get("final_label")) and fold(finals.setdefault(name, final)) != fold(
            final
        ):
            raise InputError(f"The sheets give item {name} two different final labels.")
    for number, batch in enumerate(record.batches, 1):
        if not any(any(votes.get(name, ())) or name in finals for name in batch.names):
            raise InputError(f"No sheet holds labels for batch {number} of this draw. Add it too.")
    drawn = record.rows
    # Whoever skips an item, or deletes its row, does so for a reason. It must still count.
    skipped = {name: UNSURE for name in drawn if not any(votes.get(name, ()))}
    raters = [
        given
        for turn in range(max(map(len, votes.values())))
        if (given := {n: said[turn] for n, said in votes.items() if said[turn:] and said[turn]})
    ]
    columns = {"sheet label": skipped | (raters[0] if len(raters) == 1 else {}) | finals}
    if len(raters) > 1:
        columns |= {f"sheet rater {number}": given for number, given in enumerate(raters, 1)}
    human, *rater_names = columns
    added = {
        title: _column(
            run.table, [drawn[name] for name in said], np.arange(len(said)), [*said.values()]
        )
        for title, said in columns.items()
    }
    keywords = {**record.columns, "human": human, "rater": rater_names, "sampling": "random"}
    if record.allocation != "uniform":
        strata = run.strata(record.allocation, record.cuts)
        added["drawn from"] = _column(run.table, run.rows, strata.codes[run.unit], strata.names)
        keywords |= {"stratum": "drawn from", "sampling": "stratified"}
    return replace(
        run.table.with_columns(added), origin=None, drawn_from=run.table.origin
    ), keywords


def _column(table: Table, rows: Any, codes: Any, values: Sequence[str]) -> Column:
    """Blank but for these rows."""
    every = np.zeros(len(table.row_numbers), np.int32)
    every[np.asarray(rows, np.intp)] = codes + 1
    return merge_spellings(every, ["", *values])
