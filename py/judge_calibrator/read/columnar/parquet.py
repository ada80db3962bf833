"""Parquet. Its footer says how large it is, so a file past a limit is refused still packed."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from judge_calibrator.errors import InputError
from judge_calibrator.read import limits
from judge_calibrator.read.columnar.columns import columns_of
from judge_calibrator.read.memory import as_table
from judge_calibrator.read.source import Source
from judge_calibrator.read.table import Table

_LIBRARY = "by_hyparquet" if sys.platform == "emscripten" else "by_pyarrow"


def read(source: Source) -> Table:
    with _guard():
        if source.data.endswith(b"PAR1"):
            footer = int.from_bytes(source.data[-8:-4], "little")
            limits.check_size(footer * (footer < len(source.data)), limits.FOOTER_BYTES, "footer")
        file = import_module(f"{__package__}.{_LIBRARY}").File(source.data)
        chunks = list(file.chunks())
        if min(file.rows, default=0) < 0 or any(min(chunk) < 0 for chunk in chunks):
            raise ValueError("a size is negative")
        limits.check_rows(sum(file.rows))
        limits.check_count(file.leaves, limits.COLUMNS, "columns")
        limits.check_size(
            sum(size for size, _ in chunks), limits.PARQUET_BYTES, "data once unpacked"
        )
        limits.check_count(sum(values for _, values in chunks), limits.CELLS, "values")
        columns = columns_of(source.name, file.contents(), _guard, source.records)
        return as_table(source.name, columns, sum(file.rows), source.records)


@contextmanager
def _guard() -> Iterator[None]:
    damage = import_module(f"{__package__}.{_LIBRARY}").DAMAGE
    try:
        yield
    except (InputError, MemoryError):
        raise
    except (*damage, ValueError, TypeError, LookupError, AttributeError, ArithmeticError):
        raise limits.Unreadable(
            "the Parquet file is cut short or damaged, or is encrypted or packed with LZO. "
            "Copy it or save it again."
        ) from None
