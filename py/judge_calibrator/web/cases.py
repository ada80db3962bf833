"""The sample, and cases that each break something. All their counts are made up."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from judge_calibrator.frozen import frozen
from judge_calibrator.study.counts import Counts


@frozen
class Case:
    title: str
    counts: Counts
    lesson: str
    sampling: str = "random"

    @property
    def keywords(self) -> dict[str, Any]:
        return {**asdict(self.counts), "sampling": self.sampling}

    @property
    def typed(self) -> dict[str, str]:
        return {f"counts.{name}": str(value) for name, value in self.keywords.items()}

    @property
    def link(self) -> str:
        from urllib.parse import urlencode  # not needed for the first headline

        return f"#{urlencode(self.keywords)}"


CASES = {
    "sample": Case(
        "Sample",
        Counts(161, 21, 2, 16, 5000, 4700),
        "A typical judge: it passes nearly every good response, and over half of the bad ones too.",
    ),
    "below_zero": Case(
        "Below 0%",
        Counts(10, 6, 10, 34, 5000, 700),
        "The judge passed less of the run than it passes of bad responses alone, so Rogan–Gladen "
        "goes negative. A small sample is enough to cause that. The answer does not need its "
        "assumption, and stands.",
    ),
    "above_one": Case(
        "Above 100%",
        Counts(160, 20, 12, 8, 5000, 4700),
        "The judge passed more of the run than it passes of good responses alone, so Rogan–Gladen "
        "goes past 100%. Clipping it would claim a flawless system, though humans failed 28 items.",
    ),
    "j_zero": Case(
        "Coin-flip judge",
        Counts(55, 55, 45, 45, 5000, 3000),
        "This judge passes 55% of good responses and 55% of bad ones (J = 0). Rogan–Gladen would "
        "divide by zero. The answer falls back on what the labels say.",
    ),
    "j_negative": Case(
        "Backwards judge",
        Counts(30, 70, 70, 30, 5000, 2500),
        "This judge prefers bad responses (J < 0), which usually means that pass and fail were "
        "swapped somewhere. Rogan–Gladen is refused; the answer still holds.",
    ),
    "kappa_zero": Case(
        "85% agree, kappa 0",
        Counts(85, 15, 0, 0, 5000, 5000),
        "This judge passes everything. It agrees with the humans 85% of the time only because 85% "
        "of responses are good, and it catches nothing.",
    ),
    "hand_picked": Case(
        "Hand-picked",
        Counts(161, 21, 2, 16, 5000, 4700),
        "The sample's counts, from items that someone chose. The arithmetic would run just the "
        "same, but its result would describe their choice and not the run.",
        "hand-picked",
    ),
    "not_random": Case(
        "Not really random",
        Counts(87, 13, 33, 67, 5000, 4700),
        "Someone took 100 of the judge's passes and 100 of its fails, and called it random. "
        "Choose “At random within each judge verdict” to see the answer that these labels do give.",
    ),
    "no_disagreements": Case(
        "No disagreements",
        Counts(188, 0, 0, 12, 5000, 4700),
        "No mistake in 200 labels does not mean no mistakes. The textbook intervals would shrink "
        "to almost nothing here; the answer's leaves room for errors that were not seen.",
    ),
}


def matching(keywords: Mapping[str, Any]) -> Case | None:
    return next(
        (case for case in CASES.values() if case.keywords.items() <= keywords.items()), None
    )
