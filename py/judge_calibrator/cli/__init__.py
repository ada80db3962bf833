"""The `judge-calibrator` command: a thin front door to the library."""

import argparse
import io
import re
import sys
from collections import ChainMap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

import judge_calibrator as jc
from judge_calibrator import options
from judge_calibrator.answers import Answer, as_options, for_the_shell, option
from judge_calibrator.cli import parsing
from judge_calibrator.cli.commands import COMMANDS, PrintStarter
from judge_calibrator.cli.outputs import check_outputs, named_files
from judge_calibrator.document.blocks import Choices
from judge_calibrator.errors import InputError, did_you_mean
from judge_calibrator.options import KEYWORDS, OPTIONS, settings
from judge_calibrator.render.text import choices, one_line
from judge_calibrator.spellings import joined

BAD_INPUT = 2


def own_options(command: str) -> options.Table:
    """Those that say what to write, and where. They are no keywords of the function."""
    return {name: OPTIONS[name] for name in ("format", "output", *COMMANDS[command].writes)}


def main(arguments: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else list(arguments)
    command = words[0] if words and words[0] in COMMANDS else _no_command(words)
    about, own = COMMANDS[command], own_options(command)
    table = KEYWORDS[command] | own
    parser = parsing.parser_of(command, about.description, table)
    if command == "gate":
        parser.add_argument("--starter-policy", action=PrintStarter, nargs=0, help="print one")
    as_typed: dict[str, Any] = {}
    try:
        as_typed = parsing.given(parser, words[1:], table)
        keywords = dict(as_typed)
        typed = {name: keywords.pop(name) for name in own if name in keywords}
        writing = options.defaults(own) | options.parse(typed)
        if path := keywords.get("settings"):
            # Read once, as it may be a pipe.
            keywords["settings"] = settings.read(path, "settings")
        files = [*map(Path, keywords.pop("files", ()))]
        if (policy := ChainMap(*settings.split(command, keywords)).get("policy")) is not None:
            keywords["policy"] = settings.read(policy, "policy")
        check_outputs(writing, [*files, path, policy, *named_files(keywords)])
        function = getattr(jc, command)  # Only now is it imported, and NumPy with it.
        result = function(files, **keywords) if files else function(**keywords)
        if about.write:
            about.write(result, writing)
        _write(getattr(result, f"to_{writing['format']}")(), writing["output"])
    except InputError as error:
        where = f"{option(error.field)}: " if error.field else ""
        answers = [answer for answer in error.answers if answer.keys() <= table.keys()]
        again = _in_full(command, as_typed, answers[0]) if answers else ""
        see = f" See {joined([*map(option, error.see)])}." * bool(error.see)
        return _fail(where + _with_options(error.problem, table) + see, answers, again)
    except OSError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("There is not enough memory. Keep only the rows and columns that you need.")
    return int(getattr(result, "exit_code", 0))


def _no_command(words: Sequence[str]) -> NoReturn:
    parser = argparse.ArgumentParser(
        parsing.PROGRAM,
        description="The true pass rate behind an LLM judge's verdicts, from a few human labels. "
        "Nothing leaves your machine.",
        epilog="Exit codes: 0 for a result (a refusal is a result), 2 for bad input or usage. "
        "gate adds 1 for fail and 3 for inconclusive.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, about in COMMANDS.items():
        commands.add_parser(name, help=about.summary)
    if words and (hint := did_you_mean(words[0], COMMANDS)):
        parser.error(f"there is no command {words[0]}.{hint}")
    parser.parse_args(words[:1])
    parser.error("give a command first.")


def _write(output: str, path: str | None) -> None:
    if path:
        Path(path).write_text(output, encoding="utf-8")
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows would otherwise use a code page that lacks − and ±.
        sys.stdout.reconfigure(encoding="utf-8")
    sys.stdout.write(output)


def _with_options(problem: str, table: options.Table) -> str:
    """Keywords in a sentence, as the command takes them. Users' own words stand in quotes."""
    keywords = "|".join(name for name in table if "_" in name)
    spoken = re.compile(
        rf"""\"[^"]*"|--\S+ (?:'[^']*'|\S+)|(?<![\w/.-])({keywords})(?![\w/=-]|\.\w)"""
    )
    return spoken.sub(lambda found: option(found[1]) if found[1] else found[0], problem)


def _in_full(command: str, as_typed: Mapping[str, Any], answer: Answer) -> str:
    """The same command, as it was started, with the answer's options in place of its own."""
    is_module = Path(sys.argv[0]).parts[-2:] == (jc.__name__, "__main__.py")
    program = [sys.orig_argv[0], "-m", jc.__name__] if is_module else [parsing.PROGRAM]
    keywords = {name: own for name, own in as_typed.items() if name not in answer} | answer
    files = [f"./{file}" if file[:1] == "-" else file for file in keywords.pop("files", ())]
    switches = {name: keywords.pop(name) for name in [*keywords] if parsing.is_switch(name)}
    set_to = [option(name if on else f"no_{name}") for name, on in switches.items()]
    return for_the_shell([*program, command, *files, *as_options(keywords), *set_to])


def _fail(message: str, answers: Sequence[Answer] = (), again: str = "") -> int:
    print(f"{parsing.PROGRAM}: {one_line(message)}", file=sys.stderr)
    if answers:
        opening = "The first of these, in full:" if len(answers) > 1 else "In full:"
        print(choices(Choices(answers)), "", opening, f"  {again}", sep="\n", file=sys.stderr)
    return BAD_INPUT
