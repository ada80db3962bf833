"""The screen for drawing items from a run, labelling them, and reading the answer."""

import json
from dataclasses import dataclass

from judge_calibrator.api import sample as drawing
from judge_calibrator.api.drawn import newest
from judge_calibrator.errors import InputError
from judge_calibrator.labelling import sheets
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.options import RUN_COLUMNS, RUN_VALUES
from judge_calibrator.read import Table
from judge_calibrator.render.markup import Markup, join
from judge_calibrator.web.files import results, sample, subject
from judge_calibrator.web.files.form import Form
from judge_calibrator.web.files.setup import file_list
from judge_calibrator.web.files.state import State
from judge_calibrator.web.label import choices, layout, screens
from judge_calibrator.web.label.file_cache import desk
from judge_calibrator.web.label.progress import Progress
from judge_calibrator.web.protocol import Event, Reply, Request, effect, hand_over


def page_parts() -> dict[str, str]:
    return {"label_view": layout.markup()}


def update(request: Request) -> Reply:
    reply, chosen = Reply(state=dict(request.state)), State.load(request.state.get("chosen", {}))
    turn = _Turn(request, reply, Form(request.fields), chosen, dict(request.files))
    problem = join()
    for step in (turn.recall, turn.choose, turn.take_files, turn.act):
        try:
            step()
        except InputError as error:
            problem, reply.invalid = _question(error), [error.field or ""]
    turn.show(problem)
    return turn.reply


def _question(problem: InputError) -> Markup:
    return results.question(problem, (*RUN_COLUMNS, *layout.TYPED))


@dataclass
class _Turn:
    """One event, from the stored progress to the stored progress."""

    request: Request
    reply: Reply
    form: Form
    chosen: State
    files: dict[str, str]
    progress: Progress | None = None
    table: Table | None = None
    unreadable_store: bool = False

    def recall(self) -> None:
        if self.request.stored:
            self.unreadable_store = True
            self.progress = Progress.load(self.request.stored)
            self.unreadable_store = False

    def choose(self) -> None:
        event, chosen, before = self.request.event, self.chosen, self.chosen.form
        choices.take_edits(chosen, self.form)
        if event.action == "take-back":
            chosen.take_back(event.value)
        elif event.action == "take-over":
            chosen.put({"sheet": json.loads(event.value)["sheet"]})
        elif event.action == "answer" and not self._is_for_the_report():
            chosen.answer(event.name, json.loads(event.value), None)
        subject.follow(chosen, before)

    def _is_for_the_report(self) -> bool:
        """A draw's record fixes how its run is read, so later answers go to the full report."""
        return bool(self.progress) and "sheet" not in json.loads(self.request.event.value)

    def take_files(self) -> None:
        """The run stays open. A record or a sheet is taken into the progress, and let go."""
        if self.request.event.action == "remove":
            self._close(self.request.event.value)
        if not self.files:
            self.chosen.put({"sheet": None})
        desk.keep_only(self.files, self.chosen.form.one("sheet"))
        opened, problems = {}, []
        for path, name in list(self.files.items()):
            try:
                opened[path] = desk.open(path, name, self.request.progress)
            except InputError as problem:
                if not problem.answers or path != list(self.files)[-1]:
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
        source = [*self.files, *self.chosen.get("sheet")]
        if self.table and state.get("proposed_for") != source:
            state["proposed_for"] = source
            choices.propose(self.chosen, self.table)
        if action == "take-over" and self.table:
            choices.take_over(self.chosen, self.table, json.loads(value))
        elif action in ("start", "pause"):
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
        boxes = choices.boxes(self.chosen)
        reply.fields |= {name: text for name, text in boxes.items() if text != self.form.one(name)}
        reply.state["chosen"] = self.chosen.dump()
        screen = screens.Screen(self.table, progress, reply.state, self.request.can_store)
        try:
            stage = screen.stage()
        except InputError as error:
            stage = _question(error)
        roles = given = join()
        if self.table and not progress:
            roles, given = layout.roles(self.table, self.chosen.form), choices.given(self.chosen)
        reply.regions = {
            "files": file_list(self.files, {}),
            "roles": roles,
            "next": screen.draw_button(),
            "kept": screen.kept(self.unreadable_store),
            "stage": join(given, problem, stage),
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
            self.progress = Progress(record, {}, [])

    def _draw(self, table: Table) -> None:
        form, chosen, progress = self.form, self.chosen.form, self.progress
        record = (
            progress.record
            if progress
            else drawing.new_record(
                chosen.keywords([*RUN_COLUMNS, *RUN_VALUES, "show", "only_criterion", "rubric"])
            )
        )
        allocation = form.one("allocate") if record.allocation == "uniform" else None
        entries = progress.entries if progress else []
        run = desk.run(table, record)
        drawn = drawing.next_batch(
            run, record, entries, form.keywords(["size", "seed"]) | {"allocate": allocation}
        )
        self.progress = progress or Progress(drawn.record, {}, [])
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
        elif action == "report" or (action == "answer" and self._is_for_the_report()):
            texts = {name: make() for name, make in files.items()}
            sheet = self.chosen.form.keywords(["sheet"])
            events = [Event("answer", "That sheet", json.dumps(sheet))] * bool(sheet)
            events += [self.request.event] * (action == "answer")
            self.reply.effects.append(hand_over("files", events, **texts))
