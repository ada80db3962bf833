"""Exports of eval and annotation tools. Each is known by a glance, and its module loads on use."""

import re
from dataclasses import replace
from importlib import import_module

from judge_calibrator.read import limits
from judge_calibrator.read.source import Source
from judge_calibrator.read.table import Table

# A module with `from_document(source) -> Export`, and how its file begins.
_OPENINGS = {
    "inspect_ai": (
        rb"(?s:PK\x03\x04.{26})(_journal/|header\.json|samples/|summaries\.json|reductions\.json)"
        rb'|\s*\{(\s*"(version|status)":\s*[\w"]+,)+\s*"eval":\s*\{'
    ),
    "promptfoo": (
        rb'\s*\{\s*("evalId":[^,]+,\s*)?"results":\s*\{\s*"version":\s*\d+,\s*"timestamp"'
        rb'|\s*\{\s*"head":\s*\{\s*"(prompts|vars)":'
    ),
    "deepeval": rb'(?s)\s*\{(?=.*"(testCases|conversationalTestCases)":\s*\[).*"metricsData":',
}
# A module with `from_table(table) -> Export`, and a pattern for each column that gives it away.
_COLUMNS = (
    ("promptfoo", ("testIdx", "promptIdx", r"gradingResult.*")),
    ("promptfoo_csv", (r"\[.+\] .*", r"Status( \(1\))?", r"Grader Reason( \(1\))?")),
    ("langfuse", ("trace_?[iI]d", "source", "name", "data_?[tT]ype", "string_?[vV]alue")),
    ("label_studio", ("id", "annotations", r"data\..+")),
    ("label_studio_flat", ("id", "annotator", "annotation_id", "lead_time")),
    ("mlflow", ("trace_id", "assessments")),
    ("langsmith", (r"inputs?\..+", r"feedback\..+", "execution_time")),
    ("phoenix", (".+_execution_details(.status)?", r".+_score(\.name)?")),
    ("phoenix_annotations", ("annotation_name", "annotator_kind", r"result\..+")),
)
DRAWN_ITEM = re.compile(r"d[0-9a-f]{8}-\d+")
_GLANCE = 1 << 16


def read_document(source: Source) -> Table | None:
    """The table of an export that the general readers could not take apart."""
    for module, opening in _OPENINGS.items():
        if re.match(opening, source.data[:_GLANCE]):
            return _imported(source.name, module, "from_document", source)
    return None


def interpret(table: Table) -> Table:
    """The table in the plain columns of every export, if its own columns are a tool's."""
    if "item" in table.columns and DRAWN_ITEM.fullmatch(table.cells("item", [0])[0]):
        return table  # a sheet of our own, back from a labelling tool
    names = "\n".join(table.columns)
    for module, patterns in _COLUMNS:
        if all(re.search(f"^(?:{pattern})$", names, re.M | re.I) for pattern in patterns):
            found = _imported(table.name, module, "from_table", _as_written(table, patterns))
            return replace(found, decimal_comma=table.decimal_comma, sheet=table.sheet)
    return table


def _as_written(table: Table, patterns: tuple[str, ...]) -> Table:
    """Names that a spreadsheet has put in capitals, back in the lower case that tools use."""
    if all(any(re.fullmatch(one, name) for name in table.columns) for one in patterns):
        return table
    names = {name.lower(): name for name in table.columns}
    return replace(
        table,
        columns={lower: table.columns[name] for lower, name in names.items()},
        head={lower: table.head[name] for lower, name in names.items()},
        fetch=None,
    )


def _imported(name: str, module: str, function: str, content: Source | Table) -> Table:
    from judge_calibrator.read.tools.tabulate import tabulate

    importer = import_module(f"{__name__}.{module}")
    try:
        return tabulate(getattr(importer, function)(content), name)
    except (ValueError, TypeError, LookupError, AttributeError):  # a field of another shape
        raise limits.Unreadable(
            f"it looks like an export of {importer.TOOL}, but is cut short, damaged or laid out "
            "in another way. Export it again, or save its verdicts as a plain table."
        ) from None
