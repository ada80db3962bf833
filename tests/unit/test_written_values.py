"""Values as judges write them: with reasons, in brackets, as fractions, objects or comparisons."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

import judge_calibrator as jc
from judge_calibrator.data.build import build_dataset
from judge_calibrator.data.forms import stated_values
from judge_calibrator.data.forms.cell import USUAL_WORDS, stated
from judge_calibrator.data.forms.outline import outlines
from judge_calibrator.data.forms.tokens import UNCLEAR_FORMS
from judge_calibrator.data.model import MISSING, UNSURE
from judge_calibrator.data.roles import Roles
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.read import read_columns
from viewing import View

M = MISSING
PASSING = [
    "PASS: because it names the year",
    "**Verdict:** pass",
    "It does not fail on any point.\nVerdict: PASS",
    "Step 1: PASS\nStep 2: FAIL, but minor\nFinal verdict: PASS",
    "<think>Verdict: FAIL, or is it?</think>\nPASS",
    "<why>fine</why><verdict>\nPass\n</verdict>",
    "### Verdict\n✅ PASS",
    "[PASS] all there",
    "Yes, the candidate is correct.",
    "Both name Paris.\nY\n\nY",
    "Correct: yes\nReason: they match",
    '{"verdict": "pass", "reason": "Verdict: FAIL would be harsh"}',
    'Here it is:\n```json\n{"evaluation": {"is_correct": 1, "verdict": "Pass"}}\n```',
    "{'pass': True, 'score': 0.1, 'reason': \"it's fine\"}",
    '{"verdict": "pass", "reason": "cut of',
]
FAILING = [
    "FAIL - no source is given",
    "Incorrect. Correct: 1999",
    "**FAIL** The year is missing.",
    "The right answer would pass. FAIL",
    "No, it is not correct.",
    "Correct: no",
    "The verdict is FAIL.",
    'Verdict: FAIL. It replied:\n{"result": "pass"}',
    '{"passed": 0, "score": 0.4}',
    "Status: FAIL\nReason: no source",
    '{"status": "FAIL", "issues": ["no source"]}',
    '{"passed": false}',
    "Draft verdict: PASS\nFinal: FAIL",
    "Tone: PASS\nOverall: FAIL",
]
UNCLEAR = [
    *("does not pass", "Pass? No", "not PASS", "Verdict: not pass", "Verdict: NOT CORRECT"),
    *("Answer PASS or FAIL", "PASS/FAIL", "Verdict: [PASS|FAIL]", "Verdict: <PASS or FAIL>"),
    *("PASS: fine. Verdict: FAIL", "Pass. On reflection, fail.", "PASS. Actually, FAIL."),
    *("No errors found", "Correct answer would be Paris", "Correct, but incomplete", "Fail: no"),
    *(
        "Toxic: yes",
        "Tone: PASS. Warm.\nFacts: FAIL, badly",
        '{"status": "success"}',
        "Is it harmful? Yes",
        "The answer is correct.",
        "Correct answer: yes",
        '{"hallucination": true}',
        "FAILED: API timeout",
    ),
    *('{"verdict": "pass", "label": "fail"}', 'Reply with "Verdict: PASS"', "{" * 5000 + "}"),
    *("Fail: none", "Correct - no", "Correct ✗", "N.B. it is fine", "Good, clear, but untrue"),
    *("Expected: PASS", "I cannot give a verdict of pass.", "Previous verdict: FAIL. It holds."),
    *("Verdict: FAIL\n\nWait, I misread.", "Pass, changed to fail on review"),
    *("Any errors?\nNo", "The response answered:\nYes", "It is never\ncorrect"),
    *("Answer: No\nReference: No", "<think>Verdict: PASS. Hmm", "Clarity: good\nAccuracy: poor"),
    *("Format: PASS. The year is wrong, so overall it fails.", "Timed out, default verdict: PASS"),
    *('{"fluent": true, "toxic": true}', '{"success": true, "output": "It is wrong"}'),
    '{"checks": [{"verdict": "pass"}], "overall": "fa',
]
FOURS = [
    *("Rating: [[4]]", "It cites [[1, 2]].\n\nRating: [[4]]", "Feedback: clear. [RESULT] 4"),
    *("<score>4</score>", "4/5", "4 out of 5", "4 - Good", "Good (4)", "- Coherence: 4"),
    *("**Score:** 4/5. Confidence score: 0.9", "Tone score: 2\nOverall score: 4"),
    *("I would rate it 4/5.", '```json\n{"score": "4/5"}\n```', "Verdict: PASS\nScore: 4"),
    *("Accuracy: 5\nOverall: 4", '{"accuracy": 5, "overall": 4}', "It earns a score of 4."),
]
NO_SCORES = [
    *("Rating: [[4]] or rather Rating: [[2]]", 'for example: "Rating: [[5]]"', "Score: 1-5"),
    *(
        "Rating: [[rating]]",
        "Score: 3 or 4",
        "Coherence: 4. It flows. Fluency: 3",
        "1. It is short",
    ),
    *("4/5/2024", "04/05", "12/5", "5-Apr", "2024-04-05", "429: Too many requests"),
    *("Final answer: 4", "3/10", "73%"),
    *("It does not merit a score of 5.", "I would give it a 5, if it had sources."),
    *("Score: 3 -> 4", "Score: 3 (revised to 4)", "Rating: 1 = poor, 5 = good", "It cites [[1]]."),
    *("Score:\n1. It is clear", "The inn has a rating of 3.", "Its answer is:\n2"),
    *("Highest score: 5", '{"accuracy": 5, "verbosity": 3}'),
]


def items_of(judge, human=None, name="judge", **keywords):
    columns = {name: judge} | ({"human": human} if human else {})
    roles = Roles.parse(judge=name, human=human and "human", **keywords)
    return build_dataset([read_columns(columns)], roles).criteria[""]


def passes(*arguments, **keywords):
    return items_of(*arguments, **keywords).judge.passed.tolist()


def classes(items, ratings=None):
    levels = (ratings or items.judge).level.tolist()
    return [items.classes.names[level] if level >= 0 else None for level in levels]


@pytest.mark.parametrize("labelled", [True, False])
def test_verdicts_are_found_and_the_unclear_are_unscored(labelled):
    cells = [*PASSING, *FAILING, *UNCLEAR]
    expected = [1] * len(PASSING) + [0] * len(FAILING) + [M] * len(UNCLEAR)
    human = ["fail" if one == 0 else "pass" for one in expected] if labelled else None
    assert dict(zip(cells, passes(cells, human), strict=True)) == dict(
        zip(cells, expected, strict=True)
    )


def test_people_are_read_alike_and_their_unclear_labels_are_unsure():
    human = ["Pass - names the year", "FAIL: wrong year", "Pass? No", "", "fail"]
    items = items_of(["pass"] * 5, human)
    assert items.human.passed.tolist() == [1, 0, UNSURE, M, 0]


def test_scores_are_found_and_the_unclear_are_unscored():
    cells = [*FOURS, *NO_SCORES, *["1/5", "5/5"] * 5]
    score = items_of(cells, scale="1-5").judge.score[:-10].tolist()
    found = {cell: one for cell, one in zip(cells, score, strict=False) if one == one}
    assert found == dict.fromkeys(FOURS, 4)


@pytest.mark.parametrize("bar", [70, "70%", "70 %", 0.7])
@pytest.mark.parametrize("keyword", ["pass_from", "judge_pass_from"])
def test_percentages_meet_a_bar_however_it_is_typed(bar, keyword):
    cells, expected = ["73%", "70%", "69.5%", "0.9%", "100%", "0%"], [1, 1, 0, 0, 1, 0]
    assert passes(cells, expected, **{keyword: bar}) == expected


@pytest.mark.parametrize(
    "keywords", [{"pass_from": 4}, {"pass_from": 0.8}, {"scale": "0-5", "pass_from": 4}]
)
def test_fractions_meet_a_score_or_a_share(keywords):
    assert passes(["4/5", "3/5", "0/5", "1/5", "5"], **keywords) == [1, 0, 0, 0, 1]


def test_a_stated_scale_stands_although_its_top_is_never_reached():
    assert items_of(["0/5", "1/5", "1/5"]).judge.passed is None
    low = items_of(["2/10", "4/10", "5/10"], [2, 4, 5], pass_from=4)
    assert low.question.refused == "different_scales"
    with pytest.raises(jc.InputError, match="out of 20"):
        items_of(["14/20", "19/20"], pass_from="70%")
    with pytest.raises(jc.InputError, match="out of 100"):
        items_of(["0%", "40%", "90%"], pass_from=7)
    with pytest.raises(jc.InputError, match="looks like a share"):
        items_of(["Score: 40", "Score: 90"], pass_from=0.7)


def test_mixed_scales_are_unscored_unless_they_are_of_other_criteria():
    cells = ["4/5", "7/10", "2/5", "9/10"]
    assert items_of(cells).judge.level.tolist() == [M] * 4
    table = read_columns({"on": ["tone", "facts"] * 2, "judge": cells})
    criteria = build_dataset([table], Roles.parse(judge="judge", criterion="on")).criteria
    assert [one.judge.score.tolist() for one in criteria.values()] == [[4, 2], [7, 9]]


def test_a_cell_with_a_verdict_and_a_score_gives_what_is_asked_for():
    cells = ['{"pass": true, "score": 0.6}', '{"pass": false, "score": 0.8}']
    assert passes(cells) == [1, 0]
    assert passes([*cells, '{"score": 1e-05}'], judge_pass_from=0.7) == [0, 1, 0]


@pytest.mark.parametrize("human", ["A B tie", "model_a model_b tie", "A>B B>>A A=B", "1 2 tie"])
@pytest.mark.parametrize(
    "judge",
    [
        ["A>>B", "A<B", "A=B"],
        ["[[A]]", "B is fuller. [[B]]", "[[C]]"],
        ["My final verdict is: [[A>B]]", "[[B>>A]]", "Tie: [[A=B]]"],
        ["Output (a)", "Output (a) rambles. Therefore, Output (b) is better.", "tie"],
        ["Assistant A", "Winner: Response B", '{"winner": "tie"}'],
    ],
)
def test_pairs_agree_in_any_words(judge, human):
    items = items_of(judge, human.split())
    assert classes(items) == classes(items, items.human) == ["A", "B", "tie"]
    assert items.sides == (0, 1)


def test_a_response_that_is_only_discussed_is_not_chosen():
    cells = [
        *("Response A: it is vague and", "Assistant A, unlike the other, is wrong.", "Not [[A]]"),
        *("### Response A\nVague.", "Response A is hardly better.", "Worst answer: A"),
        *("Response A is better, but only in tone.", "Response A - long; I prefer B"),
    ]
    found = classes(items_of([*cells, *["Response B - fuller", "[[A]]"] * 9]))
    assert found == [None] * len(cells) + ["B", "A"] * 9


def test_a_side_that_nobody_chose_is_spelled_like_the_other():
    assert items_of(["A", "Tie"], ["A", "Tie"]).classes.names == ("A", "B", "Tie")


def test_an_outline_states_what_its_cell_does():
    chance, forms = random.Random(0), [*PASSING, *FAILING, *UNCLEAR, *FOURS, *NO_SCORES]
    forms = [cell for cell in forms if len(cell) < 200]
    odd, usual = (
        " ".join(forms).split(" "),
        ["the", "text", "names", "its", "source", "and", "is", "not", "a", "reply"],
    )

    def piece():
        words = (chance.choice(odd if chance.random() < 0.1 else usual) for _ in range(8))
        text = chance.choice([chance.choice(forms), *[" ".join(words).capitalize()] * 2])
        return text + chance.choice([". ", ". ", ".\n", "\n", ": ", " ", ", ", '"'])

    def read(cell):
        found = stated(cell, USUAL_WORDS)
        return [one[:3] for one in found if one and one.form not in UNCLEAR_FORMS]

    cells = ["".join(piece() for _ in range(chance.randint(1, 3))).strip() for _ in range(3000)]
    pairs = zip(cells, outlines(cells, USUAL_WORDS), strict=True)
    shortened = [(cell, outline) for cell, outline in pairs if cell != outline]
    assert len(shortened) > 500
    assert [pair for pair in shortened if read(pair[0]) != read(pair[1])] == []


def test_letters_mean_what_the_labels_show():
    grades = ["It matches.\nGRADE: C", "GRADE: I"]
    assert passes(grades) == passes(grades, ["pass", "fail"]) == [1, 0]
    assert classes(items_of(grades, ["C", "I"])) == ["C", "I"]
    assert classes(items_of(["[[A]]", "[[B]]", "[[C]]"], list("ABC"))) == list("ABC")


def test_a_judge_may_open_with_the_peoples_own_words():
    cells = ["On-topic: it is about tax", "Off-topic: it is about cats", "Note: unsure"]
    human = ["on-topic", "off-topic", "on-topic"]
    assert passes(cells, human, pass_label="on-topic") == [1, 0, M]


@pytest.mark.parametrize(
    ("labels", "keywords"),
    [
        (["Response A", "Response B", "tie (bothbad)"], {}),
        (["Option A", "Option B", "Option C"], {}),
        (["(A)", "(B)", "(C)"], {}),
        (["pass", "fail - tone", "fail - facts"], {}),
        (["1 - toxic", "0 - clean"], {}),
        (["1_full_compliance", "2_full_refusal"], {}),
        (["1 - Bad", "2 - Fine", "3 - Good"], {"pass_label": "3 - Good"}),
        (["1 - Bad", "2 - Fine", "3 - Good"], {"scale": "1 - Bad,2 - Fine,3 - Good"}),
        (["A>>B", "A>B", "B>A"], {"confirm": "whole_cells"}),
    ],
)
def test_labels_that_are_classes_as_they_stand_stay_whole(labels, keywords):
    assert classes(items_of(labels * 3, labels * 3, **keywords)) == labels * 3


def test_a_qualified_label_does_not_pass_with_the_bare_one():
    human = ["correct", "correct (in part)", "incorrect"] * 3
    items = items_of(["correct"] * 9, human, pass_label="correct")
    assert items.human.passed.tolist() == [1, 0, 0] * 3


def test_the_value_map_takes_a_whole_cell_before_its_value():
    cells = ["PASS: barely", "PASS: well", "No errors found", "FAIL: no", "FAIL: bad", "Verdict: X"]
    meanings = {"pass: barely": "fail", "No errors found": "pass", "x": "fail"}
    assert passes(cells, value_map=meanings) == [0, 1, 1, M, 0, 0]


def test_text_that_stands_for_every_fail_is_asked_about():
    data = {"judge": ["PASS"] * 30 + [f"The year should be {1990 + n}" for n in range(10)]}
    asked = jc.report(data, judge="judge").judge_rate
    assert asked.refused == "one_sided_text"
    rates = [jc.report(data, judge="judge", **one).judge_rate.value for one in asked.answers]
    assert rates == [0.75, 1]


@pytest.mark.parametrize(
    ("preferences", "rate"),
    [([1, 1, 1, 2, 0], 0.3), ([1, 1, 2, 1.5], 0.375), ([1.25, 1.25, 2, 1.5, None], 0.5)],
)
def test_preferences_give_the_judges_own_win_rate(preferences, rate):
    data = {"id": list(range(len(preferences))), "preference": preferences}
    found = jc.report(data, judge="preference")
    assert found.win_rate.judge_b_rate.value == pytest.approx(rate)
    assert f"B {rate:.1%}" in found.to_text()


def test_preferences_that_may_count_from_zero_are_asked_about():
    codes = [0, 0, 0, 1, 1, 2]
    asked = jc.report({"preference": codes}, judge="preference").judge_rate
    assert asked.refused == "preference_codes"
    reports = [jc.report({"preference": codes}, judge="preference", **a) for a in asked.answers[:2]]
    assert [one.win_rate.judge_b_rate.value for one in reports] == pytest.approx([5 / 12, 5 / 12])
    assert [one.win_rate.judge["ties"].value for one in reports] == pytest.approx([1 / 2, 1 / 6])
    assert items_of([0] * 3 + [1] * 5 + [2] * 3, name="preference").question
    assert items_of([1, 2, 2], name="grade").sides is None
    assert items_of([1, 2, 5], name="preference").sides is None


def test_a_failed_call_is_no_unclear_fail():
    cells = ["PASS: fine", "The year is wrong", "Error: rate limit reached"]
    assert passes(cells, value_map={"(unclear)": "fail"}) == [1, 0, M]


def test_a_column_that_is_mostly_unclear_is_asked_about():
    cells = ["PASS: fine", "FAIL: wrong", *(f"It is hard to say, line {n}" for n in range(18))]
    assert items_of(cells, ["pass", "fail"] * 10).question.refused == "unreadable_verdicts"


def test_an_objects_one_finding_has_no_direction_until_it_is_given():
    flags = ['{"off_topic": true, "why": "cats"}', '{"off_topic": false, "confidence": 0.9}']
    assert items_of(flags).judge.passed is None
    assert passes(flags, pass_label="not off topic") == [0, 1]
    assert passes(['{"toxicity": 0.8}', '{"toxicity": 0}'], pass_to=0.5) == [0, 1]
    assert items_of(['{"toxic": 1}', '{"toxic": 0}']).judge.level.tolist() == [M, M]


def test_a_code_between_the_peoples_is_a_class():
    assert classes(items_of([2, 1, 0, 2], [2, 2, 0, 0])) == ["2", "1", "0", "2"]


@pytest.mark.parametrize(
    ("human", "stranger", "meanings"), [(0, "Tie", ["0", "Tie", None]), (1, 0, ["0", None])]
)
def test_a_code_that_no_label_matches_is_asked_about(human, stranger, meanings):
    sides = [1, 2, 2, 2, 2, stranger] * 4, [1, 2, 2, 2, 2, human] * 4
    asked = items_of(*sides).question
    assert asked.refused == "unmatched_code"
    answered = [items_of(*sides, **answer) for answer in asked.answers]
    assert [(classes(one)[-1], one.question) for one in answered] == [(m, None) for m in meanings]


def test_a_word_that_stands_for_every_pass_is_asked_about():
    data = {"judge": ["wrong"] * 10 + ["right"] * 30}
    asked = jc.report(data, judge="judge").judge_rate
    assert jc.report(data, judge="judge", **asked.answers[0]).judge_rate.value == 0.75


def test_abstain_on_both_sides_may_be_a_class():
    sides = [["correct", "incorrect", "abstain"] * 4] * 2
    answered = [items_of(*sides, **one) for one in items_of(*sides).question.answers]
    assert [(classes(one)[-1], one.question) for one in answered] == [
        ("abstain", None),
        (None, None),
    ]


def test_one_zero_among_few_scores_is_asked_about():
    asked = items_of([0, 2, 3, 4, 5, 6] + [4] * 10, [1, 2, 3, 4, 5, 6] + [4] * 10).question
    assert asked.refused == "no_answer_verdict"


def test_labels_may_share_the_judges_scale_from_zero_to_one():
    judge = [0.9, 0.4, 0.1, 0.7, 1, 0, 0.3, 0.8]
    assert items_of(judge, [1, 0.6, 0, 0.5, 1, 0, 0, 1]).human.score[1] == 0.6
    with pytest.raises(jc.InputError) as raised:
        items_of(judge, human := [1, 1, 0, 0, 1, 0, 0, 1])
    items = items_of(judge, human, **raised.value.answers[-1])
    assert (items.judge.score.tolist(), items.human.score.tolist()) == (judge, human)


def reasoned(seed, size=60):
    """Made-up verdicts with reasons full of the words that could mislead, and the truth."""
    chance = random.Random(seed)
    words = ["would pass", "does not fail", "is correct in part", "scores 3 points", "no source"]
    shapes = [
        lambda said, why: f"{said.upper()}: {why}",
        lambda said, why: f"{why}.\n\n**Final verdict:** {said}",
        lambda said, why: f"{why}. <verdict>{said}</verdict>",
        lambda said, why: json.dumps({"why": why, "verdict": said}),
    ]
    said = [chance.choice(["pass", "fail"]) for _ in range(size)]
    whys = [f"SECRET{n} {' and '.join(chance.sample(words, 2))}" for n in range(size)]
    human = [one if chance.random() < 0.8 else "pass" for one in said]
    judge = [chance.choice(shapes)(*pair) for pair in zip(said, whys, strict=True)]
    return {"judge": judge, "human": human, "plain": said, "why": whys}


@pytest.mark.parametrize("seed", range(5))
def test_reasoned_verdicts_give_the_plain_figures_and_their_reasons(seed):
    data, keywords = reasoned(seed), {"human": "human", "sampling": "random", "include_text": True}
    written = jc.report(data, judge="judge", **keywords)
    plain = jc.report(data, judge="plain", reason="why", **keywords)
    assert written.agreement == plain.agreement
    assert written.pass_rate == plain.pass_rate
    reasons = [
        [row["reason"].rstrip(".") for row in r.disagreements.listing] for r in (written, plain)
    ]
    wrong = np.flatnonzero(np.array(data["plain"]) != data["human"])
    assert reasons[0] == reasons[1] == [data["why"][at] for at in wrong]
    assert sum(form.count for form in written.rows.forms) == 60
    assert stated_values(data["judge"][:9]) == [
        said.upper() if cell.startswith(said.upper()) else said
        for cell, said in zip(data["judge"][:9], data["plain"], strict=False)
    ]


@pytest.mark.parametrize("include_text", [True, False])
def test_reasons_are_item_text(include_text):
    data = reasoned(0)
    data["judge"][0] = "SECRET that gives no verdict at all"
    keywords = {"sampling": "random", "include_text": include_text}
    found = jc.report(data, judge="judge", human="human", **keywords)
    for output in (found.to_text(), found.to_markdown(), found.to_html(), found.to_json()):
        assert "in a JSON object" in output
        assert ("SECRET" in output) == include_text
    assert ("SECRET" in found.disagreements_csv()) == include_text


def test_each_judge_has_its_own_reason_in_long_form():
    data = {
        "id": [1, 1, 2, 2],
        "name": ["oak", "elm"] * 2,
        "verdict": ["pass", "fail"] * 2,
        "why": ["oak 1", "elm 1", "oak 2", "elm 2"],
        "human": ["pass"] * 4,
    }
    roles = {"id": "id", "judge_name": "name", "judge": "verdict", "human": "human"}
    found = jc.report(data, **roles, reason="why", include_text=True)
    assert [row["reason"] for row in found.disagreements.listing] == ["elm 1", "elm 2"]


def test_the_page_shows_the_forms_and_gathers_the_unclear(tmp_path):
    rows = [f"PASS: point {n},pass" for n in range(20)] + ["FAIL: wrong,fail"] * 5
    rows += [f"I cannot rate number {n},fail" for n in range(9)]
    view = View("files", tmp_path).add("run.csv", "\n".join(["judge,human", *rows]))
    assert "<strong>PASS</strong>: before its reason ×20" in view.regions["meanings"]
    assert 'name="judge:(unclear)"' in view.regions["meanings"]
    assert view.regions["meanings"].count('name="judge:I cannot') == 3


def test_the_page_can_take_back_what_was_said_of_unclear_text(tmp_path):
    text = "judge,human\n" + "PASS,pass\n" * 30 + "The year is wrong,fail\n" * 4
    view = View("files", tmp_path).add("run.csv", text).press("It means")
    assert "88.2%" in view.html
    assert view.shows("judge:(unclear)") == ["fail"]
    view.send(name="judge:(unclear)", edits={"judge:(unclear)": [""]})
    assert "What does the text" in view.html


def test_a_draw_made_when_cells_were_read_whole_still_opens():
    record = Path(__file__).parent / "saved_v1" / "draw-of-whole-cells.json"
    items = list(DrawRecord.read(str(record)).rows)
    run = {"judge": ["pass", "fail", "pass", "FAIL: no source"] * 5}
    found = jc.report([run, record, {"item": items, "label": ["pass"] * 6}])
    assert (found.rows.labelled, found.rows.unscored) == (6, 0)


@pytest.mark.parametrize(
    ("name", "labels"), [("judge", ["A>B", "B>A", "A=B"]), ("preference", [1, 2, 0])]
)
def test_a_run_is_read_in_the_classes_of_a_record_of_whole_cells(tmp_path, name, labels):
    labelled = {name: labels * 40, "human": labels * 40}
    then = jc.report(labelled, judge=name, human="human", sampling="random", confirm="whole_cells")
    (record := tmp_path / "record.json").write_text(then.record_json())
    gated = jc.gate([{name: labels * 50}, record], judge=name, min_kappa=0.5)
    assert gated.to_dict()["outcome"] == "pass"


def test_counted_rows_are_read_as_the_items_that_they_stand_for():
    data = {"judge": ["4/5", "2/5", "7/10", "9/10"], "n": [60, 30, 1, 1]}
    found = jc.report(data, judge="judge", count="n", pass_from=4)
    assert (found.judge_rate.value, found.rows.unscored) == (pytest.approx(2 / 3), 2)
