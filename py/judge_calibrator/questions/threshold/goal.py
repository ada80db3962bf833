"""What a threshold should achieve, as users state it."""

from collections.abc import Mapping
from typing import Any

from judge_calibrator.figures import Refusal
from judge_calibrator.stats.thresholds import Goal

NO_GOAL = Refusal(
    "no_goal",
    "To have one chosen, give the most bad responses that you can let through (the max "
    "false acceptance, such as 10%), or the costs of a false pass and of a false fail.",
)
_HALF_THE_COSTS = Refusal("no_goal", "Give the costs of both a false pass and a false fail.")


def goal_of(options: Mapping[str, Any]) -> Goal | Refusal:
    goal = Goal(*map(options.get, Goal._fields))
    if goal.false_pass_cost and goal.false_fail_cost:
        return goal
    if goal.false_pass_cost or goal.false_fail_cost or goal.review_cost:
        return _HALF_THE_COSTS
    return goal if goal.max_false_acceptance else NO_GOAL
