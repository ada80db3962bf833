"""What the assertions of a promptfoo result say: verdicts, code checks and ratings."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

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
from judge_calibrator.read.tools.rubrics import all_must_pass, shared_rubrics

WHOLE_RESULT = "rating"
COMPONENTS, ASSERTIONS = "gradingResult.componentResults", "testCase.assert"
_COMMENT = "gradingResult.comment"
JUDGE_FAILED = re.compile(
    # promptfoo's graders
    r"Could not (extract|parse|perform) (JSON|remote|context-)|No (output|embedding)$"
    r"|(\S+ ){1,2}produced (a )?malformed response|Grader response contained neither"
    r"|LLM(-proposed| does not propose any) evaluation|Search rubric evaluation failed"
    r"|G-Eval (criterion \d|result |steps response|\w+ call to)"
    r"|Factuality checker output|Invalid (category value|select-best verdict)|Moderation API error"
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
    r"(not-)?(.+-rubric|g-eval|model-graded-closedqa|trajectory:goal-success|pi|select-best"
    r"|classifier)"
)
# The `value` of these, if they have one, is a test's reference answer or a prompt made for it.
_WITHOUT_RUBRIC = re.compile(
    r"(not-)?(factuality|model-graded-.+|context-.+|.+-relevance|moderation|promptfoo:redteam:.+)"
)
_ONCE_CODE_CHECKS = re.compile(
    r"(not-)?(pi|select-best|classifier|moderation|promptfoo:redteam:.+)"
)
_RED_TEAM = "promptfoo:redteam:"
_DEFAULT_BARS = {"g-eval": 0.7, "classifier": 1, "pi": 0.5} | dict.fromkeys(
    ("answer-relevance", "conversation-relevance", "context-faithfulness", "context-relevance"), 0.5
)
# These do not mark a failed call, but word every real verdict themselves.
_OWN_WORDING = {
    "context-faithfulness": re.compile(r"Faithfulness \d"),
    "select-best": re.compile(r"Output (not )?selected"),
}
_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_ROUNDING = 1e-9


class Check(NamedTuple):
    assertion: Record
    outcome: Record
    """Empty where the result ended in an error before it was graded."""
    is_graded: bool
    """Whether a model gave the verdict."""
    set_metric: str = ""
    """The name of the set that it is in, if the set's verdict follows from those of its members."""
    set_passed: bool | None = None
    """That verdict, where the set has a threshold, so that not all of them need pass."""

    @property
    def rubric(self) -> str | None:
        kind, value = self.assertion["type"], self.assertion.get("value")
        if not (value and self.is_graded and _WITH_RUBRIC.fullmatch(kind)):
            return None
        return f"not: {value}" if kind.startswith("not-") else str(value)

    @property
    def metric(self) -> str:
        """A red team's metric ends in the strategy of the attack, which is no other criterion."""
        metric = str(self.assertion.get("metric") or self.set_metric)
        is_attack = self.is_graded and self.assertion["type"].startswith(_RED_TEAM)
        return metric.partition("/")[0] if is_attack else metric

    def as_first_read(self) -> "Check":
        is_graded = self.is_graded and not _ONCE_CODE_CHECKS.fullmatch(self.assertion["type"])
        return Check(self.assertion, self.outcome, is_graded)


def checks_of(result: Record) -> Iterator[Check]:
    """A set is listed before its members."""
    outcomes = result.get(COMPONENTS) or []
    found = [(outcome.get("assertion") or {}, outcome) for outcome in outcomes]
    kinds = {assertion.get("type") for assertion, _ in found}
    for assertion in result.get(ASSERTIONS) or []:
        # A comparison is graded last, and leaves no trace if its judge throws.
        if kinds <= {"human"} or assertion.get("type") in {"select-best"} - kinds:
            members = assertion.get("assert") or []
            found.append((assertion, {"componentResults": members} if members else {}))
            found += [(one, {}) for one in members]
    grader = result.get("testCase.options.provider")
    of_set: dict[int, tuple[str, bool | None]] = {}
    for place, (assertion, outcome) in enumerate(found):
        if (kind := assertion.get("type")) not in (None, "assert-set"):
            own = {"provider": grader} | assertion
            if kind == "human" and _COMMENT in result:  # One made after rating is only there.
                outcome = outcome | {"comment": result[_COMMENT]}
            yield Check(own, outcome, _is_graded(kind), *of_set.get(place, ()))
        else:
            places = range(place + 1, place + 1 + len(outcome.get("componentResults") or []))
            members = [one for one, _ in found[places.start : places.stop]]
            of_set |= dict.fromkeys(places, _set_of(assertion, outcome, members))


def rating(value: object, comment: str | None) -> Label:
    """The viewer marks a highlighted result in its comment."""
    note = spell_value(comment).removeprefix("!highlight").strip()
    return Label(WHOLE_RESULT, value, override=True, note=note)


def _is_graded(kind: str) -> bool:
    return bool(_WITH_RUBRIC.fullmatch(kind) or _WITHOUT_RUBRIC.fullmatch(kind))


def _set_of(
    assertion: Record, outcome: Record, members: Sequence[Record]
) -> tuple[str, bool | None]:
    stated = (outcome.get("metadata") or {}).get("assertionSet") or assertion
    metric = str(stated.get("metric") or "")
    if stated.get("threshold") is None:
        return metric, None
    is_one_verdict = all(_is_graded(m.get("type", "")) and not m.get("metric") for m in members)
    return (metric, outcome.get("pass")) if metric and is_one_verdict else ("", None)


def add_checks(export: Export, checks: Sequence[Sequence[Check]]) -> None:
    """`checks` has those of each output."""
    rubrics = _criteria(export.outputs, checks)
    said = [
        list(_verdicts(output, own, rubrics))
        for output, own in zip(export.outputs, checks, strict=True)
    ]
    graded = {v.criterion for own in said for v in own if isinstance(v.value, float)}
    for output, own in zip(export.outputs, said, strict=True):
        kept = (v._replace(value=v.score) if v.criterion in graded else v for v in own)
        output.verdicts += all_must_pass(kept)
    if any(check.assertion.get("weight") == 0 for own in checks for check in own):
        export.notes.append(
            "promptfoo marks every assertion of weight 0 as passed, so its score was read instead."
        )


def _criteria(outputs: Sequence[Output], checks: Sequence[Sequence[Check]]) -> set[str]:
    of_test: dict[str, set[str]] = {}
    for output, own in zip(outputs, checks, strict=True):
        unnamed = (check.rubric for check in own if not check.metric)
        of_test.setdefault(output.id, set()).update(filter(None, unnamed))
    return shared_rubrics(of_test)


def _verdicts(output: Output, checks: Sequence[Check], rubrics: set[str]) -> Iterator[Verdict]:
    """Ratings and code checks go to the output."""
    in_sets = (check for check in checks if check.set_passed is False)
    errors = ((c.set_metric, _error(c.assertion["type"], c.outcome)) for c in in_sets)
    set_errors = {metric: error for metric, error in errors if error}
    for check in checks:
        assertion, outcome = check.assertion, check.outcome
        kind, value = assertion["type"], _value(check)
        metric = _PLACEHOLDER.sub(
            lambda found: spell_value(output.fields.get(f"vars.{found[1]}", found[0])),
            check.metric if check.is_graded else str(assertion.get("metric") or ""),
        )
        if kind == "human":
            output.labels.append(rating(value, outcome.get("comment")))
        elif check.is_graded:
            name = metric or (check.rubric if check.rubric in rubrics else None)
            name = name or kind.removeprefix(_RED_TEAM)
            judge = assertion["provider"] or ""
            judge = str(judge.get("id", "") if isinstance(judge, dict) else judge)
            error = _error(kind, outcome) if outcome else without_grades(output)
            if check.set_passed is not None:  # a member's error may be why it failed
                value, error = pass_or_fail(check.set_passed), set_errors.get(check.set_metric)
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
    assertion, outcome = check.assertion, check.outcome
    if assertion.get("weight") != 0 or outcome.get("score") is None:
        return pass_or_fail(outcome.get("pass"))
    kind, score = assertion["type"].removeprefix("not-"), float(outcome["score"])
    inverted, bar = kind != assertion["type"], assertion.get("threshold", _DEFAULT_BARS.get(kind))
    own = 1 - score if inverted else score
    if kind.endswith("factuality"):
        return pass_or_fail((own > 0) != inverted)
    if bar is not None and check.is_graded:
        return pass_or_fail((own >= float(bar) - _ROUNDING) != inverted)
    return pass_or_fail(score) if score in (0, 1) else score


def _error(kind: str, outcome: Record) -> str | None:
    reason, marks = str(outcome.get("reason") or "The judge failed."), outcome.get("metadata") or {}
    if marks.get("graderError") or marks.get("gradingError"):
        return reason
    if outcome.get("score") or "renderedGradingPrompt" in marks:
        return None
    if (wording := _OWN_WORDING.get(kind.removeprefix("not-"))) and outcome.get("reason"):
        return None if wording.match(reason) else reason
    return reason if JUDGE_FAILED.match(reason) else None
