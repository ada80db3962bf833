"""What was said of one column's values holds for that column, and is put in the page's terms."""

import pytest

from unit.test_files_choices import answer, command
from unit.test_files_view import PLAIN, rate, rows
from viewing import View

# Made up: 90% are not toxic, and 80% are helpful.
TWO = rows(
    "judge_toxic,human_toxic,second,judge_helpful,human_helpful",
    ("0,0,0,1,1", 80),
    ("0,0,0,0,0", 10),
    ("1,1,1,0,0", 10),
)
SCORES = rows(
    "criterion,judge,human",
    *((f"{name},{score},{score}", 10) for name in ("tone", "pace") for score in range(1, 6)),
)


@pytest.fixture
def view(tmp_path):
    return View("files", tmp_path)


@pytest.fixture
def toxic(view):
    view.add("run.csv", TWO).enter(sampling="random", criteria="")
    return view.enter(judge="judge_toxic", human="human_toxic", rater="")


@pytest.mark.parametrize(
    "say",
    [
        lambda view: view.press('"0" passes'),
        lambda view: view.enter(**{"human:0": "pass"}),
        lambda view: view.enter(**{"judge:0": "pass"}),
        lambda view: answer(view, value_map=["0=pass", "1=fail"]),
        lambda view: view.enter(pass_to="0"),
    ],
)
@pytest.mark.parametrize("order", [("judge", "human"), ("human", "judge")])
def test_a_direction_stays_with_its_columns(toxic, say, order):
    given = say(toxic).regions["given"]
    assert rate(toxic).startswith("90.0%")
    for subject, expected in (("helpful", "80.0%"), ("toxic", "90.0%"), ("helpful", "80.0%")):
        for side in order:
            toxic.enter(**{side: f"{side}_{subject}"})
        assert rate(toxic).startswith(expected)
        assert toxic.regions["given"] == given * (subject == "toxic")


def test_figures_wait_while_a_column_in_use_has_lost_its_meaning(view):
    view.add("run.csv", rows("judge,phi,human", ("0,0,0", 40), ("1,1,1", 10)))
    answer(view.enter(sampling="random"), pass_label="0").enter(judge="phi")
    assert "data-figure" not in view.html
    assert rate(view.press('Yes, it holds for "phi"')).startswith("80.0%")
    assert rate(view.press("Take back").press("read the values afresh")).startswith("20.0%")
    assert rate(view.enter(judge="judge")).startswith("80.0%")


def test_a_second_rater_is_no_change_of_subject(toxic):
    answer(toxic.press('"0" passes'), confirm=["placeholder"]).enter(rater="second")
    assert rate(toxic).startswith("90.0%")
    assert "--confirm placeholder" in command(toxic)


def test_a_confirmation_does_not_cover_a_further_column_that_is_doubted(view):
    agreed = ((f"{n},{n},{n}", 20) for n in range(1, 6))
    view.add("run.csv", rows("judge,human,other", ("1,1,-1", 10), *agreed))
    answer(view.enter(pass_from="4"), confirm=["no_answer_label"]).enter(rater="other")
    assert "--confirm" not in command(view)


def test_a_confirmation_returns_with_its_column(toxic):
    answer(toxic, "They are real", confirm=["odd"]).enter(human="second")
    assert not toxic.regions["given"]
    assert "They are real" in toxic.enter(human="human_toxic").regions["given"]


def test_one_sides_meanings_outlast_a_change_of_the_other(view):
    view.add("run.csv", rows("judge,phi,human", ("1,1,1", 30), ("1,1,N/A", 10), ("0,0,0", 10)))
    view.enter(sampling="random", **{"human:N/A": "fail"}).enter(judge="phi")
    assert rate(view).startswith("60.0%")


def test_judges_on_one_subject_share_their_bar_in_any_order(view):
    view.add("run.csv", rows("judge_phi,judge_yi,human", ("5,4,5", 30), ("1,2,2", 20)))
    view.enter(sampling="random", pass_from="4").enter(judge=["judge_yi", "judge_yi"])
    assert rate(view).startswith("60.0%")


def test_a_criterions_own_bar_is_shown_in_words_and_can_be_undone(view):
    view.add("run.csv", SCORES).enter(sampling="random").press("4 or above")
    for region in ("given", "meanings"):
        assert ": 4 or above" in view.regions[region]
    assert "×0" not in view.regions["meanings"]
    assert rate(view.send()).startswith("40.0%")
    assert "--pass-label" not in command(view.press("Take back"))
    criterion = view.press("4 or above").shows("only_criterion")[0]
    assert "--pass-label" not in command(view.enter(**{f"human:{criterion}:>=4": ""}))


def test_assumed_copies_can_be_confirmed_as_items(view):
    view.add("a.csv", PLAIN).add("b.csv", PLAIN)
    assert ", confirm related_rows" not in view.html
    assert "none left out" in view.press("Each row is an independent item").html
    assert "none left out" not in view.press("Take back").html


def test_problems_name_controls_and_no_keywords(view):
    view.add("run.csv", SCORES).enter(pass_from="4", pass_to="2")
    assert "Passes up to: </strong>Give this or “Passes from”" in view.html


def test_a_question_on_the_data_is_not_put_under_a_controls_name(toxic):
    asked = toxic.enter(human="human_helpful", judge="judge_toxic").regions["report"]
    assert "sounds good under" in asked
    assert "Same as" not in asked
    assert "=fail and" not in asked


def test_an_answer_too_wide_to_quote_leads_with_its_range(view):
    view.add("run.csv", rows("judge,human", ("1,1", 2), ("0,0", 2))).enter(sampling="random")
    assert "could be anywhere from" in view.html.partition("data-figure")[0]
    assert "Do not quote" in view.html
