"""Braintrust's experiments: a row for each result, or an event for each span."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from judge_calibrator.read import limits
from judge_calibrator.read.assemble import assemble
from judge_calibrator.read.cells import spell_value
from judge_calibrator.read.records import RecordColumns
from judge_calibrator.read.source import Source
from judge_calibrator.read.table import Table
from judge_calibrator.read.tools.export import (
    ITEM_KEY,
    OTHER_SCORES,
    SYSTEM_FAILED,
    Export,
    Label,
    Output,
    Verdict,
    digest,
    flat,
    under,
)
from judge_calibrator.read.tools.parsing import BROKEN_CELL, BrokenCell, decode, nested, rows_of
from judge_calibrator.read.tools.people import is_by_people, pair_labels

TOOL = "Braintrust"
SEEN_BEFORE = "the event is on an earlier page too"

Span = dict[str, str]

_OBJECTS = ("scores", "classifications", "metadata", "span_attributes")
_NEEDED = r"(?!(context|metrics|origin|audit_data|comments)(\.|$)).+"
# Those of autoevals that ask no model for a grade.
_CODE_SCORER = re.compile(
    r"Levenshtein(Scorer)?|ExactMatch|NumericDiff|JSONDiff|ValidJSON|ListContains"
    r"|(Embedding|Answer)Similarity"
)
_FAILURES = ("metadata.scorer_errors.", "metadata.classifier_errors.")
_REASONS = ("metadata.rationale", "metadata.reason", "metadata.reasoning", "metadata.explanation")


def from_document(source: Source) -> Export:
    """What `Eval` returns. JavaScript writes an error as an empty object."""
    limits.check_document_size(len(source.data), "one JSON document")
    document = decode(source.data, dict[str, Any])
    summary, results = document["summary"], document["results"]
    name = summary.get("experiment_name") or summary.get("experimentName")
    columns = RecordColumns()
    for result in results:
        result |= {"experiment_id": name, "exc_info": "failed" * (result.get("error") is not None)}
    columns.add_records(results)
    rows = np.arange(1, len(results) + 1, dtype=np.int32)
    return from_table(assemble(source.name, columns.finish(), rows))


def from_table(table: Table) -> Export:
    export = Export.of(TOOL, table)
    traces = _traces(export, table)
    scorers = _scorers(export, [[span for _, span in trace] for trace in traces], table)
    key = _key([_root(trace) for trace in traces])
    for trace in traces:
        root = _root(trace)
        question, answer = _text(root, "input"), _text(root, "output")
        name = root[key] if key else digest(question or str(trace[0][0]))
        system = root.get("experiment_id", "")
        output = Output([row for row, _ in trace], name, system, None, question, answer, _own(root))
        if _has_failed(root):
            output.unjudged = SYSTEM_FAILED  # and any score is an error handler's 0
        else:
            _add(output, root, [span for _, span in trace if span is not root], scorers)
        export.outputs.append(output)
    export.id_column, export.cluster = "id" if key else "test", "input"
    export.add_unjudged()
    export.let_one_pass(scorers)
    pair_labels(export)
    return export


def _traces(export: Export, table: Table) -> list[list[tuple[int, Span]]]:
    traces: dict[str | int, list[tuple[int, Span]]] = {}
    seen: set[tuple[str | int, str]] = set()
    for row, cells in rows_of(table, _NEEDED):
        try:
            for name in _OBJECTS:
                inner = flat(nested(cells.pop(name, None)) or {}, f"{name}.")
                cells |= {path: text for path, v in inner.items() if (text := spell_value(v))}
        except BrokenCell:
            export.leave_out(row, BROKEN_CELL)
            continue
        # Pages run from the latest to the earliest, and may bring an event's older version.
        if (event := (cells.get("id", row), cells.get("experiment_id", ""))) in seen:
            export.leave_out(row, SEEN_BEFORE)
        else:
            seen.add(event)
            traces.setdefault(cells.get("root_span_id", row), []).append((row, cells))
    return list(traces.values())


def _root(trace: Sequence[tuple[int, Span]]) -> Span:
    roots = (span for _, span in trace if span.get("span_parents", "[]") in ("[]", "null"))
    return next((span for span in roots if _kind(span) not in ("score", "review")), {})


def _key(roots: Sequence[Span]) -> str | None:
    """The column that labels would be filed under: the user's own id, or else the row's."""
    own = [name for name in roots[0] if ITEM_KEY.fullmatch(name.removeprefix("metadata."))]
    own.sort(key=lambda name: not name.startswith("metadata."))
    return next((name for name in own if all(name in root for root in roots)), None)


def _kind(span: Span) -> str | None:
    return span.get("span_attributes.type")


def _scores(span: Span) -> Iterator[tuple[str, Any]]:
    for name, cell in span.items():
        kind, _, criterion = name.partition(".")
        if kind == "scores":
            yield criterion, cell
        elif kind == "classifications" and cell.startswith("[{"):
            yield criterion, ", ".join(sorted(str(one["id"]) for one in nested(cell)))


def _failures(root: Span) -> dict[str, str]:
    """By scorer, the last line of its traceback."""
    failed = under(root, *_FAILURES).items()
    return {name.split(".", 2)[2]: text.splitlines()[-1] for name, text in failed}


def _scorers(export: Export, traces: Sequence[Sequence[Span]], table: Table) -> set[str]:
    """Reviews are kept among the scores, and outside a scorer's span nothing marks them."""
    certain: set[str] = set()
    reviewed: set[str] = set()
    uses: Counter[str] = Counter()
    for trace in traces:
        failed = {name for span in trace for name in _failures(span)}
        uses.update({name for span in trace for name, _ in _scores(span)} - failed)
        certain |= failed
        for span in trace:
            if _kind(span) in ("score", "review") or "exc_info" in table.columns:
                (reviewed if _kind(span) == "review" else certain).update(dict(_scores(span)))
    most = max((n for name, n in uses.items() if not _CODE_SCORER.fullmatch(name)), default=0)
    others = [n for n in uses if n not in certain and n not in reviewed and not is_by_people(n)]
    has_spans = any(_kind(span) == "score" for trace in traces for span in trace)
    doubtful = [name for name in others if has_spans or uses[name] < 0.9 * most]
    export.notes += [
        f'Nothing says who gave "{name}". If people did, choose "scores.{name}" as the labels.'
        for name in doubtful
    ]
    names = certain.intersection(uses).union(others).difference(doubtful)
    return {name for name in names if not (_CODE_SCORER.fullmatch(name) or is_by_people(name))}


def _add(output: Output, root: Span, children: Sequence[Span], scorers: set[str]) -> None:
    failures = _failures(root)
    # A parent shows the mean of its reviews, and of its scorers' spans.
    grading = [span for span in children if _kind(span) in ("score", "review")]
    shown = {name for span in grading for name, _ in _scores(span)} | failures.keys()
    for span in (root, *children):
        for name, value in _scores(span):
            if name in shown and _kind(span) not in ("score", "review"):
                continue
            if _kind(span) == "review" or is_by_people(name):
                rater = span.get("span_attributes.name", "") * (_kind(span) == "review")
                output.labels.append(Label(name, value, rater))
            elif name in scorers:
                reasons = (span.get(key) for key in _REASONS if span is not root)
                output.verdicts.append(
                    Verdict(name, value, reason=next(filter(None, reasons), None))
                )
            else:
                output.fields[OTHER_SCORES + name] = value
    _add_failures(output, _failures_of_spans(grading) | failures, scorers)


def _failures_of_spans(spans: Sequence[Span]) -> dict[str, str]:
    """A scorer that is run outside `Eval` has only its own span to report on."""
    erred = (span for span in spans if _kind(span) == "score" and _has_failed(span))
    return {span.get("span_attributes.name", ""): "The scorer failed." for span in erred}


def _add_failures(output: Output, failures: dict[str, str], scorers: set[str]) -> None:
    """A failure has the function's name, which need not be that of its scores."""
    missing = sorted(scorers - {verdict.criterion for verdict in output.verdicts} - failures.keys())
    for function, error in failures.items():
        if not (_CODE_SCORER.fullmatch(function) or is_by_people(function)):
            names = missing if missing and function not in scorers else [function]
            output.verdicts += [Verdict(name, error=error) for name in names]


def _has_failed(span: Span) -> bool:
    return span.get("error", "null") != "null" or bool(under(span, "error.", "exc_info"))


def _text(span: Span, name: str) -> str:
    """An object is one cell in CSV, and a column for each key in JSON."""
    return span.get(name) or "\n".join(under(span, f"{name}.").values())


def _own(root: Span) -> dict[str, Any]:
    kept = under(root, "metadata.", "expected", "tags", "input.", "output.")
    return {name: cell for name, cell in kept.items() if not name.startswith(_FAILURES)}
