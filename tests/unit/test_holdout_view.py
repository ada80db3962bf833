import json
import re

import pytest

from holding_out import ROLES, as_csv, errors, ids, named_in, report, revised, run
from viewing import View

ROWS, FULL = run(labelled=120), run(labelled=1200)
MADE = report(ROWS, make_split=True)
DEVELOPMENT, WRONG = ids(MADE.study.development), errors(ROWS)


def opened_on(folder, rows=ROWS, *more):
    view = View("files", folder).add("run.csv", as_csv(rows)).enter(**ROLES)
    for name, text in more:
        view.add(name, text)
    return view.send("tab", "Disagreements")


@pytest.fixture
def view(tmp_path):
    return opened_on(tmp_path)


def downloaded(view):
    (text,) = [one["text"] for one in view.effects if one["kind"] == "download"]
    return text


def is_opened(view):
    return json.loads(downloaded(view.send("save-record")))["holdout_opened"]


def test_the_errors_wait_behind_the_offer_and_the_holdout_behind_a_question(view):
    assert not named_in(view.html, WRONG)
    assert "1.4 times as wide" in view.html
    assert named_in(view.press("Keep half").html, WRONG) == WRONG & DEVELOPMENT
    assert named_in(view.press("Open the holdout").html, WRONG) == WRONG & DEVELOPMENT
    assert not is_opened(view.press("Keep it closed"))
    view.press("Open the holdout").press("Yes, open")
    assert named_in(view.html, WRONG - DEVELOPMENT)
    assert "The holdout was opened" in view.html
    assert is_opened(view)


@pytest.mark.parametrize("event", [("read-all",), ("export", "json")])
def test_a_split_made_after_reading_is_marked_as_opened(view, event):
    assert is_opened(view.send(*event).send().press("Make a split"))


def test_dealing_the_sides_anew_opens_the_holdout(view):
    assert is_opened(view.press("Keep half").enter(cluster=""))


def test_the_split_follows_the_labels_to_a_revised_file_until_it_is_undone(view):
    view.press("Keep half").send("remove", next(iter(view.files)))
    view.add("new.csv", as_csv(revised(ROWS, DEVELOPMENT))).enter(**ROLES)
    assert f"Another {len(DEVELOPMENT)} development labels" in view.html
    assert not is_opened(view)
    view.send("tab", "Disagreements").press("Undo the split").press("undo it")
    assert "120 items with a human label" in view.html


@pytest.mark.parametrize("change", [{}, {"confidence": "9x"}])
def test_the_preview_hides_the_labels_while_the_holdout_is_closed(tmp_path, change):
    rows = sorted(ROWS, key=lambda row: row["id"] not in WRONG)
    view = opened_on(tmp_path, rows).press("Keep half").send("tab", "Data")
    assert "--make-split</pre>" in view.html
    preview = view.enter(**change).regions["report"]
    assert len(re.findall(">(?:pass|fail)<", preview)) == 6  # The verdicts.
    assert f"On {rows[0]['id']}" not in preview


def replaced(view, rows, **roles):
    view.send("remove", next(iter(view.files)))
    return view.add("new.csv", as_csv(rows)).enter(**ROLES | roles)


@pytest.mark.parametrize(
    "rows",
    [
        ROWS[::-1],
        [row | {"human": row["judge"]} if row["id"] == min(WRONG) else row for row in ROWS],
        [a if a["human"] else b for a, b in zip(ROWS, FULL[:200] + ROWS[200:], strict=True)],
    ],
    ids=["reordered", "corrected", "extended"],
)
def test_labels_are_known_again_after_a_change(tmp_path, rows):
    assert is_opened(replaced(opened_on(tmp_path).press("Keep half"), rows)) is False
    assert is_opened(replaced(opened_on(tmp_path).press("Read all"), rows).send("make-split"))


def test_other_labels_under_the_same_ids_start_afresh(tmp_path):
    view = replaced(opened_on(tmp_path, FULL).press("Read all"), run(labelled=1200, seed=2))
    assert is_opened(view.send("tab", "Disagreements").press("Keep half")) is False


def test_a_column_opens_the_holdout_only_by_moving_what_was_read(tmp_path):
    rows = [row | {"side": "dev" if row["id"] in DEVELOPMENT else "test"} for row in ROWS]
    view = opened_on(tmp_path, rows).enter(split="side").enter(split_map="dev=development")
    assert is_opened(view.enter(cluster="").enter(cluster="cluster")) is False
    swapped = [row | {"side": "test" if row["side"] == "dev" else "dev"} for row in rows]
    assert is_opened(replaced(view, swapped, split="side"))


def test_a_slip_among_the_columns_does_not_open_the_holdout(tmp_path):
    rows = [{key: row[key] for key in ("id", "judge", "human")} for row in ROWS]
    view = View("files", tmp_path).add("run.csv", as_csv(rows)).enter(id="id", sampling="random")
    view.send("tab", "Disagreements").press("Keep half")
    assert "would open it" in view.enter(id="").html
    assert is_opened(view.enter(id="id")) is False


def test_a_saved_split_can_give_way_to_a_column(tmp_path):
    rows = [row | {"side": "dev" if row["id"] in DEVELOPMENT else "test"} for row in ROWS]
    view = opened_on(tmp_path, rows, ("judge-settings.toml", "make_split = true"))
    assert is_opened(view.enter(split="side").press("Go by the column")) is False


def test_examples_ask_about_other_data_with_the_same_ids(view):
    view.press("Keep half").press("Markdown")
    others = [row | {"text": f"Other {row['id']}"} for row in run(labelled=1200, seed=2)]
    assert "1,200 items with a human label" in replaced(view, others).press("other items").html


def test_ticked_examples_stay_out_by_their_file_or_by_saved_choices(view, tmp_path):
    name = min(WRONG & DEVELOPMENT)
    box = f"example  row=run.csv:{int(name[1:-1]) + 2}"
    assert view.press("Keep half").enter(**{box: "on"}).shows(box)
    examples = downloaded(view.press("JSON Lines"))
    assert named_in(examples, WRONG) == {name}
    choices = downloaded(view.press("Save choices"))
    assert "make_split = true" in choices
    for file in (("examples.jsonl", examples), ("judge-settings.toml", choices)):
        later = opened_on(tmp_path, revised(ROWS, DEVELOPMENT), file)
        assert f"Another {len(DEVELOPMENT)} development labels" in later.html
        assert "Items that the judge was tuned on" in later.html


@pytest.mark.parametrize("has_read", [False, True])
def test_a_kept_draw_remembers_in_another_tab(tmp_path, has_read):
    text = as_csv([{key: row[key] for key in ("id", "text", "judge")} for row in ROWS])
    view = View("label", tmp_path).add("run.csv", text).enter(size="30").send("draw")
    view.press("Label them here")
    for _ in range(30):
        view.label("pass")
    view.go("files").send("tab", "Disagreements")
    view.press("Read all").press("Make a split") if has_read else view.press("Keep half")
    assert "examples" in downloaded(view.send("examples", "md"))
    other = View("files", tmp_path)
    other.kept = view.kept
    assert "development labels serve" in other.add("run.csv", text).html
    assert is_opened(other) == has_read
    assert "tuned_on" in downloaded(other.press("Save choices"))


def test_a_revised_judge_is_read_on_the_development_items_alone(tmp_path):
    rows = [
        new | {"before": old["judge"]} for old, new in zip(ROWS, revised(ROWS, WRONG), strict=True)
    ]
    view = opened_on(tmp_path, rows).enter(before="before").send("tab", "Revision")
    assert not named_in(view.html, WRONG)
    assert named_in(view.press("Keep half").html, WRONG) == WRONG & DEVELOPMENT
    view.enter(include_text="on")
    for kind in ("html", "markdown", "json"):
        assert named_in(downloaded(view.send("export", kind)), WRONG) == WRONG & DEVELOPMENT
    assert not is_opened(view)
