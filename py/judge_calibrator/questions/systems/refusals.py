"""Why systems cannot be compared, in words."""

from judge_calibrator.figures import Refusal

UNLABELLED = Refusal("no_labels", "It has no labels, and another system's cannot stand in.")
SETTLE_FIRST = Refusal("unsure_labels", "Settle the unsure labels first: they could turn it round.")
TOO_CLOSE = Refusal("too_close", "There is no gap for more labels to confirm.")
IDENTICAL = Refusal("too_close", "Their responses are all identical, so no label can part them.")
UNSEEN = Refusal("no_labels", "Label both systems on prompts where their responses differ.")
OUTGROWN = "That takes more items than the runs have."


def of_system(name: str, why: Refusal) -> str:
    return f"{name} has no corrected rate. {why.reason}"
