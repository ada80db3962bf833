"""Label Studio's JSON-MIN and CSV: a row per annotation, with fields and answers side by side."""

from collections.abc import Sequence
from typing import Any

from judge_calibrator.read.table import Table
from judge_calibrator.read.tools.export import ITEM_KEY, Export, Label, Output
from judge_calibrator.read.tools.label_studio import JUDGE_FIELD, answer, finish
from judge_calibrator.read.tools.parsing import nested, rows_of

TOOL = "Label Studio"

_Row = dict[str, str]
_BOOKKEEPING = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"}
_ANSWER_OPENINGS = ('[{"rating"', '[{"number"', '[{"selected"', '[{"taxonomy"', '{"choices"')
_MOST_CHOICES = 12
_LONGEST_CHOICE = 40


def from_table(table: Table) -> Export:
    export = Export.of(TOOL, table)
    # In CSV the data's own id hides the task's, and several tasks may share it.
    key = [n for n in table.columns if ITEM_KEY.fullmatch(n) or n in ("system", "repeat", "epoch")]
    tasks: dict[tuple[str | None, ...], list[tuple[int, _Row]]] = {}
    for row, cells in rows_of(table):
        for name in [name for name in cells if name.endswith(".choices")]:
            cells[name.removesuffix(".choices")] = f'{{"choices":{cells.pop(name)}}}'
        tasks.setdefault(tuple(map(cells.get, key)), []).append((row, cells))
    grouped = [[cells for _, cells in rows] for rows in tasks.values()]
    names = dict.fromkeys(name for rows in grouped for cells in rows for name in cells)
    own = [name for name in names if name not in _BOOKKEEPING]
    controls = _controls(own, grouped)
    counted = all(rows[0].get("id", "").isdigit() for rows in grouped)
    for rows in tasks.values():
        first = rows[0][1]
        kept = [n for n in (*own, *["id"] * (not counted)) if n in first and n not in controls]
        fields = {f"data.{name.removeprefix('_data_')}": first[name] for name in kept}
        output = Output([row for row, _ in rows], first.get("id", ""), fields=fields)
        output.labels = [
            Label(name, label_in(cells[name]), cells.get("annotator", ""))
            for _, cells in rows
            for name in controls
            if name in cells
        ]
        export.outputs.append(output)
    export.unpaired = not controls
    export.notes.append("This kind of export leaves out skips, and tasks that have only skips.")
    return finish(export)


def _controls(names: Sequence[str], tasks: Sequence[Sequence[_Row]]) -> list[str]:
    """Which columns hold the raters' answers. The file does not say, so this takes only proof."""
    rows = [cells for task in tasks for cells in task]
    imported = {name for cells in rows if "annotator" not in cells for name in cells}
    possible, proven = [], []
    for name in names:
        values = {cells[name] for cells in rows if name in cells}
        if name in imported or JUDGE_FIELD.fullmatch(name):
            continue
        if any(value.startswith(_ANSWER_OPENINGS) for value in values):
            proven.append(name)
        elif len(values) <= _MOST_CHOICES and max(map(len, values)) <= _LONGEST_CHOICE:
            if any(len({cells.get(name, "").casefold() for cells in task}) > 1 for task in tasks):
                proven.append(name)
            elif len(values) < len(tasks):
                possible.append(name)
    return proven or (possible if len(possible) == 1 else [])


def label_in(cell: str) -> Any:
    if not cell.startswith(_ANSWER_OPENINGS):
        return cell
    value = nested(cell)
    return answer(value[0] if isinstance(value, list) else value)
