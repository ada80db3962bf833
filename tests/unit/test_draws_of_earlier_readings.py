"""A draw still opens where a release read the run's cells or first row in another way."""

import json
from pathlib import Path

import pytest

import judge_calibrator as jc
from gating import Folder
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.read import read_columns
from printed_draws import RUNS

SAVED = Path(__file__).with_name("saved_v1")
RECORDS = json.loads((SAVED / "printed_draws.json").read_text())
NO_HEADER = "q0,pass\n" + "".join(f"q{n},{'pass' if n % 3 else 'fail'}\n" for n in range(1, 60))


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def with_sheet(folder, record):
    items = list(DrawRecord.read(record).rows)
    return [record, folder.csv("s.csv", {"item": items, "label": ["pass"] * len(items)})]


@pytest.mark.parametrize("name", RUNS)
def test_a_draw_from_python_values_opens_and_goes_on(folder, name):
    record = folder.write("draw.json", json.dumps(RECORDS[name]))
    files = [RUNS[name][0], *with_sheet(folder, record)]
    assert jc.report(files).record.labels == 3
    assert len(jc.sample(files, size=2).record.rows) == 5


def test_a_draw_from_other_values_is_refused(folder):
    record, (run, _) = folder.write("draw.json", json.dumps(RECORDS["decimal"])), RUNS["decimal"]
    with pytest.raises(jc.InputError, match="another run"):
        jc.report([run | {"key": [key + 1 for key in run["key"]]}, *with_sheet(folder, record)])


def test_traces_keep_their_requests_to_show():
    assert read_columns(RUNS["traces"][0]).cells("input", [1]) == ['{"question":"q1"}']


def test_a_draw_that_took_the_first_item_for_names_opens(folder):
    draw = with_sheet(folder, SAVED / "draw-without-header.json")
    assert jc.report([folder.write("run.csv", NO_HEADER), *draw]).record.labels == 10


def test_it_does_not_open_on_the_first_of_several_files(folder, tmp_path):
    (parts := tmp_path / "parts").mkdir()
    (parts / "a.csv").write_text(NO_HEADER)
    (parts / "b.csv").write_text("r1,fail\nr2,pass\nr3,fail\n")
    with pytest.raises(jc.InputError, match="another run"):
        jc.report([parts, *with_sheet(folder, SAVED / "draw-without-header.json")])


@pytest.mark.parametrize("header", ["yes", "no"])
def test_a_draw_opens_whatever_is_said_of_a_doubtful_header(folder, header):
    run = "Mensch,0.5\n" + "".join(f"{n + 50},{n % 2}\n" for n in range(1, 60))
    draw = with_sheet(folder, SAVED / "draw-with-odd-header.json")
    assert jc.report([folder.write("run.csv", run), *draw], header=header).record.labels == 10
