"""What else the files say of every item, for checking how the labels were drawn."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.data import cues
from judge_calibrator.data.codes import ABSENT, Codes
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.headings import names_an_item
from judge_calibrator.data.keys import group_key
from judge_calibrator.data.traits import Trait, trait_of
from judge_calibrator.data.vocabulary import MAX_CLASSES
from judge_calibrator.frozen import frozen


class Columns:
    """The columns that neither define the design nor, by their headings, record the labelling."""

    def __init__(self, rows: Rows, home: Codes, item_of_row: Codes | None) -> None:
        self.rows, self.home, self.item_of_row = rows, home, item_of_row
        self._sources: dict[tuple[int, ...], Codes] = {}

    @cached_property
    def picks(self) -> dict[str, Pick]:
        rows = self.rows
        design = [rows.system, rows.stratum, rows.criterion, rows.cluster, rows.split, rows.probe]
        names = [rows.rater_name, rows.judge_name, *rows.ids, rows.one("count")]
        said = [*rows.human_side, *rows.picks["note"]]
        return {
            pick.name: pick
            for pick in rows.columns_besides([*design, *names, *said])
            if not (cues.records_labelling(pick.name) or names_an_item(pick.name))
        }

    def source(self, pick: Pick) -> Codes:
        """Each item's row for this column, or ABSENT.

        The run's own row comes first, as a labelled copy may have been cut short or reworded.
        """
        rows, files = self.rows, tuple(pick.where)
        if len(rows.tables) == 1:
            return self.home
        if files not in self._sources:
            source = np.where(rows.within(files)[self.home], self.home, ABSENT)
            judged = rows.judges[0].where if rows.judges else {}
            ranks = {
                index: (index in judged, len(rows.tables[index].row_numbers)) for index in files
            }
            if (item_of_row := self.item_of_row) is not None:
                for index in sorted(files, key=ranks.__getitem__):
                    at = rows.of_tables([index], item_of_row != ABSENT)[::-1]
                    source[item_of_row[at]] = at
            self._sources[files] = source
        return self._sources[files]


@frozen
class Background:
    """Cells are read only for the items asked about, so a long or wide file costs little."""

    columns: Columns
    items: Codes

    def take(self, chosen: NDArray[Any] | slice) -> Self:
        return replace(self, items=self.items[chosen])

    @property
    def names(self) -> Sequence[str]:
        return list(self.columns.picks)

    def trait(self, name: str, at: Codes) -> Trait | None:
        """None where the column tells these items apart by their place alone, if at all."""
        rows, pick = self.columns.rows, self.columns.picks[name]
        source = self.columns.source(pick)[self.items[at]]
        is_judges = cues.is_a_judges(name) or self._is_among(pick, rows.judge_side)
        is_length = self._is_among(pick, rows.lengths)
        comma = any(rows.tables[index].decimal_comma for index in pick.where)
        has_role = is_judges or is_length or self._is_among(pick, rows.slices)
        cells = rows.cells(pick, source)
        found = trait_of(name, cells, comma, has_role)
        if found is None:
            return None
        # A judge may have been run on some items only, such as the labelled ones.
        holds_verdicts = is_judges or ("" in cells and self._are_verdicts(set(cells) - {""}, at))
        unknown = (source == ABSENT) | (found.codes == found.blank) & (holds_verdicts or is_length)
        return replace(found, codes=np.where(unknown, ABSENT, found.codes))

    def places(self, at: Codes) -> tuple[Codes, Codes]:
        """The file of each of these items, and its row there."""
        starts, home = self.columns.rows.starts, self.columns.home[self.items[at]]
        file = np.searchsorted(starts, home, "right") - 1
        return file, home - starts[file]

    def groups(self, name: str) -> NDArray[np.int32]:
        """Every item's group, as if the column were the stratum. Raises if they are too many."""
        pick = replace(self.columns.picks[name], role="stratum")
        codes = group_key(self.columns.rows, pick).codes
        source = self.columns.source(pick)[self.items]
        return np.where(source == ABSENT, 0, codes[source] + 1).astype(np.int32)

    def _are_verdicts(self, spelled: set[str], at: Codes) -> bool:
        rows = self.columns.rows
        if not (rows.judges and 1 < len(spelled) <= MAX_CLASSES):
            return False
        return spelled <= set(rows.cells(rows.judges[0], self.columns.home[self.items[at]]))

    @staticmethod
    def _is_among(pick: Pick, others: Sequence[Pick]) -> bool:
        return any(pick.where.items() & other.where.items() for other in others)
