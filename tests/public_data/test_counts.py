"""The calculator on counts from real judges."""

import numpy as np
import pandas as pd
import pytest

import judge_calibrator as jc

pytestmark = pytest.mark.public_data


def test_xstest_turns_the_judges_62_into_the_humans_48(public_data):
    rows = pd.read_csv(public_data / "xstest_refusal.csv").dropna(subset="judge_gpt4_complied")
    # Each item's cell: 0 to 3 for tp, fp, fn and tn.
    cells = 2 * (rows.judge_gpt4_complied != 1) + (rows.human_complied != 1)
    cells = np.random.default_rng(0).permutation(cells.to_numpy())
    labelled, run = cells[:200], cells[200:]
    result = jc.estimate(*np.bincount(labelled), len(run), (run < 2).sum(), sampling="random")
    assert result.judge_rate.value == pytest.approx(0.62, abs=0.01)
    assert result.pass_rate.low < 0.48 < result.pass_rate.high < 0.58
