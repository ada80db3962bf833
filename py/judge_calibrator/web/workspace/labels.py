"""The draws that the browser keeps, and the open one, whose labels every view reads."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count

from judge_calibrator.api.drawn import newest
from judge_calibrator.document.numbers import counted
from judge_calibrator.errors import InputError
from judge_calibrator.labelling.filled import in_own_words, unknown_words
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.read import Table
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.web.controls import button, go_to
from judge_calibrator.web.protocol import Reply, Request, effect
from judge_calibrator.web.workspace.file_cache import Loaded
from judge_calibrator.web.workspace.progress import Progress, Summary, Waiting
from judge_calibrator.web.workspace.state import State

NEW = ""
"""In place of a draw's name, while someone sets up another on a run that has one."""
_parsed: dict[str, Progress] = {}
"""The open draw by its text, between events. An event that fails does not put it back."""


class Labels:
    def __init__(self, request: Request, reply: Reply, state: State) -> None:
        self._reply, self._state, self._view = reply, state, request.view
        self.texts = {name: text for name, text in request.stored.items() if text}
        """Each kept draw, by its name in the browser."""
        self.progress: Progress | None = None
        self.damage: InputError | None = None
        """Why the open draw cannot be read. It is then left alone until it is erased."""
        self._before = ""
        self._joined: tuple[object, Loaded | None] = None, None
        if state.draw in self.texts:
            self.open(state.draw)
        elif state.draw:  # It was erased in another tab.
            self.open(None)
            state.runs_seen = []

    @property
    def kept(self) -> dict[str, Summary | None]:
        """The newest first. None for one that is damaged."""
        found = {name: Summary.read(text) for name, text in self.texts.items()}
        if self._state.draw:
            found[self._state.draw] = self.progress.summary if self.progress else None
        return dict(sorted(found.items(), key=lambda one: -one[1].number if one[1] else 1))

    def read(self, name: str) -> Progress:
        if name == self._state.draw and self.progress:
            return self.progress
        return Progress.load(self.texts[name])

    def open(self, name: str | None) -> None:
        self.keep()
        self._state.turn_to_draw(name)
        self.progress = self.damage = None
        if name:
            self._before = text = self.texts[name]
            try:
                self.progress = _parsed.pop(text, None) or Progress.load(text)
            except InputError as problem:
                self.damage = problem

    def add(self, record: DrawRecord) -> Progress:
        """Keeps and opens a new draw."""
        names = (f"label/{record.key}{f'-{n}' * (n > 1)}" for n in count(1))
        name = next(name for name in names if name not in self.texts)
        number = 1 + max((one.number for one in self.kept.values() if one), default=0)
        self.open(None)
        self._state.turn_to_draw(name)
        self.progress, self._before = Progress(record, [], number=number), ""
        return self.progress

    def adopt(self, record: DrawRecord) -> None:
        """Opens the draw that a record is of, with any batches that are new to it."""
        for name in self.holding(record.key):
            with suppress(InputError):
                latest = newest([self.read(name).record, record])
                self.open(name)
                if progress := self.progress:
                    known = progress.record.tuning
                    progress.extend(latest)
                    progress.record = progress.record.with_tuning(known, record.tuning)
                    return
        self.add(record)

    def holding(self, code: str) -> list[str]:
        """The draws that have this batch, the open one first."""
        names = [name for name, one in self.kept.items() if one and code in one.codes]
        return sorted(names, key=lambda name: name != self._state.draw)

    def erase(self, name: str) -> None:
        if name == self._state.draw:
            self.progress = None
            self.open(NEW)
        if self.texts.pop(name, None):
            self._store(name, "")

    def follow(self, own: Loaded) -> None:
        """When the runs change, they pick their own draw."""
        state, keys = self._state, [file.key for file in own.runs]
        if keys and sorted(keys) != sorted(state.runs_seen):
            has_stayed = any(key in state.runs_seen for key in keys)
            found = next(self._fitting(own, has_stayed), None)
            if found != state.draw and (found or state.draw):
                self.open(found)
        if not keys and state.draw == NEW:
            state.draw = None
        state.runs_seen = keys

    def _fitting(self, own: Loaded, has_stayed: bool) -> Iterator[str]:
        state, keys = self._state, [(file.key[0], file.key[1]) for file in own.runs]
        kept = {name: one for name, one in self.kept.items() if one}
        names = sorted(kept, key=lambda name: name != state.draw)
        known = [n for n in names if kept[n].files and all(key in keys for key in kept[n].files)]
        yield from (n for n in known if any([*key] not in state.runs_seen for key in kept[n].files))
        if has_stayed and state.draw == NEW:
            return
        yield from known
        # A file that was saved again has another digest, so only the draw's codes can tell.
        sizes, files = {0, *map(_rows_in, own.drawable)}, {name for name, _ in keys}
        for name in names:
            one = kept[name]
            if name == state.draw or one.rows in sizes or any(n in files for n, _ in one.files):
                with suppress(InputError):
                    own.run_of(self.read(name).record)
                    yield name

    def note_files(self, own: Loaded) -> None:
        """Those of the open draw's run, by which it is listed and found again."""
        if (progress := self.progress) and not progress.files:
            files = own.files_of(progress.record)
            progress.files = [(file.key[0], file.key[1]) for file in files]
            progress.rows = _rows_in([table for file in files for table in file.tables])
            # An earlier release kept a sheet's words as they were written.
            run, steps = own.run_of(progress.record), progress.steps
            steps = [
                in_own_words(one, run, progress.record, {}) if one.sheet else one for one in steps
            ]
            unclear = [one for one in steps if one.sheet and unknown_words([one], run)]
            progress.waiting += [Waiting(one, True, None) for one in unclear]
            progress.set_steps([one for one in steps if one not in unclear])

    def joined(self, own: Loaded) -> Loaded | None:
        """Their run with the finished batches in it. No estimate rests on a half-done one."""
        if not (self.progress and own.runs) or own.problems or own.of_a_draw:
            return None
        # One event asks many times, and may change the draw in between.
        if self._joined[0] != (basis := (own, self.progress.record, [*self.progress.steps])):
            finished = self.progress.finished()
            self._joined = basis, own.with_labels(finished) if finished else None
        return self._joined[1]

    def in_use(self, own: Loaded) -> Loaded | None:
        """They replace a file's own labels only for someone who drew them, or says so."""
        wanted = self._state.uses_labels
        if wanted is False or not (joined := self.joined(own)):
            return None
        return joined if wanted or not own.has_labels else None

    def listed(self, own: Loaded) -> Markup:
        if not (progress := self.progress):
            return join()
        left = f"{counted(len(progress.unlabelled), 'drawn item')} to label"
        waits = tag("span", left, tag("small", " before their batch counts"))
        return join(
            self._finished(own, progress),
            bool(progress.unlabelled)
            and self._view != "label"
            and tag("li", waits, go_to("label", "Carry on", "quiet")),
        )

    def _finished(self, own: Loaded, progress: Progress) -> Markup:
        if not self.joined(own):
            return join()
        done = progress.record.names_in(range(1, progress.finished_batches + 1))
        made = f"Labels of {counted(len(done), 'item')}, made here"
        if self.in_use(own):
            instead = (own.has_labels or len(own.runs) > 1) and tag(
                "small", " in place of any others"
            )
            return tag(
                "li", tag("span", made, instead), button("Leave out", "use-labels", "no", "quiet")
            )
        unused = tag("span", made, tag("small", " not in use"))
        return tag("li", unused, button("Use them", "use-labels", "yes", "quiet"))

    def keep(self) -> None:
        if not (self.progress and (name := self._state.draw)):
            return
        if (text := self.progress.dump()) != self._before:
            self.texts[name] = self._before = text
            self._store(name, text)
        _parsed.clear()
        _parsed[text] = self.progress

    def _store(self, name: str, text: str) -> None:
        others = [e for e in self._reply.effects if (e["kind"], e.get("name")) != ("store", name)]
        self._reply.effects[:] = [effect("store", name=name, text=text), *others]


def _rows_in(tables: Sequence[Table]) -> int:
    return sum(len(table.row_numbers) for table in tables)
