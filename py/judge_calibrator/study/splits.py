"""Development, holdout and challenge items: which labels may be trusted, and for what."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from judge_calibrator.data.codes import compact, connect, set_apart
from judge_calibrator.data.model import BLANK_NAME, MISSING, Groups, Items
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.options.compound import split_kind
from judge_calibrator.spellings import fold, listing
from judge_calibrator.stats.arrays import Codes, Flags
from judge_calibrator.stats.randomness import split_hashes
from judge_calibrator.study import refusals


@frozen
class Splits:
    run: Items
    """All but the challenge items, with every label. The flags below are over these."""
    development: Flags
    holdout: Flags
    challenge: Items

    @staticmethod
    def of(items: Items, meanings: Mapping[str, str]) -> "Splits | None":
        if items.split is None:
            return None
        meanings = {fold(name): kind for name, kind in meanings.items()}
        kinds = {name: meanings.get(fold(name)) or split_kind(name) for name in items.split.names}
        if unclear := [name for name, kind in kinds.items() if not kind]:
            raise InputError(
                f"The split {listing(unclear)} could mean several things. If the judge or its "
                f"threshold was tuned on it, write {fold(unclear[0])}=development; if not, "
                f"{fold(unclear[0])}=holdout. The other kinds are challenge and run.",
                "split_map",
            )
        development, holdout, challenge = (
            np.array([kinds[name] == kind for name in items.split.names])[items.split.codes]
            for kind in ("development", "holdout", "challenge")
        )
        if challenge.all():
            raise InputError("Every item is a challenge item, which leaves no run.", "split")
        run = _without(items, challenge) if challenge.any() else items
        return Splits(run, development[~challenge], holdout[~challenge], items.take(challenge))

    @cached_property
    def tuning_labels(self) -> Flags:
        tuning: Flags = self.development & (self.run.human.level != MISSING)
        return tuning

    @property
    def set_aside(self) -> int:
        """How many labels stay out of the report."""
        return self.run.tally(self.tuning_labels) + self.challenge.labels

    def trusted(self, weighted: bool) -> Items:
        """The run without its labelled development items, whose verdicts tuning has bent.

        A weighted draw took them unevenly, so there they stay, unlabelled, to keep the weights.
        """
        if not self.tuning_labels.any():
            return self.run
        if not (weighted or self.tuning_labels.all()):
            return _without(self.run, self.tuning_labels)

        raters = {name: said.hiding(self.development) for name, said in self.run.raters.items()}
        return replace(self.run, human=self.run.human.hiding(self.development), raters=raters)

    @cached_property
    def leak(self) -> Refusal | None:
        """Whether tuning has seen the holdout, or the labelled run items that count with it."""
        items, labelled = self.run, self.run.human.level != MISSING
        sides = self.development, (self.holdout | labelled) & ~self.development
        if not all(side.any() for side in sides):
            return None
        ids = clusters = texts = 0
        if items.ids:
            names = items.ids.names
            ids = sum(names[code] != BLANK_NAME for code in _in_both(items.ids.codes, *sides))
        if items.cluster is not None:
            clusters = len(_in_both(items.cluster, *sides))
        if items.text:
            tuned, held = (set(_names(items.text, side & labelled)) for side in sides)
            texts = len({*map(fold, tuned)} & {*map(fold, held)} - {""})
        # Ids that repeat are clusters too, and are named once.
        return (
            refusals.split_leak(ids, clusters * (clusters != ids), texts)
            if ids + clusters + texts
            else None
        )


def development_half(items: Items, among: Flags) -> Flags:
    """About half of these items, by a hash of their ids. Clusters and equal texts stay whole."""
    count = int(np.count_nonzero(among))
    ids = _names(items.ids, among) if items.ids else [""] * count
    texts = [*map(fold, _names(items.text, among))] if items.text else [""] * count
    unit: Codes = np.arange(count) if items.cluster is None else compact(items.cluster[among])[0]
    if items.text:
        first = {"": 0}
        same = np.array([first.setdefault(text, len(first)) for text in texts], np.intp)
        unit = connect(unit, set_apart(same, same == 0))
    keys = (name or text or str(at) for at, (name, text) in enumerate(zip(ids, texts, strict=True)))
    least = np.full(count, 0xFFFFFFFF, np.uint32)
    np.minimum.at(least, unit, split_hashes(keys))
    chosen = np.zeros(len(among), np.bool_)
    chosen[among] = least[unit] % 2 == 0
    return chosen


def _names(groups: Groups, among: Flags) -> list[str]:
    names = map(groups.names.__getitem__, groups.codes[among].tolist())
    return ["" if name == BLANK_NAME else name for name in names]


def _in_both(codes: Codes, one: Flags, other: Flags) -> list[int]:
    size = int(codes.max()) + 1
    here, there = (np.bincount(codes[side], minlength=size) > 0 for side in (one, other))
    shared: list[int] = np.flatnonzero(here & there).tolist()
    return shared


def _without(items: Items, dropped: Flags) -> Items:
    """The other items, less any system, stratum or slice that this leaves empty."""
    items = items.take(~dropped)

    def compacted(groups: Groups) -> Groups:
        codes, used, _ = compact(groups.codes)
        return Groups(codes, [groups.names[code] for code in used.tolist()])

    return replace(
        items,
        system=items.system and compacted(items.system),
        stratum=items.stratum and compacted(items.stratum),
        slices={name: compacted(groups) for name, groups in items.slices.items()},
    )
