"""What a plan starts from: counts or guesses here, and a study of rows in `from_rows`."""

from collections.abc import Sequence
from dataclasses import field
from typing import TYPE_CHECKING

from judge_calibrator.figures import Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.plan import refusals
from judge_calibrator.questions.rate.headline import percent_or_count
from judge_calibrator.stats.planning import (
    INDEPENDENT,
    Effects,
    PostStrata,
    PostStratum,
    guessed_strata,
    outcome_shares,
)
from judge_calibrator.study import sampling
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.sampling import Sampling
from judge_calibrator.study.settings import Settings

if TYPE_CHECKING:
    from judge_calibrator.questions.rate.calibration import Calibration
    from judge_calibrator.questions.systems.ranking import Ranking

Guesses = tuple[float, float, float]
"""The pass rate, sensitivity and specificity."""


@frozen
class Start:
    items: int
    labelled: int
    strata: PostStrata
    outcomes: tuple[float, ...]
    """In proportion to the run's tp, fp, fn and tn."""
    refusal: Refusal | None = None
    """Why the labels so far cannot be built on, if they cannot."""
    effects: Effects = INDEPENDENT
    unsure: float = 0.0
    """The share of the labels so far that are unsettled."""
    margin: float | None = None
    """What the report gives now, where the strata only come close to that."""
    is_independent: bool = True
    """Whether the items share no clusters, and weigh alike."""
    is_plain: bool = True
    """Whether, besides, the judge's passes and fails are the only strata."""


@frozen
class Basis:
    """A start, with what a stated question is held against."""

    start: Start
    settings: Settings = field(default_factory=Settings)
    result: "Calibration | None" = None
    ranking: "Ranking | None" = None
    guesses: Guesses | None = None
    baseline: str | None = None
    """One of the ranking's systems, or the path of a record."""
    recorded: Figure | None = None
    """That record's pass rate."""
    notes: Sequence[str] = ()
    """Which columns were taken from the headings, if any."""


def from_guesses(items: int, guesses: Guesses, of_run: bool) -> Start:
    strata, effects = guessed_strata(items, *guesses), Effects(run=float(not of_run))
    return Start(items, 0, strata, outcome_shares(*guesses), effects=effects)


def from_counts(counts: Counts, method: Sampling, confirm: Sequence[str], of_run: bool) -> Start:
    asked = percent_or_count(counts, counts, method, confirm)
    refusal = asked or sampling.gate_counts(counts, method)
    strata = (
        PostStratum.from_labels(counts.tp, counts.fp, counts.run_passes),
        PostStratum.from_labels(counts.fn, counts.tn, counts.run_fails),
    )
    weights = [1.0 if method.is_uniform else one.size / max(one.labelled, 1) for one in strata]
    return Start(
        counts.labels + counts.run_size,
        counts.labels,
        strata,
        tuple(count * weights[cell // 2] for cell, count in enumerate(counts.cells)),
        refusal or (refusals.BY_LABEL if method.is_case_control else None),
        Effects(run=float(not of_run)),
    )
