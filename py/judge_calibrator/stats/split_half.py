"""Corrections tried out of sample: calibrate on half of the labels, and correct the other half."""

import random
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from judge_calibrator.stats.binomial import Floats
from judge_calibrator.stats.clusters import renumber, totals
from judge_calibrator.stats.design import Codes, Design

SPLITS = 400
_PACKETS = 512
"""More clusters or items than this are dealt at random into packets, which are split instead."""


class Misses(NamedTuple):
    """Each method's rate less the humans', on the other half of each split that it answers."""

    judge_rate: Floats
    pass_rate: Floats
    rogan_gladen: Floats


class Halves:
    """The same splits for every judge. Python's generator gives them on every platform."""

    def __init__(self, design: Design, passed: Codes) -> None:
        """A negative label in `passed` is unsure, and counts half."""
        self._at = at = design.label_positions
        labels = design.take(passed)[at].astype(np.intp)
        self._outcome = np.where(labels < 0, 2, labels)
        packet, count = np.arange(len(labels)), len(labels)
        if design.cluster is not None:
            packet, kept = renumber(design.cluster[at], len(design.cluster))
            count = len(kept)
        draws = random.Random(0)
        if count > _PACKETS:
            dealt = np.frombuffer(draws.randbytes(2 * count), "<u2") % _PACKETS
            packet, count = dealt.astype(np.intp)[packet], _PACKETS
        keys = np.frombuffer(draws.randbytes(SPLITS * count), "<u2").reshape(-1, count)
        self._packet = packet
        self._chosen = (keys.argsort(axis=1, kind="stable") < count // 2).astype(np.float64)

    def misses(self, design: Design, judge_passed: Codes) -> Misses:
        """`design` has the same labelled items, in this judge's strata."""
        cell = design.cell[self._at]
        weight = design.strata.label_weight[cell] if design.reweighted else None
        # With half of the labels, the headline would join more of the thin cells.
        stratum = replace(design, draw_rate=design.draw_rate / 2).strata.of_cell
        stratum, kept = renumber(stratum[cell], len(stratum))
        good, size = self._split(stratum, len(kept), weight)
        overall = good.sum(axis=1, keepdims=True) / size.sum(axis=1, keepdims=True)
        rates = np.where(size > 0, good / np.maximum(size, 1e-300), overall)
        truth = _other(overall[:, 0])
        corrected = (rates * _other(size)).sum(axis=1) / _other(size).sum(axis=1)

        good, size = self._split(design.take(judge_passed)[self._at] + 1, 3, weight)
        (_, fn, tp), (_, tn, fp), (_, fails, passes) = good.T, (size - good).T, _other(size).T
        scored = fails + passes
        # Rogan–Gladen as one fraction of counts, so that its limits do not hang on rounding.
        top = (passes * (tn + fp) - fp * scored) * (tp + fn)
        bottom = (tp * tn - fp * fn) * scored
        answered, judged = (bottom > 0) & (top >= 0) & (top <= bottom), scored > 0
        return Misses(
            passes[judged] / scored[judged] - truth[judged],
            corrected - truth,
            top[answered] / bottom[answered] - truth[answered],
        )

    def _split(self, kind: Codes, kinds: int, weight: Floats | None) -> tuple[Floats, Floats]:
        """Splits × kinds: the human passes and the labels in the half that calibrates."""
        packets = self._chosen.shape[1]
        keys = (self._packet * kinds + kind) * 3 + self._outcome
        bad, good, unsure = totals(keys, weight, packets * kinds * 3).reshape(-1, 3).T
        table = np.hstack(
            [x.reshape(packets, -1) for x in (good + unsure / 2, bad + good + unsure)]
        )
        first = self._chosen @ table
        second = table.sum(axis=0) - first
        # Subtraction must leave an empty cell empty.
        both = np.concatenate([first, second * (second > 1e-9 * first)])
        return both[:, :kinds], both[:, kinds:]


def _other(halves: Floats) -> Floats:
    """Each split is used both ways round."""
    return np.roll(halves, SPLITS // 2, axis=0)
