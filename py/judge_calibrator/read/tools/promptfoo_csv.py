"""promptfoo's CSV: a row per test, with a block of columns for each system."""

import re

from judge_calibrator.read import limits
from judge_calibrator.read.table import Table
from judge_calibrator.read.tools.export import OTHER_SCORES, Export, Output, Verdict
from judge_calibrator.read.tools.parsing import nested, rows_of
from judge_calibrator.read.tools.promptfoo import finish, what_is_tested
from judge_calibrator.read.tools.promptfoo_checks import JUDGE_FAILED, rating, without_grades

TOOL = "promptfoo"

_NUMBERED = re.compile(r" \(\d+\)$")
_GUARDED_FORMULA = re.compile(r"^'(?=[-=+@])")
_OWN_NAME = re.compile(r"^(Metric: |(Description|Status|Score|Named Scores|Grader Reason)$)")
_METRIC = "metric: "
_ALL_ASSERTIONS = "all assertions"
_PASS_FAIL = {0.0: "fail", 1.0: "pass"}
_FREE_TEXT = (
    " It marks a judge's error only in free text, so one that is worded unusually counts as a "
    "fail. Its JSON says both."
)
_WITH_METRICS = "promptfoo's CSV does not say which metrics are a judge's." + _FREE_TEXT
_WITHOUT_METRICS = (
    'No metric is named, so the verdict is "Status", which covers all assertions. '
    "promptfoo's CSV does not say if code checks are among them." + _FREE_TEXT
)


def from_table(table: Table) -> Export:
    names = list(table.columns)
    plain = [_OWN_NAME.sub(lambda own: own[0].lower(), _NUMBERED.sub("", name)) for name in names]
    starts = [
        at - 1 for at in range(1, len(names)) if plain[at] == "status" and "]" in names[at - 1]
    ]
    if any(name.startswith(_METRIC) for name in plain[: starts[0]]):
        raise ValueError("the blocks are out of order")
    export = Export.of(TOOL, table)
    blocks = []
    for row, written in rows_of(table):
        cells = [_GUARDED_FORMULA.sub("", written.get(name, "")) for name in names]
        fields = {
            "description" if name == "description" else f"vars.{name}": cell
            for name, cell in zip(plain[: starts[0]], cells, strict=False)
        }
        test = what_is_tested(fields) or str(row)
        for start, end in zip(starts, [*starts[1:], None], strict=True):
            output = Output([row], test, names[start], output=cells[start], fields=dict(fields))
            blocks.append(dict(zip(plain[start:end], cells[start:end], strict=True)))
            export.outputs.append(output)
    scores = list(map(_scores, blocks))
    metrics = {name: None for own in scores for name in own}
    graded = {name for own in scores for name, score in own.items() if score not in _PASS_FAIL}
    passes = any(block["status"].lower() == "pass" for block in blocks)
    if not metrics and passes and all(map(_is_weightless, blocks)):
        raise limits.Unreadable(
            "every result passes with a score of 0, as it does in promptfoo when the assertions "
            "have weight 0, so this CSV holds no verdicts. Export the run as JSON."
        )
    for output, block, own in zip(export.outputs, blocks, scores, strict=True):
        status, reason, error = _outcome(output, block)
        if not metrics:
            output.verdicts.append(Verdict(_ALL_ASSERTIONS, status, "", None, reason, error))
        for name, score in own.items():
            value = score if name in graded else _PASS_FAIL[score]
            output.verdicts.append(
                Verdict(name, value, "", score, reason, None if score else error)
            )
        if not own and (error or output.unjudged):
            output.verdicts += [Verdict(name, error=error) for name in metrics]
    export.notes.append(_WITH_METRICS if metrics else _WITHOUT_METRICS)
    return finish(export)


def _scores(block: dict[str, str]) -> dict[str, float]:
    """From the column of each metric, or else from the one that holds them all as JSON."""
    columns = {n.removeprefix(_METRIC): c for n, c in block.items() if n.startswith(_METRIC)}
    written = columns or nested(block.get("named scores")) or {}
    return {n: float(str(cell).replace(",", ".")) for n, cell in written.items() if cell != ""}


def _is_weightless(block: dict[str, str]) -> bool:
    is_zero = re.fullmatch(r"0([.,]0*)?", block.get("score", ""))
    return bool(is_zero) and block["status"].lower() != "fail"


def _outcome(output: Output, block: dict[str, str]) -> tuple[str | None, str, str | None]:
    """The assertions' joint verdict, its reason, and the judge's error."""
    status, reason = block["status"].lower(), block["grader reason"]
    if reason.startswith("Manual result"):
        # A person failing a result that had passed is written as ERROR.
        label = "pass" if status == "pass" else "fail"
        output.labels.append(rating(label, block.get("comment")))
        return None, "", None
    if reason == "No assertions":
        output.unjudged = "the test has no assertions"
        return None, "", None
    if status != "pass" and JUDGE_FAILED.match(reason):
        return None, reason, reason
    if status == "error":
        return None, reason, without_grades(output)
    output.fields[OTHER_SCORES + "status"] = status
    return status, reason, None
