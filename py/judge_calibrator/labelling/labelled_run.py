"""The run with the labels of a draw put back into it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from judge_calibrator.data.model import SHARED_LABEL
from judge_calibrator.errors import InputError
from judge_calibrator.labelling import log
from judge_calibrator.labelling.batch import strata_of
from judge_calibrator.labelling.log import Cell, Said, Step
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.labelling.run import Run
from judge_calibrator.read import Column, Table
from judge_calibrator.read.cells import merge_spellings
from judge_calibrator.read.derived import free_name
from judge_calibrator.spellings import fold

_OURS = _LABEL, _NOTE, _STRATUM, _NOBODY = "sheet label", "sheet note", "drawn from", "sheet rater"


def labelled_run(
    run: Run, record: DrawRecord, steps: Sequence[Step]
) -> tuple[Table, dict[str, Any]]:
    """With columns for the labels, the notes and the strata, and the keywords to report on it."""
    said = log.said(steps)
    labelled = {item for (item, _), one in said.items() if one.has_label}
    for number, batch in enumerate(record.batches, 1):
        if labelled.isdisjoint(batch.names):
            raise InputError(f"No sheet holds labels for batch {number} of this draw. Add it too.")
    # Raters who shared out the items, and never met on one, are as one.
    voters = {rater for one in said.values() for rater in one.labels}
    have_met = any(len(one.labels) > 1 for one in said.values())
    raters = [rater for rater in log.raters(steps) if have_met and rater in voters]
    titles = {
        rater: free_name(
            f"{rater} (rater)" if fold(rater) in _OURS else rater or _NOBODY, run.table
        )
        for rater in raters
    }
    cells: dict[str, dict[int, str]] = {name: {} for name in (_LABEL, *titles.values())}
    for row, one in _by_row(run, record, said):
        # Whoever skips an item, or deletes its row, does so for a reason. It must still count.
        lone = "" if have_met and one.labels else next(iter(one.labels.values()), log.UNSURE)
        if label := one.final or lone:
            cells[_LABEL][row] = label
        for rater, vote in one.labels.items() if have_met else ():
            cells[titles[rater]][row] = vote
        if note := _note(one, have_met):
            cells.setdefault(_NOTE, {})[row] = note
    for key in run.criteria:
        for taker, giver in run.takers(key, [*record.rows.values()]).items():
            cells.setdefault(SHARED_LABEL, {})[taker] = "yes"
            for own in (cells[title] for title in (_LABEL, *titles.values())):
                own |= {taker: own[giver]} if giver in own else {}
    added = {title: _column(run.table, own) for title, own in cells.items()}
    keywords = {**record.columns, "human": _LABEL, "rater": [*titles.values()]}
    keywords |= {"sampling": "random"} | ({"note": _NOTE} if _NOTE in cells else {})
    if record.target == "this-run":
        keywords["target"] = record.target
    if record.reads or record.show or record.pair:
        keywords["show"] = [*run.reads(record), *run.pair]
    if not record.is_uniform:
        strata = strata_of(run, record)
        codes = np.zeros(len(run.table.row_numbers), np.int32)
        for criterion in run.criteria.values():
            codes[criterion.rows] = strata.codes[run.unit[criterion.item]] + 1
        added[_STRATUM] = merge_spellings(codes, ["", *strata.names])
        keywords |= {"stratum": _STRATUM, "sampling": "stratified"}
    table = replace(run.table.with_columns(added), origin=None, drawn_from=run.table.origin)
    return table, keywords


def _by_row(run: Run, record: DrawRecord, said: Mapping[Cell, Said]) -> Iterator[tuple[int, Said]]:
    """For each drawn item and criterion, in the judge's words."""
    for key, criterion in run.criteria.items():
        items = [item for item, asked in record.asked.items() if key in asked]
        rows = run.rows_under(key, [record.rows[item] for item in items])
        for item, row in zip(items, rows, strict=True):
            one = said.get((item, key)) or Said()
            if criterion.is_a_pair:
                turned = partial(criterion.as_judged, is_flipped=item in record.flipped)
                votes = {rater: turned(label) for rater, label in one.labels.items()}
                one = replace(one, labels=votes, final=turned(one.final))
                if item in record.flipped and one.notes:
                    one.notes = {r: f"{note} (B was on the left.)" for r, note in one.notes.items()}
            yield row, one


def _note(said: Said, says_whose: bool) -> str:
    notes = [f"{r}: {note}" if says_whose and r else note for r, note in said.notes.items()]
    return "\n".join([*notes, *[f"Final label: {said.reason}"] * bool(said.reason)])


def _column(table: Table, cells: Mapping[int, str]) -> Column:
    """Blank but for these rows."""
    codes = np.zeros(len(table.row_numbers), np.int32)
    codes[np.fromiter(cells, np.intp, len(cells))] = np.arange(1, len(cells) + 1)
    return merge_spellings(codes, ["", *cells.values()])
