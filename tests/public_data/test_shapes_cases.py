"""Ordinary files of many shapes, each as it was saved, in the command and in the page."""

import json
import shlex
from functools import reduce

import pytest

from judge_calibrator import cli
from judge_calibrator.answers import as_options
from viewing import View

pytestmark = pytest.mark.public_data

KAPPA = "agreement.kappa.value"
SAME = {KAPPA: 0.659}
# Files by the start of their names; whether the command asks; what is then added; the figures.
CASES = {
    "plain_names.csv": (False, {}, SAME),
    "plain_names.parquet": (False, {}, SAME),
    "shared_id": (False, {}, SAME),
    "by_position": (True, {}, SAME),
    "columns_and_note": (True, {}, SAME | {"rows.labelled": 20}),
    "list_in_record": (True, {}, {KAPPA: 0.794, "bias.position.flip_rate.value": 6 / 20}),
    "file_per_task": (True, {}, SAME),
    "no_header": (False, {}, {KAPPA: 0.556}),
    "sheet_per_system": (
        True,
        {},
        {"rows.read": 30, "systems.elm.pass_rate.value": 0.65, "systems.fir.pass_rate.value": 0.2},
    ),
    "criteria_in_columns": (
        False,
        {},
        {
            "criteria.resolved.pass_rate.value": 0.795,
            "criteria.policy.pass_rate.value": 0.947,
            "criteria.tone.pass_rate.value": 0.922,
        },
    ),
    "wide_and_long": (False, {}, {f"criteria.tone.{KAPPA}": 0.659, f"criteria.facts.{KAPPA}": 1}),
    "a_beats_b": (
        True,
        {"verdicts_name": "seat"},
        {KAPPA: 0.829, "bias.position.flip_rate.value": 2 / 20},
    ),
    "preference_codes": (False, {}, {"win_rate.judge_b_rate.value": 0.3}),
    "preference_weighted": (False, {}, {"win_rate.judge_b_rate.value": 0.3}),
    "empty_rows": (
        False,
        {"where": "judge!="},
        {"rows.labelled": 40, "gaps.0.value": 0.65},
    ),
    "chats": (True, {}, {"rows.unscored": 0, "rows.left_out": 0}),
}
every_case = pytest.mark.parametrize("name", CASES)


@pytest.fixture
def shapes(public_data):
    return public_data.parent / "cases" / "shapes"


def check(result, right):
    def step(part, key):
        return part[int(key) if isinstance(part, list) else key]

    found = {path: reduce(step, path.split("."), result) for path in right}
    assert found == pytest.approx(right, abs=0.001)


def test_every_file_has_a_case(shapes):
    assert all(path.name.startswith(tuple(CASES)) for path in shapes.iterdir())


@every_case
def test_in_the_command(shapes, capsys, name):
    asks, added, right = CASES[name]
    words = ["report", *map(str, sorted(shapes.glob(f"{name}*"))), "--sampling", "random"]
    words += ["--format", "json", *as_options(added)]
    if asks:
        assert cli.main(words) == 2
        words = shlex.split(capsys.readouterr().err.splitlines()[-1])[1:]
    assert cli.main(words) == 0
    check(json.loads(capsys.readouterr().out), right)


@every_case
def test_in_the_page(shapes, tmp_path, name):
    _, added, right = CASES[name]
    view = View("files", tmp_path)
    for top in sorted(shapes.glob(f"{name}*")):
        for path in sorted(top.rglob("*.*")) if top.is_dir() else [top]:
            view.add(path.relative_to(shapes).as_posix(), path.read_bytes())
    if view.invalid or "data-figure" not in view.html:
        view.press(view.answers()[0][0])
    view.enter(sampling="random", **added).send("export", "json")
    (saved,) = (effect for effect in view.effects if "text" in effect)
    check(json.loads(saved["text"]), right)
