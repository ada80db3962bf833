"""Whether the labelled items look like the rest in all else that the files say of them."""

from dataclasses import replace
from enum import Enum

import numpy as np

from judge_calibrator.data.model import Items
from judge_calibrator.data.traits import Trait, bands
from judge_calibrator.frozen import frozen
from judge_calibrator.stats import balance
from judge_calibrator.stats.arrays import Codes, Flags, Floats, Indexes
from judge_calibrator.stats.clusters import counts_at, totals
from judge_calibrator.study.draw_checks import one_of_each_response
from judge_calibrator.study.sampling import MENTION_BELOW

_LABELS_READ, _OTHERS_READ, _OTHERS_REREAD = 2_000, 3_000, 50_000
_NEARLY_ALL = 0.9
_MOSTLY_BLANK = 0.75
_UNEXPLAINED, _UNEXPLAINED_IF_GIVEN = 0.25, 0.05
"""How far a column may depart from the label and the verdict, and still follow from them."""


class _Origin(Enum):
    GIVEN = "items had it before the draw"
    LABELLING = "it records the labelling, or follows from the labels"
    MARKER = "it is on just the labelled items, so the data cannot say"


@frozen
class Lean:
    """A way in which the labelled items differ from the rest."""

    p_value: float
    """Corrected for the number of columns tested."""
    name: str
    value: str | None
    """The trait's class in which they differ most. None is a blank."""
    labelled_share: float
    other_share: float
    units: str
    column: str | None = None
    """Where a column's own values are what differ, so that they could be strata."""

    @staticmethod
    def of(trait: Trait, found: balance.Imbalance, units: str, tests: int = 1) -> "Lean":
        value = [*trait.classes, None][found.worst]
        shares = found.labelled_share, found.other_share
        return Lean(found.p_value * tests, trait.name, value, *shares, units)


@frozen
class Balance:
    leans: tuple[Lean, ...] = ()
    """Those worth a mention, the strongest first."""
    order: Lean | None = None
    """How the labels gather in one part of the rows, if they do."""
    markers: tuple[str, ...] = ()
    """The columns that were excused only because they mark the labelled items so exactly."""

    @property
    def p_value(self) -> float:
        return self.leans[0].p_value if self.leans else 1.0


@frozen
class Covariates:
    items: Items
    verdict: Codes
    group: Codes
    """Within each of these, the draw is said to be uniform."""

    def balance(self) -> Balance:
        """A fair draw may take single items or whole clusters, so it needs to fit only one."""
        scored = self.verdict >= 0
        # Unscored items are a stratum of their own, and people may pass them by.
        tested = scored if scored.any() else ~scored
        drawn = one_of_each_response(self.items)
        among = np.flatnonzero(tested if drawn is None else tested & drawn)
        found = self._balance(among, self.items.count, "items")
        if self.items.cluster is None or found == Balance():
            return found
        clustering = self.items.labelled, self.items.cluster.astype(np.intp), self.items.count
        if not balance.may_be_by_cluster(*clustering):
            return found
        whole = self._balance(balance.one_per_cluster(*clustering, among), None, "clusters")
        leans = max(whole, found, key=lambda one: one.p_value).leans
        return replace(found, leans=leans, order=whole.order and found.order)

    def _balance(self, among: Indexes, count: Floats | None, units: str) -> Balance:
        at = balance.some_of_each(self.items.labelled, among, count, _LABELS_READ, _OTHERS_READ)
        background, labelled = self.items.background, self.items.labelled[at]
        if background is None or labelled.all() or not labelled.any():
            return Balance()
        judge = next(iter(self.items.judges), None)
        # Passes and fails have a test of their own, over every row.
        is_graded = len(self.items.classes.names) > 2 or (
            judge is not None and self.items.judges[judge].score is not None
        )
        read = [background.trait(n, at) for n in background.names if is_graded or n != judge]
        traits = [trait for trait in (*read, self._cluster_size(at)) if trait]
        leans, markers, order = [], [], None
        for trait in traits:
            found = _test(trait, labelled, self.group[at])
            if not found or found.p_value * len(traits) >= MENTION_BELOW:
                continue
            lean = Lean.of(trait, found, units, len(traits))
            if trait.is_order:
                order = lean
            elif (origin := self._origin(trait, among, count)) is _Origin.GIVEN:
                no_stratum = trait.are_bands or trait.name == judge
                leans.append(lean if no_stratum else replace(lean, column=trait.name))
            elif origin is _Origin.MARKER:
                markers.append(trait.name)
        if self.items.count is None:  # Grouped rows have lost their items' order.
            order = self._gathering(*background.places(at), at, units) or order
        return Balance(tuple(sorted(leans, key=lambda lean: lean.p_value)), order, tuple(markers))

    def _gathering(self, file: Codes, row: Codes, at: Indexes, units: str) -> Lean | None:
        """How the labels keep to one part of a file, or to some of the files, if they do."""
        labelled, group, files = self.items.labelled[at], self.group[at], int(file.max()) + 1
        tests = [
            (_banded(row + 1, "a place in the first {:,} rows"), group * np.intp(files) + file)
        ]
        # A file of labels beside the run is no part of the run that was favoured.
        if labelled[np.isin(file, file[labelled])].mean() < 0.5:
            places = [f"a place in file {number + 1}" for number in range(files)]
            tests.append((Trait("", file, places, are_bands=False), group))
        for trait, within in tests:
            if (found := _test(trait, labelled, within)) and found.p_value < MENTION_BELOW:
                return Lean.of(trait, found, units)
        return None

    def _cluster_size(self, at: Indexes) -> Trait | None:
        if (cluster := self.items.cluster) is None:
            return None
        return _banded(self.items.uses(cluster)[cluster[at]], "a cluster size of at most {:,}")

    def _origin(self, trait: Trait, among: Indexes, count: Floats | None) -> _Origin:
        """A column filled in while labelling has one value on the rest, or their verdict."""
        if not (trait.name and self.items.background):
            return _Origin.GIVEN
        # A small sample would miss a few unfinished items among very many, or blow them up.
        at = balance.some_of_each(self.items.labelled, among, count, _LABELS_READ, _OTHERS_REREAD)
        trait = self.items.background.trait(trait.name, at) or trait
        if len(trait.codes) != len(at):
            return _Origin.GIVEN
        codes, labelled = trait.codes, self.items.labelled[at]
        ours, theirs = labelled & (codes >= 0), ~labelled & (codes >= 0)
        others, labels = totals(self.items.labelled[among].astype(np.intp), counts_at(count, among))
        each_ours, each_theirs = labels / labelled.sum(), others / (~labelled).sum()

        def marks_labels(marked: Flags, most_of_rest: float) -> bool:
            here, there = marked[ours].sum(), marked[theirs].sum()
            is_rare = there <= (1 - most_of_rest) * theirs.sum()
            return bool(is_rare and here * each_ours >= there * each_theirs)

        filled = codes != trait.blank
        was_cleared = not filled[ours].any() and filled[theirs].all()
        if was_cleared or marks_labels(filled, _MOSTLY_BLANK):
            return _Origin.LABELLING
        if trait.tracks_work and marks_labels(np.isin(codes, codes[ours]), _NEARLY_ALL):
            return _Origin.LABELLING
        verdict = np.maximum(self.verdict[at], 0)
        marked = codes != _commonest(codes, verdict, theirs)
        if not marks_labels(marked, _NEARLY_ALL):
            return _Origin.GIVEN
        said = np.maximum(self.items.human.level[at], -1).astype(np.intp) + 1
        both = said * (int(verdict.max()) + 1) + verdict
        unexplained = (marked != _commonest(marked.astype(np.intp), both, ours))[ours].sum()
        rarer = min(marked[ours].sum(), (~marked[ours]).sum())
        if unexplained < rarer * (_UNEXPLAINED_IF_GIVEN if trait.is_given else _UNEXPLAINED):
            return _Origin.LABELLING
        is_marker = not trait.is_given and marked[ours].mean() >= _NEARLY_ALL
        return _Origin.MARKER if is_marker else _Origin.GIVEN


def _test(trait: Trait, labelled: Flags, group: Codes) -> balance.Imbalance | None:
    return balance.imbalance(labelled, group, trait.codes, trait.blank * trait.are_bands)


def _banded(measure: Codes, words: str) -> Trait:
    codes, tops = bands(measure, np.ones(len(measure), np.bool_))
    return Trait("", codes, [words.format(top) for top in tops.tolist()], are_bands=True)


def _commonest(codes: Codes, within: Codes, among: Flags) -> Codes:
    """For each item, the commonest code among those items that are like it."""
    classes, kinds = int(codes.max()) + 1, int(within.max()) + 1
    table = totals((within.astype(np.intp) * classes + codes)[among], size=kinds * classes)
    commonest: Codes = table.reshape(kinds, classes).argmax(axis=1)[within]
    return commonest
