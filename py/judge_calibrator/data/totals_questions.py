"""What must be settled before rows can stand for many items."""

import numpy as np

from judge_calibrator.answers import Answer
from judge_calibrator.data import cues
from judge_calibrator.data.arrange.where import LEFT_OUT
from judge_calibrator.data.cells import Cells
from judge_calibrator.data.codes import Codes
from judge_calibrator.data.copies import RELATED_ROWS
from judge_calibrator.data.counts import blank_cells, first_place
from judge_calibrator.data.keys import exact_key
from judge_calibrator.data.subtotals import counted_again
from judge_calibrator.figures import Question
from judge_calibrator.read.no_items import NO_ITEMS
from judge_calibrator.spellings import quote

BLANK_COUNTS, LOST_TOTALS, SUBTOTALS = "blank_counts", "lost_totals", "subtotals"


class TotalsQuestions:
    def __init__(self, cells: Cells, home: Codes) -> None:
        self._cells, self._home = cells, home

    def of_rows(self) -> Question | None:
        confirmed = self._cells.roles.confirm
        checks = {LOST_TOTALS: self._lost, BLANK_COUNTS: self._blank, SUBTOTALS: self._twice}
        found = (check() for code, check in checks.items() if code not in confirmed)
        return next(filter(None, found), None)

    def of_clusters(self, grouped: Codes, are_clustered: bool) -> Question | None:
        """Clusters count only if every one of these rows, of several items each, lies in one."""
        rows, roles = self._cells.rows, self._cells.roles
        independent = roles.confirming(RELATED_ROWS, "The items are independent")
        if rows.cluster:
            if not exact_key(rows, rows.cluster).empty[grouped].any():
                return None
            name = quote(rows.cluster.name)
            return Question(
                RELATED_ROWS,
                f"Some totals have no {name}, so it is not known which of their items go together, "
                f"and intervals would be too narrow. Group by {name} too. Or are all independent?",
                (Answer(independent.label, **independent, cluster=None),),
            )
        for pick in (*rows.ids, *(one for one in rows.every_column if cues.is_plain_id(one.name))):
            if not (empty := (blank_cells(rows, pick) | ~rows.within(pick.where))[grouped]).all():
                name = quote(pick.name)
                related = Answer(f"Each {name} is a cluster", cluster=pick.name)
                return Question(
                    RELATED_ROWS,
                    f"Rows that stand for several items have a value under {name}. If their items "
                    "come from one prompt, document or person, they count for less than as many "
                    "separate items. Do they?",
                    (independent,) if empty.any() else (related, independent),
                )
        if not are_clustered:
            return None
        return Question(
            RELATED_ROWS,
            "Some items share an id or a prompt, but totals do not show which of theirs do, so "
            "intervals could be too narrow. Group by that column too, and give it as the cluster; "
            "or, where only systems share it, keep one system with where. Or are all independent?",
            (independent,),
        )

    def _blank(self) -> Question | None:
        cells, rows = self._cells, self._cells.rows
        pick, blank = rows.one("count"), np.zeros(rows.size, np.bool_)
        blank[self._home] = blank_cells(rows, pick)[self._home]
        assert rows.count is not None
        for labelled in map(cells.people.filled, cells.people.codes):
            if not (rows.count[labelled] > 1).any():
                blank &= ~labelled
        if cells.ids:
            blank &= cells.ids.empty
        if not blank.any():
            return None
        return Question(
            BLANK_COUNTS,
            f"Is a row with a blank {quote(pick.name)} one item? The first is "
            f"{first_place(rows, blank)}. If it stands for more or for none, fill in the count.",
            (cells.roles.confirming(BLANK_COUNTS, "Each such row is one item"),),
        )

    def _lost(self) -> Question | None:
        rows = self._cells.rows
        for index in rows.one("count").where:
            for reason, numbers in rows.tables[index].unreadable.items():
                if reason not in (*NO_ITEMS, LEFT_OUT) and len(numbers):
                    return Question(
                        LOST_TOTALS,
                        f"Row {numbers[0]} of {rows.files[index]} was left out ({reason}), and may "
                        "stand for any number of items. Mend it: a count with commas needs quotes. "
                        "Or does it hold none?",
                        (self._cells.roles.confirming(LOST_TOTALS, "Those rows hold no items"),),
                    )
        return None

    def _twice(self) -> Question | None:
        if not (sign := counted_again(self._cells, self._home)):
            return None
        return Question(
            SUBTOTALS,
            f"Are items counted more than once? {sign} Keep one grouping of the run, with no "
            "subtotals from ROLLUP, CUBE or GROUPING SETS.",
            (self._cells.roles.confirming(SUBTOTALS, "No, each row holds other items"),),
        )
