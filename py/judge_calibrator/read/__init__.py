"""Files, and data in memory, as tables of text. A file is known by its content, not its name."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from os import PathLike
from pathlib import Path

from judge_calibrator.errors import InputError
from judge_calibrator.read import formats, limits, no_table, tools
from judge_calibrator.read.cells import Column
from judge_calibrator.read.source import Source, as_utf8, load, unfenced
from judge_calibrator.read.table import Progress, Table

__all__ = ["Column", "Progress", "Table", "read_columns", "read_file"]


def read_file(
    path: str | PathLike[str],
    name: str | None = None,
    progress: Progress | None = None,
    *,
    sheet: str | None = None,
    records: Sequence[str] = (),
    header: bool | None = None,
) -> Table:
    """Read CSV, TSV, JSON, JSON Lines, xlsx or a tool's export, gzipped or not.

    `name` is what messages call the file. The keywords are those of `report`, and a format
    ignores any that it has no use for. Raises `InputError` if the file cannot be read.
    """
    name = name or Path(path).name or str(path)
    with _reading(name):
        progress = progress or (lambda share: None)
        source = Source(name, load(Path(path)), progress, sheet, tuple(records), header)
        table = _read_as(formats.of_bytes(source.data), source)
        if table is None:
            no_table.check_bytes(source.data)
            source = replace(source, data=unfenced(as_utf8(source.data)))
            no_table.check_text(source.data)
            table = _read_as(formats.of_text(source.data), source)
        assert table, "any text is recognised as delimited"
        return table if table.origin else tools.interpret(table)


def read_columns(data: object, name: str = "data", *, records: Sequence[str] = ()) -> Table:
    """Read a dict of columns, a list of dicts, or a pandas or polars DataFrame."""
    from judge_calibrator.read import memory

    with _reading(name):
        return tools.interpret(memory.read(data, name, tuple(records)))


def _read_as(module: str | None, source: Source) -> Table | None:
    table = tools.read_document(source)
    return import_module(f"{__name__}.{module}").read(source) if module and not table else table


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
