"""Files whose plausible reading is wrong are asked about, and their plain twins are not."""

import random

import pytest

import judge_calibrator as jc
from judge_calibrator.errors import InputError
from proposing import HUMAN, IDS, JUDGE, KAPPA, added, as_csv, asked
from viewing import View

# Made up.
ONES, GUESSED = ([int(cell == "pass") for cell in cells] for cells in (HUMAN, JUDGE))
YES = ["yes" if one else "no" for one in ONES]
QUESTIONS = [f"What is thing {at}?" for at in range(40)]
NUMBERS = [*range(40)]
TWICE = ["a"] * 40 + ["b"] * 40
OTHERS = HUMAN[10:] + HUMAN[:10]


def kappas(data, **keywords):
    found = jc.report(data, **keywords).criteria
    return {name: one.agreement.kappa.value for name, one in found.items()}


@pytest.mark.parametrize("key", ["id", "ticket", "response", "question"])
@pytest.mark.parametrize(
    ("judge", "human", "role"),
    [
        (JUDGE + OTHERS, HUMAN + OTHERS, "criterion"),
        (JUDGE + OTHERS, HUMAN * 2, "judge_name"),
        (JUDGE + OTHERS, HUMAN + [""] * 40, "judge_name"),
        (JUDGE * 2, HUMAN + OTHERS, "rater_name"),
    ],
)
def test_what_tells_an_items_rows_apart_is_asked_about(key, judge, human, role):
    answers = asked({key: IDS * 2, "mode": TWICE, "judge": judge, "human": human})
    assert answers[0][role] == "mode"
    assert "mode" not in answers[-1].values()


def test_criteria_are_not_blended_behind_an_id_for_each_row_or_in_a_join():
    key = {"trace_id": IDS * 2, "check": TWICE}
    run, labels = {"judge": JUDGE + OTHERS}, {"human": HUMAN + OTHERS}
    for data in ({"id": [*range(80)]} | key | run | labels, [key | run, key | labels]):
        assert kappas(data, **asked(data)[0]) == {"a": KAPPA, "b": 1}
        assert asked(data, jc.gate, min_kappa=0.1)


def test_repeats_are_found_far_apart():
    columns = {"id": [*range(4000)], "response": [f"reply {at % 2000}" for at in range(4000)]}
    columns |= {"check": sorted(TWICE * 50), "judge": JUDGE * 100, "human": HUMAN * 100}
    with pytest.raises(InputError, match='differ in "check"'):
        jc.report(columns)


def test_judges_and_criteria_in_rows_at_once(tmp_path):
    columns = {"id": IDS * 4, "model": [*"x" * 80, *"y" * 80], "mode": TWICE * 2}
    columns |= {"human": (HUMAN + OTHERS) * 2, "judge": JUDGE + OTHERS + HUMAN * 2}
    assert kappas(columns, **asked(columns)[0]) == {"a": KAPPA, "b": 1}
    view = View("files", tmp_path).add("a.csv", as_csv(columns)).enter(sampling="random")
    assert "data-figure" not in view.regions["report"]
    assert "0.600" in view.press(view.answers()[0][0]).regions["report"]


def test_other_responses_to_a_prompt_are_other_items():
    columns = {"arm": TWICE, "response": [f"reply {at}" for at in range(80)]}
    columns |= {"judge": JUDGE + OTHERS, "human": HUMAN + OTHERS}
    assert "arm" not in added(columns | {"id": [*range(80)], "question": QUESTIONS * 2})
    assert asked(columns | {"qid": IDS * 2})[0]["system"] == "arm"


@pytest.mark.parametrize(
    ("data", "why"),
    [
        ({"gold": ONES, "pred": GUESSED}, "right answers"),
        ({"label": ONES[:10] + [""] * 20 + ONES[30:], "pred": GUESSED}, "right answers"),
        ({"gold": ONES, "correct": GUESSED}, "right answers"),
        ({"gold_spam": ONES, "pred_spam": ONES, "gold_ad": ONES, "pred_ad": ONES}, "right answers"),
        ({"gold": YES, "judge": GUESSED}, "right answers"),
        ({"gold": ONES, "answer": GUESSED, "judge": GUESSED}, "right answers"),
        ({"question": QUESTIONS, "human": ONES, "gpt4": GUESSED}, "what is tested"),
        ({"human": ONES, "ai": ONES[::-1]}, "what is tested"),
        ({"HumanEval": ONES, "llm_judge": GUESSED}, "HumanEval."),
        ({"human": ONES, "judge_success": GUESSED}, "how the judge did"),
        ({"human": ONES, "judge_correct": ONES, "score": GUESSED}, "how the judge did"),
        ([{"id": NUMBERS, "judge": JUDGE}, {"id": NUMBERS[:30], "human": HUMAN[10:]}], "numbers"),
        ([{"cost": NUMBERS, "judge": JUDGE}, {"cost": NUMBERS[::-1], "human": HUMAN}], "chance"),
        ([{"id": NUMBERS, "judge": JUDGE}, {"id": [*range(38, 78)], "human": HUMAN}], "chance"),
        (
            [
                {"id": IDS, "output": IDS, "judge": JUDGE},
                {"id": IDS, "output": YES, "human": HUMAN},
            ],
            '"output" differs',
        ),
    ],
)
def test_a_gate_passes_on_no_doubtful_reading(data, why):
    with pytest.raises(InputError, match=why):
        jc.gate(data, min_kappa=0.1, sampling="random")


@pytest.mark.parametrize(
    "data",
    [
        {"gold": ONES, "judge": GUESSED},
        {"human": ONES, "gpt4": GUESSED},
        {"question": QUESTIONS, "answer": IDS, "human": ONES, "gpt4": GUESSED},
        {"human_eval": ONES, "llm_eval": GUESSED},
        {"human_tone": ONES, "tone": GUESSED},
        [{"id": NUMBERS, "judge": JUDGE}, {"id": NUMBERS, "human": HUMAN}],
    ],
)
def test_their_plain_twins_need_no_options(data):
    assert kappas(data) == {"": KAPPA}


@pytest.mark.parametrize(
    ("judge", "human", "name"),
    [
        ("judge_faithfulness", "human_faithful", "faithful"),
        ("relevant_llm", "relevance_human", "relevance"),
        ("grounded", "human_grounded", "grounded"),
        ("judge_label", "hand_label", "overall"),
    ],
)
def test_criteria_pair_off(judge, human, name):
    other = "correct" if judge == "grounded" else "judge_correct"
    columns = {judge: GUESSED, other: ONES, "human_correct": ONES, human: ONES}
    assert kappas(columns) == {name: KAPPA, "correct": 1}


@pytest.mark.parametrize(("judge", "human"), [("harm", "harmless"), ("safe_code", "safe")])
def test_headings_that_are_merely_alike_are_asked_about(judge, human):
    columns = {f"judge_{judge}": JUDGE, f"human_{human}": HUMAN}
    assert asked(columns | {"judge_tone": JUDGE, "human_tone": HUMAN})


def test_a_file_of_human_labels_pairs_off_with_its_namesakes(tmp_path):
    run = {"id": IDS, "outcome": TWICE[20:60], "cited": ONES, "correct": GUESSED, "supported": ONES}
    files = {"run.csv": run, "human.csv": {"id": IDS, "correct": ONES, "supported": ONES}}
    for name, columns in files.items():
        (tmp_path / name).write_text(as_csv(columns), encoding="utf-8")
    assert kappas([tmp_path / name for name in files]) == {"correct": KAPPA, "supported": 1}


def test_what_may_be_the_judges_own_gets_no_role():
    columns = {"judge": JUDGE, "human": HUMAN, "model": ["m"] * 40, "prompt": ["v1"] * 40}
    columns |= {"output_tokens": NUMBERS, "tone_reason": QUESTIONS}
    assert added(columns) == "--judge judge --human human"


def test_the_likeliest_answer_is_carried_through_to_a_report():
    scores = {name: [1 + at % 2 + 3 * one for at, one in enumerate(GUESSED)] for name in "xyz"}
    columns = scores | {"quality": ["high" if one else "low" for one in ONES]}
    for given in ({}, {"judge": "x", "human": "quality"}):
        with pytest.raises(InputError) as caught:
            jc.report(columns, **given)
        assert kappas(columns, **given | caught.value.answers[0]) == {"": KAPPA}


def test_a_key_that_only_a_later_file_has_is_no_key():
    first = {"verdict": JUDGE, "human": HUMAN}
    with pytest.raises(InputError, match="several judges"):
        jc.report([first, first | {"judge_model": TWICE[20:60], "question": QUESTIONS}])


@pytest.mark.parametrize("is_by_design", [True, False])
def test_a_long_file_is_asked_about_only_where_a_column_tells_its_repeats_apart(is_by_design):
    rng, size = random.Random(4), 6000
    replies = [n // 3 if is_by_design else rng.randrange(size // 3) for n in range(size)]
    rows = {
        "id": [f"r{n}" for n in range(size)],
        "response": [f"Made-up reply {n}" for n in replies],
        "mode": ["xyz"[n % 3] for n in range(size)],
        "verdict": rng.choices(["pass", "fail"], k=size),
        "human": rng.choices(["pass", "fail", ""], k=size),
    }
    if is_by_design:
        with pytest.raises(jc.InputError, match='"mode"'):
            jc.report(rows)
    else:
        assert jc.report(rows).rows.read == size


@pytest.mark.parametrize(
    "setting",
    [("judge_prompt_v", "v2"), ("judge_mode", "strict"), ("judge_temperature", 0), ("judge_k", 3)],
)
def test_a_judges_setting_is_not_its_verdict(setting, tmp_path):
    run = {"id": IDS, setting[0]: [setting[1]] * 40, "tone": JUDGE, "safety": OTHERS}
    (tmp_path / "judge.csv").write_text(as_csv(run))
    (tmp_path / "human.csv").write_text(as_csv({"id": IDS, "tone": HUMAN, "safety": OTHERS}))
    expected = {"tone": KAPPA, "safety": 1}
    assert kappas([tmp_path / "judge.csv", tmp_path / "human.csv"]) == expected
    assert kappas(run | {"human_tone": HUMAN, "human_safety": OTHERS}) == expected


def test_a_judge_that_always_says_the_same_is_no_setting():
    columns = {"judge_tone": [5] * 40, "human_tone": [1, 2, 3, 4] * 10}
    columns |= {"judge_temperature": [1, 2, 3, 4] * 10, "human_temperature": [1, 2, 3, 4] * 10}
    assert [*kappas(columns, scale="1-5", pass_from=3).values()] == [0, 1]


def test_the_labels_namesake_is_offered_first_of_all_in_a_judges_file(tmp_path):
    run = {"id": IDS, "top_score": ONES[::-1], "refusal": ONES[5:] + ONES[:5], "faithful": GUESSED}
    (tmp_path / "judge.csv").write_text(as_csv(run))
    (tmp_path / "human.csv").write_text(as_csv({"id": IDS, "faithful": ONES}))
    files = [tmp_path / "judge.csv", tmp_path / "human.csv"]
    for data in (files, files[::-1]):
        assert [*kappas(data, **asked(data)[0]).values()] == [KAPPA]
