"""Columns that say which file, folder or sheet each row came from."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import takewhile
from urllib.parse import unquote

from judge_calibrator.data.arrange.absent import without_stand_ins
from judge_calibrator.read import Table
from judge_calibrator.read.derived import Constant, changed, rebuilt, whole
from judge_calibrator.spellings import fold

_EXTENSION = re.compile(r"(?<=.)(\.(snappy|zstd|gz|lz4))?\.[a-z]\w{1,6}(\.gz)?$", re.IGNORECASE)
_PARTITION = re.compile(r"(\w+)=(.*)")
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def with_places(tables: Sequence[Table]) -> list[Table]:
    """For a folder, several sheets, or several files with the same columns."""
    tables = without_stand_ins(tables)
    paths = [_path(table) for table in tables]
    shapes = Counter(frozenset(map(fold, t.columns.keys() - t.nesting.derived)) for t in tables)
    are_many = max(shapes.values(), default=0) > 1 and len(set(map(tuple, paths))) > 1
    folders = [path[:-1] for path in paths]
    levels = zip(*folders, strict=False)
    shared = len([*takewhile(lambda names: len(set(names)) == 1, levels)])
    differ = any(folder[shared:] for folder in folders)
    found = []
    for table, path in zip(tables, paths, strict=True):
        places = {"sheet": table.sheet} if table.sheet and _is_one_of_several(table) else {}
        if are_many or len(path) > 1:
            places["file"] = _EXTENSION.sub("", path[-1])
        if differ:
            places["folder"] = "/".join(path[shared:-1])
        partitions = filter(None, map(_PARTITION.fullmatch, path[:-1]))
        stated = {one[1]: unquote(one[2]).replace(_NO_PARTITION, "") for one in partitions}
        found.append(changed(table, partial(_with, places, stated)) if places else table)
    return found


def file_meant(text: str, tables: Sequence[Table]) -> str:
    """What the column `file` holds, for a file that is named with its extension or its folder."""
    typed = fold(text).replace("\\", "/")
    paths = (_path(table) for table in tables if "file" in table.places)
    named = (path[-1] for path in paths if fold("/".join(["", *path])).endswith(f"/{typed}"))
    return next((_EXTENSION.sub("", name) for name in named), text)


def _is_one_of_several(table: Table) -> bool:
    return table.name.endswith(f"/{table.sheet}")


def _path(table: Table) -> list[str]:
    return table.name.removesuffix(f"/{table.sheet}" * bool(table.sheet)).split("/")


def _with(places: Mapping[str, str], stated: Mapping[str, str], table: Table) -> Table:
    """`stated` are columns that a warehouse moved to its folders' names. The file's own win."""
    own, size = set(map(fold, table.columns)), len(table.row_numbers)
    added = {k: Constant(v, size) for k, v in {**places, **stated}.items() if fold(k) not in own}
    of_path = [name for name in places if name in added and name not in stated]
    return rebuilt(table, whole(table) | added, table.row_numbers, places=of_path)
