"""People's labels in a tool's own codes."""

import json

import pytest

from exporting import HEADER, as_csv, check, promptfoo, report, result_of, said, sample
from judge_calibrator.errors import InputError
from viewing import View


def labels(cells):
    return as_csv([{"id": n, "human": cell} for n, cell in enumerate(cells)])


def log(grades, people=""):
    own = [{"human": cell} for cell in people] + [{}] * len(grades)
    samples = [sample(n, 1, {"value": grade}, **own[n]) for n, grade in enumerate(grades)]
    return HEADER | {"samples": samples}


def scores(name, codes, source="EVAL", kind="CATEGORICAL"):
    common = {"source": source, "name": name, "dataType": kind}
    return [
        common | {"traceId": n, "value": value, "stringValue": word}
        for n, (word, value) in enumerate(codes)
    ]


GOOD_IS_0 = [("good", 0), ("good", 0), ("bad", 1), ("bad", 1)]


def test_inspects_letters_in_the_log_or_beside_it(tmp_path):
    assert said(report(log("CCIIC", "CIPN"))) == ("PPFFP", "PFFF-")
    assert said(report(log("CCIIC"), labels("cIPN"))) == ("PPFFP", "PFFF-")
    view = View("files", tmp_path).add("log", json.dumps(log("CCIIC", "CIPN")))
    assert "60.0%" in view.enter(sampling="random").html


def test_what_the_user_says_of_a_letter_stands():
    run = log("CCIIC", "CIPN")
    assert said(report(run, pass_label=["correct", "partial"]))[1] == "PFPF-"
    assert said(report(run, value_map={"human:N": "blank"}))[1] == "PFF--"
    assert said(report(log("CCII", "CICI"), pass_label="C"))[1] == "PFPF"


def test_other_letters_are_not_inspects():
    assert said(report(log("CCII"), labels("YNYN")))[1] == "PFPF"
    for letters in ("PFPF", "ABCC"):
        with pytest.raises(InputError, match="Say which values"):
            report(log("CCII"), labels(letters))


@pytest.mark.parametrize("thumbs", ["👍👎", ("Thumbs up", "thumbs_down"), ("up", "down")])
def test_promptfoos_thumbs(thumbs):
    run = promptfoo(*(result_of(n, n, check(n < 2)) for n in range(4)))
    assert said(report(run, labels(thumbs * 2))) == ("PPFF", "PFPF")


def test_a_1_that_is_not_the_good_verdict_is_asked_about():
    files = scores("quality", GOOD_IS_0), labels("0101")
    with pytest.raises(InputError, match='"good" as 0 and "bad" as 1') as raised:
        report(*files)
    assert [said(report(*files, **answer))[1] for answer in raised.value.answers] == [
        "PFPF",
        "FPFP",
    ]


def test_a_1_that_is_the_good_verdict_is_not():
    run = scores("quality", [(word, 1 - code) for word, code in GOOD_IS_0])
    assert said(report(run, labels("1010"))) == ("PPFF", "PFPF")


def test_an_answer_on_one_criterion_leaves_the_others_alone():
    numbers = [(None, n % 2) for n in range(4)]
    run = scores("quality", GOOD_IS_0) + scores("correct", numbers, kind="NUMERIC")
    for name in ("quality", "correct"):
        run += scores(name, numbers, "ANNOTATION", "NUMERIC")
    with pytest.raises(InputError, match='on "quality"') as raised:
        report(run)
    result = report(run, **raised.value.answers[0])
    assert [said(result, name)[1] for name in ("quality", "correct")] == ["PFPF", "FPFP"]
