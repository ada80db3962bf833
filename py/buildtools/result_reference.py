"""The reference of results, from their types and the docstrings of their attributes."""

import ast
import dataclasses
import inspect
import re
import sys
import typing
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import judge_calibrator as jc
from buildtools.generated import table
from judge_calibrator.api.findings import Findings

ROOTS: dict[type, str] = {
    jc.Estimate: "jc.Estimate",
    jc.Refusal: "jc.Refusal",
    jc.Question: "jc.Question",
    jc.Report: "report",
    jc.Result: "result",
    jc.Plan: "plan",
    jc.Sample: "sample",
    jc.Gate: "gate",
    jc.History: "history",
}
"""Of these, properties and methods are public too. Of what they hold, only the fields are."""
_METHODS = re.compile(r"to_\w+|\w+_(csv|json)|table|require|files")
INTERNAL = {
    *("study", "record", "keys", "items_csv", "fit", "headline", "ranking"),
    *("is_plain", "is_graded", "judged", "doubled_margin"),
}
"""Properties and methods that serve the wording, the gate and the page."""


class Attribute(NamedTuple):
    name: str
    annotation: str
    doc: str
    hint: Any


def attributes(result: type) -> list[Attribute]:
    """Its own, or inherited, in the order of the source."""
    fields = dataclasses.fields(result) if dataclasses.is_dataclass(result) else ()
    public = {one.name for one in fields if one.metadata.get("json", True)}
    found: dict[str, Attribute] = {}
    for owner in reversed(result.__mro__):
        if not owner.__module__.startswith(jc.__name__):
            continue
        classes, names = _source(owner.__module__)
        for node, after in pairwise([*classes[owner.__name__].body, ast.Pass()]):
            if isinstance(node, ast.AnnAssign) and (name := ast.unparse(node.target)) in public:
                is_doc = isinstance(after, ast.Expr) and isinstance(after.value, ast.Constant)
                doc = ast.literal_eval(ast.unparse(after)) if is_doc else ""
                annotation = node.annotation
            elif isinstance(node, ast.FunctionDef) and result in ROOTS and _is_public(node):
                name, doc = node.name + "()" * (not _is_property(node)), ast.get_docstring(node)
                annotation = node.returns or ast.Constant(None)
            else:
                continue
            written = ast.unparse(annotation).strip("'")
            hint = None if name.endswith("()") else eval(written, names)
            doc = doc or found.get(name, Attribute("", "", "", None)).doc
            found[name] = Attribute(name, written.replace("MaybeNone", "None"), doc, hint)
    return sorted(found.values(), key=lambda one: one.name.endswith("()"))


def _is_property(node: ast.FunctionDef) -> bool:
    return any(ast.unparse(one).endswith("property") for one in node.decorator_list)


def _is_public(node: ast.FunctionDef) -> bool:
    is_hidden = node.name.startswith("_") or node.name in INTERNAL
    return not is_hidden and bool(_is_property(node) or _METHODS.fullmatch(node.name))


@cache
def _source(module: str) -> tuple[dict[str, ast.ClassDef], dict[str, Any]]:
    """A module's classes, and its names with those that only type checkers import."""
    body, names = (
        ast.parse(inspect.getsource(sys.modules[module])).body,
        {**vars(sys.modules[module])},
    )
    for node in body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            exec("\n".join(map(ast.unparse, node.body)), names)
    return {node.name: node for node in body if isinstance(node, ast.ClassDef)}, names


def result_classes() -> dict[type, str]:
    """Every class that a result may hold, with the first way to reach it."""
    found: dict[type, str] = {}

    def visit(result: type, path: str) -> None:
        found[result] = path
        for one in attributes(result):
            for held, steps in _held(one.hint):
                if held not in (*found, *ROOTS, Findings):
                    visit(held, f"{path}.{one.name}{steps}")

    for root, name in ROOTS.items():
        visit(root, name)
    return found


def _held(hint: Any) -> Iterator[tuple[type, str]]:
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        yield hint, ""
    origin = typing.get_origin(hint)
    is_keyed = isinstance(origin, type) and issubclass(origin, Mapping)
    is_listed = isinstance(origin, type) and issubclass(origin, Sequence)
    step = "[name]" if is_keyed else "[i]" if is_listed else ""
    for argument in typing.get_args(hint):
        yield from ((held, step + steps) for held, steps in _held(argument))


def results() -> str:
    """In Markdown, a table for each class."""
    parts = []
    for result, path in result_classes().items():
        is_root = result in ROOTS
        parts.append(f"### `jc.{result.__name__}`" if is_root else f"#### `{path}`")
        doc = result.__doc__ or ""
        about = "" if doc.startswith(f"{result.__name__}(") else _line(doc)
        parts.append(about if is_root else f"`{result.__name__}`. {about}".strip())
        rows = [
            (f"`{a.name}`", f"`{_line(a.annotation)}`", _line(a.doc)) for a in attributes(result)
        ]
        parts.append(table(("Attribute", "Type", "Meaning"), rows))
        if tables := getattr(result, "TABLES", None):
            parts.append(f"`table(name)` takes {', '.join(f'`{name}`' for name in tables)}.")
    return "\n\n".join(parts)


def _line(text: str) -> str:
    """The first paragraph, fit for a cell."""
    return " ".join(text.split("\n\n")[0].split()).replace("|", r"\|")
