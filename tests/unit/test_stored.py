"""Files as saved with format version 1. They must open for good, so never write them again."""

import json
from pathlib import Path

import pytest

import judge_calibrator as jc
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.release.record import Record
from judge_calibrator.web.workspace.progress import Progress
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
    progress = Progress.load(view.stored)
    assert progress.undo().lines == [("d4915cf33-2", "", "label", "fail")]
    assert progress.said["d4915cf33-2", ""].notes == {"": "close call"}


def test_a_record_opens_whole():
    text = (SAVED / "record.json").read_text()
    assert Record.from_json(text.encode()).to_json() == text
    assert "Kappa" in jc.gate(SAVED / "record.json", SAVED / "policy.toml").to_text()


def test_a_newer_version_is_named(tmp_path):
    newer = (
        (SAVED / "record.json").read_text().replace('"format_version": 1', '"format_version": 3')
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


FIGURE = ("criteria", "", "figures", "kappa")


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("record.json", ("criteria",), {}),
        ("record.json", ("criteria", "", "verdicts"), None),
        ("record.json", ("criteria", "", "labels"), "many"),
        ("record.json", ("confidence",), 2),
        ("record.json", ("outcome",), "maybe"),
        ("record.json", (*FIGURE, "low"), 0.99),
        ("record.json", (*FIGURE, "high"), None),
        ("record.json", (*FIGURE, "value"), float("nan")),
        ("record.json", FIGURE, 0.5),
        ("draw.json", ("allocation",), None),
        ("draw.json", ("allocation",), "by eye"),
        ("draw.json", ("batches",), []),
        ("draw.json", ("columns", "judge"), None),
        ("draw.json", ("columns", "judge"), {"a": 1}),
        ("draw.json", ("columns", "jugde"), "verdict"),
        ("draw.json", ("batches", 0, "rows", 0), 1.5),
        ("progress.json", ("labels",), {}),
        ("progress.json", ("history", 0, 1), "note"),
        ("progress.json", ("record", "batches"), []),
        ("progress.json", ("judge_calibrator",), "draw"),
    ],
)
def test_a_wrong_or_missing_part_is_named_as_damage(tmp_path, name, path, value):
    part = content = json.loads((SAVED / name).read_text())
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    if value is None:
        del part[path[-1]]
    (tmp_path / name).write_text(json.dumps(content))
    readers = {"record.json": jc.history, "draw.json": DrawRecord.read}
    named = f"{name}: .*" * (name in readers)
    with pytest.raises(jc.InputError, match=f"{named}may have been edited or cut"):
        readers.get(name, lambda file: Progress.load(file.read_text()))(tmp_path / name)


def test_half_an_emoji_in_a_name_survives():
    text = (SAVED / "record.json").read_text().replace("topic=a", "topic=\\ud83d")
    assert Record.from_json(text.encode()).to_json() == text


def test_settings():
    path, run = SAVED / "settings.toml", SAVED / "made-up-run.csv"
    drawn = jc.sample(run, settings=path).record
    assert drawn.batches == DrawRecord.read(SAVED / "draw.json").batches
    assert drawn.rubric == 'A "made-up" rubric.\nIt has two lines.'
    files = [run, SAVED / "draw.json", SAVED / "sheet.csv"]
    result = jc.report(files, settings=path)
    assert result.confidence == 0.9
    assert result.judge_costs.judges["score"].per_thousand.value == pytest.approx(3)
    assert [rule.bar for rule in jc.gate(files, settings=path).rules] == [0.5, 0.5]
    goal = jc.plan(161, 21, 2, 16, 5000, 4700, settings=path).goal
    assert (goal.margin, goal.confidence) == (0.02, 0.9)
