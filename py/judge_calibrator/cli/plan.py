"""`judge-calibrator plan`."""

from pathlib import Path
from typing import Any

from judge_calibrator.api.plan import Plan, plan

DESCRIPTION = """\
How many human labels a margin takes, what a budget buys, and the hours and
money. Start from the counts so far, or from guesses.

examples:
  judge-calibrator plan --tp 161 --fp 21 --fn 2 --tn 16 \\
      --run-size 5000 --run-passes 4700 --sampling random --margin 3%
  judge-calibrator plan --run-size 5000 --pass-rate 80% \\
      --sensitivity 90% --specificity 80% --budget 300 --minutes 2"""


def run(files: list[Path], keywords: dict[str, Any], writing: dict[str, Any]) -> Plan:
    return plan(**keywords)
