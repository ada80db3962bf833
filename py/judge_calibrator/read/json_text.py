"""What the JSON readers share: a check on depth, and a parser for JSON that is not quite valid."""

import json
import re
from typing import Any

import numpy as np

from judge_calibrator.read import limits

_SHORT = 1 << 17
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))
_STEPS = np.array([(byte in b"[{") - (byte in b"]}") for byte in range(256)], np.int8)
# Only straight after a key, where it cannot be inside a string.
_PYTHON_NAN = re.compile(rb'NaN(?:(?<=\w": NaN)|(?<=\w":NaN))')


def too_deep(text: bytes) -> bool:
    """Checked before parsing, because in the page a parser that runs out of stack ends Python."""
    if len(text) < _SHORT and text.count(b"[") + text.count(b"{") <= limits.NESTING:
        return False
    if b"\\" in text:
        text = text.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(text.translate(None, _NOT_STRUCTURE).replace(b'""', b""), np.uint8)
    steps = _STEPS[marks][~np.logical_xor.accumulate(marks == ord('"'))]
    return bool(steps.cumsum(dtype=np.int32).max(initial=0) > limits.NESTING)


def without_nan(text: bytes) -> bytes:
    return _PYTHON_NAN.sub(b"null", text)


def parse_leniently(text: bytes) -> Any:
    """Read what msgspec refuses but programs write: NaN, half an emoji, a bare tab in a string."""
    return json.loads(text.decode(), strict=False, parse_constant=_constant)


def _constant(name: str) -> str | None:
    return None if name == "NaN" else name
