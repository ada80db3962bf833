"""Excel workbooks."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING

from judge_calibrator.answers import Answer
from judge_calibrator.read import limits
from judge_calibrator.read.cells import spell_value
from judge_calibrator.read.delimited import tabulate
from judge_calibrator.read.formats import OLD_OFFICE
from judge_calibrator.read.grid import split
from judge_calibrator.read.source import Source
from judge_calibrator.read.table import Table
from judge_calibrator.spellings import fold

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_MOST_OFFERED = 20
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,7})(\d{1,10})"[^<>/]*+>')
_SHARED_STRING_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si */>")
_SHARED_CELL = re.compile(rb"""t=["']s["'][^<>]*+>\s*+<(?:\w+:)?v>(\d{1,9})""")
_SHORTEST_CELL = len('<c t="s"><v>0</v></c>')


def read(source: Source) -> list[Table]:
    if source.data.startswith(OLD_OFFICE):
        raise limits.Unreadable(
            "it is an old .xls workbook, or has a password. Save it as xlsx or CSV, without one."
        )
    try:
        _check_archive(source.data)
        texts = {sheet.name: _as_csv(sheet) for sheet in _chosen_sheets(source)}
    except (limits.Unreadable, MemoryError, KeyboardInterrupt, SystemExit, ImportError):
        raise
    except BaseException:  # zipfile raises many kinds, and a panic in Rust is no Exception
        raise limits.Unreadable("the workbook is cut short or damaged. Save it again.") from None
    limits.check_size(sum(map(len, texts.values())))
    tables = (_table(source, *pair, len(texts) > 1) for pair in texts.items())
    return [table for table in tables if table]


def _table(source: Source, sheet: str, text: bytes, is_one_of_several: bool) -> Table | None:
    """As CSV, a sheet gets the same care over titles, blank rows and headers."""
    name = f"{source.name}/{sheet}" if is_one_of_several else source.name
    try:
        grid = split(text, ord(","), source.progress)
        return replace(tabulate(name, grid, source.header), sheet=sheet)
    except limits.Unreadable as error:
        if not is_one_of_several:
            raise
        if isinstance(error, limits.NoRows):
            return None
        raise limits.Unreadable(
            f"in the sheet {sheet!r}, {error}", error.field, error.answers
        ) from None


def sheet_names(path: str) -> list[str]:
    """For a list to choose from. The workbook must have been read, or have asked for a sheet."""
    from python_calamine import CalamineWorkbook

    with Path(path).open("rb") as file:
        return CalamineWorkbook.from_filelike(file).sheet_names


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise limits.Unreadable(
                "it is a zip archive but no xlsx workbook. Unpack it, or save it as xlsx or CSV."
            )
        members = archive.infolist()
        limits.check_document_size(sum(member.file_size for member in members), "a workbook")
        for member in members:
            with archive.open(member) as file:
                _check_extent(file)
        _check_shared_strings(archive)


def _check_shared_strings(archive: zipfile.ZipFile) -> None:
    """A repeated text is stored once, but calamine copies it into every cell that holds it."""
    members = archive.infolist()
    strings = b"".join(archive.read(m) for m in members if "sharedstrings" in m.filename.lower())
    lengths = [*map(len, _SHARED_STRING_END.split(strings))]
    for member in members:
        if max(lengths) * member.file_size // _SHORTEST_CELL > limits.LINE_FORMAT_BYTES:
            used = (int(cell[1]) for cell in _SHARED_CELL.finditer(archive.read(member)))
            limits.check_size(sum(lengths[index] for index in used if index < len(lengths)))


def _check_extent(sheet: IO[bytes]) -> None:
    """calamine reserves memory for each cell up to the farthest one, and aborts without it."""
    width = height = 0
    while block := sheet.read(limits.MB):
        if cells := _FILLED_CELL.findall(block):
            letters, rows = map(set, zip(*cells, strict=True))
            width = max(width, *map(_column_number, letters))
            height = max(height, *map(int, rows))
    limits.check_count(width * height, limits.SHEET_CELLS, "cells from A1 to a sheet's last cell")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1]))


def _chosen_sheets(source: Source) -> Iterator["CalamineSheet"]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
    limits.check_count(len(workbook.sheet_names), limits.SHEETS, "sheets")
    sheet = partial(workbook.get_sheet_by_name, load_merged_cells=True)
    wanted = set(map(fold, source.sheets))
    if named := [name for name in workbook.sheet_names if fold(name) in wanted]:
        return map(sheet, named)
    widths = {}
    for about in workbook.sheets_metadata:
        is_shown = (
            about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
        )
        if is_shown and (found := sheet(about.name)).height:
            widths[about.name], chosen = found.width, found
    if not widths:
        raise limits.Unreadable("it is empty.")
    if len(widths) == 1:
        return iter([chosen])
    problem = f"no sheet named {source.sheets[0]!r}" if source.sheets else "several sheets"
    answers = [Answer(f"Read the sheet {name!r}", sheet=name) for name in [*widths][:_MOST_OFFERED]]
    every = Answer(f"Read all {len(widths)} sheets", sheet=[*widths])
    answers.insert(0 if len(set(widths.values())) == 1 else len(answers), every)
    names = ", ".join(map(repr, widths))
    raise limits.Unreadable(f"it has {problem}. Choose one or more of {names}.", "sheet", answers)


def _as_csv(sheet: "CalamineSheet") -> bytes:
    rows = sheet.to_python(skip_empty_area=False)
    copied = 0
    # A cell merged down several rows is seen in each of them, but stored only in the first.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = cell = rows[top][left : left + 1]
            copied += sum(len(text) for text in cell if isinstance(text, str))
    limits.check_size(copied)
    text = io.StringIO()
    csv.writer(text).writerows(map(spell_value, row) for row in rows)
    return text.getvalue().encode()
