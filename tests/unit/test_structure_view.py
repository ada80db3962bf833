"""Picking fields from a nested record in the page. All of the data is made up."""

import json

from viewing import View

WORDS = "pass", "fail"
RECORDS = [
    {"x": {"y": WORDS[n % 2]}, "tries": [{"z": WORDS[n % 2 and n > 4]}, {"z": "<b>odd</b>"}]}
    for n in range(40)
]


def opened(folder, records=RECORDS):
    return View("files", folder).add("a.jsonl", "\n".join(map(json.dumps, records)))


def press_field(view, column):
    value = json.dumps({"field": [column]})
    assert value in [button[2] for button in view.buttons()]
    return view.send("field", value)


def press_role(view, label):
    _, action, value = next(b for b in view.buttons() if b[:2] == (label, "field"))
    return view.send(action, value)


def test_fields_show_their_values_as_text(tmp_path):
    tree = opened(tmp_path).regions["roles"]
    assert "pass · fail" in tree
    assert "&lt;b&gt;odd" in tree
    assert "<b>" not in tree


def test_a_flat_file_has_no_tree(tmp_path):
    assert "structure" not in opened(tmp_path, [{"verdict": "pass"}] * 3).regions["roles"]


def test_a_field_takes_one_side_at_a_time_and_gives_it_up(tmp_path):
    view = opened(tmp_path).enter(judge=[], human=[], swapped=[])
    press_role(press_field(view, "x.y"), "Judge's verdict")
    assert view.shows("judge") == ["x.y"]
    press_role(view, "Human label")
    assert (view.shows("judge"), view.shows("human")) == ([], ["x.y"])
    press_role(press_field(view, "tries.0.z"), "Judge's verdict")
    assert 'data-figure="pass_rate"' in view.enter(sampling="random").html
    assert press_role(view, "Judge's verdict").shows("judge") == []


def test_a_list_can_be_made_the_rows(tmp_path):
    view = press_role(press_field(opened(tmp_path), "tries"), "A row for each element")
    assert view.shows("records") == ["tries"]
    assert "In each element" in view.regions["roles"]
