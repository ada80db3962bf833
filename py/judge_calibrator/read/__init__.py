"""Files, and data in memory, as tables of text. A file is known by its content, not its name."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from judge_calibrator.errors import InputError
from judge_calibrator.read import formats, limits, no_table, tools
from judge_calibrator.read.cells import Column
from judge_calibrator.read.source import Source, as_utf8, load, unfenced
from judge_calibrator.read.table import Progress, Table

__all__ = ["Column", "Progress", "Table", "read_columns", "read_file", "read_tables"]


def read_tables(
    path: str | PathLike[str],
    name: str | None = None,
    progress: Progress | None = None,
    *,
    sheet: Sequence[str] = (),
    records: Sequence[str] = (),
    header: bool | None = None,
) -> list[Table]:
    """A file's table, or one for each chosen sheet. Raises `InputError` if it cannot be read.

    `name` is what messages call the file. The keywords are those of `report`, and a format
    ignores any that it has no use for.
    """
    name = name or Path(path).name or str(path)
    # A warehouse leaves some parts of a folder without rows.
    with reading(name), suppress(*[limits.NoRows] * ("/" in name)):
        progress = progress or (lambda share: None)
        source = Source(name, load(Path(path)), progress, tuple(sheet), tuple(records), header)
        tables = _read_as(formats.of_bytes(source.data), source)
        if not tables:
            no_table.check_bytes(source.data)
            no_table.check_text(text := unfenced(as_utf8(source.data)))
            if text != source.data:
                source = replace(source, data=text)
                tables = _read_as(None, source)
            tables = tables or _read(formats.of_text(text), source)
        return [table if table.origin else _interpreted(table) for table in tables]
    return []


def read_file(
    path: str | PathLike[str],
    name: str | None = None,
    progress: Progress | None = None,
    *,
    sheet: str | None = None,
    **how: Any,
) -> Table:
    """The one table of a file, or of a sheet."""
    return read_tables(path, name, progress, sheet=[sheet] if sheet else (), **how)[0]


def read_columns(data: object, name: str = "data", *, records: Sequence[str] = ()) -> Table:
    """Read a dict of columns, a list of dicts, or a pandas or polars DataFrame."""
    from judge_calibrator.read import memory

    with reading(name):
        table = memory.read(data, name, tuple(records))
        found, earlier = _interpreted(table), table.earlier_reading
    return replace(found, earlier_reading=earlier and (lambda: _interpreted(earlier())))


def _interpreted(table: Table) -> Table:
    """A tool's export is known by the columns that the tool wrote."""
    if not table.nesting.derived:
        return tools.interpret(table)
    from judge_calibrator.read.derived import as_saved

    found = tools.interpret(as_saved(table))
    return replace(found, records=table.records) if found.origin else table


def _read_as(module: str | None, source: Source) -> list[Table]:
    if export := tools.read_document(source):
        return [export]
    return _read(module, source) if module else []


def _read(module: str, source: Source) -> list[Table]:
    found = import_module(f"{__name__}.{module}").read(source)
    return [found] if isinstance(found, Table) else found or []


@contextmanager
def reading(name: str) -> Iterator[None]:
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
