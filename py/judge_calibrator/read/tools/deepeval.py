"""DeepEval's test runs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from judge_calibrator.read import limits
from judge_calibrator.read.records import Record
from judge_calibrator.read.source import Source
from judge_calibrator.read.tools.export import Export, Output, Verdict, digest, flat, pass_or_fail
from judge_calibrator.read.tools.parsing import decode

TOOL = "DeepEval"

_SPANS = ("agentSpans", "llmSpans", "retrieverSpans", "toolSpans", "baseSpans")
_GIVEN = ("input", "context", "scenario")
_BACKGROUND = {
    "scenario": "scenario",
    "context": "context",
    "retrievalContext": "retrieval_context",
    "toolsCalled": "tools_called",
    "expectedOutput": "expected_output",
    "expectedOutcome": "expected_output",
}
_SAID = ("role", "content", "retrievalContext", "toolsCalled")


def from_document(source: Source) -> Export:
    limits.check_document_size(len(source.data), "one JSON document")
    document = decode(source.data, dict[str, Any])
    run = document.get("testRunData", document)
    cases = [*(run.get("testCases") or []), *(run.get("conversationalTestCases") or [])]
    settings = sorted(flat(run.get("hyperparameters") or {}).items())
    system = ", ".join(f"{name}={value}" for name, value in settings)
    tests = _tests(cases)
    places = {
        (place, m["name"]) for case in cases for place, part in _parts(case) for m in _on(part)
    }
    shared = {name for name, count in Counter(name for _, name in places).items() if count > 1}
    export = Export(TOOL, cluster="input")
    for row, (case, name) in enumerate(zip(cases, _ids(cases, tests), strict=True), 1):
        own = flat(case.get("metadata") or case.get("additionalMetadata") or {}, "metadata.")
        for text, verdicts in _turns(case, shared):
            output = Output([row], name, system, None, case.get("input"), text, dict(own), verdicts)
            output.background = _background(case)
            export.outputs.append(output)
    if len(set(tests)) != len({case.get("input") or row for row, case in enumerate(cases)}):
        export.cluster = "test"
        for output in export.outputs:
            output.fields["test"] = tests[output.rows[0] - 1]
    return export


def _background(case: Record) -> Record:
    found = {column: case[key] for key, column in _BACKGROUND.items() if case.get(key)}
    if turns := case.get("turns"):
        # A turn may also have scores.
        found["conversation"] = [{k: turn[k] for k in _SAID if turn.get(k)} for turn in turns]
    return found


def _tests(cases: Sequence[Record]) -> list[str]:
    """What each case puts to the system. One instruction with many documents is many tests."""
    is_one_input = len({case.get("input") for case in cases}) == 1
    names = (*_GIVEN, *["retrievalContext", "expectedOutput"] * is_one_input)
    tests = []
    for row, case in enumerate(cases):
        asked = [turn.get("content") for turn in case.get("turns") or [] if turn["role"] == "user"]
        given = [*map(case.get, names), asked]
        tests.append(digest(repr(given if any(given) else row)))
    return tests


def _ids(cases: Sequence[Record], tests: Sequence[str]) -> list[str]:
    """Under pytest every unnamed case has the test function's name, which then is no id."""
    names = [case.get("name") or str(row) for row, case in enumerate(cases, 1)]
    named = list(zip(names, tests, strict=True))
    uses = Counter(name for name, _ in set(named))
    return [name if uses[name] == 1 else f"{name}-{test}" for name, test in named]


def _parts(case: Record) -> Iterator[tuple[str, Record]]:
    """The case, and by name its spans that have metrics. The trace's own repeat the case's."""
    yield "", case
    trace = case.get("trace") or {}
    spans = [span for kind in _SPANS for span in trace.get(kind) or [] if _on(span)]
    yield from ((span.get("name") or "span", span) for span in spans)


def _on(part: Record) -> list[Record]:
    return part.get("metricsData") or []


def _turns(case: Record, shared: set[str]) -> list[tuple[Any, list[Verdict]]]:
    """The text and verdicts of a case, and then of each further call of its components."""
    turns: dict[int, tuple[Any, list[Verdict]]] = {}
    calls: Counter[str] = Counter()
    for place, part in _parts(case):
        calls[place] += 1
        text, verdicts = turns.get(calls[place], (None, []))
        verdicts += [
            v._replace(criterion=f"{v.criterion} ({place})")
            if place and v.criterion in shared
            else v
            for v in map(_verdict, _on(part))
        ]
        turns[calls[place]] = text or part.get("actualOutput", part.get("output")), verdicts
    return list(turns.values())


def _verdict(metric: Record) -> Verdict:
    """`success` comes first, since some scores changed direction between versions."""
    score, judge = metric.get("score"), metric.get("evaluationModel") or ""
    value = pass_or_fail(metric.get("success")) or score
    said = score, metric.get("reason"), metric.get("error")
    return Verdict(metric["name"], value, judge, *said, threshold=metric.get("threshold"))
