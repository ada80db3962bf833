"""Keeping what a command writes off the files that it reads."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from judge_calibrator.answers import listed, option
from judge_calibrator.errors import InputError

_OUTPUTS = ("output", "save_record", "disagreements", "disputes", "revision", "examples")


def check_outputs(writing: Mapping[str, Any], read: Iterable[object]) -> None:
    """Raises before anything is written. What is read need not be a path."""
    paths = [Path(one) for one in read if one and isinstance(one, str | Path)]
    taken = dict.fromkeys(paths, "is an input, and would be lost")
    for name in filter(writing.get, _OUTPUTS):
        for path, why in taken.items():
            if path.is_dir() and path.resolve() in Path(writing[name]).resolve().parents:
                problem = f"{writing[name]} is in the folder {path}, which is read as data."
                raise InputError(f"{problem} Choose a path outside it.", name)
            if is_same_file(Path(writing[name]), path):
                raise InputError(f"{writing[name]} {why}. Choose another path.", name)
        taken[Path(writing[name])] = f"is also given to {option(name)}"


def named_files(keywords: Mapping[str, Any]) -> Iterator[object]:
    """Those that the keywords, the settings or a policy name, for any command."""
    for name, given in keywords.items():
        if isinstance(given, Mapping):
            yield from named_files(given)
        elif name in ("policy", "baseline"):
            yield given
        elif name == "earlier":
            yield from listed(given)


def is_same_file(one: Path, other: Path) -> bool:
    """Through links and other spellings, and whether or not they exist yet."""
    if one.exists() and other.exists():
        return one.is_file() and one.samefile(other)
    return one.resolve() == other.resolve()
