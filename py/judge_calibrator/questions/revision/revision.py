"""The judge against its earlier version, on the items that both scored."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace

import numpy as np

from judge_calibrator.data.model import pass_first
from judge_calibrator.figures import PROSE_ONLY, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.estimands import why_no_passing
from judge_calibrator.questions.judges.judge_pairs import siding
from judge_calibrator.questions.listing import Listing, positions_of, said_by
from judge_calibrator.questions.rate import comparison
from judge_calibrator.stats.agreement import can_weigh
from judge_calibrator.stats.arrays import Flags, Floats
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.paired_change import paired_change
from judge_calibrator.study import annotations, refusals
from judge_calibrator.study.study import Study

KINDS = ("broken", "still wrong", "fixed")
"""In the order for reading."""
NO_PAIRS = Refusal("no_labels", "No item has a human label and a verdict from both versions.")


@frozen
class Shift:
    before: Figure
    """The share under the earlier version."""
    after: Figure
    """The share under the revised judge, on the same items."""
    change: Figure
    """The second less the first, with a paired interval."""


@frozen
class Revision:
    fixed: int
    """Items that the earlier version got wrong and the revised judge gets right."""
    broken: int
    """Those that it got right, and the revised judge gets wrong."""
    still_wrong: int
    """Those that both get wrong. With a split, all three count the development items."""
    change: Figure
    """The change in agreement with the humans. With a split, it is measured on the holdout."""
    beyond_chance: bool
    """Whether its interval leaves out zero."""
    items: int
    """How many labels it rests on."""
    lost_verdicts: int
    """Labelled items that only the earlier version scored, which are not compared."""
    gained_verdicts: int
    """Those that only the revised judge scored."""
    agreement: Shift
    """On pass or fail, or where nothing passes, on the class."""
    specificity: Shift
    """Of the bad responses caught."""
    sensitivity: Shift
    """Of the good responses passed."""
    first: Sequence[Mapping[str, str]]
    """The first records of `listing`."""
    listing: Listing = field(metadata=PROSE_ONLY, repr=False)
    """Every item that was broken, left wrong or fixed."""


def analyse(study: Study) -> Revision:
    then, now = _right(study)
    has_label = study.annotations.has_label
    is_compared = ~np.isnan(then + now)
    overall = _shift(study, then, now, is_compared.astype(np.float64), NO_PAIRS)
    change = overall.change
    listing = _listing(study.to_read)
    broken, still_wrong, fixed = map(listing.study.items.tally, listing.kinds.values())
    return Revision(
        fixed=fixed,
        broken=broken,
        still_wrong=still_wrong,
        change=change,
        beyond_chance=leaves_out_zero(change),
        items=study.items.tally(is_compared),
        lost_verdicts=study.items.tally(has_label & np.isnan(now) & ~np.isnan(then)),
        gained_verdicts=study.items.tally(has_label & np.isnan(then) & ~np.isnan(now)),
        agreement=overall,
        specificity=_recall(study, 0, is_compared, comparison.NO_BAD),
        sensitivity=_recall(study, 1, is_compared, comparison.NO_GOOD),
        first=listing.records(),
        listing=listing,
    )


def leaves_out_zero(change: Figure) -> bool:
    return not isinstance(change, Refusal) and ((change.low or 0) > 0 or (change.high or 0) < 0)


def _design(study: Study, is_compared: Flags) -> Design | None:
    """None if the labels cannot be weighted to the run."""
    items, design = study.items, study.design
    assert items.before
    scored = (items.before.level >= 0) & (items.judge.level >= 0)
    if not design.reweighted or can_weigh(design, is_compared, scored):
        return design
    if study.draw.method.is_by_verdict:
        return None
    # No label need fall among the few verdicts that changed. The draw's own strata still hold.
    design = replace(study.draw.design_on(scored.astype(np.int8)), reweighted=True)
    return design if can_weigh(design, is_compared, scored) else None


def _right(study: Study) -> list[Floats]:
    items = study.items
    assert items.before
    if items.classes.continuous and not items.passing:
        return [np.full(len(items.labelled), np.nan)] * 2
    return siding(study, items.before, items.judge)


def _recall(study: Study, verdict: int, is_compared: Flags, otherwise: Refusal) -> Shift:
    """How often each version gives this verdict, where the humans do."""
    items = study.items
    if not (items.passing and items.before and items.before.passed is not None):
        return Shift(*[why_no_passing(study)] * 3)
    labels, said = pass_first(items.passing[0]), np.full(len(is_compared), 1 - verdict)
    member = annotations.siding_with(labels, study.annotations.on_passing, said)
    member = np.where(is_compared, member, np.nan)
    then, now = (member * (passed == verdict) for passed in (items.before.passed, items.passing[1]))
    return _shift(study, then, now, member, otherwise)


def _shift(study: Study, then: Floats, now: Floats, member: Floats, otherwise: Refusal) -> Shift:
    is_compared = ~np.isnan(then + now)
    if why := _why_not(study, is_compared):
        return Shift(why, why, why)
    if not (design := _design(study, is_compared)):
        return Shift(*[judge_agreement.UNLABELLED_VERDICT] * 3)
    unknown = np.where(is_compared, 0, np.nan)
    before, after = (paired_change(design, one + unknown, member, 0) for one in (then, now))
    change = paired_change(design, now - then, member)
    return Shift(*(study.figure(fit, otherwise) for fit in (before, after, change)))


def _why_not(study: Study, is_compared: Flags) -> Refusal | None:
    items, refusal = study.items, study.audit.refusal
    if refusal and (study.audit.leak or refusal.refused == refusals.DRAWN_BY):
        return refusal
    if items.classes.continuous and not items.passing:
        return judge_agreement.CONTINUOUS
    if not is_compared.any():
        return refusal if refusal == refusals.ONLY_SET_ASIDE else NO_PAIRS
    return None


def _listing(study: Study) -> Listing:
    """Where raters dispute an item, nobody can say which version is right."""
    items = study.items
    assert items.before
    then, now = (np.where(items.human.level >= 0, right, np.nan) for right in _right(study))
    masks = (then == 1) & (now == 0), (then == 0) & (now == 0), (then == 0) & (now == 1)
    kind = np.argmax(masks, axis=0)
    columns = {
        "kind": lambda at: [KINDS[code] for code in kind[at].tolist()],
        "human": said_by(study, items.human),
        "before": said_by(study, items.before),
        "judge": said_by(study, items.judge),
    }
    positions = positions_of(np.any(masks, axis=0), kind)
    return Listing(study, positions, columns, "revision", dict(zip(KINDS, masks, strict=True)))
