"""How importers get at a table's rows, at nested cells, and at a JSON document."""

import ast
import re
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
import numpy as np

from judge_calibrator.read import limits
from judge_calibrator.read.json_text import parse_leniently, too_deep, without_nan
from judge_calibrator.read.table import Table

BROKEN_CELL = "a cell that should hold a list or an object is cut short or damaged"

_T = TypeVar("_T")
_BATCH = 1 << 15
_LITERAL_NAN = re.compile(r"(?<=': )nan(?=[,}])")
_PYTHON_STRING = re.compile(r"""'(?:[^'\\]++|\\.)*+'?|"(?:[^"\\]++|\\.)*+"?""")


class BrokenCell(ValueError):
    pass


def rows_of(table: Table, columns: str = ".*") -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's number, and its filled cells in the columns that match a pattern."""
    names = [name for name in table.columns if re.fullmatch(columns, name)]
    for start in range(0, len(table.row_numbers), _BATCH):
        numbers = table.row_numbers[start : start + _BATCH].tolist()
        cells = [table.cells(name, start + np.arange(len(numbers))) for name in names]
        for number, *row in zip(numbers, *cells, strict=True):
            yield number, {name: cell for name, cell in zip(names, row, strict=True) if cell}


def nested(cell: str | None) -> Any:
    """A cell of JSON, or of a Python literal as pandas writes one."""
    if not cell:
        return None
    if cell.count("[") + cell.count("{") > limits.NESTING and too_deep(
        _PYTHON_STRING.sub("", cell).encode()
    ):
        raise limits.too_deep("a cell")
    try:
        return msgspec.json.decode(cell)
    except ValueError:
        pass
    try:
        return ast.literal_eval(_LITERAL_NAN.sub("None", cell))
    except (ValueError, SyntaxError):
        raise BrokenCell from None


def decode(text: bytes, shape: type[_T]) -> _T:
    """Fields that the shape lacks are skipped, and take no memory."""
    if too_deep(text):
        raise limits.too_deep()
    try:
        return msgspec.json.decode(without_nan(text), type=shape)
    except msgspec.ValidationError:
        raise
    except ValueError:
        limits.check_document_size(len(text), "JSON that is not strictly valid")
        return msgspec.convert(parse_leniently(text), shape)
