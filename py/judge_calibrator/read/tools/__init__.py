"""Exports of eval and annotation tools. Each is known by a glance, and its module loads on use."""

import re
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any

from judge_calibrator.read import limits
from judge_calibrator.read.source import Source
from judge_calibrator.read.table import Table

# A module with `from_document(source) -> Export`, how its file begins, and what else it holds.
# That may lie anywhere, as the first item alone can be of any length.
_OPENINGS = (
    (
        "inspect_ai",
        rb"(?s:PK\x03\x04.{26})(_journal/|header\.json|samples/|summaries\.json|reductions\.json)"
        rb'|\s*\{(\s*"(version|status)":\s*[\w"]+,)+\s*"eval":\s*\{',
        (),
    ),
    (
        "promptfoo",
        rb'\s*\{\s*("evalId":[^,]+,\s*)?"results":\s*\{\s*"version":\s*\d+,\s*"timestamp"'
        rb'|\s*\{\s*"head":\s*\{\s*"(prompts|vars)":',
        (),
    ),
    # The same two with their keys sorted, as jq -S leaves them.
    ("inspect_ai", rb'(?s)\s*\{\s*("error":\s*\{.*)?"eval":\s*\{', (rb'"task_id":', rb'"epoch":')),
    ("promptfoo", rb'\s*\{\s*"config":\s*\{', (rb'"evalId":', rb'"promptIdx":')),
    ("deepeval", rb'(?s)\s*\{.*"(testCases|conversationalTestCases)":\s*\[', (rb'"metricsData":',)),
    (
        "langfuse_api",
        rb'\s*(\[\s*)?\{\s*("meta":\s*\{[^{}]*\},\s*)?"data":\s*\[\s*\{',
        (rb'"data_?[tT]ype":\s*"[A-Z]+"', rb'"source":\s*"(EVAL|ANNOTATION|API)"'),
    ),
)
# A module with `from_table(table) -> Export`, and a pattern for each column that gives it away.
_COLUMNS = (
    ("promptfoo", ("testIdx", "promptIdx", r"gradingResult.*")),
    ("promptfoo_csv", (r"\[.+\] .*", r"Status( \(1\))?", r"Grader Reason( \(1\))?")),
    (
        "langfuse",
        (
            r"(trace|session|project)_?[iI]d|subject\.kind",
            "source",
            "name",
            "data_?[tT]ype",
            "value|string_?[vV]alue",
        ),
    ),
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
    glance = source.data[:_GLANCE]
    for module, opening, marks in _OPENINGS:
        if re.match(opening, glance) and all(re.search(mark, source.data) for mark in marks):
            return _imported(source.name, module, "from_document", source)
    return None


def with_pages_joined(tables: Sequence[Table]) -> list[Table]:
    """Pages of one export as one table, since an item's scores may lie on several."""
    paged = [table for table in tables if table.origin and table.origin.pages]
    if len(paged) < 2:
        return list(tables)
    pages = [page for table in paged if table.origin for page in table.origin.pages]
    name = " + ".join(dict.fromkeys(table.name for table in paged))
    whole = _imported(name, "langfuse_api", "from_pages", pages)
    return [whole, *(table for table in tables if not any(table is one for one in paged))]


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


def _imported(name: str, module: str, function: str, content: Any) -> Table:
    from judge_calibrator.read.tools.tabulate import tabulate

    importer = import_module(f"{__name__}.{module}")
    try:
        return tabulate(getattr(importer, function)(content), name)
    except (ValueError, TypeError, LookupError, AttributeError):  # a field of another shape
        raise limits.Unreadable(
            f"it looks like an export of {importer.TOOL}, but is cut short, damaged or laid out "
            "in another way. Export it again, or save its verdicts as a plain table."
        ) from None
