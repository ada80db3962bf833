"""Why no threshold is chosen, or a figure about it is withheld."""

from judge_calibrator.document.numbers import counted, level
from judge_calibrator.figures import Refusal
from judge_calibrator.study.learning import MOST_UNFOLDED

NO_GOAL = Refusal(
    "no_goal",
    "To have one chosen, give the most bad responses that you can let through (the max "
    "false acceptance, such as 10%), or the costs of a false pass and of a false fail.",
)
HALF_THE_COSTS = Refusal("no_goal", "Give the costs of both a false pass and a false fail.")
ONE_KIND = Refusal(
    "too_few_to_tune",
    "The development labels must hold both good and bad responses. Label more items for them.",
)
TOO_MANY_GROUPED = Refusal(
    "grouped_rows",
    f"Over {MOST_UNFOLDED:,} labels are in grouped rows, too many to split one by one. Group "
    "them by a split column too, of development and holdout, and give that as the split.",
)
NO_HOLDOUT = Refusal("no_holdout", "No holdout item has both a score and a settled label.")
PASS_NOTHING = Refusal(
    "pass_nothing",
    "On the development labels, your goal is met best by passing nothing: too many bad responses "
    "get even the best score. That takes a better judge, or a looser goal.",
)
MIX_UNKNOWN = Refusal(
    "by_label_unsupported",
    "Costs depend on how common bad responses are, which labels drawn by human label do not "
    "show. Set a limit on false acceptance instead.",
)


def too_few_for(cap: float, needed: int) -> Refusal:
    return Refusal(
        "too_few_to_tune",
        f"A cap of {level(cap)} takes at least {counted(needed, 'bad response')} among the "
        "development labels, and more if they were drawn unevenly. Label more, or loosen it.",
    )


def not_probabilities(claim: str, certainty: int) -> Refusal:
    outside = f"Some scores lie outside 0 to {certainty}, so they are not {claim}."
    return Refusal("not_probabilities", outside)
