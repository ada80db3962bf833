"""A plan in hours and money. Money is in whatever currency the prices are."""

from collections.abc import Mapping

from judge_calibrator.frozen import frozen


@frozen
class Labour:
    raters: int
    """How many people label each item."""
    minutes: float
    """For one rater to label one item."""
    disputed: float
    """The share of items that go to adjudication."""
    adjudication_minutes: float
    """To settle one of those."""
    hourly_rate: float | None
    """The cost of an hour's labelling."""

    def effort(self, labels: int) -> "Effort":
        each = self.raters * self.minutes + self.disputed * self.adjudication_minutes
        hours = labels * each / 60
        return Effort(labels, hours, None if self.hourly_rate is None else hours * self.hourly_rate)


@frozen
class Effort:
    further_labels: int
    """Beyond the labels so far."""
    hours: float
    """Of all raters together, with adjudication."""
    money: float | None
    """None without an hourly rate."""


@frozen
class Costs:
    labour: Labour | None
    """What the hours assume. None without the minutes per label."""
    labelling: Mapping[str, Effort]
    """For the "median" plan, the "cautious" one, the "budget" and the "decision"."""
    judging: float | None
    """The judge's tokens for every item of the run, labelled or not."""
