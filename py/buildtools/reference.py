"""Write the generated parts of docs/reference.md from the package's own declarations."""

from collections.abc import Callable

from buildtools.generated import filled, table
from buildtools.result_reference import results
from buildtools.workspace import ROOT
from judge_calibrator import cli, options
from judge_calibrator.answers import option as flag
from judge_calibrator.cli.commands import COMMANDS
from judge_calibrator.study.sampling import METHODS

PAGE = ROOT / "docs" / "reference.md"


def keywords() -> str:
    taken = options.KEYWORDS
    every = {n: one for n, one in options.OPTIONS.items() if any(n in t for t in taken.values())}
    ways = [(f"`{way}`", method.meaning) for way, method in METHODS.items()]
    parts = [
        f"### {title}\n\n{_table(own, taken, 'Keyword', str)}"
        for title, own in options.by_title(every).items()
    ]
    return "\n\n".join([*parts, "### Values of `sampling`", table(("Value", "Meaning"), ways)])


def command_options() -> str:
    taken = {command: cli.own_options(command) for command in COMMANDS}
    every = {name: one for own in taken.values() for name, one in own.items()}
    return _table(every, taken, "Option", flag)


def _table(
    listed: options.Table, taken: dict[str, options.Table], kind: str, spell: Callable[[str], str]
) -> str:
    def takers(name: str) -> str:
        found = [function for function, own in taken.items() if name in own]
        return "all" if len(found) == len(taken) else ", ".join(found)

    rows = [
        (
            f"`{spell(name)}`",
            one.described[0].upper() + one.described[1:],
            one.unit.accepts,
            takers(name),
        )
        for name, one in listed.items()
    ]
    return table((kind, "Meaning", "Takes", "For"), rows)


PARTS: dict[str, Callable[[], str]] = {
    "keywords": keywords,
    "command options": command_options,
    "results": results,
}


def current() -> str:
    page = PAGE.read_text("utf-8")
    for name, part in PARTS.items():
        page = filled(page, f"generated: {name}", part())
    return page


if __name__ == "__main__":
    PAGE.write_text(current(), "utf-8", newline="\n")
