"""Labels on items that were picked for a reason, such as complaints, beside a random sample.

Picked items that all have a label are a take-all stratum, which stands only for itself. The random
sample then stands for all the rest.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from judge_calibrator.data.background import Background
from judge_calibrator.data.codes import ABSENT, combine
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.headings import leaf_words, plain_words
from judge_calibrator.data.keys import Key, group_key, id_key
from judge_calibrator.data.model import Groups, Items
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.spellings import fold, listing, quote
from judge_calibrator.stats.arrays import Codes, Flags

FILE = "file"
_FROM_USERS = (
    r"complain\w*|thumbs? ?down|down ?vot\w*|escalat\w*|(user|customer) (flag|report)\w*"
    r"|negative feedback"
)
_FROM_ANYONE = r"flag(ged)?|reported"
"""A rater may have set these while labelling."""
_PICKED = rf"\b({_FROM_USERS}|{_FROM_ANYONE}|(hand ?)?picked|incidents?)\b"
_RANDOM = r"\b(random(ly)?|uniform)\b|^(sampled?|audit|spot check)$"
_YES = ("1", "1.0", "yes", "y", "true", "x")
_LABELS_READ, _MOST_VALUES, _LONGEST_VALUE = 300, 12, 40


@frozen
class Mark:
    """What seems to say that some items were picked."""

    column: str
    values: tuple[str, ...]
    marked: Flags
    sampled: tuple[str, ...] = ()
    """The values that say of other items that they were drawn at random."""
    may_be_a_raters: bool = False

    @property
    def keyword(self) -> str:
        return f"{self.column}={','.join(self.values)}"


def named(items: Items, keyword: str) -> Mark:
    """From `picked`, which is COL=VALUE, with commas between several values."""
    column, _, text = (part.strip() for part in keyword.partition("="))
    if not (column and text and items.background):
        raise InputError("Give a column and its value, as in source=complaint.", "picked")
    key = _key(items.background, column)
    known = {fold(name) for name in key.names}
    values = (text,) if fold(text) in known else tuple(one.strip() for one in text.split(","))
    if unknown := [value for value in values if not value or fold(value) not in known]:
        has = listing(filter(None, key.names)) or "only blanks"
        raise InputError(f"{quote(column)} has no {listing(unknown)}. It has {has}.", "picked")
    return Mark(column, values, _having(items.background, key, values))


def marked_by(items: Items, keyword: str | None) -> Flags:
    """With the twins of those items, whose label chance did not bring either."""
    marked = named(items, keyword).marked if keyword else np.zeros_like(items.labelled)
    return marked if items.twins is None else np.isin(items.twins, items.twins[marked])


def as_stratum(items: Items, marked: Flags) -> Items:
    """Within any strata that the rest were drawn in."""
    rest = items.stratum or Groups(np.zeros(len(marked), np.int32), ["the rest"])
    codes = np.where(marked, np.int32(len(rest.names)), rest.codes)
    return replace(items, stratum=Groups(codes, [*rest.names, "picked"]))


def rows_with(items: Items, column: str, values: Collection[str]) -> Flags:
    assert items.background
    return _having(items.background, _key(items.background, column), values)


def marks(items: Items) -> Iterator[Mark]:
    """Going by headings, by the cells of some labelled items, and by the files' names."""
    if not (background := items.background):
        return
    rows, labelled = background.columns.rows, np.flatnonzero(items.labelled)
    some = background.items[labelled[:: 1 + len(labelled) // _LABELS_READ]]
    said = [*rows.judge_side, *rows.human_side, *rows.picks["note"], *rows.picks["reason"]]
    for pick in rows.columns_besides([*said, *rows.ids, rows.text, rows.system, rows.criterion]):
        cells = {*rows.cells(pick, background.columns.source(pick)[some])} - {""}
        if len(cells) <= _MOST_VALUES and all(len(cell) <= _LONGEST_VALUE for cell in cells):
            yield from _of_column(background, pick, cells)
    files = [name for name in rows.files if re.search(_PICKED, plain_words(name))]
    if files and len(rows.files) > len(files):
        is_unclear = not any(re.search(_FROM_USERS, plain_words(name)) for name in files)
        yield Mark(FILE, tuple(files), rows_with(items, FILE, files), may_be_a_raters=is_unclear)


def _of_column(background: Background, pick: Pick, cells: set[str]) -> Iterator[Mark]:
    heading = leaf_words(pick.name)
    is_flag = re.search(rf"\b({_FROM_USERS})\b|^(is |was )?({_FROM_ANYONE})$", heading)
    if not (is_flag or any(re.search(_PICKED, plain_words(cell)) for cell in cells)):
        return
    try:
        key = group_key(background.columns.rows, replace(pick, role="stratum"))
    except InputError:
        return
    names = sorted(filter(None, key.names))
    sampled = tuple(name for name in names if re.search(_RANDOM, plain_words(name)))
    if is_flag and (values := [name for name in names if fold(name) in _YES]):
        is_unclear = not re.search(_FROM_USERS, heading)
    elif sampled:
        is_unclear = False
        on_labels = {fold(cell) for cell in cells}
        values = [
            name
            for name in names
            if name not in sampled
            and (fold(name) in on_labels or re.search(_PICKED, plain_words(name)))
        ]
    else:
        values = [name for name in names if re.search(_PICKED, plain_words(name))]
        # Beside other values it may be a topic or a tag, which raters fill in too.
        is_unclear = values != names or not all(
            re.search(_FROM_USERS, plain_words(v)) for v in values
        )
    if values:
        yield Mark(pick.name, tuple(values), _having(background, key, values), sampled, is_unclear)


def _key(background: Background, column: str) -> Key:
    rows = background.columns.rows
    is_a_column = any(fold(column) == fold(pick.name) for pick in rows.every_column)
    if fold(column) == FILE and not is_a_column:
        files = np.repeat(np.arange(len(rows.files), dtype=np.int32), np.diff(rows.starts))
        return Key(files, rows.files)
    try:
        return group_key(rows, replace(rows.find("picked", column), role="stratum"))
    except InputError as error:
        raise InputError(error.problem, "picked") from None


def _having(background: Background, key: Key, values: Collection[str]) -> Flags:
    """An item has a value if any of its rows does, in whichever file."""
    columns, wanted = background.columns, {fold(value) for value in values}
    codes: Codes = np.flatnonzero([fold(name) in wanted for name in key.names])
    has = np.isin(key.codes, codes)
    rows = columns.rows
    if len(rows.tables) > 1 and (ids := id_key(rows)):
        # An item in two files of labels keeps only one of those rows, so go by what names it.
        parts = [group_key(rows, pick).codes for pick in (rows.system, rows.criterion) if pick]
        item = combine([own.astype(np.intp) + 1 for own in (ids.codes, *parts)])
        has |= np.isin(item, item[has & ~ids.empty])
    found = has[columns.home]
    if (item_of_row := columns.item_of_row) is not None:
        found[item_of_row[has & (item_of_row != ABSENT)]] = True
    marked: Flags = found[background.items]
    return marked
