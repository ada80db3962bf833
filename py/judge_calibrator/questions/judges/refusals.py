"""Why a judge has no cost, or none is named as the cheapest."""

from collections.abc import Sequence

from judge_calibrator.figures import Refusal
from judge_calibrator.spellings import joined

NO_PRICE = Refusal("no_price", "This needs the tokens and prices of every judge involved.")
NO_VOLUME = Refusal("no_volume", "The number of verdicts per month is not given.")
NO_BAR = Refusal("no_bar", "Give a least kappa or recall to find the cheapest that will do.")


def none_clears(hopeful: Sequence[str]) -> Refusal:
    if not hopeful:
        return Refusal("none_clears", "Every judge misses your bar. Try another prompt or model.")
    said = f"No judge is shown to clear your bar. With more labels, {joined(hopeful)} might."
    return Refusal("none_shown_to_clear", said)


def unpriced(clear: Sequence[str], missing: Sequence[str]) -> Refusal:
    said = f"Your bar is cleared by {joined(clear)}. To find the cheapest, give the tokens"
    return Refusal("no_price", f"{said} and prices of {joined(missing)}.")
