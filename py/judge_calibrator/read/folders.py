"""The files in a folder, and what to call each of several files."""

import os
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path, PurePath

from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.read import limits

_DATA = re.compile(
    r"(?!(readme|licen[cs]e|notice|changelog|requirements)\.txt$|~\$)"
    r".+\.(csv|tsv|tab|txt|qrels|json|jsonl|ndjson|xlsx|parquet|pq|arrow|feather|eval)(\.gz)?"
    r"|part-\d[^.]*(\.gz)?",
    re.IGNORECASE,
)


@frozen
class Member(PathLike[str]):
    """A file that is called by its folder too."""

    path: str
    name: str
    passed_over: Sequence[str] = ()
    """On a folder's first file: the others there that hold no data, or are links to its files."""

    def __fspath__(self) -> str:
        return self.path

    __str__ = __fspath__


def opened(data: object) -> object:
    """What the user gave, with each folder's files in its place."""
    given = data if isinstance(data, list | tuple) else [data]
    if not any(isinstance(source, str | PathLike) for source in given[:100]):
        return data
    paths = [one for one in given if isinstance(one, str | Path)]
    names = dict(zip(paths, _short_names(paths), strict=True))
    found: list[object] = []
    met: set[str] = set()
    for source in given:
        if not isinstance(source, str | Path):
            found.append(source)
        elif os.path.isdir(source):  # noqa: PTH112 (which takes "" for no folder)
            found += (
                [] if os.path.realpath(source) in met else _members(str(source), names[source], met)
            )
        else:
            found.append(Member(str(source), names[source]) if "/" in names[source] else source)
    if len(found) > limits.FILES:
        raise InputError(f"Give at most {limits.FILES:,} files. Put some of them together first.")
    return found


def is_hidden(name: str) -> bool:
    """As are .git, and the _SUCCESS and _temporary that a warehouse leaves."""
    return bool(re.match(r"\.|__MACOSX$|_(SUCCESS|temporary|committed|started|\w*metadata$)", name))


def holds_data(name: str) -> bool:
    """Of a file that was found in a folder. One that is given by itself may be called anything."""
    return bool(_DATA.fullmatch(name.rpartition("/")[2]))


def _members(folder: str, name: str, met: set[str]) -> list[Member]:
    """`met` has the real paths of the files and folders so far, which no link brings in again."""
    found: list[Member] = []
    others: list[str] = []
    total = 0
    try:
        for entries, (path, within, size) in enumerate(_walk(folder, met), 1):
            if size:
                found.append(Member(path, f"{name}/{within}"))
                total += size
            elif size is not None:
                others.append(f"{name}/{within}")
            limits.check_folder(len(found), entries, total)
    except limits.Unreadable as error:
        raise InputError(f"Cannot read {folder}: {error}") from None
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from None
    if not found:
        raise InputError(f"Cannot read {folder}: it holds no CSV, JSON, xlsx or Parquet file.")
    first, *rest = sorted(found, key=lambda member: in_order(member.name))
    return [replace(first, passed_over=sorted(others)), *rest]


def in_order(name: str) -> list[str]:
    """The same on every system, with t2 before t10."""
    return [re.sub(r"\d+", lambda n: n[0].zfill(20), part) for part in name.split("/")]


def _walk(root: str, met: set[str]) -> Iterator[tuple[str, str, int | None]]:
    """Each entry's path, the same within the root, and its size, or 0 if it is not to be read."""
    folders, linked = deque([(root, "")]), []
    while folders:
        folder, within = folders.popleft()
        if within.count("/") > limits.FOLDER_DEPTH:
            raise limits.Unreadable(
                f"it has more than {limits.FOLDER_DEPTH} levels of folders, which is the limit."
            )
        if (real := os.path.realpath(folder)) in met:
            yield folder, within, 0
            continue
        met.add(real)
        with os.scandir(folder) as entries:
            for entry in (entry for entry in entries if not is_hidden(entry.name)):
                if entry.name == "_delta_log":
                    raise limits.Unreadable(
                        "it is a Delta table, whose files include rows that were since deleted. "
                        "Export it as Parquet."
                    )
                name = within + entry.name
                if entry.is_dir():  # A link comes last, so that a folder goes by its own name.
                    add = folders.append if entry.is_symlink() else folders.appendleft
                    add((entry.path, f"{name}/"))
                    yield entry.path, name, None
                elif not holds_data(name):
                    yield entry.path, name, 0
                elif entry.is_symlink():
                    linked.append((entry.path, name))
                else:
                    met.add(f"{real}{os.sep}{entry.name}")
                    yield entry.path, name, entry.stat().st_size
    for path, name in linked:
        yield path, name, 0 if os.path.realpath(path) in met else Path(path).stat().st_size


def _short_names(paths: Sequence[str | PathLike[str]]) -> list[str]:
    """Each one's last part, after as many folders as tell it from the others."""
    whole = [PurePath(os.path.abspath(path)).parts[1:] or (str(path),) for path in paths]  # noqa: PTH100
    kept = dict.fromkeys(whole, 1)
    while True:
        uses = Counter(parts[-size:] for parts, size in kept.items())
        alike = [p for p, size in kept.items() if uses[p[-size:]] > 1 and size < len(p)]
        if not alike:
            return ["/".join(parts[-kept[parts] :]) for parts in whole]
        kept |= {parts: kept[parts] + 1 for parts in alike}
