"""Judges side by side on the same items, with their majority as one more row."""

from collections.abc import Sequence
from dataclasses import field

from judge_calibrator.figures import PROSE_ONLY, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.agreement.judge_agreement import Agreement
from judge_calibrator.questions.judges import lineup
from judge_calibrator.questions.judges.judge_pairs import JudgePair
from judge_calibrator.questions.rate.calibration import Calibration
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.study import Study


@frozen
class Judge:
    pass_rate: Figure
    """The true rate, corrected through this judge's verdicts."""
    agreement: Agreement
    """With the humans."""
    items: int
    """Those with both its verdict and a settled label."""
    unscored: int
    """Those with a settled label but no verdict."""
    counts: Counts = field(metadata=PROSE_ONLY, repr=False)
    """Its two-by-two table."""
    wins: int = field(metadata=PROSE_ONLY, repr=False)
    """How many other judges it clearly beats."""
    losses: int = field(metadata=PROSE_ONLY, repr=False)
    """How many clearly beat it."""
    refusal: Refusal | None = field(metadata=PROSE_ONLY, repr=False)
    """Why the labels cannot stand for the run, going by this judge's verdicts."""


Judges = dict[str, Judge]
"""By name. The last is the majority."""


def analyse(study: Study, singles: dict[str, Study], pairs: Sequence[JudgePair]) -> Judges:
    everyone = singles | lineup.panel(study)
    return {name: _measure(name, own, pairs) for name, own in everyone.items()}


def _measure(name: str, study: Study, pairs: Sequence[JudgePair]) -> Judge:
    winners = [pair.better for pair in pairs if pair.better and name in (pair.a, pair.b)]
    items = study.items.tally(judge_agreement.compared(study))
    return Judge(
        Calibration(study).pass_rate,
        judge_agreement.measure(study),
        items,
        study.items.tally(study.annotations.has_label) - items,
        study.annotations.shared_counts,
        winners.count(name),
        len(winners) - winners.count(name),
        study.audit.refusal,
    )
