"""Whatever is refused names the option that would get past it, as the command takes it."""

import ast
import re
import subprocess
from pathlib import Path

import judge_calibrator as jc
from judge_calibrator import cli
from judge_calibrator.answers import for_the_shell
from judge_calibrator.api.remedies import KEYWORDS
from judge_calibrator.options import OPTIONS

SOURCE = Path(jc.__file__).parent
# Only other data, or another method, would give these figures.
NO_OPTION_HELPS = set(
    re.split(
        r"\s+",
        """above_one all_unsure always_refused below_zero by_label by_label_unsupported
        class_unused criterion_missing expired grouped_rows hand_picked j_negative j_zero
        needs_files needs_uniform_draw no_bad no_human_fails no_human_passes no_judge_passes
        no_overlap no_run no_second_rate no_swaps no_variety none_clears none_shown_to_clear
        not_measured one_class other_criterion other_judge other_run
        other_systems other_verdicts other_version overrides pass_nothing run_too_small
        sampling_unknown several_criteria split_leak too_close too_few too_few_to_tune
        unanswered unknown_verdicts unlabelled_verdict unsettled_labels unsure_labels
        weighted_draw""",
    )
)
# How a sentence asks for a choice. With no `field` or `answers`, nobody is told how to make it.
ASKS = re.compile(
    r"\b([Cc]hoose|Say wh\w+|[Nn]ame the|the one to read|column names\. Add|"
    + "|".join(name for name in OPTIONS if "_" in name)
    + r")\b"
)


def calls(*names):
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in names:
                yield path.relative_to(SOURCE), node


def texts(node):
    constants = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
    return [value for value in constants if isinstance(value, str)]


def test_an_error_that_asks_for_a_choice_names_its_option():
    # An option's own parser is given the name afterwards, and the page has controls.
    bare = [
        f"{path}:{call.lineno}"
        for path, call in calls("InputError", "Unreadable")
        if path.parts[0] not in ("options", "web")
        and len(call.args) + len(call.keywords) == 1
        and ASKS.search(" ".join(texts(call)))
    ]
    assert not bare


def test_what_errors_and_refusals_name_are_options():
    named = {keyword for keywords in KEYWORDS.values() for keyword in keywords}
    for path, call in calls("InputError", "Unreadable"):
        if path.parts[0] != "web" and path.name != "formats.py":
            named.update(arg.value for arg in call.args[1:2] if isinstance(arg, ast.Constant))
            named.update(text for one in call.keywords if one.arg == "see" for text in texts(one))
    assert named - {None} <= OPTIONS.keys()


def test_each_refusal_has_its_options_or_is_known_to_have_none():
    firsts = (call.args[0] for _, call in calls("Refusal"))
    codes = {first.value for first in firsts if isinstance(first, ast.Constant)}
    assert codes - KEYWORDS.keys() == NO_OPTION_HELPS


def test_a_report_ends_with_the_options_for_its_refusals():
    columns = {"judge": ["pass", "fail"] * 10, "human": ["pass", "fail"] * 10}
    assert "- --sampling: It depends" in jc.report(columns).to_text()
    assert "--sampling" not in jc.report(columns, sampling="random").to_text()
    assert "--date" in jc.gate(columns, sampling="random", max_age_days=3).to_text()


def test_the_command_spells_keywords_as_options_and_leaves_users_words(tmp_path, capsys):
    path = tmp_path / "pass_from.csv"
    path.write_text("judge,pass_label\n1,1\n0,0\n")
    cli.main(["report", str(path), "--pass-from", "1", "--pass-to", "2"])
    assert "--pass-to: give this or --pass-from, not both" in capsys.readouterr().err
    cli.main(["report", str(path), "--judge", "other"])
    assert 'in "pass_from.csv". The columns are "judge" and "pass_label"' in capsys.readouterr().err


def test_a_shell_reads_back_any_word():
    words = ["a b", "it's", "$(id) `id` !!", "\x1b[2Jf", "two\nlines\\n", "\u202e'é", "\t1", "*"]
    line = for_the_shell(["printf", r"%s\0", *words])
    assert line.isprintable()
    echoed = subprocess.run(["bash", "-c", line], capture_output=True, check=True).stdout
    assert echoed.decode().split("\0")[:-1] == words
