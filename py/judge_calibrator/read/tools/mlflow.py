"""The table of MLflow's `search_traces`: a row per trace, with a list of assessments."""

import re
from collections import Counter
from collections.abc import Sequence

from judge_calibrator.read.records import Record
from judge_calibrator.read.table import Table
from judge_calibrator.read.tools.export import (
    OTHER_SCORES,
    Export,
    Label,
    Output,
    Verdict,
    digest,
    under,
)
from judge_calibrator.read.tools.parsing import BROKEN_CELL, BrokenCell, nested, rows_of

TOOL = "MLflow"

_JUDGES = ("LLM_JUDGE", "AI_JUDGE")
_RUN, _DEFINITION = "mlflow.assessment.sourceRunId", "mlflow.assessment.scorerDigest"
_TRACES_RUN = re.compile(r"""mlflow\.sourceRun["']: *["'](\w+)""")
# Built-in judges whose yes is a pass, although their names do not say so.
_BUILT_IN = re.compile(
    r"(expectations_|conversational_)?guidelines|relevance_to_query|equivalence|summarization"
    r"|retrieval_(relevance|sufficiency|groundedness)|(conversational_)?tool_call_\w+"
    r"|conversation(_completeness|al_safety|al_role_adherence)|(last_turn_)?knowledge_retention"
)
_PASS_FAIL = {"yes": "pass", "no": "fail"}


def from_table(table: Table) -> Export:
    export, traces = Export.of(TOOL, table), []
    for row, cells in rows_of(table, r"(?!(trace|spans)(\.|$)).+"):
        try:
            assessments = nested(cells.pop("assessments", None)) or []
        except BrokenCell:
            export.leave_out(row, BROKEN_CELL)
            continue
        texts = cells.get("request"), cells.get("response")
        export.outputs.append(Output([row], cells.get("trace_id", ""), "", None, *texts, cells))
        traces.append([one for one in assessments if one.get("feedback")])
    judges = _Judges(traces)
    for output, feedback in zip(export.outputs, traces, strict=True):
        _add(output, feedback, judges)
    export.notes += judges.notes
    _runs_as_systems(export, traces)
    return export


class _Judges:
    """Who gave each verdict. Runs over the same traces are never blended, nor changed scorers."""

    def __init__(self, traces: Sequence[Sequence[Record]]) -> None:
        self._sources: dict[str, dict[str, str]] = {}
        """By criterion, the model of each run."""
        self._split: dict[str, str] = {}
        """By criterion, the mark that tells its judges apart."""
        definitions: dict[tuple[str, str], set[str]] = {}
        times: dict[str, str] = {}
        for feedback in traces:
            runs = set()
            for one in feedback:
                if _kind(one) in _JUDGES:
                    name, run = one["assessment_name"], _mark(one, _RUN)
                    self._sources.setdefault(name, {})[run] = _who(one)
                    definitions.setdefault((name, _who(one)), set()).add(_mark(one, _DEFINITION))
                    if not (one["feedback"].get("error") or one.get("overrides")):
                        runs.add((name, _who(one), run))
                        times.setdefault(run, str(one.get("create_time", "")))
            again = Counter((name, who) for name, who, _ in runs)
            self._split |= {name: _RUN for (name, _), count in again.items() if count > 1}
        changed = [name for (name, _), own in definitions.items() if len(own - {""}) > 1]
        self._split = dict.fromkeys(changed, _DEFINITION) | self._split
        rerun = {run for n, by in self._split.items() if by == _RUN for run in self._sources[n]}
        self.notes = [
            f'The judge "run {run[:8]}" began at {times[run][:19].replace("T", " ")}.'
            for run in sorted(rerun, key=lambda run: times.get(run, ""))
            if run and times.get(run)
        ]

    def name(self, one: Record) -> str | None:
        """None for what no judge said. A judge that raises is credited to "CODE"."""
        criterion, who = one["assessment_name"], _who(one)
        if _kind(one) not in _JUDGES:
            sources = self._sources.get(criterion)
            if not (sources and _kind(one) == "CODE" and one["feedback"].get("error")):
                return None
            who = sources.get(_mark(one, _RUN)) or next(iter(sources.values()))
        split = self._split.get(criterion)
        if not (split and (mark := _mark(one, split))):
            return who
        version = f"{'run' if split == _RUN else 'scorer'} {mark.removeprefix('sha256:')[:8]}"
        return version if len(set(self._sources[criterion].values())) == 1 else f"{who} {version}"


def _add(output: Output, assessments: Sequence[Record], judges: _Judges) -> None:
    # A judge's entry that a person overrode is marked invalid, but is still what the judge said.
    rejudged = {one.get("overrides") for one in assessments if _kind(one) in _JUDGES} - {None}
    for one in assessments:
        name, value = one["assessment_name"], one["feedback"].get("value")
        override = bool(one.get("overrides"))
        if isinstance(value, bool):  # so that a rater's true is the same as a rater's yes
            value = "yes" if value else "no"
        if _BUILT_IN.fullmatch(name):
            value = _PASS_FAIL.get(str(value).casefold(), value)
        if (judge := judges.name(one)) is not None:
            if one.get("assessment_id") not in rejudged:
                error = one["feedback"].get("error")
                failure = error and (error.get("error_message") or "The judge failed.")
                output.verdicts.append(
                    Verdict(name, value, judge, None, one.get("rationale"), failure)
                )
        elif _kind(one) == "HUMAN" or override:
            if one.get("valid") is not False:
                output.labels.append(
                    Label(name, value, _who(one), override, note=one.get("rationale"))
                )
        else:
            output.fields[OTHER_SCORES + name] = value


def _runs_as_systems(export: Export, traces: Sequence[Sequence[Record]]) -> None:
    """Runs that answer the same requests compare systems. Others are batches of one."""
    runs = [_made_by(output, own) for output, own in zip(export.outputs, traces, strict=True)]
    requests = [
        repr(sorted(under(output.fields, "request.").items())) + (output.input or "")
        for output in export.outputs
    ]
    asked = {(request, run) for request, run in zip(requests, runs, strict=True) if run}
    uses = Counter(request for request, _ in asked if request != "[]")
    if 2 * sum(count for count in uses.values() if count > 1) > len(asked):
        export.cluster = "test"
        export.notes.append("Several runs answered the same requests, so each run is a system.")
        for output, request, run in zip(export.outputs, requests, runs, strict=True):
            output.system, output.fields["test"] = run and f"run {run[:8]}", digest(request)


def _made_by(output: Output, feedback: Sequence[Record]) -> str:
    """The run that made a trace, or else the first that judged it."""
    if found := _TRACES_RUN.search(output.fields.get("trace_metadata", "")):
        return found[1]
    judged = (run for one in feedback if (run := _mark(one, _RUN)))
    return output.fields.get("trace_metadata.mlflow.sourceRun") or next(judged, "")


def _kind(assessment: Record) -> str | None:
    kind: str | None = (assessment.get("source") or {}).get("source_type")
    return kind


def _who(assessment: Record) -> str:
    return (assessment.get("source") or {}).get("source_id") or ""


def _mark(assessment: Record, key: str) -> str:
    return (assessment.get("metadata") or {}).get(key) or ""
