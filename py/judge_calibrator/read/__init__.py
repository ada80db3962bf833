"""Files, and data in memory, as tables of text. A file is known by its content, not its name."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from os import PathLike
from pathlib import Path

from judge_calibrator.errors import InputError
from judge_calibrator.read import limits, memory, no_table, tools
from judge_calibrator.read.source import Source, as_utf8, load, unfenced
from judge_calibrator.read.table import Column, Progress, Table

__all__ = ["Column", "Progress", "Table", "read_columns", "read_file"]

# Each names a module here with `recognises(data) -> bool` and `read(source) -> Table`.
# The first to recognise a file reads it. They are imported only when a file arrives.
_BINARY_FORMATS = ("xlsx",)
_TEXT_FORMATS = ("jsonl", "json_document", "delimited")


def read_file(
    path: str | PathLike[str],
    name: str | None = None,
    progress: Progress | None = None,
    *,
    sheet: str | None = None,
) -> Table:
    """Read CSV, TSV, JSON, JSON Lines, xlsx or a tool's export, gzipped or not.

    `name` is what messages call the file. `sheet` picks a sheet of a workbook, and other formats
    ignore it. Raises `InputError` if the file cannot be read.
    """
    name = name or Path(path).name or str(path)
    with _reading(name):
        source = Source(name, load(Path(path)), sheet, progress or (lambda share: None))
        table = _read_as(_BINARY_FORMATS, source)
        if table is None:
            no_table.check_bytes(source.data)
            source = replace(source, data=unfenced(as_utf8(source.data)))
            no_table.check_text(source.data)
            table = _read_as(_TEXT_FORMATS, source)
        assert table, "any text is recognised as delimited"
        return table if table.origin else tools.interpret(table)


def read_columns(data: object, name: str = "data") -> Table:
    """Read a dict of columns, a list of dicts, or a pandas or polars DataFrame."""
    with _reading(name):
        return tools.interpret(memory.read(data, name))


def _read_as(formats: tuple[str, ...], source: Source) -> Table | None:
    if export := tools.read_document(source):
        return export
    for module in formats:
        reader = import_module(f"{__name__}.{module}")
        if reader.recognises(source.data):
            table: Table = reader.read(source)
            return table
    return None


@contextmanager
def _reading(name: str) -> Iterator[None]:
    """Put the file's name on every error, and spare the collector millions of short-lived rows."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    except limits.Unreadable as error:
        raise InputError(f"Cannot read {name}: {error}", error.field, error.answers) from None
    except RecursionError:
        raise InputError(f"Cannot read {name}: {limits.too_deep()}") from None
    except MemoryError:
        raise InputError(f"Cannot read {name}: memory ran out. {limits.SHRINK}") from None
    finally:
        if collecting:
            gc.enable()
