"""With no columns named, the one reading is used and stated, and any doubt is asked about."""

import random
import shlex

import pytest

import judge_calibrator as jc
from judge_calibrator import cli
from judge_calibrator.answers import Answer
from judge_calibrator.api.sources.proposal import Settled
from judge_calibrator.errors import InputError
from proposing import HUMAN, IDS, JUDGE, KAPPA, added, as_csv, asked
from viewing import View

SOME = [label if at % 2 else "" for at, label in enumerate(HUMAN)]


def shuffled(columns, seed=1):
    order = random.Random(seed).sample(range(40), 40)
    return {name: [cells[at] for at in order] for name, cells in columns.items()}


@pytest.fixture
def saved(tmp_path):
    def save(files):
        for name, columns in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(as_csv(columns), encoding="utf-8")
        return [tmp_path / top for top in dict.fromkeys(name.split("/")[0] for name in files)]

    return save


@pytest.mark.parametrize(
    ("human", "judge"),
    [
        ("truth", "guess"),
        ("gold", "pred"),
        ("y_true", "y_pred"),
        ("hand_label", "gpt-4o"),
        ("humanScore", "Qwen2.5-72B-Instruct"),
        ("manual", "o3"),
        ("human_judge", "llm_judge"),
        ("expected_verdict", "verdict"),
        ("annotation", "llm_annotation"),
        ("human", "passed"),
        ("true_label", "judge_output"),
    ],
)
def test_headings_that_leave_one_reading(human, judge):
    found = jc.report({human: HUMAN, judge: JUDGE}, sampling="random")
    assert found.agreement.kappa.value == KAPPA
    assert f"--judge {judge} --human {human}" in " ".join(found.to_text().split())


@pytest.mark.parametrize(
    ("columns", "likeliest"),
    [
        ({"human": HUMAN, "gpt4": JUDGE, "llama": HUMAN}, {"judge": ["gpt4", "llama"]}),
        ({"human": HUMAN, "gold": JUDGE, "judge": JUDGE}, {"human": "human"}),
        ({"label": HUMAN, "verdict": JUDGE}, {"human": "label"}),
        ({"label": JUDGE, "human": HUMAN}, {"judge": ["label"]}),
        ({"verdict": JUDGE, "check": ["agree", "disagree"] * 20}, {"reviewed": "check"}),
        ({"verdict": JUDGE, "human_agrees": ["yes", "no"] * 20}, {"reviewed": "human_agrees"}),
        ({"ai_generated": JUDGE, "human": HUMAN}, {"judge": ["ai_generated"]}),
        ({"judge_tone": JUDGE, "human_facts": HUMAN}, {"human": "human_facts"}),
        ({"x": SOME, "z": JUDGE}, {"judge": ["z"], "human": "x"}),
        (
            {"human": HUMAN, "judge": JUDGE, "model": "ab" * 20, "system": "ccdd" * 10},
            {"system": "model"},
        ),
        ({"human": HUMAN, "judge": JUDGE, "split": ["train"] * 40}, {"judge": ["judge"]}),
        (
            {
                "id": IDS * 2,
                "model": "a" * 40 + "b" * 40,
                "human": HUMAN * 2,
                "judge": JUDGE + HUMAN,
            },
            {"judge_name": "model", "id": ["id"]},
        ),
        (
            {"gold": "AB" * 20, "game_1": "AB" * 20, "game_2": "AB" * 19 + "BA"},
            {"judge": ["game_1"], "swapped": "game_2"},
        ),
    ],
)
def test_what_could_change_a_number_is_asked(columns, likeliest):
    first, *_ = asked({name: list(cells) for name, cells in columns.items()})
    assert {name: first.get(name) for name in likeliest} == likeliest


def test_a_label_in_some_rows_only_is_a_persons():
    assert added({"verdict": JUDGE, "label": SOME}) == "--judge verdict --human label"


def test_roles_that_change_the_number_are_taken():
    columns = {"id": IDS, "judge": JUDGE, "human": HUMAN, "model": [*"ab" * 20]}
    columns |= {"metric": [*"ttff" * 10], "stratum": [*"x" * 20, *"y" * 20]}
    assert added(columns).endswith("--system model --criterion metric --stratum stratum --id id")


def test_judges_in_rows_are_never_blended():
    columns = {"judge_model": [*"a" * 40, *"b" * 40], "verdict": JUDGE + HUMAN, "human": HUMAN * 2}
    for function in (jc.report, jc.sample):
        with pytest.raises(InputError) as caught:
            function(columns)
        assert caught.value.field == "where"
    assert jc.report(columns, where="judge_model=a").agreement.kappa.value == KAPPA
    columns |= {"id": IDS * 2}
    assert [one["main_judge"] for one in asked(columns, jc.gate, min_kappa=0.5)] == ["a", "b"]
    assert "--judge-name judge_model --id id" in added(columns, main_judge="b")


@pytest.mark.parametrize("form", ["{0}_{1}", "{1}_{0}", "scores.{0}.{1}"])
def test_criteria_in_columns(form):
    columns = {form.format("human", name): HUMAN for name in ("tone", "facts")}
    columns |= {
        form.format("gpt-4o-mini", "tone"): JUDGE,
        form.format("gpt-4o-mini", "facts"): HUMAN,
    }
    found = jc.report(columns).criteria
    assert {name: one.agreement.kappa.value for name, one in found.items()} == {
        "tone": KAPPA,
        "facts": 1,
    }


def test_columns_named_after_another_files_criteria(saved):
    long = {"id": IDS * 2, "aspect": ["Tone"] * 40 + ["Facts"] * 40, "verdict": JUDGE + HUMAN}
    files = saved({"run.csv": long, "labels.csv": {"id": IDS, "tone": HUMAN, "facts": HUMAN}})
    assert [one.agreement.kappa.value for one in jc.report(files).criteria.values()] == [KAPPA, 1]


def test_a_side_that_is_named_alone_stays_alone():
    columns = {"judge": JUDGE, "human": HUMAN, "model": [*"ab" * 20]}
    found = jc.report(columns, judge="judge", sampling="random")
    assert (found.pass_rate.refused, found.systems) == ("no_labels", None)
    assert "add --human human" in " ".join(found.rows.readings)
    assert "add --judge judge" in " ".join(jc.report(columns, human="human").rows.readings)
    assert jc.gate(columns, judge="judge", min_kappa=0.1).outcome == "inconclusive"


def test_given_keywords_win():
    columns = {"judge": JUDGE, "human": HUMAN, "model": [*"ab" * 20], "arm": [*"ccdd" * 10]}
    assert set(jc.report(columns, system="arm").systems) == {"c", "d"}


def test_the_gate_and_a_draw_say_what_they_took():
    columns = {"id": IDS, "judge": JUDGE, "human": HUMAN}
    gated = jc.gate(columns, min_kappa=0.1, sampling="random")
    assert gated.passed
    assert gated.notes[0].endswith("--judge judge --human human --id id")
    drawn = jc.sample(columns, size=10)
    assert drawn.sheet_csv() == jc.sample(columns, size=10, judge="judge", id="id").sheet_csv()
    assert "--judge judge --id id" in " ".join(drawn.to_text().split())
    assert len(asked({"gpt4": JUDGE, "llama": HUMAN}, jc.sample)) == 2


def test_an_answer_that_names_a_side_brings_the_rest():
    settled = Settled({"judge": ["judge"], "rater": ["a", "b"]})
    with pytest.raises(InputError) as caught, settled.explaining():
        raise InputError("b is a copy.", answers=[Answer("", rater="a"), Answer("", confirm="x")])
    assert caught.value.answers == ({"judge": ["judge"], "rater": "a"}, {"confirm": "x"})


@pytest.mark.parametrize("seed", range(6))
def test_files_join_on_whatever_key_they_share(saved, seed):
    """Of one to three columns, among others that are shared and tell nothing apart."""
    sizes = [(40,), (5, 8), (2, 4, 5)][seed % 3]
    key, step = {}, 1
    for name, size in zip(("sku", "shelf", "bay"), sizes, strict=False):
        key[name], step = [f"{name}{at // step % size}" for at in range(40)], step * size
    key["site"] = ["north"] * 40
    labels = shuffled(key | {"human": HUMAN}, seed)
    files = saved({"a.csv": key | {"verdict": JUDGE}, "b.csv": labels})
    assert added(files).count("--id") == len(sizes)
    for given in ({}, {"human": "human"}, {"judge": "verdict", "human": "human"}):
        assert jc.report(files, **given).agreement.kappa.value == KAPPA


def test_a_key_is_checked_past_the_first_rows():
    key = {
        "sku": [f"d{at % 1100}" for at in range(2200)],
        "lap": [at // 1100 for at in range(2200)],
    }
    files = [key | {"verdict": JUDGE * 55}, key | {"human": HUMAN * 55}]
    assert added(files).endswith("--id sku --id lap")


def test_what_may_match_by_chance_is_only_offered():
    run, labels, numbers = {"verdict": JUDGE}, {"human": HUMAN}, [*range(40)]
    assert asked([run, labels])[0]["join"] == "position"
    assert asked([run | {"trace": IDS}, shuffled(labels | {"ref": IDS})])[0]["id"] == [
        "trace",
        "ref",
    ]
    assert asked([run | {"index": numbers}, labels | {"index": numbers}])[0]["id"] == ["index"]
    rivals = [run | {"id": numbers, "qid": IDS}, shuffled(labels | {"qid": IDS}) | {"id": numbers}]
    assert [answer["id"] for answer in asked(rivals)] == [["id"], ["qid"]]
    turns = [
        run | {"qid": IDS, "task": [*"ab" * 20]},
        labels | {"qid": IDS, "task": [*"aabb" * 10]},
    ]
    assert [answer["id"] for answer in asked(turns)] == [["qid"], ["qid", "task"]]


@pytest.mark.parametrize(
    "names",
    [("x.judge.csv", "x.human.csv"), ("llama-3.csv", "gold.csv"), ("judge/t.csv", "human/t.csv")],
)
def test_files_names_say_whose_labels_they_hold(saved, names):
    both = [{"n": IDS, "met": JUDGE}, shuffled({"n": IDS, "met": HUMAN})]
    found = jc.report(
        saved(dict(zip(names, both, strict=True))), sampling="random", pass_label="pass"
    )
    assert found.agreement.kappa.value == KAPPA
    assert found.proposed[0].count(":met") == 2


def test_files_of_the_same_items_may_be_systems_and_others_are_parts(saved):
    one, other = ({"id": IDS, "judge": said, "human": HUMAN} for said in (JUDGE, HUMAN))
    assert asked(saved({"gpt4.csv": one, "llama.csv": other}))[0]["system"] == "file"
    parts = saved({"a.csv": one, "b.csv": other | {"id": [*range(40)]}})
    assert added(parts) == "--judge judge --human human --id id"


def test_the_printed_command_works(saved, capsys):
    (path,) = saved({"my run.csv": {"it's; $x": JUDGE, "human": HUMAN}})
    assert cli.main(["report", str(path), "--sampling", "random", "--include-text"]) == 2
    program, *words = shlex.split(capsys.readouterr().err.splitlines()[-1])
    assert (program, words[-1]) == ("judge-calibrator", "--include-text")
    assert cli.main(words) == 0
    assert "true pass rate is about 50.0%" in capsys.readouterr().out


def test_nothing_is_written_into_a_folder_of_data(saved, capsys):
    (folder,) = saved({"runs/a.csv": {"judge": JUDGE, "human": HUMAN}})
    assert cli.main(["report", str(folder), "--output", str(folder / "a.csv")]) == 2
    assert "read as data" in capsys.readouterr().err


def test_the_page_asks_before_it_matches_by_position(tmp_path):
    view = View("files", tmp_path).add("a.csv", as_csv({"verdict": JUDGE}))
    view.add("b.csv", as_csv({"human": HUMAN})).enter(sampling="random")
    assert "data-figure" not in view.regions["report"]
    assert "50.0%" in view.press("by position").regions["report"]
