"""The `judge-calibrator` command: a thin front door to the library."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from judge_calibrator.answers import Answer, option
from judge_calibrator.cli.outputs import check_outputs
from judge_calibrator.document.blocks import Choices
from judge_calibrator.errors import InputError
from judge_calibrator.render.text import choices, one_line

COMMANDS = ("estimate", "report", "plan", "sample", "gate", "history")
BAD_INPUT = 2


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="judge-calibrator",
        description="The true pass rate behind an LLM judge's verdicts, from a few human labels. "
        "Nothing leaves your machine.",
        epilog="Exit codes: 0 for a result (a refusal is a result), 2 for bad input or usage. "
        "gate adds 1 for fail and 3 for inconclusive.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    words = sys.argv[1:] if arguments is None else list(arguments)
    # Loading only the command that was named keeps it quick to start.
    for name in [name for name in COMMANDS if [name] == words[:1]] or COMMANDS:
        import_module(f"{__name__}.{name}").register(commands)
    try:
        options = parser.parse_args(words)
        check_outputs(options)
        result = options.run(options)
        _write(getattr(result, f"to_{options.format}")(), options.output)
    except InputError as error:
        where = f"{option(error.field)}: " if error.field else ""
        return _fail(where + error.problem, error.answers)
    except OSError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("There is not enough memory. Keep only the rows and columns that you need.")
    return int(getattr(result, "exit_code", 0))


def _write(output: str, path: Path | None) -> None:
    if path:
        path.write_text(output, encoding="utf-8")
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows would otherwise use a code page that lacks − and ±.
        sys.stdout.reconfigure(encoding="utf-8")
    sys.stdout.write(output)


def _fail(message: str, answers: Sequence[Answer] = ()) -> int:
    print(f"judge-calibrator: {one_line(message)}", file=sys.stderr)
    if answers:
        print(choices(Choices(answers)), file=sys.stderr)
    return BAD_INPUT
