"""Typed values as those of JSON, so that each is spelled alike whichever library hands it over."""

import re
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

import numpy as np

from judge_calibrator.read.cells import spell_value

NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}

_MISSING_TYPES = {"NAType", "NaTType"}
_NOT_TEXT = re.compile("[\0-\x08\x0e-\x1f\ufffd]")


def spell(value: object) -> str:
    return spell_value(value if isinstance(value, str) else plain(value))


def plain(value: object) -> object:
    if isinstance(value, np.floating):
        return widened(value)
    if isinstance(value, np.datetime64):
        if np.isnat(value):
            return None
        unit = "ns" if value.dtype == "datetime64[ns]" else "us"
        return moment(int(value.astype(f"datetime64[{unit}]").astype(np.int64)) * NANOSECONDS[unit])
    if isinstance(value, np.generic):
        value = value.item()
    if type(value).__name__ in _MISSING_TYPES:
        return None
    if isinstance(value, bytes):
        text = value.decode(errors="replace")
        return f"0x{value.hex()}" if _NOT_TEXT.search(text) else text
    if isinstance(value, Decimal):
        return _decimal(value)
    if isinstance(value, datetime) and value.tzinfo:
        return str(value.astimezone(UTC))
    return value


def as_json(value: object) -> Any:
    """pandas keeps a list from Parquet as an array."""
    if isinstance(value, np.ndarray):
        is_plain = value.dtype.kind in "biu" or value.dtype == np.float64
        return value.tolist() if is_plain else list(value) if value.ndim else value[()]
    found = plain(value)
    return found if isinstance(found, str | int | float | None) else str(found)


def printed(value: object) -> str:
    """As earlier releases spelled it. Their draws are known by these spellings."""
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[us]").item()
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    is_kept = isinstance(value, Decimal) or getattr(value, "tzinfo", None)
    return spell_value(value if is_kept else plain(value))


def widened(value: np.floating) -> float:
    """A 32-bit 0.7 stays 0.7, not 0.699999988."""
    return float(str(value))


def moment(nanoseconds: int, in_utc: bool = False) -> str:
    """As Python and pandas print one, for any year."""
    seconds, rest = divmod(nanoseconds, 10**9)
    fraction = f".{rest:09}".removesuffix("000") if rest else ""
    return str(np.datetime64(seconds, "s")).replace("T", " ") + fraction + "+00:00" * in_utc


def _decimal(value: Decimal) -> object:
    """Every digit is kept, but not the zeros that pad it to its column's scale."""
    if not value.is_finite():
        return None if value.is_nan() else float(value)
    digits = f"{value:f}"
    return digits.rstrip("0").removesuffix(".") if "." in digits else digits
