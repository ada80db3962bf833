"""The types of single values, each as a way to read one from its bytes."""

from collections.abc import Callable
from decimal import Decimal
from typing import Literal

import numpy as np

from judge_calibrator.frozen import frozen
from judge_calibrator.read import scalars
from judge_calibrator.read.cells import spell_value

_DAY = 86_400 * 10**9
_JULIAN_1970 = 2_440_588


@frozen
class Kind:
    value: Callable[[bytes], object]
    """As one of JSON's."""
    one_to_one: bool = True
    """Whether different bytes are sure to be different texts."""
    floats: str | None = None
    """The NumPy type, if this is a float."""

    def spell(self, cell: bytes) -> str:
        return spell_value(self.value(cell)) if cell else ""


def _signed(cell: bytes) -> int:
    return int.from_bytes(cell, "little", signed=True)


def _uuid(cell: bytes) -> str:
    digits = cell.hex()
    return "-".join((digits[:8], digits[8:12], digits[12:16], digits[16:20], digits[20:]))


TEXT = Kind(lambda cell: cell.decode(errors="backslashreplace"), one_to_one=False)
BINARY = Kind(scalars.plain, one_to_one=False)
BOOLEAN = Kind(any)
SIGNED = Kind(_signed)
UNSIGNED = Kind(lambda cell: int.from_bytes(cell, "little"))
UUID = Kind(_uuid)
DATE = Kind(lambda cell: str(np.datetime64(_signed(cell), "D")))
# Spark's timestamps: the time of day, and then the Julian day. pyarrow keeps the microseconds.
INT96 = Kind(
    lambda cell: scalars.moment(
        _signed(cell[:8]) // 1000 * 1000 + (_signed(cell[8:]) - _JULIAN_1970) * _DAY
    ),
    one_to_one=False,
)


def floating(size: int) -> Kind:
    dtype = f"<f{size}"
    return Kind(lambda cell: scalars.plain(np.frombuffer(cell, dtype)[0]), floats=dtype)


def decimal(scale: int, order: Literal["little", "big"]) -> Kind:
    return Kind(
        lambda cell: scalars.plain(Decimal(f"{int.from_bytes(cell, order, signed=True)}E{-scale}"))
    )


def timestamp(unit: str, in_utc: bool) -> Kind:
    """Parquet keeps the instant and not the zone, so one with a zone is given in UTC."""
    return Kind(lambda cell: scalars.moment(_signed(cell) * scalars.NANOSECONDS[unit], in_utc))


def time_of_day(unit: str) -> Kind:
    on_a_day = timestamp(unit, in_utc=False).value
    return Kind(lambda cell: str(on_a_day(cell)).partition(" ")[2], one_to_one=False)


def class_names(names: list[str]) -> Kind:
    """Hugging Face's ClassLabel, in which -1 is no label."""
    by_code = {-1: None, **dict(enumerate(names))}
    return Kind(lambda cell: by_code.get(code := _signed(cell), code), one_to_one=False)
