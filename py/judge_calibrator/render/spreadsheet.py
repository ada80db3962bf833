"""CSV that a spreadsheet opens as text."""

import csv
import io
import re
from collections.abc import Mapping, Sequence

from judge_calibrator.render.printable import printable

_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")


def spreadsheet(columns: Mapping[str, Sequence[str]]) -> str:
    # Excel reads UTF-8 only after a byte-order mark.
    sheet = io.StringIO("\ufeff", newline="")
    sheet.seek(1)
    rows = [columns, *zip(*columns.values(), strict=True)]
    csv.writer(sheet, quoting=csv.QUOTE_ALL).writerows(map(_as_text, row) for row in rows)
    return sheet.getvalue()


def _as_text(cell: str) -> str:
    is_formula = _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return printable(f"'{cell}" if is_formula else cell.replace("\r\n", "\n"))
