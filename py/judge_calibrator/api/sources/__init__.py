"""From what the user gives to tables, and from tools' exports to the roles of their columns."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

from judge_calibrator.api.sources.roles import Sources
from judge_calibrator.read import Table, read_columns, read_file

__all__ = ["Sources", "load_tables"]


def load_tables(data: object, chosen: Mapping[str, Any]) -> list[Table]:
    """`chosen` holds parsed keywords."""
    sheet, records = next(iter(chosen.get("sheet", ())), None), chosen.get("records", ())
    sources = data if isinstance(data, list | tuple) and not _is_records(data) else [data]
    return [
        read_file(source, sheet=sheet, records=records, header=chosen.get("header"))
        if isinstance(source, str | PathLike)
        else read_columns(source, "data" if len(sources) == 1 else f"data{number}", records=records)
        for number, source in enumerate(sources, 1)
    ]


def _is_records(data: list[Any] | tuple[Any, ...]) -> bool:
    """A list of rows, as opposed to a list of dicts of columns."""
    if not data or not isinstance(data[0], Mapping):
        return not data
    return any(isinstance(cell, str) or not hasattr(cell, "__len__") for cell in data[0].values())
