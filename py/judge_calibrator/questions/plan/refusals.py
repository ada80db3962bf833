"""Why a margin is out of reach, where labelling all `items` would give the `narrowest`."""

from judge_calibrator.document.numbers import counted, percent, points, roughly
from judge_calibrator.figures import Refusal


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
