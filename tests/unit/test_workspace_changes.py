"""Choices stand as files and labels come and go, and apply only to what they were said of."""

import json
import re
import tomllib

import pytest

import judge_calibrator as jc
from judge_calibrator.errors import InputError
from reading import workbook
from unit.test_files_view import rate
from unit.test_label_view import download
from unit.test_workspace import TYPED, planned, saved
from viewing import View

# Made up. Every third item has a label.
GOOD = [n % 4 > 0 for n in range(300)]
SCORES = [(4 + n % 2) if good != (n % 11 == 0) else 1 + n % 7 % 3 for n, good in enumerate(GOOD)]
COLUMNS = {
    "id": [f"r{n}" for n in range(300)],
    "response": [f"secret {'good' if good else 'bad'} {n}" for n, good in enumerate(GOOD)],
    "judge_a": ["pass" if good != (n % 7 == 0) else "fail" for n, good in enumerate(GOOD)],
    "judge_score": SCORES,
}


def table(*names, human=None, **more):
    columns = {name: COLUMNS[name] for name in names or COLUMNS} | more
    if human:
        columns["human"] = [human[good] if n % 3 == 0 else "" for n, good in enumerate(GOOD)]
    lines = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


PASS_FAIL = ("fail", "pass")
LABELS = table("id", human=PASS_FAIL)
BY_SCORE = {"judge": "judge_score", "judge_pass_from": "4"}


@pytest.fixture
def view(tmp_path):
    return View("files", tmp_path)


def remove(view, name):
    return view.send("remove", next(path for path, own in view.files.items() if own == name))


def judged_by(view):
    return view.shows("judge") + view.shows("judge_pass_from")


def label_all(view, count=40):
    view.send("start")
    for _ in range(count):
        view.label("pass" if "secret good" in view.html else "fail")
    return view


def drawn(view, **batch):
    return view.go("label").enter(size="40", seed="1", **batch).send("draw")


def test_the_judge_stands_as_labels_come_and_go(view, tmp_path):
    view.add("j.csv", table()).enter(**BY_SCORE).add("hu.csv", LABELS).enter(sampling="random")
    (tmp_path / "all.csv").write_text(table(human=PASS_FAIL))
    columns = BY_SCORE | {"human": "human", "text": "response"}
    expected = jc.report(tmp_path / "all.csv", sampling="random", **columns)
    assert rate(view).startswith(f"{expected.pass_rate.value:.1%}")
    before = rate(view)
    assert judged_by(remove(view, "hu.csv")) == ["judge_score", "4"]
    assert rate(view.add("hu.csv", LABELS)) == before
    remove(view, "hu.csv").enter(judge_pass_from="3").add("hu.csv", LABELS)
    assert judged_by(view) + view.shows("sampling") == ["judge_score", "3", "random"]
    assert (
        remove(view, "hu.csv").add("other.csv", table("id", human=(0, 1))).shows("sampling") == []
    )


def test_a_proposed_judge_stands_once_it_has_a_bar(view):
    view.add("j.csv", table("id", "judge_score", "judge_a")).enter(judge_pass_from="4")
    assert judged_by(view.add("hu.csv", LABELS)) == ["judge_score", "4"]


def test_what_was_said_of_labels_goes_and_returns_with_them(view):
    safe = table("id", human=("unsafe", "safe"))
    view.add("j.csv", table("id", "judge_a")).add("hu.csv", safe).enter(sampling="random")
    before = rate(view.press('"safe" passes'))
    assert "settle first" not in remove(view, "hu.csv").html
    assert rate(view.add("hu.csv", safe)) == before


def test_a_word_that_passes_for_the_judge_is_not_applied_to_new_labels_unasked(view):
    words = [("red", "blue")[good] for good in GOOD]
    view.add("j.csv", table("id", judge=words)).enter(**{"judge:blue": "pass"})
    assert "Does it hold for" in view.add("hu.csv", table("id", human=("blue", "red"))).html


@pytest.mark.parametrize("allocate", ["uniform", "verdict"])
def test_choices_saved_after_labelling_serve_the_next_run(view, tmp_path, allocate):
    label_all(drawn(view.add("run.csv", table()).enter(**BY_SCORE), allocate=allocate))
    text = saved(view.go("files"))
    assert not tomllib.loads(text).keys() & {"human", "rater", "stratum", "sampling"}
    later = View("files", tmp_path).add("s.toml", text).add("next.csv", table())
    assert "corrected by 40 labels" in label_all(drawn(later)).html
    assert judged_by(later.go("files"))[0] == "judge_score"


@pytest.mark.parametrize("name", ["files", "label"])
def test_a_saved_column_that_the_file_lacks_is_no_dead_end(view, name):
    text = 'judge = "judge_a"\nhuman = "gone"\nstratum = "lost"\nsampling = "stratified"'
    view.go(name).add("s.toml", text).add("run.csv", table())
    assert "settle first" not in view.press("Go on without").press("Go on without").html


@pytest.mark.parametrize(
    ("human", "answer"), [(("unsafe", "safe"), '"safe" passes'), ((2, 5), "4 or above")]
)
def test_what_was_said_of_the_labels_does_not_block_a_draw(view, tmp_path, human, answer):
    run, settings = tmp_path / "run.csv", tmp_path / "s.toml"
    run.write_text(table("id", "response", "judge_a", human=human))
    view.add("run.csv", run.read_text()).enter(sampling="random")
    if answer == "4 or above":
        view.enter(scale="1-5", pass_from="4")
    else:
        view.press(answer)
    before = rate(view)
    settings.write_text(saved(view))
    expected = jc.sample(run, settings=settings, size=40, seed=1).record_json()
    assert download(drawn(view), "draw.json") == expected
    assert "corrected by 40 labels" in label_all(view).html
    assert rate(view.go("files").press("Leave out")) == before
    with pytest.raises(InputError, match="not among the labels"):
        jc.sample(run, settings=settings, pass_label="sfae")


def test_with_a_bar_on_the_judge_alone_raters_say_pass_or_fail(view):
    drawn(view.add("run.csv", table(human=PASS_FAIL)).enter(**BY_SCORE))
    released = json.loads(view.stored)
    assert "corrected by 40 labels" in label_all(view).html
    del released["record"]["pass_fail"]
    view.stored = json.dumps(released)
    keys = [text.strip() for text, action, _ in view.send("start").buttons() if action == "label"]
    assert keys == [*"12345", "unsure"]


def test_a_change_in_mid_batch_outlasts_it(view):
    drawn(view.add("run.csv", table()).enter(**BY_SCORE)).go("files").enter(judge_pass_from="3")
    assert judged_by(label_all(view.go("label")).go("files")) == ["judge_score", "3"]
    drawn(view).go("files").enter(judge="judge_a")
    assert judged_by(label_all(view.go("label")).go("files")) == ["judge_a"]
    assert "corrected by 80 labels" in view.html


def test_a_draw_by_verdict_is_planned_from(view):
    view.add("run.csv", table("id", "response", "judge_a")).enter(text=[])
    label_all(drawn(view, allocate="verdict"))
    counts = json.loads(view.go("files").send("export", "json").effects[-1]["text"])["counts"]
    expected = jc.plan(**counts, sampling="by-verdict", margin=0.06, confirm="percent_or_count")
    assert planned(view.go("plan").enter(margin="6")) == expected.labels
    assert f"size={expected.labels - 40}" in view.html


def test_the_made_up_file_has_a_plan(view):
    assert planned(view.send("sample").go("plan")) > 0
    assert "builds on the report" in view.html


def test_the_address_names_the_data_that_a_plan_is_from(view):
    view.go("counts").enter(**TYPED).go("files").add("run.csv", table(human=PASS_FAIL))
    assert view.enter(sampling="random").go("plan").linked["start.start"] == "files"
    view.go("counts").go("plan").enter(start="counts")
    # A draw in the page cannot add to labels that were only counted.
    assert re.search(r"size=(\d+)", view.html)[1] == str(planned(view))
    assert "From the report" in view.go("files").go("plan").html
    assert "From your counts" in remove(view.go("files"), "run.csv").go("plan").html


def test_the_gate_offers_the_names_in_the_data(view, tmp_path):
    more = {"system": ["old", "new"] * 150, "topic": ["a;b"] * 150 + ["c"] * 150}
    view.add("run.csv", table("judge_a", human=PASS_FAIL, **more)).enter(sampling="random")
    view.press("Release").enter(policy="max_regression = 0.5\nmin_class_agreement = 0.1")
    picks = {"baseline": "old", "trusted_class": "fail", "critical_slice": "topic=a;b"}
    for name, value in picks.items():
        assert f'value="{value}"' in view.regions[f"option-rule-{name}"]
    view.enter(
        **{f"rule-{name}": value for name, value in picks.items()}, **{"rule-min_kappa": "0"}
    )
    assert 'data-figure="gate"' in view.html
    assert tomllib.loads(saved(view))["policy"]["critical_slice"] == ["topic=a;b"]
    alone = View("files", tmp_path).add("r.json", view.send("save-record").effects[0]["text"])
    assert all(f'value="{value}"' in alone.html for value in picks.values())


def test_saved_choices_stay_open_for_the_next_file(view):
    view.add("s.toml", 'judge = "judge_score"\njudge_pass_from = 4').add("a.csv", table())
    assert judged_by(remove(view, "a.csv").add("b.csv", table())) == ["judge_score", "4"]


OUT_OF_TEN = [2 * score for score in SCORES]


@pytest.mark.parametrize("is_alone", [False, True])
@pytest.mark.parametrize(("answer", "bar"), [("Yes, they hold", ["4"]), ("No, read", [])])
def test_a_bar_is_not_applied_to_another_scale_unasked(view, is_alone, answer, bar):
    view.add("a.csv", table("judge_score", human=PASS_FAIL)).enter(judge_pass_from="4")
    view.add("same.csv", table("judge_score", human=("FAIL", "PASS")))
    assert "Do they hold" not in view.html
    remove(view, "same.csv").add("b.csv", table("judge_score", judge_score=OUT_OF_TEN))
    if is_alone:
        remove(view, "a.csv")
    assert "Do they hold" in view.html
    assert "data-figure" not in view.html
    assert view.press(answer).shows("judge_pass_from") == bar
    assert (
        "Do they hold" not in view.add("c.csv", table("judge_score", judge_score=OUT_OF_TEN)).html
    )


def test_what_was_said_of_a_judge_is_asked_of_the_file_that_replaces_it(view):
    first = table("id", "judge_score")
    view.add("j.csv", first).add("hu.csv", LABELS)
    before = rate(view.enter(judge_pass_from="4", judge_version="v1", sampling="random"))
    remove(view, "j.csv").add("next.csv", table("id", judge_toxicity=[6 - s for s in SCORES]))
    assert "Do they hold" in view.html
    assert view.shows("judge_version") == []
    assert rate(remove(view, "next.csv").add("j.csv", first)) == before
    assert view.shows("judge_version") == ["v1"]


@pytest.mark.parametrize("order", [1, -1])
def test_choices_wait_for_the_rest_of_a_draw_whose_record_says_how_to_read_it(tmp_path, order):
    run = table(kind=["a", "b"] * 150)
    made = label_all(drawn(View("files", tmp_path).add("run.csv", run).enter(**BY_SCORE)))
    view = View("files", tmp_path).add("run.csv", run).enter(judge="judge_a", slice="kind")
    for name in ("draw.json", "labels.csv")[::order]:
        view.add(name, download(made, name))
    assert judged_by(view) + view.shows("slice") == ["judge_score", "4.0", "kind"]
    assert rate(view) == rate(made.go("files").enter(slice="kind"))


def test_what_was_said_of_one_sheet_s_labels_is_not_applied_to_the_next(view):
    cells = {"A1": "id", "B1": "human", "A2": "r0", "B2": "no", "A3": "r1", "B3": "yes"}
    view.add("j.csv", table("id", "judge_a")).add("b.xlsx", workbook({"A": cells, "B": cells}))
    view.enter(sheet="A").enter(sampling="random", **{"human:no": "pass", "human:yes": "fail"})
    assert view.enter(sheet="B").shows("sampling") + view.shows("human:no") == []
    assert view.enter(sheet="A").shows("sampling") + view.shows("human:no") == ["random", "pass"]
