"""From the declared options to a command's parser, and from its arguments to keywords."""

import argparse
import textwrap
from collections.abc import Sequence
from typing import Any

from judge_calibrator import options
from judge_calibrator.answers import option as flag
from judge_calibrator.errors import InputError, did_you_mean
from judge_calibrator.options import Option
from judge_calibrator.options.units import Flag
from judge_calibrator.study.sampling import METHODS

PROGRAM = "judge-calibrator"


class _Once(argparse.Action):
    """Refuses a second value, which argparse would silently put in place of the first."""

    def __call__(
        self, parser: object, namespace: object, values: object, option_string: str | None = None
    ) -> None:
        if (earlier := vars(namespace).setdefault(self.dest, values)) != values:
            raise InputError(f"given twice, as {earlier} and {values}. Keep one.", self.dest)


def parser_of(command: str, description: str, table: options.Table) -> argparse.ArgumentParser:
    takes_files, takes_counts = "judge" in table, "tp" in table
    files = "[FILE...] " if takes_counts else "FILE... "
    ways = [
        textwrap.fill(method.meaning, 79, initial_indent=f"  {key:13}", subsequent_indent=" " * 15)
        for key, method in METHODS.items()
        if "sampling" in table
    ]
    parser = argparse.ArgumentParser(
        f"{PROGRAM} {command}",
        f"%(prog)s {files * takes_files}[options]",
        description,
        "\n".join(["ways of choosing the labelled items (--sampling):", *ways]) if ways else None,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
    )
    if takes_files:
        parser.add_argument("files", metavar="FILE", nargs="*" if takes_counts else "+")
    for title, own in options.by_title(table).items():
        group = parser.add_argument_group(title)
        for name, option in own.items():
            group.add_argument(flag(name), help=option.described.replace("%", "%%"), **_how(option))
    return parser


def is_switch(name: str) -> bool:
    return isinstance(options.OPTIONS[name].unit, Flag)


def _how(option: Option) -> dict[str, Any]:
    if is_switch(option.name):
        return {"action": argparse.BooleanOptionalAction}
    return {"action": "append" if option.unit.repeats else _Once, "metavar": option.unit.metavar}


def given(
    parser: argparse.ArgumentParser, words: Sequence[str], table: options.Table
) -> dict[str, Any]:
    """What was typed, as text, by keyword."""
    found, rest = parser.parse_known_args(words)
    if rest:
        word = next((word for word in rest if word[:1] == "-"), rest[0]).partition("=")[0]
        hint = did_you_mean(word, map(flag, table)) if word[:1] == "-" else ""
        parser.error(f"unrecognized argument {word}.{hint}")
    return vars(found)
