"""What the assertions of a promptfoo result say: verdicts, code checks and ratings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from judge_calibrator.read.cells import spell_value
from judge_calibrator.read.records import Record
from judge_calibrator.read.tools.export import (
    OTHER_SCORES,
    SYSTEM_FAILED,
    Export,
    Label,
    Output,
    Verdict,
    pass_or_fail,
)

WHOLE_RESULT = "rating"
COMPONENTS, ASSERTIONS = "gradingResult.componentResults", "testCase.assert"
JUDGE_FAILED = re.compile(
    # promptfoo's graders
    r"Could not (extract|parse|perform) (JSON|remote|context-)|No (output|embedding)$"
    r"|(\S+ ){1,2}produced (a )?malformed response|Grader response contained neither"
    r"|LLM(-proposed| does not propose any) evaluation|Search rubric evaluation failed"
    r"|G-Eval (criterion \d|result |steps response|\w+ call to)"
    r"|Factuality checker output|Invalid category value"
    # Providers. A judge's own reason may well begin "Timeout handling" or "500 words".
    r"|API (call )?error|Error( parsing| calling|:)|(\S+ )?(grader|provider) (is )?unavailable"
    r"|(the )?((grader|judge|api|http) )?(request|call|evaluation|connection|operation)"
    r" (timed out|time-?out|failed|error|(was )?aborted)"
    r"|(timed out|time-?out)( after \d| exceeded|\W*$|:)"
    r"|(rate.?limit|quota)(ed| exceeded| reached|:)"
    r"|Too many requests|fetch failed|socket hang up|(\w+ )?E(TIMEDOUT|CONN[A-Z]+)\b"
    r"|(?-i:(Timeout|RateLimit|API\w*|Abort|Http\w*)Error)\b"
    r"|(HTTP|status( code)?|error code):? (40[138]|429|5\d\d)\b|(408|429|5\d\d)\W*"
    r"($|too many|rate|resource|internal server|bad gateway|service unav|gateway time|overloaded)",
    re.IGNORECASE,
)
"""How a failure's reason begins, for files that have no other mark of one."""

_WITH_RUBRIC = re.compile(
    r"(not-)?(.+-rubric|g-eval|model-graded-closedqa|trajectory:goal-success)"
)
# The `value` of these, if they have one, is a test's reference answer.
_WITHOUT_RUBRIC = re.compile(r"(not-)?(factuality|model-graded-.+|context-.+|.+-relevance)")
_DEFAULT_BARS = {"g-eval": 0.7} | dict.fromkeys(
    ("answer-relevance", "conversation-relevance", "context-faithfulness", "context-relevance"), 0.5
)
_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_ROUNDING = 1e-9


class Check(NamedTuple):
    assertion: Record
    outcome: Record
    """Empty where the result ended in an error before it was graded."""

    @property
    def rubric(self) -> str | None:
        value = self.assertion.get("value")
        return str(value) if value and _WITH_RUBRIC.fullmatch(self.assertion["type"]) else None


def checks_of(result: Record) -> Iterator[Check]:
    outcomes = result.get(COMPONENTS) or []
    found = [(outcome.get("assertion") or {}, outcome) for outcome in outcomes]
    if all(assertion.get("type") == "human" for assertion, _ in found):
        for assertion in result.get(ASSERTIONS) or []:
            found += [(one, {}) for one in assertion.get("assert") or [assertion]]
    grader = result.get("testCase.options.provider")
    for assertion, outcome in found:
        if assertion.get("type") not in (None, "assert-set"):
            yield Check({"provider": grader} | assertion, outcome)


def add_checks(export: Export, checks: Sequence[Sequence[Check]]) -> None:
    """`checks` has those of each output."""
    rubrics = _criteria(export.outputs, checks)
    said = [
        list(_verdicts(output, own, rubrics))
        for output, own in zip(export.outputs, checks, strict=True)
    ]
    graded = {v.criterion for own in said for v in own if isinstance(v.value, float)}
    for output, own in zip(export.outputs, said, strict=True):
        together: dict[tuple[str, str], list[Verdict]] = {}
        for verdict in own:
            kept = verdict._replace(value=verdict.score) if verdict.criterion in graded else verdict
            together.setdefault((kept.criterion, kept.judge), []).append(kept)
        output.verdicts += [min(group, key=_standing) for group in together.values()]
    if any(check.assertion.get("weight") == 0 for own in checks for check in own):
        export.notes.append(
            "promptfoo marks every assertion of weight 0 as passed, so its score was read instead."
        )


def _criteria(outputs: Sequence[Output], checks: Sequence[Sequence[Check]]) -> set[str]:
    """The rubrics that are criteria, unlike those that were written for one test."""
    of_test: dict[str, set[str]] = {}
    for output, own in zip(outputs, checks, strict=True):
        unnamed = (check.rubric for check in own if not check.assertion.get("metric"))
        of_test.setdefault(output.id, set()).update(filter(None, unnamed))
    tests = Counter(rubric for rubrics in of_test.values() for rubric in rubrics)
    shared = {rubric for rubric, count in tests.items() if count > 1}
    if 2 * len(shared) >= len(tests):
        return shared
    # Where most tests have a rubric of their own, a few may happen to have the same one.
    beside_own = {rubric for own in of_test.values() if own - shared for rubric in own}
    return {r for r in shared if r in beside_own or 2 * tests[r] >= len(of_test)}


def _verdicts(output: Output, checks: Sequence[Check], rubrics: set[str]) -> Iterator[Verdict]:
    """Ratings and code checks go to the output."""
    for check in checks:
        assertion, outcome = check
        kind, value = assertion["type"], _value(check)
        metric = _PLACEHOLDER.sub(
            lambda found: spell_value(output.fields.get(f"vars.{found[1]}", found[0])),
            str(assertion.get("metric") or ""),
        )
        if kind == "human":
            output.labels.append(Label(WHOLE_RESULT, value, override=True))
        elif _WITH_RUBRIC.fullmatch(kind) or _WITHOUT_RUBRIC.fullmatch(kind):
            name = metric or (check.rubric if check.rubric in rubrics else None) or kind
            judge = assertion["provider"] or ""
            judge = str(judge.get("id", "") if isinstance(judge, dict) else judge)
            error = _error(outcome) if outcome else without_grades(output)
            said = outcome.get("score"), outcome.get("reason"), error
            yield Verdict(name, value, judge, *said, threshold=assertion.get("threshold"))
        elif output.fields.get(name := OTHER_SCORES + (metric or kind)) != "fail":
            output.fields[name] = value


def without_grades(output: Output) -> str | None:
    """The judge's error, for a result that has no grades. Without an output, it is the system's."""
    if spell_value(output.output):
        return "Grading ended in an error."
    output.unjudged = SYSTEM_FAILED
    return None


def _value(check: Check) -> str | float | None:
    """At weight 0 `pass` is always true, so it is worked out again, or else the score stands."""
    assertion, outcome = check
    if assertion.get("weight") != 0 or outcome.get("score") is None:
        return pass_or_fail(outcome.get("pass"))
    kind, score = assertion["type"].removeprefix("not-"), float(outcome["score"])
    inverted, bar = kind != assertion["type"], assertion.get("threshold", _DEFAULT_BARS.get(kind))
    own = 1 - score if inverted else score
    if kind.endswith("factuality"):
        return pass_or_fail((own > 0) != inverted)
    if bar is not None and (_WITH_RUBRIC.fullmatch(kind) or _WITHOUT_RUBRIC.fullmatch(kind)):
        return pass_or_fail((own >= float(bar) - _ROUNDING) != inverted)
    return pass_or_fail(score) if score in (0, 1) else score


def _standing(verdict: Verdict) -> tuple[int, Any]:
    """All of a criterion's assertions must pass: a real fail settles it, and next an error."""
    if verdict.error or verdict.value is None:
        return 1, 0
    return (0, 0) if verdict.value in ("fail", 0) else (2, verdict.value)


def _error(outcome: Record) -> str | None:
    reason, marks = str(outcome.get("reason") or "The judge failed."), outcome.get("metadata") or {}
    if marks.get("graderError"):
        return reason
    was_parsed = outcome.get("score") or "renderedGradingPrompt" in marks
    return reason if not was_parsed and JUDGE_FAILED.match(reason) else None
