"""Which files are open, and which the page has to ask for again after a reload."""

from collections import Counter
from collections.abc import Sequence

from judge_calibrator.options import OPTIONS
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.spellings import listing
from judge_calibrator.web.controls import button, command, row
from judge_calibrator.web.protocol import Reply, Request, effect
from judge_calibrator.web.workspace import file_cache, sample
from judge_calibrator.web.workspace.file_cache import SETTINGS, File
from judge_calibrator.web.workspace.state import State


class Files:
    """`state.files` lists them all. Those of which the browser has let go are `awaited`."""

    def __init__(self, request: Request, reply: Reply, state: State) -> None:
        self._reply, self._state = reply, state
        self.open = file_cache.open_only(request.files)
        self.settings = self.of_kind(SETTINGS)
        """Those that came with this event. They are read at once, and not asked for again."""
        for file in self.settings:
            self._let_go(file)
        # Each event asks for a made-up file until the first copy arrives.
        for file in [file for file in self.open if file.name in sample.MADE_UP][1:]:
            self._let_go(file)
        self.added = [file for file in self.open if file.path in request.added]
        unclaimed, new = list(state.files), []
        for file in self.open:
            if file.key in unclaimed:
                unclaimed.remove(file.key)
            else:
                new.append(file)
        if any(file.kind is None for file in new):
            self._stop_waiting({file.name for file in new})
        state.files += [file.key for file in new]
        # The order in which they were first added, which a report may depend on.
        self.open.sort(key=lambda file: state.files.index(file.key))
        action, value = request.event.action, request.event.value
        if action == "remove":
            for file in [file for file in self.open if file.path == value]:
                self.close(file)
            for key in [key for key in self.awaited if key[1] == value]:
                self._forget(key)
        elif action == "sample":
            self._make(value or sample.NAME)
        for name, _ in self.awaited:
            if name in sample.MADE_UP:
                self._make(name)

    @property
    def awaited(self) -> list[list[str]]:
        lacking = Counter(map(tuple, self._state.files)) - Counter(tuple(f.key) for f in self.open)
        return list(map(list, lacking.elements()))

    def of_kind(self, *kinds: str | None) -> list[File]:
        return [file for file in self.open if file.kind in kinds]

    def close(self, file: File) -> None:
        self._let_go(file)
        self._forget(file.key)

    def _let_go(self, file: File) -> None:
        self.open.remove(file)
        self._reply.effects.append(effect("drop-file", path=file.path))

    def _forget(self, key: list[str]) -> None:
        self._state.files.remove(key)
        if key not in self._state.files:
            self._state.forget(key)
        if not self._state.files:
            self._state.put({"sheet": None})

    def _stop_waiting(self, names: set[str]) -> None:
        """A changed file stands in for its namesake, and any other for all that are awaited."""
        state, awaited = self._state, self.awaited
        namesakes = [key for key in awaited if key[0] in names]
        state.files = [key for key in state.files if key not in (namesakes or awaited)]
        if not awaited:
            return
        state.choices.is_orphaned = True
        if state.choices.settings:  # Those that were opened for the new files stay.
            state.settings = {}
        if not namesakes:
            state.put({"sheet": None})

    def _make(self, name: str) -> None:
        self._reply.effects.append(effect("add-file", name=name, text=sample.MADE_UP[name]()))

    def listed(self, unreadable: Sequence[str]) -> Markup:
        problem = tag("span.problem", " cannot be read")
        rows = [(f.name, f.path, f.path in unreadable and problem) for f in self.open]
        rows += [(name, digest, tag("small", " to add again")) for name, digest in self.awaited]
        if opened := self._state.settings:
            rows.append((opened["file"][0], SETTINGS, tag("small", " saved choices")))
        return join(
            tag(
                "li",
                tag("span", name, remark),
                button("Remove", "remove", value, "quiet", aria_label=f"Remove {name}"),
            )
            for name, value, remark in rows
        )

    def sheets(self) -> Markup:
        names = [name for file in self.open for name in file.sheets]
        chosen = self._state.form.every("sheet")
        return join(
            bool(names and (chosen or len(names) > 1)) and row(OPTIONS["sheet"], chosen, names)
        )

    def reminder(self) -> Markup:
        """What stands in place of a result while any are awaited."""
        names = [name for name, _ in self.awaited]
        return join(
            tag("p.lead", f"Add {listing(names)} again to carry on."),
            tag("p", "Your choices are still here. The page never keeps the files themselves."),
            tag("div.actions", command("Choose files", "choose-files", "primary")),
        )
