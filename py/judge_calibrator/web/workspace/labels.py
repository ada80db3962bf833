"""The labels that were made in the page, which the browser keeps and every view reads."""

from collections.abc import Sequence

from judge_calibrator.api.drawn import newest
from judge_calibrator.document.numbers import counted
from judge_calibrator.errors import InputError
from judge_calibrator.labelling import sheets
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.read import Table
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.web.controls import button
from judge_calibrator.web.protocol import Reply, Request, effect
from judge_calibrator.web.workspace.file_cache import Loaded
from judge_calibrator.web.workspace.progress import Progress
from judge_calibrator.web.workspace.state import State


class Labels:
    def __init__(self, request: Request, reply: Reply, state: State) -> None:
        self._reply, self._state = reply, state
        self.progress: Progress | None = None
        self.damage: InputError | None = None
        """Why what is stored cannot be read. It is then left alone until it is erased."""
        try:
            self.progress = Progress.load(request.stored) if request.stored else None
        except InputError as problem:
            self.damage = problem
        self._before = self._text()

    def joined(self, own: Loaded) -> Loaded | None:
        """Their run with them in it, if that is open. Nobody sees an estimate in mid-batch."""
        progress = self.progress
        if not progress or progress.unlabelled or own.problems or own.of_a_draw:
            return None
        return own.with_labels(progress)

    def in_use(self, own: Loaded) -> Loaded | None:
        """They replace a file's own labels only for someone who drew them, or says so."""
        wanted = self._state.uses_labels
        if wanted is False or not (joined := self.joined(own)):
            return None
        return joined if wanted or not own.has_labels else None

    def listed(self, own: Loaded) -> Markup:
        if not (self.progress and self.joined(own)):
            return join()
        made = f"{counted(len(self.progress.record.rows), 'label')} made here"
        if self.in_use(own):
            instead = (own.has_labels or len(own.runs) > 1) and tag(
                "small", " in place of any others"
            )
            return tag(
                "li", tag("span", made, instead), button("Leave out", "use-labels", "no", "quiet")
            )
        unused = tag("span", made, tag("small", " not in use"))
        return tag("li", unused, button("Use them", "use-labels", "yes", "quiet"))

    def take_in(self, found: Sequence[Sequence[Table] | DrawRecord]) -> None:
        """Records, and then filled sheets."""
        if self.damage:
            raise self.damage
        for record in (one for one in found if isinstance(one, DrawRecord)):
            self._adopt(record)
        for sheet in (t for one in found if not isinstance(one, DrawRecord) for t in one):
            if not self.progress:
                raise InputError("Add the draw's record together with its sheet.")
            self.progress.add_sheet(sheets.read_sheet(sheet, self.progress.record))
        self._state.uses_labels = True

    def erase(self) -> None:
        self.progress = self.damage = self._state.uses_labels = self._before = None

    def keep(self) -> None:
        if (text := self._text()) != self._before:
            self._reply.effects.insert(0, effect("store", text=text or ""))

    def _text(self) -> str | None:
        return self.progress.dump() if self.progress else ""

    def _adopt(self, record: DrawRecord) -> None:
        if self.progress and self.progress.steps:
            try:
                self.progress.record = newest([self.progress.record, record])
            except InputError:
                raise InputError(
                    "Labels of another draw are kept here. Download and erase them first."
                ) from None
        else:
            self.progress = Progress(record, [])
