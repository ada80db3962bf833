"""Documents that lack the chosen list, among others of their kind that have it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from judge_calibrator.read import Table
from judge_calibrator.read.derived import taken
from judge_calibrator.spellings import quote


def without_stand_ins(tables: Sequence[Table]) -> list[Table]:
    """Such a file brings no rows and is counted. Its other lists, or its fields, are no items."""
    chosen = [table for table in tables if table.records and table.nesting.wrapped]
    if not chosen:
        return list(tables)
    path = chosen[0].records or ""
    beside = {name for table in chosen for name in (*table.lists, *table.nesting.inherited)}
    beside -= {name for name in beside if path.startswith(f"{name}.")}
    empty = taken(chosen[0], np.empty(0, np.intp))
    unreadable = {f"{quote(path)} is empty or missing": np.ones(1, np.int32)}

    def is_of_their_kind(table: Table) -> bool:
        if table.nesting.wrapped:
            return bool(table.lists) and beside.issuperset(table.lists)
        is_one_record = len(table.row_numbers) == 1
        return is_one_record and (path in table.columns or beside.issuperset(table.columns))

    return [
        replace(empty, name=table.name, unreadable=unreadable)
        if not table.records and is_of_their_kind(table)
        else table
        for table in tables
    ]
