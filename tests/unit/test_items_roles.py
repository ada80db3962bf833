"""Roles as users type them, and as proposed from headings."""

from dataclasses import asdict

import pytest

from judge_calibrator.data.build import build_dataset
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.read import read_columns
from proposing import proposed_roles


@pytest.mark.parametrize(
    "scale", ["0-3", "0..3", "0 to 3", "0–3", "0,1,2,3", (0, 3), range(4), [3, 1, 2, 0], ["0-3"]]
)
def test_ways_to_write_a_scale(scale):
    assert Roles.parse(scale=scale).scale == (0, 1, 2, 3)


def test_other_scales():
    assert Roles.parse(scale="-1-1").scale == (-1, 0, 1)
    assert Roles.parse(scale="0,0.5,1").scale == (0, 0.5, 1)
    assert Roles.parse(scale=["bad", "so-so", "good"], pass_from="So-so").pass_from == 2


def test_one_value_or_several_and_parsing_twice():
    roles = Roles.parse(
        human="", judge="a", rater=["b", "c"], pass_label=1, pass_from="3.5", value_map="x=y,z="
    )
    assert roles == Roles(
        judge=("a",),
        rater=("b", "c"),
        pass_label=("1",),
        pass_from=3.5,
        value_map={"x": "y", "z": "blank"},
    )
    assert Roles.parse(**asdict(roles)) == roles


@pytest.mark.parametrize(
    "keywords",
    [
        {"scale": "5"},
        {"scale": "1,1,2"},
        {"scale": "0-1000000000"},
        {"scale": range(10**9)},
        {"pass_from": "high"},
        {"pass_from": float("nan")},
        {"human": ["a", "b"]},
        {"value_map": "tie"},
        {"value_map": ["a=1", "A=0"]},
        {"humans": "a"},
    ],
)
def test_bad_keywords_are_named(keywords):
    with pytest.raises(InputError) as caught:
        Roles.parse(**keywords)
    assert caught.value.field == next(iter(keywords))


def proposed(*files):
    tables = [read_columns(columns, name) for name, columns in files]
    roles = proposed_roles(tables)
    if roles.judge:
        assert build_dataset(tables, roles).criteria
    return {role: value for role, value in asdict(roles).items() if value}


def test_proposal_for_a_wide_file():
    columns = {
        "ID": [1, 2, 3, 4],
        "Response": ["a", "b", "c", "d"],
        "meta.topic": ["x", "y", "x", "y"],
        "Human label": ["pass", "", "fail", ""],
        "judge_reasoning": ["ok", "ok", "no", "no"],
        "judge_model": ["m"] * 4,
        "judgeVerdict": [1, 1, 0, 0],
    }
    assert proposed(("a.csv", columns)) == {
        "human": "Human label",
        "judge": ("judgeVerdict",),
        "id": ("ID",),
        "slice": ("meta.topic",),
        "text": "Response",
        "reason": "judge_reasoning",
    }


def test_proposal_for_long_form():
    columns = {
        "item_id": [1, 1, 2, 2],
        "annotator": ["ann", "bob"] * 2,
        "label": [1, 0, 1, 1],
        "judge": [1, 1, 0, 0],
    }
    assert proposed(("a.csv", columns)) == {
        "human": "label",
        "judge": ("judge",),
        "id": ("item_id",),
        "rater_name": "annotator",
    }


def test_proposal_for_two_files_that_say_whose_they_are_by_name():
    columns = {"id": [1, 2], "label": [1, 0]}
    assert proposed(("judge.csv", columns), ("humans.csv", columns)) == {
        "human": "humans.csv:label",
        "judge": ("judge.csv:label",),
        "id": ("id",),
    }


def test_nothing_is_proposed_for_headings_that_say_nothing():
    assert proposed(("a.csv", {"a": [1, 0], "b": [0, 1]})) == {}
