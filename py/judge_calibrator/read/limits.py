"""How large a file may be, and how a reader says what is wrong with one."""

from collections.abc import Sequence

from judge_calibrator.answers import Answer

MB = 1 << 20
LINE_FORMAT_BYTES = 500 * MB
DOCUMENT_BYTES = 200 * MB
PARQUET_BYTES = 1_000 * MB
FOOTER_BYTES = 50 * MB
LOG_BYTES = 5_000 * MB
ROW_BYTES = 20 * MB
ROWS = 5_000_000
ROWS_WITH_BLANKS = 3 * ROWS
COLUMNS = 2_000
CELLS = 250_000_000
SHEET_CELLS = 30_000_000
JSON_CONTAINERS = 20_000_000
LIST_VALUES = 20_000_000
NESTING = 100
FILES = 10_000
FOLDER_ENTRIES = 10 * FILES
FOLDER_DEPTH = 20
FOLDER_BYTES = 2_000 * MB
SHEETS = 1_000

SHRINK = "Keep only the rows and columns that you need."


class Unreadable(Exception):
    """What is wrong and how to fix it. The entry points add the file's name."""

    def __init__(
        self, problem: str, field: str | None = None, answers: Sequence[Answer] = ()
    ) -> None:
        super().__init__(problem)
        self.field, self.answers = field, answers


class NoRows(Unreadable):
    """No fault in one part of several."""


def check_count(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise Unreadable(f"it has more than {limit:,} {things}, which is the limit. {SHRINK}")


def check_rows(data_rows: int, with_blanks: int = 0) -> None:
    check_count(data_rows, ROWS, "rows")
    check_count(with_blanks, ROWS_WITH_BLANKS, "rows, counting blank ones")


def check_folder(files: int, entries: int, size: int) -> None:
    check_count(files, FILES, "files of data")
    check_count(entries, FOLDER_ENTRIES, "files and folders")
    check_count(-(-size // MB), FOLDER_BYTES // MB, "MB of data")


def too_deep(part: str = "it") -> Unreadable:
    return Unreadable(
        f"{part} has more than {NESTING} levels of nesting, which is the limit. "
        "Keep only the fields that you need."
    )


def check_size(size: int, limit: int | None = None, of: str = "data") -> None:
    check_count(-(-size // MB), (limit or LINE_FORMAT_BYTES) // MB, f"MB of {of}")


def check_document_size(size: int, kind: str) -> None:
    if size > DOCUMENT_BYTES:
        raise Unreadable(
            f"it has more than {DOCUMENT_BYTES // MB} MB of data, which is the limit for {kind}. "
            f"Save it as CSV or JSON Lines, which may have {LINE_FORMAT_BYTES // MB} MB."
        )
