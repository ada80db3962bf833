"""Which rows make up which item: files stacked or joined, in wide or long form."""

from collections.abc import Iterator, Sequence

import numpy as np

from judge_calibrator.data.account import Account
from judge_calibrator.data.arrange.where import LEFT_OUT
from judge_calibrator.data.cells import Cells
from judge_calibrator.data.codes import (
    ABSENT,
    Codes,
    Mask,
    bound,
    combine,
    first_of,
    occurrence,
    repeated,
    set_apart,
)
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.copies import same_kind, without_copies
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.keys import Key
from judge_calibrator.data.overlap import find_twins
from judge_calibrator.data.strays import check_strays, how_to_leave_out
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.spellings import fold, listing, quote

_FEW_REPEATS = 20
_FILTERED_LABELS = "filtered_labels"


@frozen
class Layout:
    home: Codes
    """Each item's own row: the first that a file of verdicts has for it."""
    item_of_row: Codes | None = None
    """ABSENT for rows left out. None where no item has a second row."""

    def source(self, filled: Mask) -> Codes:
        """For each item, a row of it under the mask: its own if possible, or if there is none."""
        if self.item_of_row is None:
            return self.home
        at = np.flatnonzero(filled & (self.item_of_row != ABSENT))
        first = first_of(self.item_of_row[at], at, len(self.home))
        return np.where(filled[self.home] | (first == ABSENT), self.home, first)

    def in_files(self, rows: Rows, pick: Pick) -> Codes:
        """For each item, a row of it in a file that has this column, if there is one."""
        return self.home if self.item_of_row is None else self.source(rows.within(pick.where))

    def rows_of(self, items: Codes) -> Codes:
        if self.item_of_row is None:
            return self.home[items]
        return np.flatnonzero(np.isin(self.item_of_row, items))


def lay_out(cells: Cells, account: Account) -> Layout:
    rows = cells.rows
    kept = without_copies(cells, account)
    check_strays(cells, kept)
    everyone = rows.holding(kept)
    founders = rows.judges[:1] or rows.human_side
    judged = [index for index in everyone if any(index in pick.where for pick in founders)]
    if not judged:
        raise InputError(f"{quote(founders[0].name)} is in no row that is kept.", founders[0].role)
    _check_filter(cells, judged)
    kinds = {tuple(index in pick.where for pick in rows.human_side) for index in judged}
    if rows.rater_name or rows.judge_name or len(judged) < len(everyone):
        return _by_key(cells, judged, kept, account)
    if not rows.judges and len(kinds) > 1:
        return _by_key(cells, judged, kept, account)
    return _stacked(cells, kept, account)


def _check_filter(cells: Cells, judged: Sequence[int]) -> None:
    """A filter that reaches only some of the items would leave labels of one part for the whole."""
    rows, problem = cells.rows, ""
    if lacking := [index for index in judged if rows.tables[index].unfiltered]:
        column = rows.tables[lacking[0]].unfiltered[0]
        problem = f"there is no column {quote(column)} in {rows.named(lacking)}, so the filter "
        if len(lacking) < len(judged):
            raise InputError(f"{problem}would reach only some items.", "where")
        problem += (
            "leaves out labels, but no items. To report on a part of the run, put that column "
            "beside the verdicts too."
        )
    elif column := next(_filtered_labels(rows), ""):
        problem = (
            f"the filter goes by what people said under {quote(column)}, so the labels that it "
            "keeps are no fair sample, and the pass rate would follow from the filter."
        )
    if problem and _FILTERED_LABELS not in cells.roles.confirm:
        stand = "The labels that are kept still stand for the whole run"
        raise InputError(problem, "where", [cells.roles.confirming(_FILTERED_LABELS, stand)])


def _filtered_labels(rows: Rows) -> Iterator[str]:
    for index, name in (place for pick in rows.human_side for place in pick.where.items()):
        if (table := rows.tables[index]).filtered_by:
            saved = [old for (new, _), old in table.headings.items() if new == name] or [name]
            yield from (column for column in saved if column in table.filtered_by)


def _stacked(cells: Cells, kept: Mask, account: Account) -> Layout:
    rows = cells.rows
    everyone, twins = rows.holding(kept), None
    if len(everyone) > 1:
        account.readings.append(f"The rows of {rows.named(everyone)} were put one after another.")
        labelled = [index for index in everyone if any(cells.filled_columns(cells.people, index))]
        if rows.judges and 0 < len(labelled) < len(everyone):
            run = sorted({*everyone} - {*labelled})
            twins = find_twins(cells, labelled, run, kept, account)
            kept[twins.in_run] = False
            cells.share_failures(twins.in_run[twins.certain], twins.labelled[twins.certain])
    home = np.arange(rows.size, dtype=np.int32)
    if not twins and kept.all():
        return Layout(home)
    home = home[kept]
    item_of_row = first_of(home, np.arange(len(home)), rows.size)
    if twins:
        item_of_row[twins.in_run[twins.certain]] = item_of_row[twins.labelled[twins.certain]]
    return Layout(home, item_of_row)


def _by_key(cells: Cells, judged: Sequence[int], distinct: Mask, account: Account) -> Layout:
    """Rows with the same id, system and criterion are one item. `judged` files found items."""
    rows = cells.rows
    everyone = rows.holding(distinct)
    joined = sorted({*everyone} - {*judged})
    _check_not_renamed(rows, judged[0], joined)
    ids = _required_ids(cells, judged, everyone)
    key = combine([ids.codes, *cells.scope])
    key = set_apart(key, ids.empty)
    kept = distinct.copy()
    for tables in same_kind(cells, distinct):
        kept[_repeats_to_leave_out(cells, tables, distinct, key, ids, account)] = False

    founders = rows.of_tables(judged, distinct)
    founders, dropped = founders[kept[founders]], founders[~kept[founders]]
    home_of_key = first_of(key[founders], founders, bound(key))
    home = founders[home_of_key[key[founders]] == founders]
    item_of_row = first_of(key[home], np.arange(len(home)), bound(key))[key]
    item_of_row[~kept] = ABSENT

    # Of a folder's files, some may have no partner. A file that is given by itself must have.
    many = [index for index in joined if "/" in rows.files[index]]
    is_filtered = any(LEFT_OUT in rows.tables[index].unreadable for index in judged)
    among = f"{'the rows kept of ' * is_filtered}{rows.named(judged)}"
    for tables in filter(None, [many, *([index] for index in sorted({*joined} - {*many}))]):
        at = rows.of_tables(tables, distinct)
        unmatched = at[kept[at] & (item_of_row[at] == ABSENT)]
        if len(at) and len(unmatched) == len(at):
            raise InputError(
                f"no id in {rows.named(tables)} is found in {among}. The first has "
                f"ids such as {_some(ids, at)}, the second {_some(ids, rows.of_tables(judged))}.",
                "id",
            )
        blank, ambiguous = ids.empty[unmatched], np.isin(key[unmatched], key[dropped])
        for mask, reason in (
            (blank, "id is blank, so the row cannot be matched"),
            (ambiguous, f"id repeats in {rows.named(judged)}, so the row cannot be matched"),
            (~blank & ~ambiguous, f"id is not found in {among}"),
        ):
            account.note(unmatched[mask], reason, ids.name_at, left_out=True)
    on = [pick.name for pick in (*rows.ids, *filter(cells.shared, (rows.system, rows.criterion)))]
    across = f" in {rows.named(everyone)}" if len(everyone) > 1 else ""
    account.readings.append(f"Rows{across} with the same {listing(on)} were taken as one item.")
    return Layout(home, item_of_row)


def _check_not_renamed(rows: Rows, judged: int, joined: Sequence[int]) -> None:
    """A part of the run whose verdicts have another heading would pass for a file of labels."""
    if not (rows.judges and any(judged in pick.where for pick in rows.human_side)):
        return
    table, verdicts = rows.tables[judged], rows.judges[0].where[judged]
    rest = {*map(fold, table.columns)} - {fold(verdicts)}
    for other in (rows.tables[index] for index in joined):
        own = [name for name in other.columns if fold(name) not in rest]
        if len(own) == 1 == len(other.columns) - len(rest):
            ours, theirs = ({*map(fold, one)} for one in (table.head[verdicts], other.head[own[0]]))
            if ours & theirs - {""}:
                raise InputError(
                    f"{quote(other.name)} is like {quote(table.name)}, but has {quote(own[0])} in "
                    f"place of {quote(verdicts)}. If both are verdicts, give them one heading. "
                    f"If not, remove that column.{how_to_leave_out(other)}",
                    "judge",
                )


def _required_ids(cells: Cells, judged: Sequence[int], everyone: Sequence[int]) -> Key:
    rows = cells.rows
    lacking = [index for index in everyone if not rows.ids or index not in rows.ids[0].where]
    lacking = sorted({*lacking} - ({*judged} & rows.one("count").where.keys()))  # Totals have none.
    if cells.ids and not lacking:
        return cells.ids
    if rows.ids:
        problem = f"{rows.named(lacking)} has no id column, so its rows cannot be matched."
    elif others := sorted({*everyone} - {*judged}):
        problem = (
            f"{rows.named(others)} has no column {listing(p.name for p in rows.judges[:1])}"
            if rows.judges
            else f"{rows.named(others)} has no labels"
        ) + f", so choose the id columns that match its rows with those of {rows.named(judged)}."
    else:
        problem = "choose the id columns that say which rows belong to the same item."
    stray = next((rows.tables[index] for index in lacking if index not in judged), None)
    raise InputError(problem + (how_to_leave_out(stray) if stray else ""), "id")


def _repeats_to_leave_out(
    cells: Cells, tables: Sequence[int], distinct: Mask, key: Codes, ids: Key, account: Account
) -> Codes:
    """In long form a repeat is settled with the other values of its item, so none is left out."""
    rows = cells.rows
    at = rows.of_tables(tables, distinct)
    names = [pick for pick in (rows.rater_name, rows.judge_name) if pick.where.keys() & tables]
    cell = combine([key[at], *(cells.group(pick).codes[at] for pick in names)])
    mask = repeated(cell)
    repeats = at[mask]
    if len(repeats) > max(_FEW_REPEATS, len(at) / 2) or (len(repeats) == len(at) > 0 and not names):
        raise InputError(
            f"{len(repeats):,} of the {len(at):,} rows of {rows.named(tables)} share their id "
            f"with another row, such as {_some(ids, repeats)}. Add the column that tells them "
            "apart: another id column, the system, the criterion, or the rater's or judge's name.",
            "id",
            see=["system", "criterion", "rater_name", "judge_name"],
        )
    if names:
        again = repeats[occurrence(cell[mask]) > 0]
        account.note(again, "item and name repeat an earlier row, and count once")
        return at[:0]
    account.note(repeats, "id repeats, so the row cannot be matched", ids.name_at, left_out=True)
    return repeats


def _some(ids: Key, at: Codes) -> str:
    return listing(list(dict.fromkeys(map(ids.name_at, at[:50].tolist())))[:3]) or "none"
