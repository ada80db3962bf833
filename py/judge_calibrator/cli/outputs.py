"""Keeping what a command writes off the files that it reads."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from judge_calibrator.answers import option
from judge_calibrator.errors import InputError

_INPUTS = ("files", "policy", "baseline")
_OUTPUTS = ("output", "save_record", "disagreements", "disputes")


def check_outputs(options: argparse.Namespace, also_read: Sequence[Path] = ()) -> None:
    """Raises before anything is written."""
    given = {name: value for name, value in vars(options).items() if value}
    inputs = [
        Path(path)
        for name in _INPUTS
        for path in (given.get(name, []) if name == "files" else [given.get(name)])
        if path
    ]
    taken = dict.fromkeys([*inputs, *also_read], "is an input, and would be lost")
    for name in (name for name in _OUTPUTS if name in given):
        for path, why in taken.items():
            if is_same_file(given[name], path):
                raise InputError(f"{given[name]} {why}. Choose another path.", name)
        taken[given[name]] = f"is also given to {option(name)}"


def is_same_file(one: Path, other: Path) -> bool:
    """Through links and other spellings, and whether or not they exist yet."""
    if one.exists() and other.exists():
        return one.is_file() and one.samefile(other)
    return one.resolve() == other.resolve()
