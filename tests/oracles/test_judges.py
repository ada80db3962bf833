import numpy as np
import pytest
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

import judge_calibrator as jc
from judge_calibrator.stats.mcnemar import exact_mcnemar
from judge_calibrator.stats.multiplicity import holm


@pytest.mark.parametrize("split", [(0, 0), (0, 1), (3, 3), (4, 186), (40, 25), (49_000, 50_000)])
def test_exact_mcnemar(split):
    expected = mcnemar([[0, split[0]], [split[1], 0]], exact=True).pvalue
    assert exact_mcnemar(*split) == pytest.approx(expected, rel=1e-8, abs=0)


def test_holm():
    p_values = np.random.default_rng(0).random(20) ** 4
    assert holm(p_values.tolist()) == pytest.approx(multipletests(p_values, method="holm")[1])


@pytest.mark.parametrize("labels", [120, 3000])
def test_out_of_sample_matches_the_calculator_on_shuffled_rows(labels):
    rng = np.random.default_rng(0)
    human = rng.random(labels) < 0.8
    judge = rng.random(labels) < np.where(human, 0.9, 0.6)
    errors = {"judge_rate": [], "pass_rate": [], "rogan_gladen": []}
    for _ in range(500):
        seen, unseen = np.split(rng.permutation(labels), 2)
        tn, fn, fp, tp = np.bincount(2 * judge[seen] + human[seen], minlength=4).tolist()
        # A vast run with the unseen half's verdicts leaves the labelled half no weight.
        run = {"run_size": 10**4 * len(unseen), "run_passes": 10**4 * int(judge[unseen].sum())}
        result = jc.estimate(tp=tp, fp=fp, fn=fn, tn=tn, **run, sampling="random")
        for key, found in errors.items():
            if hasattr(rate := getattr(result, key), "value"):
                found.append(abs(rate.value - human[unseen].mean()))
    data = {"human": human.astype(int), "a": judge.astype(int)}
    validation = jc.report(data, human="human", judge="a", sampling="random").out_of_sample["a"]
    for key, found in errors.items():
        error = getattr(validation, key)
        assert error.typical_error.value == pytest.approx(np.mean(found), rel=0.15)
        assert error.refused_share == pytest.approx(1 - len(found) / 500, abs=0.06)
