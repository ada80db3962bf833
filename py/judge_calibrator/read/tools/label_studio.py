"""Label Studio's full JSON: tasks with their annotations and predictions."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from judge_calibrator.read.cells import spell_value
from judge_calibrator.read.records import Record
from judge_calibrator.read.table import Table
from judge_calibrator.read.tools.export import ITEM_KEY, Export, Label, Output, Verdict, under
from judge_calibrator.read.tools.parsing import nested, rows_of
from judge_calibrator.spellings import name_words

TOOL = "Label Studio"
JUDGE_FIELD = re.compile(
    r"(data\.)?((llm|model|ai|auto)[_ -]?)?(judge|grader|llm|prediction)"
    r"([_ -]?(verdict|label|score|grade|rating|pass|result|\d+))?",
    re.IGNORECASE,
)

_TEXTS = ("output", "response", "answer", "completion", "text")


def from_table(table: Table) -> Export:
    export, skips = Export.of(TOOL, table), 0
    controls: dict[str, None] = {}
    for row, task in rows_of(table, r"id|annotations|predictions|data\..+"):
        output = Output([row], task["id"], fields=under(task, "data."))
        annotations = nested(task.get("annotations")) or []
        for annotation in annotations:
            if annotation.get("was_cancelled"):
                skips += 1
                continue
            controls |= {one.get("from_name"): None for one in annotation.get("result") or []}
            rater, final = annotator(annotation), bool(annotation.get("ground_truth"))
            notes = notes_in(annotation)
            output.labels += [
                Label(name, value, rater, final=final, note=_note_on(name, notes, annotation))
                for name, value in answers(annotation)
            ]
        # The usual export lists predictions by id, and has a copy in annotations made from one.
        copies = [annotation.get("prediction") for annotation in annotations]
        for prediction in [*(nested(task.get("predictions")) or []), *copies]:
            if isinstance(prediction, dict):
                judge = prediction.get("model_version") or "prediction"
                output.verdicts += [Verdict(n, v, judge) for n, v in answers(prediction)]
        export.outputs.append(output)
    labelled = {label.criterion for output in export.outputs for label in output.labels}
    export.notes += [
        f'The answers to "{control}" are not labels, as they are no choice, rating or number.'
        for control in controls
        if control and control not in labelled
    ]
    if skips:
        export.notes.append(f"Skipped annotations are not labels, and there are {skips:,}.")
    if any(output.verdicts for output in export.outputs):
        export.notes.append("If raters were shown the predictions, their labels are not blind.")
    return finish(export)


def annotator(annotation: Record) -> str:
    who = annotation.get("completed_by")
    return spell_value(who.get("email") or who.get("id") if isinstance(who, dict) else who)


def notes_in(annotation: Record) -> dict[str, str]:
    """What was written in each text area."""
    results = (one for one in annotation.get("result") or [] if one.get("type") == "textarea")
    texts = {one["from_name"]: one["value"].get("text") or "" for one in results}
    return {name: own if isinstance(own, str) else "\n".join(own) for name, own in texts.items()}


def _note_on(control: str, notes: Mapping[str, str], annotation: Record) -> str:
    """A text area is on the control that it is named after, as "tone_note" is, or else on all."""
    about = {name: {*name_words(name)} - {"label", "note"} for name, _ in answers(annotation)}
    found = []
    for name, text in notes.items():
        named = [one for one, words in about.items() if words and words <= {*name_words(name)}]
        found += [text] * (control in named or not named)
    return "\n".join(found)


def answers(annotation: Record) -> Iterator[tuple[str, Any]]:
    for result in annotation.get("result") or []:
        if (value := answer(result.get("value") or {})) is not None:
            yield result["from_name"], value


def answer(value: Record) -> Any:
    """The choice, side, rating or number that a control holds. Text and regions are no labels."""
    paths = [" / ".join(path) for path in value.get("taxonomy") or []]
    if chosen := value.get("choices") or paths:
        return " + ".join(sorted(chosen))
    if "selected" in value:  # Clicking the chosen side again leaves "none".
        return None if value["selected"] == "none" else value["selected"]
    return value.get("rating", value.get("number"))


def finish(export: Export) -> Export:
    """Find the item's own id, its text and a judge's verdict among the imported fields."""
    outputs = export.outputs
    names = list(dict.fromkeys(name for output in outputs for name in output.fields))
    keys = [name for name in names if ITEM_KEY.fullmatch(name.removeprefix("data."))]
    key = "data.id" if "data.id" in keys else keys[0] if len(keys) == 1 else None
    text = next((f"data.{name}" for name in _TEXTS if f"data.{name}" in names), "")
    export.id_column, export.for_labelling = "id" if key else "task_id", True
    for output in outputs:
        fields = output.fields
        if key:
            fields["task_id"], output.id = output.id, fields.get(key, "")
        output.system, output.output = fields.get("data.system", ""), fields.get(text)
        output.repeat = fields.get("data.repeat") or fields.get("data.epoch") or 1
    said: dict[str, set[str]] = {}
    for output in outputs:
        for label in output.labels:
            said.setdefault(label.criterion, set()).add(spell_value(label.value).casefold())
    for name in filter(JUDGE_FIELD.fullmatch, names):
        values = {output.fields.get(name, "").casefold() for output in outputs}
        fitting = [control for control in said if len(said) == 1 or said[control] & values]
        if len(fitting) == 1 or not said:
            _add_judge(outputs, name, next(iter(fitting), "data"))
    # A task that nobody has labelled is still an item of every criterion.
    for output in outputs:
        labelled = {label.criterion for label in output.labels}
        output.labels += [Label(control, None) for control in said if control not in labelled]
    return export


def _add_judge(outputs: list[Output], field: str, criterion: str) -> None:
    """Predictions that only repeat the field are the same judge, imported twice."""
    differing = {
        verdict.judge
        for output in outputs
        for verdict in output.verdicts
        if verdict.criterion == criterion
        and spell_value(verdict.value).casefold() != output.fields.get(field, "").casefold()
    }
    for output in outputs:
        kept = [v for v in output.verdicts if v.criterion != criterion or v.judge in differing]
        own = Verdict(criterion, output.fields.get(field), field.removeprefix("data."))
        output.verdicts = [own, *kept]
