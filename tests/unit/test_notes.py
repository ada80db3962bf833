"""People's notes, the tags in them, and the lists of items to read. All data is made up."""

import csv
import io
import json
import random
from collections import Counter

import pytest

import exporting
import judge_calibrator as jc
from judge_calibrator import web
from judge_calibrator.cli import main
from judge_calibrator.render import listed
from viewing import View

ROLES = {"judge": "verdict", "human": "human", "sampling": "random"}
FIELDS = ("question", "answer", "verdict", "human", "judge_reason", "note")


def columns(names, *groups):
    rows = [row for row, count in groups for _ in range(count)]
    return {name: [row[at] for row in rows] for at, name in enumerate(names)}


def as_csv(data):
    out = io.StringIO()
    csv.writer(out).writerows([list(data), *zip(*data.values(), strict=True)])
    return out.getvalue()


def noted():
    return columns(
        FIELDS,
        (("is it a qelm?", "aoak", "pass", "fail", "rash", "nyew #Made-Up #tone"), 3),
        (("is it a qelm?", "aoak", "fail", "pass", "rash", "nyew #tone"), 2),
        (("is it a qelm?", "aoak", "fail", "pass", "rash", ""), 1),
        (("is it a qelm?", "aoak", "fail", "fail", "rash", "#made-up"), 4),
        (("is it a qelm?", "aoak", "pass", "pass", "rash", ""), 10),
    )


def notes_of(report):
    return [row["note"] for row in report.table("disagreements")]


def exports(report):
    formats = (report.to_html, report.to_markdown, report.to_text, report.to_json)
    return [
        *(one() for one in formats),
        report.disagreements_csv(),
        str(report.table("disagreements")),
    ]


def test_text_is_in_every_export_that_holds_text_and_in_no_other():
    roles = {**ROLES, "text": "answer", "reason": "judge_reason", "note": "note"}
    words = ("qelm", "aoak", "rash", "nyew", "made-up")
    for text in exports(jc.report(noted(), **roles, include_text=True)):
        assert all(word in text.casefold() for word in words)
    bare = jc.report(noted(), **roles)
    for text in (*exports(bare), bare.record_json(), str(bare.table("tags"))):
        assert not any(word in text.casefold() for word in words)
    assert "hold 2 tags" in bare.to_text()


def test_show_replaces_the_default():
    data = noted() | {"context": ["cfir"] * 20}
    (row, *_) = jc.report(data, **ROLES, show="context", include_text=True).table("disagreements")
    assert row["context"] == "cfir"
    assert "question" not in row


def test_a_pair_stands_side_by_side():
    names = ("prompt", "response_b", "response_a", "verdict", "human")
    data = columns(
        names, (("say it now", "bfir", "aoak", "A", "B"), 1), (("no", "b", "a", "B", "B"), 1)
    )
    html = jc.report(data, **ROLES, include_text=True).to_html()
    assert (
        html.index("say it now")
        < html.index("beside pair")
        < html.index("aoak")
        < html.index("bfir")
    )


def test_with_a_split_only_development_notes_are_read():
    data = columns(
        ("verdict", "human", "note", "split"),
        (("pass", "fail", "#nelm", "development"), 2),
        (("pass", "fail", "#nash", "holdout"), 3),
        (("pass", "pass", "", "holdout"), 20),
    )
    report = jc.report(data, **ROLES, note="note", split="split", include_text=True)
    assert all("nelm" in text and "nash" not in text for text in exports(report))


def test_tags_are_counted_by_kind():
    report = jc.report(noted(), **ROLES, note="note", include_text=True)
    assert [[*row.values()] for row in report.table("tags")] == [
        ["tone", 5, 3, 2, pytest.approx(5 / 6), 5, 0],
        ["made-up", 3, 3, 0, 0.5, 7, 4],
    ]
    assert report.to_dict()["disagreements"]["untagged"] == 1


@pytest.mark.parametrize("seed", range(5))
def test_tag_counts_match_a_count_by_hand(seed):
    rng = random.Random(seed)
    rows = [
        (rng.choice("01"), rng.choice(["0", "1", ""]), rng.sample("abcd", rng.randrange(3)))
        for _ in range(200)
    ]
    data = [{"j": j, "h": h, "tags": ", ".join(tags)} for j, h, tags in rows]
    found = jc.report(data, judge="j", human="h", note="tags", include_text=True).disagreements
    wrong = [tags for j, h, tags in rows if h and h != j]
    assert {one.tag: one.errors for one in found.tags} == Counter(t for own in wrong for t in own)
    assert {one.tag: one.right for one in found.tags} == Counter(
        tag for j, h, tags in rows if h == j for tag in tags
    )
    assert found.untagged == wrong.count([])


@pytest.mark.parametrize("split", [None, "split"])
def test_a_weighted_draw_orders_tags_by_their_share_of_the_run(split):
    # A label on a pass stands for 900 / 40 items, and one on a fail for 100 / 40.
    labels = [("pass", "fail", "#rare", 2), ("pass", "pass", "", 18)]
    labels += [("fail", "pass", "#often", 6), ("fail", "fail", "", 14)]
    data = columns(
        ("verdict", "human", "note", "split"),
        *(((*row, part), n) for *row, n in labels for part in ("development", "holdout")),
        (("pass", "", "", ""), 860),
        (("fail", "", "", ""), 60),
    )
    roles = ROLES | {"sampling": "by-verdict", "note": "note", "split": split}
    report = jc.report(data, **roles, include_text=True)
    rare, often = report.disagreements.tags
    assert (rare.tag, rare.errors, often.errors) == ("rare", *((2, 6) if split else (4, 12)))
    assert rare.share == pytest.approx(90 / (90 + 30))
    assert "weighted to the whole run" in " ".join(report.to_text().split())


def test_the_command_filters_by_tag(tmp_path, capsys):
    (data := tmp_path / "run.csv").write_text(as_csv(noted()))
    command = ["report", str(data), "--disagreements", str(out := tmp_path / "out.csv")]
    main([*command, "--only-tag", "#Made-up"])
    assert len(out.read_text().splitlines()) == 1 + 3
    assert main([*command, "--only-tag", "tones"]) == 2
    assert "No note has the tag" in capsys.readouterr().err


def test_notes_do_not_trip_the_checks_of_the_draw():
    rng = random.Random(1)
    data = [{"verdict": rng.choice("01"), "human": "", "note": ""} for _ in range(2000)]
    for row in rng.sample(data, 200):
        row |= {"human": rng.choice("01"), "note": rng.choice(["#tone", "too long", "fine"])}
    without = [{"verdict": row["verdict"], "human": row["human"]} for row in data]
    expected = jc.report(without, **ROLES).pass_rate.value
    assert jc.report(data, **ROLES, note="note").pass_rate.value == expected
    assert jc.report(data, **ROLES).pass_rate.value == expected
    assert jc.report(data, sampling="random").rows.columns["note"] == ["note"]


def test_a_comment_that_every_item_has_is_not_taken_for_a_note():
    data = columns(("comment", "verdict", "human"), (("so rude", 1, 0), 5), (("kind", 1, ""), 9))
    assert "note" not in jc.report(data).rows.columns


@pytest.mark.parametrize("named", [True, False])
def test_criteria_in_columns_have_their_own_notes(named):
    names = ("judge_tone", "human_tone", "tone_note", "judge_facts", "human_facts", "facts_note")
    data = columns(
        names,
        (("pass", "fail", "curt", "fail", "pass", "true"), 1),
        (("pass", "pass", "", "fail", "fail", ""), 20),
    )
    criteria = {name: (f"judge_{name}", f"human_{name}") for name in ("tone", "facts")}
    given = {"criteria": criteria, "note": "tone_note"} if named else {}
    assert notes_of(jc.report(data, **given, include_text=True)) == ["curt", "true"]


def test_notes_come_from_a_joined_file():
    run = {"id": [1, 2, 3], "verdict": ["pass", "pass", "fail"]}
    labels = {"id": [3, 1], "human": ["pass", "fail"], "comment": ["third", "first"]}
    report = jc.report([run, labels], **ROLES, id="id", note="comment", include_text=True)
    assert notes_of(report) == ["first", "third"]


@pytest.mark.parametrize("is_long", [True, False])
def test_disputes_have_each_raters_note_and_nothing_of_the_judge(is_long):
    item = {"id": 1, "verdict": "pass", "why": "rash", "answer": "aoak"}
    if is_long:
        said = [("rater 1", "pass", "fine"), ("rater 2", "fail", "curt")]
        data = [item | {"who": who, "label": label, "note": note} for who, label, note in said]
        roles = {"rater": "label", "rater_name": "who", "note": "note"}
    else:
        said = {"rater 1": "pass", "rater 2": "fail", "rater 1 note": "fine"}
        data = [item | said | {"rater 2 note": "curt"}]
        roles = {"rater": ["rater 1", "rater 2"], "note": ["rater 1 note", "rater 2 note"]}
    roles |= {"id": "id", "judge": "verdict", "reason": "why", "show": ["verdict", "why", "answer"]}
    (row,) = jc.report(data, **roles, include_text=True).table("disputes")
    assert row["note"] == "rater 1: fine\nrater 2: curt"
    assert row.keys() == {"row", "id", "rater 1", "rater 2", "final", "note", "answer"}


def test_an_export_brings_its_reviewers_comments(tmp_path):
    score = {"traceId": "t1", "name": "tone", "dataType": "BOOLEAN", "timestamp": "2025-01-01"}
    scores = [
        score | {"id": "1", "source": "EVAL", "value": 1, "comment": "polite"},
        score | {"id": "2", "source": "ANNOTATION", "value": 0, "comment": "curt"},
    ]
    (path := tmp_path / "scores.json").write_text(json.dumps(scores))
    (row,) = jc.report(path, pass_label="1", include_text=True).table("disagreements")
    assert (row["note"], row["reason"]) == ("curt", "polite")


def test_the_page_opens_one_item_after_another(tmp_path):
    chats = [[{"role": "user", "content": f"<i>turn {n}"}] * 2 for n in range(30)]
    data = {"messages": [*map(json.dumps, chats)], "verdict": ["pass"] * 30, "human": ["fail"] * 30}
    data["human_note"] = ["#tone"] * 28 + ["#length"] * 2
    view = View("files", tmp_path).add("run.csv", as_csv(data))
    view.press("is a real label").send("read-all")
    assert 'class="turn' not in view.press("Disagreements").html
    assert view.press("Read one by one").html.count('class="turn') == 2
    assert "<i>" not in view.html
    view.send("read", "disagreements:24").press("Next item")
    assert "26 of 30" in view.html
    assert "26 to 30 of 30" in view.press("Close").html
    assert "Download these 2 " in view.enter(only_tag="length").html


COMMENT = "Too curt. #tone"


def rated_in_promptfoo(own, overall):
    result = exporting.result_of(
        0, 0, exporting.check(True), exporting.check(False, "human", **own)
    )
    result["gradingResult"] |= overall
    return exporting.promptfoo(result)


def edited_in_inspect():
    edit = {"value": "I", "provenance": {"author": "reviewer", "reason": COMMENT}}
    score = {"value": "I", "history": [{"value": "C"}, edit]}
    return exporting.HEADER | {"samples": [exporting.sample(1, 1, score)]}


def labelled_in_pydantic_evals():
    def result(name, value, reason):
        return {"name": name, "value": value, "reason": reason, "source": {"name": name}}

    said = {"LLMJudge": result("LLMJudge", True, "Fine."), "human": result("human", False, COMMENT)}
    export = json.loads(exporting.text_of("pydantic_judged.json.gz"))
    return export | {
        "cases": [export["cases"][0] | {"scores": {}, "assertions": said}],
        "failures": [],
    }


def evaluation_event(name, label, explanation):
    own = {"name": name, "score.label": label, "explanation": explanation}
    said = {f"gen_ai.evaluation.{key}": value for key, value in own.items()}
    return json.dumps({"attributes": said | {"gen_ai.response.id": "a"}})


COMMENTED = {
    "Inspect": edited_in_inspect,
    "promptfoo, before rating": lambda: rated_in_promptfoo({"comment": COMMENT}, {}),
    "promptfoo, after rating": lambda: rated_in_promptfoo(
        {"comment": "An earlier one."}, {"comment": f"!highlight {COMMENT}"}
    ),
    "MLflow": lambda: [
        {
            "trace_id": "t",
            "request": "Hi",
            "assessments": [
                exporting.assessment("LLM_JUDGE", "pass", rationale="Fine."),
                exporting.assessment("HUMAN", "fail", rationale=COMMENT),
            ],
        }
    ],
    "Phoenix, annotations": lambda: (
        "span_id,annotation_name,annotator_kind,result.label,result.explanation\n"
        f"s,tone,LLM,pass,Fine.\ns,tone,HUMAN,fail,{COMMENT}\n"
    ),
    "Phoenix, evaluations": lambda: [
        {
            "judge_execution_details": {"status": "COMPLETED"},
            "judge_score": {"name": "judge", "kind": "llm", "label": "pass"},
            "human_score": {
                "name": "human",
                "kind": "human",
                "label": "fail",
                "explanation": COMMENT,
            },
        }
    ],
    "OpenTelemetry": lambda: "\n".join(
        [evaluation_event("tone", "pass", "Fine."), evaluation_event("human_tone", "fail", COMMENT)]
    ),
    "Pydantic Evals": labelled_in_pydantic_evals,
}


@pytest.mark.parametrize("tool", COMMENTED)
def test_a_reviewers_comment_in_an_export_is_the_note(tool):
    export, chosen = COMMENTED[tool](), {"human": "human.human"} if "evaluations" in tool else {}
    assert notes_of(exporting.report(export, include_text=True, **chosen)) == [COMMENT]
    assert not any("curt" in one for one in exports(exporting.report(export, **chosen)))


def test_a_line_has_the_request_and_reply_and_the_next_item_is_made_ahead(tmp_path, monkeypatch):
    def row(n):
        call = {"role": "assistant", "tool_calls": [{"id": "c", "name": "find_order"}]}
        chat = [{"role": "user", "content": f"Ask {n}"}, *[call] * 30]
        chat.append({"role": "assistant", "content": f"Reply {n}"})
        said = {"verdict": ["pass", "fail"][n % 2], "human": ["pass", "fail"][n % 4 // 2]}
        return json.dumps({"id": n, "messages": chat, "context": f"It is passage {n}.", **said})

    view = View("files", tmp_path).add("run.jsonl", "\n".join(map(row, range(20))))
    view.press("Disagreements").press("Read all errors")
    assert '>Ask 1</span><span class="gist">→ Reply 1<' in view.html
    view.press("Read one by one")
    web.work_ahead()
    monkeypatch.delattr(listed, "content")
    assert "2 of 10" in view.press("Next item").html


def test_an_excerpt_of_a_chat_reaches_its_reply_past_a_long_result():
    chat = [
        {"role": "user", "content": "Where is it?"},
        {"role": "assistant", "tool_calls": [{"id": "c", "name": "find"}]},
        {"role": "tool", "tool_call_id": "c", "content": "row " * 500},
        {"role": "assistant", "content": "In transit."},
    ]
    data = columns(("messages", "verdict", "human"), ((json.dumps(chat), "pass", "fail"), 1))
    text = jc.report(data, **ROLES, include_text=True).to_markdown()
    assert "- messages: Where is it? … Final reply: In transit.\n" in text


def test_a_dispute_is_read_without_its_system():
    names = ("answer", "model", "verdict", "rater 1", "rater 2")
    rows = [(f"It is {n}.", ["elm", "oak"][n % 2], "pass", "pass", "fail") for n in range(8)]
    data = columns(names, *((row, 1) for row in rows))
    roles = {"judge": "verdict", "rater": names[3:], "system": "model", "text": "answer"}
    text = jc.report(data, **roles, sampling="random", include_text=True).to_markdown()
    disputes = text.partition("Items on which raters differ")[2].partition("\n#")[0]
    assert "It is 1." in disputes
    assert "oak" not in disputes
