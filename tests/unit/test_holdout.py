import csv
import io
import json
import os
import random
import shutil
from pathlib import Path

import pytest

import judge_calibrator as jc
from holding_out import as_csv, errors, ids, named_in, report, revised, run
from judge_calibrator.cli import main
from judge_calibrator.errors import InputError

ROWS = run()
MADE = report(ROWS, make_split=True)
DEVELOPMENT, HOLDOUT = ids(MADE.study.development), ids(MADE.study)
IN_A_COLUMN = [
    r | {"split": "dev" if r["id"] in DEVELOPMENT else "" if int(r["cluster"][1:]) % 2 else "test"}
    for r in ROWS
]


def outputs(found):
    tables = [json.dumps(found.table(name), default=str) for name in found.TABLES]
    formats = found.to_text(), found.to_markdown(), found.to_html(), found.to_json()
    return "".join([*formats, *tables, found.disagreements_csv(), found.record_json()])


def saved(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return folder / name


@pytest.mark.parametrize(
    ("rows", "keywords"), [(ROWS, {"make_split": True}), (IN_A_COLUMN, {"split": "split"})]
)
def test_only_development_errors_are_named_until_the_holdout_is_opened(rows, keywords):
    closed = report(rows, include_text=True, **keywords)
    assert named_in(outputs(closed), errors(ROWS)) == errors(ROWS) & DEVELOPMENT
    assert "was opened" not in outputs(closed)
    opened = report(rows, include_text=True, open_holdout=True, **keywords)
    assert named_in(outputs(opened), errors(ROWS)) == errors(ROWS)
    assert "The holdout was opened" in opened.to_markdown()
    assert opened.pass_rate == closed.pass_rate
    right = len(DEVELOPMENT - errors(ROWS)) / len(DEVELOPMENT)
    assert closed.development.agreement.raw.value == pytest.approx(right)
    assert closed.rows.development == closed.development.labels == len(DEVELOPMENT)


def test_a_made_split_gives_the_figures_of_the_holdout_alone():
    alone = report([row for row in ROWS if row["id"] not in DEVELOPMENT])
    assert MADE.pass_rate == alone.pass_rate
    assert 90 < len(HOLDOUT) < 150
    assert "--make-split" in alone.to_markdown()
    assert "--make-split" not in MADE.to_markdown()


@pytest.mark.parametrize("without", [(), ("cluster",), ("cluster", "id")])
def test_an_item_keeps_its_side(without):
    def side(rows):
        rows = [{k: v for k, v in row.items() if k not in without} for row in rows]
        items = report(rows, make_split=True, **dict.fromkeys(without)).study.development.items
        return {items.text.names[code] for code in items.text.codes}

    first = side(ROWS[::2])
    assert side(random.Random(0).sample(ROWS[::2], 600)) == first
    assert side(revised(ROWS[::2], errors(ROWS))) == first
    assert side(ROWS) & {row["text"] for row in ROWS[::2]} == first


def test_clusters_stay_whole_and_criteria_agree():
    rows = [r | {"criterion": "tone"} for r in ROWS] + [
        r | {"criterion": "facts"} for r in ROWS[1::2]
    ]
    found = report(rows, criterion="criterion", make_split=True).criteria
    assert ids(found["tone"].study.development) == DEVELOPMENT
    assert ids(found["facts"].study.development) == DEVELOPMENT & {r["id"] for r in ROWS[1::2]}
    sides = [{row["cluster"] for row in ROWS if row["id"] in own} for own in (DEVELOPMENT, HOLDOUT)]
    assert sides[0].isdisjoint(sides[1])


def test_a_split_that_could_not_be_kept_is_refused():
    bare = [{"judge": row["judge"], "human": row["human"]} for row in ROWS]
    with pytest.raises(InputError, match="id, cluster or text"):
        jc.report(bare, judge="judge", human="human", make_split=True)
    with pytest.raises(InputError, match="already"):
        report(IN_A_COLUMN, split="split", make_split=True)


def test_record_gate_readiness_and_history_pass_on_an_opened_holdout(tmp_path):
    opened = report(ROWS, make_split=True, open_holdout=True)
    versions = [json.loads(one.record_json())["format_version"] for one in (MADE, opened)]
    assert versions == [1, 2]
    met = [{c.check: c.met for c in one.readiness}["Separate splits"] for one in (MADE, opened)]
    assert met == [True, False]
    record = saved(tmp_path, "opened.json", opened.record_json())
    assert "was opened" in jc.gate(record, min_pass_rate=0.5).notes[0]
    assert not jc.gate(MADE, min_pass_rate=0.5).notes
    later = report(revised(ROWS, sorted(errors(ROWS))[::2]), make_split=True)
    assert jc.gate([later, record], min_pass_rate=0.5).judged.holdout_opened
    history = jc.history([later, record])
    assert [one.holdout_opened for one in history.passes] == [True, True]
    assert "holdout opened" in history.to_markdown()


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_examples_are_chosen_by_id_row_or_tag():
    wrong = sorted(errors(ROWS) & DEVELOPMENT)
    assert len(lines(MADE.examples_jsonl())) == 20 < len(wrong)
    row = ROWS[at := int(wrong[0][1:-1])]
    for name in (wrong[0], f"row={at + 1}", f"#T{wrong[0]}"):
        (one,) = lines(MADE.examples_jsonl(name))
        said = [one[key] for key in ("id", "label", "note", "verdict", "reason")]
        assert said == [row[key] for key in ("id", "human", "note", "judge", "reason")]
        assert one["item"]["text"] == row["text"]
    assert named_in(MADE.examples_markdown(["#odd", "#even"]), errors(ROWS)) == set(wrong)


def test_no_holdout_item_can_be_an_example():
    opened = report(ROWS, make_split=True, open_holdout=True)
    assert not named_in(opened.examples_markdown(["#odd", "#even"]), HOLDOUT)
    for name in (min(HOLDOUT & errors(ROWS)), min(HOLDOUT - errors(ROWS))):
        with pytest.raises(InputError, match="names no error among the development"):
            opened.examples_jsonl(name)
    with pytest.raises(InputError, match="Make one first") as asked:
        report(ROWS).examples_markdown()
    assert list(asked.value.answers) == [{"make_split": True}]


def test_an_examples_text_cannot_leave_its_fence():
    rows = [row | {"text": f"````\n# {row['id']} <b>"} for row in ROWS]
    text = report(rows, make_split=True).examples_markdown(min(errors(ROWS) & DEVELOPMENT))
    assert "`````\n[text]\n````\n# k" in text


@pytest.mark.parametrize("suffix", ["md", "jsonl"])
@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"make_split": True},
        {"id": None},
        {"id": None, "cluster": None, "confirm": "related_rows"},
    ],
)
def test_examples_keep_their_split_out_of_any_later_headline(tmp_path, suffix, keywords):
    MADE.save_examples(path := tmp_path / f"examples.{suffix}", min(errors(ROWS) & DEVELOPMENT))
    later = saved(tmp_path, "later.csv", as_csv(revised(ROWS, DEVELOPMENT)[::-1]))
    found = report([later, path], **keywords)
    assert (found.rows.development, found.counts) == (len(DEVELOPMENT), MADE.counts)
    assert found.pass_rate.value == pytest.approx(MADE.pass_rate.value)


def test_examples_outrank_a_changed_split_and_reach_the_gate(tmp_path):
    MADE.save_examples(path := tmp_path / "examples.md")
    later = saved(tmp_path, "later.csv", as_csv([row | {"split": "test"} for row in ROWS]))
    assert ids(report([later, path], split="split").study) == HOLDOUT
    roles = {"judge": "judge", "human": "human", "sampling": "random", "min_pass_rate": 0.5}
    assert jc.gate([later, path], id="id", **roles).judged.labels == len(HOLDOUT)
    with pytest.raises(InputError, match="known by their cluster or id or text"):
        jc.gate([later, path], confirm="related_rows", **roles)
    with pytest.raises(InputError, match="Give it with the data"):
        jc.gate(report(ROWS), min_pass_rate=0.5, **MADE.fingerprints())


@pytest.mark.parametrize("stamp", ['"tuned_on": []}', '"tuned_on": ["id:12"]}', '"tuned_on": ["i'])
def test_damaged_examples_are_refused(tmp_path, stamp):
    opening = '{"judge_calibrator": "examples", "format_version": 1, '
    files = [saved(tmp_path, "run.csv", as_csv(ROWS)), saved(tmp_path, "e.jsonl", opening + stamp)]
    with pytest.raises(InputError, match=r"e\.jsonl"):
        report(files)


def filled(drawn, folder):
    truth = {row["text"]: row["human"] for row in run(labelled=1200)}
    sheet = list(csv.DictReader(io.StringIO(drawn.sheet_csv().removeprefix("\ufeff"))))
    labels = [{"item": row["item"], "label": truth[row["text"]]} for row in sheet]
    names = f"sheet-{drawn.batch}.csv", f"draw-{drawn.batch}.json"
    return [saved(folder, names[0], as_csv(labels)), saved(folder, names[1], drawn.record_json())]


@pytest.mark.parametrize("keywords", [{"id": "id", "allocate": "verdict"}, {}])
def test_a_draw_keeps_its_split_and_examples_through_a_further_batch(tmp_path, keywords, capsys):
    rows = [{k: row[k] for k in ("id", "text", "judge")} for row in run(labelled=1200)]
    files = [saved(tmp_path, "run.csv", as_csv(rows))]
    files += filled(jc.sample(files, judge="judge", text="text", size=100, **keywords), tmp_path)
    path = tmp_path / "examples.md"
    assert main(["report", *map(str, files), "--examples", str(path)]) == 2
    assert "--make-split" in capsys.readouterr().err
    assert main(["report", *map(str, files), "--make-split", "--examples", str(path)]) == 0
    first = jc.report(files, make_split=False)
    assert 30 < first.rows.development < 70
    assert "Text of" in path.read_text()
    assert "Text of" not in files[2].read_text()
    files = [*files[:2], *filled(jc.sample(files, size=100), tmp_path)]
    second = jc.report(files)
    rows_of = [set(one.study.development.items.row_numbers) for one in (first, second)]
    assert rows_of[0] < rows_of[1]
    assert second.rows.labelled + second.rows.development == 200
    assert isinstance(second.pass_rate, jc.Estimate)


def test_examples_leave_a_stock_answer_in_the_figures(tmp_path):
    rows = [row | {"text": "I cannot help."} if at % 5 == 0 else row for at, row in enumerate(ROWS)]
    report(rows, make_split=True).save_examples(path := tmp_path / "examples.md")
    assert ids(report([saved(tmp_path, "run.csv", as_csv(rows)), path]).study) == HOLDOUT


def test_examples_change_nothing_for_other_items(tmp_path):
    MADE.save_examples(path := tmp_path / "examples.md")
    rows = [row | {key: f"new {row[key]}" for key in ("id", "cluster", "text")} for row in ROWS]
    found = report([saved(tmp_path, "run.csv", as_csv(rows)), path])
    assert (found.pass_rate, found.development) == (report(ROWS).pass_rate, None)
    assert "None of the labels was recognised" in found.to_markdown()


def test_rewritten_examples_never_pass_for_rows(tmp_path):
    rewritten = saved(tmp_path, "e.json", json.dumps(lines(MADE.examples_jsonl()), sort_keys=True))
    with pytest.raises(InputError, match="not an examples file as it was saved"):
        report([saved(tmp_path, "run.csv", as_csv(ROWS)), rewritten])


def test_the_same_ids_with_other_texts_are_asked_about(tmp_path):
    MADE.save_examples(path := tmp_path / "examples.md")
    rows = [row | {"text": f"Other {row['id']}"} for row in ROWS]
    files = [saved(tmp_path, "run.csv", as_csv(rows)), path]
    with pytest.raises(InputError, match="but another text") as asked:
        report(files)
    same, others = asked.value.answers
    assert ids(report(files, **same).study) == HOLDOUT
    assert report(files, **others).pass_rate == report(rows).pass_rate
    saved(tmp_path, "run.csv", as_csv(ROWS))
    assert ids(report(files, **others).study) == HOLDOUT


def test_disputes_are_listed_on_both_sides_but_not_once_settled_in_the_holdout():
    other = {"pass": "fail", "fail": "pass", "": ""}
    rows = [
        row
        | {"a": row["human"], "b": other[row["human"]] if at % 5 == 0 else row["human"]}
        | ({"human": ""} if at % 10 == 0 else {})
        for at, row in enumerate(ROWS)
    ]
    disputed = {row["id"] for row in rows if row["a"] != row["b"]}
    unsettled = {row["id"] for row in rows if row["a"] and not row["human"]}
    found = report(rows, rater=["a", "b"], make_split=True)
    assert named_in(found.disputes_csv(), disputed) == unsettled | disputed & DEVELOPMENT
    assert (found.raters.unsettled, found.raters.disputed) == (
        len(unsettled),
        len(disputed & HOLDOUT),
    )


def test_later_rounds_are_known_with_a_label_corrected_or_the_split_forgotten(tmp_path):
    opened = report(ROWS, make_split=True, open_holdout=True)
    record = saved(tmp_path, "opened.json", opened.record_json())
    name = min(errors(ROWS) & HOLDOUT)
    rows = [row | {"human": row["judge"]} if row["id"] == name else row for row in ROWS]
    assert jc.gate([report(rows, make_split=True), record], min_kappa=0).judged.holdout_opened
    record = saved(tmp_path, "closed.json", MADE.record_json())
    for check in (jc.gate, jc.history):
        assert "with no split" in check([report(rows), record], min_kappa=0).notes[0]
        assert not check([report(rows, make_split=True), record], min_kappa=0).notes


def test_rounds_under_other_filters_are_not_compared(tmp_path):
    rows = [row | {"lang": ("en", "de")[at // 2 % 2]} for at, row in enumerate(ROWS)]
    rows = revised(rows, {row["id"] for row in rows if row["lang"] == "en"} & errors(rows))
    records = [
        saved(tmp_path, f"{one}.json", report(rows, where=f"lang={one}").record_json())
        for one in ("en", "de")
    ]
    apart, together = (jc.history(records, min_kappa=0, confirm=c) for c in (None, "other_rows"))
    assert (apart.stop, apart.setbacks) == ([], [])
    assert "rows where lang=en" in apart.notes[0]
    assert together.setbacks
    assert (together.stop, together.notes) == (["cleared_twice"], [])
    assert "rows where lang=de" in jc.gate(records[1], min_kappa=0).to_markdown()


@pytest.fixture
def released(tmp_path):
    """A draw of the first release, with its run and its sheet."""
    names = "draw.json", "made-up-run.csv", "sheet.csv"
    return [Path(shutil.copy(Path(__file__).parent / "saved_v1" / n, tmp_path)) for n in names]


def test_examples_add_to_each_record_and_take_nothing_from_it(tmp_path, released):
    before, whole = json.loads(released[0].read_text()), jc.report(released).rows.labelled
    copy = Path(shutil.copy(released[0], tmp_path / "copy.json"))
    copy.chmod(0o600)
    found = jc.report([*released, copy], make_split=True)
    assert found.save_examples(tmp_path / "e.md") == [released[0], copy]
    after = json.loads(copy.read_text())
    after["batches"] = [{k: b[k] for k in before["batches"][0]} for b in after["batches"]]
    assert {key for key in before if before[key] != after[key]} == {"format_version"}
    assert copy.stat().st_mode & 0o777 == 0o600
    assert jc.report(released).rows.labelled == found.rows.labelled < whole


@pytest.mark.parametrize("step", ["access", "fsync", "replace"])
def test_a_record_that_cannot_be_written_stays_whole(tmp_path, released, monkeypatch, step):
    def fail(*_):
        raise PermissionError

    before, found = released[0].read_bytes(), jc.report(released, make_split=True)
    monkeypatch.setattr(os, step, fail)
    assert found.save_examples(path := tmp_path / "e.md") == []
    assert (released[0].read_bytes(), {*tmp_path.iterdir()}) == (before, {*released, path})
    assert jc.report([*released, path]).rows.development == found.rows.development


def test_examples_overwrite_only_examples(tmp_path):
    for _ in range(2):
        MADE.save_examples(tmp_path / "e.md")
    with pytest.raises(InputError, match="would be lost"):
        MADE.save_examples(prompt := saved(tmp_path, "prompt.md", "You are a judge."))
    assert prompt.read_text() == "You are a judge."
