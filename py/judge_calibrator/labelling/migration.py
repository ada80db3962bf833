"""Opening a draw whose run was read differently when it was made.

Its codes cover every verdict, and its strata follow from them, so the run is read here as it was
then. A reading counts only if it gives those codes. The report reads the run afresh, within those
strata.
"""

import copy
import itertools
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.answers import listed
from judge_calibrator.data import failed_calls
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.forms import WHOLE_CELLS
from judge_calibrator.data.roles import Roles
from judge_calibrator.data.scores import NO_ANSWER
from judge_calibrator.errors import InputError
from judge_calibrator.labelling.filled import checked_names
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.labelling.run import Run
from judge_calibrator.options import COLUMNS
from judge_calibrator.read import Table
from judge_calibrator.read.cells import merge_spellings
from judge_calibrator.read.limits import Unreadable
from judge_calibrator.spellings import number_in, quote
from judge_calibrator.stats.randomness import permutation

_MOST_KINDS_OF_ERROR = 5
_TESTS_DIGEST = re.compile(r"-[0-9a-f]{16}$")


def run_of(table: Table, record: DrawRecord, filled: Sequence[Table] = ()) -> Run:
    """The run that the record was drawn from. Raises `InputError` if this is another."""
    try:
        run = Run(table, record)
        run.check(record)
    except InputError as error:
        if not record.batches or record.criteria or record.pair:
            raise
        runs = [run for then in _tables(table, record) for run in _as_released(then, record)]
        readings = (then for run in runs for then in (_imported(run) if table.origin else [run]))
        if found := next((run for run in readings if all(map(run.drew, record.batches))), None):
            return found
        if not table.origin and error.field in COLUMNS:
            whose = "The draw file chose this column. It may be another run's, or have been edited."
            raise InputError(f"{error.problem} {whose}", error.field) from None
        if not table.origin:
            raise
        # Only its codes can show that a draw was of blended verdicts.
        runs = [run for run in runs if all(name in table.columns for name in run.items.judges)]
        if found := next((run for run in runs if _sheets_prove(run, record, filled)), None):
            return found
        raise _stranded(table, record) from None
    return run


def _tables(table: Table, record: DrawRecord) -> Iterator[Table]:
    """Units and totals were items, a first item could be the header, and Python's values were
    written as they print. An export kept excluded samples, gave tests one name, and blended a
    judge's reruns.
    """
    yield table
    with suppress(Unreadable):
        # Several files stacked as one run have another name than the first.
        if table.earlier_reading and (then := table.earlier_reading()).name == table.name:
            yield from _tables(then, record)
    if not (origin := table.origin):
        return
    if origin.earlier_reading:
        yield origin.earlier_reading()
    ids = table.columns.get(origin.id)
    if ids and any(map(_TESTS_DIGEST.search, ids.values)):
        names = [_TESTS_DIGEST.sub("", name) for name in ids.values]
        yield table.with_columns({origin.id: merge_spellings(ids.codes, names)})
    if len(origin.judges) > 1 and listed(record.columns.get("judge")) == ["judge"]:
        every = range(len(table.row_numbers))
        rows = zip(*(table.cells(name, every) for name in origin.judges), strict=True)
        said = [own.pop() if len(own := set(row) - {""}) == 1 else "" for row in rows]
        yield table.with_columns({"judge": merge_spellings(np.array(every, np.int32), said)})


def _as_released(table: Table, record: DrawRecord) -> Iterator[Run]:
    """Cells were read whole. At first, every value was also a verdict, a yes passed under more
    headings, and a bar was exact.
    """
    whole = [*listed(record.columns.get("confirm")), WHOLE_CELLS]
    with suppress(InputError):
        yield Run(table, replace(record, columns={**record.columns, "confirm": whole}))
    literal = {**record.columns, "confirm": [*whole, failed_calls.CODE, NO_ANSWER["judge"]]}
    for columns in (literal, {"pass_label": "yes", **literal}):
        with suppress(InputError):
            run = Run(table, replace(record, columns=columns))
            _hold_to_bar(run, Roles.parse(**columns))
            yield run


def _hold_to_bar(run: Run, roles: Roles) -> None:
    if bar := roles.bar("judge_") or roles.bar():
        table = run.table
        column = table.columns[Rows([table], roles).judges[0].name]
        scores = np.array([number_in(cell, table.decimal_comma) for cell in column.values])
        run.passed[(run.passed == 1) & (scores[column.codes[run.rows]] < bar.score)] = 0


def _imported(run: Run) -> Iterator[Run]:
    """Some kinds of error were fails, and an assertion of weight 0 always passed."""
    errors = _kinds_of_error(run)
    for passed in (run.passed, np.where(run.passed == 0, 1, run.passed).astype(np.int8)):
        for were_fails in itertools.product((False, True), repeat=len(errors)):
            then = copy.copy(run)
            then.passed = passed.copy()
            for rows in itertools.compress(errors, were_fails):
                then.passed[rows] = 0
            yield then


def _kinds_of_error(run: Run) -> list[NDArray[np.intp]]:
    """The unscored items, by the opening words of the reason. Rarer kinds go together."""
    unscored = np.flatnonzero(run.passed < 0)
    names = [name for name in run.table.columns if name.startswith(("judge_error", "unjudged"))]
    reasons = zip(unscored, *(run.table.cells(n, run.rows[unscored]) for n in names), strict=True)
    kinds: dict[str, list[int]] = {}
    for item, *said in reasons:
        kinds.setdefault(" ".join(" ".join(said).split()[:2]), []).append(item)
    found = sorted(kinds.values(), key=len, reverse=True)
    rare = [item for kind in found[_MOST_KINDS_OF_ERROR:] for item in kind]
    return [np.array(kind, np.intp) for kind in (*found[:_MOST_KINDS_OF_ERROR], rare) if kind]


def _sheets_prove(run: Run, record: DrawRecord, filled: Sequence[Table]) -> bool:
    """A uniform draw needs no verdicts: its seed shows the run's size, and its sheets the items."""
    first = record.batches[0]
    if not np.isin(list(record.rows.values()), run.rows).all() or "text" not in record.columns:
        return False
    units = np.unique(run.unit[np.isin(run.rows, first.rows)])
    leading = permutation(len(run.unit_sizes), first.seed)[: len(units)]
    has_strata = record.allocation == "uniform" or run.drew(record.batches[-1])
    return has_strata and set(units) == set(leading) and _show_run(filled, run, record)


def _show_run(filled: Sequence[Table], run: Run, record: DrawRecord) -> bool:
    """Whether the sheets hold most of the drawn items, each with the text that the run has."""
    seen = set()
    for sheet in filled:
        every, names = range(len(sheet.row_numbers)), checked_names(sheet, record)
        for name, cells in run.to_read(record, names).items():
            column = next((n for n in (name, f"data.{name}") if n in sheet.columns), None)
            if not column or _words(sheet.cells(column, every)) != _words(cells):
                return False
        seen.update(names)
    return 2 * len(seen) > len(record.rows)


def _words(cells: Sequence[str]) -> list[list[str]]:
    """Without the apostrophe that keeps a spreadsheet from running a cell."""
    return [cell.lstrip("' ").split() for cell in cells]


def _stranded(table: Table, record: DrawRecord) -> InputError:
    cause = (
        f"This draw does not fit {quote(table.name)}. Either it belongs to another run, or an "
        "earlier release made it and read this export's rows or verdicts differently. "
    )
    by_sheets = "Its filled sheets can open it, if they still show each item's text. "
    return InputError(
        cause
        + by_sheets * (record.allocation == "uniform")
        + "The release that made the draw still reports on it. To use its labels in this one, "
        "leave out the record, delete the sheet's column “item”, and give a column of its text "
        "as the id. They are a random sample only if the draw was uniform."
    )
