"""Which files are open, and which the page has to ask for again after a reload."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from judge_calibrator.document.numbers import counted
from judge_calibrator.errors import InputError
from judge_calibrator.options import OPTIONS, PARTS
from judge_calibrator.read import folders, limits
from judge_calibrator.read.folders import in_order
from judge_calibrator.render.markup import Child, Markup, join, tag
from judge_calibrator.spellings import listing
from judge_calibrator.web.controls import button, command
from judge_calibrator.web.protocol import Reply, Request, effect
from judge_calibrator.web.workspace import file_cache, sample
from judge_calibrator.web.workspace.file_cache import SETTINGS, File
from judge_calibrator.web.workspace.state import State

_MOST_NAMED = 3
_EARLIER = "as-earlier"


class Files:
    """`state.files` lists them all. Those of which the browser has let go are `awaited`."""

    def __init__(self, request: Request, reply: Reply, state: State) -> None:
        self._reply, self._state = reply, state
        self.are_too_many = False
        self.open = file_cache.open_only(request.files)
        # Of a folder, only the files of data are read.
        self.passed_over = [f for f in self.open if "/" in f.name and not _holds_data(f)]
        self._let_go(*self.passed_over)
        self.settings = self.of_kind(SETTINGS)
        """Those that came with this event. They are read at once, and not asked for again."""
        for file in self.settings:
            self._let_go(file)
        # Each event asks for a made-up file until the first copy arrives.
        for name in sample.MADE_UP:
            self._let_go(*[file for file in self.open if file.name == name][1:])
        added = set(request.added)
        self.added = [file for file in self.open if file.path in added]
        if len(self.open) > limits.FILES:
            self._let_go(*self.added)
            self.added, self.are_too_many = [], True
        unclaimed, new = Counter(map(tuple, state.files)), []
        for file in self.open:
            unclaimed[key := tuple(file.key)] -= 1
            new += [file] * (unclaimed[key] < 0)
        new.sort(key=lambda file: in_order(file.name) if "/" in file.name else [])
        if any(file.kind is None for file in new):
            self._stop_waiting({file.name for file in new})
        state.files += [file.key for file in new]
        # The order in which they were first added, which a report may depend on.
        order = {tuple(key): place for place, key in reversed([*enumerate(state.files)])}
        self.open.sort(key=lambda file: order[tuple(file.key)])
        action, value = request.event.action, request.event.value
        if action == "remove":
            self.close(*(f for f in self.open if value in (f.path, folder_of(f.name))))
            self._forget([key for key in self.awaited if value in (key[1], folder_of(key[0]))])
        elif action == _EARLIER:
            state.put({"earlier": [*{*state.get("earlier")} ^ {value}]})
        elif action == "sample":
            others = sample.MADE_UP.keys() - {value or sample.NAME}
            self.close(*(file for file in self.open if file.name in others))
            self.make(value or sample.NAME)
        elif action == "add-made-up" and value in sample.MADE_UP:
            self.make(value)
        for name, _ in self.awaited:
            if name in sample.MADE_UP:
                self.make(name)
        state.put({"earlier": sorted({*state.get("earlier")} & {key[1] for key in state.files})})

    @property
    def earlier(self) -> list[File]:
        """Those that only train the predictor, known by their digests."""
        digests = self._state.get("earlier")
        return [file for file in self.of_kind(None) if digests and file.key[1] in digests]

    @property
    def awaited(self) -> list[list[str]]:
        if len(self._state.files) == len(self.open):
            return []
        lacking = Counter(map(tuple, self._state.files)) - Counter(tuple(f.key) for f in self.open)
        return list(map(list, lacking.elements()))

    def of_kind(self, *kinds: str | None) -> list[File]:
        return [file for file in self.open if file.kind in kinds]

    def close(self, *files: File) -> None:
        self._let_go(*files)
        self._forget([file.key for file in files])

    def _let_go(self, *files: File) -> None:
        gone = set(files)
        self.open = [file for file in self.open if file not in gone]
        self._reply.effects += [effect("drop-file", path=file.path) for file in files]

    def _forget(self, keys: Sequence[list[str]]) -> None:
        state, gone = self._state, Counter(map(tuple, keys))
        kept = []
        for key in state.files:
            gone[tuple(key)] -= 1
            kept += [key] * (gone[tuple(key)] < 0)
        state.files = kept
        state.forget({*map(tuple, keys)} - {*map(tuple, kept)})
        if keys and not kept:
            state.put(dict.fromkeys(PARTS))

    def _stop_waiting(self, names: set[str]) -> None:
        """A changed file stands in for its namesake, and any other for all that are awaited."""
        state = self._state
        present = Counter(tuple(file.key) for file in self.open)
        awaited = {*(Counter(map(tuple, state.files)) - present)}
        if not awaited:
            return
        namesakes = {key for key in awaited if key[0] in names}
        state.files = [key for key in state.files if tuple(key) not in (namesakes or awaited)]
        state.choices.is_orphaned = True
        if state.choices.settings:  # Those that were opened for the new files stay.
            state.settings = {}
        if not namesakes:
            state.put(dict.fromkeys(PARTS))

    def make(self, name: str) -> None:
        self._reply.effects.append(effect("add-file", name=name, text=sample.MADE_UP[name]()))

    def listed(self, unreadable: Mapping[str, InputError]) -> Markup:
        is_a_choice = all(one.answers for one in unreadable.values())
        problem = tag("span.problem", " needs a choice" if is_a_choice else " cannot be read")
        rows = _by_folder((f.name, f.path, f.path in unreadable and problem) for f in self.open)
        if len(unreadable) <= _MOST_NAMED:  # so that one bad file does not cost its folder
            rows += [
                (f.name, f.path, problem)
                for f in self.open
                if folder_of(f.name) and f.path in unreadable
            ]
        again = tag("small", " to add again")
        rows += _by_folder((name, digest, again) for name, digest in self.awaited)
        if opened := self._state.settings:
            rows.append((opened["file"][0], SETTINGS, tag("small", " saved choices")))
        return join(
            tag(
                "li",
                tag("span", name, remark),
                button("Remove", "remove", value, "quiet", aria_label=f"Remove {name}"),
                self._switch(value),
            )
            for name, value, remark in rows
        )

    def _switch(self, path: str) -> Markup:
        """For a file of data beside others: whether it is of this run, or holds earlier labels."""
        data, earlier = self.of_kind(None), self.earlier
        if not (file := next((one for one in data if one.path == path), None)):
            return join()
        if file in earlier:
            label, says = "Part of this run", "Earlier labels, to learn from. "
        elif len(data) - len(earlier) > 1:
            label, says = "Earlier labels", "Not of this run? "
        else:
            return join()
        about = OPTIONS["earlier"].help if file not in earlier else None
        name = f"{label}: {file.name}"
        switch = button(label, _EARLIER, file.key[1], "quiet", aria_label=name, title=about)
        return tag("small.switch", says, switch)

    @property
    def notice(self) -> Markup:
        if self.are_too_many:
            return tag("p.notice", f"Add at most {limits.FILES:,} files.", role="alert")
        names = listing(file.name for file in self.passed_over)
        return join(bool(names) and tag("p.note", f"Not read, as they hold no data: {names}."))

    def reminder(self) -> Markup:
        """What stands in place of a result while any are awaited."""
        names = dict.fromkeys(folder_of(name) or name for name, _ in self.awaited)
        return join(
            tag("p.lead", f"Add {listing(names)} again to carry on."),
            tag("p", "Your choices are still here. The page never keeps the files themselves."),
            tag("div.actions", command("Choose files", "choose-files", "primary")),
        )


def _holds_data(file: File) -> bool:
    is_hidden = any(map(folders.is_hidden, file.name.split("/")[1:]))
    return folders.holds_data(file.name) and not is_hidden and not file.key[1].startswith("0-")


def folder_of(name: str) -> str:
    """The one that was added, with a closing slash. Empty for a file that came alone."""
    return "".join(name.partition("/")[:2]) if "/" in name else ""


def _by_folder(files: Iterable[tuple[str, str, Child]]) -> list[tuple[str, str, Child]]:
    """Each is a name, what removes it, and a remark. A folder stands for all its files."""
    groups: dict[str, list[tuple[str, str, Child]]] = {}
    for file in files:
        groups.setdefault(folder_of(file[0]) or file[1], []).append(file)
    rows: list[tuple[str, str, Child]] = []
    for key, own in groups.items():
        remark = next(filter(None, (remark for *_, remark in own)), None)
        size = tag("small", f" {counted(len(own), 'file')}")
        rows += [(key, key, join(size, remark))] if folder_of(own[0][0]) else own
    return rows
