"""The table of Phoenix's `get_span_annotations_dataframe`: a row per annotation."""

from judge_calibrator.read import limits
from judge_calibrator.read.table import Table
from judge_calibrator.read.tools.export import OTHER_SCORES, Export, Label, Output, Verdict, under
from judge_calibrator.read.tools.parsing import rows_of

TOOL = "Phoenix"
A_NOTE = "the annotation is a note, not a grade"


def from_table(table: Table) -> Export:
    if "span_id" not in table.columns:
        raise limits.Unreadable(
            "these Phoenix annotations have no span_id to say what they are about. "
            "Save the table with its index."
        )
    export = Export.of(TOOL, table)
    spans: dict[str, Output] = {}
    for row, cells in rows_of(table):
        name, kind = cells["annotation_name"], cells["annotator_kind"]
        if name == "note":
            export.leave_out(row, A_NOTE)
            continue
        output = spans.setdefault(cells["span_id"], Output([], cells["span_id"]))
        output.rows.append(row)
        output.fields |= under(cells, "metadata.")
        score, reason = cells.get("result.score"), cells.get("result.explanation")
        value = cells.get("result.label", score)
        if kind == "LLM":
            output.verdicts.append(Verdict(name, value, score=score, reason=reason))
        elif kind == "HUMAN":
            output.labels.append(Label(name, value, cells.get("user_id", ""), note=reason))
        else:
            output.fields[OTHER_SCORES + name] = value
    export.outputs += spans.values()
    return export
