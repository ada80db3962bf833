"""A verdict beside an error message gives the figures of a verdict that is missing."""

import re

import pytest

import judge_calibrator as jc
from judge_calibrator.errors import InputError
from proposing import as_csv
from viewing import View

SIZE = 140
HUMAN = ["fail" if at % 4 == 0 else "pass" for at in range(SIZE)]
JUDGE = ["fail" if at % 4 == 0 or at % 9 == 0 else "pass" for at in range(SIZE)]
FAILED = [at % 7 == 1 for at in range(SIZE)]
MESSAGE = "judge_error: daily quota exhausted"


def where_failed(cell, others, failed=FAILED):
    others = [others] * SIZE if isinstance(others, str) else others
    return [cell if lost else one for lost, one in zip(failed, others, strict=True)]


FALLBACK, MISSING = where_failed("fail", JUDGE), where_failed("", JUDGE)
REASONS = where_failed(MESSAGE, [f"Answer {at} reads well enough." for at in range(SIZE)])


def report(data, **given):
    return jc.report(data, sampling="random", **given)


def saved(path, columns):
    path.write_text(as_csv(columns))
    return path


def figures(found):
    return found.rows.unscored, found.pass_rate, found.agreement.kappa


def answered(data, **given):
    asked = report(data, **given).pass_rate
    assert asked.refused == "error_messages"
    return [report(data, **given | answer) for answer in asked.answers]


@pytest.mark.parametrize(
    "message",
    [
        MESSAGE,
        "Error code: 429 - slow down",
        "[Parsing failed]",
        "Error: Request timed out.",
        "Error during evaluation: 'choices'",
        "Failed to parse judge response",
        "Could not parse JSON: line 1",
        "openai.APITimeoutError: too slow",
        "Evaluation failed after 3 tries",
        "ERROR",
    ],
)
@pytest.mark.parametrize("others", ["It reads well.", ""])
@pytest.mark.parametrize("heading", ["reasoning", "comment", "judge_feedback"])
def test_the_answer_decides_whether_the_fallbacks_count(message, others, heading):
    data = {"human": HUMAN, "judge": FALLBACK}
    unscored, counted = answered(data | {heading: where_failed(message, others)})
    assert unscored.rows.unscored == sum(FAILED)
    assert figures(unscored) == figures(report(data | {"judge": MISSING}))
    assert figures(counted) == figures(report(data))


@pytest.mark.parametrize(
    "reason",
    [
        "API error handling is missing from the patch.",
        "Error 500 is explained well.",
        "TypeError: the code adds a string to a number.",
        "Error: the sum is 12, not 13.",
        "Failed to parse the question, and answered another.",
        "429 is the wrong total.",
    ],
)
def test_a_reason_about_errors_is_a_reason(reason):
    data = {"human": HUMAN, "judge": FALLBACK}
    found = report(data | {"reason": where_failed(reason, "It reads well.")})
    assert figures(found) == figures(report(data))


@pytest.mark.parametrize("heading", ["reviewer_notes", "failure_mode", "finish_reason"])
def test_other_remarks_say_nothing_of_the_judges_call(heading):
    data = {"human": HUMAN, "judge": FALLBACK}
    assert figures(report(data | {heading: REASONS})) == figures(report(data))


@pytest.mark.parametrize(("heading", "given"), [("parse_error", {}), ("error", {"error": "error"})])
def test_messages_add_to_a_column_of_errors(heading, given):
    others = [at % 7 == 2 for at in range(SIZE)]
    data = {"human": HUMAN, "judge": where_failed("fail", FALLBACK, others), "reason": REASONS}
    data[heading] = where_failed("bad JSON", "", others)
    expected = report({"human": HUMAN, "judge": where_failed("", MISSING, others)})
    assert figures(answered(data, **given)[0]) == figures(expected)


def test_messages_that_a_column_of_errors_covers_need_no_question():
    data = {"human": HUMAN, "judge": FALLBACK, "reason": REASONS}
    data["parse_error"] = where_failed("yes", "")
    assert figures(report(data)) == figures(report({"human": HUMAN, "judge": MISSING}))


@pytest.mark.parametrize(
    ("sound", "failing", "heading"),
    [
        ("small", "large", "large_reason"),
        ("gpt-4o-mini", "gpt-4o", "gpt-4o_reason"),
        ("verdict_v1", "verdict_v2", "reason_v2"),
        ("verdict", "previous", "old_reason"),
    ],
)
def test_one_judges_messages_leave_anothers_verdicts(sound, failing, heading):
    data = {"human": HUMAN, sound: JUDGE, failing: FALLBACK, heading: REASONS}
    for judges, unscored in (([sound, failing], 0), ([failing, sound], sum(FAILED))):
        assert answered(data, human="human", judge=judges)[0].rows.unscored == unscored


def test_the_messages_of_a_judge_that_is_not_chosen_are_passed_over():
    data = {"human": HUMAN, "small": JUDGE, "large": FALLBACK, "large_reason": REASONS}
    expected = figures(report({"human": HUMAN, "judge": JUDGE}))
    assert figures(report(data, human="human", judge="small")) == expected


@pytest.mark.parametrize("heading", ["tone_reason", "tone_feedback", "tone_judge_response"])
def test_one_criterions_messages_leave_anothers_verdicts(heading):
    data = {"human_tone": HUMAN, "human_facts": HUMAN, heading: REASONS}
    found = report(data | {"judge_tone": FALLBACK, "judge_facts": JUDGE}, confirm="error_messages")
    for criterion, verdicts in (("tone", MISSING), ("facts", JUDGE)):
        expected = report({"human": HUMAN, "judge": verdicts}).agreement.kappa
        assert found.criteria[criterion].agreement.kappa == expected


@pytest.mark.parametrize("failures", [{"reason": REASONS}, {"parse_error": where_failed("x", "")}])
def test_a_fallback_that_was_copied_to_the_labelled_file_is_unscored(failures, tmp_path):
    def both(verdicts, more):
        run = saved(tmp_path / "run.csv", {"id": range(SIZE), "judge": verdicts, **more})
        sample = {"id": range(60), "judge": verdicts[:60], "human": HUMAN[:60]}
        return report([run, saved(tmp_path / "sample.csv", sample)], confirm="error_messages")

    assert figures(both(FALLBACK, failures)) == figures(both(MISSING, {}))


def test_one_message_covers_every_criterion_in_its_row():
    data = {"human_tone": HUMAN, "human_facts": HUMAN, "reason": REASONS}
    data |= {"judge_tone": FALLBACK, "judge_facts": FALLBACK}
    expected = figures(report({"human": HUMAN, "judge": MISSING}))[1:]
    found = report(data, confirm="error_messages").criteria.values()
    assert [(one.pass_rate, one.agreement.kappa) for one in found] == [expected] * 2
    assert {one.pass_rate.refused for one in report(data).criteria.values()} == {"error_messages"}


@pytest.mark.parametrize(
    ("heading", "named"), [("reason", {}), ("comment", {}), ("why", {"reason": "why"})]
)
@pytest.mark.parametrize("labelled", [0, 1])
def test_an_earlier_judges_messages_are_its_own(heading, named, labelled, tmp_path):
    def compared(verdicts, reasons, **given):
        old = {"id": range(SIZE), "judge": verdicts, heading: reasons}
        new = {"id": range(SIZE), "judge": HUMAN, **dict.fromkeys(named.values(), HUMAN)}
        (old, new)[labelled]["human"] = HUMAN
        files = [saved(tmp_path / "old.csv", old), saved(tmp_path / "new.csv", new)]
        return report(files, before="old.csv:judge", **named | given)

    with pytest.raises(InputError, match=r"old\.csv.*error message") as asked:
        compared(FALLBACK, REASONS)
    found = compared(FALLBACK, REASONS, **asked.value.answers[0])
    expected = compared(MISSING, ["It reads well."] * SIZE)
    assert found.rows.unscored == 0
    for figure in ("fixed", "broken", "change"):
        assert getattr(found.revision, figure) == getattr(expected.revision, figure)


def test_the_page_asks_and_takes_the_answer(tmp_path):
    run = as_csv({"human": HUMAN, "judge": FALLBACK, "reason": REASONS})
    view = View("files", tmp_path).add("run.csv", run).enter(sampling="random")
    assert "Did calls of the judge fail?" in view.regions["report"]
    view.press("Count verdicts beside error messages as unscored")
    assert "Your judge reports 65.8%" in re.sub("<[^>]+>", "", view.regions["report"])  # 79 of 120
    assert "call failed" in "".join(view.regions.values())
