"""What the annotators said of each item. A dispute counts as one of them, picked at random."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from judge_calibrator.data.model import UNSURE, Items, pass_first
from judge_calibrator.frozen import frozen
from judge_calibrator.stats.arrays import Codes, Flags, Floats
from judge_calibrator.stats.clusters import counts_at, times, totals
from judge_calibrator.stats.outcome import Outcome
from judge_calibrator.stats.votes import Votes
from judge_calibrator.study.counts import Counts

Measure = Callable[[Items], Outcome]
"""An outcome, as it is read from any items."""


@frozen
class Annotations:
    items: Items

    @cached_property
    def on_classes(self) -> Votes | None:
        """The votes on disputed items, if there are any."""
        items = self.items
        levels = [rater.level for rater in items.disputes.raters] if items.disputes else []
        return self._votes(items.human.level, levels, len(items.classes.names))

    @cached_property
    def on_passing(self) -> Votes | None:
        """The same, where class 0 is pass and class 1 is fail."""
        disputes, passed = self.items.disputes, self.items.human.passed
        if not disputes or passed is None:
            return None
        said = [pass_first(rater.passed) for rater in disputes.raters if rater.passed is not None]
        return self._votes(passed, said, 2)

    @cached_property
    def has_label(self) -> Flags:
        """A label other than unsure, from at least one rater."""
        settled: Flags = self.items.human.level >= 0
        return settled | (self.on_classes.pattern >= 0) if self.on_classes else settled

    @cached_property
    def passes(self) -> Outcome:
        """The share of each item's raters who passed it."""
        assert self.items.human.passed is not None
        labels = pass_first(self.items.human.passed)
        return chosen_by(labels, self.on_passing, np.array([True, False]))

    @cached_property
    def unsure(self) -> int:
        """How many items have a rater who was unsure whether they pass."""
        if self.items.passing is None:
            return 0
        return self.items.tally(self.passes.least < self.passes.most)

    @cached_property
    def disputed(self) -> int:
        """How many items some raters passed and others failed."""
        if self.items.passing is None or not (votes := self.on_passing):
            return 0
        return self.items.tally(np.append(votes.shares.all(axis=1), False)[votes.pattern])

    @cached_property
    def counts(self) -> Counts:
        """Of scored items, without the unsure and disputed labels."""
        if self.items.passing is None:
            return Counts(0, 0, 0, 0, 0, 0)
        human, judge = self.items.passing
        table = np.bincount(4 * judge + human + 10, self.items.count, 16).astype(np.int64)
        (_, run_fails, tn, fn), (_, run_passes, fp, tp) = table.reshape(4, 4)[2:].tolist()
        return Counts(tp, fp, fn, tn, run_fails + run_passes, run_passes)

    @cached_property
    def shared_counts(self) -> Counts:
        """With the disputed items shared out among their raters' labels."""
        if not (self.items.passing and self.on_passing):
            return self.counts
        human, judge = map(pass_first, self.items.passing)
        (tp, fn), (fp, tn) = confusion(human, self.on_passing, judge, 2, self.items.count).tolist()
        return replace(self.counts, tp=tp, fp=fp, fn=fn, tn=tn)

    def _votes(self, agreed: Codes, ratings: Sequence[Codes], classes: int) -> Votes | None:
        if not self.items.disputes:
            return None
        row = np.where(agreed == UNSURE, self.items.disputes.row, -1)
        return Votes.of(row, ratings, classes) if (row >= 0).any() else None


def passes_of(items: Items) -> Outcome:
    return Annotations(items).passes


def chosen_by(labels: Codes, votes: Votes | None, classes: Flags) -> Outcome:
    """The share of each item's raters who chose one of these classes."""
    least = np.append(classes, [0, 0]).astype(np.float64 if votes else np.int8)[labels]
    most = least + (labels == UNSURE)
    if votes:
        at = np.flatnonzero(votes.pattern >= 0)
        least[at] = (votes.shares @ classes)[votes.pattern[at]]
        most[at] = least[at] + (1 - votes.shares.sum(axis=1)).round(12)[votes.pattern[at]]
    return Outcome(least, most)


def siding_with(labels: Codes, votes: Votes | None, verdicts: Codes) -> Floats:
    """The share of each item's raters who say what the judge does. NaN if either says nothing."""
    share = np.where((labels >= 0) & (verdicts >= 0), labels == verdicts, np.nan)
    if votes:
        at = np.flatnonzero((votes.pattern >= 0) & (verdicts >= 0))
        share[at] = votes.settled_shares[votes.pattern[at], verdicts[at]]
    return share


def confusion(
    labels: Codes, votes: Votes | None, verdicts: Codes, classes: int, count: Floats | None
) -> Codes:
    """Labels × verdicts, as labelled. Shared-out items are rounded so that the total stands."""
    both = (labels >= 0) & (verdicts >= 0)
    cell = verdicts[both].astype(np.intp) * classes + labels[both]
    table = totals(cell, counts_at(count, both), classes**2)
    if votes:
        at = np.flatnonzero((votes.pattern >= 0) & (verdicts >= 0))
        shares, said = votes.settled_shares, verdicts[at].astype(np.intp)
        pattern, items = votes.pattern[at], counts_at(count, at)
        parts = [totals(said, times(shares[pattern, k], items), classes) for k in range(classes)]
        table += np.stack(parts, axis=1).ravel()
    whole: Codes = np.diff(np.floor(table.cumsum() + 0.5 + 1e-9), prepend=0).astype(np.int64)
    return whole.reshape(classes, classes).T
