import json
import random
import re
from urllib.parse import parse_qsl

import pytest

import judge_calibrator as jc
from judge_calibrator.web import page_parts, respond
from judge_calibrator.web.cases import CASES

SAMPLE = {name: str(value) for name, value in CASES["sample"].keywords.items()}


def ask(fields, **event):
    typed = {f"counts.{name}": text for name, text in fields.items()}
    request = {"view": "counts", "event": {"action": "change", **event}, "typed": typed}
    reply = json.loads(respond(json.dumps(request), print))
    now = {key.removeprefix("counts."): text for key, text in reply["typed"].items()}
    return reply | {"filled": dict(now.items() - fields.items())}


CLAIMS = {
    "sample": lambda r: r.judge_rate.value == 0.94 and 0.09 < 0.94 - r.pass_rate.value < 0.11,
    "below_zero": lambda r: r.rogan_gladen.refused == "below_zero" and r.pass_rate.low > 0,
    "above_one": lambda r: r.rogan_gladen.refused == "above_one" and r.counts.bad == 28,
    "j_zero": lambda r: r.rogan_gladen.refused == "j_zero" and r.pass_rate.value == 0.5,
    "j_negative": lambda r: r.rogan_gladen.refused == "j_negative" and r.pass_rate.low > 0,
    "kappa_zero": lambda r: (r.agreement.raw.value, r.agreement.kappa.value) == (0.85, 0),
    "hand_picked": lambda r: r.pass_rate.refused == "hand_picked",
    "not_random": lambda r: r.pass_rate.refused == "not_uniform",
    "no_disagreements": lambda r: r.plain_ppi.low is None and r.pass_rate.margin > 0.01,
}


@pytest.mark.parametrize("name", CASES)
def test_each_case_is_in_the_state_it_claims(name):
    case = CASES[name]
    assert CLAIMS[name](jc.estimate(**case.keywords))
    shown = ask({field: str(value) for field, value in case.keywords.items()})
    assert case.lesson[:20] in shown["regions"]["answer"]


def test_the_ready_made_replies_are_the_live_ones():
    ready = json.loads(re.search(">(.*)</script>", page_parts()["counts_ready"])[1])
    assert ready == {
        case.link: ask(dict(parse_qsl(case.link[1:])))["regions"] for case in CASES.values()
    }


def test_any_fragment_gives_a_result_or_a_message():
    rng = random.Random(6)
    odd = ["", " ", "0", "1", "7", "-1", "1e9", "9" * 12, "9" * 400, "50%", "NaN", "<b>", "\ud800"]
    names = [
        *SAMPLE,
        "confidence",
        "judge_rate_b",
        "min_change",
        "name_a",
        "name_b",
        "tp_b",
        "run_size_b",
        "x",
    ]
    for _ in range(300):
        reply = ask(
            SAMPLE | {name: rng.choice(odd) for name in rng.sample(names, rng.randint(1, 4))}
        )
        assert 'class="lead"' in reply["regions"]["answer"]


def test_an_empty_form_shows_the_invitation():
    assert "invitation" in ask({})["regions"]["answer"]
    assert ask({"tp": "", "confidence": "95%"})["regions"]["answer"] in page_parts()["counts_view"]


def test_a_blank_count_is_not_taken_for_zero():
    reply = ask(SAMPLE | {"fn": " "})
    assert "1 more count" in reply["regions"]["answer"]
    assert reply["invalid"] == []


def test_every_bad_entry_is_named_beside_its_field():
    reply = ask(SAMPLE | {"tp": "many", "confidence": "120"})
    assert reply["invalid"] == ["tp", "confidence"]
    assert "many" in reply["regions"]["problem-tp"]
    assert "data-figure" not in reply["regions"]["answer"]
    assert reply["filled"] == {}
    assert ask(SAMPLE | {"run_passes": "5001"})["invalid"] == ["run_passes"]


def test_paste_fills_the_table_and_a_bad_one_changes_nothing():
    assert ask({}, action="paste", value="1\t2\n3\t4")["filled"]["fn"] == "3"
    assert ask(SAMPLE, action="paste", value="a\tb")["filled"] == {}
    assert ask(SAMPLE, action="swap")["filled"] == {"fp": "2", "fn": "21"}


def test_the_summary_is_the_librarys_markdown():
    (effect,) = ask(SAMPLE, action="copy-summary")["effects"]
    assert effect["text"] == jc.estimate(**CASES["sample"].keywords).to_markdown()
