"""Finding the rows of a run file that are a labelled file's items over again."""

from collections.abc import Sequence

import numpy as np

from judge_calibrator.data.account import Account
from judge_calibrator.data.cells import Cells
from judge_calibrator.data.codes import Codes, Mask, combine, occurrence, repeated
from judge_calibrator.data.counts import are_grouped
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.headings import names_an_item
from judge_calibrator.data.keys import exact_key
from judge_calibrator.data.vocabulary import BLANK
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.spellings import listing, quote

_HARMLESS_OVERLAP = 0.1
"""Up to this share of the run, counting the labelled items in it hardly moves the answer."""


@frozen
class Twins:
    labelled: Codes
    in_run: Codes
    certain: Mask
    """Where an id shows the two rows to be one item, so that each may fill the other's gaps."""


def find_twins(
    cells: Cells, labelled: Sequence[int], run: Sequence[int], kept: Mask, account: Account
) -> Twins:
    rows = cells.rows
    if are_grouped(rows):  # Then it goes by the counts, once the rows are laid out.
        nobody = np.empty(0, np.intp)
        return Twins(nobody, nobody, np.empty(0, np.bool_))
    ours, theirs = rows.of_tables(labelled, kept), rows.of_tables(run, kept)
    verdict = cells.judges.gist(cells.judges.codes[0])
    scope = cells.scope
    source, target = rows.named(labelled), rows.named(run)
    ids = cells.ids if rows.ids and len(rows.ids[0].where) == len(rows.tables) else None
    picks = rows.ids if ids else _stand_in_ids(cells)
    if not picks:
        alike = combine([verdict, *scope, *cells.shared(rows.stratum, *rows.slices)])
        sizes = len(ours), len(theirs)
        return _by_count(_pair(ours, theirs, alike), sizes, rows.overlap, account)

    keys = [ids] if ids else [exact_key(rows, pick) for pick in picks]
    item = combine([*(key.codes for key in keys), *scope])
    theirs = theirs[np.isin(item[theirs], item[ours])]
    # Where an id repeats, the row with the same verdict is the likeliest twin.
    same = _pair(ours, theirs, item, verdict)
    rest = _pair(np.setdiff1d(ours, same[0]), np.setdiff1d(theirs, same[1]), item)
    mine, twin = np.concatenate([same[0], rest[0]]), np.concatenate([same[1], rest[1]])
    certain = np.zeros(len(mine), np.bool_)
    if ids:
        unique = np.concatenate([ours[~repeated(item[ours])], theirs[~repeated(item[theirs])]])
        certain = np.isin(mine, unique) & np.isin(twin, unique) & ~ids.empty[mine]
        _check_verdicts(cells, verdict[mine[certain]], verdict[twin[certain]], run[0])
    account.note(twin, f"item is counted in {source}", keys[0].name_at, left_out=True)
    account.readings.append(
        f"Going by {listing(pick.name for pick in picks)}, {len(twin):,} of the {len(ours):,} "
        f"rows of {source} are in {target} too. Each item is counted once."
    )
    return Twins(mine, twin, certain)


def _stand_in_ids(cells: Cells) -> list[Pick]:
    """Without a chosen id: columns of every file that are called one, else the text."""
    rows = cells.rows
    own = (name for name in rows.tables[0].columns if name not in rows.tables[0].nesting.derived)
    picks = [rows.find("id", name) for name in own if names_an_item(name)]
    in_all = [pick for pick in (*picks, rows.text) if len(pick.where) == len(rows.tables)]
    return [pick for pick in in_all if pick.role == "id"] or in_all


def _pair(ours: Codes, theirs: Codes, *columns: Codes) -> tuple[Codes, Codes]:
    """Rows that are alike in these columns, paired one to one in order."""
    both = np.concatenate([ours, theirs])
    alike = combine([column[both] for column in columns])
    turn = np.concatenate([occurrence(alike[: len(ours)]), occurrence(alike[len(ours) :])])
    tag = alike.astype(np.int64) * len(both) + turn
    _, mine, twin = np.intersect1d(tag[: len(ours)], tag[len(ours) :], True, return_indices=True)
    return ours[mine], theirs[twin]


def _by_count(
    pairs: tuple[Codes, Codes], sizes: tuple[int, int], overlap: bool | None, account: Account
) -> Twins:
    """With nothing to tell items apart, only the user knows whether the run holds them."""
    (mine, twin), (labelled, run) = pairs, sizes
    could_hold = len(mine) == labelled
    if overlap and not could_hold:
        raise InputError("the run has too few rows like the labelled ones to hold them.", "overlap")
    if overlap is None and could_hold and labelled > _HARMLESS_OVERLAP * run:
        raise InputError(
            "the files share no id. Does the run hold the labelled items too? Say yes or no, "
            "or give an id column.",
            "overlap",
        )
    if overlap:
        account.note(twin, "stands for a labelled item with the same verdict", left_out=True)
    else:
        mine, twin = mine[:0], twin[:0]
        account.readings.append(
            "The files share no id, so the run was taken to exclude the labelled items. If it "
            "holds them, give an id column or set the overlap."
        )
    return Twins(mine, twin, np.zeros(len(mine), np.bool_))


def _check_verdicts(cells: Cells, ours: Codes, theirs: Codes, run: int) -> None:
    """Many different verdicts mean other items, another judge, or a column of human labels."""
    differing = np.count_nonzero((ours != theirs) & (ours != BLANK) & (theirs != BLANK))
    if differing > max(2, 0.05 * len(ours)):
        rows = cells.rows
        column = rows.judges[0].where[run]
        raise InputError(
            f"{quote(column)} differs between the files for {differing:,} of the {len(ours):,} "
            f"ids that they share. If these are the same items, say whose verdicts to use, as "
            f"in {rows.files[run]}:{column}. If not, give them different ids.",
            "judge",
        )
