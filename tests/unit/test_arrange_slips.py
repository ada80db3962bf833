"""Slips with folders, sheets, filters and positions give no wrong number. The data is made up."""

import csv
import io
import json
import shutil
from itertools import pairwise

import pytest

import judge_calibrator as jc
from arranging import SIDES, as_csv, as_sheet, items, refusal, same, write
from reading import workbook

ROWS = [row | {"text": f"answer to {row['id']}"} for row in items(1, 300)]
PLAIN = ("verdict", "label")


def halves(*columns):
    return {"d/a.csv": as_csv(ROWS[:150], *columns), "d/b.csv": as_csv(ROWS[150:], *columns)}


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture(scope="module")
def plain():
    return jc.report(ROWS, **SIDES)


def test_an_edited_copy_or_an_extract_is_named_with_the_way_to_leave_it_out(tmp_path, plain):
    edited = [r | {"label": "pass"} if n < 12 else r for n, r in enumerate(ROWS[:150])]
    extract = [row for row in ROWS if row["label"] not in ("", row["verdict"])]
    for name, rows, columns in (
        ("old", edited, ("id", *PLAIN)),
        ("wrong", extract, ("text", *PLAIN)),
    ):
        write(tmp_path / name, halves(*columns) | {f"d/a_{name}.csv": as_csv(rows, *columns)})
        folder = tmp_path / name / "d"
        assert f'where "file!=a_{name}"' in str(refusal(folder, **SIDES))
        for spelled in (f"a_{name}", f"a_{name}.csv", f"d/a_{name}.csv"):
            assert same(jc.report(folder, where=f"file!={spelled}", **SIDES), plain)


@pytest.mark.parametrize(
    "extra", [as_csv(ROWS, *PLAIN), "verdict,good,bad\npass,92,10\nfail,17,37\n"]
)
def test_a_sheet_of_everything_or_a_pivot_is_no_further_items(tmp_path, plain, extra):
    sheets = {m: as_csv([r for r in ROWS if r["model"] == m], *PLAIN) for m in ("elm", "fir")}
    sheets["All"] = extra
    (book,) = write(tmp_path, {"b.xlsx": workbook({n: as_sheet(t) for n, t in sheets.items()})})
    assert "sheet!=All" in str(refusal(book, sheet=[*sheets], **SIDES))
    assert same(jc.report(book, sheet=[*sheets], where="sheet!=All", **SIDES), plain)


def test_a_folder_of_single_items_counts_once_however_it_is_reached(tmp_path):
    rows = [{name: row[name] for name in PLAIN} for row in ROWS[:80]]
    write(tmp_path, {f"run/{n}.json": json.dumps(row) for n, row in enumerate(rows)})
    expected, run = jc.report(rows, **SIDES), tmp_path / "run"
    (tmp_path / "latest").symlink_to(run)
    (run / "up").symlink_to(tmp_path)
    (run / "first.json").symlink_to(run / "0.json")
    (run / "gone.md").symlink_to(tmp_path / "nothing")
    for data in (tmp_path, [run, run], [run, tmp_path / "latest"]):
        assert same(jc.report(data, **SIDES), expected)
    shutil.copytree(run, tmp_path / "run copy", ignore=shutil.ignore_patterns("[a-z]*"))
    assert "repeats the verdicts and labels" in str(refusal(tmp_path, **SIDES))


def test_a_reports_own_outputs_in_its_folder_are_passed_over(tmp_path, plain):
    outputs = {
        "d/report.json": plain.to_json(),
        "d/report.txt": plain.to_text(),
        "d/record.json": plain.record_json(),
        "d/wrong.csv": plain.disagreements_csv(),
    }
    write(tmp_path, halves(*PLAIN) | outputs)
    found = jc.report(tmp_path / "d", **SIDES)
    assert same(found, plain)
    assert any("d/wrong.csv" in said for said in found.rows.readings)


@pytest.mark.parametrize("where", ["label=pass", "label!=fail"])
def test_a_filter_on_the_labels_must_be_confirmed(where):
    (answer,) = refusal(ROWS, where=where, **SIDES).answers
    assert jc.report(ROWS, where=where, **SIDES, **answer).pass_rate.value == 1
    criteria = {name: (f"{name}_verdict", f"{name}_label") for name in ("tone", "facts")}
    assert "tone_label" in str(refusal(ROWS, where=f"tone_{where}", criteria=criteria))
    assert jc.report(ROWS, where="label!=", **SIDES).rows.unlabelled == 0


def test_a_gate_compares_only_what_was_filtered_alike(tmp_path):
    new = [row | {"id": f"new {row['id']}"} for row in items(2, 300)]
    records = {
        "all.json": jc.report(ROWS, **SIDES).record_json(),
        "elm.json": jc.report(ROWS, where="Model = ELM", **SIDES).record_json(),
    }
    run, bare, whole, part = write(
        tmp_path, {"new.csv": as_csv(new), "bare.csv": as_csv(new, "verdict"), **records}
    )
    rule = {"where": "model=elm", "max_regression": 0.5, **SIDES}
    assert jc.gate([run, part], **rule).outcome == "pass"
    assert [q.refused for q in jc.gate([run, whole], **rule).questions] == ["other_rows"]
    assert jc.gate([run, whole], confirm="other_rows", **rule).outcome == "pass"
    assert jc.gate([bare, part], judge="verdict", min_kappa=0.1).outcome == "inconclusive"
    assert jc.gate(part, where="model=elm", min_pass_rate=0.1).outcome == "pass"
    with pytest.raises(jc.InputError, match="give the rows"):
        jc.gate(whole, where="model=elm", min_pass_rate=0.1)


@pytest.mark.parametrize(("ours", "theirs"), [("id", "ID"), ("id", "item_id"), ("model", "model")])
def test_any_shared_column_shows_that_files_are_in_another_order(tmp_path, plain, ours, theirs):
    def files(rows):
        labels = as_csv(rows, "label", **{theirs: ours})
        return write(tmp_path, {"j.csv": as_csv(ROWS, ours, "verdict"), "h.csv": labels})

    assert same(jc.report(files(ROWS), join="position", **SIDES), plain)
    assert "another order" in str(refusal(files(ROWS[1:] + ROWS[:1]), join="position", **SIDES))


def test_lists_align_only_if_each_is_as_long_as_its_partner(tmp_path):
    def side(name, cuts):
        parts = (ROWS[start:end] for start, end in pairwise(cuts))
        return lines({"checks": [{name: row[name]} for row in part]} for part in parts)

    files = {"j.jsonl": side("verdict", [0, 5, 10, 15]), "h.jsonl": side("label", [0, 4, 10, 15])}
    found = refusal(write(tmp_path, files), join="position", records="checks", **SIDES)
    assert "different lengths at row 1" in str(found)


@pytest.mark.parametrize(
    "path",
    ["{side}/t{n}.csv", "{side}/t{n}/r.csv", "t{n}/{side}/r.csv", "t{n}/{side}.csv"],
)
def test_files_in_folders_align_with_their_partners(tmp_path, plain, path):
    files = {
        path.format(side=side, n=n): as_csv(ROWS[100 * n :][:100], "model", side)
        for side in PLAIN
        for n in range(3)
    }
    *_, last = write(tmp_path, files)
    assert same(jc.report(tmp_path, join="position", **SIDES), plain)
    last.unlink()
    assert "t2" in str(found := refusal(tmp_path, join="position", **SIDES))
    assert "no partner" in str(found)


def test_each_criterion_keeps_its_own_errors():
    rows = [
        row | {"tone_error": "timeout" * (n % 7 == 0), "facts_error": "429" * (n % 11 == 0)}
        for n, row in enumerate(ROWS)
    ]
    criteria = {name: (f"{name}_verdict", f"{name}_label") for name in ("tone", "facts")}
    for error in ("error", "tone_error"):
        found = jc.report(rows, criteria=criteria, error=error, sampling="random")
        for name, (judge, human) in criteria.items():
            alone = {"judge": judge, "human": human, "error": f"{name}_error", "sampling": "random"}
            assert same(found.criteria[name], jc.report(rows, **alone))


def test_a_sheet_leads_its_rater_to_each_item_and_comes_back_to_the_folder(tmp_path):
    def records(rows):
        checks = [{"verdict": row["verdict"]} for row in rows]
        return lines({"checks": checks[at : at + 5]} for at in range(0, len(checks), 5))

    folder = tmp_path / "d"
    a, b = write(folder, {"a.jsonl": records(ROWS[:150]), "b.jsonl": records(ROWS[150:])})
    keywords = {"records": "checks", "judge": "checks.verdict", "where": "checks.position!=4"}
    drawn = jc.sample([b, a], size=60, seed=1, **keywords)
    sheet = list(csv.DictReader(io.StringIO(drawn.sheet_csv().lstrip("\ufeff"))))
    for row in sheet:
        at = 150 * (row["file"] == "b") + 5 * (int(row["row"]) - 1) + int(row["checks.position"])
        row["label"] = ROWS[at]["verdict"]
    write(folder, drawn.files() | {"filled.csv": as_csv(sheet)})
    found = jc.report(folder)
    assert (found.agreement.kappa.value, found.rows.labelled) == (1, 60)
    assert jc.report(folder, where="file=a").rows.read == found.rows.read


def test_a_folders_column_is_named_once(tmp_path):
    sides = {"judge": "verdict", "human": "label"}
    files = {
        f"{side}/t{n}.csv": as_csv(ROWS[150 * n :][:150], "id", met=column)
        for side, column in sides.items()
        for n in range(2)
    }
    write(tmp_path / "d", files)
    found = jc.report(tmp_path / "d", judge="judge:met", human="human:met", id="id")
    assert list(found.rows.columns["judge"]) == ["d/judge:met"]


def test_equal_small_totals_in_a_folder_are_no_copies(tmp_path):
    day = "verdict,label,n\npass,,48\nfail,,2\n"
    labels = as_csv([row | {"n": 1} for row in ROWS if row["label"]], *PLAIN, "n")
    write(tmp_path, {"1.csv": day, "2.csv": day, "labels.csv": labels})
    assert jc.report(tmp_path, count="n", overlap=False, **SIDES).rows.unlabelled == 100


@pytest.mark.parametrize(
    "stray",
    [as_csv(ROWS, "id", "verdict"), "model,rate\nelm,0.7\nfir,0.6\n"],
    ids=["all", "summary"],
)
def test_a_draw_takes_no_items_from_a_stray_file(tmp_path, stray):
    write(tmp_path, halves("id", "verdict") | {"d/more.csv": stray})
    with pytest.raises(jc.InputError, match="file!="):
        jc.sample(tmp_path / "d", judge="verdict")
    assert len(jc.sample(tmp_path / "d", judge="verdict", where="file!=more").run.rows) == len(ROWS)


def test_values_by_id_beside_a_few_others_are_the_rows(tmp_path, plain):
    def by_id(name):
        return {row["id"]: row[name] for row in ROWS}

    documents = {
        "j.json": {"version": 1, "verdict": by_id("verdict")},
        "h.json": {"by": "a model", "label": by_id("label")},
        "both.json": {"label": by_id("label"), "old": {f"x{n}": [] for n in range(12)}},
    }
    judge, human, both = write(tmp_path, {n: json.dumps(one) for n, one in documents.items()})
    assert same(jc.report([judge, human], id="key", **SIDES), plain)
    assert refusal([judge, both], id="key", **SIDES).field == "records"
    assert same(jc.report([judge, both], id="key", records="label", **SIDES), plain)
