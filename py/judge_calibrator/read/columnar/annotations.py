"""What pandas and Hugging Face note beside the schema: the index, and the names of classes."""

import json
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from judge_calibrator.read.columnar import kinds
from judge_calibrator.read.columnar.vectors import (
    Budget,
    Contents,
    Field,
    Lists,
    Structs,
    Values,
    Vector,
)


def applied(contents: Contents) -> list[Field]:
    match _note(contents, "huggingface"):
        case {"info": {"features": dict(features)}}:
            fields = [_with_names(field, features) for field in contents.fields]
            contents = replace(contents, fields=fields)
    match _note(contents, "pandas"):
        case {"index_columns": list(index), "columns": list(described)}:
            return _with_index(contents, index, described)
    return list(contents.fields)


def _note(contents: Contents, writer: str) -> Any:
    from judge_calibrator.read.json_text import too_deep

    text = contents.metadata.get(writer) or "null"
    return None if too_deep(text.encode()) else json.loads(text)


def _with_index(contents: Contents, index: list[Any], described: list[Any]) -> list[Field]:
    """As in a DataFrame, a named index comes first, and one that only numbers rows is no data."""
    by_path = {field.path: field for field in contents.fields}
    types = {one.get("field_name"): one.get("pandas_type") for one in described}
    first, taken = [], set()
    for level in index:
        match level:
            case {"name": str(name), "start": int(start), "stop": int(stop), "step": int(step)}:
                numbers = range(start, stop, step)
                if (name,) not in by_path and len(numbers) == sum(contents.groups):
                    first.append(Field((name,), "value", partial(_counted, numbers, contents)))
            case str() if (level,) in by_path:
                taken.add((level,))
                if not (level.startswith("__index_level_") and types.get(level) == "int64"):
                    first.append(by_path[level,])
    return [*first, *(field for field in contents.fields if field.path not in taken)]


def _counted(numbers: range, contents: Contents, group: int, rows: int, _: Budget) -> Values:
    places = np.arange(rows, dtype=np.int32)
    own = numbers[sum(contents.groups[:group])] + numbers.step * places.astype("<i8")
    return Values.of(kinds.SIGNED, own.tobytes(), 8 * places, 8 * places + 8, places)


def _with_names(field: Field, feature: Any) -> Field:
    for key in field.path:
        feature = _member(feature, key)
    return replace(field, read=lambda *part: _named(field.read(*part), feature))


def _named(vector: Vector, feature: Any) -> Vector:
    if isinstance(vector, Lists):
        return replace(vector, items=_named(vector.items, feature))
    if isinstance(vector, Structs):
        fields = {key: _named(one, _member(feature, key)) for key, one in vector.fields.items()}
        return replace(vector, fields=fields)
    match _item(feature):
        # The note outlives a cast of its column to another type.
        case {"_type": "ClassLabel", "names": list(names)} if vector.kind is kinds.SIGNED:
            return replace(vector, kind=kinds.class_names(names))
    return vector


def _member(feature: Any, key: str) -> Any:
    feature = _item(feature)
    return feature.get(key) if isinstance(feature, dict) else None


def _item(feature: Any) -> Any:
    match feature:
        case [inner] | {"_type": str(), "feature": inner}:
            return _item(inner)
    return feature
