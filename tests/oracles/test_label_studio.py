"""A draw's way through Label Studio, whose own code checks what goes in and writes what comes out.

Its server is not run, so the annotations are made here, and held against its label interface.
"""

import csv
import io
import json
import re

import pandas as pd
import pytest
from label_studio_sdk.converter import Converter
from label_studio_sdk.label_interface import LabelInterface
from lxml import etree

import judge_calibrator as jc
from handing_over import (
    CRITERIA,
    FACTS,
    HIDDEN,
    MARKUP,
    POLICY,
    TONE,
    chats,
    draw,
    number,
    pairs,
    report,
    said_in,
    truth,
)
from judge_calibrator.cli import main
from judge_calibrator.data.model import UNSURE
from judge_calibrator.read import read_file

FORMATS = ["JSON", "JSON_MIN", "CSV", "TSV"]
NOTE = '=SUM(A1), "rude"\tand late\n#tone 失礼'
RUN = chats()

pytestmark = pytest.mark.filterwarnings("ignore:The `dict` method is deprecated")  # in the SDK


class Project:
    def __init__(self, drawn, config=None):
        self.config = config or drawn.label_studio_xml()
        self.interface = LabelInterface(self.config)
        self.interface.validate()
        self.tasks, self.made = json.loads(drawn.label_studio_json()), 0
        for at, task in enumerate(self.tasks, 1):
            assert self.interface.validate_task(task)
            task |= {"id": at, "annotations": [], "predictions": []}

    def annotate(self, task, who, labels=(), notes=(), **flags):
        """Labels and notes are in the order of the config's controls."""
        choices, boxes = (
            [one for one in self.interface.controls if one.tag == kind]
            for kind in ("Choices", "TextArea")
        )
        given = [*zip(choices, labels, strict=False), *zip(boxes, notes, strict=False)]
        regions = (control.label(value).to_json() for control, value in given if value)
        self.made += 1
        annotation = {"id": self.made, "completed_by": who, "result": [*map(json.loads, regions)]}
        assert self.interface.validate_annotation(annotation)
        task["annotations"].append(annotation | {"created_at": f"{self.made:06}"} | flags)

    def export(self, folder, form):
        (folder / "tasks.json").write_text(json.dumps(self.tasks))
        converter = Converter(self.config, str(folder), download_resources=False)
        converter.convert(str(folder / "tasks.json"), str(folder / form), form, is_dir=False)
        (written,) = (folder / form).iterdir()
        return written


def right(task):
    return [truth(number(task["data"]["messages"]), criterion) for criterion in CRITERIA]


@pytest.fixture(scope="module")
def drawn():
    return draw(RUN)


def test_the_config_asks_each_criterion_with_its_rubric(drawn):
    project = Project(drawn)
    assert [one.tag for one in project.interface.controls] == ["Choices", "TextArea"] * 3
    for control in [*project.interface.controls][::2]:
        assert control.labels == ["pass", "fail", "unsure"]
    headers = [one.get("value") for one in etree.fromstring(project.config).iter("Header")]
    assert not any(re.search(r"\$[\w\[\].{}]", text) for text in headers)
    shown = [text.replace("\u2060", "") for text in headers]
    assert {*CRITERIA, "a.b [$c]"} < {*shown}
    assert shown[shown.index(TONE) + 1] == f"Read it all, for $5 or name=\nIs it kind? {MARKUP}"
    assert shown[shown.index(POLICY) + 1] == "Read it all, for $5 or name="


def test_tasks_are_blind_and_readable_and_their_text_stays_text(drawn):
    project = Project(drawn)
    assert {one.tag for one in project.interface.objects} == {"Text"}
    assert {one.value_name for one in project.interface.objects} | {"item"} == {
        *project.tasks[0]["data"]
    }
    chat = project.tasks[0]["data"]["messages"]
    assert re.match(r"User:\s+Where is made-up order", chat)
    assert MARKUP in chat
    assert not any(word in project.config + drawn.label_studio_json() for word in HIDDEN)


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("by_email", [False, True])
def test_every_annotator_and_note_comes_back(drawn, tmp_path, form, by_email):
    project = Project(drawn)
    names = [f"rater{n}@example.org" if by_email else f"annotator {n}" for n in range(1, 5)]
    people = [{"id": n, "email": name} if by_email else n for n, name in enumerate(names, 1)]
    for task in project.tasks:
        for who in people[:3]:
            project.annotate(task, who, right(task))
    first = project.tasks[0]
    project.annotate(first, people[3], ["unsure", *right(first)[1:]], ["", NOTE, ["one", "two"]])
    export = project.export(tmp_path, form)

    said, item = said_in(export, drawn), first["data"]["item"]
    assert said[item, TONE].labels == dict.fromkeys(names, right(first)[0]) | {names[3]: "unsure"}
    assert [said[item, one].notes for one in CRITERIA] == [
        {},
        {names[3]: NOTE},
        {names[3]: "one\ntwo"},
    ]
    for task in project.tasks[1:]:
        for criterion, label in zip(CRITERIA, right(task), strict=True):
            assert said[task["data"]["item"], criterion].labels == dict.fromkeys(names[:3], label)
    found = report(RUN, drawn, export).criteria
    assert found[FACTS].pass_rate.value == pytest.approx(2 / 3)
    assert found[POLICY].pass_rate.value == pytest.approx(4 / 5)


@pytest.mark.parametrize("form", FORMATS)
def test_skipped_and_untouched_tasks_count_as_unsure(drawn, tmp_path, form):
    project = Project(drawn)
    skipped, passed_on, untouched, *rest = project.tasks
    for task in (skipped, passed_on):
        project.annotate(task, 1, ["pass"], was_cancelled=True)
    for task in (passed_on, *rest):
        project.annotate(task, 2, right(task))
    export = project.export(tmp_path, form)

    said = said_in(export, drawn)
    assert said[passed_on["data"]["item"], TONE].labels == {"annotator 2": right(passed_on)[0]}
    assert (untouched["data"]["item"], TONE) not in said
    skip = said.get((skipped["data"]["item"], TONE))
    assert (skip.is_skipped and not skip.labels) if form == "JSON" else skip is None
    assert (report(RUN, drawn, export).criteria[TONE].study.items.human.passed == UNSURE).sum() == 2


def test_ground_truth_is_the_final_label_and_no_vote_is_lost(drawn, tmp_path):
    project = Project(drawn)
    starred, revised, *_ = project.tasks
    for task in project.tasks:
        wrong = [{"pass": "fail", "fail": "pass"}[word] for word in right(task)]
        project.annotate(task, 1, wrong if task in (starred, revised) else right(task))
        who, notes = (1, ["on reflection"]) if task is revised else (2, [])
        project.annotate(task, who, right(task), notes, ground_truth=True)
    export = project.export(tmp_path, "JSON")

    said = said_in(export, drawn)
    one, other = (said[task["data"]["item"], TONE] for task in (starred, revised))
    assert one.labels["annotator 1"] != one.labels["annotator 2"] == one.final == right(starred)[0]
    assert [*other.labels] == ["annotator 1"]
    assert other.labels["annotator 1"] != other.final == right(revised)[0]
    assert other.reason == "on reflection"
    assert report(RUN, drawn, export).criteria[FACTS].pass_rate.value == pytest.approx(2 / 3)


@pytest.mark.parametrize("form", FORMATS)
def test_two_answers_from_one_account_are_a_dispute_only_if_they_differ(drawn, tmp_path, form):
    project = Project(drawn)
    for task, again in zip(project.tasks, ["pass", "fail"], strict=False):
        for label in ("pass", again):
            project.annotate(task, 1, [label])
    said = said_in(project.export(tmp_path, form), drawn)
    same, differing = (said[task["data"]["item"], TONE] for task in project.tasks[:2])
    assert same.labels == {"annotator 1": "pass"}
    assert differing.is_disputed


@pytest.mark.parametrize("form", FORMATS)
def test_a_pair_is_turned_back_to_a_and_b(tmp_path, form):
    run = pairs()
    drawn = jc.sample(run, judge="verdict", size=40)
    project = Project(drawn)
    for task in project.tasks:
        project.annotate(task, 1, ["left" if "better" in task["data"]["Left"] else "right"])
    found = report(run, drawn, project.export(tmp_path, form))
    assert found.win_rate.a_wins.value == pytest.approx(0.75)


@pytest.mark.parametrize("form", FORMATS)
def test_a_scale_through_the_command(tmp_path, monkeypatch, capsys, form):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"made-up order {n},{n % 5 + 1}\n" for n in range(40))
    (tmp_path / "run.csv").write_text(f"response,score\n{rows}")
    command = "sample run.csv --judge score --text response --pass-from 4 --size 40 --label-studio"
    assert main(command.split()) == 0
    drawn = jc.sample(["run.csv", "draw-1.json"], size=0)
    assert (tmp_path / "label-studio-1.json").read_text() == drawn.label_studio_json()
    project = Project(drawn, (tmp_path / "label-studio-1.xml").read_text())
    for task in project.tasks:
        project.annotate(task, 1, [str(min(number(task["data"]["response"]) % 5 + 2, 5))])
    export = project.export(tmp_path, form)
    capsys.readouterr()
    assert main(["report", "run.csv", "draw-1.json", str(export), "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["pass_rate"]["value"] == pytest.approx(3 / 5)


@pytest.mark.parametrize("form", FORMATS)
def test_answers_under_another_config_are_refused(drawn, tmp_path, form):
    project = Project(drawn, drawn.label_studio_xml().replace('name="label_', 'name="q_'))
    project.annotate(project.tasks[0], 1, ["pass"] * 3)
    with pytest.raises(jc.InputError, match="no answers to a control called “label_tone”"):
        report(RUN, drawn, project.export(tmp_path, form))


@pytest.mark.parametrize("form", FORMATS)
def test_a_config_of_the_users_own_still_serves(tmp_path, form):
    drawn = draw(RUN, only_criterion=FACTS)
    config = """<View><Text name="chat" value="$messages"/>
      <Choices name="Label" toName="chat"><Choice value="Pass"/>
      <Choice value="Fail"/></Choices></View>"""
    project = Project(drawn, config)
    for task in project.tasks:
        project.annotate(task, 1, [right(task)[1].title()])
    found = report(RUN, drawn, project.export(tmp_path, form)).criteria[FACTS]
    assert found.pass_rate.value == pytest.approx(2 / 3)


def test_an_export_saved_again_by_pandas_is_no_second_rater(drawn, tmp_path):
    project = Project(drawn)
    for task in project.tasks[1:]:
        project.annotate(task, 1, right(task))
    export, again = project.export(tmp_path, "CSV"), tmp_path / "again.csv"
    pd.read_csv(export).rename(columns=str.upper).to_csv(again, index=False)
    assert ",1.0," in again.read_text("utf-8")
    assert said_in(again, drawn) == said_in(export, drawn)


def test_outside_a_draw_text_areas_are_the_notes_on_their_controls(drawn, tmp_path):
    config = """<View><Text name="chat" value="$messages"/>
      <Choices name="tone" toName="chat"><Choice value="pass"/></Choices>
      <Choices name="facts" toName="chat"><Choice value="pass"/></Choices>
      <TextArea name="tone_note" toName="chat"/><TextArea name="comment" toName="chat"/></View>"""
    project = Project(drawn, config)
    for task in project.tasks:
        del task["data"]["item"]
    project.annotate(project.tasks[0], 1, ["pass", "pass"], ["kind", "long"])
    table = read_file(project.export(tmp_path, "JSON"))
    assert table.cells("criterion", [0, 1]) == ["tone", "facts"]
    assert table.cells("reviewer_note", [0, 1]) == ["kind\nlong", "long"]


def test_a_sheet_that_shows_label_studios_columns_is_no_export(tmp_path):
    run = [row | {"annotation_id": row["id"]} for row in RUN]
    drawn = draw(run, 3, only_criterion=TONE, show=["annotator", "annotation_id"])
    rows = [*csv.DictReader(io.StringIO(drawn.sheet_csv().removeprefix("\ufeff")))]
    filled = [row | {"label": "pass", "rater": "rater 1"} for row in rows]
    (tmp_path / "filled.json").write_text(json.dumps(filled))
    said = said_in(tmp_path / "filled.json", drawn)
    assert [one.labels for one in said.values()] == [{"rater 1": "pass"}] * 3


@pytest.mark.parametrize("damage", [[7], [{"result": [{"value": {"choices": 1}}]}], "[{"])
def test_a_damaged_export_is_refused(drawn, tmp_path, damage):
    project = Project(drawn)
    project.tasks[0]["annotations"] = damage
    with pytest.raises(jc.InputError, match="damaged"):
        report(RUN, drawn, project.export(tmp_path, "JSON"))
