"""`judge-calibrator plan`."""

import argparse

import judge_calibrator
from judge_calibrator.api import plan_keywords, typed
from judge_calibrator.api.formats import Presentable
from judge_calibrator.cli.options import Commands, add_command, add_confirm, add_keywords

_DESCRIPTION = """\
How many human labels a margin takes, what a budget buys, and the hours and
money. Start from the counts so far, or from guesses.

examples:
  judge-calibrator plan --tp 161 --fp 21 --fn 2 --tn 16 \\
      --run-size 5000 --run-passes 4700 --sampling random --margin 3%
  judge-calibrator plan --run-size 5000 --pass-rate 80% \\
      --sensitivity 90% --specificity 80% --budget 300 --minutes 2"""


def register(commands: Commands) -> None:
    summary = "how many labels a margin takes, and what they cost"
    parser = add_command(commands, "plan", summary, _DESCRIPTION, run)
    parser.add_argument("--run-size", metavar="N", help="the items with no human label (required)")
    counts = parser.add_argument_group("from the counts so far, as `estimate` takes them")
    for option in ("--tp", "--fp", "--fn", "--tn", "--run-passes"):
        counts.add_argument(option, metavar="N")
    add_confirm(counts)
    add_keywords(parser, "or from guesses", plan_keywords.GUESSED)
    add_keywords(parser, "what you want", plan_keywords.WANTED | plan_keywords.FURTHER)
    add_keywords(parser, "hours and money", plan_keywords.PRICED)


def run(options: argparse.Namespace) -> Presentable:
    entries = {name: text for name, text in vars(options).items() if isinstance(text, str)}
    keywords, problems = typed.estimate_keywords(entries, plan_keywords.PARSERS)
    if problems:
        raise problems[0]
    return judge_calibrator.plan(**keywords, confirm=[*options.confirm, *typed.confirmed(entries)])
