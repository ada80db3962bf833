"""The questions that a plan's keywords state, each held against the rates or gaps it is about."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from judge_calibrator.figures import Estimate, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.plan import decisions, from_rows, refusals
from judge_calibrator.questions.plan.decisions import Asked, Decision
from judge_calibrator.questions.plan.labels import Goal, Labels
from judge_calibrator.questions.plan.start import Basis, Start
from judge_calibrator.questions.rate.calibration import Calibration
from judge_calibrator.stats.binomial import Interval
from judge_calibrator.stats.chance import GapModel, Outlook, fewest
from judge_calibrator.stats.gaps import pair_confidence
from judge_calibrator.stats.looks import level_at
from judge_calibrator.stats.planning import POWER


@frozen
class Questions:
    basis: Basis
    goal: Goal
    min_pass_rate: float | None
    max_regression: float | None

    def decisions(self, gap_labels: Labels | None) -> Iterator[Decision]:
        """In the gate's order. `gap_labels` is for a plan without systems to compare."""
        start, goal, systems = self.basis.start, self.goal, self._systems
        others = [name for name in systems if name != self.basis.baseline] * (
            self.basis.baseline in systems
        )
        if self.min_pass_rate is not None:
            for name in (None, *others):
                yield self._of_rate(Asked("min_pass_rate", self.min_pass_rate, name))
        if self.max_regression is not None:
            for name in others:
                yield self._of_gap(
                    Asked("max_regression", self.max_regression, name, self.basis.baseline)
                )
            if not others:
                yield self._of_record(
                    Asked("max_regression", self.max_regression, None, self.basis.baseline)
                )
        if goal.min_change is not None and systems:
            for name, reference in self._pairs:
                yield self._of_gap(Asked("min_change", goal.min_change, name, reference))
        elif goal.min_change is not None and gap_labels:
            yield decisions.of_two_runs(
                Asked("min_change", goal.min_change), start, goal, gap_labels
            )

    def gap_labels(self, change: float) -> Labels:
        """For each system, on average: what shows a true gap of this size, in the hardest pair."""
        start, needed = self.basis.start, 0
        for pair in self._pairs:
            if isinstance(model := self._model(*pair), Refusal):
                return model

            def power(total: int, model: GapModel = model) -> float:
                level = self._gap_level(self.basis.settings.look + bool(start.labelled), total)
                return model.outlook(decisions.share_drawn(start, total), level, change).above(0)

            first = max(start.labelled, 1)
            if not (total := fewest(lambda n: power(n) >= POWER, first, start.items)):
                of_run = not start.effects.run
                return refusals.too_close(start.items, power(start.items), self.goal.unsure, of_run)
            needed = max(needed, total)
        return -(-needed // len(self._systems))

    @property
    def _systems(self) -> Mapping[str, Calibration]:
        return self.basis.ranking.results if self.basis.ranking else {}

    @cached_property
    def _starts(self) -> dict[str, Start]:
        return {
            name: from_rows.from_verdicts(one.study, self.basis.guesses)
            if self.basis.guesses
            else from_rows.from_labels(one)
            for name, one in self._systems.items()
        }

    @property
    def _pairs(self) -> list[tuple[str, str]]:
        """Each system against the baseline, or else against the one that leads."""
        assert self.basis.ranking
        rates = {
            n: one.value if isinstance(one, Estimate) else 0
            for n, one in self.basis.ranking.rates.items()
        }
        reference = (
            self.basis.baseline
            if self.basis.baseline in rates
            else max(rates, key=rates.__getitem__)
        )
        return [(name, str(reference)) for name in rates if name != reference]

    def _of_rate(self, asked: Asked, baseline: Estimate | None = None) -> Decision:
        own = self.basis.start if asked.system is None else self._starts[asked.system]
        result = self.basis.result if asked.system is None else self._systems[asked.system]
        if own.refusal:
            return asked.refused(own.refusal)
        now = None
        if own.labelled and result and not isinstance(result.fit, Refusal):
            level = level_at(self.goal.confidence, self.basis.settings.look, own.labelled)
            now = Outlook.certain(result.fit.interval(level))
        return decisions.of_rate(
            asked, own, now, self.basis.start, self.goal, self.basis.settings.look, baseline
        )

    def _of_record(self, asked: Asked) -> Decision:
        if self.basis.recorded is None:
            return asked.refused(refusals.no_baseline([*self._systems]))
        if isinstance(self.basis.recorded, Refusal):
            return asked.refused(self.basis.recorded)
        return self._of_rate(asked, self.basis.recorded)

    def _of_gap(self, asked: Asked) -> Decision:
        pair = str(asked.system), str(asked.baseline)
        if isinstance(model := self._model(*pair), Refusal):
            return asked.refused(model)
        supposed = asked.bar if self.basis.guesses and asked.rule == "min_change" else None

        def ahead(total: int, look: int) -> Outlook:
            share = decisions.share_drawn(self.basis.start, total)
            return model.outlook(share, self._gap_level(look, total), supposed)

        gap = None if self.basis.guesses else self._gap(*pair)
        now = Outlook.certain(gap) if isinstance(gap, Interval) else None
        return decisions.decide(
            asked, ahead, now, self.basis.start, self.goal, self.basis.settings.look
        )

    def _model(self, *pair: str) -> GapModel | Refusal:
        studies = [self._systems[name].study for name in pair]
        starts = [self._starts[name] for name in pair]
        if self.basis.guesses:
            return from_rows.gap_from_verdicts(studies, starts, self.goal.unsure)
        if isinstance(gap := self._gap(*pair), Refusal):
            return gap
        level = self._gap_level(self.basis.settings.look, self.basis.start.labelled)
        why = starts[0].refusal or starts[1].refusal
        return why or from_rows.gap_from_labels(studies, starts, gap, level)

    def _gap(self, *pair: str) -> Interval | Refusal:
        """The report's, of the first less the second."""
        assert self.basis.ranking
        gap = next(one for one in self.basis.ranking.gaps if {one.a, one.b} == {*pair})
        if isinstance(gap, Refusal):
            return Refusal(gap.refused, gap.reason)
        if gap.a == pair[0]:
            return Interval(gap.value, gap.low, gap.high)
        return Interval(-gap.value, -gap.high, -gap.low)

    def _gap_level(self, look: int, labels: int) -> float:
        return level_at(pair_confidence(self.goal.confidence, len(self._systems)), look, labels)
