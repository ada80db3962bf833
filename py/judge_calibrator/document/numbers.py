"""How numbers are written, everywhere."""

from collections.abc import Callable

from judge_calibrator.figures import Estimate, Figure
from judge_calibrator.frozen import frozen


def decimal(value: float, places: int = 3) -> str:
    return f"{value:z,.{places}f}".replace("-", "−")


def percent(rate: float) -> str:
    return PERCENT.write(rate)


def points(difference: float) -> str:
    """The size of a difference between two rates."""
    return f"{decimal(100 * abs(difference), 1)} points"


def level(confidence: float) -> str:
    return f"{100 * confidence:g}%"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def out_of(part: float, whole: float) -> str:
    return f"{part:,.0f} of {whole:,.0f}"


def roughly_more(number: float, noun: str) -> str:
    return f"about {roughly(number)} more {noun}{'s' * (roughly(number) != '1')}"


def roughly(number: float) -> str:
    """Two significant digits, for figures that are only a guide."""
    return f"{max(1.0, float(f'{number:.2g}')):,.0f}"


@frozen
class Unit:
    bare: Callable[[float], str]
    suffix: str = ""
    scale: float = 1

    def write(self, value: float) -> str:
        return self.bare(value) + self.suffix

    def bounds(self, estimate: Estimate) -> str:
        if estimate.low is None or estimate.high is None:
            return "no interval"
        return f"{self.bare(estimate.low)} to {self.bare(estimate.high)}"

    def interval(self, estimate: Estimate, confidence: float) -> str:
        return f"{level(confidence)} interval {self.bounds(estimate)}"

    def in_full(self, figure: Figure) -> str:
        """For a table's cell: the value with any interval."""
        if not isinstance(figure, Estimate):
            return "refused"
        return self.write(figure.value) + f" ({self.bounds(figure)})" * (figure.low is not None)

    def tick(self, value: float) -> str:
        number = f"{round(value * self.scale, 6):z,.12g}"
        return number.replace("-", "−") + self.suffix.strip(" points")


PERCENT = Unit(lambda rate: decimal(100 * rate, 1), "%", 100)
POINTS = Unit(lambda gap: "+" * (gap >= 0.0005) + decimal(100 * gap, 1), " points", 100)
COEFFICIENT = Unit(decimal)
SCORE = Unit(lambda score: decimal(score, 2))
COUNT = Unit(lambda count: decimal(count, 0))
