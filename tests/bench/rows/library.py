"""The headline from Python and from the command line, beside ppi_py on the same items."""

import judge_calibrator as jc
from bench.measure import cells, python, seconds_per_call, side_by_side
from driving import SAMPLE_COMMAND

COUNTS = {"tp": 161, "fp": 21, "fn": 2, "tn": 16, "run_size": 5000, "run_passes": 4700}
PPI_ITEMS = """
import numpy as np
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate
human = np.repeat([1.0, 0.0, 1.0, 0.0], [161, 21, 2, 16])
judge = np.repeat([1.0, 1.0, 0.0, 0.0], [161, 21, 2, 16])
run = np.repeat([1.0, 0.0], [4700, 300])
def answer():
    return ppi_mean_pointestimate(human, judge, run), ppi_mean_ci(human, judge, run, alpha=0.05)
"""


def call(ours):
    ppi = {}
    exec(PPI_ITEMS, ppi)
    found = side_by_side(*(seconds_per_call(work, calls=200) for work in (ours, ppi["answer"])))
    return cells(found[0], "ppi_py, estimate and interval", found[1])


def command():
    ours, theirs = side_by_side(
        python("-m", "judge_calibrator", *SAMPLE_COMMAND.split()),
        python("-c", f"{PPI_ITEMS}\nprint(answer())"),
        rounds=3,
    )
    return cells(ours, "A ppi_py script", theirs)


ROWS = {
    "`jc.pass_rate`, 200 + 5,000 items": lambda: call(lambda: jc.pass_rate(*COUNTS.values())),
    "`jc.estimate(...).pass_rate`": lambda: call(
        lambda: jc.estimate(**COUNTS, sampling="random").pass_rate
    ),
    "`estimate`, the command": command,
}
