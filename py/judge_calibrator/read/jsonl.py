"""JSON Lines: one object on each line."""

import codecs
from collections.abc import Iterator
from functools import reduce
from itertools import chain
from operator import iadd
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from judge_calibrator.read import limits
from judge_calibrator.read.json_text import parse_leniently, too_deep, without_nan
from judge_calibrator.read.nested import assemble_nested
from judge_calibrator.read.records import Record, RecordColumns
from judge_calibrator.read.source import Source
from judge_calibrator.read.table import Table

BROKEN_LINE = "not a complete JSON object"

_FIRST_BLOCK = 1 << 15  # small, as it is read line by line to learn the keys
_BLOCK = 1 << 18
_MOST_STRUCT_FIELDS = 64
_BROKEN_LINES_TO_GIVE_UP = 10_000
_SCALAR = str | int | float | bool | None
_RECORDS = msgspec.json.Decoder(dict[str, Any])


def read(source: Source) -> Table:
    columns = RecordColumns(records=source.records)
    numbers = [np.empty(0, np.int32)]
    broken: list[int] = []
    shape: _Shape | None = None
    line = 1
    for block in _blocks(source):
        size = block.count(b"\n")
        limits.check_rows(0, with_blanks=line + size - 1)
        added = shape.add(block, size, columns) if shape else None
        if added is not None:
            numbers.append(line + added)
        else:
            records, lines = _parse_each_line(block, line, broken)
            columns.add_records(records)
            numbers.append(np.array(lines, np.int32))
            shape = _Shape.of(records, shape)
        line += size
        if len(broken) > max(_BROKEN_LINES_TO_GIVE_UP, columns.size):
            raise limits.Unreadable(
                f"most lines, starting with line {broken[0]:,}, are {BROKEN_LINE}. "
                "Write one object on each line."
            )
    unreadable = {BROKEN_LINE: np.array(broken, np.int32)}
    lines_read = np.concatenate(numbers)
    return assemble_nested(source.name, columns.finish(), lines_read, source.records, unreadable)


def _blocks(source: Source) -> Iterator[bytes]:
    data = source.data if b"\n" in source.data else source.data.replace(b"\r", b"\n")
    start = 0
    while start < len(data):
        end = data.find(b"\n", start + (_BLOCK if start else _FIRST_BLOCK)) + 1 or len(data)
        block = data[start:end]
        yield block if block.endswith(b"\n") else block + b"\n"
        source.progress(end / len(data))
        start = end


def _parse_each_line(block: bytes, first: int, broken: list[int]) -> tuple[list[Record], list[int]]:
    records: list[Record] = []
    numbers: list[int] = []
    for number, line in enumerate(block.split(b"\n"), first):
        if not line:
            continue
        if too_deep(line):
            raise limits.too_deep(f"line {number:,}")
        try:
            found = _parse_line(line)
        except ValueError:
            broken.append(number)
        else:
            records += found
            numbers += [number] * len(found)
    return records, numbers


def _parse_line(line: bytes) -> list[Record]:
    """Files joined end to end can leave two records on a line, or a byte-order mark before one."""
    try:
        return _RECORDS.decode_lines(line)
    except msgspec.DecodeError:
        record = parse_leniently(line.removeprefix(codecs.BOM_UTF8).rstrip(b", \r"))
        return [msgspec.convert(record, dict)]


class _Shape:
    """The keys seen so far. Decoding into a Struct of them takes half the time that dicts do."""

    def __init__(self, keys: list[str], nested: bool) -> None:
        self.keys = keys
        self.nested = nested
        names = {f"field{index}": key for index, key in enumerate(keys)}
        # Plain values cannot nest, which spares a flat file the check on depth.
        fields = [(name, Any if nested else _SCALAR, None) for name in names]
        row = msgspec.defstruct("Row", fields, rename=names, forbid_unknown_fields=True, gc=False)
        self._decoder = msgspec.json.Decoder(row)
        self._has_nan = False

    @classmethod
    def of(cls, records: list[Record], earlier: "_Shape | None") -> "_Shape | None":
        known, was_nested = (earlier.keys, earlier.nested) if earlier else ([], False)
        keys = list(dict.fromkeys(chain(known, *records)))
        kinds = set(map(type, chain.from_iterable(map(dict.values, records))))
        nested = was_nested or dict in kinds or list in kinds
        if (keys, nested) == (known, was_nested) or len(keys) > _MOST_STRUCT_FIELDS:
            return earlier
        try:
            return cls(keys, nested)
        except ValueError:  # a key that a Struct cannot have, such as one with a quote in it
            return None

    def add(self, block: bytes, size: int, columns: RecordColumns) -> NDArray[np.int32] | None:
        """Add a block if each filled line is a record of this shape, and say which those are."""
        if size * len(self.keys) > len(block):  # so sparse that nulls would outweigh the data
            return None
        if self.nested and too_deep(block):
            return None
        try:
            rows = self._decoder.decode_lines(without_nan(block) if self._has_nan else block)
        except msgspec.DecodeError:
            self._has_nan |= b"NaN" in block
            return None
        lines = np.arange(size, dtype=np.int32)
        if len(rows) != size:
            lines = lines[[bool(line.strip()) for line in block.split(b"\n")[:-1]]]
        if len(rows) != len(lines):
            return None
        cells: list[Any] = reduce(iadd, map(msgspec.structs.astuple, rows), [])
        width = len(self.keys)
        columns.add_columns(len(rows), ((key, cells[i::width]) for i, key in enumerate(self.keys)))
        return lines
