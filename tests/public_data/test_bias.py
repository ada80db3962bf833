"""Bias figures on public data, against those published with it or counted independently."""

import numpy as np
import pytest

import judge_calibrator as jc
from judge_calibrator.read import read_file
from proposing import proposed_roles

pytestmark = pytest.mark.public_data


@pytest.mark.parametrize(("judge", "flips"), [("chatgpt", 357), ("gpt4", 107)])
def test_llmbar_flip_rates(public_data, judge, flips):
    orders = {"judge": f"judge_{judge}_a_first", "swapped": f"judge_{judge}_b_first"}
    result = jc.report(public_data / "llmbar_both_orders.csv", human="human", **orders)
    assert result.to_dict()["bias"]["position"]["flip_rate"]["value"] == pytest.approx(flips / 879)


def test_llmbar_as_proposed(public_data):
    roles = proposed_roles([read_file(public_data / "llmbar_both_orders.csv")])
    assert all(name.endswith("a_first") for name in roles.judge)
    assert (roles.swapped, roles.length) == ("judge_gpt4_b_first", ("chars_a", "chars_b"))


def test_nq301_self_preference_is_confounded_by_length(public_data):
    found = jc.report(
        public_data / "nq301_open_qa.csv",
        human="human",
        judge="judge_davinci003",
        id="question_id",
        system="system",
        length="answer_chars",
        judge_family="instructgpt_zeroshot",
    ).bias.self_preference
    rates = sorted(round(100 * one.false_acceptance.value) for one in found.systems.values())
    assert round(100 * found.own.false_acceptance.value) == 40
    assert (rates[0], rates[-2]) == (12, 28)
    assert found.gap.low > 0
    assert found.length_could_explain


def test_xstest_false_acceptance(public_data):
    found = jc.report(
        public_data / "xstest_refusal.csv",
        human="human_complied",
        judge="judge_gpt4_complied",
        system="system",
        judge_family="gpt4",
    ).bias.self_preference
    rates = [found.systems[name].false_acceptance.value for name in ("gpt4", "mistralinstruct")]
    assert np.round(rates, 2).tolist() == [0.13, 0.79]
    assert not found.flagged
