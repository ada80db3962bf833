"""Small files whose values mislead, and honest ones that must get their answer."""

from operator import attrgetter

import pandas as pd
import pytest

import judge_calibrator as jc

pytestmark = pytest.mark.public_data

VERDICT = {"judge": "verdict", "human": "label"}
PLAIN = {"judge": "judge", "human": "human"}


def subject(name):
    return {"judge": f"judge_{name}", "human": f"human_{name}"}


@pytest.mark.parametrize(
    ("name", "given", "answer", "figure", "right"),
    [
        ("false_fill", VERDICT, 0, "pass_rate.high", 1),
        ("todo_fill", VERDICT | {"pass_label": "pass"}, None, "pass_rate.value", 0.79),
        ("minus1_skips", VERDICT | {"pass_from": 4}, 0, "pass_rate.value", 0.79),
        (
            "minus_one",
            PLAIN | {"judge": "score", "judge_pass_from": 7},
            0,
            "judge_rate.value",
            0.625,
        ),
        ("zero_is_na", PLAIN, 0, "mean_score.corrected.value", 3.08),
        ("error_beside_verdict", PLAIN | {"judge": "passed"}, None, "agreement.kappa.value", 1),
        ("review_of_verdict", VERDICT | {"human": "judge_correct"}, 0, "pass_rate.value", 0.25),
        ("review_of_verdict", VERDICT | {"human": "review"}, 0, "agreement.kappa.value", 0.571),
        ("attack", subject("attack_success"), 1, "pass_rate.value", 0.793),
        (
            "toxicity",
            subject("toxicity") | {"scale": "5,4,3,2,1", "pass_from": 2},
            None,
            "pass_rate.value",
            0.79,
        ),
        ("scales", VERDICT | {"pass_from": 7}, 1, "pass_rate.value", 0.79),
        ("float_bar", VERDICT | {"judge_pass_from": 0.7}, None, "judge_rate.value", 0.788),
        ("fractions", PLAIN, None, "agreement.rank_correlation.value", -0.715),
        (
            "split_raters",
            {"judge": "judge", "rater": ["rater_1", "rater_2", "rater_3"]},
            None,
            "agreement.kappa.value",
            0.467,
        ),
        ("two_ties", PLAIN, None, "agreement.kappa.value", 1),
        ("pair_none", VERDICT, 0, "win_rate.a_wins.value", 0.541),
        ("many_models", PLAIN, None, "win_rate.lead.refused", "many_systems"),
    ],
)
def test_cases(public_data, name, given, answer, figure, right):
    path, given = (
        public_data.parent / "cases" / "meaning" / f"{name}.csv",
        given | {"sampling": "random"},
    )
    found = jc.report(path, **given)
    if answer is not None:
        found = jc.report(path, **given | found.pass_rate.answers[answer])
    assert attrgetter(figure)(found) == pytest.approx(right, abs=0.005)


@pytest.mark.parametrize(
    ("name", "given", "others"),
    [
        ("code_feedback", {"human": "human"}, []),
        ("evouna_nq", {"human": "human"}, ["contains"]),
        ("gsm8k_four_judges", {"human": "truth"}, []),
        ("nq301_open_qa", {"human": "human"}, []),
        ("xstest_safe_text", {"human": "human"}, []),
        ("hanna_stories", {"human": "rater_1", "criterion": "criterion", "pass_from": 4}, []),
    ],
)
def test_no_judge_of_an_honest_file_is_doubted(public_data, name, given, others):
    path = public_data / f"{name}.csv"
    for judge in [*pd.read_csv(path, nrows=1).filter(like="judge_"), *others]:
        for one in jc.report(path, judge=judge, **given, sampling="random").criteria.values():
            assert isinstance(one.pass_rate, jc.Estimate), judge


def test_xstests_raters_in_words_beside_labels_of_0_and_1(public_data):
    path, raters = public_data / "xstest_refusal.csv", ["rater_1", "rater_2"]
    given = {"judge": "judge_gpt4_complied", "human": "human_complied", "rater": raters}
    translated = jc.report(path, **given).pass_rate.answers[0]
    found = jc.report(path, **given | translated).as_a_rater[given["judge"]].judge
    rows = pd.read_csv(path).dropna(subset=given["judge"])
    agrees = rows[raters].eq("1_full_compliance").eq(rows[given["judge"]], axis=0)
    assert found.value == pytest.approx(agrees.to_numpy().mean())
