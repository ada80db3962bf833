"""The two rates of the opening sentence. From counts they need no NumPy, and so can come first."""

from typing import NamedTuple

from judge_calibrator.figures import Estimate, Figure, Question, Refusal
from judge_calibrator.questions.rate import comparison, refusals
from judge_calibrator.stats.corrections import by_label_rate
from judge_calibrator.stats.stratified import two_by_two_rate
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.sampling import NO_VERDICTS, Sampling, Scope, gate_counts


class Counted(NamedTuple):
    """One system as the calculator is given it."""

    counts: Counts
    method: Sampling
    confidence: float
    about_run: Question | None


class Headline(NamedTuple):
    judge_rate: Figure
    pass_rate: Figure
    counts: Counts
    scope: Scope
    confidence: float


def of_counts(given: Counted) -> Headline:
    """What the six rows of these counts reduce to: two strata, whose counts are already known."""
    counts, method, level, about_run = given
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
