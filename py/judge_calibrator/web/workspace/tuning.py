"""What the page knows that the judge may have been tuned on. It outlives a change of files."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from judge_calibrator.api.files import Report
from judge_calibrator.api.tuned import with_tuning
from judge_calibrator.data.model import Items
from judge_calibrator.data.roles import Roles
from judge_calibrator.options import tuning
from judge_calibrator.release.sketch import BUCKETS, Sketch, are_alike
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.stats.randomness import sketch_hashes
from judge_calibrator.study import identity
from judge_calibrator.study.settings import Settings
from judge_calibrator.study.study import Study
from judge_calibrator.web.controls import button
from judge_calibrator.web.workspace.form import as_keywords
from judge_calibrator.web.workspace.state import State

if TYPE_CHECKING:
    from judge_calibrator.web.workspace import Workspace

TICK = "example "
"""It opens the name of each box that chooses an example."""
FORGET = "forget-examples"
_MOST_MARKS = 500
"""Hashes are a random sample, and this many show any new deal of the sides."""
_MOST_SKETCHED = 3
_TELLING_CHANGES = 10
_readable: WeakKeyDictionary[Report, dict[str, dict[str, list[int]]]] = WeakKeyDictionary()
"""By criterion, the marks of a report's development items, which each step through a list notes."""


class Memory:
    """Of one set of labels: the switches chosen, and the items whose errors were open to reading.

    The set is known by its files, or in any order, with some labels corrected or added.
    """

    def __init__(self, space: "Workspace", roles: Roles) -> None:
        self._space, self._roles, self._dataset = space, roles, space.loaded.dataset(roles)
        self._loaded, self._is_drawn = space.loaded, bool(space.loaded.drawn[1])
        self._files = [] if self._is_drawn else space.state.choices.labels_in

    @cached_property
    def _sketches(self) -> list[Sketch]:
        criteria = self._dataset.criteria
        names = sorted(name for name in criteria if criteria[name].labels)[:_MOST_SKETCHED]
        found = (one for name in names for one in _sketches(criteria[name]))
        return self._loaded.recall("sketches", self._roles, lambda: [*found])

    @property
    def _known(self) -> list[dict[str, Any]]:
        return [
            one
            for one in self._space.state.tuning
            if {*one["files"]} & {*self._files}
            or any(are_alike(Sketch(*a), b) for a in one["sketches"] for b in self._sketches)
        ]

    @property
    def why_no_split(self) -> str:
        return identity.why_no_split(self._dataset.criteria.values(), self._is_drawn)

    @property
    def was_split(self) -> bool:
        return any("read" in one for one in self._known)

    def report(self, settings: Settings) -> Report:
        """Errors that were read under another split may lie in this one's holdout."""
        loaded, known = self._space.loaded, self._known
        chosen = tuning.merged(*known)
        if self._roles.split or self.why_no_split:
            chosen.pop("make_split", None)
        settings = with_tuning(settings, chosen, *loaded.tuning)
        report = loaded.report(self._roles, settings, earlier := self._space.earlier)
        if any(
            self._holds_out(findings.study, marks)
            for read in (one.get("read", {}) for one in known)
            for name, findings in report.criteria.items()
            for marks in ([read[name]] if name in read else read.values())
        ):
            return loaded.report(
                self._roles, with_tuning(settings, {"open_holdout": True}), earlier
            )
        return report

    def _holds_out(self, study: Study, marks: Mapping[str, list[int]]) -> bool:
        if not (marks and study.splits and study.has_holdout):
            return False
        found = identity.bears_any(study.items, marks, self._goes_by_row(study.items))
        return study.splits.source == "made" if found is None else found

    def _goes_by_row(self, items: Items) -> bool:
        return self._is_drawn or not identity.kinds_of(items, False)

    def note_reading(self, report: Report) -> None:
        read = self._entry().setdefault("read", {})
        if report not in _readable:
            studies = {name: one.study.development for name, one in report.criteria.items()}
            _readable[report] = {n: self._marks(own.items) for n, own in studies.items() if own}
        for name, found in _readable[report].items():
            marks = read.setdefault(name, {})
            for kind, hashes in found.items():
                marks[kind] = sorted({*marks.get(kind, ()), *hashes[:_MOST_MARKS]})[:_MOST_MARKS]

    def _marks(self, items: Items) -> dict[str, list[int]]:
        items = replace(items, text=None) if items.ids else items  # Texts are slow to read.
        return tuning.marks_in(identity.fingerprints(items, self._goes_by_row(items)))

    def choose(self, name: str) -> None:
        self._entry()[name] = True
        keep_in_draw(self._space, {name: True})

    def undo_split(self) -> None:
        progress = self._space.labels.progress
        self._space.state.put({"make_split": None})
        for one in self._known:
            one.pop("make_split", None)
        if progress and self._space.loaded is not self._space.own:
            kept = {k: v for k, v in progress.record.tuning.items() if k != "make_split"}
            progress.record = replace(progress.record, tuning=kept)

    def _entry(self) -> dict[str, Any]:
        """That of these very labels."""
        sketches = [[one.labels, one.marks] for one in self._sketches]
        own, every = {"files": self._files, "sketches": sketches}, self._space.state.tuning
        if found := [one for one in every if own.items() <= one.items()]:
            return found[0]
        every.append(own)
        return own


def _sketches(items: Items) -> Iterator[Sketch]:
    """By the items' names, and by their order for a file that names them otherwise."""
    at = items.labelled & (items.human.level >= 0)
    said = sketch_hashes(items.classes.names)[items.human.level[at]]
    names = [identity.names_in(one, at) for one in (items.ids or items.text,) if one]
    if np.count_nonzero(np.diff(said)) >= _TELLING_CHANGES:
        names.append([f"#{place}" for place in range(len(said))])
    for keys in names:
        yield Sketch.of(sketch_hashes(keys), said, np.full(len(said), -1, np.int8), BUCKETS)


def may_have_a_holdout(space: "Workspace") -> bool:
    """While no report can be made."""
    state = space.state
    known = [one for one in state.tuning if {*one["files"]} & {*state.choices.labels_in}]
    kept = (*known, *space.loaded.tuning)
    return any(map(state.get, ("split", "make_split"))) or any("make_split" in k for k in kept)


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
