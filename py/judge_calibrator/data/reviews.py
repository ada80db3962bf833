"""Labels that follow from a review of each verdict: the verdict if upheld, else its opposite."""

from collections.abc import Mapping

import numpy as np

from judge_calibrator.data.codebook import Codebook, as_pass_fail
from judge_calibrator.data.model import MISSING, UNSURE, Classes, Ratings
from judge_calibrator.data.subjects import yes_means_wrong
from judge_calibrator.data.vocabulary import Tally
from judge_calibrator.errors import InputError
from judge_calibrator.spellings import ANSWER_PAIRS, VERDICT_PAIRS, Value, listing, quote

REVIEW_PAIRS: tuple[tuple[Value, Value], ...] = (
    ("agree", "disagree"),
    ("agreed", "disagreed"),
    ("agrees", "disagrees"),
    ("upheld", "overturned"),
    ("uphold", "overturn"),
    ("confirmed", "overruled"),
    ("confirm", "override"),
    ("match", "mismatch"),
)
"""Words that can only be about the verdict."""
BLANK_REVIEWS = "blank_reviews"
"""Confirming this says that every verdict was reviewed, and only the wrong ones marked."""
_LABELS = ("pass", "passed")


def review_codebook(tally: Tally, named: frozenset[Value]) -> Codebook:
    """Under it, an upheld verdict passes. "Pass" itself is a label, unless it was mapped to."""
    words = [pair for pair in VERDICT_PAIRS if pair[0] not in _LABELS or named.intersection(pair)]
    answers = [pair[::-1] if yes_means_wrong(tally.name) else pair for pair in ANSWER_PAIRS]
    pairs = (*REVIEW_PAIRS, ("right", "wrong"), ("ok", "wrong"), *words, *answers)
    level_of: Mapping[Value, int] = {v: level for pair in pairs for level, v in enumerate(pair)}
    if 2 * sum(map(tally.count, level_of)) < tally.size:
        values: list[Value] = [*tally.words, *tally.numbers.tolist()]
        raise InputError(
            f"{quote(tally.name)} must say whether each verdict was right, as agree and disagree "
            f"or yes and no do. It holds {listing(values)}.",
            "reviewed",
        )
    return Codebook(Classes(("right", "wrong"), None), level_of, passing=(True, False))


def labels_from(review: Ratings, verdict: Ratings, blank_is_upheld: bool) -> Ratings:
    """A review of an unscored verdict says nothing of the item, and counts as unsure."""
    assert review.passed is not None
    if verdict.passed is None:
        return review
    upheld = np.where((review.passed == MISSING) & blank_is_upheld, 1, review.passed)
    follows = np.where(verdict.passed < 0, UNSURE, upheld == verdict.passed)
    passed = np.where(upheld < 0, upheld, follows).astype(np.int8)
    return as_pass_fail(Ratings(review.level, passed, None))
