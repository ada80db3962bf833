"""What the page knows that the judge may have been tuned on. It outlives a change of files."""

import json
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from judge_calibrator.data.model import Dataset
from judge_calibrator.options import tuning
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.study import identity
from judge_calibrator.study.settings import Settings
from judge_calibrator.web.controls import button
from judge_calibrator.web.workspace.form import as_keywords
from judge_calibrator.web.workspace.state import State

if TYPE_CHECKING:
    from judge_calibrator.web.workspace import Workspace

TICK = "example "
"""It opens the name of each box that chooses an example."""
FORGET = "forget-examples"
_UNDER = "read under "
_TELLING_CHANGES = 10


class Memory:
    """Of one set of labels: the switches chosen, and the splits that errors were read under."""

    def __init__(self, space: "Workspace", dataset: Dataset) -> None:
        self._space, self._dataset = space, dataset
        self._keys = list(self._names())

    def _names(self) -> Iterator[str]:
        """The labels' files, and their order, which a revised judge's file has too."""
        if not self._space.loaded.drawn[1]:
            yield from self._space.state.choices.labels_in
        for items in self._dataset.criteria.values():
            changes = np.diff(items.human.level[items.labelled]) != 0
            if np.count_nonzero(changes) >= _TELLING_CHANGES:
                yield f"{len(changes)}-{zlib.crc32(changes.tobytes())}"

    @property
    def why_no_split(self) -> str:
        is_drawn = bool(self._space.loaded.drawn[1])
        return identity.why_no_split(self._dataset.criteria.values(), is_drawn)

    def keywords(self, settings: Settings) -> dict[str, Any]:
        """Errors that were read under another split may lie in this one's holdout."""
        known = {one for key in self._keys for one in self._space.state.tuning.get(key, ())}
        found = tuning.merged(settings.options, *self._space.loaded.tuning)
        if "make_split" in known and not (self._dataset.roles.split or self.why_no_split):
            found["make_split"] = True
        split = self._split({**settings.options, **found})
        if "open_holdout" in known or (split and known - {"make_split", split}):
            found["open_holdout"] = True
        return found

    def note_reading(self, settings: Settings) -> None:
        if split := self._split(settings.options):
            self._note(split)

    def choose(self, name: str) -> None:
        self._note(name)
        keep_in_draw(self._space, {name: True})

    def undo_split(self) -> None:
        state, progress = self._space.state, self._space.labels.progress
        state.put({"make_split": None})
        for key in self._keys:
            state.tuning[key] = [one for one in state.tuning.get(key, ()) if one != "make_split"]
        if progress and self._space.loaded is not self._space.own:
            kept = {k: v for k, v in progress.record.tuning.items() if k != "make_split"}
            progress.record = replace(progress.record, tuning=kept)

    def _note(self, fact: str) -> None:
        known = self._space.state.tuning
        known |= {key: sorted({*known.get(key, ()), fact}) for key in self._keys}

    def _split(self, options: Mapping[str, Any]) -> str:
        """All that decides the sides, in a few letters."""
        roles, by = self._dataset.roles, None
        if options.get("make_split"):
            items = next(iter(self._dataset.criteria.values()))
            by = identity.kinds_of(items, bool(self._space.loaded.drawn[1]))[:1]
            by += [one.rpartition(":")[2] for k in by for one in self._dataset.columns.get(k, ())]
        elif roles.split:
            by = [roles.split, str(options.get("split_map"))]
        return f"{_UNDER}{zlib.crc32(json.dumps(by).encode())}" if by else ""


def keep_in_draw(space: "Workspace", keywords: Mapping[str, Any]) -> None:
    """If the labels in use are those that were made here."""
    if (progress := space.labels.progress) and space.loaded is not space.own:
        progress.record = progress.record.with_tuning(keywords)


def add_fingerprints(state: State, keywords: Mapping[str, Any]) -> None:
    """They hold for any data."""
    known = tuning.merged(as_keywords(state.form.keywords(["tuned_on"])), keywords)
    state.put({"tuned_on": known.get("tuned_on")})


def listed(state: State) -> Markup:
    name = "Items that the judge was tuned on"
    remark = tag("small", " from examples; their labels do not count")
    remove = button("Remove", FORGET, None, "quiet", aria_label=f"Remove {name.lower()}")
    return join(bool(state.get("tuned_on")) and tag("li", tag("span", name, remark), remove))
