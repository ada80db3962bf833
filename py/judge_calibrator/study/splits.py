"""Development, holdout and challenge items: which labels may be trusted, and for what."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np

from judge_calibrator.answers import Answer
from judge_calibrator.data.codes import compact, connect, set_apart
from judge_calibrator.data.model import BLANK_NAME, MISSING, Dataset, Groups, Items
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.options.compound import split_kind
from judge_calibrator.options.tuning import marks_in
from judge_calibrator.spellings import fold, listing
from judge_calibrator.stats.arrays import Codes, Flags
from judge_calibrator.stats.randomness import split_hashes
from judge_calibrator.study import identity, refusals
from judge_calibrator.study.identity import names_in
from judge_calibrator.study.settings import Settings

_SLIGHT = 0.05
"""Tuned verdicts on up to this share of a run hardly move its weights."""


@frozen
class Splits:
    run: Items
    """All but the challenge items, with every label. The flags below are over these."""
    development: Flags
    holdout: Flags
    challenge: Items
    source: Literal["column", "made", "examples"] = "column"
    made_by: str = ""
    """What a made split knows its items by."""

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
    def has_sides(self) -> bool:
        """A column may mark challenge items alone."""
        return bool(self.development.any() or self.holdout.any())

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
        if self._goes_whole(weighted):
            return _without(self.run, self.development)
        if not (weighted or self.tuning_labels.all()):
            return _without(self.run, self.tuning_labels)

        raters = {name: said.hiding(self.development) for name, said in self.run.raters.items()}
        return replace(self.run, human=self.run.human.hiding(self.development), raters=raters)

    def _goes_whole(self, weighted: bool) -> bool:
        """Whether unlabelled development items go too. A made split leaves a random half."""
        run, tuning = self.run, self.tuning_labels
        if self.source == "column" or run.count is not None or self.development.all():
            return False
        if weighted and self.source == "examples":
            return False
        if run.cluster is not None and _in_both(run.cluster, tuning, ~run.labelled):
            return True
        return weighted and run.tally(tuning) > _SLIGHT * run.size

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
        # Where chance alone chose the sides, texts recur across them as they will in any run.
        if items.text and self.source == "column":
            tuned, held = (set(names_in(items.text, side & labelled)) for side in sides)
            texts = len({*map(fold, tuned)} & {*map(fold, held)} - {""})
        # Ids that repeat are clusters too, and are named once.
        return (
            refusals.split_leak(ids, clusters * (clusters != ids), texts)
            if ids + clusters + texts
            else None
        )


def splits_of(dataset: Dataset, settings: Settings) -> dict[str, Splits | None]:
    """From the split column, `make_split` and `tuned_on`."""
    criteria, options, is_drawn = dataset.criteria, settings.options, settings.drawn_here
    found = {name: Splits.of(one, options.get("split_map", {})) for name, one in criteria.items()}
    marks = marks_in(options.get("tuned_on", ()))
    if not (marks or options.get("make_split")) or not any(one.labels for one in criteria.values()):
        return found
    splits = [found[name] or _unsplit(items) for name, items in criteria.items()]
    if options.get("make_split"):
        splits = _made(splits, is_drawn)
    if marks:
        splits = [_with_tuned(one, marks, is_drawn, dataset.roles) for one in splits]
    return dict(zip(criteria, splits, strict=True))


def _unsplit(items: Items) -> Splits:
    none = np.zeros_like(items.labelled)
    return Splits(items, none, none, items.take(none))


def _made(splits: Sequence[Splits], is_drawn: bool) -> list[Splits]:
    runs = [one.run for one in splits]
    if any(one.has_sides for one in splits):
        answers = [Answer("Go by the column", make_split=None), Answer("Ignore it", split=None)]
        raise InputError("A column splits the items already. Leave one out.", "make_split", answers)
    if why := identity.why_no_split(runs, is_drawn):
        raise InputError(why, "make_split", [Answer("Make no split", make_split=None)])
    keys = [identity.keys_of(run, is_drawn) for run in runs]
    made = []
    for one, own, side in zip(splits, keys, identity.development_sides(runs, keys), strict=True):
        run, made_by = one.run, identity.kinds_of(one.run, is_drawn)[0]
        if made_by == "text" and run.cluster is None:
            # Equal texts take one side together, which the intervals must allow for.
            texts, unit = np.unique(own, return_inverse=True)
            run = replace(run, cluster=unit.astype(np.int32)) if len(texts) < len(unit) else run
        made.append(Splits(run, side, ~side, one.challenge, "made", made_by))
    return made


def _with_tuned(
    splits: Splits, marks: Mapping[str, Sequence[int]], is_drawn: bool, roles: Roles
) -> Splits:
    run = splits.run
    if not (run.labels and (tuned := identity.tuned(run, marks, is_drawn, roles)).any()):
        return splits
    if not splits.has_sides:
        return replace(splits, development=tuned, holdout=~tuned, source="examples")
    return replace(splits, development=splits.development | tuned, holdout=splits.holdout & ~tuned)


def development_half(items: Items, among: Flags) -> Flags:
    """About half of these items, by a hash of their ids. Clusters and equal texts stay whole."""
    count = int(np.count_nonzero(among))
    ids = names_in(items.ids, among) if items.ids else [""] * count
    texts = [*map(fold, names_in(items.text, among))] if items.text else [""] * count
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
