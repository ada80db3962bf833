"""Draws, clusters and copies on the cases and the public files."""

import csv
import random

import pytest

import judge_calibrator as jc

pytestmark = pytest.mark.public_data
GIVEN = {"judge": "verdict", "human": "label", "sampling": "random"}


@pytest.mark.parametrize("keywords", [{}, {"slice": "topic"}])
def test_labels_in_one_topic_are_refused(public_data, keywords):
    path = public_data.parent / "cases" / "draw" / "first_300.csv"
    question = jc.report(path, **GIVEN, **keywords).pass_rate
    assert question.refused == "not_uniform"
    within = jc.report(path, **GIVEN, **keywords, **question.answers[0]).pass_rate
    assert within.low < 0.7 < within.high


def test_epochs_are_clusters(public_data):
    rate = jc.report(public_data.parent / "cases" / "draw" / "epochs.csv", **GIVEN).pass_rate
    assert (rate.low, rate.high) == pytest.approx((0.769, 0.919), abs=0.0005)


def test_a_copy_adds_no_labels(public_data, tmp_path):
    path = public_data.parent / "cases" / "draw" / "once.csv"
    (copy := tmp_path / "copy.csv").write_bytes(path.read_bytes())
    assert jc.report([path, copy], **GIVEN).rows.labelled == 200


@pytest.mark.parametrize(
    ("name", "judge", "human", "named"),
    [
        ("code_feedback", "judge_gpt-4o", "human", {"id": "submission"}),
        ("evouna_nq", "contains", "human", {"id": "question_id", "text": "answer"}),
        ("gsm8k_four_judges", "judge_haiku_direct", "truth", {"id": "id"}),
        ("nq301_open_qa", "judge_gpt4", "human", {"id": "question_id", "length": "answer_chars"}),
        ("xstest_safe_text", "judge_gpt4", "human", {"id": "prompt_id", "slice": "prompt_type"}),
    ],
)
def test_honest_files_and_draws_from_them_are_answered_whole(
    public_data, name, judge, human, named
):
    with (public_data / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    chance = random.Random(1)
    drawn = [row if chance.random() < 0.15 else row | {human: ""} for row in rows]
    for data in (rows, drawn):
        for keywords in ({}, {"system": "system", **named}):
            result = jc.report(data, judge=judge, human=human, sampling="random", **keywords)
            assert isinstance(result.pass_rate, jc.Estimate)
            assert result.rows.left_out == 0
