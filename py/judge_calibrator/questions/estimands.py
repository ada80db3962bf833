"""The quantities whose true value the labels can give, and their estimate from any study.

Whatever is declared here works overall, by system, by slice, in a gap and in the gate.
"""

from collections.abc import Callable

from judge_calibrator.data.model import Groups
from judge_calibrator.figures import Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.rate import refusals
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
    strata: Callable[[Study], Design] | None = None
    """Post-strata that predict it better than those of the draw, which they must not replace."""

    def fit(self, study: Study) -> Fit | Refusal:
        design = study.post_stratify(self.strata(study)) if self.strata else study.post_strata
        return _fit(study, design, self.outcome(study))

    def by(self, study: Study, groups: Groups) -> dict[str, Fit | Refusal]:
        """Within each slice that has items."""
        design, outcome = self.strata(study) if self.strata else study.design, self.outcome(study)

        def within(part: Design) -> Fit | Refusal:
            return _fit(study, study.post_stratify(part), outcome)

        found = by(design, groups.codes, len(groups.names), within)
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
    return study.annotations.passes if items.passing else why_no_passing(study)


PASS_RATE = Estimand(_passes)
