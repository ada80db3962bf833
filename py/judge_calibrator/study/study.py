"""One criterion's items, how their labels were drawn, and whether those can be trusted."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from judge_calibrator.data.model import Items
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.stats.binomial import Interval
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.fit import Fit
from judge_calibrator.stats.post_strata import cut_by_grade
from judge_calibrator.study.annotations import Annotations
from judge_calibrator.study.audit import Audit
from judge_calibrator.study.draw import Draw
from judge_calibrator.study.sampling import NO_LABELS, Scope
from judge_calibrator.study.settings import Settings

if TYPE_CHECKING:
    from judge_calibrator.study.splits import Splits


@frozen
class Study:
    """Made by `whole_file.studies_of`, by `counted.study_of`, or from another in `parts`."""

    settings: Settings
    draw: Draw
    audit: Audit
    splits: "Splits | None" = None

    @property
    def items(self) -> Items:
        """Without challenge items, and without the labels of development items."""
        return self.draw.items

    @property
    def confidence(self) -> float:
        return self.settings.confidence

    @cached_property
    def annotations(self) -> Annotations:
        return Annotations(self.items)

    @cached_property
    def design(self) -> Design:
        """For agreement. Under another judge's strata, no cell may rule out a verdict."""
        is_own = self.draw.frozen_verdicts is None
        return self._drawn if is_own else replace(self._drawn, verdicts=1)

    @cached_property
    def post_strata(self) -> Design:
        """The design behind the headline."""
        return self.post_stratify(self._drawn)

    def post_stratify(self, design: Design) -> Design:
        """Any design over these items, cut finer by the judges' grades and further verdicts."""
        grades = None if self.audit.refusal else self.draw.grades
        return design if grades is None else cut_by_grade(design, grades)

    def figure(self, fit: Fit | Refusal | None, otherwise: Refusal = NO_LABELS) -> Figure:
        """With its interval at the study's level."""
        if not isinstance(fit, Fit):
            return fit or otherwise
        return estimate_of(fit.interval(self.confidence))

    @cached_property
    def _drawn(self) -> Design:
        design = self.draw.design
        return replace(design, reweighted=True) if self.audit.scope is Scope.REWEIGHTED else design


def estimate_of(interval: Interval) -> Estimate:
    return Estimate(float(interval.value), float(interval.low), float(interval.high))
