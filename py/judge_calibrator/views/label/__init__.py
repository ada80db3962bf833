"""The screen for drawing items from a run, labelling them, and reading the answer."""

from dataclasses import dataclass

from judge_calibrator.analysis.draw import sheets
from judge_calibrator.analysis.draw.record import DrawRecord
from judge_calibrator.api import sample as drawing
from judge_calibrator.api import typed
from judge_calibrator.api.drawn import newest
from judge_calibrator.api.keywords import RUN_COLUMNS, RUN_VALUES
from judge_calibrator.errors import InputError
from judge_calibrator.items import Roles, propose_roles
from judge_calibrator.read import Table
from judge_calibrator.render.markup import Markup, join
from judge_calibrator.views.files import results, sample
from judge_calibrator.views.files.form import Form
from judge_calibrator.views.files.setup import file_list
from judge_calibrator.views.label import layout, screens
from judge_calibrator.views.label.desk import desk
from judge_calibrator.views.label.progress import Progress
from judge_calibrator.views.protocol import Reply, Request, effect


def page_parts() -> dict[str, str]:
    return {"label_view": layout.markup()}


def update(request: Request) -> Reply:
    turn = _Turn(
        request, Reply(state=dict(request.state)), Form(request.fields), dict(request.files)
    )
    problem = join()
    for step in (turn.recall, turn.take_files, turn.act):
        try:
            step()
        except InputError as error:
            problem, turn.reply.invalid = results.question(error), [error.field or ""]
    turn.show(problem)
    return turn.reply


@dataclass
class _Turn:
    """One event, from the stored progress to the stored progress."""

    request: Request
    reply: Reply
    form: Form
    files: dict[str, str]
    progress: Progress | None = None
    table: Table | None = None
    unreadable_store: bool = False

    def recall(self) -> None:
        if self.request.stored:
            self.unreadable_store = True
            self.progress = Progress.load(self.request.stored)
            self.unreadable_store = False

    def take_files(self) -> None:
        """The run stays open. A record or a sheet is taken into the progress, and let go."""
        if self.request.event.action == "remove":
            self._close(self.request.event.value)
        desk.keep_only(self.files)
        opened, problems = {}, []
        for path, name in list(self.files.items()):
            try:
                opened[path] = desk.open(path, name, self.request.progress)
            except InputError as problem:
                self._close(path)
                problems.append(problem)
        runs = {
            p: t for p, t in opened.items() if isinstance(t, Table) and not sheets.item_column(t)
        }
        for path in opened.keys() - list(runs)[-1:]:
            self._close(path)
        self.table = next(reversed(runs.values()), None)
        for record in (found for found in opened.values() if isinstance(found, DrawRecord)):
            self._adopt(record)
        for path, sheet in opened.items():
            if isinstance(sheet, Table) and path not in runs:
                if not self.progress:
                    raise InputError("Add the draw's record together with its sheet.")
                self.progress.merge(sheets.entries(sheet, self.progress.record))
        if problems:
            raise problems[0]

    def act(self) -> None:
        action, value = self.request.event.action, self.request.event.value
        state, progress = self.reply.state, self.progress
        state["erasing"] = action == "erase"
        if action in ("start", "pause"):
            state["labelling"] = action == "start"
        elif action == "sample":
            self.reply.effects.append(
                effect("add-file", name=sample.RUN_NAME, text=sample.run_csv())
            )
        elif action == "erase-now":
            self.progress, self.unreadable_store, state["labelling"] = None, False, False
        elif action == "draw" and self.table and not self.unreadable_store:
            self._draw(self.table)
        elif progress:
            self._enter(progress, action, value)
            self._hand_out(progress, action, value)

    def show(self, problem: Markup) -> None:
        reply, progress = self.reply, self.progress
        kept = progress.dump() if progress else ""
        if kept != self.request.stored and not self.unreadable_store:
            reply.effects.insert(0, effect("store", text=kept))
        if self.table and reply.state.get("proposed_for") != list(self.files):
            reply.state["proposed_for"] = list(self.files)
            self._propose(self.table)
        screen = screens.Screen(self.table, progress, reply.state, self.request.can_store)
        try:
            stage = screen.stage()
        except InputError as error:
            stage = results.question(error)
        reply.regions = {
            "files": file_list(self.files, {}),
            "roles": layout.roles(self.table, self.form) if self.table and not progress else "",
            "next": screen.draw_button(),
            "kept": screen.kept(self.unreadable_store),
            "stage": join(problem, stage),
        }

    def _close(self, path: str) -> None:
        self.files.pop(path, None)
        self.reply.effects.append(effect("drop-file", path=path))

    def _adopt(self, record: DrawRecord) -> None:
        if self.progress and self.progress.labels:
            try:
                self.progress.record = newest([self.progress.record, record])
            except InputError:
                raise InputError(
                    "Labels of another draw are kept here. Download and erase them first."
                ) from None
        else:
            self.progress = Progress(record)

    def _propose(self, table: Table) -> None:
        proposed = (
            drawing.proposal(table, Roles()) if table.origin else vars(propose_roles([table]))
        )
        self.form = Form.of(sample.RUN_KEYWORDS if table.name == sample.RUN_NAME else proposed)
        self.reply.fields |= {name: self.form.one(name) for name in layout.TYPED}

    def _draw(self, table: Table) -> None:
        form, progress = self.form, self.progress
        record = (
            progress.record
            if progress
            else drawing.new_record(
                form.keywords([*RUN_COLUMNS, *RUN_VALUES]),
                form.every("show"),
                form.one("only_criterion") or None,
                form.one("rubric"),
            )
        )
        size, seed = (
            typed.count(form.one(name) or str(default), name)
            for name, default in (("size", drawing.SIZE), ("seed", drawing.SEED))
        )
        allocation = form.one("allocate") if record.allocation == "uniform" else None
        entries = progress.entries if progress else []
        run = desk.run(table, record)
        drawn = drawing.next_batch(run, record, entries, size, seed, allocation, drawing.FLOOR)
        self.progress = progress or Progress(record)
        self.progress.record, self.reply.state["labelling"] = drawn.record, False

    def _enter(self, progress: Progress, action: str, value: str) -> None:
        if action in ("label", "final_label"):
            name, label = value.split(" ", 1)
            if name in progress.record.rows:
                progress.enter(name, action, label, self.form.one("note").strip())
            self.reply.fields["note"] = ""
        elif action == "undo":
            self.reply.fields["note"], self.reply.state["labelling"] = progress.undo(), True
        elif action == "skip-rest":
            progress.skip_the_rest()

    def _hand_out(self, progress: Progress, action: str, value: str) -> None:
        files = {"labels.csv": progress.csv, "draw.json": progress.record.to_json}
        if action == "download":
            if value in files:
                self.reply.effects.append(effect("download", name=value, text=files[value]()))
            elif self.table:
                drawn = drawing.Sample(desk.run(self.table, progress.record), progress.record)
                self.reply.effects.append(effect("download", name=value, text=drawn.files()[value]))
        elif action in ("report", "answer"):  # A question is answered in the full report.
            texts = {name: make() for name, make in files.items()}
            self.reply.effects.append(effect("hand-over", **{"to": "files", **texts}))
