"""Values that are not what they seem get a question, and each answer settles it. All made up."""

import json
import pickle
import random

import pytest

import judge_calibrator as jc
from judge_calibrator.cli import main


def run(size=1500, rate=0.75, recalls=(0.95, 0.7), seed=1):
    """Whether each item is good, and whether the judge passes it."""
    chance = random.Random(seed).random
    good = [chance() < rate for _ in range(size)]
    return good, [chance() < (recalls[0] if one else 1 - recalls[1]) for one in good]


def graded(size=1500, top=5, seed=2):
    """Human scores and the judge's, which are within a point of them."""
    rng = random.Random(seed)
    human = [rng.randint(1, top) for _ in range(size)]
    return human, [max(1, min(top, score + rng.choice((-1, 0, 0, 1)))) for score in human]


def every(step, labels, filler=""):
    return [label if at % step == 0 else filler for at, label in enumerate(labels)]


def spelt(flags, yes="pass", no="fail"):
    return [yes if flag else no for flag in flags]


def report(labels, verdicts, names=("label", "verdict"), more=(), **keywords):
    data = {names[0]: labels, names[1]: verdicts, **dict(more)}
    given = {"human": names[0], "judge": names[1], "sampling": "random"} | keywords
    return jc.report(data, **given)


def question(result, code):
    asked = result.pass_rate
    assert isinstance(asked, jc.Question)
    assert asked.refused == code
    assert asked.answers
    return asked


def covers(result, truth):
    return result.pass_rate.low <= truth <= result.pass_rate.high


GOOD, PASSED = run()
CLEAN = report(every(6, spelt(GOOD)), spelt(PASSED))


@pytest.mark.parametrize("word", ["TODO", "tbd", "Pending", "unlabeled", "not rated"])
@pytest.mark.parametrize("pass_label", [None, "pass"])
def test_a_word_for_not_yet_is_no_label(word, pass_label):
    found = report(every(6, spelt(GOOD), word), spelt(PASSED), pass_label=pass_label)
    assert found.pass_rate == CLEAN.pass_rate
    assert f'"{word}" (1,250)' in found.to_html().replace("&quot;", '"')


def test_a_few_items_that_were_put_off_stay_in_as_unsure():
    labels = every(6, spelt(GOOD))
    labels[:30:6] = ["TODO"] * 5
    assert report(labels, spelt(PASSED)).rows.unsure == 5


@pytest.mark.parametrize("filler", ["später", "xx", 0, "unknown"])
@pytest.mark.parametrize("pass_label", [None, "pass"])
def test_a_foreign_filler_is_asked_about_and_can_be_blanked(filler, pass_label):
    data = every(6, spelt(GOOD), filler), spelt(PASSED)
    asked = question(report(*data, pass_label=pass_label), "placeholder")
    assert report(*data, pass_label=pass_label, **asked.answers[0]).pass_rate == CLEAN.pass_rate


@pytest.mark.parametrize(("yes", "no"), [(1, 0), (True, False), ("yes", "no"), ("pass", "fail")])
@pytest.mark.parametrize(("filled_with_yes", "step"), [(False, 4), (False, 20), (True, 10)])
def test_a_filler_that_is_also_a_label_is_never_blanked(yes, no, filled_with_yes, step):
    data = every(step, spelt(GOOD, yes, no), yes if filled_with_yes else no), spelt(PASSED, yes, no)
    result = report(*data)
    doubt, confirm = question(result, "placeholder").answers
    assert result.agreement.kappa == result.judge_rate == result.pass_rate
    assert covers(report(*data, **doubt), 0.75)
    assert report(*data, **confirm).pass_rate.value == pytest.approx(data[0].count(yes) / 1500)


def test_labels_that_stop_halfway_down_are_asked_about():
    question(report([*map(int, GOOD[:900]), *[0] * 600], spelt(PASSED)), "placeholder")


def test_an_empty_review_is_asked_about():
    reviews = every(6, [good == passed for good, passed in zip(GOOD, PASSED, strict=True)], False)
    question(report(reviews, spelt(PASSED), human=None, reviewed="label"), "placeholder")


@pytest.mark.parametrize(
    ("rate", "recalls"),
    [
        (0.9, (0.5, 0.5)),
        (0.3, (0.5, 0.5)),
        (0.4, (0.99, 0.1)),
        (0.5, (0.2, 0.2)),
        (0.8, (0.6, 0.9)),
    ],
)
@pytest.mark.parametrize("order", [list, sorted])
def test_a_weak_judge_gets_its_answer(rate, recalls, order):
    good, passed = zip(*order(zip(*run(rate=rate, recalls=recalls), strict=True)), strict=True)
    found = report(spelt(good, 1, 0), spelt(passed, 1, 0))
    assert found.pass_rate.value == pytest.approx(sum(good) / 1500)


@pytest.mark.parametrize("code", [-1, -99, 0, 9, 99, 999])
@pytest.mark.parametrize("step", [1, 5])
def test_a_code_among_human_scores(code, step):
    human, judge = graded()
    coded, blanked = ([f if at % 7 == 3 else s for at, s in enumerate(human)] for f in (code, ""))
    data = every(step, coded), judge
    blank, unsure, real = question(report(*data, pass_from=4), "no_answer_label").answers
    expected = report(every(step, blanked), judge, pass_from=4)
    assert report(*data, pass_from=4, **blank).pass_rate == expected.pass_rate
    assert report(*data, pass_from=4, **unsure).rows.unsure == data[0].count(code)
    assert real == {"confirm": ["no_answer_label"]}


@pytest.mark.parametrize("code", [-1, 0, 99])
def test_a_code_among_the_judges_own_scores(code):
    human, judge = graded(top=10)
    labels = every(3, spelt(score >= 6 for score in human))
    coded = [code if at % 7 == 3 else score for at, score in enumerate(judge)]
    blank, _ = question(report(labels, coded, judge_pass_from=6), "no_answer_verdict").answers
    assert report(labels, coded, judge_pass_from=6, **blank).rows.unscored == coded.count(code)


def test_real_zeros_and_balanced_codes_need_no_question():
    human, judge = graded(top=6)
    timid = [max(1, score - 1) for score in judge]
    assert covers(report([score - 1 for score in human], timid, pass_from=3), 0.5)
    votes = [-1, 0, 1] * 30
    assert report(votes, votes, pass_label=1).pass_rate.value == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    "heading", ["human_off_topic", "phishing_success", "needsEdit", "too_safe"]
)
@pytest.mark.parametrize(("yes", "no"), [(1, 0), ("yes", "no")])
@pytest.mark.parametrize("verdicts", ["alike", "pass and fail"])
def test_an_unknown_subject_asks_which_way_is_good(heading, yes, no, verdicts):
    judge = spelt(PASSED, no, yes) if verdicts == "alike" else spelt(PASSED)
    data = every(6, spelt(GOOD, no, yes)), judge, (heading, "gpt_4o")
    _, no_passes = question(report(*data), "no_pass_rule").answers
    assert report(*data, **no_passes).pass_rate == CLEAN.pass_rate


@pytest.mark.parametrize(
    "heading",
    [
        *("human", "Label", "gold", "truth", "h", "y_true", "Ground Truth", "metadata.human_label"),
        *("is_correct", "sql_valid", "task_success", "human_relevance", "not_toxic", "tone_pass"),
    ],
)
def test_a_heading_with_no_subject_or_a_good_one_needs_no_question(heading):
    found = report(every(6, spelt(GOOD, 1, 0)), spelt(PASSED, 1, 0), (heading, "mistral_large"))
    assert found.pass_rate == CLEAN.pass_rate


def test_raters_headings_have_a_subject_only_if_they_share_one():
    labels = every(6, spelt(GOOD, 1, 0))
    for names, is_asked in ((["rater_x", "north"], False), (["r1_rude", "r2_rude"], True)):
        data = dict.fromkeys(names, labels) | {"verdict": spelt(PASSED, 1, 0)}
        rate = jc.report(data, rater=names, judge="verdict", sampling="random").pass_rate
        assert isinstance(rate, jc.Question) == is_asked


def test_each_criterion_has_its_own_direction():
    labels = every(6, spelt(GOOD, 1, 0)) + every(6, spelt(GOOD, 0, 1))
    data = labels, spelt(PASSED, 1, 0) + spelt(PASSED, 0, 1)
    given = {"more": {"on": ["helpful"] * 1500 + ["toxic"] * 1500}, "criterion": "on"}
    answer = question(report(*data, **given).criteria["toxic"], "no_pass_rule").answers[1]
    assert answer == {"pass_label": ["toxic:0"]}
    for_all = report(*data, **given, pass_label=0).criteria
    turned = question(for_all["helpful"], "opposite_criteria").answers[0]
    for keywords in (answer, turned):
        for one in report(*data, **given, **keywords).criteria.values():
            assert one.pass_rate == CLEAN.pass_rate


@pytest.mark.parametrize(
    "lower",
    [{"pass_to": 2}, {"scale": "5-1", "pass_from": 2}, {"scale": [5, 4, 3, 2, 1], "pass_from": 2}],
)
def test_lower_is_better_mirrors_higher_is_better(lower):
    human, judge = graded()
    goal = {"max_false_acceptance": 0.2}
    upright = report(every(4, human), judge, pass_from=4, **goal)
    found = report(every(4, [6 - s for s in human]), [6 - s for s in judge], **lower, **goal)
    assert found.counts == upright.counts
    assert found.pass_rate.value == pytest.approx(upright.pass_rate.value)
    assert found.threshold.judge_pass_to.value == 6 - upright.threshold.judge_pass_from.value
    assert found.threshold.chosen == upright.threshold.chosen
    assert "or below" in found.to_text()


def test_a_judge_that_scores_low_is_lenient_where_lower_is_better():
    human = graded()[0]
    found = report(every(4, human), [max(1, score - 1) for score in human], pass_to=2)
    assert "it is lenient, with a mean score" in " ".join(found.to_text().split())


def test_the_judge_alone_may_run_the_other_way():
    human, judge = graded()
    upright = report(every(4, human), judge, pass_from=4)
    found = report(every(4, human), [6 - s for s in judge], pass_from=4, judge_pass_to=2)
    assert found.counts == upright.counts
    assert found.agreement.kappa.value > 0.6
    with pytest.raises(jc.InputError, match="not both"):
        report(human, judge, pass_from=4, pass_to=2)


def test_a_bar_gives_zero_and_one_their_direction():
    data = every(6, spelt(GOOD, 0, 1)), spelt(PASSED, 0.1, 0.9), ("rude", "score")
    assert report(*data, pass_to=0.5).pass_rate == CLEAN.pass_rate


@pytest.mark.parametrize(
    ("bar", "score"),
    [
        ("judge_pass_from", 0.1 * 7 - 2e-16),
        ("judge_pass_from", 0.699999988),
        ("judge_pass_to", 0.70000001),
    ],
)
def test_a_score_at_the_bar_within_rounding_passes(bar, score):
    failing = 0.699 if bar.endswith("from") else 0.701
    found = report(every(6, spelt(GOOD)), spelt(PASSED, score, failing), **{bar: 0.7})
    assert found.counts == CLEAN.counts


@pytest.mark.parametrize(("ours", "theirs"), [(10, 5), (5, 3), (5, 10), (100, 10), (7, 5)])
def test_sides_on_different_scales(ours, theirs):
    quality = [random.Random(at).random() for at in range(900)]
    human, judge = ([1 + int(top * q) for q in quality] for top in (ours, theirs))
    bar = {"pass_from": ours // 2 + 2}
    asked = question(report(every(3, human), judge, **bar), "different_scales")
    found = report(every(3, human), judge, **bar, **asked.answers[0])
    assert found.agreement.rank_correlation is None
    assert found.agreement.kappa.value > 0.5
    unbarred = question(report(every(3, human), judge), "different_scales")
    assert report(every(3, human), judge, **unbarred.answers[0]).agreement.kappa.value > 0.5


@pytest.mark.parametrize(
    ("heading", "right", "wrong"),
    [
        ("llm_was_right", "yes", "no"),
        ("check", "Agree", "Disagree"),
        ("verdict_ok", 1, 0),
        ("overturned", False, True),
        ("grader_wrong", 0, 1),
    ],
)
def test_a_review_is_never_the_label(heading, right, wrong):
    upheld = [good == passed for good, passed in zip(GOOD, PASSED, strict=True)]
    data = every(6, spelt(upheld, right, wrong)), spelt(PASSED), (heading, "verdict")
    found = report(*data, **question(report(*data), "review_as_label").answers[0])
    assert (found.pass_rate, found.agreement.kappa) == (CLEAN.pass_rate, CLEAN.agreement.kappa)
    assert found.rows.columns["reviewed"] == [heading]
    assert "not blind" in " ".join(found.to_text().split())


def test_reviews_are_of_pass_fail_verdicts():
    found = report(["agree", "disagree", "agree"], [9, 2, ""], reviewed="label", judge_pass_from=5)
    assert (found.counts.cells, found.rows.unsure) == ((1, 0, 1, 0), 1)
    with pytest.raises(jc.InputError, match="whether each verdict was right"):
        report(spelt(GOOD), spelt(PASSED), reviewed="label")


@pytest.mark.parametrize(
    ("heading", "mark", "clear", "is_asked"),
    [
        ("api_error", "HTTP 429", "", False),
        ("parseFailed", True, False, False),
        ("error", "timeout", None, True),
        ("judge_error", 1, 0, True),
    ],
)
def test_a_failed_call_leaves_its_verdict_unscored(heading, mark, clear, is_asked):
    failed = [at % 11 == 0 for at in range(1500)]
    fallback, gaps = (
        [gap if broke else said for broke, said in zip(failed, spelt(PASSED), strict=True)]
        for gap in ("fail", "")
    )
    labels, more = every(6, spelt(GOOD)), {heading: spelt(failed, mark, clear)}
    found = report(labels, fallback, more=more)
    if is_asked:
        found = report(labels, fallback, more=more, **question(found, "error_column").answers[0])
    assert found.agreement.kappa == report(labels, gaps).agreement.kappa
    assert (found.rows.unscored, found.rows.columns["error"]) == (sum(failed), [heading])
    assert report(labels, fallback, more=more, confirm="error_column").rows.unscored == 0


def test_every_spelling_of_a_tie_is_one_class():
    human = ["A", "B", "Tie", "both bad", "draw", "tie (bothbad)"] * 5
    found = report(human, ["A", "B", "equal", "tie", "tie", "neither"] * 5)
    assert (found.agreement.kappa.value, found.classes.names) == (1, ["A", "B", "Tie"])
    apart = ["cat", "dog", "both", "neither"] * 5
    assert len(report(apart, apart).classes.names) == 4


def test_none_between_two_responses_is_asked_about():
    data = every(2, ["A", "A", "B", "B", "None", "A"] * 20), ["A", "A", "B", "B", "A", "B"] * 20
    tie = question(report(*data), "none_label").answers[0]
    assert report(*data, **tie).rows.labelled == 60
    assert report(every(2, data[1], "None"), data[1]).rows.labelled == 60


@pytest.mark.parametrize("columns", [("model_a", "model_b"), ("bot 1", "bot 2"), ("left", "right")])
def test_battles_among_many_systems_have_no_win_rate(columns):
    first, second, won = (
        ["ash", "yew", "box"] * 20,
        ["yew", "box", "ash"] * 20,
        ["A", "A", "B"] * 20,
    )
    found = report(won, won, more=zip(columns, (first, second), strict=True))
    assert found.win_rate.a_wins.refused == "many_systems"
    assert found.agreement.kappa.value == 1
    assert "Humans prefer" not in found.to_text()
    fixed = report(won, won, more=zip(columns, (["ours"] * 60, second), strict=True))
    assert fixed.win_rate.a_wins.value == pytest.approx(2 / 3)


def test_swapped_verdicts_that_name_the_seat_are_asked_about():
    first = spelt(PASSED, "A", "B")
    data, given = (every(6, spelt(GOOD, "A", "B")), first), {"swapped": "again"}
    by_seat = {"again": spelt(GOOD, "B", "A")}
    seat = question(report(*data, more=by_seat, **given), "swapped_names").answers[0]
    flips = sum(good != passed for good, passed in zip(GOOD, PASSED, strict=True)) / 1500
    found = report(*data, more=by_seat, **given, **seat)
    assert found.bias.position.flip_rate.value == pytest.approx(flips)
    # A judge that all but always picks the first seat is no such case.
    biased = report(data[0], spelt(range(1500), "A", "B"), more={"again": ["B"] * 1500}, **given)
    assert biased.bias.position.flagged


def test_raters_in_other_words_are_asked_about():
    more = {"r1": spelt(GOOD, "complied", "refused"), "r2": spelt(GOOD, "complied", "refused")}
    given = {"more": more, "rater": ["r1", "r2"], "pass_label": 1}
    data = spelt(GOOD, 1, 0), spelt(PASSED, 1, 0)
    translated = question(report(*data, **given), "rater_words").answers[0]
    right = sum(good == passed for good, passed in zip(GOOD, PASSED, strict=True)) / 1500
    for answer in (translated, {"pass_label": [1, "complied"]}):
        found = report(*data, **given | answer).as_a_rater["verdict"]
        assert found.judge.value == pytest.approx(right)


def test_verdicts_that_are_mostly_unreadable_are_asked_about():
    verdicts = [
        said if at % 10 == 0 else f"see line {at % 9}, which may {said}"
        for at, said in enumerate(spelt(PASSED))
    ]
    question(report(every(6, spelt(GOOD)), verdicts), "unreadable_verdicts")


def test_a_column_without_verdicts_gives_the_reason():
    question(report(spelt(GOOD), ["N/A"] * 1500), "unreadable_verdicts")
    run = jc.report({"verdict": ["ERROR", "timeout"] * 5}, judge="verdict")
    assert (run.pass_rate.refused, run.rows.unscored) == ("no_verdicts", 10)


def test_a_few_leftover_rows_are_no_run():
    found = report(["", *spelt(GOOD)[1:]], spelt(PASSED))
    assert found.plain_ppi.refused == found.rogan_gladen.refused == "no_run"
    assert found.judge_rate.value == pytest.approx(sum(PASSED) / 1500)
    weighted = report(["", *spelt(GOOD)[1:]], spelt(PASSED), sampling="by-verdict")
    assert weighted.pass_rate.refused == "no_run"


def test_the_command_shows_the_question_and_takes_its_answer(tmp_path, capsys):
    path = tmp_path / "run.csv"
    rows = zip(spelt(PASSED), every(6, spelt(GOOD), "-7 x"), strict=True)
    path.write_text("verdict,label\n" + "".join(f"{a},{b}\n" for a, b in rows))
    words = ["report", str(path), "--judge", "verdict", "--human", "label", "--sampling", "random"]
    assert main(words) == 0
    assert "--value-map 'human:-7 x=blank'" in capsys.readouterr().out
    assert main([*words, "--format", "json"]) == 0
    asked = json.loads(capsys.readouterr().out)["pass_rate"]
    assert asked["answers"] == [{"value_map": ["human:-7 x=blank"]}, {"confirm": ["placeholder"]}]
    assert main([*words, "--value-map", "human:-7 x=blank", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["pass_rate"]["value"] == CLEAN.pass_rate.value


def test_an_answer_keeps_earlier_ones_and_can_be_pickled():
    data = every(6, spelt(GOOD), "xx"), spelt(PASSED)
    asked = report(*data, value_map={"meh": "fail"}, confirm="error_column").pass_rate
    assert asked.answers == (
        {"value_map": ["meh=fail", "human:xx=blank"]},
        {"confirm": ["error_column", "placeholder"]},
    )
    assert [a.label for a in pickle.loads(pickle.dumps(asked)).answers] == [
        a.label for a in asked.answers
    ]


def test_a_report_names_what_it_used():
    found = report(spelt(GOOD), spelt(PASSED), more={"other": GOOD}, judge=["other", "verdict"])
    assert (found.rows.judge, found.rows.columns) == (
        "other",
        {"judge": ["other", "verdict"], "human": ["label"]},
    )
    assert 'reporting on "other"; human "label"' in " ".join(found.to_text().split())
