"""`judge-calibrator gate`."""

import argparse
import sys
from pathlib import Path
from typing import Any

from judge_calibrator.api import release, typed
from judge_calibrator.cli import report
from judge_calibrator.cli.options import Commands, add_command, add_keywords
from judge_calibrator.cli.outputs import check_outputs
from judge_calibrator.release import policy

_DESCRIPTION = """\
Check a calibration against a bar. Each rule passes, fails or is inconclusive
by its interval. Exit codes: 0 pass, 1 fail, 3 inconclusive, 2 bad input.

FILE is data, as for `report`, or a saved record. A run without labels is
gated on a record of the same judge, and never on its rate. Where it is not
clear which record is meant, the gate asks, and exits with 3.

examples:
  judge-calibrator gate --starter-policy > policy.toml
  judge-calibrator gate run.csv --judge verdict --human label --sampling random \\
      --policy policy.toml --min-pass-rate 0.8 --format markdown
  judge-calibrator gate new.json --baseline old.json --max-regression 0.02"""


class _PrintStarter(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(policy.STARTER, end="")
        parser.exit()


def register(commands: Commands) -> None:
    summary = "pass or fail a release against a written policy"
    parser = add_command(commands, "gate", summary, _DESCRIPTION, run)
    parser.add_argument("--starter-policy", action=_PrintStarter, nargs=0, help="print one")
    parser.add_argument(
        "--save-record", metavar="PATH", type=Path, help="a record, with this policy and outcome"
    )
    add_arguments(parser)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE... [--policy PATH] [options]"
    # A record has a level of its own, so it matters whether one was asked for.
    parser.set_defaults(confidence=None)
    parser.add_argument("--policy", metavar="PATH", type=Path, help="rules in TOML")
    add_keywords(parser, "rules, which add to the policy's", policy.KEYS)
    report.add_arguments(parser, without=policy.KEYS)


def keywords(options: argparse.Namespace) -> dict[str, Any]:
    parsers = {"RATE": typed.rate, "KAPPA": typed.rate, "DAYS": typed.count}
    rules = {
        key: parsers[keyword.placeholder](given, key) if keyword.placeholder in parsers else given
        for key, keyword in policy.KEYS.items()
        if (given := getattr(options, key)) is not None
    }
    if options.confidence is not None:
        return report.keywords(options) | rules
    levelled = argparse.Namespace(**vars(options) | {"confidence": "0.95"})
    return report.keywords(levelled) | rules | {"confidence": None}


def run(options: argparse.Namespace) -> release.Gate:
    verdict = release.gate(options.files, options.policy, **keywords(options))
    # A policy may name a record too, which only shows once it has been read.
    inputs = [Path(one.name) for one in (verdict.baseline, verdict.vouched_by) if one]
    check_outputs(options, [path for path in inputs if path.exists()])
    if options.save_record and verdict.judged:
        options.save_record.write_text(verdict.record_json(), encoding="utf-8")
    elif options.save_record:
        print("judge-calibrator: Nothing was judged, so no record is saved.", file=sys.stderr)
    return verdict
