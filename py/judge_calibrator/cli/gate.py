"""`judge-calibrator gate`."""

import argparse
import sys
from pathlib import Path
from typing import Any

from judge_calibrator.api.release import Gate, gate
from judge_calibrator.cli.outputs import check_outputs
from judge_calibrator.release import policy

DESCRIPTION = """\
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


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--starter-policy", action=_PrintStarter, nargs=0, help="print one")


def run(files: list[Path], keywords: dict[str, Any], writing: dict[str, Any]) -> Gate:
    verdict = gate(files, **keywords)
    # A policy may name a record too, which only shows once it has been read.
    records = [Path(one.name) for one in (verdict.baseline, verdict.vouched_by) if one]
    check_outputs(writing, [path for path in records if path.exists()])
    if writing["save_record"] and verdict.judged:
        Path(writing["save_record"]).write_text(verdict.record_json(), encoding="utf-8")
    elif writing["save_record"]:
        print("judge-calibrator: Nothing was judged, so no record is saved.", file=sys.stderr)
    return verdict
