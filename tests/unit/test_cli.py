import json

import pytest

import judge_calibrator as jc
from judge_calibrator.cli import main

COUNTS = ["estimate", "--tp", "161", "--fp", "21", "--fn", "2", "--tn", "16"]
SAMPLE = [*COUNTS, "--run-size", "5,000", "--run-passes", "94%", "--sampling", "random"]


def test_json_is_the_librarys_dict(capsys):
    assert main([*SAMPLE, "--format", "json", "--confidence", "90"]) == 0
    expected = jc.estimate(161, 21, 2, 16, 5000, 4700, sampling="random", confidence=0.9)
    assert json.loads(capsys.readouterr().out) == expected.to_dict()


@pytest.mark.parametrize(
    ("form", "opening"), [("text", "The answer"), ("markdown", "# LLM"), ("html", "<!doctype")]
)
def test_formats_go_to_a_file(tmp_path, form, opening):
    assert main([*SAMPLE, "--format", form, "--output", str(tmp_path / "out")]) == 0
    written = (tmp_path / "out").read_text("utf-8")
    assert written.startswith(opening)
    assert "83.7% (95% interval 78.5 to 87.6)" in written


def test_a_refusal_is_a_result(capsys):
    assert main(COUNTS) == 0
    assert "cannot be given" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("extra", "named"),
    [
        (["--run-passes", "6000"], "--run-passes"),
        (["--tp", "x"], "--tp"),
        (["--tn", ""], "--tn"),
        (["--sampling", "whim"], "--sampling"),
        (["--output", "/no/such/folder/out"], "/no/such/folder"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(capsys, extra, named):
    options = dict(zip(SAMPLE[1::2], SAMPLE[2::2], strict=True)) | dict([extra])
    assert main(["estimate", *(word for pair in options.items() for word in pair)]) == 2
    captured = capsys.readouterr()
    assert named in captured.err
    assert not captured.out


def test_an_option_given_twice_is_refused_unless_it_says_the_same(capsys):
    assert main([*SAMPLE, "--sampling", "random"]) == 0
    assert main([*SAMPLE, "--sampling=by-verdict"]) == 2
    assert main(["report", "run.csv", "--human", "tone", "--human", "facts"]) == 2
    errors = capsys.readouterr().err
    assert "--sampling: given twice, as random and by-verdict" in errors
    assert "--human: given twice, as tone and facts" in errors


@pytest.mark.parametrize("option", ["--output", "--save-record", "--disagreements", "--disputes"])
def test_an_output_never_overwrites_an_input_or_another_output(tmp_path, capsys, option):
    run, rows = tmp_path / "run.csv", "verdict,label\npass,pass\nfail,pass\n"
    run.write_text(rows)
    (tmp_path / "sub").mkdir()
    words = ["report", str(run), "--judge", "verdict", "--human", "label"]
    assert main([*words, option, str(tmp_path / "sub" / ".." / "run.csv")]) == 2
    assert run.read_text() == rows
    other = "--disputes" if option == "--output" else "--output"
    assert main([*words, option, str(tmp_path / "out"), other, str(tmp_path / "out")]) == 2
    assert not (tmp_path / "out").exists()
    assert "is an input" in capsys.readouterr().err
