"""A Parquet file, unpacked by pyarrow."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from judge_calibrator.read import limits
from judge_calibrator.read.columnar import arrow
from judge_calibrator.read.columnar.vectors import Budget, Contents, Field, Values, Vector
from judge_calibrator.read.table import HEAD_ROWS

DAMAGE = (pa.ArrowException, OSError, StopIteration)
_CODE_BYTES = 4
_SMALL_BATCH = 256


class File:
    def __init__(self, data: bytes) -> None:
        self._data = pa.py_buffer(data)
        try:
            self._footer = parquet.read_metadata(pa.BufferReader(self._data))
        except OSError as error:  # pyarrow's limit is the same as ours.
            raise limits.too_deep() if "too deeply nested" in str(error) else error from None
        self._open = cache(partial(_open, self._data, self._footer))
        self._groups = list(map(self._footer.row_group, range(self._footer.num_row_groups)))
        self.rows = [group.num_rows for group in self._groups]
        self.leaves: int = self._footer.num_columns

    def chunks(self) -> Iterator[tuple[int, int]]:
        """The bytes once unpacked and the number of values, for each column of each row group."""
        for group in self._groups:
            for chunk in map(group.column, range(self.leaves)):
                yield chunk.total_uncompressed_size, chunk.num_values

    def contents(self) -> Contents:
        fields, first = [], 0
        for path, _, shape, kind in arrow.fields_of(self._open(()).schema_arrow):
            leaves = range(first, first := first + arrow.leaves_of(kind))
            fields.append(Field(path, shape, partial(self._read, leaves, len(path) - 1)))
        return Contents(fields, self.rows, arrow.texts_of(self._footer.metadata))

    @cached_property
    def _coded(self) -> tuple[int, ...]:
        """The columns of text that pyarrow can leave as a dictionary and codes."""
        return tuple(
            leaf
            for leaf in range(self.leaves)
            if self._footer.schema.column(leaf).physical_type == "BYTE_ARRAY"
            and not any(self._has_deltas(group, [leaf]) for group in range(len(self.rows)))
        )

    def _has_deltas(self, group: int, leaves: Sequence[int]) -> bool:
        chunks = map(self._groups[group].column, leaves)
        return any("BYTE_ARRAY" in encoding for chunk in chunks for encoding in chunk.encodings)

    def _read(self, leaves: range, depth: int, group: int, rows: int, budget: Budget) -> Vector:
        def batches(coded: tuple[int, ...], size: int) -> Iterator[Any]:
            reader = self._open(coded).reader
            for batch in reader.iter_batches(size, [group], list(leaves), use_threads=False):
                batch.validate()
                yield arrow.field_at(batch.column(0), (0,) * depth)

        if self._has_deltas(group, leaves):  # Each value may repeat the last, at no cost.
            parts = []
            for part in batches(self._coded, _SMALL_BATCH):
                budget.spend(part.nbytes)
                parts.append(part)
                if len(parts) * _SMALL_BATCH >= rows:
                    break
            return arrow.vector(pa.concat_arrays(parts))
        first = arrow.vector(next(batches(self._coded, min(rows, HEAD_ROWS))))
        if rows <= HEAD_ROWS:
            return first
        # Codes keep a text that repeats small, but take ten times as long to make where none does.
        if _seldom_repeats(
            first, rows, self._groups[group].column(leaves[0]).total_uncompressed_size
        ):
            whole = next(batches((), rows))
            budget.spend(whole.nbytes)
            return arrow.vector(whole)
        return arrow.vector(next(batches(self._coded, rows)))


def _open(data: Any, footer: Any, coded: tuple[int, ...]) -> Any:
    return parquet.ParquetFile(
        pa.BufferReader(data),
        metadata=footer,
        read_dictionary=coded,
        coerce_int96_timestamp_unit="us",
        page_checksum_verification=True,
        arrow_extensions_enabled=True,
    )


def _seldom_repeats(first: Vector, rows: int, size: int) -> bool:
    """The first rows come with their whole dictionary, which bounds what the rest can grow to."""
    if not isinstance(first, Values):
        return False
    sizes = first.ends - first.starts
    return size > rows * max(_CODE_BYTES, sizes.mean() / 2) and rows * int(sizes.max()) < 2**31
