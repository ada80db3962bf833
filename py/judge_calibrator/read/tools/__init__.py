"""Exports of eval and annotation tools. Each is known by a glance, and its module loads on use."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from importlib import import_module
from typing import Any, cast

from judge_calibrator.errors import InputError
from judge_calibrator.read import formats, limits
from judge_calibrator.read.source import Source, as_utf8, unfenced
from judge_calibrator.read.table import Table
from judge_calibrator.read.tools.ragas_metrics import BY_JUDGE
from judge_calibrator.spellings import fold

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
    (
        "pydantic_evals",
        rb'(?s)\s*\{.*"cases":\s*\[',
        (rb'"task_duration":', rb'"assertions":\s*\{'),
    ),
    (
        "opentelemetry",
        rb'(?s)(.*\n)?[\[{](?:\s*\{)?\s*"(resource(_?([lL]ogs|[sS]pans|[mM]etrics))?|body|name|attributes)":',
        (rb'"gen_ai\.evaluation\.name"\s*[:,}]', rb'"attributes":\s*[\[{]'),
    ),
    ("braintrust", rb'\s*\{\s*"summary":\s*\{\s*"project_?[nN]ame":', (rb'"results":\s*\[',)),
    ("ragas", rb'[^\[{\0][^\0]*[,;\t\r\n]"?MetricResult\(value=', ()),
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
    (
        "braintrust",
        (
            r"(scores|classifications)(\..+)?",
            r"input(\..+)?",
            r"exc_info|root_span_id|_xact_id|metrics(\..+)?",
            r"exc_info|root_span_id|created",
        ),
    ),
    ("ragas", (r"user_input(\..+)?|contexts", BY_JUDGE)),
)
_ONCE_PLAIN = ("braintrust", "opentelemetry", "pydantic_evals", "ragas")
_USERS_OWN_JUDGE = re.compile(
    r"^(criterion|(\w+_)?verdict|judge(_(score|label|rating))?)$", re.MULTILINE | re.IGNORECASE
)
DRAWN_ITEM = re.compile(r"d[0-9a-f]{8}-\d+")
_SCORES = re.compile(r"judge|human|rater|scores\.|unjudged")
_GLANCE = 1 << 16


class _OtherShape(limits.Unreadable):
    """The file has a tool's marks, but not its layout."""


def read_document(source: Source) -> Table | None:
    """The table of an export that the general readers could not take apart."""
    glance = source.data[:_GLANCE]
    for module, opening, marks in _OPENINGS:
        if re.match(opening, glance) and all(re.search(mark, source.data) for mark in marks):
            if _names_a_list(source):
                return None
            export = partial(_imported, source.name, module, "from_document", source)
            return _or_plain(export, module, partial(_read_plainly, source))
    return None


def _names_a_list(source: Source) -> bool:
    """Whether the user chose this file's rows by `records`, rather than another file's."""
    keys = (re.escape(path.rpartition(".")[2]).encode() for path in source.records)
    return any(re.search(rb'"%s":\s*\[' % key, source.data) for key in keys)


def _read_plainly(source: Source) -> Table:
    text = replace(source, data=unfenced(as_utf8(source.data)), records=("cases", "results"))
    reader = import_module(f"judge_calibrator.read.{formats.of_text(text.data)}")
    try:
        return cast(Table, reader.read(text))
    except limits.Unreadable as error:
        raise InputError(f"Cannot read {source.name}: {error}") from None


def _or_plain(export: Callable[[], Table], module: str, plain: Callable[[], Table]) -> Table | None:
    """Ordinary files can look like some tools' exports. None for one that then yields no score."""
    if module not in _ONCE_PLAIN:
        return export()
    try:
        table = export()
    except _OtherShape:
        return None
    if not table.origin or not any(map(_SCORES.match, table.columns)):
        return None
    # Draws and settings may name the columns of a file that a release read as a plain table.
    return replace(table, origin=replace(table.origin, earlier_reading=plain))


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
    named = (name for name in table.columns if name.lower() in ("item", "data.item"))
    if any(DRAWN_ITEM.fullmatch(table.cells(name, [0])[0]) for name in named):
        return table  # a sheet of our own, back from a labelling tool
    if not (known := _known_by("\n".join(_own_columns(table)))):
        return table
    module, patterns = known
    export = partial(_imported, table.name, module, "from_table", _as_written(table, patterns))
    found = _or_plain(export, module, lambda: table) or table
    return replace(
        found, decimal_comma=table.decimal_comma, sheet=table.sheet, records=table.records
    )


@lru_cache(16)  # A folder's files share their columns.
def _known_by(names: str) -> tuple[str, tuple[str, ...]] | None:
    for module, patterns in _COLUMNS:
        if all(re.search(f"^(?:{pattern})$", names, re.M | re.I) for pattern in patterns):
            is_plain = module in _ONCE_PLAIN and _USERS_OWN_JUDGE.search(names)
            return None if is_plain else (module, patterns)
    return None


def _own_columns(table: Table) -> list[str]:
    derived = set(table.nesting.derived)
    return [name for name in table.columns if name not in derived]


def _as_written(table: Table, patterns: tuple[str, ...]) -> Table:
    """Without derived columns, and in lower case again if a spreadsheet has put it in capitals."""
    from judge_calibrator.read.derived import Part, rebuilt

    names = _own_columns(table)
    is_intact = all(any(re.fullmatch(one, name) for name in names) for one in patterns)
    if is_intact and len(names) == len(table.columns):
        return table
    parts = {name if is_intact else name.lower(): Part(table, name) for name in names}
    return rebuilt(table, parts, table.row_numbers)


def _imported(name: str, module: str, function: str, content: Any) -> Table:
    from judge_calibrator.read.tools.tabulate import tabulate

    importer = import_module(f"{__name__}.{module}")
    try:
        return tabulate(getattr(importer, function)(content), name)
    except (ValueError, TypeError, LookupError, AttributeError):  # a field of another shape
        raise _OtherShape(
            f"it looks like an export of {importer.TOOL}, but is cut short, damaged or laid out "
            "in another way. Export it again, or save its verdicts as a plain table."
        ) from None


def item_column(table: Table) -> str | None:
    """The column that makes a table a sheet."""
    named = [name for name in table.columns if fold(name) in ("item", "data.item")]
    return next(
        (n for n in named if any(DRAWN_ITEM.fullmatch(fold(c)) for c in table.head[n][:20])), None
    )
