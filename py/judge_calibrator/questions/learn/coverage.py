"""Does 95% mean 95% here? Each of the calculator's rows, tried where the truth is known."""

from typing import NamedTuple

import numpy as np

from judge_calibrator.document.blocks import Block, Sentence, Strong, Table, Text
from judge_calibrator.document.numbers import PERCENT, level, percent
from judge_calibrator.questions.learn import CONFIDENCE, World
from judge_calibrator.questions.rate.comparison import FEWEST_DISAGREEMENTS
from judge_calibrator.stats import simulation
from judge_calibrator.stats.binomial import Interval
from judge_calibrator.stats.stratified import two_by_two_rate

ROUNDS = 1000
_FALLS_SHORT = 0.92
_OURS = "Corrected (used here)"


class Record(NamedTuple):
    """Coverage and the mean margin are over the rounds that gave an interval."""

    unanswered: float
    coverage: float | None = None
    margin: float | None = None


def intervals(world: World, rounds: simulation.Rounds) -> dict[str, Interval]:
    """What the calculator would show in each round, with NaN bounds where it gives none."""
    withheld = np.where(rounds.fp + rounds.fn < FEWEST_DISAGREEMENTS, np.nan, 0)
    textbook = {
        "Plain PPI": simulation.plain_ppi(rounds, CONFIDENCE),
        "Rogan–Gladen": simulation.rogan_gladen(rounds, CONFIDENCE),
    }
    return {
        _OURS: two_by_two_rate(*rounds, CONFIDENCE),
        "Humans alone": simulation.proportions(rounds.tp + rounds.fn, world.labels, CONFIDENCE),
        **{name: Interval(*(x + withheld for x in found)) for name, found in textbook.items()},
        "The judge, uncorrected": simulation.proportions(
            rounds.run_passes, world.run_size, CONFIDENCE
        ),
    }


def simulate(world: World) -> dict[str, Record]:
    def record(interval: Interval) -> Record:
        answered = ~np.isnan(interval.low)
        if not answered.any():
            return Record(1.0)
        low, high = interval.low[answered], interval.high[answered]
        held = (low <= world.pass_rate) & (world.pass_rate <= high)
        return Record(
            float(1 - answered.mean()), float(held.mean()), float((high - low).mean() / 2)
        )

    rounds = simulation.imagine(world.rates, world.labels, world.run_size, ROUNDS)
    return {name: record(interval) for name, interval in intervals(world, rounds).items()}


def describe(world: World) -> list[Block]:
    records = simulate(world)
    coverage = records[_OURS].coverage
    assert coverage is not None
    head = ("Method", "Holds the truth", "Mean margin (points)", "Gives no interval")
    lead = (
        f"At these numbers, the corrected {level(CONFIDENCE)} interval holds the true rate ",
        Strong(f"{percent(coverage)} of the time", "coverage"),
        ".",
    )
    return [
        Sentence(lead, "lead"),
        Sentence(
            f"The page imagined {ROUNDS:,} teams, each with its own {world.labels:,} labels "
            f"drawn at random and {world.run_size:,} more verdicts, and checked their answers "
            f"against the true {percent(world.pass_rate)}."
        ),
        Table("Each method's record", head, [_row(*pair) for pair in records.items()]),
        Sentence(
            "A good method holds the truth as often as promised, with a small margin, and always "
            "answers. The first two columns count only the intervals that were given. Plain PPI "
            "and Rogan–Gladen give none when they land outside 0 to 100%, or with fewer than "
            f"{FEWEST_DISAGREEMENTS} disagreements. Coverage near 95% is good to about a point.",
            "note",
        ),
    ]


def _row(name: str, record: Record) -> tuple[Text, ...]:
    if record.coverage is None or record.margin is None:
        return name, "never answers", "", percent(record.unanswered)
    held = percent(record.coverage) + ", falls short" * (record.coverage < _FALLS_SHORT)
    cells = name, held, f"±{PERCENT.bare(record.margin)}", percent(record.unanswered)
    return tuple(map(Strong, cells)) if name == _OURS else cells
