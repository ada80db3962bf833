"""Why the judge said what it did: a column of its own, or the rest of the verdict's cell."""

import numpy as np

from judge_calibrator.data.annotators import Annotator
from judge_calibrator.data.cells import Cells
from judge_calibrator.data.codes import Codes
from judge_calibrator.data.layout import Layout
from judge_calibrator.data.model import Reasons


def reasons_of(
    judge: Annotator, cells: Cells, layout: Layout, chosen: Codes | slice
) -> Reasons | None:
    rows, known = cells.rows, cells.written.known
    if column := rows.one("reason"):
        has_it = rows.within(column.where)
        # In long form an item has a row for each judge, and the reason stands beside the verdict.
        at = np.where(has_it[judge.rows], judge.rows, layout.source(has_it)[chosen])
        return Reasons(at, lambda own: rows.cells(column, own))
    forms = (one for one, _ in cells.written.forms if one.column == judge.column.name)
    if known is None or not any(one.value and "…" in one.example for one in forms):
        return None
    from judge_calibrator.data.forms.cell import reason

    return Reasons(
        judge.rows, lambda own: [reason(cell, known) for cell in rows.cells(judge.column, own)]
    )
