"""JSON: one document that holds a list of records, or a set of columns."""

import json
from typing import Any

import msgspec
import numpy as np

from judge_calibrator.read import limits
from judge_calibrator.read.assemble import assemble
from judge_calibrator.read.json_text import parse_leniently, too_deep
from judge_calibrator.read.records import Record, RecordColumns
from judge_calibrator.read.source import Source
from judge_calibrator.read.table import Table

NOT_A_RECORD = "not a JSON object"

_BATCH = 4096
_SHAPE_WANTED = 'Write a list of objects, such as [{"id": 1, "verdict": "pass"}].'


def read(source: Source) -> Table:
    data = source.data
    limits.check_document_size(len(data), "one JSON document")
    if len(data) > limits.JSON_CONTAINERS:
        containers = data.count(b"{") + data.count(b"[")
        limits.check_count(containers, limits.JSON_CONTAINERS, "objects and lists")
    if too_deep(data):
        raise limits.too_deep()
    document = _parse(data)
    entries = document if isinstance(document, list) else _entries(document)
    limits.check_rows(len(entries))
    is_record = np.array([isinstance(entry, dict) for entry in entries], np.bool_)
    if len(entries) and not is_record.any():
        raise limits.Unreadable(f"its list holds no objects. {_SHAPE_WANTED}")
    columns = RecordColumns()
    for start in range(0, len(entries), _BATCH):
        source.progress((1 + start / len(entries)) / 2)
        batch = entries[start : start + _BATCH]
        columns.add_records([entry for entry in batch if isinstance(entry, dict)])
    numbers = np.arange(1, len(entries) + 1, dtype=np.int32)
    unreadable = {NOT_A_RECORD: numbers[~is_record]}
    return assemble(source.name, columns.finish(), numbers[is_record], unreadable)


def _parse(data: bytes) -> Any:
    try:
        # More than one value is a stream of indented objects, as jq prints them.
        values = msgspec.json.Decoder().decode_lines(data)
        return values[0] if len(values) == 1 else values
    except ValueError:
        pass
    try:
        return parse_leniently(data)
    except json.JSONDecodeError as error:
        raise limits.Unreadable(
            f"the JSON is broken at line {error.lineno:,}, column {error.colno:,} ({error.msg}). "
            "Correct it there, or export it again."
        ) from None
    except ValueError:
        raise limits.Unreadable("it holds a number too long to read. Put it in quotes.") from None


def _entries(document: Record) -> list[Any]:
    """The rows of a document that is an object."""
    values = list(document.values())
    if {"columns", "data"} <= document.keys() <= {"columns", "data", "index"}:
        names, rows = document["columns"], document["data"]
        if isinstance(names, list) and isinstance(rows, list):  # pandas' "split"
            return _named(names, rows)
    if all(isinstance(value, list) for value in values):
        even = len(set(map(len, values))) <= 1
        if not any(map(_holds_records, values)) and not even:
            raise limits.Unreadable("its lists differ in length. Give each column a cell per row.")
        if even and not all(map(_holds_records, values)):
            limits.check_rows(len(values[0]))
            return _named(list(document), list(map(list, zip(*values, strict=True))))
    elif all(isinstance(value, dict) for value in values):
        if len(values) == 1 and not all(map(str.isdigit, values[0])):
            return _entries(values[0])
        if set(values[0]).intersection(*values):
            return _keyed_entries(document)
    return _wrapped_list(document) or [document]


def _holds_records(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(entry, dict) for entry in value[:10])


def _named(names: list[Any], rows: list[Any]) -> list[Any]:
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
    names = document if by_column else inner
    key_name = "key"
    while key_name in names:
        key_name += "_"
    return [{key_name: key, **row} for key, row in rows.items()]


def _wrapped_list(document: Record) -> list[Any] | None:
    """The one list of records nearest the top of the document."""
    level = list(document.items())
    while level:
        lists = [(path, value) for path, value in level if _holds_records(value)]
        if len(lists) > 1:
            paths = ", ".join(repr(path) for path, _ in lists[:10])
            raise limits.Unreadable(
                f"it holds several lists of records ({paths}). Save the one to read on its own."
            )
        if lists:
            return list(lists[0][1])
        level = [
            (f"{path}.{key}", child)
            for path, value in level
            if isinstance(value, dict)
            for key, child in value.items()
        ]
    return None
