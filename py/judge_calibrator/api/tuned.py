"""Files of examples among the data, and what they and a draw's record say of tuning."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any, TypedDict

from judge_calibrator import stored
from judge_calibrator.errors import InputError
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
