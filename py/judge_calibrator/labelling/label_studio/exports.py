"""Label Studio's exports of a draw's tasks, as the rows of a sheet."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from judge_calibrator.errors import InputError
from judge_calibrator.labelling.label_studio import controls
from judge_calibrator.labelling.log import Entry, Kind
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.read import Table, reading
from judge_calibrator.read.cells import spell_value
from judge_calibrator.read.tools.label_studio import annotator, answers, notes_in
from judge_calibrator.read.tools.label_studio_flat import label_in
from judge_calibrator.read.tools.parsing import BrokenCell, nested, rows_of
from judge_calibrator.spellings import quote, spell, value_of

_Cells = dict[tuple[str, Kind], str]
_AS_FINAL: Mapping[Kind, Kind] = {"label": "final_label", "note": "reason"}


class _Annotation(NamedTuple):
    who: str
    labels: Mapping[str, Any]
    """By control, as are the notes."""
    notes: Mapping[str, str]
    is_skipped: bool = False
    is_ground_truth: bool = False


def entries(export: Table, items: Sequence[str], record: DrawRecord) -> list[Entry]:
    """One for each annotation. Only the full JSON has skips and ground truth."""
    is_full = "annotations" in export.columns
    try:
        with reading(export.name):
            rows = [*(_in_full(export) if is_full else _in_flat(export))]
        named = _controls(export, record, [one for row in rows for one in row], is_full)
        tasks: dict[str, list[tuple[int, _Annotation]]] = {}
        for place, (item, row) in enumerate(zip(items, rows, strict=True)):
            tasks.setdefault(item, []).extend((place, one) for one in row)
        return [entry for task in tasks.values() for entry in _of_task(task, named)]
    except (BrokenCell, TypeError, LookupError, AttributeError):  # a field of another shape
        raise InputError(
            f"{quote(export.name)} looks like an export of Label Studio, but is damaged or laid "
            "out in another way. Export it again, as JSON."
        ) from None


def _in_full(export: Table) -> Iterator[list[_Annotation]]:
    for _, task in rows_of(export, "annotations"):
        yield [
            _Annotation(
                annotator(one),
                dict(answers(one)),
                notes_in(one),
                bool(one.get("was_cancelled")),
                bool(one.get("ground_truth")),
            )
            for one in nested(task.get("annotations")) or []
        ]


def _in_flat(export: Table) -> Iterator[list[_Annotation]]:
    for _, row in rows_of(export, "(?i)annotator|(label|note).*"):
        cells = {name.lower(): cell for name, cell in row.items()}
        labels = {name: label_in(cell) for name, cell in cells.items() if name.startswith("label")}
        notes = {n.removesuffix(".text"): _note_in(n, cell) for n, cell in cells.items()}
        yield [_Annotation(cells.get("annotator", ""), labels, notes)]


def _note_in(column: str, cell: str) -> str:
    """Several are a list, which JSON-MIN has under "text" and CSV writes out."""
    with suppress(BrokenCell, TypeError):
        if column.endswith(".text") or cell.startswith('{"text":['):
            listed = nested(cell)
            return "\n".join(listed["text"] if isinstance(listed, dict) else listed)
    return cell


def _controls(
    export: Table, record: DrawRecord, annotations: Sequence[_Annotation], is_full: bool
) -> dict[str, tuple[str, str]]:
    ours, used = controls(record), {name for one in annotations for name in one.labels}
    if is_full and len(used) == 1 and not record.criteria:
        return {"": (used.pop(), ours[""][1])}  # Under the user's own config, it has any name.
    labels = [label for label, _ in ours.values()]
    if used.isdisjoint(labels):
        raise InputError(
            f"{quote(export.name)} has no answers to a control called “{labels[0]}”. Label the "
            "tasks under the config that was written with them, and export them again."
        )
    return ours


def _of_task(
    task: Sequence[tuple[int, _Annotation]], named: Mapping[str, tuple[str, str]]
) -> Iterator[Entry]:
    """Ground truth is its author's vote too, unless they have cast another."""
    by_rater: dict[str, list[Entry]] = {}
    for place, one in sorted(task, key=lambda pair: (pair[1].is_skipped, pair[1].is_ground_truth)):
        number = value_of(one.who)  # Saved again by pandas, 1 is 1.0.
        rater = f"annotator {spell(number)}" if isinstance(number, float) else one.who
        own, cells = by_rater.setdefault(rater, []), _cells(one, named)
        if one.is_ground_truth and not one.is_skipped:
            final = {(name, _AS_FINAL[kind]): text for (name, kind), text in cells.items()}
            if own:
                own[0] = own[0]._replace(cells={**own[0].cells, **final})
                continue
            cells |= {field: text for field, text in final.items() if field[1] != "reason"}
        if own and (one.is_skipped or any(cells == earlier.cells for earlier in own)):
            continue
        # People may share an account, so a second, different answer is a dispute to settle.
        again = f"{rater or 'annotator'} ({len(own) + 1})"
        own.append(Entry(place, again if own else rater, cells))
    return (entry for own in by_rater.values() for entry in own)


def _cells(annotation: _Annotation, named: Mapping[str, tuple[str, str]]) -> _Cells:
    found: _Cells = {}
    for criterion, (label, note) in named.items():
        if annotation.is_skipped:
            found[criterion, "skipped"] = "yes"
        else:
            found[criterion, "label"] = spell_value(annotation.labels.get(label))
        found[criterion, "note"] = annotation.notes.get(note, "").strip()
    return {field: text for field, text in found.items() if text}
