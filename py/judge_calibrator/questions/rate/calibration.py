"""The corrected pass rate and everything that stands beside it, from counts or from rows."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from judge_calibrator.figures import Estimate, Figure, Refusal, to_plain
from judge_calibrator.questions import estimands
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.agreement.judge_agreement import Agreement
from judge_calibrator.questions.rate import comparison, predictor, refusals
from judge_calibrator.questions.rate.headline import Headline, case_control_obstacle
from judge_calibrator.questions.rate.predictor import Learned
from judge_calibrator.stats.arrays import Flags
from judge_calibrator.stats.binomial import wilson_trials
from judge_calibrator.stats.corrections import by_label_rate
from judge_calibrator.stats.fit import Fit
from judge_calibrator.stats.mean import mean
from judge_calibrator.stats.outcome import Outcome
from judge_calibrator.stats.shares import proportion
from judge_calibrator.stats.stratified import two_by_two_rate
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.refusals import NO_PASS_RULE
from judge_calibrator.study.sampling import NO_VERDICTS, DrawCheck, Scope
from judge_calibrator.study.study import Study

RATES = ("pass_rate", "judge_rate", "human_only", "plain_ppi", "rogan_gladen")
_IN_JSON = (
    *("sampling", "confidence", "target", "counts", *RATES),
    *("equivalent_labels", "agreement", "agreement_scope", "draw_check", "predictor"),
)


class Calibration:
    """Each figure is an `Estimate` or a `Refusal`, and is computed when first asked for."""

    def __init__(self, study: Study) -> None:
        self._study = study

    @property
    def study(self) -> Study:
        return self._study

    @property
    def sampling(self) -> str | None:
        """How the labelled items were chosen, if that was given."""
        return self.study.draw.stated.value or None

    @property
    def confidence(self) -> float:
        """The level of every interval."""
        return self.study.confidence

    @property
    def target(self) -> str:
        """What the true rates are of: "system" for its output in general, or "this-run"."""
        return self.study.settings.target

    @property
    def counts(self) -> Counts:
        """The judge against the settled labels, and the rest of the run."""
        return self.study.annotations.counts

    @cached_property
    def pass_rate(self) -> Figure:
        """The share of the system's output that humans would pass."""
        return self.study.figure(self.fit)

    @cached_property
    def judge_rate(self) -> Figure:
        """The share of the run that the judge passes, uncorrected."""
        study, items = self.study, self.study.items
        if self._question:
            return self._question
        if (passed := items.judge.passed) is None:
            return (items.pass_rule or NO_PASS_RULE) if items.judges else NO_VERDICTS
        if study.draw.shares:
            # It stands beside a headline that is weighted by the shares.
            found = mean(study.draw.census.subset(self._judged), Outcome.of_passes(passed))
        else:
            found = proportion(study.design.subset(self._judged), passed == 1)
        return study.figure(found, NO_VERDICTS)

    @cached_property
    def human_only(self) -> Figure:
        """The pass rate of the labelled items alone, with Wilson's interval."""
        study, items = self.study, self.study.items
        if why := self._no_comparison() or self._not_uniform():
            return why
        passes, design = study.annotations.passes, study.design.subset(items.labelled)
        if study.annotations.on_passing:
            alike = study.draw.unstratified.subset(items.labelled)
            return study.figure(mean(alike, passes), refusals.ALL_UNSURE)
        least, most = (proportion(design, end > 0) for end in (passes.least, passes.most))
        return study.figure(least and most and Fit.between(least, most))

    @cached_property
    def plain_ppi(self) -> Figure:
        """Prediction-powered inference by the textbook formula, for comparison."""
        found = self._not_uniform() or comparison.plain_ppi(self.counts, self.confidence)
        return self._no_comparison() or self._qualified(found)

    @cached_property
    def rogan_gladen(self) -> Figure:
        """The judge's rate corrected by its error rates, by the textbook formula."""
        why = None if self.study.draw.method.lends_recalls else self._not_uniform()
        found = why or comparison.rogan_gladen(self.counts, self.confidence)
        return self._no_comparison() or self._qualified(found)

    @cached_property
    def equivalent_labels(self) -> Figure:
        """How many random labels would be as precise as `pass_rate`, with no judge at all."""
        if isinstance(self.pass_rate, Refusal):
            return self.pass_rate
        if not self.pass_rate.margin:
            return Estimate(self.study.items.size)
        needed = max(1, round(self._trials(self.pass_rate)))
        if isinstance(self.human_only, Estimate):
            # Labels like these: clusters and doubts make each worth less.
            labels = self.study.items.labels_given
            needed = round(needed * labels / max(self._trials(self.human_only), 1))
        if self.study.is_of_run:
            needed = round(1 / (1 / max(1, needed) + 1 / self.study.items.size))
        return Estimate(max(1, needed))

    @cached_property
    def agreement(self) -> Agreement:
        """The judge against the humans."""
        why = self.study.items.question or self.study.audit.leak
        return Agreement.refused(why) if why else judge_agreement.measure(self.study)

    @property
    def agreement_scope(self) -> Scope:
        """What `agreement` describes: "run", "reweighted", "recalls-only" or "this-set"."""
        return self.study.audit.scope

    @property
    def draw_check(self) -> DrawCheck | None:
        """For a random draw: the judge's rate on the labelled items against that on the rest."""
        return self.study.audit.draw_check

    @cached_property
    def predictor(self) -> Learned | None:
        """What more than the verdict did for `pass_rate`. None where there was nothing to try."""
        return predictor.analyse(self.study) if isinstance(self.pass_rate, Estimate) else None

    def to_dict(self) -> dict[str, Any]:
        parts = {name: to_plain(getattr(self, name)) for name in _IN_JSON}
        return {name: part for name, part in parts.items() if part is not None}

    @cached_property
    def fit(self) -> Fit | Refusal:
        """The fit behind `pass_rate`."""
        found = estimands.PASS_RATE.fit(self.study)
        if found != refusals.BY_LABEL_ONLY_PLAIN or not self.is_plain:
            return found
        if why := case_control_obstacle(self.counts):
            return why
        interval = partial(by_label_rate, *self.counts.cells, *self.counts.run)
        rate = interval(self.confidence).value
        return Fit(rate, interval, spread=(rate * (1 - rate)) ** 0.5)

    @property
    def headline(self) -> Headline:
        study, rates = self.study, (self.judge_rate, self.pass_rate)
        counts, only = study.annotations.shared_counts, study.items.size * study.is_of_run
        return Headline(*rates, counts, self.agreement_scope, self.confidence, only)

    @property
    def is_plain(self) -> bool:
        """Whether six counts say all there is to say about the pass rate."""
        study = self.study
        is_whole = self.counts.labels + self.counts.run_size == study.items.size
        is_simple = study.items.cluster is None and study.draw.is_by_passes_alone
        is_counted = study.items.passing and is_whole and is_simple
        return bool(is_counted and study.passes.predicted is None)

    @property
    def judged(self) -> tuple[int, int]:
        """The passes and items behind `judge_rate`."""
        items = self.study.items
        if items.question or items.judge.passed is None:
            return 0, 0
        return items.tally(self._judged & (items.judge.passed == 1)), items.tally(self._judged)

    @property
    def doubled_margin(self) -> float | None:
        """The margin to expect from twice the labels, where the run has that many left."""
        counts = self.counts
        size, passes = counts.run
        if size:
            size, passes = size - counts.labels, passes - counts.labelled_passes
        if not (self.is_plain and 0 <= passes <= size) or self.study.draw.method.is_case_control:
            return None
        if self.study.is_of_run:
            return None
        tp, fp, fn, tn = (2.0 * cell for cell in counts.cells)
        return Estimate(*two_by_two_rate(tp, fp, fn, tn, size, passes, self.confidence)).margin

    @property
    def _question(self) -> Refusal | None:
        return self.study.items.question or self.study.audit.about_run

    @cached_property
    def _judged(self) -> Flags:
        """The run, or all scored items where labelling has taken enough from it to skew it."""
        draw, items = self.study.draw, self.study.items
        assert items.judge.passed is not None
        scored: Flags = items.judge.passed >= 0
        run = scored & ~items.labelled
        is_fair = items.labels <= (0.5 if draw.method.is_uniform else 0.1) * items.size
        return run if (draw.run_is_stated or is_fair) and run.any() and not draw.shares else scored

    def _no_comparison(self) -> Refusal | None:
        study = self.study
        no_passing = None if study.items.passing else estimands.why_no_passing(study)
        return self._question or study.audit.leak or no_passing

    def _not_uniform(self) -> Refusal | None:
        is_uniform = self.study.draw.method.is_uniform
        return self.study.audit.refusal or (None if is_uniform else refusals.NEEDS_UNIFORM)

    def _qualified(self, textbook: Figure) -> Figure:
        """The textbook formulas know only independent items with a verdict and a settled label."""
        study, counts = self.study, self.counts
        if counts.run_size and not (study.draw.has_run or study.audit.refusal):
            return refusals.HARDLY_A_RUN
        if isinstance(textbook, Refusal):
            return textbook
        if study.annotations.unsure or study.annotations.disputed:
            return refusals.UNSETTLED
        if study.design.cluster is not None:
            return Estimate(textbook.value, note=refusals.IGNORES_CLUSTERS)
        if counts.labels + counts.run_size < study.items.size:
            return replace(textbook, note=textbook.note or refusals.IGNORES_UNSCORED)
        return textbook

    def _trials(self, rate: Estimate) -> float:
        assert rate.margin
        return wilson_trials(rate.value, 2 * rate.margin, self.confidence)
