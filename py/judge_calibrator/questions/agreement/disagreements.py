"""The items on which the judge and the humans differ, false passes and wide gaps first."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import NamedTuple

import numpy as np

from judge_calibrator.figures import PROSE_ONLY
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.agreement.tags import Tag, Tags, count_tags
from judge_calibrator.questions.listing import Listing, positions_of, said_by
from judge_calibrator.stats.arrays import Codes, Flags, Indexes
from judge_calibrator.study.study import Study

_ROUNDING = 1e-6
_KINDS = ("false pass", "false fail", "other class")


@frozen
class Disagreements:
    total: int
    """How many there are."""
    first: Sequence[Mapping[str, str]]
    """The first records of `listing`."""
    tags: Sequence[Tag]
    """The tags in the notes, the commonest among the errors first. Only with `include_text`."""
    untagged: int
    """How many of the errors have no tag."""
    tagging: Tags = field(metadata=PROSE_ONLY, repr=False)
    """What `tags` is taken from."""
    listing: Listing = field(metadata=PROSE_ONLY, repr=False)
    """All of them."""
    omits_disputes: bool = field(metadata=PROSE_ONLY, repr=False)
    """Whether there are items on which the raters differ, which are not listed."""


def applies(study: Study) -> bool:
    return bool(judge_agreement.compared(study.to_read).any())


class Errors(NamedTuple):
    positions: Indexes
    """In the order for reading."""
    differs: Flags
    compared: Flags
    kind: Codes
    """Each item's place in `_KINDS`."""


def errors(study: Study) -> Errors:
    human, judge = study.items.human, study.items.judge
    both = (human.level >= 0) & (judge.level >= 0)
    differs, gap = both & (human.level != judge.level), np.zeros(len(both))
    if study.items.classes.points and human.score is not None and judge.score is not None:
        gap = np.where(both, np.abs(human.score - judge.score), 0)
        differs = gap > _ROUNDING
    kind = np.full(len(both), 2, np.int8)
    if study.items.passing:
        good, passed = study.items.passing
        kind[(passed == 1) & (good == 0)] = 0
        kind[(passed == 0) & (good == 1)] = 1
    differs |= kind < 2
    positions = positions_of(differs, kind)
    positions = positions[np.lexsort((-gap[positions].round(9), kind[positions]))]
    return Errors(positions, differs, both | differs, kind)


def analyse(whole: Study) -> Disagreements:
    study = whole.to_read
    positions, differs, compared, kind = errors(study)
    human, judge = study.items.human, study.items.judge
    columns = {"human": said_by(study, human), "judge": said_by(study, judge)}
    if study.items.passing:
        columns = {"kind": lambda at: [_KINDS[code] for code in kind[at].tolist()], **columns}
    listing = Listing(study, positions, columns, "disagreements")
    disputed = bool(study.items.disputes and (study.items.disputes.row >= 0).any())
    tagging = count_tags(whole, compared, differs, kind)
    return Disagreements(
        total=study.items.tally(differs),
        first=listing.records(),
        tags=tagging.counts if study.settings.include_text else [],
        untagged=tagging.untagged,
        tagging=tagging,
        listing=listing,
        omits_disputes=disputed,
    )
