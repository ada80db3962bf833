"""The account of rows that were left out or could not be taken at face value."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from judge_calibrator.data.arrange.where import LEFT_OUT
from judge_calibrator.data.codes import Codes
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.counts import items_filtered_out
from judge_calibrator.data.model import RowNote
from judge_calibrator.figures import Question
from judge_calibrator.read import Table
from judge_calibrator.spellings import shorten

_EXAMPLES = 5
_MOST_NAMED = 3
_ROWS_SEARCHED_FOR_EXAMPLES = 200


class Account:
    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._entries: dict[tuple[int, str, bool], tuple[list[Codes], list[str]]] = {}
        self.readings = _readings(rows.tables)
        self.doubt: Question | None = None
        """About rows that were left out, and perhaps should not have been."""

    def note(
        self,
        at: Codes,
        reason: str,
        example: Callable[[int], str] | None = None,
        codes: Codes | None = None,
        *,
        left_out: bool = False,
    ) -> None:
        """Record rows of any files. `example` spells a row's fault, from its code if given."""
        for index, own, places in self._rows.by_table(at):
            found, examples = self._entries.setdefault((index, reason, left_out), ([], []))
            found.append(places)
            if example:
                faults = (at if codes is None else codes)[own[:_ROWS_SEARCHED_FOR_EXAMPLES]]
                examples += map(example, dict.fromkeys(faults.tolist()))

    def rows_read(self) -> dict[str, int]:
        return {
            file: (table.rows_as_saved or len(table.row_numbers))
            + sum(map(len, table.unreadable.values()))
            for file, table in zip(self._rows.files, self._rows.tables, strict=True)
        }

    def _items(self, index: int, reason: str) -> int | None:
        return items_filtered_out(self._rows, index) if reason == LEFT_OUT else None

    def notes(self) -> tuple[RowNote, ...]:
        """Rows left out come first."""
        notes = [
            RowNote(self._rows.files[index], reason, True, numbers, (), self._items(index, reason))
            for index, table in enumerate(self._rows.tables)
            for reason, numbers in table.unreadable.items()
        ]
        for (index, reason, left_out), (found, examples) in self._entries.items():
            table = self._rows.tables[index]
            # A row that became one for each criterion is counted once.
            numbers = table.row_numbers[: table.rows_as_saved]
            noted = np.zeros(len(numbers), np.bool_)
            noted[np.concatenate(found) % len(numbers)] = True
            shown = tuple(dict.fromkeys(map(shorten, filter(None, examples))))[:_EXAMPLES]
            note = RowNote(self._rows.files[index], reason, left_out, numbers[noted], shown)
            if (count := self._rows.count) is not None:
                own = count[self._rows.of_table(index)][: len(noted)]
                note = replace(note, items=int(own @ noted))
            notes.append(note)
        return tuple(sorted(notes, key=lambda note: not note.left_out))


def _readings(tables: Sequence[Table]) -> list[str]:
    """What is said of many files, each by its name, is said once."""
    alike: dict[str, list[str]] = {}
    for table in tables:
        for said in table.readings:
            alike.setdefault(said.removeprefix(table.name), []).append(said)
    return [
        said
        for rest, own in alike.items()
        for said in (
            [f"Each of {len(own):,} files{rest}"]
            if len(set(own)) > _MOST_NAMED
            else dict.fromkeys(own)
        )
    ]
