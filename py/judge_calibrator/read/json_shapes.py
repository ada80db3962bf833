"""Where a JSON document keeps its rows: in a list, in columns, or under ids."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from operator import contains
from typing import Any, TypeGuard

from judge_calibrator.answers import Answer
from judge_calibrator.frozen import frozen
from judge_calibrator.read import limits
from judge_calibrator.read.nesting import WHOLE
from judge_calibrator.read.paths import EVERY, element, index_of, is_keyed, step_into
from judge_calibrator.read.records import Record
from judge_calibrator.spellings import joined, listing, quote

Tier = list[tuple[str, Any]]
"""Values by their paths."""

_VALUE = "value"
_MANY = 10
_FEWEST_CELLS = 3
_MOST_ANSWERS = 10
_ROWS_SEEN = 200
_DIGIT = re.compile(r"\d")
_ONE_ROW = Answer("The whole file is one row", records=WHOLE)


@frozen
class Found:
    entries: Sequence[Any]
    """A record for each row. Anything else is a row that cannot be read."""
    parts: Sequence[Any] = ()
    """The values that they were made from, if the document has more around them."""
    path: str = ""
    """Of the list whose elements they are."""
    deeper: Sequence[str] = ()
    """What is left of a chosen path, for the records themselves to follow."""
    readings: Sequence[str] = ()


def chosen_rows(document: Any, path: str, header: bool | None) -> Found | None:
    """The first list or keyed object on a path from the top of the document."""
    if path == WHOLE:
        return Found([document]) if _is_object(document) else None
    value, steps = document, tuple(path.split("."))
    while steps and steps[0] != EVERY:
        if _is_object(value):
            value, steps = step_into(value, steps)
        elif isinstance(value, list) and (index := index_of(steps[0])) is not None:
            value, steps = element(value, index), steps[1:]
        else:
            break
    if is_plain(value) or (value is document and steps[0] != EVERY):
        return None
    start = ".".join(path.split(".")[: -len(steps) or None])
    if not value:
        return Found([document], deeper=[path])
    goes_on = _is_object(value) or bool(steps)
    steps = steps[1:] if steps[:1] == (EVERY,) else steps
    values = list(value.values()) if _is_object(value) else value
    # Elements that are lists or keyed in their turn need a name by which to go on.
    name = start.rpartition(".")[2] or _VALUE
    if steps[:1] == (EVERY,) or (goes_on and any(isinstance(one, list) for one in values)):
        values, steps = [{name: one} for one in values], (name, *steps)
    elif _is_object(value) and not any(map(_is_object, values)):
        values = [{name: one} for one in values]
    deeper = [".".join(steps)] if steps else []
    if _is_object(value):
        return Found(_with_keys(dict(zip(value, values, strict=True))), [value], deeper=deeper)
    return replace(_listed(values, name, header), parts=[value], path=start, deeper=deeper)


def plain_rows(document: Any, header: bool | None, top: Record | None = None) -> Found:
    """The rows of a document of which nothing was chosen. Raises if it could hold several sets."""
    if isinstance(document, list):
        return _listed(document, _VALUE, header)
    if not (document and _is_object(document)):
        return Found([])
    values = list(document.values())
    names, rows = document.get("columns"), document.get("data", document.get("rows"))
    if (
        isinstance(names, list) and all(map(is_plain, names)) and _holds_lists(rows)
    ):  # as pandas' "split"
        return Found(_named(names, rows), [names, rows])
    if all(isinstance(value, list) for value in values):
        if len(set(map(len, values))) <= 1 and not all(map(_holds_records, values)):
            return Found(_from_columns(list(document.items())))
    elif all(map(_is_object, values)):
        if len(values) == 1 and not all(map(str.isdigit, values[0])):
            return plain_rows(values[0], header, top or document)
        if set(values[0]).intersection(*values):
            return Found(_keyed_entries(document))
    elif all(map(is_plain, values)) and _are_ids(document):
        return Found(_with_keys({key: {_VALUE: value} for key, value in document.items()}))
    top = top or document
    found = _wrapped_records(top) or _wrapped_keys(document) or _wrapped_values(top)
    return found or _wrapped_columns(top) or Found([document])


def is_plain(value: Any) -> bool:
    return not isinstance(value, list | dict)


def tiers(document: Any, but: Sequence[Any] = ()) -> Iterator[Tier]:
    """The fields of an object, then those of the objects in it, and so on down."""
    skipped = {id(part) for part in but}
    tier = list(document.items()) if _is_object(document) and id(document) not in skipped else []
    while tier := [(path, value) for path, value in tier if id(value) not in skipped]:
        yield tier
        tier = [
            (f"{path}.{key}", child)
            for path, value in tier
            if _is_object(value) and not is_keyed(value, _MANY)
            for key, child in value.items()
        ]


def _wrapped_records(document: Record) -> Found | None:
    """The one list of records nearest the top, or failing that, the one set of them by id."""
    for holds_rows in (_holds_records, lambda value: is_keyed(value, _MANY)):
        for tier in tiers(document):
            lists = [(path, value) for path, value in tier if holds_rows(value)]
            if len(lists) > 1:
                named = listing((path for path, _ in lists), _MOST_ANSWERS)
                problem = f"it holds several lists of records ({named}). Choose the one to read."
                raise limits.Unreadable(problem, "records", _choices(lists))
            for path, value in lists:
                said = [f"Each element of {quote(path)} was taken as a row."]
                if _is_object(value):
                    return Found(_with_keys(value), [value], readings=said)
                return Found(value, [value], path, readings=said)
    return None


def _choices(lists: Tier) -> list[Answer]:
    """The longest first. Lists of one kind, side by side, can also be read together."""
    answers = [
        Answer(f"A row for each of {quote(path)} ({len(value):,})", records=path)
        for path, value in sorted(lists, key=lambda one: -len(one[1]))[:_MOST_ANSWERS]
    ]
    paths = [path.split(".") for path, _ in lists]
    steps = [own[0] if len(set(own)) == 1 else EVERY for own in zip(*paths, strict=False)]
    firsts = {path: value[0] for path, value in lists if isinstance(value, list)}
    if steps.count(EVERY) == 1 and is_keyed(firsts):
        together = Answer("All of them, with their names in a column", records=".".join(steps))
        answers.insert(0 if len(lists) >= _MANY else len(answers), together)
    return answers


def _wrapped_keys(document: Record) -> Found | None:
    """Many records by id, or columns of many cells by id, beside plain values."""
    objects = {key: value for key, value in document.items() if _is_object(value)}
    if is_keyed(objects) and any(map(_are_ids, (objects, *islice(objects.values(), 1)))):
        return Found(_keyed_entries(objects), list(objects.values()))
    return None


def _wrapped_values(document: Record) -> Found | None:
    """Plain values by id, beside a few others. Longer lists are rather the columns."""
    by_id = [(key, one) for key, one in document.items() if _is_object(one) and _are_ids(one)]
    size = max((len(one) for _, one in by_id), default=0)
    lists = [(key, one) for key, one in document.items() if isinstance(one, list)]
    if not by_id or any(len(one) > size for _, one in lists):
        return None
    (path, values), *others = by_id + [(key, one) for key, one in lists if 2 * len(one) > size]
    if others or not all(map(is_plain, values.values())):
        choices = [(path, values), *others]
        named = listing((key for key, _ in choices), _MOST_ANSWERS)
        problem = f"its rows could be those of {named}. Choose what to read."
        raise limits.Unreadable(problem, "records", [*_choices(choices), _ONE_ROW])
    said = [f"Each key of {quote(path)} was taken as a row."]
    return Found(_with_keys({k: {path: v} for k, v in values.items()}), [values], readings=said)


def _wrapped_columns(document: Record) -> Found | None:
    """Lists of one length beside plain values. A few short ones are a single record's cells."""
    lists = [one for tier in tiers(document) for one in tier if isinstance(one[1], list)]
    size = max((len(value) for _, value in lists), default=0)
    columns = [(path, value) for path, value in lists if len(value) == size]
    near = [(path, value) for path, value in lists if size < 2 * len(value)]
    is_bare = all(isinstance(value, list) for value in document.values())
    if not is_bare and size < (_FEWEST_CELLS if len(columns) > 1 else _MANY):
        return None
    if len(near) > len(columns) or (is_bare and size < _MANY):
        sizes = joined([f"{quote(p)} has {len(v):,}" for p, v in lists[:_MOST_ANSWERS]])
        problem = f"its lists differ in length: {sizes}. Give each column a cell per row."
        raise limits.Unreadable(problem, "records", [*_choices(near), _ONE_ROW])
    return Found(_from_columns(columns), [value for _, value in columns])


def _from_columns(columns: Tier) -> list[Any]:
    limits.check_rows(len(columns[0][1]))
    names, cells = zip(*columns, strict=True)
    return _named(names, list(map(list, zip(*cells, strict=True))))


def _listed(entries: list[Any], name: str, header: bool | None) -> Found:
    """A list's elements as records, whether they are objects, rows of cells or plain values."""
    if any(map(_is_object, entries)):
        return Found(entries)
    if not _holds_lists(entries):
        return Found([{name: entry} for entry in entries])
    if _names_columns(entries[0], entries[1:_ROWS_SEEN]) if header is None else header:
        said = "The first of the lists was taken to name the columns."
        return Found(_named(entries[0], entries[1:]), readings=[said])
    width = max(len(row) for row in entries if isinstance(row, list))
    limits.check_count(width, limits.COLUMNS, "columns")
    names = [f"column {place}" for place in range(1, width + 1)]
    return Found(
        [dict(zip(names, row, strict=False)) if isinstance(row, list) else None for row in entries]
    )


def _names_columns(first: list[Any], below: list[Any]) -> bool:
    """Whether a row is all words that never come again, above a column of numbers or labels."""
    columns = list(zip(*(row for row in below if isinstance(row, list)), strict=False))
    if not all(isinstance(name, str) for name in first) or any(map(contains, columns, first)):
        return False
    return any(
        not isinstance(cell, str) or cell in column[:row]
        for column in columns
        for row, cell in enumerate(column)
    )


def _are_ids(keys: Record) -> bool:
    """Whether an object's keys are too many, or too like numbers, to name a record's fields."""
    return len(keys) > limits.COLUMNS or (len(keys) >= _MANY and all(map(_DIGIT.search, keys)))


def _holds_lists(value: Any) -> TypeGuard[list[Any]]:
    return isinstance(value, list) and bool(value) and isinstance(value[0], list)


def _holds_records(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(entry, dict) for entry in value[:10])


def _named(names: Sequence[Any], rows: list[Any]) -> list[Any]:
    keys = list(map(str, names))
    if len(set(keys)) < len(keys):
        raise limits.Unreadable("two of its columns have the same name. Rename one.")
    return [
        dict(zip(keys, row, strict=True))
        if isinstance(row, list) and len(row) == len(keys)
        else None
        for row in rows
    ]


def _keyed_entries(document: dict[str, Record]) -> list[Record]:
    """Rows from {column: {row: cell}}, as pandas writes, or from {row: {column: cell}}."""
    inner = dict.fromkeys(key for value in document.values() for key in value)
    outer_numbered, inner_numbered = (all(map(str.isdigit, keys)) for keys in (document, inner))
    by_column = inner_numbered or (not outer_numbered and len(inner) > len(document))
    rows = document
    if by_column:
        rows = {key: {} for key in inner}
        for name, cells in document.items():
            for key, cell in cells.items():
                rows[key][name] = cell
    if all(key == str(place) for place, key in enumerate(rows)):
        return list(rows.values())
    return _with_keys(rows)


def _with_keys(rows: Mapping[str, Any]) -> list[Any]:
    names, key_name = set(chain.from_iterable(filter(_is_object, rows.values()))), "key"
    while key_name in names:
        key_name += "_"
    return [{key_name: key, **row} if _is_object(row) else None for key, row in rows.items()]


def _is_object(value: Any) -> bool:
    return isinstance(value, dict)
