"""A draw on an export still opens when the export is read in another way."""

import csv
import io
import json
from pathlib import Path

import msgspec
import pytest

import judge_calibrator as jc
from exporting import check
from gating import Folder
from judge_calibrator.labelling.migration import run_of
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.read import read_file
from stored_exports import EXPORTS, graded

SAVED = json.loads((Path(__file__).parent / "saved_v1" / "export_draws.json").read_text())


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


@pytest.mark.parametrize("name", SAVED)
def test_a_draw_of_the_first_release_opens_with_its_strata(folder, name):
    export = folder.write("export", EXPORTS[name.rpartition(" ")[0]])
    record = msgspec.convert(SAVED[name]["record"], DrawRecord)
    found = jc.Sample(run_of(read_file(export), record), record).to_dict()["strata"]
    assert {stratum: one["items"] for stratum, one in found.items()} == SAVED[name]["strata"]
    items = list(record.rows)
    sheet = folder.csv("s.csv", {"item": items, "label": ["pass"] * len(items)})
    files = [export, folder.write("draw.json", json.dumps(SAVED[name]["record"])), sheet]
    assert jc.report(files).record.labels == len(items)
    files[1] = folder.write("next.json", (more := jc.sample(files, size=4)).record_json())
    assert run_of(read_file(export), DrawRecord.read(files[1])).drew(more.record.batches[-1])


def drawn(folder, allocate):
    export = folder.write("then", graded(lambda n: check(n % 3 > 0)))
    made = jc.sample(export, size=20, allocate=allocate, floor=3)
    rows = list(csv.DictReader(io.StringIO(made.sheet_csv().lstrip("\ufeff"))))
    sheet = {name: [row[name] for row in rows] for name in ("item", "output")}
    return folder.write("draw.json", made.record_json()), sheet | {"label": ["pass", "fail"] * 10}


def test_its_sheets_open_a_uniform_draw_whatever_became_of_the_verdicts(folder):
    record, sheet = drawn(folder, "uniform")
    filled = folder.csv("s.csv", sheet)
    now = folder.write("now", graded(lambda n: check(n % 4 > 0)))
    assert jc.report([now, record, filled]).record.labels == 20
    others = (
        [folder.write("longer", graded(lambda n: check(n % 4 > 0), range(60))), filled],
        [folder.write("shifted", graded(lambda n: check(n % 4 > 0), range(1, 41))), filled],
        [now, folder.csv("bare.csv", {name: sheet[name] for name in ("item", "label")})],
    )
    for files in others:
        with pytest.raises(jc.InputError, match="does not fit"):
            jc.report([*files, record])


def test_a_draw_whose_strata_are_lost_says_how_to_keep_its_labels(folder):
    record, sheet = drawn(folder, "verdict")
    now = folder.write("now", graded(lambda n: check(n % 4 > 0)))
    with pytest.raises(jc.InputError, match=r"earlier release.*text as the id"):
        jc.report([now, record, folder.csv("s.csv", sheet)])
    labels = folder.csv("labels.csv", {name: sheet[name] for name in ("output", "label")})
    assert jc.report([now, labels], id="output", human="label").record.labels == 20
