"""What raters are given: a rubric for each criterion, and the columns to read."""

from collections.abc import Sequence
from dataclasses import replace

from judge_calibrator.labelling.record import DrawRecord, rubric_of
from judge_calibrator.labelling.run import Run
from judge_calibrator.options import OPTIONS
from judge_calibrator.render.markup import Markup, tag
from judge_calibrator.web import forms
from judge_calibrator.web.workspace import Workspace

_PART, _READS = "rubric:", "reads"
_MOST_COLUMNS = 60


def _parts(text: str, criteria: Sequence[str]) -> dict[str, str]:
    """By criterion. What holds for all is under ""."""
    shared = rubric_of(text, criteria, "")
    own = {name: rubric_of(text, criteria, name).removeprefix(shared).strip() for name in criteria}
    return {"": shared, **own}


def edited(space: Workspace, text: str, criteria: Sequence[str]) -> str:
    """The rubric as one text, after any change to one of its boxes."""
    names = [name for name in space.request.edits if name.startswith(_PART)]
    if not names:
        return text
    parts = _parts(text, criteria)
    for name in names:
        typed = "".join(space.request.edits[name]).strip().splitlines()
        # A line that opens with a criterion's name would start that criterion's part.
        lines = [f"- {n}" if n.strip() and not rubric_of(n, criteria, "") else n for n in typed]
        if (criterion := name.removeprefix(_PART)) in parts:
            parts[criterion] = "\n".join(lines)
    return "\n".join(f"{name}: " * bool(name) + own for name, own in parts.items() if own)


def take_edits(space: Workspace) -> None:
    """Those of a kept draw go into its record."""
    edits, progress = space.request.edits, space.labels.progress
    space.state.put({name: None for name in edits if name.startswith(_PART) or name == _READS})
    if progress and edits:
        record = progress.record
        ticked = edits.get(_READS) or record.reads
        reads = [name for name in dict.fromkeys([*record.reads, *ticked]) if name in ticked]
        rubric = edited(space, record.rubric or "", record.criteria) or (record.rubric and "")
        progress.record = replace(record, reads=reads, rubric=rubric)


def rubric_boxes(text: str, criteria: Sequence[str], only: str = "") -> Markup:
    parts = _parts(text, criteria)
    titles = {name: f"Rubric for {name}" for name in criteria if name == (only or name)}
    titles[""] = "For every criterion" if criteria else OPTIONS["rubric"].label
    boxes = (
        tag(
            "label.field",
            tag("span", title),
            tag("textarea", parts[name], name=_PART + name, rows=2),
        )
        for name, title in titles.items()
    )
    return tag("div.rubrics", boxes)


def columns(run: Run, record: DrawRecord) -> Markup:
    """Before the draw they set `show`, to which the item's text is always added."""
    reads, is_drawn = run.reads(record), bool(record.batches)
    offered = {*reads, *run.readable[:_MOST_COLUMNS]}
    boxes = [
        tag(
            "label.choice",
            tag(
                "input",
                type="checkbox",
                name=_READS if is_drawn else "show",
                value=name,
                checked=name in reads,
                disabled=reads == [name] or (name in run.text and not is_drawn),
            ),
            tag("span", name),
        )
        for name in run.table.columns
        if name in offered
    ]
    pair = bool(run.pair) and tag("p.note", "And the two responses, in a random order.")
    return forms.group("What raters read", tag("div.ticks", boxes), pair)
