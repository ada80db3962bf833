"""`judge-calibrator history`."""

from pathlib import Path
from typing import Any

from judge_calibrator.api.release import History, history

DESCRIPTION = """\
Follow a judge over the records that `--save-record` wrote: kappa and
each class over the rounds, when to stop revising, and whether the newest
record has expired. Add a new run to check its verdicts for drift.

example:
  judge-calibrator history records/*.json --prompt-version v4"""


def run(files: list[Path], keywords: dict[str, Any], writing: dict[str, Any]) -> History:
    return history(files, **keywords)
