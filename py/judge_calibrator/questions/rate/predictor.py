"""What the predictor did for a pass rate."""

from collections.abc import Sequence

from judge_calibrator.frozen import frozen
from judge_calibrator.stats.mean import mean
from judge_calibrator.study.annotations import passes_of
from judge_calibrator.study.learning import Learning
from judge_calibrator.study.study import Study


@frozen
class Learned:
    """How far the labels were predicted from more than the judge's verdict."""

    used: bool
    """False where the verdict alone did as well, on labels that the predictor had not seen."""
    sources: Sequence[str]
    """What added most to the verdict, in words."""
    labels_saved: int
    """About how many more labels the verdict alone would take for the same precision."""
    earlier_labels: int | None
    """With `earlier`: how many of its labels the predictor was given."""
    earlier_left_out: int | None
    """And how many it was not, as they match the items that are labelled here."""
    left_out: Sequence[str]
    """What it was not given, as that differs between the labelled items and the rest."""


def analyse(study: Study) -> Learned | None:
    """None where nothing was tried."""
    learning = study.learning
    if not (isinstance(learning, Learning) and learning.applies):
        return None
    if not (study.can_learn and study.items.passing):
        return None
    found, predictor = learning.prediction(passes_of), learning.predictor
    earlier = predictor.earlier.labels if predictor.earlier else None
    return Learned(
        bool(found),
        found.sources if found else (),
        _labels_saved(study) if found else 0,
        earlier,
        learning.earlier.labels - (earlier or 0) if learning.earlier else None,
        predictor.left_out(passes_of),
    )


def _labels_saved(study: Study) -> int:
    """From the labels' part of each width, which no run's luck dilutes."""
    outcomes = study.annotations.passes, study.passes
    fits = [mean(study.post_strata, outcome, of_run=True) for outcome in outcomes]
    plain, ours = (fit.settled_width(study.confidence) if fit else 1.0 for fit in fits)
    labels, size = study.items.labels, study.items.size
    return round(1 / (1 / size + (1 / labels - 1 / size) * (ours / plain) ** 2)) - labels
