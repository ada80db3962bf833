"""Files of examples among the data, and what they and a draw's record say of tuning."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypedDict

from judge_calibrator import stored
from judge_calibrator.errors import InputError
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.options import tuning
from judge_calibrator.read import Table
from judge_calibrator.study.settings import Settings

EXAMPLES = "examples"


class _Stamp(TypedDict):
    tuned_on: list[str]


def of_examples(path: str | PathLike[str], name: str = "") -> dict[str, Any]:
    """The keyword that a file of examples implies, from its first line."""
    line = stored.read(path).partition(b"\n")[0]
    try:
        stamp = stored.load(EXAMPLES, line[line.find(b"{") : line.rfind(b"}") + 1], _Stamp)
        if found := tuning.merged(stamp):
            return found
        raise stored.damaged(EXAMPLES)
    except InputError as error:
        raise InputError(f"{name or path}: {error.problem}") from None


def save_examples(
    path: Path, text: str, draws: Iterable[str | PathLike[str]], known: Mapping[str, Any]
) -> list[Path]:
    """Returns the draws' records that took note. One that is read-only is left as it is."""
    if path.is_file() and path.stat().st_size and stored.kind_of(path) != EXAMPLES:
        raise InputError(f"{path} holds something else, which would be lost.", "examples")
    path.write_bytes(text.encode())
    noted = []
    for draw in map(Path, draws):
        with suppress(OSError):
            record = DrawRecord.read(draw)
            if (now := record.with_tuning(known)) != record:
                _replace(draw.resolve(), now.to_json())
            noted.append(draw)
    return noted


def _replace(path: Path, text: str) -> None:
    """Wholly or not at all, as labels cannot be read without their draw's record."""
    if not os.access(path, os.W_OK):
        raise PermissionError(path)
    whole = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with whole.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        whole.chmod(path.stat().st_mode)
        whole.replace(path)
    finally:
        whole.unlink(missing_ok=True)


def without_examples(data: object) -> tuple[object, list[dict[str, Any]]]:
    """The data without any files of examples, and the keywords that each of those implies."""
    paths, rest = stored.among(data, EXAMPLES)
    if paths and not rest:
        raise InputError("Examples hold no run. Give them together with the data.")
    return (rest, [*map(of_examples, paths)]) if paths else (data, [])


def check_no_examples(tables: Iterable[Table]) -> None:
    """Examples that another program has rewritten would pass for labelled rows."""
    for table in tables:
        if {"judge_calibrator", "tuned_on"} <= {*table.columns}:
            raise InputError(f"{table.name}: {stored.damaged(EXAMPLES).problem}")


def with_tuning(settings: Settings, *known: Mapping[str, Any]) -> Settings:
    """No keyword can take back what a draw's record or a file of examples says."""
    return replace(
        settings, options={**settings.options, **tuning.merged(settings.options, *known)}
    )
