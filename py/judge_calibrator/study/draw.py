"""How one criterion's labels were drawn: the groups, strata and weights that follow from it."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from judge_calibrator.data.model import MISSING, Groups, Items, Ratings
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.spellings import fold, listing
from judge_calibrator.stats.arrays import Codes, Flags, Floats
from judge_calibrator.stats.binomial import same_rate_p_value
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.grades import Grades, Opinions, grades
from judge_calibrator.study.sampling import MENTION_BELOW, Sampling

_UNEVEN_RATIO = 1.1
_LEFTOVERS = 20
_FEW_PER_SYSTEM = 30
_MOST_GROUPS = 5_000


@frozen
class Draw:
    items: Items
    stated: Sampling
    shares: Mapping[str, float] | None = None
    """Each group's share of production, in place of its share of the rows."""
    run_is_stated: bool = False
    """Whether the unlabelled items were given as the run, and are not just what is left."""
    units: Codes | None = None
    """For part of a file: its items' clusters, as the whole file numbers them."""
    frozen_verdicts: Codes | None = None
    """The strata of a draw by another judge's verdicts, or by another criterion's."""
    rates: Mapping[str, float] | None = None
    """By stratum, the chance of a label, where a draw of our own has recorded it."""

    @property
    def has_run(self) -> bool:
        """A few unlabelled items beside many labels are leftovers, such as unmatched rows."""
        size, labels = self.items.size, self.items.labels
        fewest = 1 if self.run_is_stated else max(1, min(_LEFTOVERS, labels / 10))
        return size - labels >= fewest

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
        """Random draws at another rate in each group are a stratified draw."""
        groups = self.groups if self.stated.is_uniform else None
        if groups and (self.shares or self._is_uneven(groups.codes)):
            return Sampling.STRATIFIED
        return self.stated

    @cached_property
    def verdicts(self) -> Codes:
        """Each item's stratum within its group."""
        judge = self.items.judge
        if self.frozen_verdicts is not None:
            return self.frozen_verdicts
        if judge.passed is None:
            return judge.level
        if self._grades_are_strata:
            return np.where(judge.passed < 0, MISSING, 2 * judge.level + judge.passed)
        return judge.passed

    @property
    def is_by_passes_alone(self) -> bool:
        """Whether the judge's own passes and fails are the only strata."""
        return not (self.groups or self._grades_are_strata) and self.frozen_verdicts is None

    @property
    def has_thin_systems(self) -> bool:
        system = self.items.system
        return bool(system and self.items.labels < _FEW_PER_SYSTEM * len(system.names))

    @property
    def is_by_doubt(self) -> bool:
        """The predictor knows all that such a draw went by, so its strata tell it nothing."""
        return bool(self.rates) and not self.shares

    @cached_property
    def design(self) -> Design:
        return self.design_on(self.verdicts)

    def design_on(
        self, verdicts: Codes, labelled: Flags | None = None, by_system: bool = True
    ) -> Design:
        groups = self.groups if by_system else self.items.stratum
        return Design.of(
            self.items.labelled if labelled is None else labelled,
            verdicts,
            group=groups.codes if groups else None,
            cluster=self.items.cluster,
            count=self.items.count,
            units=self.units,
            shares=self._group_shares,
            rates=self._rates(groups) if labelled is None else None,
            by_verdict=self.method.is_by_verdict,
        )

    @cached_property
    def census(self) -> Design:
        """For what the verdicts alone show, so that every item counts as labelled."""
        everything = np.ones_like(self.items.labelled)
        return self.design_on(np.zeros(len(everything), np.int8), everything)

    @cached_property
    def unstratified(self) -> Design:
        """For the labels as counted, with clusters but no verdicts or groups."""
        items, alike = self.items, np.zeros(len(self.items.labelled), np.int8)
        return Design.of(items.labelled, alike, cluster=items.cluster, count=items.count)

    @cached_property
    def grades(self) -> Grades | None:
        """All that the judges said of each item, where that is more than the strata hold."""
        items = self.items
        is_binary = items.judge.score is None and len(items.classes.names) <= 2
        adds_nothing = is_binary and len(items.judges) < 2 and self.frozen_verdicts is None
        if adds_nothing or self.method.is_case_control:
            return None
        return grades(map(self._opinion, items.judges.values()), items.labelled, items.count)

    @property
    def shares_replace_run(self) -> bool:
        if not self.shares or self.method.is_case_control:
            return False
        verdicts_by_group = self.design.cell_items.reshape(-1, self.design.verdicts) > 0
        return not self.method.is_by_verdict or verdicts_by_group.sum(axis=1).max() == 1

    @cached_property
    def _grades_are_strata(self) -> bool:
        """A draw within each grade must not be pooled into passes and fails."""
        judge, has_grades = self.items.judge, len(self.items.classes.names) > 2
        if not (self.method.is_by_verdict and has_grades) or judge.passed is None:
            return False
        sides = (judge.passed == 0, judge.passed == 1)
        return any(self._is_uneven(judge.level, side) for side in sides)

    def _rates(self, groups: Groups | None) -> Floats | None:
        if not (self.rates and groups and (stratum := self.items.stratum)):
            return None
        return np.resize([self.rates.get(name, 0.0) for name in stratum.names], len(groups.names))

    def _opinion(self, said: Ratings) -> Opinions:
        if said.merit is not None:
            return said.merit.astype(np.float32)
        # Classes have no order, so any will do to keep them apart within the passes and the fails.
        opinion = said.level * np.float32(0.5 / len(self.items.classes.names))
        if said.passed is not None:
            opinion += said.passed
        opinion[said.level < 0] = np.nan
        return opinion

    @cached_property
    def _group_shares(self) -> Floats | None:
        system, stratum = self.items.system, self.items.stratum
        if not self.shares:
            return None
        if not (groups := stratum or system):
            raise InputError(
                "Shares need a stratum column that names the groups.", "shares", see=["stratum"]
            )
        by_name = {fold(name): share for name, share in self.shares.items()}
        present = np.bincount(groups.codes, minlength=len(groups.names)) > 0
        found = [fold(name) for name, is_in in zip(groups.names, present, strict=True) if is_in]
        if missing := [name for name in found if name not in by_name]:
            raise InputError(f"No share is given for {listing(missing)}.", "shares")
        if unknown := [name for name in by_name if name not in found]:
            raise InputError(f"No item belongs to {listing(unknown)}.", "shares")
        shares = np.array([by_name.get(fold(name), 1.0) for name in groups.names])
        if system and stratum:
            rows = np.maximum(self.items.uses(system.codes, size=len(system.names)), 1)
            return np.outer(rows, shares).ravel()
        return shares

    def _is_uneven(self, codes: Codes, among: Flags | None = None) -> bool:
        """Whether these groups were labelled at rates that differ, by enough and beyond chance."""
        items, codes = self.items, np.maximum(codes, 0)
        sizes = items.uses(codes, among)
        labels = items.uses(
            codes, items.labelled if among is None else items.labelled & among, len(sizes)
        )
        parts = [(k, n) for k, n in zip(labels.tolist(), sizes.tolist(), strict=True) if n]
        labelled, total = int(labels.sum()), int(sizes.sum())
        return len(parts) > 1 and any(
            not labelled / _UNEVEN_RATIO <= k * total / n <= labelled * _UNEVEN_RATIO
            and same_rate_p_value(k, n, labelled - k, total - n) * len(parts) < MENTION_BELOW
            for k, n in parts
        )
