"""A Parquet file's own columns, or why it is refused. This runs in the page as it does here."""

from judge_calibrator.errors import InputError
from judge_calibrator.read import read_file


def columns_of(table):
    """Having checked that all three ways to get cells agree."""
    found = {}
    for name in table.columns:
        if name not in table.nesting.derived:
            head = list(table.head[name])
            ends = table.cells(name, [len(table.row_numbers) - 1, 0])
            column = table.columns[name]
            found[name] = cells = column.texts(slice(None))
            assert (head, ends) == (cells[:1000], [cells[-1], cells[0]])
            assert list(column.values) == list(dict.fromkeys(cells))
    return found


def outcome(path):
    try:
        return list(map(list, columns_of(read_file(path, "data")).items()))
    except InputError as error:
        return str(error)
