"""What the page for a colleague holds, and how the library and the command give it."""

import base64
import csv
import hashlib
import json
import re
from dataclasses import replace

import pytest

import judge_calibrator as jc
from handing_over import HIDDEN, TONE, chats, draw, pairs, report
from judge_calibrator.api import rater_page


def items_in(html):
    return json.loads(re.search(r'id="data">(.*?)</script>', html, re.S)[1])["items"]


def test_it_holds_the_items_and_nothing_that_unblinds():
    drawn = draw(chats(), 10)
    html = drawn.page_html()
    assert [one["name"] for one in items_in(html)] == drawn.record.batches[0].names
    assert all("made-up order" in one["html"] for one in items_in(html))
    assert not any(word in html for word in HIDDEN)
    assert (html.count("<script"), html.count("</script"), html.count("<img")) == (2, 2, 0)


def test_it_does_not_say_which_side_is_a():
    run = pairs()
    drawn = jc.sample(run, judge="verdict", size=40)
    (batch,) = drawn.record.batches
    mirrored = replace(
        drawn.record, batches=[replace(batch, flipped=[*{*batch.rows} - {*batch.flipped}])]
    )
    swapped = run | {"response_a": run["response_b"], "response_b": run["response_a"]}
    other = jc.sample(swapped, judge="verdict", size=40)
    assert replace(other, record=mirrored).page_html() == drawn.page_html() != other.page_html()


def test_its_policy_allows_its_own_script_and_style_alone():
    html = draw(chats(), 2).page_html()
    script, style = (
        base64.b64encode(hashlib.sha256(re.search(part, html, re.S)[1].encode()).digest()).decode()
        for part in (r'<script type="module">(.*?)</script>', r"<style>(.*?)</style>")
    )
    assert re.search(r'Policy" content="(.*?)"', html)[1].replace("&#x27;", "'").split("; ") == [
        "default-src 'none'",
        f"style-src 'sha256-{style}'",
        f"script-src 'sha256-{script}'",
        "base-uri 'none'",
        "form-action 'none'",
    ]


def test_any_batches_or_items_can_be_handed_over():
    first = draw(chats(), 4)
    batches = [*first.record.batches, *draw(chats(), 3, seed=5).record.batches]
    drawn = replace(first, record=replace(first.record, batches=batches))
    for chosen, size in ((None, 3), ([1], 4), ([1, 2], 7)):
        assert len(items_in(drawn.page_html(chosen))) == size
        assert len(json.loads(drawn.label_studio_json(chosen))) == size
    assert len(items_in(drawn.page_of(batches[0].names[:1]))) == 1
    with pytest.raises(jc.InputError, match="no batch 3"):
        drawn.page_html([3])
    with pytest.raises(jc.InputError, match="no items"):
        drawn.page_of([])


@pytest.mark.parametrize(
    ("size", "length"), [(rater_page.MOST_ITEMS + 1, 5), (21, rater_page.MOST_CHARACTERS // 20)]
)
def test_too_much_for_one_page_is_refused(size, length):
    texts = [f"{n} {'x' * length}" for n in range(size)]
    run = {"response": texts, "verdict": [("pass", "fail")[n % 2] for n in range(size)]}
    drawn = jc.sample(run, judge="verdict", text="response", size=size)
    with pytest.raises(jc.InputError, match="up to 5,000 items and 20,000,000 characters"):
        drawn.page_html()


@pytest.fixture
def command(tmp_path, monkeypatch):
    from judge_calibrator.cli import main

    monkeypatch.chdir(tmp_path)
    rows = "".join(f"made-up order {n},{('pass', 'fail')[n % 2]}\n" for n in range(40))
    (tmp_path / "run.csv").write_text(f"response,verdict\n{rows}")
    return lambda words: main(f"sample run.csv {words}".split())


def test_the_command_writes_it_beside_the_sheet_and_says_what_it_holds(command, tmp_path, capsys):
    assert command("--size 5 --page") == 0
    assert "to-label-1.html holds the items' text" in capsys.readouterr().err
    assert len(items_in((tmp_path / "to-label-1.html").read_text("utf-8"))) == 5


def test_the_command_adds_it_to_a_draw_and_overwrites_nothing(command, tmp_path):
    assert command("--size 5") == 0
    (tmp_path / "to-label-1.csv").write_text("filled in")
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert command("--size 6 --page") == 2
    assert command("draw-1.json --size 0 --page") == 0
    assert command("draw-1.json --size 0 --page") == 2
    after = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert len(items_in(after.pop("to-label-1.html").decode())) == 5
    assert after == before


@pytest.mark.parametrize("name", ["rater 1", '=rater, "1"', "a=b"])
def test_a_second_download_can_correct_the_first_whatever_the_name(tmp_path, name):
    drawn = draw(run := chats(), 2, only_criterion=TONE)
    sheets = [tmp_path / "day=1.csv", tmp_path / "day=2.csv"]
    for sheet, label in zip(sheets, ("fail", "pass"), strict=True):
        rows = [("item", "label", "rater"), *((item, label, name) for item in drawn.record.asked)]
        with sheet.open("w", newline="") as file:
            csv.writer(file).writerows(rows)
    (record := tmp_path / "draw.json").write_text(drawn.record_json(), "utf-8")
    found = jc.report([run, record, *sheets], labelled_by=[f"{one}={name}" for one in sheets])
    alone = report(run, drawn, sheets[1])
    assert found.criteria[TONE].pass_rate.value == alone.criteria[TONE].pass_rate.value
