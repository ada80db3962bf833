"""What the checks are given: one criterion's values, and what they were taken to mean."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.answers import Answer
from judge_calibrator.data.annotators import Annotator
from judge_calibrator.data.cells import Cells
from judge_calibrator.data.codebook import Codebook, as_pass_fail
from judge_calibrator.data.codes import Codes
from judge_calibrator.data.interpret import Interpretation
from judge_calibrator.data.model import Ratings
from judge_calibrator.data.roles import Roles
from judge_calibrator.data.vocabulary import Side, Tally, Vocabulary
from judge_calibrator.frozen import frozen
from judge_calibrator.spellings import Value, quote


@frozen
class Said:
    """One judge's or person's values. People share a tally and a codebook."""

    side: Side
    annotator: Annotator
    vocabulary: Vocabulary
    tally: Tally
    codebook: Codebook
    collapsed: bool

    @property
    def name(self) -> str:
        return self.annotator.name

    def take(self, chosen: Codes | slice) -> "Said":
        return (
            self
            if isinstance(chosen, slice)
            else replace(self, annotator=self.annotator.take(chosen))
        )

    @cached_property
    def ratings(self) -> Ratings:
        inverse, used, _ = self.annotator.distinct
        found = self.codebook.rate(self.vocabulary, used, self.side)[0]
        return (as_pass_fail(found) if self.collapsed else found).take(inverse)

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """As written, on the scale or off it. NaN for a word or a blank."""
        return self.vocabulary.number[self.annotator.codes]


@frozen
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
        annotators: tuple[Sequence[Annotator], Sequence[Annotator]],
    ) -> "Reading":
        meaning = criteria[criterion]
        (humans, *tallies), (codebook, *codebooks) = meaning.tallies, meaning.codebooks
        collapsed = meaning.on_passing
        people = [
            Said("human", v, cells.people, humans, codebook, collapsed) for v in annotators[0]
        ]
        judges = [
            Said("judge", annotator, cells.judges, tally, own, collapsed)
            for annotator, tally, own in zip(annotators[1], tallies, codebooks, strict=True)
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
        return any(value in o.codebooks[0].level_of and value in o.hints.poles for o in others)


def correlation(one: NDArray[Any], other: NDArray[Any]) -> float:
    """0 where either does not vary."""
    if len(one) < 2 or one.min() == one.max() or other.min() == other.max():
        return 0.0
    return float(np.corrcoef(one, other)[0, 1])
