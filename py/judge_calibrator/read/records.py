"""Turn records, which may nest and need not share keys, into columns named by dotted path."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from judge_calibrator.answers import Answer
from judge_calibrator.read import limits
from judge_calibrator.read.assemble import Stored
from judge_calibrator.read.cells import Cells, Column, number, spell_value
from judge_calibrator.read.json_text import parse_leniently
from judge_calibrator.spellings import quote

Record = dict[Any, Any]
Path = tuple[Any, ...]
Places = range | NDArray[np.int32]

_DECODER = msgspec.json.Decoder()
_NULL = b"null"
_FILLED_LIST = re.compile(rb"\n(\[[^\]].*|\{.+)")
_KEYS_OF_A_LIST = 50
_FEW_ROWS = 100


class _PackedColumn:
    """Values as lines of JSON, far smaller than Python objects. Absent rows cost nothing."""

    def __init__(self) -> None:
        self.places: list[Places] = []
        self.lines: list[bytes] = []
        self.size = 0

    def encode(self) -> Column:
        if self._is_short():
            return Column(*number(map(_spell, b"".join(self.lines).split(b"\n")[:-1])))
        return self._unpack(range(len(self.lines))).encode()

    def texts(self, rows: NDArray[np.intp]) -> list[str]:
        """Only the batches that hold these rows are unpacked."""
        spans = np.array([(places[0], places[-1] + 1) for places in self.places]).reshape(-1, 2)
        first, after = np.searchsorted(np.sort(rows), spans.T)
        return list(self._unpack(np.flatnonzero(first < after).tolist())[rows])

    def list_cells(self) -> Iterator[str]:
        for lines in self.lines:
            if b"[" in lines or b"{" in lines:
                yield from (found[1].decode() for found in _FILLED_LIST.finditer(b"\n" + lines))

    def _is_short(self) -> bool:
        """As in a folder's many files, for which arrays cost more than they save."""
        return self.size == sum(map(len, self.places)) < _FEW_ROWS

    def _unpack(self, batches: Sequence[int]) -> Cells:
        data = b"".join([self.lines[at] for at in batches])
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")).astype(np.int32)
        starts = np.zeros_like(ends)
        starts[1:] = ends[:-1] + 1
        nulls = np.flatnonzero(np.frombuffer(data, np.uint8)[starts] == _NULL[0])
        ends[nulls] = starts[nulls]
        if len(ends) == self.size:
            return Cells(data, starts, ends, _spell)
        spans = np.zeros((2, self.size), np.int32)
        if batches:
            spans[:, np.concatenate([_array(self.places[at]) for at in batches])] = starts, ends
        return Cells(data, spans[0], spans[1], _spell)


class RecordColumns:
    """Collects records in batches. `spell_other` gives the text of values that JSON lacks.

    An object that a path in `records` would take as a list stays one cell, as lists do.
    """

    def __init__(
        self, spell_other: Callable[[Any], str] = str, records: Sequence[str] = ()
    ) -> None:
        self._whole = {
            path[: step.start()] for path in records for step in re.finditer(r"\.\*|(?<!\*)$", path)
        }
        self._spell_other = spell_other
        self._encoder = msgspec.json.Encoder(enc_hook=spell_other)
        self.size = 0
        self._columns: defaultdict[Path, _PackedColumn] = defaultdict(_PackedColumn)
        self._parents: set[Path] = set()

    def add_records(self, records: Sequence[Record]) -> None:
        self._add_records((), self._next_rows(len(records)), records)

    def add_columns(self, size: int, columns: Iterable[tuple[str, Sequence[Any]]]) -> None:
        places = self._next_rows(size)
        for key, values in columns:
            self._add_values((key,), places, values)

    def finish(self) -> list[tuple[str, Stored]]:
        for column in self._columns.values():
            column.size = self.size
        return [
            (_name(path), column)
            for path, column in self._columns.items()
            # A key that is either an object or null is no column in itself.
            if path not in self._parents or any(lines.strip(b"nul\n") for lines in column.lines)
        ]

    def _next_rows(self, size: int) -> range:
        self.size += size
        limits.check_rows(self.size)
        return range(self.size - size, self.size)

    def _add_records(self, path: Path, places: Places, records: Sequence[Record]) -> None:
        if len(path) >= limits.NESTING:
            raise limits.too_deep()
        keys = dict.fromkeys(chain.from_iterable(records))
        if len(keys) * len(records) <= 4 * sum(map(len, records)):
            for key in keys:
                values = list(map(dict.get, records, repeat(key)))
                self._add_values((*path, key), places, values)
            return
        holders: dict[Any, list[int]] = {key: [] for key in keys}
        for index, record in enumerate(records):
            for key in record:
                holders[key].append(index)
        every_place = _array(places)
        for key, held in holders.items():
            values = [records[index][key] for index in held]
            self._add_values((*path, key), every_place[held], values)

    def _add_values(self, path: Path, places: Places, values: Sequence[Any]) -> None:
        if not values:
            return
        column = self._columns[path]
        if len(self._columns) > limits.COLUMNS:
            self._refuse_width()
        is_whole = bool(self._whole) and _name(path) in self._whole
        lines = b"{" if isinstance(values[0], dict) and not is_whole else self._pack(values)
        if not is_whole and b"{" in lines and (lines.startswith(b"{") or b"\n{" in lines):
            self._parents.add(path)
            if set(map(type, values)) == {dict}:
                self._add_records(path, places, values)
                return
            nested = [index for index, value in enumerate(values) if isinstance(value, dict)]
            self._add_records(path, _array(places)[nested], [values[index] for index in nested])
            lines = self._pack([None if isinstance(value, dict) else value for value in values])
        column.places.append(places)
        column.lines.append(lines)

    def _refuse_width(self) -> None:
        parent, keys = Counter(path[:-1] for path in self._columns).most_common(1)[0]
        if parent and keys > _KEYS_OF_A_LIST:
            name = _name(parent)
            raise limits.Unreadable(
                f"the keys of {quote(name)} would make more than {limits.COLUMNS:,} columns, "
                "which is the limit. Read them as rows, or leave them out of the file.",
                "records",
                [Answer(f"A row for each key of {quote(name)}", records=name)],
            )
        limits.check_count(len(self._columns), limits.COLUMNS, "columns")

    def _pack(self, values: Sequence[Any]) -> bytes:
        try:
            return self._encoder.encode_lines(values)
        except (UnicodeEncodeError, TypeError):  # half an emoji, or a key that JSON cannot have
            text = json.dumps(values, ensure_ascii=False, skipkeys=True, default=self._spell_other)
            return self._encoder.encode_lines(parse_leniently(text.encode(errors="replace")))


def _name(path: Path) -> str:
    return ".".join(map(str, path))


def _array(places: Places) -> NDArray[np.int32]:
    if isinstance(places, range):
        return np.arange(places.start, places.stop, dtype=np.int32)
    return places


def _spell(line: bytes) -> str:
    if line.startswith((b"[", b"{")):
        return line.decode()
    return spell_value(_DECODER.decode(line)) if line else ""
