"""What every reader returns: named columns of text."""

from collections import ChainMap
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.frozen import frozen
from judge_calibrator.read.cells import Column
from judge_calibrator.read.nesting import FLAT, Nesting

HEAD_ROWS = 1000

Progress = Callable[[float], None]
"""Called now and then with the share of the work that is done."""

REVIEWER_NOTE = "reviewer_note"
"""An export's column of what people wrote beside their labels."""


@frozen
class Origin:
    """The tool that a table was exported from, and what its columns are known to be."""

    tool: str
    records: int
    """The file's own rows or records, of which the table's rows may be more or fewer."""
    id: str
    cluster: str | None
    judges: Sequence[str]
    people: Mapping[str, Sequence[str]]
    """The columns of final labels and of raters, for each question that people were asked."""
    overrides: Collection[str]
    """The columns with labels that were given by overriding the judge."""
    doubt: str | None
    """Why the user must confirm that the verdicts are the judge's own."""
    unpaired: bool
    """Whether the file leaves open which verdicts go with which labels."""
    for_labelling: bool
    """Whether, beside another file, this one brings the labels and that one the verdicts."""
    notes: Sequence[str]
    caveats: Sequence[str]
    """Why the figures may not speak for the whole run."""
    passing: Mapping[str, Collection[str]]
    """By criterion, the verdicts that the tool scores as good."""
    inverted: Collection[str]
    """The criteria on which the judge's yes or 1 was read as a fail."""
    pages: Sequence[Any]
    """The responses of the tool's API, where the file holds only some of them."""
    by_output: "Callable[[], Table] | None"
    """Makes the table again with criteria as columns, unless they are already."""
    earlier_reading: "Callable[[], Table] | None"
    """Makes the table again as an earlier release read it, where that differs."""
    judge_setups: Mapping[tuple[str, str], Mapping[str, Collection[str]]]
    """By column and criterion, each "model" and "threshold" that the file names."""


@frozen
class Table:
    """The data rows of one file. Looking a column up may be what first encodes it."""

    name: str
    columns: Mapping[str, Column]
    row_numbers: NDArray[np.int32]
    """Where the user finds each row: its row in a sheet, line, or place in a JSON array."""
    head: Mapping[str, Sequence[str]]
    """The first 1,000 cells of every column, to preview and propose roles without encoding."""
    unreadable: Mapping[str, NDArray[np.int32]]
    """Numbers of the data rows that could not be read, by the reason in plain words."""
    decimal_comma: bool = False
    """Whether "2,5" in this file means two and a half."""
    fetch: Callable[[str, NDArray[np.intp]], list[str]] | None = None
    """A reader's shortcut for `cells`."""
    origin: Origin | None = None
    sheet: str | None = None
    """The sheet that was read, where the file is a workbook."""
    records: str | None = None
    """The path of the list that was read, where the rows are a list's elements."""
    lists: Sequence[str] = ()
    """The paths that `records` could name."""
    nesting: Nesting = FLAT
    readings: Sequence[str] = ()
    """Sentences on how the file was read or rearranged, for the account of rows."""
    places: Collection[str] = ()
    """The added columns that say where the rows came from: `file`, `folder` or `sheet`."""
    unfiltered: Sequence[str] = ()
    """The columns of `where` that it lacks."""
    filtered_by: Sequence[str] = ()
    """The columns of `where` by whose values, not only by whose blanks, rows were left out."""
    filtered_out: Callable[[str], Column] | None = None
    """A column of the rows that `where` dropped."""
    headings: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """By column and folded criterion, its heading as saved, where criteria were columns."""
    rows_as_saved: int | None = None
    """Where each has become several."""
    earlier_reading: "Callable[[], Table] | None" = None
    """Makes it again as an earlier release read it, where rows or cells may differ."""
    drawn_from: Origin | None = None
    """In place of `origin`, once a draw's record says what the columns are."""

    def cells(self, column: str, rows: Sequence[int] | NDArray[np.integer]) -> list[str]:
        """A few cells by position, without encoding their column: the way to get item text."""
        places = np.asarray(rows, np.intp)
        return self.fetch(column, places) if self.fetch else self.columns[column].texts(places)

    def is_within_another(self, column: str) -> bool:
        """As "messages.0.content" is within "messages"."""
        starts = (column[:at] for at, mark in enumerate(column) if mark == ".")
        return column in self.nesting.derived and any(start in self.columns for start in starts)

    def with_columns(self, added: dict[str, Column]) -> "Table":
        def cells(name: str, rows: Any) -> list[str]:
            return added[name].texts(rows) if name in added else self.cells(name, rows)

        head: dict[str, Sequence[str]] = {name: cells(name, slice(HEAD_ROWS)) for name in added}
        own: Any = self  # A ChainMap only ever writes to its first mapping.
        return replace(
            self, columns=ChainMap(added, own.columns), head=ChainMap(head, own.head), fetch=cells
        )
