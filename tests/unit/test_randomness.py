"""The streams that saved files depend on."""

import json
from pathlib import Path

import judge_calibrator as jc
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.stats import randomness

SAVED = Path(__file__).with_name("saved_v1")


def test_keys_are_those_of_the_reference_splitmix64():
    first = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert randomness.random_keys(3, 0).tolist() == first


def test_a_released_draw_is_drawn_again_item_for_item():
    saved = json.loads((SAVED / "draw.json").read_text())
    again = jc.sample(SAVED / "made-up-run.csv", size=30, allocate="score", **saved["columns"])
    assert again.record.batches == DrawRecord.read(SAVED / "draw.json").batches


def test_ids_hash_as_they_did_when_splits_and_records_were_saved():
    assert randomness.split_hashes(["q1", "q2"]).tolist() == [3598639127, 1186500981]
    assert randomness.sketch_hashes(["q1", "q2"]).tolist() == [2614402167, 34831430]
