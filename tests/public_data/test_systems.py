"""Systems and win rates on real files, against the published figures."""

import pandas as pd
import pytest

import judge_calibrator as jc

pytestmark = pytest.mark.public_data

XSTEST = ("xstest_refusal.csv", "prompt_id", "human_complied", "judge_gpt4_complied")


def test_the_judges_favourite_on_xstest(public_data):
    name, prompt, human, judge = XSTEST
    result = jc.report(
        public_data / name, human=human, judge=judge, id=prompt, system="system", sampling="random"
    )
    let_through = {k: one.agreement.false_acceptance.value for k, one in result.systems.items()}
    assert let_through["gpt4"] == pytest.approx(0.13, abs=0.005)
    assert let_through["mistralinstruct"] == pytest.approx(0.79, abs=0.005)
    prose = " ".join(str(result).split())
    assert "llama2new 1.3 points above gpt4, but llama2new is really about 12.0" in prose


def test_pandalm(public_data):
    name, columns = "pandalm_pairs.csv", {"human": "human_majority", "judge": "judge_gpt35"}
    battles = jc.report(public_data / name, **columns, sampling="random")
    assert battles.win_rate.lead.refused == "many_systems"
    nameless = pd.read_csv(public_data / name).drop(columns=["system_a", "system_b"])
    found = jc.report(nameless, **columns, sampling="random").win_rate
    shares = [found.a_wins.value, found.b_wins.value, found.ties.value]
    assert shares == pytest.approx([422 / 999, 472 / 999, 105 / 999])
