"""Columns that grade the judge rather than the response."""

from itertools import chain

import numpy as np

from judge_calibrator.answers import Answer
from judge_calibrator.data.checks.reading import Reading
from judge_calibrator.data.direction import is_yes_no, yes_and_no
from judge_calibrator.data.model import MISSING
from judge_calibrator.data.reviews import BLANK_REVIEWS, REVIEW_PAIRS
from judge_calibrator.data.subjects import may_grade_the_judge, yes_means_wrong
from judge_calibrator.figures import Question
from judge_calibrator.spellings import ANSWER_PAIRS, VERDICT_PAIRS, listing, quote

_YES_OR_RIGHT = {*chain(*ANSWER_PAIRS, *VERDICT_PAIRS[2:]), "right"}
_FEWEST_OVERRULED = 5


def taken_as_label(reading: Reading) -> Question | None:
    if reading.roles.reviewed or not (reading.people and reading.judges):
        return None
    tally, judge, roles = reading.people[0].tally, reading.judges[0], reading.roles
    words = [word for pair in REVIEW_PAIRS for word in pair if tally.count(word)]
    if any(map(judge.tally.count, words)):
        return None
    by_values = 2 * sum(map(tally.count, words)) > tally.size
    two_way = 2 * sum(map(tally.count, _YES_OR_RIGHT)) > tally.size
    if not (by_values or (two_way and may_grade_the_judge(tally.name))):
        return None
    code, sign = "review_as_label", f"holds {listing(words)}" if by_values else "is named so"
    column = roles.human or roles.rater[0]
    review = Answer(f"{quote(tally.name)} says whether the verdict was right", reviewed=column)
    if roles.rater:
        review |= {"rater": None}
    return Question(
        code,
        f"Does {quote(tally.name)} grade the judge? It {sign}. Taken as the label, it would give "
        "the share of verdicts that people accept, not the share of responses that are good.",
        (review, roles.confirming(code, f"{quote(tally.name)} says whether the response was good")),
    )


def unclear_yes(reading: Reading) -> Question | None:
    """A yes under "changed" or "checked" could go either way."""
    if not (reading.roles.reviewed and reading.people):
        return None
    tally = reading.people[0].tally
    if not is_yes_no(tally) or yes_means_wrong(tally.name) is not None:
        return None
    yes, no = yes_and_no(tally)
    ways = {"right": ("agree", "disagree"), "wrong": ("disagree", "agree")}
    return Question(
        "review_direction",
        f"What does {quote(yes)} in {quote(tally.name)} say of the verdict?",
        tuple(
            reading.roles.mapping(f"{quote(yes)} means that it was {way}", "human", {yes: a, no: b})
            for way, (a, b) in ways.items()
        ),
    )


def only_overruled(reading: Reading) -> Question | None:
    if not (reading.roles.reviewed and reading.people):
        return None
    said = reading.people[0]
    level = said.codebook.rate(said.vocabulary, said.annotator.distinct[1], "human")[0].level
    overruled = int(said.annotator.distinct[2][level == 1].sum())
    if overruled < _FEWEST_OVERRULED or np.any(level == 0) or MISSING not in level:
        return None
    return Question(
        BLANK_REVIEWS,
        f"Was every verdict reviewed? {quote(said.name)} marks {overruled:,} as wrong and none as "
        "right. If only some were reviewed, mark those that were right too.",
        (reading.roles.confirming(BLANK_REVIEWS, "All were reviewed: a blank means right"),),
    )
