"""Opening a draw whose run's verdicts were read differently when it was made.

Its codes cover every verdict, and its strata follow from them, so the run is read here as it was
then. The report reads it afresh, within those strata.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from judge_calibrator.analysis.draw.record import DrawRecord
from judge_calibrator.analysis.draw.run import Run
from judge_calibrator.answers import listed
from judge_calibrator.errors import InputError
from judge_calibrator.items import Roles, failed_calls
from judge_calibrator.items.columns import Rows
from judge_calibrator.items.scores import NO_ANSWER
from judge_calibrator.items.spellings import number_in
from judge_calibrator.read import Table


def run_of(table: Table, record: DrawRecord) -> Run:
    """The run that the record was drawn from. Raises `InputError` if this is another."""
    try:
        run = Run(table, record)
        run.check(record)
    except InputError:
        for run in _as_first_released(table, record) if record.batches else ():
            with suppress(InputError):
                run.check(record)
                return run
        raise
    return run


def _as_first_released(table: Table, record: DrawRecord) -> Iterator[Run]:
    """Every value was a verdict, a yes passed under more headings, and a bar was exact."""
    confirmed = [*listed(record.columns.get("confirm")), failed_calls.CODE, NO_ANSWER["judge"]]
    literal = {**record.columns, "confirm": confirmed}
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
