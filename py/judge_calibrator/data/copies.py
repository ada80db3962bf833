"""Rows and files that say again what others have said, and so add no items and no labels."""

import math
from collections.abc import Sequence
from itertools import chain, combinations

import numpy as np

from judge_calibrator.answers import Answer
from judge_calibrator.data import cues
from judge_calibrator.data.account import Account
from judge_calibrator.data.cells import Cells
from judge_calibrator.data.codes import (
    Codes,
    Mask,
    bound,
    combine,
    distinct,
    first_of,
    of_items,
    repeated,
)
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.headings import names_a_source
from judge_calibrator.data.keys import Key, exact_key, meant_codes
from judge_calibrator.data.roles import Roles
from judge_calibrator.data.vocabulary import BLANK
from judge_calibrator.figures import Question
from judge_calibrator.read.table import Table
from judge_calibrator.spellings import fold, quote

RELATED_ROWS = "related_rows"
"""Confirming this says that rows which look like copies or clusters are independent."""
COPIED_ROW = "row is a copy of another"
_COPIED_RATER = "copied_rater"
_COPIED_ROWS = "copied_rows"
_SEPARATE_ANSWERS = "separate_answers"
_COINCIDENCE = 1e-3
_STRAY_SHARE = 0.05
_ODD_SHARE = 0.001
_PROBED_IDS = 100
_MOST_TRIED = 4


class Assumption(str):
    """A reading of the rows that confirming `RELATED_ROWS` would undo."""

    __slots__ = ()


def without_copies(cells: Cells, account: Account) -> Mask:
    """The rows to keep. The others go in the account."""
    rows = cells.rows
    kept = np.ones(rows.size, np.bool_)
    if RELATED_ROWS in cells.roles.confirm:
        return kept
    for kind in same_kind(cells, kept):
        fullest_first = sorted(kind, key=lambda index: -len(rows.tables[index].columns))
        copied = _copied_files(rows, fullest_first, [*cells.judges.codes, *cells.people.codes])
        for index, original in copied.items():
            kept[rows.of_table(index)] = False
            table = rows.tables[index]
            # An export's record may make several rows, and is counted once. Elements count each.
            own = rows.of_tables([index]) if table.nesting.parents else table.row_numbers
            firsts = np.unique(own, return_index=True)[1]
            reason = f"the file is a copy of {rows.files[original]}"
            account.note(firsts + rows.starts[index], reason, left_out=True)
        originals = [index for index in fullest_first if index not in copied]
        if ids := item_ids(cells, originals):
            copies = _copied_rows(cells, sorted(originals), *ids)
            doubt = _equal_answers(cells, originals, copies, *ids)
            if doubt and _SEPARATE_ANSWERS in cells.roles.confirm:
                continue
            kept[copies] = False
            account.note(copies, COPIED_ROW, ids[1].name_at, left_out=True)
            account.doubt = account.doubt or doubt
    if not kept.all():
        account.readings.append(
            Assumption(
                f"Copies were counted once. If they are other items, confirm {RELATED_ROWS}."
            )
        )
    return kept


def same_kind(cells: Cells, kept: Mask) -> list[list[int]]:
    """Files that fill the same columns, and so continue each other."""
    kinds: dict[tuple[bool, ...], list[int]] = {}
    for index in cells.rows.holding(kept):
        kind = cells.filled_columns(cells.people, index) + cells.filled_columns(cells.judges, index)
        kinds.setdefault(kind, []).append(index)
    return list(kinds.values())


def copied_rater(rows: Rows, roles: Roles) -> Question | None:
    """Two raters whose files are the same may be one rater's file twice."""
    if _COPIED_RATER in roles.confirm or rows.rater_name:
        return None
    alone = [(min(pick.where), pick) for pick in rows.raters if len(pick.where) == 1]
    for (one, first), (other, second) in combinations(alone, 2):
        same_column = one != other and fold(first.where[one]) == fold(second.where[other])
        if same_column and _same_rows(rows, one, other, []):
            rest = [name for name in roles.rater if rows.find("rater", name).where != second.where]
            return Question(
                _COPIED_RATER,
                f"{quote(rows.files[other])} holds just what {quote(rows.files[one])} does. Is it "
                "a second rater's work?",
                (
                    Answer("No, it is a copy", rater=rest),
                    roles.confirming(_COPIED_RATER, "Yes, they agree on every item"),
                ),
            )
    return None


def without_copied_files(tables: Sequence[Table]) -> tuple[list[Table], list[Table]]:
    """The files that differ, and those that hold the same rows in the same columns as one."""
    copied: dict[int, int] = {}
    if len(tables) > 1:
        rows = Rows(tables, Roles(judge=(next(iter(tables[0].columns)),)))
        shapes = [frozenset(map(fold, table.columns)) for table in tables]
        copied = _copied_files(rows, [at for at, one in enumerate(shapes) if one == shapes[0]], [])
    return [t for at, t in enumerate(tables) if at not in copied], [tables[at] for at in copied]


def _copied_files(rows: Rows, tables: Sequence[int], said: Sequence[Codes]) -> dict[int, int]:
    """Each file that holds an earlier one's rows, with that one."""
    pairs = len(tables) * (len(tables) - 1) // 2
    copied = {}
    for alike in _look_alikes(rows, tables, said):
        originals: list[int] = []
        for index in alike:
            if len(originals) == _MOST_TRIED:
                break  # These are too short to tell from chance, and so are the rest.
            same = (one for one in originals if _same_rows(rows, one, index, said, pairs))
            if (original := next(same, None)) is None:
                originals.append(index)
            else:
                copied[index] = original
    return copied


def _look_alikes(rows: Rows, tables: Sequence[int], said: Sequence[Codes]) -> list[list[int]]:
    """Sets of files whose columns hold the same values, so that no other pairs need comparing."""
    if len(tables) <= _MOST_TRIED:
        return [[*tables]]
    shared = sorted(compared(rows, tables), key=lambda pick: cell_width(rows, pick))
    sets = [[*tables]]
    alike: Codes = np.zeros(rows.size, np.int32)
    for codes in chain([alike], said, (meant_codes(rows, pick) for pick in shared)):
        alike = combine([alike, codes])
        found: dict[bytes, list[int]] = {}
        for index in chain.from_iterable(sets):
            found.setdefault(np.sort(alike[rows.of_table(index)]).tobytes(), []).append(index)
        if not (sets := [own for own in found.values() if len(own) > 1]):
            break
    return sets


def _same_rows(rows: Rows, one: int, other: int, said: Sequence[Codes], pairs: int = 1) -> bool:
    """Whether two files hold the same rows, in any order, beyond chance among so many pairs."""
    size = len(rows.tables[one].row_numbers)
    if size != len(rows.tables[other].row_numbers):
        return False
    at = rows.of_tables([one, other])
    alike = np.zeros(len(at), np.int32)

    def still_match(codes: Codes) -> bool:
        alike[:] = combine([alike, codes[at]])
        return np.array_equal(np.bincount(alike[:size]), np.bincount(alike[size:]))

    shared = sorted(compared(rows, [one, other]), key=lambda pick: cell_width(rows, pick))
    if not (all(map(still_match, said)) and all(still_match(meant_codes(rows, p)) for p in shared)):
        return False
    weights = None if rows.count is None else rows.count[at[:size]]
    are_totals = weights is not None and weights.max() > 1
    if are_totals and pairs == 1 and "/" not in rows.files[one]:
        return True  # Totals of different items hardly ever come out the same.
    if said and _around(rows.tables[one]) != _around(rows.tables[other]):
        alike[:] = combine(said)[at]  # Two tasks may well share the rest, such as their rubric.
    counts = np.bincount(alike[:size], weights).astype(np.float64)
    counts = counts[counts > 0]
    is_in_order = np.array_equal(alike[:size], alike[size:])
    if is_in_order and rows.tables[one].name == rows.tables[other].name:
        return True
    if is_in_order and not are_totals:
        log_chance = float(counts @ np.log(counts / size))
    else:
        # Of two multinomial draws giving the same counts.
        spreads = np.log(4 * math.pi * counts).sum()
        log_chance = (math.log(4 * math.pi * counts.sum()) - float(spreads)) / 2
    return log_chance < math.log(_COINCIDENCE / pairs)


def _around(table: Table) -> list[str]:
    """What a document says beside its list."""
    fields = sorted(name for name in table.nesting.inherited if name in table.nesting.derived)
    return [table.cells(name, [0])[0] for name in fields if table.nesting.wrapped]


def compared(rows: Rows, tables: Sequence[int]) -> list[Pick]:
    """The columns that all these files have, less any that only count a file's rows."""
    ids = {fold(pick.where.get(index, "")) for pick in rows.ids for index in tables}
    return [
        Pick(pick.role, pick.name, {index: pick.where[index] for index in tables})
        for pick in rows.every_column
        if pick.where.keys() >= set(tables)
        and (fold(pick.name) in ids or not cues.counts_rows(pick.name))
    ]


def cell_width(rows: Rows, pick: Pick) -> int:
    index, name = next(iter(pick.where.items()))
    return max(map(len, rows.tables[index].head[name]), default=0)


def item_ids(cells: Cells, tables: Sequence[int]) -> tuple[Pick, Key] | None:
    """What says that two equal rows are one item. A tool's export holds what the tool counted."""
    rows = cells.rows
    if any(rows.tables[index].origin for index in tables):
        return None
    unnamed = [pick for pick in rows.every_column if cues.is_plain_id(pick.name)]
    for pick in rows.ids[:1] or sorted(unnamed, key=lambda pick: names_a_source(pick.name)):
        if pick.where.keys() >= set(tables) and pick.where != rows.cluster.where:
            return pick, cells.ids or exact_key(rows, pick)
    return None


def _copied_rows(cells: Cells, tables: Sequence[int], pick: Pick, ids: Key) -> Codes:
    """Rows that nothing tells from another, and that add no verdict or label to it.

    Repeats of a prompt can be equal by chance, and leaving those out would bias the rate. They give
    themselves away: others of them differ in their verdicts or labels, and in nothing else.
    """
    rows = cells.rows
    every = rows.of_tables(tables)
    if any(name in rows.tables[index].nesting.derived for index, name in pick.where.items()):
        return every[:0]  # A document's id says nothing of which of its elements are the same.
    if rows.count is not None:
        # Grouping makes rows equal, so only an item's own id shows a copy.
        every = every[(rows.count[every] == 1) & (not names_a_source(pick.name))]
    at, item = _indistinguishable(cells, tables, every, ids)
    if not len(at):
        return at
    verdicts = [cells.judges.gist(codes[at]) for codes in cells.judges.codes]
    labels = [cells.people.gist(codes[at]) for codes in cells.people.codes]
    filled = sum((label != BLANK for label in labels), np.zeros(len(at), np.int16))
    fullest = np.argsort(-filled, kind="stable")
    original = first_of(item[fullest], fullest, bound(item))[item]
    differences = [verdict != verdict[original] for verdict in verdicts]
    differences += [(label != label[original]) & (label != BLANK) for label in labels]
    conflicts = distinct(item[np.logical_or.reduce(differences)])
    copies = at[(original != np.arange(len(at))) & ~np.isin(item, conflicts)]
    are_strays = 4 * len(conflicts) <= len(copies) <= _STRAY_SHARE * len(every)
    if len(conflicts) and not are_strays:
        return at[:0]
    if names_a_source(pick.name) and np.bincount(item).max() > 2:
        return at[:0]
    # Among a question's answers, the odd pair is equal because two systems said the same.
    is_odd_pair = len(copies) <= _ODD_SHARE * len(every)
    is_shared = is_odd_pair and repeated(_item_codes(cells, ids, every)).mean() > 0.5
    return at[:0] if is_shared else copies


def _equal_answers(
    cells: Cells, tables: Sequence[int], copies: Codes, pick: Pick, ids: Key
) -> Question | None:
    """Among a question's different answers, two systems may both say "I do not know"."""
    if not (len(copies) and names_a_source(pick.name)) or _COPIED_ROWS in cells.roles.confirm:
        return None
    rows = cells.rows
    every = rows.of_tables(tables)
    every = every[~ids.empty[every]]
    speakers = (exact_key(rows, one).codes for one in (rows.judge_name, rows.rater_name) if one)
    items = combine([_item_codes(cells, ids, every), *(codes[every] for codes in speakers)])
    if len(items) - len(distinct(items)) < 2 * len(copies):
        return None
    name = quote(pick.name)
    return Question(
        _COPIED_ROWS,
        f"{name} repeats on rows that differ, and on {len(copies):,} that equal another row. Are "
        "those separate answers that came out the same, or copies?",
        (
            cells.roles.confirming(_SEPARATE_ANSWERS, "Separate answers: keep them"),
            cells.roles.confirming(_COPIED_ROWS, "Copies: count each once"),
        ),
    )


def _item_codes(cells: Cells, ids: Key, at: Codes) -> Codes:
    return combine([of_items(codes, at) for codes in (ids.codes, *cells.scope)])


def _indistinguishable(
    cells: Cells, tables: Sequence[int], at: Codes, ids: Key
) -> tuple[Codes, Codes]:
    """The rows that equal another in all but verdicts and labels, and a code for each such set."""
    rows = cells.rows
    item = _item_codes(cells, ids, at)
    if (again := repeated(item)).any():
        again &= ~ids.empty[at]
    at, item = at[again], item[again]
    if not len(at):
        return at, item
    read = [pick.where.items() for pick in (*rows.ids, *cells.people.picks, *cells.judges.picks)]
    others = [
        pick
        for pick in compared(rows, tables)
        if not any(pick.where.items() & where for where in read)
    ]
    probed = np.flatnonzero(np.isin(item, item[:_PROBED_IDS]))[: 10 * _PROBED_IDS]

    def cost(pick: Pick) -> tuple[int, int]:
        told_apart = set(zip(item[probed].tolist(), rows.cells(pick, at[probed]), strict=True))
        return -len(told_apart), cell_width(rows, pick)

    # Nearly always the first column tells them all apart, and no other is read.
    for pick in sorted(others, key=cost):
        item = combine([item, meant_codes(rows, pick)[at]])
        again = repeated(item)
        at, item = at[again], item[again]
        if not len(at):
            break
    return at, item
