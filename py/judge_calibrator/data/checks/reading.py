"""What the checks are given: one criterion's values, and what they were taken to mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.answers import Answer
from judge_calibrator.data.annotators import Voice
from judge_calibrator.data.cells import Cells
from judge_calibrator.data.codebook import Legend, as_pass_fail
from judge_calibrator.data.codes import Codes
from judge_calibrator.data.interpret import Interpretation
from judge_calibrator.data.model import Ratings
from judge_calibrator.data.roles import Roles
from judge_calibrator.data.spellings import Value, quote
from judge_calibrator.data.vocabulary import Side, Tally, Vocabulary


@dataclass(frozen=True)
class Said:
    """One judge's or person's values. People share a tally and a legend."""

    side: Side
    voice: Voice
    vocabulary: Vocabulary
    tally: Tally
    legend: Legend
    collapsed: bool

    @property
    def name(self) -> str:
        return self.voice.name

    def take(self, chosen: Codes | slice) -> "Said":
        return self if isinstance(chosen, slice) else replace(self, voice=self.voice.take(chosen))

    @cached_property
    def ratings(self) -> Ratings:
        position, used, _ = self.voice.distinct
        found = self.legend.rate(self.vocabulary, used, self.side)[0]
        return (as_pass_fail(found) if self.collapsed else found).take(position)

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """As written, on the scale or off it. NaN for a word or a blank."""
        return self.vocabulary.number[self.voice.codes]


@dataclass(frozen=True)
class Reading:
    cells: Cells
    criterion: str
    criteria: Mapping[str, Interpretation]
    meaning: Interpretation
    people: Sequence[Said]
    judges: Sequence[Said]

    @staticmethod
    def of(
        cells: Cells,
        criterion: str,
        criteria: Mapping[str, Interpretation],
        voices: tuple[Sequence[Voice], Sequence[Voice]],
    ) -> "Reading":
        meaning = criteria[criterion]
        (humans, *tallies), (legend, *legends) = meaning.tallies, meaning.legends
        collapsed = meaning.on_passing
        people = [Said("human", v, cells.people, humans, legend, collapsed) for v in voices[0]]
        judges = [
            Said("judge", voice, cells.judges, tally, own, collapsed)
            for voice, tally, own in zip(voices[1], tallies, legends, strict=True)
            if tally.size
        ]
        return Reading(cells, criterion, criteria, meaning, people * bool(humans.size), judges)

    @property
    def roles(self) -> Roles:
        return self.cells.roles

    @property
    def scope(self) -> str:
        """What starts a pass label or a confirmation that is for this criterion alone."""
        return f"{self.criterion}:" * (len(self.criteria) > 1)

    def confirming(self, code: str, label: str) -> Answer:
        """What is true of one criterion's values need not be of another's."""
        return self.roles.confirming(self.scope + code, self.where(label))

    def where(self, label: str) -> str:
        return f"{label}, on {quote(self.criterion)}" if self.scope else label

    def is_a_label_elsewhere(self, value: Value) -> bool:
        """Whether mapping it, which holds for every criterion, would spoil another's labels."""
        others = (found for name, found in self.criteria.items() if name != self.criterion)
        return any(value in o.legends[0].level_of and value in o.hints.poles for o in others)


def correlation(one: NDArray[Any], other: NDArray[Any]) -> float:
    """0 where either does not vary."""
    if len(one) < 2 or one.min() == one.max() or other.min() == other.max():
        return 0.0
    return float(np.corrcoef(one, other)[0, 1])
