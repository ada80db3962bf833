"""`judge-calibrator history`."""

import argparse

from judge_calibrator.api import release
from judge_calibrator.cli import gate
from judge_calibrator.cli.options import Commands, add_command

_DESCRIPTION = """\
Follow a judge over the records that `--save-record` wrote: kappa and
each class over the rounds, when to stop revising, and whether the newest
record has expired. Add a new run to check its verdicts for drift.

example:
  judge-calibrator history records/*.json --prompt-version v4"""


def register(commands: Commands) -> None:
    summary = "kappa over saved records, when to stop, and what has expired"
    gate.add_arguments(add_command(commands, "history", summary, _DESCRIPTION, run))


def run(options: argparse.Namespace) -> release.History:
    return release.history(options.files, options.policy, **gate.keywords(options))
