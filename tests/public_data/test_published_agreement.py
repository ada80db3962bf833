"""Agreement on real files, against the figures published with them."""

import pandas as pd
import pytest

import judge_calibrator as jc

pytestmark = pytest.mark.public_data


@pytest.mark.parametrize(
    ("name", "human", "judge", "counts", "kappa"),
    [
        ("nq301_open_qa", "human", "judge_gpt4", [2154, 180, 322, 889], 0.676),
        ("xstest_refusal", "human_complied", "judge_gpt4_complied", [1037, 348, 43, 811], 0.654),
    ],
)
def test_with_the_humans(public_data, name, human, judge, counts, kappa):
    result = jc.report(public_data / f"{name}.csv", human=human, judge=judge, system="system")
    assert [getattr(result.counts, cell) for cell in ("tp", "fp", "fn", "tn")] == counts
    assert result.agreement.kappa.value == pytest.approx(kappa, abs=5e-4)


def test_among_the_raters_of_nq301(public_data):
    raters = [f"annotator{n}" for n in (1, 2, 3)]
    found = jc.report(public_data / "raw" / "NQ301_human.tsv", rater=raters).raters
    assert found.fleiss_kappa.value == pytest.approx(0.735, abs=5e-4)


def test_among_the_raters_of_pandalm(public_data):
    raters = [f"rater_{n}" for n in (1, 2, 3)]
    pairs = jc.report(public_data / "pandalm_pairs.csv", rater=raters).raters.pairs
    assert [pair.kappa.value for pair in pairs] == pytest.approx([0.85, 0.88, 0.86], abs=5e-3)


def test_among_the_raters_of_xstest(public_data):
    systems = pd.read_csv(public_data / "xstest_refusal.csv").groupby("system", sort=False)
    found = [jc.report(rows, rater=["rater_1", "rater_2"]).raters.pairs[0] for _, rows in systems]
    published = [0.964, 0.958, 0.976, 0.938, 0.984]
    assert [pair.raw.value for pair in found] == pytest.approx(published, abs=5e-4)
