import html
import json
import re
import shlex

import pytest

from judge_calibrator.cli import main
from viewing import View


@pytest.fixture
def view(tmp_path):
    return View("files", tmp_path)


def rows(header, *groups):
    return f"{header}\n" + "".join(f"{line}\n" * count for line, count in groups)


PLAIN = rows("verdict,label", ("pass,pass", 30), ("pass,fail", 10), ("fail,fail", 10))


def rate(view):
    return re.search(r'data-figure="pass_rate">([^<]*)', view.html)[1]


def test_the_sample_shows_every_part_of_the_report(view):
    view.send("sample").send("read-all")
    assert "interval" in rate(view)
    assert "Mean score" in view.html
    for tab, shown in {
        "Errors": "dead class",
        "Humans": "Items on which raters differ",
        "Slices": "“refunds”: the judge lets more bad responses through",
        "Disagreements": "[Made up]",
    }.items():
        assert shown in view.send("tab", tab).html
    assert "26 to 50" in view.send("page", "25").html
    assert "1 to 25" in view.enter(only_slice="topic=refunds").html
    assert "<td>billing" not in view.html


def test_sampling_is_asked_afresh_for_other_files(view):
    view.send("sample").add("mine.csv", PLAIN)
    assert list(view.files.values()) == ["mine.csv"]
    assert "cannot be given" in rate(view)
    assert rate(view.enter(sampling="random")).startswith("60.0%")


def test_an_unclear_direction_is_asked_and_the_command_repeats_the_answer(view, tmp_path, capsys):
    text = rows("judge,human", ("ok,ok", 30), ("ok,flagged", 10), ("flagged,flagged", 10))
    view.add("run.csv", text).enter(sampling="random")
    assert "Which way is good?" in view.html
    assert rate(view.press("ok")).startswith("60.0%")
    command = html.unescape(re.search("<pre>(.*?)</pre>", view.send("tab", "Data").html)[1])
    (tmp_path / "run.csv").write_text(text)
    words = [str(tmp_path / w) if w == "run.csv" else w for w in shlex.split(command)[1:]]
    assert main([*words, "--format=json"]) == 0
    assert json.loads(capsys.readouterr().out)["pass_rate"]["value"] == pytest.approx(0.6)


def test_a_meaning_and_a_role_can_be_corrected(view):
    view.add("run.csv", PLAIN).enter(sampling="random")
    assert rate(view.enter(**{"human:pass": "fail", "human:fail": "pass"})).startswith("40.0%")
    view.enter(**{"human:pass": "", "human:fail": ""})
    assert rate(view.enter(judge="label", human="verdict")).startswith("80.0%")


def test_a_bad_setting_is_named_and_loses_nothing(view):
    view.add("run.csv", PLAIN).enter(sampling="random", scale="wide")
    assert view.invalid == ["scale"]
    assert 'data-figure="pass_rate"' not in view.html
    assert rate(view.enter(scale="")).startswith("60.0%")


def test_an_unreadable_file_holds_back_the_report_until_it_is_removed(view):
    view.add("run.csv", PLAIN).add("empty.csv", "")
    assert "Cannot read empty.csv" in view.html
    assert "pass_rate" not in view.regions["report"]
    view.send("remove", list(view.files)[1])
    assert "cannot be given" in rate(view)


def test_exports_hold_text_only_when_ticked(view):
    view.send("sample")
    assert "[Made up]" not in view.send("export", "json").effects[0]["text"]
    assert "[Made up]" not in view.send("items-csv", "disagreements").effects[0]["text"]
    assert "[Made up]" in view.enter(include_text="on").send("export", "html").effects[0]["text"]


def test_names_and_cells_stay_text(view):
    view.add("<i>.csv", rows("verdict,label,<u>", ("<s>,<s>,<q>", 5), ("<b>x,<b>x,<q>", 5)))
    for tab in ("Answer", "Errors", "Data"):
        assert not re.search("<(i|u|s|q)>|<b>x", view.send("tab", tab).html)
