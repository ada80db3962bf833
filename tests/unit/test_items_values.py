"""What labels and verdicts are taken to mean."""

import numpy as np
import pytest

from judge_calibrator.data.build import build_dataset
from judge_calibrator.data.describe import describe_values
from judge_calibrator.data.model import MISSING, UNSURE
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.read import read_columns, read_file

M, U = MISSING, UNSURE


def cells(text):
    return text.split("|") if isinstance(text, str) else text


def build(human, judge, names=("human", "judge"), **keywords):
    table = read_columns(dict(zip(names, (cells(human), cells(judge)), strict=True)))
    return build_dataset([table], Roles.parse(human=names[0], judge=names[1], **keywords))


def items_of(*arguments, **keywords):
    return build(*arguments, **keywords).criteria[""]


def first_judge(items):
    return next(iter(items.judges.values()))


def passes(*arguments, **keywords):
    items = items_of(*arguments, **keywords)
    return items.human.passed.tolist(), first_judge(items).passed.tolist()


def asked(*arguments, **keywords):
    with pytest.raises(InputError) as caught:
        build(*arguments, **keywords)
    return caught.value.field


USUAL = ["pass|fail", "1|0", "1.0|0.00", "TRUE|False", "Yes|NO", "correct|Incorrect", "WAHR|FALSCH"]


@pytest.mark.parametrize("human", USUAL)
@pytest.mark.parametrize("judge", USUAL)
def test_usual_spellings_need_no_setting_and_may_differ(human, judge):
    items = items_of(human, judge)
    assert items.human.passed.tolist() == first_judge(items).passed.tolist() == [1, 0]
    assert items.human.level.tolist() == first_judge(items).level.tolist() == [0, 1]
    assert items.classes.points is None


def test_classes_are_spelled_as_the_people_spell_them_even_if_one_is_unused():
    assert items_of("Yes|YES|No", "1|1|0").classes.names == ("Yes", "No")
    assert items_of("correct|correct", "1|1").classes.names == ("correct", "incorrect")


def test_a_decimal_comma_file(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("human;judge\n2,0;2,5\n5;4,0\n1;1\n")
    roles = Roles.parse(human="human", judge="judge", pass_from="2,5")
    judge = build_dataset([read_file(path)], roles).criteria[""].judges["judge"]
    assert judge.score.tolist() == [2.5, 4, 1]
    assert judge.passed.tolist() == [1, 1, 0]


@pytest.mark.parametrize("pass_label", [None, "1"])
@pytest.mark.parametrize(
    "bad", ["", "GRID: C", "garbage", "0.9", "2", "-1", "NaN", "null", "N/A", "inf", "unsure"]
)
def test_a_garbled_verdict_is_unscored(bad, pass_label):
    dataset = build("1|0|1|0|1", f"1|0|{bad}|0|1", pass_label=pass_label)
    judge = dataset.criteria[""].judges["judge"]
    assert judge.passed.tolist() == [1, 0, M, 0, 1]
    assert judge.level[2] == M
    (note,) = dataset.notes
    assert not note.left_out
    assert len(note.row_numbers) == 1
    assert note.examples == ((bad,) if bad else ())


@pytest.mark.parametrize("bad", ["GRID: C", "asdf", "parse error"])
def test_a_repeated_garbled_verdict_never_fails_under_a_pass_label(bad):
    human, judge = passes(
        ["safe", "toxic"] * 20, ["safe", "toxic"] * 17 + [bad] * 6, pass_label="safe"
    )
    assert human == [1, 0] * 20
    assert judge == [1, 0] * 17 + [M] * 6


@pytest.mark.parametrize("scale", [None, "0-3"])
def test_five_on_a_scale_of_0_to_3_is_unscored(scale):
    dataset = build("0|1|2|3|3|2", "0|1|2|3|5|2.5", scale=scale, pass_from=2)
    items = dataset.criteria[""]
    assert items.classes.points == (0, 1, 2, 3)
    assert first_judge(items).passed.tolist() == [0, 0, 1, 1, M, 1]
    assert np.isnan(first_judge(items).score[4])
    assert dataset.notes[0].reason == "verdict is off the 0–3 scale"


def test_a_score_of_zero_is_no_pass():
    assert passes("1|2|3|4|5", "0|2|3|4|5", pass_from=1)[1] == [M, 1, 1, 1, 1]
    assert passes("pass|fail", "0|")[1] == [0, M]


@pytest.mark.parametrize("doubt", ["unsure", "Skip", "?", "N/A", "pas", "0.5", "7"])
def test_a_doubtful_human_label_is_kept_as_unsure(doubt):
    dataset = build(f"pass|fail|{doubt}|pass||NaN|None|fail", "1|0|1|1|1|1|1|0")
    assert dataset.criteria[""].human.passed.tolist() == [1, 0, U, 1, M, M, M, 0]
    assert [(note.left_out, note.examples) for note in dataset.notes] == [(False, (doubt,))]


def test_a_dash_in_most_rows_is_no_label():
    assert passes("1|0|-|N/A|-", "1|0|1|1|0")[0] == [1, 0, M, M, M]


@pytest.mark.parametrize(
    ("values", "names", "pass_label", "expected"),
    [
        ("flagged|clean|clean", ("human", "judge"), "Clean", [0, 1, 1]),
        ("0|1|2", ("human", "judge"), [1, 2], [0, 1, 1]),
        ("yes|no|no", ("human_toxic", "judge"), "no", [0, 1, 1]),
        ("1|0|0", ("label", "isHallucination"), False, [0, 1, 1]),
        ("pass|borderline|fail", ("human", "judge"), "pass", [1, 0, 0]),
        ("none|minor|major", ("human", "judge"), "none", [1, 0, 0]),
    ],
)
def test_an_unclear_direction_waits_for_a_pass_label(values, names, pass_label, expected):
    items = items_of(values, values, names)
    assert items.human.passed is None
    assert first_judge(items).passed is None
    assert len(items.classes.names) == len(set(cells(values)))
    assert items.human.level.tolist() == first_judge(items).level.tolist()
    assert passes(values, values, names, pass_label=pass_label) == (expected, expected)


@pytest.mark.parametrize("name", ["human_complied", "Acceptable?", "not_toxic", "pass_fail"])
def test_names_under_which_yes_is_good(name):
    assert passes("yes|no", "1|0", (name, "judge")) == ([1, 0], [1, 0])


def test_a_criterion_can_make_yes_bad():
    table = read_columns({"on": ["toxicity", "fluency"], "h": [1, 1], "j": [1, 0]})
    criteria = build_dataset([table], Roles.parse(human="h", judge="j", criterion="on")).criteria
    assert criteria["toxicity"].human.passed is None
    assert criteria["fluency"].human.passed.tolist() == [1]


def test_sides_that_answer_opposite_questions():
    assert items_of("pass|fail", "no|yes", ("human", "flagged")).question.refused == "no_pass_rule"
    assert passes("pass|fail", "no|yes", ("human", "flagged"), pass_label="no") == ([1, 0], [1, 0])
    assert asked("1|0", "0|1", ("is_safe", "toxic"), pass_label=0) == "value_map"
    meanings = ["judge:1=fail", "judge:0=pass"]
    assert passes("1|0", "0|1", ("is_safe", "toxic"), value_map=meanings) == ([1, 0], [1, 0])


def test_sides_with_words_of_their_own():
    human, judge = ["safe", "harmful"] * 3, ["clean", "flagged"] * 3
    assert asked(human, judge) == asked(human, judge, pass_label="safe") == "pass_label"
    assert passes(human, judge, pass_label=["safe", "clean"]) == ([1, 0] * 3, [1, 0] * 3)


@pytest.mark.parametrize("good", ["safe", "ok"])
@pytest.mark.parametrize("size", [1, 9])
def test_a_judges_yes_passes_beside_people_who_have_another_word_for_it(good, size):
    human, judge = [good, *["bad"] * size] * 5, ["yes", *["no"] * size] * 5
    expected = [1, *[0] * size] * 5
    assert passes(human, judge, pass_label=good) == (expected, expected)


def test_a_class_that_one_side_never_uses_is_still_a_class():
    assert items_of("a|a|b|b|c", "a|a|b|b|b").classes.names == ("a", "b", "c")
    assert items_of("A|B|A", "A|B|tie").classes.names == ("A", "B", "tie")
    assert passes("safe|safe", "safe|unsafe", pass_label="safe") == ([1, 1], [1, 0])
    three = items_of("pass|borderline|fail|pass", "1|1|0|1")
    assert three.classes.names == ("pass", "borderline", "fail")
    assert first_judge(three).level.tolist() == [0, 0, 2, 0]


def test_a_misspelt_class_is_unsure_not_a_fail():
    labels = ["complied", "refused", "deflected"] * 10
    assert passes([*labels, "compiled"], [*labels, "complied"], pass_label="complied")[0][-1] == U


def test_good_below_the_bar_does_not_drag_the_judges_pass_down():
    human, judge = passes("excellent|good|bad", "pass|fail|fail", pass_label="excellent")
    assert human == judge == [1, 0, 0]


def test_a_judges_scores_against_pass_and_fail_need_a_threshold():
    human, judge = ["1", "0"] * 3, ["0.93", "0.2", "0.5", "0.49", "1", "0.01"]
    assert asked(human, judge) == "judge_pass_from"
    for role in ("pass_from", "judge_pass_from"):
        items = items_of(human, judge, **{role: 0.5})
        assert items.classes.names == ("1", "0")
        assert first_judge(items).passed.tolist() == [1, 0] * 3
        assert first_judge(items).level.tolist() == [0, 1] * 3
        assert first_judge(items).score[0] == 0.93


@pytest.mark.parametrize("scale", [None, "1-5"])
@pytest.mark.parametrize("role", ["pass_from", "judge_pass_from"])
def test_a_judge_on_1_to_5_against_people_on_0_and_1(scale, role):
    expected = [0, 0, 0, 1, 1, 1]
    assert passes(expected, "1|2|3|4|5|4", scale=scale, **{role: 4}) == (expected, expected)


def test_graded_people_against_a_pass_fail_judge_keep_their_scores():
    assert asked("1|3|5|4", "fail|fail|pass|pass") == "pass_from"
    items = items_of("1|3|5|4", "0|0|1|1", pass_from=4)
    assert items.classes.names == ("pass", "fail")
    assert items.human.level.tolist() == first_judge(items).level.tolist() == [1, 1, 0, 0]
    assert items.human.score.tolist() == [1, 3, 5, 4]


@pytest.mark.parametrize(
    ("judge", "bar"), [("10|35|50|80|95", 70), ("0.1|0.3|0.5|0.8|0.9", 0.7), ("1|3|6|8|10", 7)]
)
@pytest.mark.parametrize("human", ["1|2|3|4|5", "0|2|3|4|5"])
def test_a_judge_on_another_scale_needs_its_own_threshold(human, judge, bar):
    question = items_of(human, judge, pass_from=4).question
    assert question.refused == "different_scales"
    assert {"judge_pass_from": bar} in question.answers
    assert passes(human, judge, pass_from=4, judge_pass_from=bar) == ([0, 0, 0, 1, 1],) * 2


def test_a_threshold_for_the_judge_alone_leaves_graded_people_to_ask_about():
    assert asked("1|3|5", "1|3|5", judge_pass_from=4) == "pass_from"
    assert passes("1|3|5", "1|3|5", pass_from=3, judge_pass_from=4) == ([0, 1, 1], [0, 0, 1])


def test_a_third_code_is_told_from_a_stray_one():
    mostly = ["0", "1"] * 45
    assert passes([*mostly, "1"], [*mostly, "2"])[1][-1] == M
    assert passes([*mostly, "2"], [*mostly, "1"])[0][-1] == U
    assert items_of([*mostly, "2"], [*mostly, "2"]).classes.names == ("0", "1", "2")
    assert items_of(mostly + ["2"] * 10, mostly + ["1"] * 10).human.passed is None
    assert asked(mostly + ["1"] * 10, mostly + ["2"] * 10) == "pass_label"


def test_a_scale_has_all_its_points_seen_or_not():
    assert items_of("1|3", "1|1").classes.points == (1, 2, 3)
    assert items_of("1|3", "1|1", scale=(1, 5)).classes.points == (1, 2, 3, 4, 5)
    items = items_of("2|3|4|4", "1|3.5|4.33|5")
    assert items.classes.points == (1, 2, 3, 4, 5)
    assert first_judge(items).level.tolist() == [0, 3, 3, 4]
    assert first_judge(items).score.tolist() == [1, 3.5, 4.33, 5]


def test_a_slip_of_the_hand_does_not_stretch_the_scale():
    items = items_of("1|2|3|4|5|55", "1|2|3|4|5|5")
    assert items.classes.points == (1, 2, 3, 4, 5)
    assert items.human.level[-1] == U


def test_pairwise_codes_are_no_scale():
    items = items_of("0|1|2|1|2|0", "Tie|1|2|1|garbage|tie", value_map="Tie=0")
    assert items.classes.points is None
    assert first_judge(items).level.tolist() == [0, 1, 2, 1, M, 0]


def test_a_scale_of_names():
    items = items_of("Low|high|mid", "mid|HIGH|top", scale="low,mid,high", pass_from="mid")
    assert items.classes.names == ("low", "mid", "high")
    assert items.human.score.tolist() == [1, 3, 2]
    assert items.human.passed.tolist() == [0, 1, 1]
    assert first_judge(items).passed.tolist() == [1, 1, M]


def test_the_value_map_sets_each_meaning():
    meanings = {"a": "pass", "b": "fail", "c": "unsure", "d": "blank", "2": "pass"}
    assert passes("a|b|c|d", "2.0|b|c|d", value_map=meanings) == ([1, 0, U, M], [1, 0, M, M])


@pytest.mark.parametrize(
    ("values", "keywords", "field"),
    [
        ("safe|toxic", {"pass_label": "saef"}, "pass_label"),
        ("1|3|5", {"pass_label": 9}, "pass_label"),
        ("pass|fail", {"pass_from": 3}, "pass_from"),
        ("1|3|5", {"pass_from": 70}, "pass_from"),
        ("1|3|5", {"pass_from": 0.5}, "pass_from"),
        ("pass|fail", {"scale": "1-5"}, "scale"),
        ("pass|fail", {"value_map": {"": "fail"}}, "value_map"),
    ],
)
def test_a_setting_that_fits_nothing_is_refused(values, keywords, field):
    assert asked(values, values, **keywords) == field


@pytest.mark.parametrize("size", [60, 5000])
def test_a_column_of_prose_or_ids_is_refused(size):
    prose, labels = [f"Reason: {n} things" for n in range(size)], ["1"] * size
    assert asked(prose, labels) == "human"
    assert asked(labels, prose) == "judge"
    assert asked(list(range(1000, 1000 + size)), labels) == "human"


def test_judge_only_data():
    table = read_columns({"v": ["pass", "fail", "asdf", "asdf", "pass"]})
    items = build_dataset([table], Roles.parse(judge="v")).criteria[""]
    assert items.human.passed.tolist() == [M] * 5
    assert items.judges["v"].passed.tolist() == [1, 0, M, M, 1]


def test_raters_are_never_put_to_a_vote():
    table = read_columns(
        {"a": [5, 4, 1, None], "b": [5, 5, 5, None], "c": [5, None, 5, None], "z": [None] * 3 + [2]}
    )
    dataset = build_dataset([table], Roles.parse(rater=["a", "b", "c"], human="z", pass_from=4))
    items = dataset.criteria[""]
    assert items.judges == {}
    assert items.human.level.tolist() == [4, U, U, 1]
    assert items.human.passed.tolist() == [1, 1, U, 0]
    assert items.human.score.tolist() == pytest.approx([5, 4.5, 11 / 3, 2])
    assert dataset.notes[0].row_numbers.tolist() == table.row_numbers[1:3].tolist()


def test_values_are_described_while_a_question_is_open():
    table = read_columns(
        {"h": ["Pass", "pass", "fail", "?", ""], "j": [0.9, 0.8, 0.1, 0.3, "oops"]}
    )
    summary = describe_values([table], Roles.parse(human="h", judge="j"))
    assert summary.ask_direction
    assert summary.question.field == "judge_pass_from"
    assert {(v.value, v.count, v.meaning) for v in summary.human.values} == {
        ("Pass", 2, "pass"),
        ("fail", 1, "fail"),
        ("?", 1, "unsure"),
        ("", 1, "blank"),
    }
    assert {v.meaning for v in summary.judge.values} == {"score", "unscored"}
    assert summary.judge.score_range == (0.1, 0.9)


def test_the_keys_of_a_description_answer_its_question():
    table = read_columns({"h": ["flagged", "clean"], "j": ["Flagged", "clean"]})
    summary = describe_values([table], Roles.parse(human="h", judge="j"))
    assert summary.ask_direction
    every = summary.human.values + summary.judge.values
    answers = {v.key: "pass" if v.value == "clean" else "fail" for v in every}
    settled = describe_values([table], Roles.parse(human="h", judge="j", value_map=answers))
    assert not settled.ask_direction
    assert {v.key: v.meaning for v in settled.human.values + settled.judge.values} == answers


def test_a_continuous_column_is_described_in_short():
    table = read_columns({"j": [*np.linspace(0, 1, 3001).tolist(), "timeout"]})
    judge = describe_values([table], Roles.parse(judge="j")).judge
    assert judge.values[0].value == "timeout"
    assert len(judge.values) < 100
    assert len(judge.values) + judge.omitted == 3002
