"""Counts are six weighted rows: they give what the same items give one by one."""

import random

import pytest

import judge_calibrator as jc
from judge_calibrator.questions.rate.calibration import Calibration

KINDS = [("pass", "pass"), ("pass", "fail"), ("fail", "pass"), ("fail", "fail")]
SAMPLINGS = ["random", "by-verdict", "by-label", "other-run", "hand-picked", None]


def made_up(seed):
    draw = random.Random(seed)
    cells = [draw.randint(*ends) for ends in ((25, 90), (0, 12), (0, 8), (8, 30))]
    size = draw.randint(1500, 2500)
    return *cells, size, round(size * (cells[0] + cells[1]) / sum(cells) * draw.uniform(0.9, 1.02))


def columns(tp, fp, fn, tn, size, passes):
    kinds = zip(
        [*KINDS, ("pass", ""), ("fail", "")], (tp, fp, fn, tn, passes, size - passes), strict=True
    )
    rows = [kind for kind, count in kinds for _ in range(count)]
    random.Random(0).shuffle(rows)
    return dict(zip(("judge", "human"), map(list, zip(*rows, strict=True)), strict=True))


def numbers(found, path=""):
    if isinstance(found, dict):
        return {
            p: n for key, part in found.items() for p, n in numbers(part, f"{path}/{key}").items()
        }
    return {} if path.endswith(("reason", "gaps", "answers")) else {path: found}


@pytest.mark.parametrize("sampling", SAMPLINGS)
@pytest.mark.parametrize("seed", range(6))
def test_counts_and_rows_agree_on_every_figure(seed, sampling):
    counts = made_up(seed)
    expected = numbers(jc.estimate(*counts, sampling=sampling).to_dict())
    rows = jc.report(columns(*counts), judge="judge", human="human", sampling=sampling)
    found = numbers(rows.to_dict())
    assert {path: found[path] for path in expected} == pytest.approx(expected, abs=1e-9)


def test_precision_is_wilsons_under_a_draw_by_verdict():
    counts = (80, 20, 10, 40, 1000, 900)
    rows = jc.report(columns(*counts), judge="judge", human="human", sampling="by-verdict")
    for result in (rows, jc.estimate(*counts, sampling="by-verdict")):
        found = result.agreement.precision
        assert (found.low, found.high) == pytest.approx((0.7112, 0.8666), abs=1e-4)


@pytest.mark.parametrize("sampling", [*SAMPLINGS, "stratified"])
def test_the_early_headline_is_that_of_the_six_rows(sampling):
    draw = random.Random(1)
    for _ in range(60):
        *cells, size = (draw.choice([0, 0, 1, 3, 40, 900, 10**7, 10**12]) for _ in range(5))
        result = jc.estimate(*cells, size, draw.randint(0, size), sampling=sampling)
        early, full = result.headline, Calibration(result.study).headline
        for one, other in zip(early, full, strict=True):
            if isinstance(one, jc.Estimate):
                assert vars(one) == pytest.approx(vars(other), abs=1e-6)
            else:
                assert one == other
        assert result.to_text()
