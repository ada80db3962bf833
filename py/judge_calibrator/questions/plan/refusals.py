"""Why there is no plan, or why a margin or a decision is out of reach."""

from collections.abc import Sequence

from judge_calibrator.answers import Answer
from judge_calibrator.document.numbers import counted, percent, points, roughly
from judge_calibrator.figures import Question, Refusal
from judge_calibrator.spellings import listing, quote

BY_LABEL = Refusal(
    "by_label", "Labels drawn within each human label cannot be joined with a further random draw."
)
_MUCH_UNSURE = 0.02
_ON_THE_BAR = "The rate is all but on the bar."


def unsettled_labels(items: int, narrowest: float, unsure: float) -> Refusal:
    return Refusal(
        "unsettled_labels",
        f"{_limit(items, narrowest)} The {percent(unsure)} of labels that stay unsettled add "
        f"±{points(unsure / 2)} however many you have, so adjudicate those first.",
    )


def run_too_small(items: int, narrowest: float, enough: float) -> Refusal:
    larger = f" of over {roughly(enough)} items" if enough > items else ""
    return Refusal(
        "run_too_small",
        f"{_limit(items, narrowest)} The run is itself only a sample of what the system does, so "
        f"this takes a larger run{larger}.",
    )


def _limit(items: int, narrowest: float) -> str:
    return f"Even labelling all {counted(items, 'item')} gives ±{points(narrowest)}."


def too_close(items: int, chance: float, unsure: float, of_run: bool) -> Refusal:
    said = f"Even labelling all {counted(items, 'item')} decides it only {chance:.0%} of the time."
    if of_run or unsure > _MUCH_UNSURE:
        why = f"The {percent(unsure)} of labels that stay unsettled count both ways: adjudicate."
        return Refusal("unsettled_labels", f"{said} {why if unsure else _ON_THE_BAR}")
    return Refusal(
        "run_too_small",
        f"{said} The truth may be too near the bar for a run of this size, which is itself only a "
        "sample of what the system does. If only these items matter, make the target “this-run”.",
    )


def no_baseline(systems: Sequence[str]) -> Refusal:
    named = f"one of {listing(systems)}" if systems else "a system in the files"
    return Refusal("no_baseline", f"A drop needs a baseline: {named}, or a saved record.")


def of_baseline(why: Refusal) -> Refusal:
    return Refusal(why.refused, f"The baseline has no pass rate. {why.reason}")


def which_criterion(names: Sequence[str]) -> Question:
    answers = tuple(Answer(quote(name), only_criterion=name) for name in names)
    return Question(
        "several_criteria", "Each criterion has its own plan. Which is wanted?", answers
    )
