"""The criteria of a draw, and which of their rows are one item."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.answers import Answer
from judge_calibrator.data.alignment import places_like
from judge_calibrator.data.codes import combine, compact, connect, first_of
from judge_calibrator.data.model import MISSING, Items, Ratings
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.labelling.log import UNSURE
from judge_calibrator.spellings import listing, quote
from judge_calibrator.stats.arrays import Codes, Indexes

LEFT, RIGHT, TIE = "left", "right", "tie"
PASS_FAIL = ("pass", "fail")
_LONGEST_SCALE = 10


@frozen
class Criterion:
    name: str
    items: Items
    rows: Indexes
    """Where each of `items` stands in the run's table."""
    item: Indexes
    """Which of the run's items each is."""
    headings: Sequence[str]
    """What the file calls its verdicts."""
    is_a_pair: bool
    """Whether raters see two responses side by side."""
    pass_fail: bool
    """Whether raters say pass or fail though the judge gives scores."""

    @cached_property
    def sides(self) -> tuple[str, str] | None:
        """What the judge calls A and B, where raters choose between them."""
        sides, names = self.items.sides, self.items.classes.names
        is_a_choice = self.is_a_pair or self.items.judge.passed is None
        return (names[sides[0]], names[sides[1]]) if sides and is_a_choice else None

    @cached_property
    def passed(self) -> NDArray[np.int8]:
        """By the judge."""
        if (passed := self.passes(self.items, self.items.judge)) is None:
            problem = "Say which verdicts pass, or give the score from which they do."
            field = "pass_from" if self.items.classes.points else "pass_label"
            raise InputError(problem, field, r.answers if (r := self.items.pass_rule) else ())
        return passed

    def passes(self, items: Items, ratings: Ratings) -> NDArray[np.int8] | None:
        """In a choice between two responses, 1 for A and 0 for B."""
        if not (self.sides and items.sides):
            return ratings.passed
        chosen = [ratings.level == side for side in items.sides]
        return np.select(chosen, [1, 0], MISSING).astype(np.int8)

    @property
    def choices(self) -> list[str]:
        """The labels that a rater can give, besides "unsure"."""
        if self.sides:
            return [*((LEFT, RIGHT) if self.is_a_pair else self.sides), TIE]
        is_graded = 2 < len(self.items.classes.points or ()) <= _LONGEST_SCALE
        return list(self.items.classes.names if is_graded and not self.pass_fail else PASS_FAIL)

    @property
    def allowed(self) -> str:
        return f"{', '.join(self.choices)} or {UNSURE}"

    def as_judged(self, label: str, is_flipped: bool) -> str:
        """In the judge's words, which name a response where the rater's name a side."""
        if self.sides and self.is_a_pair and label in (LEFT, RIGHT):
            return self.sides[(label == RIGHT) != is_flipped]
        return label


def one_at_a_time(names: Sequence[str], why: str) -> InputError:
    answers = [Answer(f"Label {quote(name)}", only_criterion=name) for name in names[:8]]
    problem = f"{why} Draw for one of {listing(names)} at a time."
    return InputError(problem.strip(), "only_criterion", answers)


def item_numbers(criteria: Mapping[str, Items]) -> dict[str, Indexes]:
    """Which item each entry is of. One that the commonest criterion lacks stands alone."""
    lead = max(criteria.values(), key=lambda items: len(items.row_numbers))
    found, size = {}, len(lead.row_numbers)
    for name, items in criteria.items():
        places = np.arange(len(lead.row_numbers)) if items is lead else places_like(lead, items)
        if places is None:
            places = np.full(len(items.row_numbers), MISSING, np.intp)
        alone = np.flatnonzero(places < 0)
        places[alone] = size + np.arange(len(alone))
        found[name], size = places, size + len(alone)
    if len(criteria) > 1 and size == sum(map(len, found.values())):
        raise one_at_a_time([*criteria], "No id shows which rows are the same item.")
    return found


def first_rows(criteria: Sequence[Criterion]) -> Indexes:
    """A row of the table for each item."""
    item = np.concatenate([one.item for one in criteria])
    rows = np.concatenate([one.rows for one in criteria])
    return first_of(item, rows, int(item.max()) + 1).astype(np.intp)


def all_passed(
    criteria: Sequence[Criterion], passed: Sequence[Codes], size: int
) -> NDArray[np.int8]:
    """For each item, 0 if it fails any criterion, else 1 if it passes all, else MISSING."""
    found = np.ones(size, np.int8)
    for value in (MISSING, 0):
        for one, own in zip(criteria, passed, strict=True):
            found[one.item[np.maximum(own, MISSING) == value]] = value
    return found


def twins(criteria: Sequence[Criterion], size: int) -> Codes:
    """A code for each item, shared by those that are twins under the very same criteria."""
    if all(one.items.twins is None for one in criteria):
        return np.arange(size)
    parts = [np.full(size, MISSING, np.intp) for _ in criteria]
    for one, own in zip(criteria, parts, strict=True):
        own[one.item] = one.item if one.items.twins is None else one.items.twins
    return compact(combine(parts))[0]


def systems(criteria: Sequence[Criterion], size: int) -> Indexes:
    """A number for each item's system. Without any, they are all 0."""
    found = np.zeros(size, np.intp)
    known: dict[str, int] = {}
    for one in criteria:
        if groups := one.items.system:
            places = np.array([known.setdefault(name, len(known)) for name in groups.names])
            found[one.item] = places[groups.codes]
    return found


def clusters(criteria: Sequence[Criterion], size: int) -> Codes | None:
    """Each item's. Whatever one criterion keeps together stays together."""
    found: Codes | None = None
    for one in criteria:
        if (cluster := one.items.cluster) is not None:
            own = np.arange(size, dtype=np.int32) + int(cluster.max()) + 1
            own[one.item] = cluster
            found = own if found is None else compact(connect(found, own))[0]
    return found
