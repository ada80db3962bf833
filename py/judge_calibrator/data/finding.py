"""Finding the column that COL or FILE:COL names."""

from collections import Counter
from collections.abc import Mapping, Sequence

from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.read.table import Table
from judge_calibrator.spellings import fold, listing, quote

_MOST_APART = 12


@frozen
class Pick:
    """A column that a role names. It is true if any file has it."""

    role: str
    name: str
    where: Mapping[int, str]
    """Its spelling in each table that has it, by the table's index."""

    def __bool__(self) -> bool:
        return bool(self.where)


def find_column(tables: Sequence[Table], role: str, reference: str) -> Pick:
    """FILE may be a folder or a sheet too."""
    readings = [(list(range(len(tables))), reference)]
    for colon in (at for at, letter in enumerate(reference) if letter == ":"):
        if indices := files_called(tables, reference[:colon]):
            readings.append((indices, reference[colon + 1 :].strip()))
    for indices, name in readings:
        where = {i: found for i in indices if (found := _column_called(tables[i], name, role))}
        if where:
            return Pick(role, next(iter(where.values())), where)
    raise InputError(_unknown(tables, *readings[-1]), role)


def references(tables: Sequence[Table]) -> list[str]:
    """Every column, and FILE:COL where files share one. Of many files, FILE is their folder."""
    are_many = len(tables) > _MOST_APART
    owners: dict[str, dict[str, None]] = {}
    for table in tables:
        owner = table.name.rpartition("/")[0] if are_many else table.name
        for column in table.columns:
            own = owners.setdefault(column, {})
            if owner and column not in table.places:
                own[owner] = None
    shared = {column: own for column, own in owners.items() if 1 < len(own) <= _MOST_APART}
    return [*owners, *(f"{owner}:{column}" for column, own in shared.items() for owner in own)]


def file_names(tables: Sequence[Table]) -> list[str]:
    """A distinct name for each table."""
    if not tables:
        raise InputError("there is no data: give at least one file.")
    names, met = [], Counter[str]()
    for table in tables:
        met[table.name] += 1
        names.append(f"{table.name} ({met[table.name]})" if met[table.name] > 1 else table.name)
    return names


def files_called(tables: Sequence[Table], name: str) -> list[int]:
    """Those whose path has most of the typed one's last parts. Extensions may be left off."""
    if exact := [index for index, file in enumerate(file_names(tables)) if file == name.strip()]:
        return exact
    typed = _parts(name)[::-1]
    fits = [_fit(typed, _parts(table.name)) for table in tables] if typed else []
    best = max(fits, default=0)
    return [index for index, fit in enumerate(fits) if fit == best > 0]


def _parts(path: str) -> list[str]:
    return [part for part in fold(path).replace("\\", "/").split("/") if part]


def _fit(typed: Sequence[str], parts: Sequence[str]) -> int:
    """`typed` runs from the last part to the first."""
    ends = [at for at, part in enumerate(parts) if f"{part}.".startswith(f"{typed[0]}.")]
    agreeing = (sum(map(str.__eq__, typed[1:], parts[:end][::-1])) for end in ends)
    return 1 + max(agreeing, default=-1)


def _column_called(table: Table, name: str, role: str) -> str | None:
    """A column with no name of its own goes by its number too."""
    if name in table.columns:
        return name
    folded = fold(name)
    if table.records and (own := name.removeprefix(f"{table.records}.")) in table.columns:
        return None if table.nesting.inherits(own) else own
    alike = [column for column in table.columns if fold(column) == folded]
    if len(alike) > 1:
        raise InputError(f"{quote(name)} could be any of {listing(alike)}.", role)
    return next(iter(alike), numbered if (numbered := f"column {name}") in table.columns else None)


def _unknown(tables: Sequence[Table], indices: Sequence[int], name: str) -> str:
    import difflib

    known = {fold(column): column for i in indices for column in tables[i].columns}
    near = [known[match] for match in difflib.get_close_matches(fold(name)[:100], known)]
    hint = f"Did you mean {' or '.join(map(quote, near))}? " if near else ""
    files = file_names(tables)
    return (
        f"there is no column {quote(name)} in {listing(files[i] for i in indices)}. {hint}"
        f"The columns are {listing(known.values(), most=20)}."
    )
