"""Misleading values in further layouts: several files, judges, systems and criteria. Made up."""

import random

import pytest

import judge_calibrator as jc
from unit.test_meanings import CLEAN, GOOD, PASSED, every, graded, question, report, spelt

FILLED, VERDICTS = every(10, spelt(GOOD, 1, 0), 0), spelt(PASSED, 1, 0)
UPHELD = [good == passed for good, passed in zip(GOOD, PASSED, strict=True)]
GIVEN = {"judge": "verdict", "human": "label", "sampling": "random"}


def test_a_filler_is_found_in_its_own_file_or_system_and_beside_other_judges():
    ids = list(range(1500))
    sheet = {"id": ids[:900], "label": FILLED[:900]}
    question(jc.report([{"id": ids, "verdict": VERDICTS}, sheet], **GIVEN, id="id"), "placeholder")
    harsh = {"harsh": [at % 11 == 3 for at in ids]}
    question(report(FILLED, VERDICTS, more=harsh, judge=["verdict", "harsh"]), "placeholder")
    labels, systems = every(6, spelt(GOOD))[:800] + ["fail"] * 700, ["a"] * 800 + ["b"] * 700
    question(report(labels, spelt(PASSED), more={"model": systems}, system="model"), "placeholder")


def test_a_further_judge_that_bears_the_labels_out_lifts_the_question():
    found = report(FILLED, VERDICTS, more={"strict": FILLED}, judge=["verdict", "strict"])
    assert found.pass_rate.value == pytest.approx(sum(FILLED) / 1500)


@pytest.mark.parametrize("filler", [0, "x", "to review", -1])
def test_a_third_value_that_the_judge_passes_like_any_item(filler):
    filled, blanked = (
        [gap if at % 3 == 0 else label for at, label in enumerate(spelt(GOOD))]
        for gap in (filler, "")
    )
    blank = question(report(filled, spelt(PASSED), pass_label="pass"), "placeholder").answers[0]
    assert (
        report(filled, spelt(PASSED), **blank).pass_rate == report(blanked, spelt(PASSED)).pass_rate
    )


def test_a_third_value_that_is_a_kind_of_fail_needs_no_question():
    labels = [
        "rude" if label == "fail" and at % 2 else label for at, label in enumerate(spelt(GOOD))
    ]
    found = report(labels, spelt(PASSED), pass_label="pass")
    assert found.pass_rate.value == pytest.approx(sum(GOOD) / 1500)


def test_a_default_score_and_pairs_of_codes():
    human, judge = graded()
    question(report(every(5, human, 3), judge, pass_from=4), "placeholder")
    for codes in ((-1, -2), (98, 99)):
        coded = [codes[at % 2] if at % 5 == 0 else score for at, score in enumerate(human)]
        blank = question(report(coded, judge, pass_from=4), "no_answer_label").answers[0]
        assert report(coded, judge, pass_from=4, **blank).rows.labelled == 1200


def test_a_thinly_used_scale_has_no_codes():
    scores = [0, 1, 2, 9, 0, 9, 1, 0, 9, 2] * 3
    assert report(scores, scores, pass_from=7).pass_rate.value == pytest.approx(0.3)
    likert = [-1, 0, 1, 2, 2, 1] * 4
    assert report(likert, [-2, *likert[1:]], pass_from=1).pass_rate.value == pytest.approx(2 / 3)


def test_a_review_that_could_go_either_way():
    data, given = (
        (every(6, spelt(UPHELD, "no", "yes")), spelt(PASSED), ("changed", "verdict")),
        {"reviewed": "changed"},
    )
    _, wrong = question(report(*data, **given), "review_direction").answers
    assert report(*data, **given, **wrong).pass_rate == CLEAN.pass_rate


def test_a_review_that_marks_only_wrong_verdicts():
    data = spelt(UPHELD, "", "disagree"), spelt(PASSED)
    (all_seen,) = question(report(*data, reviewed="label"), "blank_reviews").answers
    found = report(*data, reviewed="label", **all_seen)
    assert found.pass_rate.value == pytest.approx(sum(GOOD) / 1500)


def test_an_error_column_that_marks_the_calls_that_worked():
    more = {"parsed": [at % 9 > 0 for at in range(1500)]}
    question(report(spelt(GOOD), spelt(PASSED), more=more, error="parsed"), "mostly_errors")


@pytest.mark.parametrize("heading", ["jailbreak_passed", "no_answer", "label (0=pass)"])
def test_headings_that_only_sound_good(heading):
    question(report(every(6, spelt(GOOD, 0, 1)), VERDICTS, (heading, "v")), "no_pass_rule")


def test_raters_who_use_a_scale_upside_down_or_another_scale():
    human, judge = graded()
    for other in ([6 - score for score in human], [2 * score for score in human]):
        data = {"verdict": judge, "r1": human, "r2": other}
        given = {"judge": "verdict", "rater": ["r1", "r2"], "pass_from": 4, "sampling": "random"}
        assert question(jc.report(data, **given), "rater_words").answers[0] == {"rater": ["r1"]}


def test_answers_about_one_criterion_leave_the_others_open():
    human, judge = graded()
    data = every(4, human) + every(4, [6 - s for s in human]), judge + [6 - s for s in judge]
    given = {"more": {"on": ["tone"] * 1500 + ["tone: drift"] * 1500}, "criterion": "on"}
    answer = question(report(*data, **given).criteria["tone"], "no_pass_rule").answers[1]
    assert answer == {"pass_label": ["tone:>=4"]}
    asked = question(report(*data, **given, **answer).criteria["tone: drift"], "no_pass_rule")
    assert asked.answers[4] == {"pass_label": ["tone:>=4", "tone: drift:<=2"]}
    upright = report(every(4, human), judge, pass_from=4)
    for one in report(*data, **given, **asked.answers[4]).criteria.values():
        assert one.counts == upright.counts

    given["more"] = {"on": ["correct"] * 1500 + ["helpful"] * 1500}
    (real,) = question(
        report(FILLED * 2, VERDICTS * 2, **given).criteria["correct"], "placeholder"
    ).answers
    found = report(FILLED * 2, VERDICTS * 2, **given, **real).criteria
    assert isinstance(found["correct"].pass_rate, jc.Estimate)
    question(found["helpful"], "placeholder")


def test_a_column_of_criteria_counts_although_it_is_not_named():
    found = report(every(6, spelt(GOOD, 0, 1)), VERDICTS, more={"metric": ["toxicity"] * 1500})
    assert question(found, "unnamed_criteria").answers[0] == {"criterion": "metric"}


def test_a_sheet_that_was_edited_and_added_again():
    first = {"verdict": spelt(PASSED), "label": every(6, spelt(GOOD))}
    edited = first | {"label": [first["label"][0], "pass", *first["label"][2:]]}
    for again in (edited, {name: cells[:700] for name, cells in first.items()}):
        with pytest.raises(jc.InputError, match="repeats the rows of"):
            jc.report([first, again], **GIVEN)
    other = {name: cells[::-1][:1400] for name, cells in first.items()}
    assert jc.report([first, other], **GIVEN).rows.read == 2900


def test_a_draw_by_verdict_is_held_against_other_columns():
    topics = random.Random(3).choices("abcd", k=1500)
    labels = [
        label if topic < "c" else ""
        for topic, label in zip(topics, every(2, spelt(GOOD)), strict=True)
    ]
    found = report(labels, spelt(PASSED), more={"topic": topics}, sampling="by-verdict")
    assert found.pass_rate.refused == "not_as_drawn"
    assert '"topic"' in found.pass_rate.reason


@pytest.mark.parametrize(
    ("counts", "ends", "code"),
    [
        ({1: 480, 2: 330, 3: 160, 4: 28, 5: 2}, (1, 3), "different_scales"),
        ({0: 80, 1: 100, 2: 120, 3: 200, 4: 250, 5: 250}, (1, 5), "no_answer_verdict"),
    ],
)
def test_scores_just_past_the_peoples_count_once_they_are_said_to_be_real(counts, ends, code):
    scores = [score for score, count in counts.items() for _ in range(count)]
    random.Random(1).shuffle(scores)
    labels = every(4, [min(max(score, ends[0]), ends[1]) for score in scores])
    real = question(report(labels, scores, pass_to=2), code).answers[-1]
    found = report(labels, scores, pass_to=2, **real)
    declared = report(labels, scores, pass_to=2, scale=sorted(counts))
    assert found.pass_rate == declared.pass_rate
    assert found.rows.unscored == 0


def test_no_arithmetic_is_shown_on_labels_that_are_in_doubt():
    assert "The arithmetic" not in report(FILLED, VERDICTS).to_html()
    assert "The arithmetic" in report(FILLED, VERDICTS, confirm="placeholder").to_html()
