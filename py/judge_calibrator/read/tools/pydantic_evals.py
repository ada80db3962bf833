"""An EvaluationReport of pydantic-evals, as JSON."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from judge_calibrator.read import limits
from judge_calibrator.read.cells import spell_value
from judge_calibrator.read.records import Record
from judge_calibrator.read.source import Source
from judge_calibrator.read.tools.export import (
    OTHER_SCORES,
    SYSTEM_FAILED,
    Export,
    Label,
    Output,
    Verdict,
    flat,
    pass_or_fail,
)
from judge_calibrator.read.tools.parsing import decode
from judge_calibrator.read.tools.people import is_by_people, pair_labels
from judge_calibrator.read.tools.rubrics import all_must_pass, shared_rubrics

TOOL = "pydantic-evals"
CODE_CHECK = re.compile(
    r"Equals(Expected)?|Contains|IsInstance|Max(Duration|ToolCalls|ModelRequests)|HasMatchingSpan"
    r"|(Tool|Argument)Correctness|TrajectoryMatch"
)

_JUDGE = re.compile(r"(?i:judge|grader)|GEval|LLM|Llm|(?<![a-zA-Z])llm")
_UNNAMED = re.compile(r"(LLMJudge|GEval|StructuredJudge)(_pass|_score)?(_\d+)?")
_REPEAT = re.compile(r"\[(\d+)/\d+\]$")


class _Result(NamedTuple):
    """What one evaluator gave under one name, or how it failed."""

    name: str
    evaluator: str
    arguments: Record
    value: Any
    reason: str | None
    error: str | None
    score: Any = None

    @property
    def is_judge(self) -> bool:
        asks_a_model = _JUDGE.search(self.evaluator) or self.arguments.keys() & {"model", "rubric"}
        return bool(asks_a_model) and not is_by_people(self.evaluator)

    @property
    def rubric(self) -> str:
        """Where the user gave the result no name."""
        stated = map(self.arguments.get, ("rubric", "criteria", "questions"))
        texts = [text for text in stated if isinstance(text, str)]
        return texts[0] if texts and _UNNAMED.fullmatch(self.name) else ""

    @property
    def source(self) -> str:
        return f"{self.evaluator} {self.arguments}"


def from_document(source: Source) -> Export:
    limits.check_document_size(len(source.data), "one JSON document")
    report = decode(source.data, dict[str, Any])
    cases = [*report["cases"], *(report.get("failures") or [])]
    export = Export(TOOL, [_output(row, case, report) for row, case in enumerate(cases, 1)])
    results = [list(_results(case)) for case in cases]
    of_test: dict[str, set[str]] = {}
    names: dict[str, dict[str, None]] = {}
    for output, own in zip(export.outputs, results, strict=True):
        of_test.setdefault(output.id, set()).update(one.rubric for one in own if one.rubric)
        for one in own:
            if not one.error:
                names.setdefault(one.source, {})[one.name] = None
    rubrics = shared_rubrics(of_test)
    for output, own in zip(export.outputs, results, strict=True):
        # A failure has the evaluator's name, which need not be that of its results.
        named = [
            one._replace(name=name)
            for one in own
            for name in (names.get(one.source, [one.name]) if one.error else [one.name])
        ]
        output.verdicts = all_must_pass(_verdicts(output, named, rubrics))
    export.add_unjudged()
    pair_labels(export)
    return export


def _output(row: int, case: Record, report: Record) -> Output:
    metadata, repeated = case.get("metadata"), case.get("source_case_name")
    fields = flat({"metadata": metadata, "attributes": case.get("attributes") or {}}, depth=4)
    turn = _REPEAT.search(case["name"]) if repeated else None
    return Output(
        [row],
        repeated or case["name"],
        report.get("name") or "",
        turn and turn[1],
        spell_value(case.get("inputs")),
        spell_value(case.get("output")),
        fields | {"task": report.get("dataset_name")},
        unjudged=SYSTEM_FAILED if "error_message" in case else None,
    )


def _results(case: Record) -> Iterator[_Result]:
    """LLMJudge's score goes with its assertion, where it gives both."""
    assertions, scores, labels = (
        [_result(one) for one in (case.get(kind) or {}).values()]
        for kind in ("assertions", "scores", "labels")
    )
    asserted = {one.source for one in assertions if one.evaluator == "LLMJudge"}
    beside = {one.source: one.value for one in scores if one.source in asserted}
    for one in assertions:
        yield one._replace(value=pass_or_fail(one.value), score=beside.get(one.source))
    yield from (one for one in scores if one.source not in asserted)
    yield from labels
    yield from map(_result, case.get("evaluator_failures") or [])


def _result(entry: Record) -> _Result:
    source = entry.get("source") or {}
    arguments = source.get("arguments") or {}
    if isinstance(arguments, list):  # the first argument alone, which is a judge's rubric
        arguments = {"questions": arguments[0]}
    error = entry["error_message"] or "The evaluator failed." if "error_message" in entry else None
    said = entry.get("value"), entry.get("reason"), error
    return _Result(entry["name"], source.get("name") or entry["name"], arguments, *said)


def _verdicts(output: Output, results: list[_Result], rubrics: set[str]) -> Iterator[Verdict]:
    """People's results and code checks go to the output."""
    for one in results:
        if one.is_judge:
            unnamed = _UNNAMED.fullmatch(one.name)
            name = one.rubric if one.rubric in rubrics else unnamed[1] if unnamed else one.name
            model = one.arguments.get("model")
            judge = model if isinstance(model, str) else ""
            yield Verdict(name, one.value, judge, one.score, one.reason, one.error)
        elif is_by_people(one.name):
            output.labels.append(Label(one.name, one.value, note=one.reason))
        elif output.fields.get(OTHER_SCORES + one.name) != "fail":
            output.fields[OTHER_SCORES + one.name] = one.value
