"""The level at which to decide, when a growing set of labels is checked again and again."""

import math

from judge_calibrator.stats.binomial import z_value


def level_at(level: float, look: int, labels: float) -> float:
    """The first look keeps `level`."""
    if look == 1:
        return level
    z_squared = z_value(level) ** 2 + 1.5 + 1.1 * math.log(look)
    return math.erf(math.sqrt(z_squared / 2))
