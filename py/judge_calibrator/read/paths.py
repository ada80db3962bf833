"""Dotted paths into JSON values: following one, and finding those that some values have."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from judge_calibrator.read.records import Record

Steps = tuple[str, ...]
EVERY = "*"
"""The step that stands for each key of an object, or each element of a list."""

_LAST = "last"
_INDEX = re.compile(r"-?[0-9]{1,9}")
_NAME_FIELDS = ("name", "key", "metric", "criterion", "aspect", "annotator", "rater", "judge")
_VALUE_FIELDS = ("value", "mean")
_TYPED_VALUE = re.compile(r"(string|bool|int|double|bytes|array|kvlist)(Value|_value)")
_SHORT_LIST = 10
_EMBEDDING = 32
_SMALL_ENTRY = 5
_MOST_KEYS = 100
_DEEPEST = 8
_ELEMENTS_SEEN = 200


@lru_cache(maxsize=256)
def index_of(step: str) -> int | None:
    return -1 if step == _LAST else int(step) if _INDEX.fullmatch(step) else None


def element(values: list[Any], index: int) -> Any:
    return values[index] if -len(values) <= index < len(values) else None


def step_into(record: Record, steps: Steps) -> tuple[Any, Steps]:
    """A field, and the steps that are left. A key may have dots in it, and the longest wins."""
    for size in range(len(steps), 0, -1):
        if (key := ".".join(steps[:size])) in record:
            return record[key], steps[size:]
    return None, ()


def values_at(root: Any, paths: Iterable[Steps]) -> Iterator[Any]:
    """What each path leads to, or None."""
    named: dict[int, Record] = {}
    for steps in paths:
        value = root
        while steps and value is not None:
            if isinstance(value, dict):
                value, steps = step_into(value, steps)
            elif not isinstance(value, list):
                value = None
            elif (index := index_of(steps[0])) is not None:
                value, steps = element(value, index), steps[1:]
            else:
                if id(value) not in named:
                    named[id(value)] = _by_name(value)
                value, steps = step_into(named[id(value)], steps)
                if isinstance(value, dict) and not (steps and steps[0] in value):
                    value = _value_of(value)
        yield value


def _by_name(entries: list[Any]) -> Record:
    """A name/value list as an object. A name that differing entries share leads to them all."""
    holders: defaultdict[str, list[Record]] = defaultdict(list)
    for entry in entries:
        if isinstance(entry, dict) and (name := _name_of(entry)):
            holders[name].append(entry)
    return {name: own[0] if own.count(own[0]) == len(own) else own for name, own in holders.items()}


def _name_of(entry: Record) -> str | None:
    name = entry.get(_first_of(_NAME_FIELDS, entry))
    if isinstance(name, dict):  # HELM's, which also says if the input was perturbed
        variant = name.get("perturbation")
        if isinstance(variant, dict):
            return f"{name.get('name')}@{variant.get('name')}"
        name = name.get("name")
    return name if isinstance(name, str) else None


def _first_of(fields: Sequence[str], entry: Record) -> str | None:
    return next(filter(entry.__contains__, fields), None)


def _value_of(entry: Record) -> Any:
    """What a name stands for: its entry's value, without OpenTelemetry's note of the type."""
    value = entry.get(_first_of(_VALUE_FIELDS, entry), entry)
    if isinstance(value, dict) and len(value) == 1 and _TYPED_VALUE.fullmatch(*value):
        (value,) = value.values()
        return value.get("values") if isinstance(value, dict) else value
    return value


def paths_in(values: Sequence[Any], most: int) -> list[Steps]:
    """Paths to the plain values within these, in their own order. Shallow ones are taken first."""
    found: dict[tuple[int, ...], Steps] = {}
    pending: deque[tuple[tuple[int, ...], Steps, Sequence[Any]]] = deque([((), (), values)])
    while pending and len(found) < most:
        order, steps, own = pending.popleft()
        if steps and any(not isinstance(value, list | dict | None) for value in own):
            found[order] = steps
        if len(order) < _DEEPEST:
            lists = [value for value in own if isinstance(value, list) and value]
            parts = _fields([*_objects(own), *_as_objects(lists)]).items()
            for place, (key, part) in enumerate(islice(parts, _MOST_KEYS)):
                pending.append(((*order, place), (*steps, *key.split(".")), part))
    return [found[order] for order in sorted(found)]


def _objects(values: Iterable[Any]) -> list[Record]:
    return [value for value in values if isinstance(value, dict)]


def _fields(records: Iterable[Record]) -> dict[str, list[Any]]:
    fields: defaultdict[str, list[Any]] = defaultdict(list)
    for record in records:
        for key, value in record.items():
            fields[key].append(value)
    return fields


def _as_objects(lists: Sequence[list[Any]]) -> list[Record]:
    """Each list's elements that are worth a column, by name if they have names, else by place."""
    if not lists or any(map(_is_embedding, lists)):
        return []
    named = [_by_name(entries) for entries in lists]
    if _are_named(lists, named):
        return [dict(chain(*map(_entry_fields, own, own.values()))) for own in named]
    sizes = set(map(len, lists))
    shown = max(sizes) if max(sizes) <= _SHORT_LIST else 2
    with_last = sizes != {shown}
    places = [*map(str, range(shown)), *[_LAST] * with_last]
    return [dict(zip(places, values_at(own, zip(places)), strict=True)) for own in lists]


def _is_embedding(values: list[Any]) -> bool:
    return len(values) > _EMBEDDING and any(type(value) is float for value in values[:_EMBEDDING])


def _are_named(lists: Sequence[list[Any]], named: Sequence[Record]) -> bool:
    """Whether nearly every element has a name of its own, and the names recur from row to row."""
    names, uses = set(chain(*named)), sum(map(len, named))
    return (
        10 * uses >= 9 * sum(map(len, lists))
        and len(names) <= max(*map(len, named), uses / 2)
        and all(index_of(name.partition(".")[0]) is None for name in names)
    )


def _entry_fields(name: str, entry: Any) -> Iterator[tuple[str, Any]]:
    if not isinstance(entry, dict):
        return
    if value_field := _first_of(_VALUE_FIELDS, entry):
        yield name, _value_of(entry)
    if not value_field or len(entry) <= _SMALL_ENTRY:
        said = value_field, _first_of(_NAME_FIELDS, entry)
        yield from ((f"{name}.{key}", value) for key, value in entry.items() if key not in said)


def is_keyed(value: Any, fewest: int = 2) -> bool:
    """Whether an object is a list in all but form: records of one kind, each under an id."""
    if not isinstance(value, dict) or len(value) < fewest:
        return False
    entries = list(islice(value.values(), _ELEMENTS_SEEN))
    return len(_objects(entries)) == len(entries) and bool(set(entries[0]).intersection(*entries))


def lists_in(values: Sequence[Any], steps: Steps = ()) -> Iterator[str]:
    """The paths that `records` could name within these values."""
    lists = [one for one in values if isinstance(one, list) and one and not _is_embedding(one)]
    records = _objects(values)
    keyed = [record for record in records[:1] if is_keyed(record)]
    if any(steps) and steps[-1] != EVERY and (lists or keyed):
        yield ".".join(steps)
    if len(steps) >= _DEEPEST:
        return
    if keyed and len(keyed[0]) > _SHORT_LIST:
        yield from lists_in(list(islice(keyed[0].values(), _ELEMENTS_SEEN)), (*steps, EVERY))
        return
    records += _objects(islice(chain(*lists), _ELEMENTS_SEEN))
    for key, own in islice(_fields(records).items(), 10 * _MOST_KEYS):
        yield from lists_in(own, (*steps, key))
