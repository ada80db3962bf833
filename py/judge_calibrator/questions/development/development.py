"""The two sides of a split: agreement on the development items, and the holdout's standing."""

from typing import Literal

from judge_calibrator.frozen import frozen
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.agreement.judge_agreement import Agreement
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.study import Study


@frozen
class Development:
    split: Literal["column", "made", "examples"]
    """Whether a "column" gives the split, it was "made", or it follows from earlier "examples"."""
    labels: int
    """How many development items have a label."""
    counts: Counts | None
    """Of those, given a notion of passing."""
    agreement: Agreement | None
    """On those. It describes the set that the judge is tuned on, and not the run."""
    holdout_labels: int
    """How many labels the report's other figures rest on."""
    holdout_opened: bool
    """Whether the errors among those have been open to reading."""


def analyse(study: Study) -> Development:
    own = study.development
    assert own
    assert study.splits
    return Development(
        study.splits.source,
        own.items.labels,
        own.annotations.counts if own.items.passing else None,
        judge_agreement.measure(own) if judge_agreement.compared(own).any() else None,
        study.items.labels,
        study.is_holdout_open,
    )
