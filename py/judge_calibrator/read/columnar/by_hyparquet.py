"""A Parquet file in the page. js/parquet.js unpacks a column's levels and values."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.frozen import frozen
from judge_calibrator.read import limits
from judge_calibrator.read.columnar import kinds
from judge_calibrator.read.columnar.vectors import (
    NULL,
    Budget,
    Contents,
    Field,
    Lists,
    Shape,
    Structs,
    Values,
    Vector,
)

_FFI, _SCRIPT = import_module("pyodide.ffi"), import_module("parquet_js")
_ZSTD = import_module("compression.zstd")
DAMAGE = (_FFI.JsException, StopIteration, OSError, EOFError, zlib.error, _ZSTD.ZstdError)
_NO_MEMORY = re.compile("(?i)allocation failed|out of memory")
_UNITS = {"MILLIS": "ms", "MICROS": "us", "NANOS": "ns"}
_FLOAT_SIZES = {"FLOAT16": 2, "FLOAT": 4, "DOUBLE": 8}


@frozen
class _Node:
    """An element of the schema. Its levels are those of a value that reaches it."""

    element: Mapping[str, Any]
    definition: int
    repetition: int
    children: list["_Node"]
    leaf: int
    """Its own column, or the first beneath it."""

    @property
    def annotation(self) -> str:
        logical = self.element.get("logical_type", {})
        return str(logical.get("type") or self.element.get("converted_type", ""))

    @property
    def repeats(self) -> bool:
        return self.element.get("repetition_type") == "REPEATED"

    @property
    def shape(self) -> Shape | None:
        """None for a struct."""
        if len(self.children) == 1 and self.children[0].repeats:
            if self.annotation.startswith("MAP") and len(self.children[0].children) == 2:
                return "map"
            if self.annotation.startswith(("LIST", "MAP")):
                return "list"
        return None if self.children else "value"


class _Leaf(NamedTuple):
    definitions: NDArray[np.uint8]
    repetitions: NDArray[np.uint8]
    values: Values
    """Only those that are not null."""

    def slots(self, within: _Node) -> NDArray[np.bool_]:
        """Which levels begin a row, or an item of this repeated node."""
        return (self.repetitions <= within.repetition) & (self.definitions >= within.definition)


class File:
    def __init__(self, data: bytes) -> None:
        self._file = _SCRIPT.open(_FFI.to_js(data))
        self._footer = json.loads(self._file.footer)
        self.rows: list[int] = self._footer["rows"]
        self.leaves = sum(not one.get("num_children") for one in self._footer["schema"][1:])

    def chunks(self) -> Iterator[tuple[int, int]]:
        yield from self._footer["chunks"]

    def contents(self) -> Contents:
        elements, leaves = iter(self._footer["schema"]), count()

        def node(element: Mapping[str, Any], definition: int, repetition: int, depth: int) -> _Node:
            if depth >= limits.NESTING:  # The root counts, as it does for pyarrow.
                raise limits.too_deep()
            children = []
            for _ in range(element.get("num_children", 0)):
                child = next(elements)
                optional = child["repetition_type"] != "REQUIRED"
                repeats = child["repetition_type"] == "REPEATED"
                children.append(node(child, definition + optional, repetition + repeats, depth + 1))
            leaf = children[0].leaf if children else next(leaves)
            return _Node(element, definition, repetition, children, leaf)

        def fields(parent: _Node, path: tuple[str, ...]) -> Iterator[Field]:
            for child in parent.children:
                own = (*path, child.element["name"])
                if shape := "list" if child.repeats else child.shape:
                    yield Field(own, shape, partial(self._read, root, child))
                else:
                    yield from fields(child, own)

        root = node(next(elements), 0, 0, 0)
        return Contents(list(fields(root, ())), self.rows, self._footer["metadata"])

    def _read(self, root: _Node, top: _Node, group: int, rows: int, budget: Budget) -> Vector:
        leaves = {one.leaf: self._unpack(one, group, rows, budget) for one in _leaves(top)}
        return _vector(top, root, leaves)

    def _unpack(self, node: _Node, group: int, rows: int, budget: Budget) -> _Leaf:
        levels = node.definition, node.repetition
        try:
            found = self._file.read(group, node.leaf, rows, *levels, budget.spend, _Native)
        except _FFI.JsException as error:
            raise MemoryError if _NO_MEMORY.search(str(error)) else error from None
        definitions, repetitions = (
            np.frombuffer(one.to_bytes(), np.uint8)
            for one in (found.definitions, found.repetitions)
        )
        starts, ends, codes = (
            np.frombuffer(one.to_bytes(), np.int32)
            for one in (found.starts, found.ends, found.codes)
        )
        values = Values.of(_kind(node), found.data.to_bytes(), starts, ends, codes)
        return _Leaf(definitions, repetitions, values)


class _Native:
    """What Python has compiled, which is several times as fast as JavaScript's."""

    @staticmethod
    def crc32(page: Any) -> int:
        return zlib.crc32(page.to_bytes())

    @staticmethod
    def gunzip(page: Any, size: int) -> Any:
        return _FFI.to_js(gzip.open(io.BytesIO(page.to_bytes())).read(size + 1))

    @staticmethod
    def unzstd(page: Any, size: int) -> Any:
        return _FFI.to_js(_ZSTD.open(io.BytesIO(page.to_bytes())).read(size + 1))


def _leaves(node: _Node) -> list[_Node]:
    return [leaf for child in node.children for leaf in _leaves(child)] or [node]


def _vector(node: _Node, within: _Node, leaves: Mapping[int, _Leaf]) -> Vector:
    """`within` is the root, or the nearest repeated node, whose items these are."""
    leaf = leaves[node.leaf]
    slots = leaf.slots(within)

    def lists(repeated: _Node, item: _Node, is_map: bool) -> Lists:
        items = leaf.slots(repeated)
        offsets = np.append((items.cumsum() - items)[slots], items.sum())
        present = leaf.definitions[slots] >= repeated.definition - 1
        return Lists(present, offsets, _vector(item, repeated, leaves), is_map)

    if node.repeats and node is not within:
        return lists(node, node, False)
    if node.shape in ("list", "map"):
        return lists(node.children[0], _item(node), node.shape == "map")
    present = leaf.definitions[slots] >= node.definition
    if node.children:
        fields = {one.element["name"]: _vector(one, within, leaves) for one in node.children}
        return Structs(present, fields)
    codes = np.full(len(present), NULL, np.int32)
    codes[present] = leaf.values.codes
    return replace(leaf.values, codes=codes)


def _item(node: _Node) -> _Node:
    """Older writers leave out the level between a list and its items."""
    [repeated] = node.children
    is_item = (
        len(repeated.children) != 1
        or repeated.children[0].repeats
        or repeated.element["name"] in ("array", f"{node.element['name']}_tuple")
    )
    return repeated if is_item else repeated.children[0]


def _kind(node: _Node) -> kinds.Kind:
    stored, logical = node.element["type"], node.element.get("logical_type", {})
    name, _, suffix = node.annotation.partition("_")
    if size := _FLOAT_SIZES.get(name) or _FLOAT_SIZES.get(stored):
        return kinds.floating(size)
    if name == "DECIMAL":
        scale = logical.get("scale", node.element.get("scale", 0))
        return kinds.decimal(scale, "little" if stored.startswith("INT") else "big")
    if name in ("TIMESTAMP", "TIME"):
        unit = _UNITS[logical.get("unit", suffix)]
        in_utc = logical.get("isAdjustedToUTC", True)
        return kinds.time_of_day(unit) if name == "TIME" else kinds.timestamp(unit, in_utc)
    if name == "UINT" or logical.get("isSigned") is False:
        return kinds.UNSIGNED
    named = {
        **dict.fromkeys(("STRING", "UTF8", "JSON"), kinds.TEXT),
        **dict.fromkeys(("INT32", "INT64"), kinds.SIGNED),
        "UUID": kinds.UUID,
        "DATE": kinds.DATE,
        "BOOLEAN": kinds.BOOLEAN,
        "INT96": kinds.INT96,
    }
    return named.get(name) or named.get(stored, kinds.BINARY)
