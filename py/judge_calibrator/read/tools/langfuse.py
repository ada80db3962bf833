"""Langfuse's export of scores: a row per score."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from judge_calibrator.read import limits
from judge_calibrator.read.table import Table
from judge_calibrator.read.tools.export import OTHER_SCORES, Export, Label, Output, Verdict, flat
from judge_calibrator.read.tools.parsing import nested, rows_of

TOOL = "Langfuse"
NOT_A_GRADE = "the score is free text or a corrected output, not a grade"
NO_TARGET = "the score belongs to no trace, session or run"

_DATASET_ITEM = re.compile(r'"target_dataset_item_id":\s*"([^"]+)"')
_TARGETS = {"trace": "traceId", "session": "sessionId", "experiment": "datasetRunId"}
_NEEDED = ("dataType", "stringValue", "authorUserName", "authorUserId", "subject.traceId")
_KEPT = ("traceName", "traceTags", "environment", "userId", "observationId")
_KNOWN = {name.lower(): name for name in (*_TARGETS.values(), *_NEEDED, *_KEPT)}


def from_table(table: Table) -> Export:
    return gather(Export.of(TOOL, table), rows_of(table))


def gather(export: Export, rows: Iterable[tuple[int, dict[str, str]]]) -> Export:
    """An output for each trace, from the number and filled cells of each score."""
    by_target: defaultdict[str, list[tuple[int, dict[str, str]]]] = defaultdict(list)
    for row, cells in rows:
        subject = flat(nested(cells.pop("subject", None)) or {}, "subject.")
        score = {_camel(name): cell for name, cell in (cells | subject).items() if cell}
        if kind := score.get("subject.kind"):  # as version 3 of the API names the target
            score[_TARGETS.get(kind, "observationId")] = score["subject.id"]
            score.setdefault("traceId", score.get("subject.traceId", ""))
        target = next(filter(None, map(score.get, (*_TARGETS.values(), "observationId"))), None)
        if score.get("dataType") in ("TEXT", "CORRECTION"):
            export.leave_out(row, NOT_A_GRADE)
        elif not target:
            export.leave_out(row, NO_TARGET)
        else:
            by_target[target].append((row, score))
    if NO_TARGET in export.left_out and not by_target:
        raise limits.Unreadable(
            "these Langfuse scores do not say which traces they belong to. Fetch them with "
            "fields=subject,annotation,details."
        )
    for target, scores in by_target.items():
        # A score on a trace and one on its only scored step are about the same output.
        several = len({score.get("observationId") for _, score in scores} - {None}) > 1
        outputs: dict[str, Output] = {}
        for row, score in scores:
            step = score.get("observationId", "") * several
            _add(outputs.setdefault(step, Output([], target)), row, score)
        export.outputs += outputs.values()
    if any("datasetItem" in output.fields for output in export.outputs):
        export.cluster = "datasetItem"
    export.notes.append("Langfuse writes no score where a judge fails, so failures cannot be seen.")
    return export


@lru_cache
def _camel(name: str) -> str:
    """The scheduled export and the Python SDK write trace_id where the download writes traceId."""
    return _KNOWN.get(name.replace("_", "").lower(), name)


def _add(output: Output, row: int, score: dict[str, str]) -> None:
    output.rows.append(row)
    output.fields |= {name: score[name] for name in _KEPT if name in score}
    output.fields |= {name: cell for name, cell in score.items() if name.startswith("metadata.")}
    in_text = _DATASET_ITEM.search(score.get("metadata", ""))
    if item := in_text[1] if in_text else score.get("metadata.target_dataset_item_id"):
        output.fields["datasetItem"] = item
    # A category's `value` may be 0 whatever its label, except in version 3 of the API.
    kind, value = score.get("dataType"), score.get("stringValue")
    if kind == "NUMERIC" or (not value and (kind == "BOOLEAN" or "subject.kind" in score)):
        value = score.get("value")
    name, source = score.get("name", ""), score.get("source")
    if source == "EVAL":
        code = score.get("value") if kind == "CATEGORICAL" and "stringValue" in score else None
        output.verdicts.append(Verdict(name, value, score=code, reason=score.get("comment")))
    elif source == "ANNOTATION":
        rater = score.get("authorUserName") or score.get("authorUserId", "")
        output.labels.append(Label(name, value, rater, note=score.get("comment")))
    else:  # through the API: a judge, a person or an end user
        output.fields[OTHER_SCORES + name] = value
