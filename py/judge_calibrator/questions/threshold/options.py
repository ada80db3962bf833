"""What a threshold should achieve, as users state it."""

import math
from collections.abc import Mapping
from typing import Any

from judge_calibrator.data.spellings import fold, listing, number_in
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Refusal
from judge_calibrator.stats.thresholds import Goal
from judge_calibrator.study.keyword import Option
from judge_calibrator.study.splits import SPLIT_MAP

CERTAINTY = {"probabilities": 1, "percentages": 100}
"""For each thing that scores may claim to be, the score of a certain pass."""

NO_GOAL = Refusal(
    "no_goal",
    "To have one chosen, give the most bad responses that you can let through (the max "
    "false acceptance, such as 10%), or the costs of a false pass and of a false fail.",
)
_HALF_THE_COSTS = Refusal("no_goal", "Give the costs of both a false pass and a false fail.")


def _cost(given: object, field: str) -> float:
    text = str(given).strip().strip("$€£")
    # 1,000 is a thousand to some and one to others.
    cost = number_in(text, decimal_comma=len(text.partition(",")[2]) < 3)
    if not 1e-12 <= cost <= 1e12:
        raise InputError("Give a number above 0, such as 2.5 or 1000.", field)
    return cost


def _cap(given: object, field: str) -> float:
    text = str(given).strip()
    cap = number_in(text.removesuffix("%"), decimal_comma=True) / (100 if "%" in text else 1)
    if math.isnan(cap) or not 0 < cap < 1:
        raise InputError("Give a share above 0 and below 1, such as 0.05 or 5%.", field)
    return cap


def _claim(given: object, field: str) -> str:
    if (claim := fold(str(given))) not in CERTAINTY:
        raise InputError(f"The choices are {listing(CERTAINTY)}.", field)
    return claim


OPTIONS = {
    "max_false_acceptance": Option(
        "Bad let through, at most",
        "the largest share of bad responses that may pass",
        "SHARE",
        example="such as 10%",
        parse=_cap,
        common=True,
    ),
    "max_false_rejection": Option(
        "Good rejected, at most",
        "the largest share of good responses that may fail; people review the scores between",
        "SHARE",
        example="adds a review band",
        parse=_cap,
    ),
    "false_pass_cost": Option(
        "Cost of passing a bad one",
        "what it costs to let one bad response through, in any unit",
        "COST",
        example="such as 5",
        parse=_cost,
    ),
    "false_fail_cost": Option(
        "Cost of failing a good one",
        "what it costs to reject one good response",
        "COST",
        example="such as 1",
        parse=_cost,
    ),
    "review_cost": Option(
        "Cost of a review",
        "what it costs to have a person decide one item",
        "COST",
        example="adds a review band",
        parse=_cost,
    ),
    "scores_are": Option(
        "The scores claim to be",
        "if each score claims to be the chance of a pass: probabilities (0-1) or percentages",
        "|".join(CERTAINTY),
        parse=_claim,
        choices=tuple(CERTAINTY),
    ),
    "split_map": SPLIT_MAP,
}


def goal_of(options: Mapping[str, Any]) -> Goal | Refusal:
    goal = Goal(*map(options.get, Goal._fields))
    if goal.false_pass_cost and goal.false_fail_cost:
        return goal
    if goal.false_pass_cost or goal.false_fail_cost or goal.review_cost:
        return _HALF_THE_COSTS
    return goal if goal.max_false_acceptance else NO_GOAL
