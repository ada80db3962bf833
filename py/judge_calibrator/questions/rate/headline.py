"""The two rates of the opening sentence. From counts they need no NumPy, and so can come first."""

from collections.abc import Sequence
from typing import NamedTuple

from judge_calibrator.figures import Estimate, Figure, Question, Refusal
from judge_calibrator.options import PERCENT_OR_COUNT
from judge_calibrator.questions.rate import comparison, refusals
from judge_calibrator.stats.binomial import same_rate_p_value
from judge_calibrator.stats.corrections import by_label_rate
from judge_calibrator.stats.stratified import two_by_two_rate
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.sampling import NO_VERDICTS, REFUSE_BELOW, Sampling, Scope, gate_counts
from judge_calibrator.study.settings import Settings

_RARE = 0.1


class Counted(NamedTuple):
    """One system as the calculator is given it."""

    counts: Counts
    settings: Settings
    about_run: Question | None


class Headline(NamedTuple):
    judge_rate: Figure
    pass_rate: Figure
    counts: Counts
    scope: Scope
    confidence: float
    only_items: int = 0
    """How many items the rate is of, where it is of those alone."""


def of_counts(given: Counted) -> Headline:
    """What the six rows of these counts reduce to: two strata, whose counts are already known."""
    counts, settings, about_run = given
    method, level = settings.sampling, settings.confidence
    refusal = about_run or gate_counts(counts, method)
    passes, size = counts.run[::-1] if counts.run_size else (counts.labelled_passes, counts.labels)
    return Headline(
        about_run or comparison.proportion(passes, size, level, NO_VERDICTS),
        refusal or _corrected(counts, method, level),
        counts,
        Scope.of(method, refusal),
        level,
    )


def _corrected(counts: Counts, method: Sampling, level: float) -> Figure:
    if not method.is_case_control:
        return Estimate(*two_by_two_rate(*counts.cells, *counts.run, level))
    why = case_control_obstacle(counts)
    return why or Estimate(*by_label_rate(*counts.cells, *counts.run, level))


def case_control_obstacle(counts: Counts) -> Refusal | None:
    why = comparison.rogan_gladen_obstacle(counts)
    return why and refusals.by_label_fails(why)


def percent_or_count(
    counts: Counts, labelled: Counts, method: Sampling, confirm: Sequence[str], suffix: str = ""
) -> Question | None:
    """Whether a run's passes are a percentage that was given without its sign.

    `labelled` has the labels that show how often this judge passes.
    """
    size, passes = counts.run
    if PERCENT_OR_COUNT + suffix in confirm or not (labelled.labels and 0 < passes <= 100 < size):
        return None
    seen, as_count = labelled.labelled_passes / labelled.labels, passes / size
    likelier = 2 * abs(passes / 100 - seen) < abs(as_count - seen)
    if not method.is_uniform:
        # Labels chosen otherwise may well differ from the run, so it takes an extreme rate too.
        likelier = as_count < _RARE and (likelier or passes >= 50)
    if not likelier:
        return None
    if same_rate_p_value(labelled.labelled_passes, labelled.labels, passes, size) >= REFUSE_BELOW:
        return None
    return refusals.percent_or_count(PERCENT_OR_COUNT + suffix, suffix, counts, seen, confirm)
