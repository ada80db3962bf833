"""The tables of Ragas: `to_pandas()` of an evaluation, and an experiment's CSV."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from judge_calibrator.read import delimited
from judge_calibrator.read.source import Source, as_utf8, unfenced
from judge_calibrator.read.table import Table
from judge_calibrator.read.tools.export import ITEM_KEY, OTHER_SCORES, Export, Output, Verdict
from judge_calibrator.read.tools.parsing import BrokenCell, nested, rows_of
from judge_calibrator.read.tools.people import is_by_people, pair_labels
from judge_calibrator.read.tools.ragas_metrics import BY_CODE, BY_JUDGE
from judge_calibrator.spellings import number_in

TOOL = "Ragas"

_SAMPLE_FIELD = re.compile(
    r"(user_input|(retrieved_|reference_)?context(s|_ids)|response|multi_responses|rubrics"
    r"|reference(_tool_calls|_topics)?|question|answer|ground_truths?)(\..+)?"
)
_USERS_OWN = re.compile(
    r"(.*_)?(label|gold|truth|target|expected|annotation|rater|reviewer|expert|id|index)(_.*)?",
    re.I,
)
_RESULT = re.compile(r"MetricResult\(value=(.*?)(?:, reason=(['\"].*))?\)", re.DOTALL)
_LOW_IS_GOOD = "noise_sensitivity"
_NO_SCORE = "The score is NaN: the call failed, or its reply could not be used."


def from_table(table: Table) -> Export:
    """Ragas puts its metrics after the sample's fields, and the user adds columns after those."""
    names = list(table.columns)
    own = [name for name in names if re.fullmatch(f"{BY_JUDGE}|{BY_CODE}", name)]
    last = names.index(own[-1])
    start = max((at for at in range(last) if _SAMPLE_FIELD.fullmatch(names[at])), default=last) + 1
    custom = [name for name in names[start:last] if _holds(table, name, lambda n: n == n)]
    for name in names[last + 1 :]:
        if not _holds(table, name, lambda number: number in (0, 1)):
            break
        custom.append(name)
    return _export(table, [name for name in names if name in own or name in custom])


def from_document(source: Source) -> Export:
    """An experiment that kept its metrics' results whole."""
    table = delimited.read(replace(source, data=unfenced(as_utf8(source.data))))
    metrics = [name for name in table.columns if any(map(_RESULT.fullmatch, table.head[name]))]
    export = _export(table, metrics)
    export.notes.append(
        "An experiment of Ragas drops a row that fails, so failures cannot be seen."
    )
    return export


def _holds(table: Table, name: str, is_score: Callable[[float], bool]) -> bool:
    cells = [cell for cell in table.head[name] if cell.lower() not in ("", "nan")]
    if is_by_people(name) or _USERS_OWN.fullmatch(name) or not cells:
        return False
    return all(is_score(number_in(cell, table.decimal_comma)) for cell in cells)


def _export(table: Table, metrics: Sequence[str]) -> Export:
    export = Export.of(TOOL, table)
    key = next(filter(ITEM_KEY.fullmatch, table.columns), "")
    export.id_column = "id" if key else "row"
    judged = {name for name in metrics if not re.fullmatch(BY_CODE, name)}
    for row, cells in rows_of(table):
        name = cells.pop(key, "") if key == "id" else cells.get(key, "")
        question = cells.get("user_input") or cells.get("question")
        answer = cells.get("response") or cells.get("answer")
        output = Output([row], name if key else str(row), "", None, question, answer, cells)
        for metric in metrics:
            verdict = _verdict(metric, cells.pop(metric, ""))
            if metric in judged:
                output.verdicts.append(verdict)
            else:
                cells[OTHER_SCORES + metric] = verdict.value
        export.outputs.append(output)
    export.let_one_pass(n for n in judged if re.fullmatch(BY_JUDGE, n) and _LOW_IS_GOOD not in n)
    export.notes += [f'A low "{name}" is good.' for name in metrics if _LOW_IS_GOOD in name]
    pair_labels(export)
    return export


def _verdict(metric: str, cell: str) -> Verdict:
    value, reason = found.groups() if (found := _RESULT.fullmatch(cell)) else (cell, None)
    try:
        reason = nested(reason)
    except BrokenCell:
        reason = None
    error = _NO_SCORE if value.lower() in ("", "nan", "none") else None
    return Verdict(metric, value, reason=reason, error=error)
