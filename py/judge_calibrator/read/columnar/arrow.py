"""pyarrow's arrays as vectors. They are read from their buffers, as `to_numpy` imports pandas."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import types

from judge_calibrator.read import limits
from judge_calibrator.read.columnar import kinds
from judge_calibrator.read.columnar.vectors import NULL, Lists, Shape, Structs, Values, Vector


def fields_of(
    fields: Any, path: tuple[str, ...] = (), places: tuple[int, ...] = ()
) -> Iterator[tuple[tuple[str, ...], tuple[int, ...], Shape, Any]]:
    """For each field of a schema, through its structs: names, places, shape and type."""
    for place, field in enumerate(fields):
        kind, where = _storage(field.type), ((*path, field.name), (*places, place))
        if not path:
            _check_depth(kind)
        if types.is_struct(kind):
            yield from fields_of(kind, *where)
        else:
            yield (
                *where,
                "map" if types.is_map(kind) else "list" if _is_list(kind) else "value",
                kind,
            )


def leaves_of(kind: Any) -> int:
    kind = _storage(kind)
    return sum(leaves_of(kind.field(place).type) for place in range(kind.num_fields)) or 1


def field_at(array: Any, places: tuple[int, ...]) -> Any:
    """It is null wherever a struct around it is."""
    for place in places:
        array = _stored(array).flatten()[place]
    return array


def vector(array: Any) -> Vector:
    is_uuid = getattr(array.type, "extension_name", "") == "arrow.uuid"
    array = _stored(array)
    kind = array.type
    if types.is_dictionary(kind):
        pool = vector(array.dictionary)
        if isinstance(pool, Values):
            places = _numbers(array.indices, f"<i{kind.index_type.byte_width}")
            if types.is_unsigned_integer(kind.index_type):
                places = places.view(f"<u{places.itemsize}")
            places = np.where(_present(array.indices), places.astype(np.intp), NULL)
            return replace(pool, codes=np.append(pool.codes, np.int32(NULL))[places])
        return vector(array.dictionary_decode())
    if types.is_struct(kind):
        names = [field.name for field in kind]
        return Structs(_present(array), dict(zip(names, map(vector, array.flatten()), strict=True)))
    if _is_list(kind) or types.is_map(kind):
        return _lists(array)
    if types.is_run_end_encoded(kind):
        import pyarrow.compute

        return vector(pyarrow.compute.run_end_decode(array))
    return _values(array, kinds.UUID if is_uuid else _kind(kind))


def _lists(array: Any) -> Lists:
    kind, present = array.type, _present(array)
    if types.is_fixed_size_list(kind):
        offsets = np.arange(len(array) + 1, dtype=np.int64) * kind.list_size
        items = array.values.slice(array.offset * kind.list_size, int(offsets[-1]))
    elif types.is_list_view(kind) or types.is_large_list_view(kind):
        sizes = _numbers(array.sizes, f"<i{array.sizes.type.byte_width}") * present
        offsets, items = np.append(0, sizes.cumsum()), array.flatten()
    else:
        own = _offsets(array, types.is_large_list(kind))
        offsets, items = own - own[0], array.values[int(own[0]) : int(own[-1])]
    return Lists(present, offsets, vector(items), types.is_map(kind))


def _values(array: Any, kind: kinds.Kind | None) -> Values:
    stored = array.type
    if kind is None:  # a union or an interval, which Parquet cannot hold
        texts = [None if value is None else str(value) for value in array.to_pylist()]
        return _values(pa.array(texts, pa.string()), kinds.TEXT)
    if types.is_string_view(stored) or types.is_binary_view(stored):
        return _values(array.cast(pa.large_binary()), kind)
    if types.is_date64(stored):
        return _values(array.cast(pa.date32(), safe=False), kind)
    large = types.is_large_string(stored) or types.is_large_binary(stored)
    data: bytes | memoryview
    if types.is_null(stored) or not len(array):
        data, bounds = b"", np.zeros(1, np.int64)
    elif types.is_boolean(stored):
        data, bounds = _bits(array, 1).tobytes(), np.arange(len(array) + 1)
    elif large or types.is_string(stored) or types.is_binary(stored):
        bounds = _offsets(array, large)
        limits.check_size(int(bounds[-1] - bounds[0]), limits.PARQUET_BYTES, "data in one column")
        data = memoryview(array.buffers()[2] or b"")[bounds[0] : bounds[-1]]
        bounds = bounds - bounds[0]
    else:
        data = _numbers(array, f"V{stored.byte_width}").tobytes()
        bounds = np.arange(len(array) + 1) * stored.byte_width
    codes = np.where(_present(array), np.arange(len(array), dtype=np.int32), NULL)
    return Values.of(kind, data, bounds[:-1], bounds[1:], codes)


def _kind(kind: Any) -> kinds.Kind | None:
    if types.is_floating(kind):
        return kinds.floating(kind.byte_width)
    if types.is_decimal(kind):
        return kinds.decimal(kind.scale, "little")
    if types.is_timestamp(kind):
        return kinds.timestamp(kind.unit, in_utc=bool(kind.tz))
    if types.is_time(kind):
        return kinds.time_of_day(kind.unit)
    named = {
        "string": kinds.TEXT,
        "null": kinds.TEXT,
        "binary": kinds.BINARY,
        "bool": kinds.BOOLEAN,
        "int": kinds.SIGNED,
        "duration": kinds.SIGNED,  # To Parquet it is only a count.
        "uint": kinds.UNSIGNED,
        "date": kinds.DATE,
    }
    name = str(kind).partition("[")[0].rstrip("0123456789").removesuffix("_view")
    return named.get(name.removeprefix("large_").removeprefix("fixed_size_"))


def _present(array: Any) -> NDArray[np.bool_]:
    if array.null_count in (0, len(array)):
        return np.full(len(array), not array.null_count)
    return _bits(array, 0)


def _bits(array: Any, buffer: int) -> NDArray[np.bool_]:
    first, skipped = divmod(array.offset, 8)
    packed = np.frombuffer(array.buffers()[buffer], np.uint8)[first:]
    return np.unpackbits(packed, count=skipped + len(array), bitorder="little")[skipped:].view(bool)


def _numbers(array: Any, dtype: str, extra: int = 0) -> NDArray[Any]:
    if not len(array):
        return np.zeros(extra, dtype)
    skipped = array.offset * np.dtype(dtype).itemsize
    return np.frombuffer(array.buffers()[1], dtype, len(array) + extra, skipped)


def _offsets(array: Any, large: bool) -> NDArray[Any]:
    return _numbers(array, "<i8" if large else "<i4", extra=1)


def _is_list(kind: Any) -> bool:
    return hasattr(kind, "value_field") and not types.is_map(kind)


def _storage(kind: Any) -> Any:
    return getattr(kind, "storage_type", kind)


def _stored(array: Any) -> Any:
    return getattr(array, "storage", array)


def _check_depth(kind: Any, depth: int = 1) -> None:
    kind = _storage(kind)
    if depth > limits.NESTING:
        raise limits.too_deep()
    for place in range(kind.num_fields):
        _check_depth(kind.field(place).type, depth + 1)


def texts_of(metadata: dict[bytes, bytes] | None) -> dict[str, str]:
    return {
        key.decode(errors="replace"): value.decode(errors="replace")
        for key, value in (metadata or {}).items()
    }
