"""`judge-calibrator estimate`."""

import argparse

from judge_calibrator.api import typed
from judge_calibrator.api.counts import Result, estimate
from judge_calibrator.cli.options import Commands, add_command, add_confirm

_DESCRIPTION = """\
Correct a judge's pass rate with a few human labels. Gives the true rate with
an interval, how the judge errs, and what to do next.

example:
  judge-calibrator estimate --tp 161 --fp 21 --fn 2 --tn 16 \\
      --run-size 5000 --run-passes 94% --sampling random"""


def register(commands: Commands) -> None:
    summary = "the true pass rate, from four counts and the judge's rate on a run"
    parser = add_command(commands, "estimate", summary, _DESCRIPTION, run)
    labelled = parser.add_argument_group("the labelled items (required)")
    for option, meaning in (
        ("--tp", "judge passed, human passed: good responses passed"),
        ("--fp", "judge passed, human failed: bad responses let through"),
        ("--fn", "judge failed, human passed: good responses rejected"),
        ("--tn", "judge failed, human failed: bad responses caught"),
    ):
        labelled.add_argument(option, metavar="N", required=True, help=meaning)
    rest = parser.add_argument_group("the run: items that only the judge scored")
    rest.add_argument("--run-size", metavar="N", help="how many, not counting the labelled items")
    rest.add_argument("--run-passes", metavar="N", help="how many it passed: 4700, or 94%%")
    add_confirm(rest)
    second = parser.add_argument_group("a second system, labelled in the same way (optional)")
    for option in ("--tp", "--fp", "--fn", "--tn", "--run-size", "--run-passes"):
        second.add_argument(f"{option}-b", metavar="N", help=f"its own {option}")
    second.add_argument(
        "--judge-rate-b", metavar="RATE", help="without those, its judged rate: 0.91, or 91%%"
    )
    second.add_argument(
        "--min-change", metavar="RATE", help="the smallest change that matters: 0.02, or 2%%"
    )
    second.add_argument("--name-a", metavar="NAME", help="what to call the first system")
    second.add_argument("--name-b", metavar="NAME", help="what to call the second one")


def run(options: argparse.Namespace) -> Result:
    entries = {name: text for name, text in vars(options).items() if isinstance(text, str)}
    keywords, problems = typed.estimate_keywords(entries)
    if problems:
        raise problems[0]
    keywords["confirm"] = [*options.confirm, *typed.confirmed(entries)]
    # A blank count reaches the library as None, which it names as the fault.
    return estimate(**{**dict.fromkeys(("tp", "fp", "fn", "tn")), **keywords})
