"""The table of Phoenix's `evaluate_dataframe`: the inputs, and two dicts for each evaluator."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from judge_calibrator.read.cells import spell_value
from judge_calibrator.read.records import Record
from judge_calibrator.read.table import Table
from judge_calibrator.read.tools.export import (
    ITEM_KEY,
    OTHER_SCORES,
    Export,
    Label,
    Output,
    Verdict,
    flat,
    pass_or_fail,
    under,
)
from judge_calibrator.read.tools.parsing import BROKEN_CELL, BrokenCell, nested, rows_of

TOOL = "Phoenix"

_DETAILS = re.compile(r"(.+)_execution_details(\..+)?")
_YESES = ("yes", "y", "true", "1")
_NOES = ("no", "n", "false", "0")
_GOOD_SCORE = {"maximize": 1.0, "minimize": 0.0}


def from_table(table: Table) -> Export:
    export = Export.of(TOOL, table)
    scores = [m[1] for name in table.columns if (m := re.fullmatch(r"(.+)_score(\.name)?", name))]
    evaluators = [match[1] for name in table.columns if (match := _DETAILS.fullmatch(name))]
    # One evaluator may make several scores under other names. A user's own column holds no dict.
    names = [
        name
        for name in dict.fromkeys(scores)
        if name in evaluators
        or any(cell.startswith("{") for cell in table.head.get(f"{name}_score", "{"))
    ]
    key = next((n for n in table.columns if ITEM_KEY.fullmatch(n) or n.endswith("span_id")), "")
    export.id_column = "id" if key else "row"
    scored: dict[str, list[Record]] = {name: [] for name in names}
    for row, cells in rows_of(table, r"(?!.+_execution_details).+"):
        try:
            found = {name: _take(cells, f"{name}_score") for name in names}
        except BrokenCell:
            export.leave_out(row, BROKEN_CELL)
            continue
        text = next(filter(None, map(cells.get, ("output", "response", "answer"))), None)
        output = Output([row], cells.get(key, "") if key else str(row), output=text, fields=cells)
        export.outputs.append(output)
        for name, score in found.items():
            scored[name].append(score)
    for name, own in scored.items():
        _add(export, name, own)
    return export


def _add(export: Export, name: str, scores: Sequence[Record]) -> None:
    meaning = _meaning(export, name, scores)
    kind = next((score["kind"] for score in scores if score.get("kind")), "llm")
    for output, score in zip(export.outputs, scores, strict=True):
        if kind == "llm":
            said = score.get("score"), score.get("explanation")
            error = None if score else "The evaluator failed or did not run."
            model = str(flat(score).get("metadata.model") or "")
            output.verdicts.append(Verdict(name, meaning(score), "", *said, error, model))
        elif kind == "human":
            output.labels.append(Label(name, meaning(score), note=score.get("explanation")))
        else:
            output.fields[OTHER_SCORES + name] = meaning(score)


def _take(cells: dict[str, str], column: str) -> Record:
    """A dict is one cell in CSV, and a column for each key in JSON."""
    spread = {name[len(column) + 1 :]: cells.pop(name) for name in under(cells, f"{column}.")}
    return nested(cells.pop(column, None)) or spread


def _meaning(export: Export, name: str, scores: Sequence[Record]) -> Callable[[Record], Any]:
    """How an evaluator's scores read. Its labels stay if they can, as people use them too."""
    labels = _labels(scores)
    is_minimised = any(score.get("direction") == "minimize" for score in scores)
    if any(label in (_NOES if good else _YESES) for label, good in labels.items()):
        export.inverted.append(name)
        return lambda score: pass_or_fail(_is_good(score))
    if labels:
        export.passing[name] = {label for label, good in labels.items() if good}
    elif is_minimised and not any(score.get("label") for score in scores):
        export.notes.append(
            f'A low "{name}" is good, so its scores were negated: a bar of 0.3 is given as -0.3.'
        )
        return lambda score: None if score.get("score") is None else -float(score["score"])
    return _verdict


def _verdict(score: Record) -> str:
    number = score.get("score")
    return spell_value(score.get("label") or (None if number is None else float(number)))


def _labels(scores: Sequence[Record]) -> dict[str, bool]:
    """Whether each label is good, where every score is 0 or 1 and has a direction."""
    given = [score for score in scores if score.get("score") is not None]
    if not all(float(s["score"]) in (0, 1) and s.get("direction") in _GOOD_SCORE for s in given):
        return {}
    return {_verdict(s).casefold(): bool(_is_good(s)) for s in given}


def _is_good(score: Record) -> bool | None:
    number = score.get("score")
    return None if number is None else float(number) == _GOOD_SCORE[score["direction"]]
