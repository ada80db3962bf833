"""The quantities whose true value the labels can give, and their estimate from any study.

Whatever is declared here works overall, by system, by slice, in a gap and in the gate.
"""

from collections.abc import Callable

from judge_calibrator.data.model import Groups
from judge_calibrator.figures import Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.rate import refusals
from judge_calibrator.stats.arrays import Codes
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.fit import Fit, by
from judge_calibrator.stats.mean import mean
from judge_calibrator.stats.outcome import Outcome
from judge_calibrator.study.refusals import NO_PASS_RULE
from judge_calibrator.study.sampling import NO_LABELS
from judge_calibrator.study.study import Study


@frozen
class Estimand:
    """The mean of an outcome over the system's output."""

    outcome: Callable[[Study], Outcome | Refusal]
    strata: Callable[[Study], Codes | None] = lambda study: None
    """In place of the verdicts: classes that predict it better, where the draw allows that."""

    def fit(self, study: Study) -> Fit | Refusal:
        if isinstance(outcome := self.outcome(study), Refusal):
            return outcome
        return _fit(study, study.strata_for(outcome, self.strata(study)), outcome)

    def by(self, study: Study, groups: Groups) -> dict[str, Fit | Refusal]:
        """Within each slice that has items."""
        outcome, verdicts = self.outcome(study), self.strata(study)
        design = (
            study.design if isinstance(outcome, Refusal) else study.strata_for(outcome, verdicts)
        )
        found = by(design, groups.codes, len(groups.names), lambda part: _fit(study, part, outcome))
        return {groups.names[code]: fit for code, fit in found.items()}


def _fit(study: Study, design: Design, outcome: Outcome | Refusal) -> Fit | Refusal:
    if isinstance(outcome, Refusal):
        return outcome
    if study.audit.refusal:
        return study.audit.refusal
    if study.draw.method.is_case_control:
        return refusals.BY_LABEL_ONLY_PLAIN
    if not design.labelled.any():
        return NO_LABELS
    return mean(design, outcome, study.is_of_run) or refusals.ALL_UNSURE


def why_no_passing(study: Study) -> Refusal:
    return (study.items.pass_rule or NO_PASS_RULE) if study.items.labels else NO_LABELS


def _passes(study: Study) -> Outcome | Refusal:
    items = study.items
    if items.question:
        return items.question
    if items.size and items.judges and not items.labels and not (items.judge.level >= 0).any():
        return refusals.no_verdicts_in(next(iter(items.judges)))
    return study.passes if items.passing else why_no_passing(study)


PASS_RATE = Estimand(_passes)
