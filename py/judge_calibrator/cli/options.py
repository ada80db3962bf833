"""What the commands share."""

import argparse
import textwrap
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeAlias

from judge_calibrator.api.formats import FORMATS, Presentable
from judge_calibrator.errors import InputError
from judge_calibrator.study.keyword import Keyword
from judge_calibrator.study.sampling import METHODS

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


class _Once(argparse.Action):
    """Refuses a second value, which argparse would silently put in place of the first."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        earlier = vars(namespace).setdefault("given_once", {}).setdefault(self.dest, values)
        if earlier != values:
            raise InputError(f"given twice, as {earlier} and {values}. Keep one.", self.dest)
        setattr(namespace, self.dest, values)


def add_command(
    commands: Commands,
    name: str,
    summary: str,
    description: str,
    run: Callable[[argparse.Namespace], Presentable],
    estimates: bool = True,
) -> argparse.ArgumentParser:
    methods = [
        textwrap.fill(method.meaning, 79, initial_indent=f"  {key:13}", subsequent_indent=" " * 15)
        for key, method in METHODS.items()
    ]
    parser = commands.add_parser(
        name,
        help=summary,
        usage="%(prog)s [options]",
        description=description,
        epilog="\n".join(["ways of choosing the labelled items (--sampling):", *methods])
        if estimates
        else None,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.set_defaults(run=run)
    for action in (None, "store"):
        parser.register("action", action, _Once)
    if estimates:
        parser.add_argument(
            "--sampling",
            metavar="HOW",
            help="how the labelled items were chosen (listed below); without it, corrected rates "
            "are refused",
        )
        parser.add_argument("--confidence", metavar="LEVEL", default="0.95", help="default: 0.95")
    parser.add_argument("--format", choices=FORMATS, default="text", help="default: text")
    parser.add_argument("--output", metavar="PATH", type=Path, help="write to this file")
    return parser


def add_confirm(group: "argparse._ArgumentGroup") -> None:
    meaning = "a question's code, to say that the counts are as given"
    group.add_argument("--confirm", metavar="CODE", action="append", default=[], help=meaning)


def add_keywords(
    parser: argparse.ArgumentParser, title: str, keywords: Mapping[str, Keyword]
) -> None:
    group = parser.add_argument_group(title)
    for name, keyword in keywords.items():
        group.add_argument(
            f"--{name.replace('_', '-')}",
            metavar=keyword.placeholder,
            action="append" if keyword.repeats else "store",
            help=keyword.meaning.replace("%", "%%") + " (repeats)" * keyword.repeats,
        )
