"""The tags in people's notes, counted among the judge's errors."""

from collections.abc import Sequence

import numpy as np

from judge_calibrator.frozen import frozen
from judge_calibrator.questions.listing import tagged
from judge_calibrator.stats.arrays import Codes, Flags, Floats, Indexes
from judge_calibrator.study.draw import Draw
from judge_calibrator.study.study import Study


@frozen
class Tag:
    tag: str
    """In lower case, without its #."""
    errors: int
    """The judge's errors that carry it."""
    false_passes: int | None
    """Among those, where there is a notion of passing."""
    false_fails: int | None
    """Likewise."""
    share: float
    """Of all the judge's errors, weighted as the labels were drawn. It has no interval."""
    labelled: int
    """The items that carry it, of those with both a label and a verdict."""
    right: int
    """Those of them on which the judge agrees."""


@frozen
class Tags:
    counts: Sequence[Tag]
    """The largest share first."""
    untagged: int
    is_weighted: bool


def count_tags(study: Study, compared: Flags, differs: Flags, kind: Codes) -> Tags:
    """Among `study.to_read`. `kind` is 0 for a false pass and 1 for a false fail."""
    items, places = study.to_read.items, tagged(study.to_read, np.flatnonzero(compared))
    if not places:
        return Tags([], items.tally(differs), False)
    weights = _label_weights(study)

    def weight(at: Indexes) -> float:
        each: Floats = np.ones(len(at)) if items.count is None else items.count[at]
        return float(each.sum() if weights is None else each @ weights[at])

    def tally(at: Indexes) -> int:
        return len(at) if items.count is None else round(items.count[at].sum())

    whole, untagged, counts = weight(np.flatnonzero(differs)), differs.copy(), []
    for name, at in places.items():
        wrong = at[differs[at]]
        untagged[wrong] = False
        passes, fails = (tally(wrong[kind[wrong] == k]) if items.passing else None for k in (0, 1))
        share, errors = weight(wrong) / whole if whole else 0.0, tally(wrong)
        counts.append(Tag(name, errors, passes, fails, share, tally(at), tally(at) - errors))
    counts.sort(key=lambda one: (-round(one.share, 12), -one.errors, one.tag))
    return Tags(counts, items.tally(untagged), weights is not None)


def _label_weights(study: Study) -> Floats | None:
    """What the label of each item to read stands for in the run. None if they are all alike."""
    draw, splits = study.draw, study.splits
    chosen: Flags | slice = slice(None)
    if splits and study.to_read is not study:
        draw = Draw(splits.run, draw.stated, draw.shares)
        chosen = splits.run.labelled if study.is_holdout_open else splits.tuning_labels
    if not (draw.method.is_weighted or draw.shares):
        return None
    return draw.design.strata.label_weight[draw.design.cell[chosen]]
