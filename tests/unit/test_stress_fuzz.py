"""Whatever is typed, pressed or loaded gives a result or a clear message, never a traceback."""

import json
import re
import tomllib
from collections import Counter
from random import Random

import pytest

import judge_calibrator as jc
from judge_calibrator.web import page_parts
from stressing import (
    ODD_JSON,
    ODD_TEXT,
    POLICY,
    ROUNDS,
    Elements,
    as_csv,
    damage,
    in_every_format,
    odd_table,
)
from viewing import View

RUN = {
    "response": [f"text {n}" for n in range(90)],
    "verdict": ["pass", "pass", "fail"] * 30,
    "topic": ["a", "b"] * 45,
}
LABELLED = {**RUN, "label": ["pass", "fail", "fail", "pass", "pass", "", "", "", ""] * 10}
ROLES = {"judge": "verdict", "human": "label", "slice": "topic", "sampling": "random"}
COUNTS = {"tp": "161", "fp": "21", "fn": "2", "tn": "16", "run_size": "5000", "run_passes": "4700"}
GUESSES = {"pass_rate": "80", "sensitivity": "90", "specificity": "80"}
# An odd table may not fit these keywords. No other keyword may be blamed.
MAY_NOT_FIT = (
    "pass_label",
    "pass_from",
    "judge_pass_from",
    "judge_family",
    "probe",
    "split",
    "stratum",
)
WITHOUT_A_BASELINE = {name: bar for name, bar in POLICY.items() if name != "max_regression"}
# A saved file that has lost its mark is one more table, and the message is about that.
AS_A_TABLE = "choose the column|No heading says|one result to judge|goes with one run|draw's record"


def seeds(count):
    return pytest.mark.parametrize("random", [Random(seed) for seed in range(count * ROUNDS)])


@pytest.fixture(scope="module")
def parts():
    return page_parts()


def meddle(random, view, fixed, steps):
    """Fill a control with something that the browser would allow in it, or press a button."""
    for _ in range(steps):
        shown = Elements(fixed + view.html)
        if (buttons := [b for b in shown.buttons() if b[0] != "sample"]) and random.random() < 0.6:
            view.send(*random.choice(buttons))
            continue
        choices = {}
        for tag, found in shown.found:
            if tag == "select":
                options = choices.setdefault(found["name"], [])
            elif tag == "option":
                options.append(found["value"])
            elif found.get("type") == "radio":
                choices.setdefault(found["name"], []).append(found["value"])
            elif found.get("type") == "range":
                choices[found["name"]] = ["0", "0.1", "50", "99.9", "100"]
            elif "name" in found:
                choices[found["name"]] = ODD_TEXT
        name = random.choice(list(choices))
        view.enter(**{name: random.choice(choices[name])})
        if view.invalid and random.random() < 0.8:
            view.enter(**{name: ""})
        assert view.html


@seeds(12)
def test_the_planner(random, parts, tmp_path):
    view = View("plan", tmp_path)
    start = random.choice(["counts", "guesses"])
    view.enter(**COUNTS, **GUESSES, sampling="random", start=start)
    meddle(random, view, parts["plan_view"], 12)


@seeds(6)
def test_the_lessons(random, parts, tmp_path):
    view = View("learn", tmp_path).enter(lesson=random.choice(["judge", "intervals", "promise"]))
    meddle(random, view, parts["learn_view"], 8)


@seeds(15)
def test_the_files_view(random, parts, tmp_path):
    view = View("files", tmp_path).add("run.csv", as_csv(odd_table(random)[0]))
    view.enter(sampling="random")
    fixed = "".join(part for slot, part in parts.items() if slot.startswith("files_"))
    meddle(random, view, fixed, 15)


@seeds(15)
def test_the_labelling_view(random, parts, tmp_path):
    view = View("label", tmp_path).add("run.csv", as_csv(odd_table(random)[0]))
    view.enter(size=random.choice("1239"))
    meddle(random, view, parts["label_view"], 3)
    view.send("draw").send("start")
    meddle(random, view, parts["label_view"], 25)


def outcome_of_an_odd_table(random, folder):
    """The code of its refusal, or else "rate" or "error"."""
    columns, keywords = odd_table(random)
    report = in_every_format(jc.report, columns, include_text=True, **keywords)
    if isinstance(report, jc.InputError):
        assert report.field in MAY_NOT_FIT, report
        return "error"
    assert report.disagreements_csv()
    assert report.disputes_csv()
    (record := folder / "record.json").write_text(report.record_json())
    for check in (jc.history, jc.gate):
        found = in_every_format(check, [report, record], POLICY)
        assert not isinstance(found, jc.InputError), found
    rate = next(iter(report.criteria.values())).pass_rate
    assert isinstance(rate, jc.Refusal) or 0 <= rate.low <= rate.value <= rate.high <= 1
    return getattr(rate, "refused", "rate")


@pytest.mark.parametrize("batch", range(2 * ROUNDS))
def test_reports_gates_and_histories_of_odd_tables(batch, tmp_path):
    """Odd tables test little unless many of them get as far as a rate."""
    seeds = range(40 * batch, 40 * batch + 40)
    outcomes = Counter(outcome_of_an_odd_table(Random(seed), tmp_path) for seed in seeds)
    assert outcomes["rate"] >= len(seeds) / 3, outcomes
    assert outcomes["error"] <= len(seeds) / 4, outcomes


def damaged_part(sound, damaged):
    """The key at the top of a saved file under which two texts of it differ, if they do."""
    one, other = json.loads(sound), json.loads(damaged)
    return next((key for key in one if one[key] != other.get(key, ...)), None)


def assert_read_or_blamed(pattern, make, *arguments, **keywords):
    """Some damage leaves a sound file. Any error must name what was damaged."""
    found = in_every_format(make, *arguments, **keywords)
    if isinstance(found, jc.InputError):
        assert re.search(pattern, str(found)), found


@seeds(30)
def test_damaged_records(random, tmp_path):
    sound, damaged = tmp_path / "sound.json", tmp_path / "damaged.json"
    sound.write_text(jc.report(LABELLED, **ROLES).record_json())
    damaged.write_text(damage(random, sound.read_text()))
    policy = WITHOUT_A_BASELINE | {"critical_slice": "topic=a"}
    part = damaged_part(sound.read_text(), damaged.read_text())
    blamed = AS_A_TABLE if part == "judge_calibrator" else "damaged.json"
    for check in (jc.gate, jc.history):
        assert_read_or_blamed(blamed, check, damaged, policy)
        assert_read_or_blamed(blamed, check, [sound, damaged], POLICY | policy)
        assert_read_or_blamed(blamed, check, [jc.report(RUN, judge="verdict"), damaged], policy)
    assert View("files", tmp_path).add("record.json", damaged.read_text()).regions["report"]


@seeds(30)
def test_odd_policies(random, tmp_path):
    key = random.choice([*POLICY, "trusted_class", "critical_slice", "baseline", "a.b"])
    value = random.choice([*ODD_TEXT, *map(json.dumps, ODD_JSON + ODD_TEXT), "2020-01-01"])
    lines = [f"{name} = {bar}" for name, bar in (WITHOUT_A_BASELINE | {key: value}).items()]
    (tmp_path / "policy.toml").write_text("\n".join(lines), "utf-8")
    try:
        tomllib.loads("\n".join(lines))
        blamed = key.split(".")[0]
    except ValueError:
        blamed = "not valid TOML"
    assert_read_or_blamed(blamed, jc.gate, LABELLED, tmp_path / "policy.toml", **ROLES)


@seeds(30)
def test_damaged_draws_and_saved_labels(random, parts, tmp_path):
    view = View("label", tmp_path).add("run.csv", as_csv(RUN))
    view.enter(size="3", allocate="verdict").send("draw").send("start")
    for _ in range(random.choice([1, 3])):
        view.send(*next(b for b in Elements(view.html).buttons() if b[0] == "label"))
    saved = []
    for name in ("draw.json", "labels.csv"):
        saved.append(tmp_path / name)
        saved[-1].write_text(view.send("download", name).effects[-1]["text"], "utf-8")
    sound = saved[0].read_text()
    saved[0].write_text(damage(random, sound))
    part = damaged_part(sound, saved[0].read_text())
    # Other rows or codes are a sound record of another run.
    blamed = {"judge_calibrator": AS_A_TABLE, "batches": "draw file|another run"}.get(
        part, "draw file"
    )
    assert_read_or_blamed(blamed, jc.report, [*view.files, *saved])
    assert_read_or_blamed(blamed, jc.sample, [*view.files, *saved], size=5)
    for name in ("label", "files"):
        View(name, tmp_path).add("run", as_csv(RUN)).add("draw", saved[0].read_text())

    view.stored = damage(random, view.stored)
    assert view.send().regions["stage"]
    view.send("undo")
    meddle(random, view, parts["label_view"], 3)
