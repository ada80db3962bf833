"""Repeated split-half validation: calibrate on half of the labels, and correct the other half."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from judge_calibrator.stats.arrays import Codes, Floats
from judge_calibrator.stats.clusters import renumber, totals, unfolded
from judge_calibrator.stats.corrections import rogan_gladen
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.randomness import mersenne_twister

SPLITS = 400
_BLOCKS = 512
"""More clusters or items than this are dealt at random into blocks, which are split instead."""


class Errors(NamedTuple):
    """Each method's rate less the humans', on the other half of each split that it answers."""

    judge_rate: Floats
    pass_rate: Floats
    rogan_gladen: Floats


class SplitHalf:
    """The same splits for every judge."""

    def __init__(self, design: Design, passed: Codes) -> None:
        """A negative label in `passed` is unsure, and counts half."""
        self._at = at = unfolded(np.flatnonzero(design.labelled), design.count)
        labels = design.take(passed)[at].astype(np.intp)
        self._outcome = np.where(labels < 0, 2, labels)
        block, count = np.arange(len(labels)), len(labels)
        if design.cluster is not None:
            block, kept = renumber(design.cluster[at], len(design.cluster))
            count = len(kept)
        draws = mersenne_twister(0)
        if count > _BLOCKS:
            dealt = np.frombuffer(draws.randbytes(2 * count), "<u2") % _BLOCKS
            block, count = dealt.astype(np.intp)[block], _BLOCKS
        keys = np.frombuffer(draws.randbytes(SPLITS * count), "<u2").reshape(-1, count)
        self._block = block
        self._chosen = (keys.argsort(axis=1, kind="stable") < count // 2).astype(np.float64)

    def errors(self, design: Design, judge_passed: Codes) -> Errors:
        """`design` has the same labelled items, in this judge's strata."""
        cell = design.cell[self._at]
        weight = design.strata.label_weight[cell] if design.reweighted else None
        # With half of the labels, the headline would join more of the thin cells.
        stratum = replace(design, inclusion=design.inclusion / 2).strata.of_cell
        stratum, kept = renumber(stratum[cell], len(stratum))
        good, size = self._split(stratum, len(kept), weight)
        overall = good.sum(axis=1, keepdims=True) / size.sum(axis=1, keepdims=True)
        rates = np.where(size > 0, good / np.maximum(size, 1e-300), overall)
        truth = _other(overall[:, 0])
        corrected = (rates * _other(size)).sum(axis=1) / _other(size).sum(axis=1)

        good, size = self._split(design.take(judge_passed)[self._at] + 1, 3, weight)
        (_, fn, tp), (_, tn, fp), (_, fails, passes) = good.T, (size - good).T, _other(size).T
        scored = fails + passes
        judged = scored > 0
        usable = judged & (tp * tn > fp * fn)
        textbook = rogan_gladen(*np.array([tp, fp, fn, tn, scored, passes])[:, usable]).value
        return Errors(
            passes[judged] / scored[judged] - truth[judged],
            corrected - truth,
            (textbook - truth[usable])[(textbook >= 0) & (textbook <= 1)],
        )

    def _split(self, kind: Codes, kinds: int, weight: Floats | None) -> tuple[Floats, Floats]:
        """Splits × kinds: the human passes and the labels in the half that calibrates."""
        blocks = self._chosen.shape[1]
        keys = (self._block * kinds + kind) * 3 + self._outcome
        bad, good, unsure = totals(keys, weight, blocks * kinds * 3).reshape(-1, 3).T
        table = np.hstack([x.reshape(blocks, -1) for x in (good + unsure / 2, bad + good + unsure)])
        first = self._chosen @ table
        second = table.sum(axis=0) - first
        # Subtraction must leave an empty cell empty.
        both = np.concatenate([first, second * (second > 1e-9 * first)])
        return both[:, :kinds], both[:, kinds:]


def _other(halves: Floats) -> Floats:
    """Each split is used both ways round."""
    return np.roll(halves, SPLITS // 2, axis=0)
