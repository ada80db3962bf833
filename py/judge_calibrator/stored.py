"""The small JSON files that users keep. Each says what it is, and in which version."""

import json
import math
import os
import re
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypedDict, TypeVar

from judge_calibrator.errors import InputError

VERSIONS = {"draw": 2, "labels": 2, "record": 2}
"""Of the kinds that are past their first. Earlier versions still open."""
_MARK = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:<!-- )?\{\s*"judge_calibrator"\s*:\s*"(\w+)"')
_LARGEST = 20_000_000
_T = TypeVar("_T")


class _Stamp(TypedDict):
    judge_calibrator: str
    format_version: int


def dump(kind: str, content: Mapping[str, Any]) -> str:
    stamped = {"judge_calibrator": kind, "format_version": VERSIONS.get(kind, 1), **content}
    return json.dumps(stamped, allow_nan=False) + "\n"


def kind_of(path: str | PathLike[str]) -> str | None:
    """What a file holds, if this package wrote it."""
    # Without pathlib or a buffer, which would double the time for a folder's many files.
    if not os.path.isfile(path):  # noqa: PTH113
        return None
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        mark = _MARK.match(file.read(200))
    return mark[1].decode() if mark else None


def among(data: object, kind: str) -> tuple[list[Any], list[Any]]:
    """The sources that are saved files of this kind, and the others."""
    listed = isinstance(data, list | tuple) and any(
        isinstance(s, str | PathLike) for s in data[:100]
    )
    saved: list[Any] = []
    others: list[Any] = []
    for source in data if listed and isinstance(data, list | tuple) else [data]:
        is_saved = isinstance(source, str | PathLike) and kind_of(source) == kind
        (saved if is_saved else others).append(source)
    return saved, others


def read(path: str | PathLike[str]) -> bytes:
    with Path(path).open("rb") as file:
        return file.read(_LARGEST)


def load(
    kind: str,
    text: str | bytes,
    shape: type[_T],
    hook: Callable[[Any, Any], Any] | None = None,
    earlier: Mapping[int, type[Any]] | None = None,
) -> _T:
    """The content as a `shape`, whose types say what is valid. So does its `__post_init__`.

    `earlier` has the shape of each version that differs in more than added fields. Its method
    `migrated` gives today's.
    """
    import msgspec

    try:
        # Not msgspec's own parser, which refuses a name that ends in half an emoji.
        content = json.loads(text, parse_float=_finite, parse_constant=_finite)
        stamp = msgspec.convert(content, _Stamp)
        if stamp["judge_calibrator"] != kind:
            raise damaged(kind)
        if earlier and (then := earlier.get(stamp["format_version"])):
            migrated: _T = msgspec.convert(content, then).migrated()
            return migrated
        if 0 < stamp["format_version"] <= VERSIONS.get(kind, 1):
            return msgspec.convert(content, shape, dec_hook=hook)
    except (ValueError, RecursionError):
        raise damaged(kind) from None
    raise InputError(f"This {kind} file was saved by a newer version. Update, and try again.")


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def damaged(kind: str) -> InputError:
    name = f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}"
    return InputError(f"This is not {name} file as it was saved. It may have been edited or cut.")
