"""JSON: one document, with the rows that `records` names or that its shape makes plain."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, islice
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from judge_calibrator.read import limits
from judge_calibrator.read.derived import Numbers
from judge_calibrator.read.explode import Field, Repeated, fields_of, without_stars
from judge_calibrator.read.json_shapes import Found, chosen_rows, is_plain, plain_rows, tiers
from judge_calibrator.read.json_text import parse_leniently, too_deep
from judge_calibrator.read.nested import MOST_LISTS, as_read_from, assemble_nested
from judge_calibrator.read.paths import lists_in
from judge_calibrator.read.records import RecordColumns
from judge_calibrator.read.source import Source
from judge_calibrator.read.table import Table

NOT_A_RECORD = "not a JSON object"

_BATCH = 4096
_MOST_FIELDS_AROUND = 100


def read(source: Source) -> Table:
    data = source.data
    limits.check_document_size(len(data), "one JSON document")
    if len(data) > limits.JSON_CONTAINERS:
        containers = data.count(b"{") + data.count(b"[")
        limits.check_count(containers, limits.JSON_CONTAINERS, "objects and lists")
    if too_deep(data):
        raise limits.too_deep()
    document = _parse(data)
    for path in source.records:
        if found := chosen_rows(document, path, source.header):
            table = _table(source, document, found, found.deeper)
            if table.records or not found.deeper:
                return as_read_from(table, path)
            if not found.parts:  # The list is empty, and no other may stand in for it.
                return table
    found = plain_rows(document, source.header)
    table = _table(source, document, found, source.records)
    return as_read_from(table, table.records) if table.records else table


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


def _table(source: Source, document: Any, found: Found, records: Sequence[str]) -> Table:
    entries = found.entries
    limits.check_rows(len(entries))
    is_record = np.array([isinstance(entry, dict) for entry in entries], np.bool_)
    columns = RecordColumns(records=records)
    for start in range(0, len(entries), _BATCH):
        source.progress((1 + start / len(entries)) / 2)
        batch = entries[start : start + _BATCH]
        columns.add_records([entry for entry in batch if isinstance(entry, dict)])
    numbers = np.arange(1, len(entries) + 1, dtype=np.int32)
    unreadable = {NOT_A_RECORD: numbers[~is_record]}
    around = list(_around(document, found, is_record)) if found.parts else []
    table = assemble_nested(
        source.name, columns.finish(), numbers[is_record], records, unreadable, around
    )
    if not (found.parts or found.readings):
        return table
    return replace(
        table,
        lists=list(islice(lists_in([document]), MOST_LISTS)) if found.parts else table.lists,
        nesting=replace(table.nesting, wrapped=bool(found.parts)),
        readings=[*found.readings, *table.readings],
    )


def _around(document: Any, found: Found, is_record: NDArray[np.bool_]) -> Iterator[Field]:
    """The rest of a document: a plain value in every row, and a list as long as theirs in step."""
    places = np.flatnonzero(is_record).astype(np.int32)
    if found.path:
        yield Field(f"{without_stars(found.path)}.position", Numbers(places), derived=True)
    rest = [one for tier in tiers(document, found.parts) for one in tier]
    constant, in_step = RecordColumns(), RecordColumns()
    plain = ((path, [value]) for path, value in rest if is_plain(value))
    constant.add_columns(1, islice(plain, _MOST_FIELDS_AROUND))
    for title, stored in constant.finish():
        yield Field(title, Repeated(stored, np.zeros_like(places)), derived=True, inherited=True)
    lists = (
        (path, list(compress(value, is_record)))
        for path, value in rest
        if found.path and isinstance(value, list) and len(value) == len(is_record)
    )
    in_step.add_columns(len(places), islice(lists, _MOST_FIELDS_AROUND))
    yield from fields_of(in_step.finish(), derived=True)
