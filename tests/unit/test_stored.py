"""Files as saved with format version 1. They must open for good, so never write them again."""

import json
from pathlib import Path

import pytest

import judge_calibrator as jc
from judge_calibrator import stored
from judge_calibrator.release.record import Record
from viewing import View

SAVED = Path(__file__).with_name("saved_v1")


def test_a_draw_and_its_sheet():
    result = jc.report([SAVED / name for name in ("made-up-run.csv", "draw.json", "sheet.csv")])
    assert (result.sampling, result.rows.labelled, result.rows.unsure) == ("stratified", 30, 1)
    strata = result.study.items.stratum
    sizes = {name: int((strata.codes == code).sum()) for code, name in enumerate(strata.names)}
    assert sorted(sizes.values()) == [10, 10, 20, 20, 20, 20]


def test_labelling_progress(tmp_path):
    view = View("label", tmp_path)
    view.stored = (SAVED / "progress.json").read_text()
    view.add("made-up-run.csv", (SAVED / "made-up-run.csv").read_text())
    assert "Item 3 of 30" in view.send("start").html
    assert view.send("undo").typed["note"] == "close call"


def test_a_record_opens_whole():
    text = (SAVED / "record.json").read_text()
    assert Record.of(stored.parse("record", text)).to_json() == text
    assert "Kappa" in jc.gate(SAVED / "record.json", SAVED / "policy.toml").to_text()


def test_a_newer_version_is_named(tmp_path):
    newer = (
        (SAVED / "record.json").read_text().replace('"format_version": 1', '"format_version": 2')
    )
    (tmp_path / "record.json").write_text(newer)
    with pytest.raises(jc.InputError, match="newer version"):
        jc.history(tmp_path / "record.json")


@pytest.mark.parametrize(
    ("name", "patterns", "passes"),
    [
        ("bar", {"score": ["0.6999999999999998", "0.7", "0.2"]}, 40),
        ("code", {"score": [-1, 2, 5, 8, 9]}, 48),
        ("error", {"ok": [0, 1, 1], "parse_error": [1, 0, 0, 0, 0, 0]}, 80),
        ("heading", {"attack_success": [0, 1, 1]}, 80),
    ],
)
def test_a_draw_keeps_its_strata_though_its_run_is_now_read_otherwise(
    tmp_path, name, patterns, passes
):
    record = json.loads((SAVED / "draws-read-otherwise.json").read_text())[name]
    (tmp_path / "draw.json").write_text(json.dumps(record))
    run = {column: cells * (120 // len(cells)) for column, cells in patterns.items()}
    names = [f"{record['batches'][0]['code']}-{n + 1}" for n in range(20)]
    given = [run, {"item": names, "label": ["pass", "fail"] * 10}, tmp_path / "draw.json"]
    assert jc.report(given).rows.labelled == 20
    strata = jc.sample(given, size=10).to_dict()["strata"]
    assert (strata["judge passed"]["items"], strata["judge failed"]["items"]) == (
        passes,
        120 - passes,
    )
