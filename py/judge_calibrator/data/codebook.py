"""A codebook turns the values of one judge, or of the people, into classes, passes and scores."""

from collections.abc import Mapping
from dataclasses import field, replace
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.data.codes import Codes
from judge_calibrator.data.model import MISSING, UNSURE, Classes, Ratings, pass_first
from judge_calibrator.data.vocabulary import CONFLICT, FAILED, Side, Vocabulary
from judge_calibrator.frozen import frozen
from judge_calibrator.spellings import UNCLEAR, UNSURE_WORDS, Value, spell
from judge_calibrator.stats.binomial import Number

PASS_FAIL = Classes(("pass", "fail"), None)
_ROUNDING = 1e-7
"""Of a bar's size. In single precision, 0.7 is 0.699999988."""


class Flaw(IntEnum):
    NONE = 0
    BLANK = 1
    UNSURE = 2
    UNKNOWN = 3
    OFF_SCALE = 4
    CONFLICT = 5
    FAILED = 6
    UNCLEAR = 7


_OWN_FLAWS = {CONFLICT: Flaw.CONFLICT, FAILED: Flaw.FAILED}


@frozen
class Codebook:
    classes: Classes
    level_of: Mapping[Value, int] = field(default_factory=dict)
    span: tuple[float, float] | None = None
    """Where values are scores, the lowest and highest that are valid."""
    passing: tuple[bool, ...] | None = None
    """For each class, whether it passes."""
    threshold: float | None = None
    declared: bool = False
    """Whether the user gave the scale."""
    descending: bool = False
    """Whether that scale has its best score lowest."""
    lower_passes: bool = False
    undirected: bool = False
    """Whether the classes are a yes and a no, of which neither is known to be good."""

    def reads_like(self, other: "Codebook") -> bool:
        return (self.classes, self.span) == (other.classes, other.span)

    def passes(self, score: Number) -> Number:
        assert self.threshold is not None
        margin = (self.threshold - score) if self.lower_passes else (score - self.threshold)
        return margin >= -_ROUNDING * abs(self.threshold)

    @property
    def knows_passing(self) -> bool:
        return self.passing is not None or self.threshold is not None

    @property
    def is_pass_fail(self) -> bool:
        return self.classes.points is None and self.passing == (True, False)

    @property
    def scale_name(self) -> str:
        return "–".join(map(spell, self.span or ()))

    def rate(
        self, vocabulary: Vocabulary, used: Codes, side: Side
    ) -> tuple[Ratings, NDArray[np.int8]]:
        """A rating and a `Flaw` for each code in `used`."""
        number = vocabulary.number[used]
        level = np.full(len(used), MISSING, np.int16)
        flaw = np.full(len(used), Flaw.OFF_SCALE if self.span else Flaw.UNKNOWN, np.int8)
        for at in np.flatnonzero(np.isnan(number)).tolist():
            word = vocabulary.meant[used[at]]
            level[at] = self.level_of.get(word, MISSING)
            flaw[at] = _OWN_FLAWS.get(int(used[at])) or _flaw_of(word)
        for value, index in self.level_of.items():
            if not isinstance(value, str):
                level[number == value] = index
        score = self._score(number, level)
        if self.span and score is not None:
            scored = ~np.isnan(score)
            level[scored] = self._level(score[scored])
        valid = level >= 0
        flaw[valid] = Flaw.NONE
        if side == "human":
            level[~valid & (flaw != Flaw.BLANK)] = UNSURE
        passed = None
        if self.threshold is not None and score is not None:
            passed = np.where(valid, self.passes(score), level).astype(np.int8)
        elif self.passing is not None:
            passed = np.where(valid, np.take(self.passing, level * valid), level).astype(np.int8)
        return Ratings(level, passed, score, self.lower_passes or self.descending), flaw

    def _score(
        self, number: NDArray[np.float64], level: NDArray[np.int16]
    ) -> NDArray[np.float64] | None:
        if self.span:
            return np.where((number >= self.span[0]) & (number <= self.span[1]), number, np.nan)
        points = self.classes.points
        return np.take([*points, np.nan], level) if points else None

    def _level(self, score: NDArray[np.float64]) -> Codes:
        if self.classes.points is None:
            return np.where(self.passes(score), 0, 1)
        points = np.array(self.classes.points)
        return np.searchsorted((points[:-1] + points[1:]) / 2, score, side="right")


def _flaw_of(word: Value) -> Flaw:
    if word in ("", "none"):
        return Flaw.BLANK
    if word == UNCLEAR:
        return Flaw.UNCLEAR
    return Flaw.UNSURE if word in UNSURE_WORDS else Flaw.UNKNOWN


def as_pass_fail(ratings: Ratings) -> Ratings:
    """The same ratings with pass and fail as their only classes."""
    assert ratings.passed is not None
    return replace(ratings, level=pass_first(ratings.passed).astype(np.int16))
