"""Labels on which raters differ, with no final one: what a rater picked at random would say."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from judge_calibrator.data.model import UNSURE
from judge_calibrator.stats.binomial import Floats
from judge_calibrator.stats.clusters import totals
from judge_calibrator.stats.design import Codes, Flags
from judge_calibrator.stats.votes import Votes
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.study import Study, once_per_study


@once_per_study
def on_classes(study: Study) -> Votes | None:
    disputes = study.items.disputes
    levels = [rater.level for rater in disputes.raters] if disputes else []
    return _votes(study, study.items.human.level, levels, len(study.items.classes.names))


@once_per_study
def on_passing(study: Study) -> Votes | None:
    """Class 0 is pass, and class 1 is fail."""
    disputes, passed = study.items.disputes, study.items.human.passed
    if not disputes or passed is None:
        return None
    said = [pass_first(rater.passed) for rater in disputes.raters if rater.passed is not None]
    return _votes(study, passed, said, 2)


def pass_first(passed: Codes) -> Codes:
    return np.where(passed < 0, passed, 1 - passed)


def _votes(study: Study, agreed: Codes, ratings: Sequence[Codes], classes: int) -> Votes | None:
    if not study.items.disputes:
        return None
    row = np.where(agreed == UNSURE, study.items.disputes.row, -1)
    return Votes.of(row, ratings, classes) if (row >= 0).any() else None


def has_label(study: Study) -> Flags:
    """A label other than unsure, from at least one rater."""
    settled: Flags = study.items.human.level >= 0
    votes = on_classes(study)
    return settled | (votes.pattern >= 0) if votes else settled


def chosen_by(labels: Codes, votes: Votes | None, classes: Flags) -> tuple[Floats, Floats]:
    """The share of each item's raters who chose one of these classes: at least, and at most."""
    least = np.append(classes, [0, 0]).astype(np.float64)[labels]
    most = least + (labels == UNSURE)
    if votes:
        at = np.flatnonzero(votes.pattern >= 0)
        least[at] = (votes.shares @ classes)[votes.pattern[at]]
        most[at] = least[at] + (1 - votes.shares.sum(axis=1)).round(12)[votes.pattern[at]]
    return least, most


@once_per_study
def passes(study: Study) -> tuple[Floats, Floats]:
    """The share of each item's raters who passed it, if the unsure ones fail it or pass it."""
    assert study.passing
    return chosen_by(pass_first(study.passing[0]), on_passing(study), np.array([True, False]))


def siding_with(labels: Codes, votes: Votes | None, verdicts: Codes) -> Floats:
    """The share of each item's raters who say what the judge does. NaN if either says nothing."""
    share = np.where((labels >= 0) & (verdicts >= 0), labels == verdicts, np.nan)
    if votes:
        at = np.flatnonzero((votes.pattern >= 0) & (verdicts >= 0))
        share[at] = votes.settled_shares[votes.pattern[at], verdicts[at]]
    return share


def confusion(labels: Codes, votes: Votes | None, verdicts: Codes, classes: int) -> Codes:
    """Labels × verdicts, as labelled. Shared-out items are rounded so that the total stands."""
    both = (labels >= 0) & (verdicts >= 0)
    table = totals(verdicts[both].astype(np.intp) * classes + labels[both], size=classes**2)
    if votes:
        at = np.flatnonzero((votes.pattern >= 0) & (verdicts >= 0))
        shares, said = votes.settled_shares, verdicts[at].astype(np.intp)
        parts = [totals(said, shares[votes.pattern[at], k], classes) for k in range(classes)]
        table += np.stack(parts, axis=1).ravel()
    whole: Codes = np.diff(np.floor(table.cumsum() + 0.5 + 1e-9), prepend=0).astype(np.int64)
    return whole.reshape(classes, classes).T


@once_per_study
def counts(study: Study) -> Counts:
    """The study's counts, with the disputed items shared out."""
    if not (study.passing and (votes := on_passing(study))):
        return study.counts
    human, judge = map(pass_first, study.passing)
    (tp, fn), (fp, tn) = confusion(human, votes, judge, 2).tolist()
    return replace(study.counts, tp=tp, fp=fp, fn=fn, tn=tn)
