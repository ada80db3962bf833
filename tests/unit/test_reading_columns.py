"""Which columns a rater reads by default, and that files deliver them whole. All is made up."""

import csv
import io
import json

import pytest

import judge_calibrator as jc
from exporting import check, promptfoo, result_of
from judge_calibrator.data.propose.reading import to_read
from judge_calibrator.read import read_columns, read_file
from judge_calibrator.read.tools import inspect_ai


def chat(n):
    return [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": f"Question {n}?"},
        {"role": "assistant", "content": f"Answer {n}."},
    ]


def offered(make, hidden=()):
    return to_read(read_columns([make(n) for n in range(12)]), hidden)


def test_the_input_comes_before_the_output():
    def row(n):
        passages = [f"Passage {n}.", "And more."]
        return {"id": n, "answer": f"A {n}", "contexts": passages, "question": f"Q {n}", "n": n}

    assert offered(row) == ["question", "contexts", "answer"]
    assert offered(row, {"answer"}) == ["question", "contexts"]


def test_a_chat_is_known_by_what_it_holds():
    def row(n):
        return {
            "log": {"system": "You help people to find their orders.", "steps": chat(n)},
            "response": {"model": "made-up", "choices": [{"message": chat(n)[-1]}]},
        }

    assert offered(row) == ["log.system", "log.steps", "response.choices"]


@pytest.mark.parametrize(
    "name",
    [
        *("judge_prompt", "grader.messages", "judge.output", "gpt4_response", "claude.messages"),
        *("reasoning", "vars.reason", "inputs.human_label", "vars.model", "eval.input", "chosen"),
    ],
)
def test_no_telling_heading_is_offered(name):
    assert offered(lambda n: {name: chat(n), "question": f"Q {n}"}) == ["question"]


def test_no_telling_cells_are_offered():
    def row(n):
        return {
            "system": f"variant {n % 2}",
            "prompt": f"v{n % 2}",
            "answer": ["yes", "no"][n % 2],
            "response": f"It is fine, point {n}. Rating: [[{n % 5}]]",
            "question": f"Q {n}",
        }

    assert offered(row) == ["question"]


def first_row(path, **options):
    sheet = jc.sample(path, size=12, seed=1, **options).sheet_csv()
    return next(csv.DictReader(io.StringIO(sheet.lstrip("\ufeff"))))


def test_a_sheet_reads_chats_and_passages_unasked(tmp_path):
    rows = [
        {"id": n, "messages": chat(n), "context": ["One two.", "Three."], "verdict": n % 2 == 0}
        for n in range(12)
    ]
    (path := tmp_path / "run.jsonl").write_text("\n".join(map(json.dumps, rows)))
    row = first_row(path, judge="verdict")
    assert row["messages"].startswith("System: Be brief.\n\nUser: Question ")
    assert row["context"] == "[1] One two.\n[2] Three."


def inspect_log(tmp_path, transcript):
    samples = [
        {
            "id": n,
            "epoch": 1,
            "input": f"Question {n}?",
            "messages": [message | {"model": "made-up"} for message in transcript(n)],
            "output": {"completion": transcript(n)[-1]["content"]},
            "scores": {"model_graded_qa": {"value": "CI"[n % 2]}},
        }
        for n in range(12)
    ]
    log = {"version": 2, "status": "success", "eval": {"task": "t", "model": "made-up"}}
    (path := tmp_path / "log.json").write_text(json.dumps(log | {"plan": {}, "samples": samples}))
    return read_file(path)


def test_inspect_keeps_a_transcript_that_says_more(tmp_path):
    def long(n):
        return [chat(n)[1], {"role": "assistant", "content": "word " * 2000 * (n == 3) + "end"}]

    assert to_read(inspect_log(tmp_path, lambda n: chat(n)[1:]), ()) == ["input", "output"]
    table = inspect_log(tmp_path, chat)
    assert to_read(table, ()) == ["conversation", "output"]
    assert json.loads(table.cells("conversation", [5])[0]) == chat(5)
    short, whole = inspect_log(tmp_path, long).cells("conversation", [2, 3])
    assert (short, json.loads(whole)) == ("Question 2?", long(3))


def test_inspect_says_when_transcripts_do_not_fit(tmp_path, monkeypatch):
    monkeypatch.setattr(inspect_ai, "_ROOM_FOR_TRANSCRIPTS", 1)
    table = inspect_log(tmp_path, chat)
    assert table.origin.notes[-1].endswith("Samples without theirs: 11.")
    assert "too large" in table.cells("conversation", [1])[0]


def test_deepeval_keeps_turns_and_passages_but_no_scores(tmp_path):
    scored = {"metricsData": [{"name": "Helpful", "success": True, "score": 1}]}
    run = {
        "testCases": [
            {
                "input": "Q",
                "actualOutput": "A",
                "retrievalContext": ["It is so, we hear."],
                **scored,
            }
        ],
        "conversationalTestCases": [{"turns": [turn | scored for turn in chat(1)], **scored}],
    }
    (path := tmp_path / "run.json").write_text(json.dumps(run))
    table = read_file(path)
    assert to_read(table, ()) == ["conversation", "input", "retrieval_context", "output"]
    assert json.loads(table.cells("conversation", [1])[0]) == chat(1)


def translated(tmp_path, *templates):
    results = []
    for n in range(12):
        given = {"language": ["French", "German"][n % 2], "ok": n % 3 > 0, "words": f"Cat {n}"}
        for at, template in enumerate(templates):
            prompt = {"label": template, "raw": template.format(**given)}
            own = {"vars": given, "prompt": prompt, "response": {"output": given["words"]}}
            results.append(result_of(n, n, check(n % 2 == 0)) | own | {"promptIdx": at})
    (path := tmp_path / "results.json").write_text(json.dumps(promptfoo(*results)))
    return read_file(path)


def test_promptfoo_shows_its_one_prompt_or_else_the_variables(tmp_path):
    first, second = "Put into {language}: {words}", "{words}, in {language}?"
    table = translated(tmp_path, first)
    assert to_read(table, ()) == ["prompt", "output"]
    assert table.cells("prompt", [1]) == ["Put into German: Cat 1"]
    assert to_read(translated(tmp_path, first, second), ()) == [
        *("vars.language", "vars.words", "output")
    ]


def test_no_copy_of_the_text_is_offered():
    table = read_columns(
        [{"question": f"Q {n}", "output": f"A {n}", "said": f"A {n}"} for n in "ab"]
    )
    assert to_read(table, (), ["said"]) == ["question"]
