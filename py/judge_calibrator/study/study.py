"""One criterion's items, how their labels were drawn, and whether those can be trusted."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from judge_calibrator.data.model import Items
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.stats.arrays import Codes, Flags
from judge_calibrator.stats.binomial import Interval
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.fit import Fit
from judge_calibrator.stats.outcome import Outcome
from judge_calibrator.study.annotations import Annotations, Measure, passes_of
from judge_calibrator.study.audit import Audit, audit
from judge_calibrator.study.draw import Draw
from judge_calibrator.study.learning import Learning, Lent
from judge_calibrator.study.sampling import NO_LABELS, Sampling, Scope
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
    learning: Learning | Lent | None = None

    @property
    def items(self) -> Items:
        """Without challenge items, and without the labels of development items."""
        return self.draw.items

    @property
    def confidence(self) -> float:
        return self.settings.confidence

    @property
    def is_of_run(self) -> bool:
        """Whether the true rate is that of these items alone."""
        return self.settings.target == "this-run"

    @property
    def has_holdout(self) -> bool:
        """Whether the labels that count are kept apart from those that the judge is tuned on."""
        return bool(self.splits and self.splits.has_sides)

    @property
    def is_holdout_open(self) -> bool:
        return self.has_holdout and bool(self.settings.options.get("open_holdout"))

    @cached_property
    def development(self) -> "Study | None":
        """The labelled development items, which stand for nothing but themselves."""
        splits = self.splits
        return self._only(splits.tuning_labels) if splits and self.has_holdout else None

    @property
    def to_read(self) -> "Study":
        """The items whose errors may be listed. Figures for the run never come from it."""
        return self.both_sides if self.is_holdout_open else self.development or self

    @cached_property
    def both_sides(self) -> "Study":
        """Every labelled item of a split."""
        assert self.splits
        return self._only(self.splits.run.labelled)

    def _only(self, chosen: Flags) -> "Study":
        assert self.splits
        draw = Draw(self.splits.run.take(chosen), Sampling.HAND_PICKED)
        return Study(self.settings, draw, audit(draw, False, draw.items.question))

    @cached_property
    def annotations(self) -> Annotations:
        return Annotations(self.items)

    @cached_property
    def design(self) -> Design:
        """For agreement. Under another judge's strata, no cell may rule out a verdict."""
        is_own = self.draw.frozen_verdicts is None
        return self._drawn if is_own else replace(self._drawn, verdicts=1)

    @property
    def can_learn(self) -> bool:
        return not (self.audit.refusal or self.draw.method.is_case_control)

    def measured(self, measure: Measure) -> Outcome:
        """With the predictor's guess at each item, where it has one."""
        guess = self.learning.predicted(measure) if self.learning and self.can_learn else None
        return measure(self.items)._replace(predicted=guess)

    @cached_property
    def passes(self) -> Outcome:
        return self.measured(passes_of)

    @cached_property
    def verdict_strata(self) -> Design:
        """The draw's strata. Where those are another's verdicts, this judge's only cut them."""
        passed = self.items.judge.passed
        if self.draw.frozen_verdicts is None or passed is None:
            return self._drawn
        return self._drawn.crossed_with(passed == 1)

    @cached_property
    def post_strata(self) -> Design:
        """The design behind the headline."""
        return self.strata_for(self.passes) if self.items.passing else self._drawn

    def strata_for(self, outcome: Outcome, verdicts: Codes | None = None) -> Design:
        draw, by_system = self.draw, not self.pools_systems(outcome)
        design = self.verdict_strata
        if verdicts is not None or not by_system:
            design = draw.design_on(
                draw.verdicts if verdicts is None else verdicts, None, by_system
            )
        are_noise = draw.is_by_doubt and outcome.predicted is not None
        return replace(design, joins_groups=True) if are_noise else design

    def pools_systems(self, outcome: Outcome) -> bool:
        """Evenly labelled systems are left to the predictor, if it is in use or they are thin."""
        draw, system = self.draw, self.items.system
        if not (system and isinstance(self.learning, Learning) and self.learning.applies):
            return False
        are_even = draw.method.is_uniform or (self.settings.drawn_here and not draw.shares)
        return are_even and (draw.has_thin_systems or outcome.predicted is not None)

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


def holdout_opened(studies: Iterable[Study]) -> bool | None:
    """None without a split."""
    return next((one.is_holdout_open for one in studies if one.has_holdout), None)
