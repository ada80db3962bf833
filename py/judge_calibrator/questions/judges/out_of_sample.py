"""Split-half validation: the correction tried on labels that it has not seen."""

import numpy as np

from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.stats.arrays import Floats
from judge_calibrator.stats.split_half import SPLITS, SplitHalf
from judge_calibrator.study.learning import MOST_UNFOLDED
from judge_calibrator.study.parts import can_unfold
from judge_calibrator.study.study import Study

_FEWEST_UNITS = 20
_ALIKE = "Alike in every split."
_NEVER = Refusal("always_refused", "It gives no rate in any split.")
_WEIGHTED = Refusal("weighted_draw", "Its formula does not allow for labels drawn within groups.")
_GROUPED = Refusal(
    "grouped_rows",
    f"Over {MOST_UNFOLDED:,} labels are in grouped rows, too many to split one by one.",
)


@frozen
class MethodError:
    """Over the splits in which the method gives a rate."""

    typical_error: Figure
    """The mean absolute error."""
    miss: Figure
    """Its rate less the humans': the mean, and the bounds that hold most of the splits."""
    refused_share: float
    """The share of splits in which it gives no rate."""


@frozen
class Validation:
    splits: int
    """How many times the labels were split in two."""
    judge_rate: MethodError
    """Of the judge, uncorrected."""
    pass_rate: MethodError
    """Of the estimate that is post-stratified on this judge's verdicts."""
    rogan_gladen: MethodError
    """Of Rogan and Gladen's correction."""


Validations = dict[str, Validation]
"""By judge."""


def applies(study: Study) -> bool:
    if not study.items.judges or study.items.passing is None:
        return False
    return study.audit.scope.is_the_run and study.design.labelled_clusters >= _FEWEST_UNITS


def analyse(study: Study, singles: dict[str, Study]) -> Validations:
    assert study.items.passing
    if not can_unfold(study):
        refused = MethodError(_GROUPED, _GROUPED, 1.0)
        return dict.fromkeys(singles, Validation(0, refused, refused, refused))
    split_half, found = SplitHalf(study.design, study.items.passing[0]), {}
    for name, own in singles.items():
        if own.items.passing:
            errors = split_half.errors(own.verdict_strata, own.items.passing[1])
            raw, corrected, textbook = (_summarise(one, study.confidence) for one in errors)
            if study.design.reweighted:
                textbook = MethodError(_WEIGHTED, _WEIGHTED, 1.0)
            found[name] = Validation(SPLITS, raw, corrected, textbook)
    return found


def _summarise(errors: Floats, confidence: float) -> MethodError:
    if not len(errors):
        return MethodError(_NEVER, _NEVER, 1.0)
    # Rounded, so that the order of a sum leaves no trace on any platform.
    ordered, tail = np.sort(errors).round(10), int(len(errors) * (1 - confidence) / 2 + 1e-9)
    mean, size = (round(float(x.mean()), 10) for x in (errors, np.abs(errors)))
    low, high = min(mean, float(ordered[tail])), max(mean, float(ordered[-1 - tail]))
    miss = Estimate(mean, low, high) if low < high else Estimate(mean, note=_ALIKE)
    return MethodError(Estimate(size), miss, (SPLITS - len(errors)) / SPLITS)
