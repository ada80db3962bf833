"""What must be settled before rows can stand for many items, or be counted once each."""

import re
from functools import cached_property

import numpy as np

from judge_calibrator.answers import Answer
from judge_calibrator.data import cues
from judge_calibrator.data.arrange.where import LEFT_OUT
from judge_calibrator.data.cells import Cells
from judge_calibrator.data.codes import Codes
from judge_calibrator.data.columns import Pick, Rows
from judge_calibrator.data.copies import RELATED_ROWS
from judge_calibrator.data.counts import blank_cells, count_in, counts_in, first_place
from judge_calibrator.data.headings import leaf_words, suggests
from judge_calibrator.data.keys import exact_key
from judge_calibrator.figures import Question
from judge_calibrator.read.table import HEAD_ROWS
from judge_calibrator.spellings import quote
from judge_calibrator.stats.arrays import Floats

COUNT_COLUMN, BLANK_COUNTS, LOST_TOTALS = "count_column", "blank_counts", "lost_totals"
_THINGS = "(item|row|record|sample|example|response|verdict|trace|case|observation|ob)s?"
_COUNTS = re.compile(
    rf"n|(count|cnt)( star| 1| all| id| {_THINGS})?|freq|frequency|{_THINGS} (count|cnt)"
    rf"|(n|num|number of|total) ?{_THINGS}|total count"
)
_MAY_COUNT = re.compile(r"total|size|len|num|number|items|rows|tally|f 0|c \d|col \d|0")
"""Also what warehouses and data frames call a count that was given no name."""
NO_DRAW = "Totals have no items to draw. Draw from the rows that they count, or in the warehouse."


class CountQuestions:
    def __init__(self, cells: Cells, home: Codes) -> None:
        self._cells, self._home = cells, home

    @cached_property
    def of_rows(self) -> Question | None:
        rows, confirmed = self._cells.rows, self._cells.roles.confirm
        checks = {COUNT_COLUMN: self._unnamed}
        if rows.count is not None:
            checks = {LOST_TOTALS: self._lost, BLANK_COUNTS: self._blank}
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
            if not (empty := exact_key(rows, pick).empty[grouped]).all():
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

    def _unnamed(self) -> Question | None:
        roles = self._cells.roles
        if not (pick := _count_column(self._cells.rows)):
            return None
        name = quote(pick.name)
        return Question(
            COUNT_COLUMN,
            f"Does {name} say how many items each row stands for? No two rows are alike, as in "
            "totals that were grouped.",
            (
                Answer(f"Yes, {name} counts the items", count=pick.name),
                roles.confirming(COUNT_COLUMN, "No, each row is one item"),
            ),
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
        from judge_calibrator.read.no_items import NO_ITEMS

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


def _count_column(rows: Rows) -> Pick | None:
    """A column that has no role, yet plainly counts the items of rows that were grouped."""
    if any(table.origin for table in rows.tables):
        return None
    used = [*rows.human_side, *rows.judges, rows.swapped, *rows.ids]
    for pick in rows.columns_besides([*used, *(p for own in rows.picks.values() for p in own)]):
        heading = leaf_words(pick.name)
        is_plain = _COUNTS.fullmatch(heading)
        if not (is_plain or _MAY_COUNT.fullmatch(heading)):
            continue
        if not len(at := _some_grouped(rows, pick)):
            continue
        cells = {one.name: rows.cells(one, at) for one in rows.every_column}
        are_items = any(_is_an_items_own(name) and any(own) for name, own in cells.items())
        if (is_plain or not are_items) and len({*zip(*cells.values(), strict=True)}) == len(at):
            return pick
    return None


def _some_grouped(rows: Rows, pick: Pick) -> Codes:
    """The first rows that would stand for several items. Empty, unless these could be counts."""
    at = rows.of_tables([*pick.where])[:HEAD_ROWS]
    comma = rows.tables[min(pick.where)].decimal_comma
    counts = np.array([count_in(cell, comma) for cell in rows.cells(pick, at)])
    if (counts <= 1).all():  # The labelled rows may come first.
        at, counts = np.arange(rows.size, dtype=np.int32), counts_in(rows, pick)
    if np.isnan(counts).any() or _is_serial(counts[counts > 1]):
        return at[:0]
    return at[counts > 1][:HEAD_ROWS]


def _is_an_items_own(heading: str) -> bool:
    return cues.is_key(heading) or cues.names_a_prompt(heading) or suggests(heading, "text")


def _is_serial(numbers: Floats) -> bool:
    """Whether they leave out none from 2 up, and use each about as often: rows' or repeats' own."""
    uses = np.unique(numbers, return_counts=True)[1]
    return 1 < len(uses) == numbers.max() - 1 and uses.max() <= 1.5 * uses.min()
