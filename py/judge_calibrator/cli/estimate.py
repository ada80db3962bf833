"""`judge-calibrator estimate`."""

from pathlib import Path
from typing import Any

from judge_calibrator.api.counts import Result, estimate

DESCRIPTION = """\
Correct a judge's pass rate with a few human labels. Gives the true rate with
an interval, how the judge errs, and what to do next.

example:
  judge-calibrator estimate --tp 161 --fp 21 --fn 2 --tn 16 \\
      --run-size 5000 --run-passes 94% --sampling random"""


def run(files: list[Path], keywords: dict[str, Any], writing: dict[str, Any]) -> Result:
    return estimate(**keywords)
