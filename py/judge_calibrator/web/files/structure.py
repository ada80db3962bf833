"""A nested record's fields as a tree, with sample values, from which each can be given a role."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from judge_calibrator.options import COLUMNS
from judge_calibrator.read import Table
from judge_calibrator.render.markup import Child, Markup, join, tag
from judge_calibrator.spellings import quote, shorten
from judge_calibrator.web.controls import Attribute, button
from judge_calibrator.web.protocol import Request
from judge_calibrator.web.workspace.form import Form

_ACTION = "field"
_SIDES = ("judge", "swapped", "human", "rater")
_ROLES = (*_SIDES, "id", "system", "criterion", "slice", "text", "reason", "note")
_TABLES_SEEN = 20
_MOST_FIELDS = 500
_FEW_FIELDS = 30
_SAMPLES = 3
_DEEPEST = 12


@dataclass
class _Node:
    column: str = ""
    parts: dict[str, "_Node"] = field(default_factory=dict)


def as_edits(request: Request) -> Request:
    """A button of the tree stands for the choices that the lists of columns would make."""
    if request.event.action != _ACTION:
        return request
    return replace(request, edits={**request.edits, **json.loads(request.event.value)})


def fold(tables: Sequence[Table], form: Form, roles: Collection[str]) -> Markup:
    """Nothing for flat files, whose columns need no more than their names."""
    tables = [table for table in tables[:_TABLES_SEEN] if not table.origin]
    holders = {name: table for table in tables for name in table.columns}
    if not any("." in name.strip(".") and ". " not in name for name in holders):
        return join()
    tree = _Tree(dict(islice(holders.items(), _MOST_FIELDS)), form, roles)
    return tag(
        "details.structure",
        tag("summary", "Pick from the record's fields"),
        tag("p.note", "Press a field to say what it holds."),
        tree.sections(),
        len(holders) > _MOST_FIELDS and tag("p.note", f"These are the first {_MOST_FIELDS}."),
        data_key="structure",
        open=not form.one("judge"),
    )


class _Tree:
    def __init__(self, holders: Mapping[str, Table], form: Form, roles: Collection[str]) -> None:
        self._holders, self._form = holders, form
        self._offered = [role for role in _ROLES if role in roles]
        self._roles: dict[str, list[str]] = {}
        for role in COLUMNS:
            for name in form.every(role):
                self._roles.setdefault(name, []).append(role)

    def sections(self) -> Iterator[Child]:
        """Where rows are a list's elements, their own fields stand apart from those around them."""
        roots = {False: _Node(), True: _Node()}
        for name, table in self._holders.items():
            node = roots[name in table.nesting.inherited]
            for part in name.split(".", _DEEPEST):
                node = node.parts.setdefault(part, _Node())
            node.column = name
        for is_around, root in roots.items():
            if roots[True].parts:
                yield tag("p.side", "Around the list" if is_around else "In each element")
            yield self._list(root, f"{is_around:d}")

    def _list(self, node: _Node, path: str, *first: Child) -> Markup:
        entries = [self._entry(name, part, f"{path}.{name}") for name, part in node.parts.items()]
        return tag("ul", first, entries)

    def _entry(self, name: str, node: _Node, path: str) -> Markup:
        while len(node.parts) == 1 and not node.column:
            ((part, node),) = node.parts.items()
            name = f"{name}.{part}"
        if not node.parts:
            return self._field(name, node.column)
        whole = bool(node.column) and self._field("all of it", node.column)
        is_open = len(self._holders) <= _FEW_FIELDS or self._has_role(node)
        branch = tag("summary", name), self._list(node, path, whole)
        return tag("li", tag("details", branch, data_key=path, open=is_open))

    def _has_role(self, node: _Node) -> bool:
        return node.column in self._roles or any(map(self._has_role, node.parts.values()))

    def _field(self, name: str, column: str) -> Markup:
        is_picked = self._form.one(_ACTION) == column
        samples = dict.fromkeys(filter(None, self._holders[column].head[column]))
        roles = [COLUMNS[role].label for role in self._roles.get(column, ())]
        edits = {_ACTION: [] if is_picked else [column]}
        return tag(
            "li.leaf",
            _button(name, edits, "quiet", aria_expanded=json.dumps(is_picked), title=column),
            tag("span", " · ".join(map(shorten, islice(samples, _SAMPLES))) or "empty"),
            bool(roles) and tag("strong", ", ".join(roles)),
            is_picked
            and tag("div", self._uses(column), role="group", aria_label=f"Use {quote(column)} as"),
        )

    def _uses(self, column: str) -> Iterator[Markup]:
        form, table = self._form, self._holders[column]
        if column in table.lists and not table.records:
            yield _button("A row for each element", {"records": [column], _ACTION: []})
        for role in self._offered:
            has_it = role in self._roles.get(column, ())
            rivals = _SIDES if role in _SIDES else (role,)
            edits = {
                rival: [name for name in form.every(rival) if name != column]
                for rival in rivals
                if column in form.every(rival)
            }
            if not has_it:
                # A second judge would hide behind a first that was wrongly proposed.
                adds = COLUMNS[role].unit.repeats and role != "judge"
                edits[role] = [*form.every(role) * adds, column]
            yield _button(COLUMNS[role].label, edits, aria_pressed=json.dumps(has_it))


def _button(
    label: str, edits: Mapping[str, list[str]], kind: str = "", **more: Attribute
) -> Markup:
    return button(label, _ACTION, json.dumps(edits), kind, **more)
