"""A plan in hours and money. Money is in whatever currency the prices are."""

from collections.abc import Mapping
from dataclasses import dataclass

from judge_calibrator.document.blocks import Block, Section, Sentence, Strong, Table
from judge_calibrator.document.numbers import counted, decimal, level

_NAMES = {"median": "The plan", "cautious": "The cautious plan", "budget": "Your budget"}


@dataclass(frozen=True)
class Labour:
    raters: int
    minutes: float
    disputed: float
    adjudication_minutes: float
    hourly_rate: float | None

    def effort(self, labels: int) -> "Effort":
        each = self.raters * self.minutes + self.disputed * self.adjudication_minutes
        hours = labels * each / 60
        return Effort(labels, hours, None if self.hourly_rate is None else hours * self.hourly_rate)


@dataclass(frozen=True)
class Effort:
    further_labels: int
    hours: float
    money: float | None


@dataclass(frozen=True)
class Costs:
    labour: Labour | None
    labelling: Mapping[str, Effort]
    judging: float | None
    """The judge's tokens for every item of the run, labelled or not."""


def describe(costs: Costs, items: int) -> Section:
    blocks: list[Block] = []
    if (labour := costs.labour) and costs.labelling:
        head = ("Plan", "Further labels", "Hours", "Cost")[: 3 + (labour.hourly_rate is not None)]
        rows = [
            (
                _NAMES[name],
                f"{effort.further_labels:,}",
                decimal(effort.hours, 1),
                decimal(effort.money or 0, 2),
            )[: len(head)]
            for name, effort in costs.labelling.items()
        ]
        blocks.append(Table(_assumptions(labour), head, rows))
    if costs.judging is not None:
        money = decimal(costs.judging, 2 if costs.judging >= 0.1 else 4)
        opening = f"Judging all {counted(items, 'item')} once costs "
        blocks.append(Sentence((opening, Strong(money, "judging"), ", in your prices' currency.")))
    return Section("Hours and money", blocks, "costs")


def _assumptions(labour: Labour) -> str:
    words = f"With {counted(labour.raters, 'rater')} an item and {labour.minutes:g} min a label"
    if not labour.disputed:
        return words
    return f"{words}, and {labour.adjudication_minutes:g} min to settle {level(labour.disputed)}"
