"""A policy or settings file is known by its content, wherever it is given with the data."""

import tomllib
from pathlib import Path

import pytest

import judge_calibrator as jc
from judge_calibrator import options
from judge_calibrator.cli import main
from judge_calibrator.read.no_table import kind_of_toml
from judge_calibrator.release.policy import STARTER
from reading import read
from viewing import View

SAVED = Path(__file__).with_name("saved_v1")
POLICIES = {
    "starter": STARTER,
    "first release": (SAVED / "policy.toml").read_text(),
    "one line": "min_kappa=0.3",
    "lists on lines": '# 上\r\ncritical_slice = [\r\n  "topic=a",\r\n]\r\nmin_kappa = 0.3\r\n',
}
SETTINGS = 'judge = "b"\nhuman = "a"\nsampling = "random"\n'
RUN = "a,b,topic\n" + "pass,pass,a\npass,fail,a\npass,pass,a\nfail,fail,a\n" * 15
SAVINGS = {
    "UTF-8": lambda text: text.encode("utf-8-sig"),
    "little-endian": lambda text: f"\ufeff{text}".encode("utf-16-le"),
    "big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "unmarked": lambda text: text.encode("utf-16-be"),
    "fenced": lambda text: f"```toml\n{text}\n```\n".encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("policy", POLICIES)
def test_the_page_takes_a_policy_whatever_it_is_called(tmp_path, policy, saving):
    view = View("files", tmp_path).add("policy.txt", SAVINGS[saving](POLICIES[policy]))
    assert tomllib.loads(view.typed["policy"]) == tomllib.loads(POLICIES[policy])
    assert "is now the policy" in view.regions["given"]
    assert not view.files


@pytest.mark.parametrize("name", ["files", "label"])
@pytest.mark.parametrize("order", ["spd", "psd", "dsp", "dps"])
def test_settings_a_policy_and_data_come_in_any_order(tmp_path, name, order):
    files = {"s": SAVINGS["big-endian"](SETTINGS), "p": "min_pass_rate = 0.2", "d": RUN}
    view = View(name, tmp_path)
    for key in order:
        view.add(key, files[key])
    shown = view.go("files").send("tab", "Release").html
    assert (view.shows("judge"), view.shows("human")) == (["b"], ["a"])
    assert '"gate">Pass' in shown


@pytest.mark.parametrize(
    ("text", "fault"), [("min_kapa = 0.6\n", "Did you mean"), ("min_kappa = 7\n", "min_kappa: ")]
)
def test_a_slip_in_a_policy_is_named_and_changes_nothing(tmp_path, text, fault):
    view = View("files", tmp_path).enter(policy="min_kappa = 0.1").add("pasted", text)
    assert "pasted was not opened" in view.regions["given"]
    assert fault in view.regions["given"]
    assert view.typed["policy"] == "min_kappa = 0.1"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("text", "option"),
    [(STARTER, "--policy"), ((SAVED / "settings.toml").read_text(), "--settings")],
    ids=["policy", "settings"],
)
def test_among_data_the_option_is_named(tmp_path, capsys, text, option, encoding):
    (run := tmp_path / "run.csv").write_text(RUN)
    (other := tmp_path / "other").write_text(text, encoding)
    assert main(["gate", str(run), str(other), "--min-kappa", "0.1"]) == 2
    assert option in capsys.readouterr().err
    for function in (jc.report, jc.sample):
        with pytest.raises(jc.InputError, match=f"other: .*not a table.*{option}"):
            function([run, other])


def test_a_policy_is_made_of_the_rules():
    kinds = {name: kind_of_toml(f"{name} = 1".encode()) for name in options.OPTIONS}
    assert {name for name, kind in kinds.items() if kind == "policy"} == set(options.RULES)


@pytest.mark.parametrize(
    "text", ["score = 4\nscore = 5\nscore = 4\n", "k=1,k=2\npass,fail\n", "[id],v\n[a],pass\n"]
)
def test_a_table_with_equals_signs_is_a_table(text):
    assert len(read(text).row_numbers) in (1, 3)
