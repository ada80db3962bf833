"""Three short lessons, computed by the same code as the answers."""

from typing import NamedTuple

CONFIDENCE = 0.95


class Scenario(NamedTuple):
    """A system and a judge whose truth is known, and how much of it gets looked at."""

    pass_rate: float
    sensitivity: float
    specificity: float
    labels: int
    run_size: int

    @property
    def rates(self) -> tuple[float, float, float]:
        return self.pass_rate, self.sensitivity, self.specificity
