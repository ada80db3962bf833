"""One criterion's items, with what follows from how their labels were drawn."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import TypeVar, cast

import numpy as np

from judge_calibrator.data.model import MISSING, Groups, Items, Ratings
from judge_calibrator.data.spellings import fold, listing
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.stats.binomial import Floats, Interval, same_rate_p_value
from judge_calibrator.stats.design import Codes, Design, Flags
from judge_calibrator.stats.post_strata import Grades, Opinions, cut_by_grade, grades
from judge_calibrator.study import draw_checks, draw_question, sampling
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.draw_balance import Balance, Draw
from judge_calibrator.study.sampling import DrawCheck, Sampling, Scope
from judge_calibrator.study.settings import Settings
from judge_calibrator.study.splits import ONLY_SET_ASIDE, Splits

_Found = TypeVar("_Found")
_UNEVEN_RATIO = 1.1
_LEFTOVERS = 20
_MOST_GROUPS = 5_000

NO_PASS_RULE = Refusal("no_pass_rule", "Nothing says which of these labels count as a pass.")
OVERRIDES = Refusal(
    "overrides",
    "Some of these labels were given by overriding the judge. People override what looks wrong, "
    "with the verdict in view, so those items are no random sample of the run.",
)
NO_STRATA = Refusal(
    "no_strata", "The labels were drawn within groups, but no column is named as the stratum."
)
NOT_AS_DRAWN = Refusal(
    "not_as_drawn",
    "These labels were not drawn evenly within the groups given: going by the judges' scores and "
    "further verdicts, they differ from the rest by more than chance gives once in 10,000 draws.",
)
RUN_UNGROUPED = Refusal(
    "run_ungrouped",
    "Only the labelled items have a system or stratum, so they cannot be weighted to the run.",
)


def figure(interval: Interval | None, otherwise: Refusal) -> Figure:
    if interval is None:
        return otherwise
    return Estimate(float(interval.value), float(interval.low), float(interval.high))


@dataclass(frozen=True)
class Study:
    items: Items
    """Without challenge items, and without the labels of development items."""
    settings: Settings
    splits: Splits | None = field(default=None, kw_only=True)
    is_whole: bool = field(default=False, kw_only=True)
    """False for one system's or judge's part, whose other columns the whole has checked."""

    @staticmethod
    def of(items: Items, settings: Settings) -> "Study":
        """Raises now for settings that do not fit the items, since all else is computed late."""
        splits = Splits.of(items, settings.options.get("split_map", {}))
        if splits:
            drawn = Study(splits.run, settings).method
            items = splits.trusted(drawn.is_weighted)
        study = Study(items, settings, splits=splits, is_whole=True)
        study.groups, study._group_shares  # noqa: B018
        return study

    @property
    def confidence(self) -> float:
        return self.settings.confidence

    @property
    def sampling(self) -> Sampling:
        return Sampling.HAND_PICKED if self.settings.overridden else self.settings.sampling

    @property
    def size(self) -> int:
        return len(self.items.row_numbers)

    @cached_property
    def judge(self) -> Ratings:
        """The judge reported on. Without one, every item is unscored."""
        unscored = np.full(self.size, MISSING, np.int8)
        passed = None if self.items.human.passed is None else unscored
        nobody = Ratings(unscored.astype(np.int16), passed, None)
        return next(iter(self.items.judges.values()), nobody)

    @cached_property
    def labelled(self) -> Flags:
        labelled: Flags = self.items.human.level != MISSING
        return labelled

    @cached_property
    def labels(self) -> int:
        return int(np.count_nonzero(self.labelled))

    @property
    def has_run(self) -> bool:
        """A few unlabelled items beside many labels are leftovers, such as unmatched rows."""
        return self.size - self.labels >= max(1, min(_LEFTOVERS, self.labels / 10))

    @cached_property
    def passing(self) -> tuple[Codes, Codes] | None:
        """Whether the humans and the judge passed each item, given a notion of passing."""
        human, judge = self.items.human.passed, self.judge.passed
        return None if human is None or judge is None else (human, judge)

    @cached_property
    def counts(self) -> Counts:
        """Of scored items, without the unsure labels."""
        if self.passing is None:
            return Counts(0, 0, 0, 0, 0, 0)
        human, judge = self.passing
        table = np.bincount(4 * judge + human + 10, minlength=16).reshape(4, 4)
        (_, run_fails, tn, fn), (_, run_passes, fp, tp) = table[2:].tolist()
        return Counts(tp, fp, fn, tn, run_fails + run_passes, run_passes)

    @cached_property
    def groups(self) -> Groups | None:
        """System × stratum: the groups that are each weighted by their own rows."""
        system, stratum = self.items.system, self.items.stratum
        if not (system and stratum):
            return system or stratum
        if (count := len(system.names) * len(stratum.names)) > _MOST_GROUPS:
            problem = f"Systems times strata make {count:,} groups, and the limit is"
            raise InputError(f"{problem} {_MOST_GROUPS:,}. Choose coarser strata.", "stratum")
        names = [f"{one} · {other}" for one in system.names for other in stratum.names]
        return Groups(system.codes * np.int32(len(stratum.names)) + stratum.codes, names)

    @cached_property
    def method(self) -> Sampling:
        """The sampling. Random draws at another rate in each group are a stratified draw."""
        method = self.sampling
        if method.is_uniform and self.groups:
            weighted = self.settings.shares or self._drawn_unevenly(self.groups.codes)
            return Sampling.STRATIFIED if weighted else method
        return method

    @cached_property
    def verdict_strata(self) -> Codes:
        judge = self.judge
        if judge.passed is None:
            return judge.level
        if self.method is Sampling.BY_VERDICT and len(self.items.classes.names) > 2:
            # A draw within each grade must not be pooled into passes and fails.
            sides = (judge.passed == 0, judge.passed == 1)
            if any(self._drawn_unevenly(judge.level[side], side) for side in sides):
                return np.where(judge.passed < 0, MISSING, 2 * judge.level + judge.passed)
        return judge.passed

    def design_on(self, verdicts: Codes, labelled: Flags | None = None) -> Design:
        return Design.of(
            self.labelled if labelled is None else labelled,
            verdicts,
            group=self.groups.codes if self.groups else None,
            cluster=self.items.cluster,
            shares=self._group_shares,
            by_verdict=self.method is Sampling.BY_VERDICT,
        )

    @cached_property
    def design(self) -> Design:
        return replace(self._drawn, reweighted=self.scope is Scope.REWEIGHTED)

    @cached_property
    def piles(self) -> Design:
        """The design behind the headline."""
        return self.piles_of(self.design)

    def piles_of(self, design: Design) -> Design:
        """Any design over these items, cut finer by the judges' grades and further verdicts."""
        return design if self.closed or self._grades is None else cut_by_grade(design, self._grades)

    @cached_property
    def leak(self) -> Refusal | None:
        return self.splits.leak if self.splits else None

    @cached_property
    def draw_check(self) -> DrawCheck | None:
        if not self.sampling.is_uniform or self.settings.drawn_here:
            return None
        return draw_checks.of_uniform_draw(self._drawn, self.items, self.judge, self.groups)

    @property
    def draw_cautions(self) -> tuple[str, ...]:
        """What is odd about the draw, short of refusing it."""
        if self.closed:
            return ()
        return (*self._balance.cautions, *draw_checks.size_cautions(self.design))

    @cached_property
    def closed(self) -> Refusal | None:
        """Why the labels cannot stand for the run, if they cannot."""
        refusal = self._refusal
        if not (refusal and refusal.refused == "not_uniform" and self.is_whole):
            return refusal

        def fits(items: Items) -> bool:
            try:
                return not self.settings.shares and not replace(self, items=items)._refusal
            except InputError:
                return False

        answers = [*draw_question.column_answers(self._balance, self.items, self.labelled, fits)]
        if self._fits_by_verdict:
            answers.append(draw_question.BY_VERDICT)
        return draw_question.asking(refusal, answers)

    @property
    def _fits_by_verdict(self) -> bool:
        if not (self.draw_check and self.draw_check.p_value < sampling.MENTION_BELOW):
            return False
        return not replace(
            self, settings=replace(self.settings, sampling=Sampling.BY_VERDICT)
        )._refusal

    @cached_property
    def _balance(self) -> Balance:
        is_tested = self.is_whole and self.sampling.is_uniform and not self.settings.drawn_here
        if not (is_tested and 0 < self.labels < self.size):
            return Balance()
        return self._balance_within(
            self.groups.codes if self.groups else np.zeros(self.size, np.int8)
        )

    def _balance_within(self, group: Codes) -> Balance:
        return Draw(self.items, self.labelled, self.verdict_strata, group).balance()

    def _is_refused(self, balance: Balance) -> bool:
        """However they differ, a few unlabelled items cannot move the rate beyond its margin."""
        if balance.p_value >= sampling.REFUSE_BELOW:
            return False
        return bool(1 - self.labels / self.size > self._drawn.labelled_clusters**-0.5)

    @cached_property
    def _refusal(self) -> Refusal | None:
        if self.items.question:
            return self.items.question
        if self.leak:
            return self.leak
        if self.settings.overridden:
            return OVERRIDES
        if self.splits and not self.labels and self.splits.set_aside:
            return ONLY_SET_ASIDE
        is_the_run = self.settings.drawn_here or (
            self.sampling.is_uniform and self.labels < self.size
        )
        can_weigh = self.has_run or is_the_run or self._shares_replace_run
        if refusal := sampling.gate(self.method, self.labels, can_weigh, self.draw_check):
            return refusal
        if self.method is Sampling.STRATIFIED and not self.groups:
            return NO_STRATA
        blanks = map(draw_checks.blanks, (self.items.system, self.items.stratum))
        if any(blank is not None and (blank != self.labelled).all() for blank in blanks):
            return RUN_UNGROUPED
        if self._is_refused(self._balance):
            return sampling.not_uniform(self._balance.leans[0].contrast)
        is_tested = self.sampling.is_stratified and not self.settings.drawn_here
        return self._unevenness() if is_tested else None

    def _unevenness(self) -> Refusal | None:
        """Within its groups, a weighted draw must be as even as a uniform one."""
        drawn = self._drawn
        if self._grades is not None and draw_checks.is_uneven_within_cells(drawn, self._grades):
            return NOT_AS_DRAWN
        if not (self.is_whole and self.labels < self.size):
            return None
        balance = self._balance_within(drawn.cell)
        if not self._is_refused(balance):
            return None
        said = "These labels were not drawn evenly within the groups given"
        return replace(NOT_AS_DRAWN, reason=f"{said}: {balance.leans[0].contrast}.")

    @cached_property
    def scope(self) -> Scope:
        return Scope.of(self.method, self.closed)

    @cached_property
    def _drawn(self) -> Design:
        return self.design_on(self.verdict_strata)

    @cached_property
    def _grades(self) -> Grades | None:
        judges = list(self.items.judges.values())
        only_verdicts = self.judge.score is None and len(self.items.classes.names) <= 2
        if self.method.is_case_control or (only_verdicts and len(judges) < 2):
            return None
        return grades(map(self._opinion, judges), self.labelled)

    def _opinion(self, said: Ratings) -> Opinions:
        if said.merit is not None:
            return said.merit.astype(np.float32)
        # Classes have no order, so any will do to keep them apart within the passes and the fails.
        opinion = said.level * np.float32(0.5 / len(self.items.classes.names))
        if said.passed is not None:
            opinion += said.passed
        opinion[said.level < 0] = np.nan
        return opinion

    @property
    def _shares_replace_run(self) -> bool:
        if self._group_shares is None or self.method.is_case_control:
            return False
        verdicts_by_group = self._drawn.cell_items.reshape(-1, self._drawn.verdicts) > 0
        return self.method is not Sampling.BY_VERDICT or verdicts_by_group.sum(axis=1).max() == 1

    @cached_property
    def _group_shares(self) -> Floats | None:
        given, system, stratum = self.settings.shares, self.items.system, self.items.stratum
        if not given:
            return None
        if not (groups := stratum or system):
            raise InputError("Shares need a stratum column that names the groups.", "shares")
        by_name = {fold(name): share for name, share in given.items()}
        present = np.bincount(groups.codes, minlength=len(groups.names)) > 0
        found = [fold(name) for name, is_in in zip(groups.names, present, strict=True) if is_in]
        if missing := [name for name in found if name not in by_name]:
            raise InputError(f"No share is given for {listing(missing)}.", "shares")
        if unknown := [name for name in by_name if name not in found]:
            raise InputError(f"No item belongs to {listing(unknown)}.", "shares")
        shares = np.array([by_name.get(fold(name), 1.0) for name in groups.names])
        if system and stratum:
            rows = np.maximum(np.bincount(system.codes, minlength=len(system.names)), 1)
            return np.outer(rows, shares).ravel()
        return shares

    def _drawn_unevenly(self, codes: Codes, among: Flags | slice = slice(None)) -> bool:
        """Whether these groups were labelled at rates that differ, by enough and beyond chance."""
        sizes = np.bincount(np.maximum(codes, 0))
        labels = np.bincount(np.maximum(codes, 0)[self.labelled[among]], minlength=len(sizes))
        parts = [(k, n) for k, n in zip(labels.tolist(), sizes.tolist(), strict=True) if n]
        labelled, total = int(labels.sum()), int(sizes.sum())
        return len(parts) > 1 and any(
            not labelled / _UNEVEN_RATIO <= k * total / n <= labelled * _UNEVEN_RATIO
            and same_rate_p_value(k, n, labelled - k, total - n) * len(parts)
            < sampling.MENTION_BELOW
            for k, n in parts
        )


def once_per_study(compute: Callable[..., _Found]) -> Callable[..., _Found]:
    """For work that several sections share. It is kept as a cached property would be."""

    @wraps(compute)
    def cached(study: Study, *arguments: str) -> _Found:
        key = " ".join((compute.__module__, compute.__name__, *arguments))
        if key not in vars(study):
            vars(study)[key] = compute(study, *arguments)
        return cast(_Found, vars(study)[key])

    return cached
