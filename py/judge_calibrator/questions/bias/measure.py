"""What "doing better" means for these labels, and where an interval lies."""

from collections.abc import Callable

import numpy as np

from judge_calibrator.data.model import Ratings
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.stats.arrays import Codes, Floats
from judge_calibrator.stats.effects import FEWEST, Sample
from judge_calibrator.study.study import Study

TOO_FEW = Refusal("too_few", f"This takes at least {FEWEST} items that can be compared.")
GROUPED = Refusal(
    "grouped_rows", "This takes each response's own length. Give each labelled item its own row."
)


@frozen
class Measure:
    of: Callable[[Ratings], Floats]
    """A value for each rating; NaN where there is none."""
    span: float = 1.0
    graded: bool = False
    sign: int = 1
    """−1 where a lower value is the better one."""

    @property
    def step(self) -> float:
        """A typical error."""
        return self.span / 4 if self.graded else 1.0

    def gap(self, found: Figure) -> Figure:
        return cut_to(found, -self.span, self.span)


def measure_of(study: Study) -> Measure | None:
    """None for classes in no order, with nothing that passes."""
    sides, scale = study.items.sides, study.items.classes.points
    if sides:
        return Measure(lambda said: wins(said.level, sides))
    if scale:
        sign = -1 if study.items.judge.lower_is_better else 1
        return Measure(_scores, scale[-1] - scale[0], True, sign)
    return Measure(_passes) if study.items.passing else None


def wins(level: Codes, sides: tuple[int, int]) -> Floats:
    """1 where A wins, 0 where B does, and a half for a tie."""
    return np.select([level < 0, level == sides[0], level == sides[1]], [np.nan, 1, 0], 0.5)


def _scores(said: Ratings) -> Floats:
    return np.full(len(said.level), np.nan) if said.score is None else said.score


def _passes(said: Ratings) -> Floats:
    assert said.passed is not None
    return np.where(said.passed < 0, np.nan, said.passed)


def compared(study: Study, scale: Measure) -> tuple[Sample, Floats, Floats]:
    """The items with both a label and a verdict, and the values of each."""
    labels, verdicts = scale.of(study.items.human), scale.of(study.items.judge)
    if disputes := study.items.disputes:
        said = np.stack([scale.of(rater) for rater in disputes.raters])
        means = np.nansum(said, axis=0) / np.count_nonzero(~np.isnan(said), axis=0)
        labels = np.where(study.items.labelled & (disputes.row >= 0), means[disputes.row], labels)
    sample = Sample.of(study.design, ~np.isnan(labels + verdicts))
    return sample, labels[sample.rows], verdicts[sample.rows]


def cut_to(found: Figure, low: float, high: float) -> Figure:
    """With its bounds kept to what is possible."""
    if not isinstance(found, Estimate) or found.low is None or found.high is None:
        return found
    value = found.value
    return Estimate(value, min(value, max(low, found.low)), max(value, min(high, found.high)))


def side(found: Figure, of: float = 0.0) -> int:
    """1 if the whole interval is above this value, −1 if it is below, else 0."""
    if not isinstance(found, Estimate) or found.low is None or found.high is None:
        return 0
    return (found.low > of) - (found.high < of)
