"""Put a reader's columns together as a table that encodes each one when it is asked for."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.read import limits
from judge_calibrator.read.cells import Column
from judge_calibrator.read.table import HEAD_ROWS, Origin, Table

Value = TypeVar("Value")


class Stored(Protocol):
    """A column in whatever form its reader keeps it."""

    def encode(self) -> Column: ...

    def texts(self, rows: NDArray[np.intp]) -> list[str]: ...


class _Encoded(NamedTuple):
    """Takes the place of a stored column. When all have gone, so has the file's content."""

    narrow: Column
    """Its codes take as few bytes as they can, since they are kept as long as the table."""

    @staticmethod
    def of(column: Column) -> "_Encoded":
        if len(column.codes) <= HEAD_ROWS:
            return _Encoded(column)
        kind = np.min_scalar_type(-max(1, len(column.values)))
        return _Encoded(Column(column.codes.astype(kind, copy=False), column.values))

    def encode(self) -> Column:
        return Column(self.narrow.codes.astype(np.int32, copy=False), self.narrow.values)

    def texts(self, rows: NDArray[np.intp]) -> list[str]:
        return self.narrow.texts(rows)


class _Columns(dict[str, Stored]):
    """Any path into a column's JSON is a column too, though it is not listed."""

    def __init__(self, listed: Mapping[str, Stored]) -> None:
        super().__init__(listed)
        self.listed = list(listed)
        self._absent: set[str] = set()

    def __missing__(self, title: str) -> Stored:
        if (found := self.at_path(title)) is None:
            raise KeyError(title)
        return found

    def at_path(self, title: str) -> Stored | None:
        """None unless it leads to a value in some row."""
        if "." not in title or title in self._absent:
            return None
        for start in (name for name in self.listed if title.startswith(f"{name}.")):
            from judge_calibrator.read.list_columns import column_at

            column = column_at(self[start], tuple(title[len(start) + 1 :].split(".")))
            if any(column.values):
                return self.setdefault(title, _Encoded.of(column))
        self._absent.add(title)
        return None


class _OnDemand(Mapping[str, Value]):
    def __init__(self, stored: "_Columns", make: Callable[[str], Value]) -> None:
        self._stored = stored
        self._make = make

    def __getitem__(self, name: str) -> Value:
        return self._make(name)

    def __contains__(self, name: object) -> bool:
        return name in self._stored or self._stored.at_path(str(name)) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored.listed)

    def __len__(self) -> int:
        return len(self._stored.listed)


def assemble(
    name: str,
    columns: Sequence[tuple[str, Stored]],
    row_numbers: NDArray[np.int32],
    unreadable: Mapping[str, NDArray[np.int32]] | None = None,
    decimal_comma: bool = False,
    origin: Origin | None = None,
) -> Table:
    left_out = {reason: rows for reason, rows in (unreadable or {}).items() if len(rows)}
    if not (len(row_numbers) and columns):
        for reason, rows in left_out.items():
            raise limits.Unreadable(
                f"no row can be read. Correct row {rows[0]:,} and those like it: {reason}."
            )
        raise limits.NoRows("it has no rows of data. It needs column names and a row per item.")
    limits.check_rows(len(row_numbers))
    limits.check_count(len(columns), limits.COLUMNS, "columns")
    names = _distinct_names([title for title, _ in columns])
    stored = {title: column for title, (_, column) in zip(names, columns, strict=True)}
    encoded, head, fetch = on_demand(stored, len(row_numbers))
    return Table(name, encoded, row_numbers, head, left_out, decimal_comma, fetch, origin)


def on_demand(
    columns: Mapping[str, Stored], size: int
) -> tuple[
    Mapping[str, Column], Mapping[str, Sequence[str]], Callable[[str, NDArray[np.intp]], list[str]]
]:
    """A table's `columns`, `head` and `fetch`."""
    stored = _Columns(columns)

    def encode(title: str) -> Column:
        column = stored[title].encode()
        if not isinstance(stored[title], _Encoded):
            stored[title] = _Encoded.of(column)
        return column

    heads: dict[str, list[str]] = {}

    def head(title: str) -> list[str]:
        if title not in heads:
            heads[title] = stored[title].texts(np.arange(min(HEAD_ROWS, size)))
        return heads[title]

    return (
        _OnDemand(stored, encode),
        _OnDemand(stored, head),
        lambda title, rows: stored[title].texts(rows),
    )


def _distinct_names(titles: Sequence[str]) -> list[str]:
    """Number every holder of a repeated name, so that the bare name never picks one silently."""
    names = [" ".join(title.split()) or f"column {i}" for i, title in enumerate(titles, 1)]
    if len(set(names)) == len(names):
        return names
    holders = Counter(names)
    latest: Counter[str] = Counter()
    for place, name in enumerate(names):
        if holders[name] > 1:
            while names[place] in holders:
                latest[name] += 1
                names[place] = f"{name} ({latest[name]})"
    return names
