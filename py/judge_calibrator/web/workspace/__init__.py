"""The files and what was chosen for them, as the report, the plan and the draw all read them."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from judge_calibrator import options
from judge_calibrator.answers import Answer, listed
from judge_calibrator.api.earlier import of_earlier
from judge_calibrator.api.files import Report, parse_keywords
from judge_calibrator.data.copies import RELATED_ROWS
from judge_calibrator.data.forms import WHOLE_CELLS
from judge_calibrator.document.blocks import refusal
from judge_calibrator.errors import InputError
from judge_calibrator.labelling.record import KIND as DRAW
from judge_calibrator.options import COLUMNS, INFERENCE, LAYOUT, PARTS, SECTIONS, VALUES
from judge_calibrator.read import Table
from judge_calibrator.release.policy import CHOICES
from judge_calibrator.release.record import KIND as RECORD
from judge_calibrator.render import html
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.web.protocol import Reply, Request
from judge_calibrator.web.workspace import (
    carry,
    file_cache,
    first_judge,
    layout,
    meanings,
    questions,
    sample,
    saved,
    subject,
    tuning,
)
from judge_calibrator.web.workspace.file_cache import SETTINGS, Loaded
from judge_calibrator.web.workspace.files import Files
from judge_calibrator.web.workspace.form import as_keywords, in_boxes
from judge_calibrator.web.workspace.labels import Labels
from judge_calibrator.web.workspace.state import RELEASE_TAB, State

_ACTIONS_WITH_A_RESULT = ("answer", "take-back", "use-labels", "take-in")


class Workspace:
    """Takes in one event. A view then acts, calls `settle`, draws itself, and calls `keep`."""

    def __init__(self, request: Request, reply: Reply, only_labels: bool = False) -> None:
        """`only_labels` says that the event changes no choice, so no report need be read."""
        self.request, self.reply = request, reply
        self.state = State.load(request.state.get("data", {}))
        self.files = Files(request, reply, self.state)
        self.labels = Labels(request, reply, self.state)
        self.meanings = join()
        """The controls for the values, once `keywords` has read them."""
        self.notice = self.files.notice
        """What went wrong beside the view's own work."""
        self._settled: list[str] = []
        self._own: tuple[object, Loaded] | None = None
        before = self.state.form
        self._take_edits()
        self._open_settings()
        if any(file.kind == DRAW for file in self.files.added):
            self.state.put(layout.parts_of(self.own.drawn_layout or {}))
        if not (self.files.awaited or self.own.problems):
            self._close_made_up_files()
            layout.forget_other_sheets(self.state, self.own)
            self.labels.follow(self.own)
        self._act()
        if request.event.action == "remove" and not (self.files.awaited or self.own.problems):
            layout.forget_unused_parts(self.state, self.own)
        is_read = not (only_labels or self.files.awaited or self.own.problems)
        subject.follow(self.state, before, self.loaded if is_read else None)

    @property
    def own(self) -> Loaded:
        """The files alone, without any of earlier labels."""
        chosen = options.parse(self.state.form.keywords(LAYOUT))
        files = [file for file in self.files.of_kind(None, DRAW) if file not in self.files.earlier]
        if not self._own or self._own[0] != (chosen, files):
            self._own = (chosen, files), file_cache.load(files, chosen, self.request.progress)
        return self._own[1]

    @property
    def earlier(self) -> list[Table]:
        """Those of the files that are set aside as earlier labels."""
        parts, tables = options.parse(self.state.form.keywords(PARTS)), list[Table]()
        for file in self.files.earlier:
            if isinstance(found := file.read(parts, lambda _: None), InputError):
                raise of_earlier(found.problem)
            tables += file.tables
        return tables

    @property
    def loaded(self) -> Loaded:
        """The files, or the run with the labels that were made here."""
        return self.labels.in_use(self.own) or self.own

    @property
    def records(self) -> dict[str, str]:
        return {file.path: file.name for file in self.files.of_kind(RECORD)}

    @property
    def has_result(self) -> bool:
        """Whether this event was an action, after which its result should be in view."""
        request = self.request
        is_answer = request.event.action in _ACTIONS_WITH_A_RESULT or "sampling" in request.edits
        return is_answer or bool(request.added)

    def settle(self) -> bool:
        """Takes up the choices for the open files. False while some are awaited or unreadable."""
        state = self.state
        if self.files.awaited or self.own.problems:
            return False
        last = state.choices
        # This raises while a draw lacks its record or a sheet, and the choices wait for them.
        is_read = bool(self.loaded.outcomes and self.loaded.drawn)
        if state.turn_to(self.loaded.sources) and is_read:
            self._propose(self.loaded)
            questions.offer(state, last, self.loaded)
        if state.settings and is_read and state.choices.settings != state.settings["file"]:
            saved.apply(state, self.loaded)
            self._settled = list(state.choices.values)
            state.choices.prominent = [name for name in COLUMNS if state.get(name)]
        if state.choices is not last:
            if last.is_beside(state.choices) and last.sources != state.choices.sources:
                carry.over(state, last, self.loaded)
            state.choices.on_arrival = dict(state.choices.values)
        loaded = self.loaded
        if is_read:
            layout.follow(state, loaded, self._settled)
        state.choices.labels_in = carry.labels_in(state, loaded)
        state.hold_to([file.key for file in self.files.of_kind(RECORD)])
        if is_read:
            columns = [name for table in loaded.tables for name in table.columns]
            # A draw's record keeps the strata that it used, whichever judge is first.
            first_judge.follow(state, columns, self._settled + ["sampling"] * bool(loaded.drawn[1]))
        return True

    def keywords(self) -> dict[str, Any]:
        """The report's choices, as controls show them. Raises while meanings are in doubt."""
        form = self.state.form
        try:
            chosen = meanings.choose(self.loaded, form)
        except InputError as problem:
            raise questions.with_way_out(problem, self.loaded, form) from None
        self.meanings = chosen.controls
        keywords = form.keywords([*COLUMNS, *VALUES, *LAYOUT, *SECTIONS, *INFERENCE])
        keywords |= {name: picked for name, picked in chosen.keywords.items() if picked}
        carried_over, must_wait = subject.question(self.state, keywords)
        if carried_over and must_wait:
            raise InputError(carried_over.reason, answers=carried_over.answers)
        return keywords

    def report(self, keywords: Mapping[str, Any], with_text: bool = False) -> Report:
        roles, settings = parse_keywords(as_keywords(keywords))
        return tuning.Memory(self, roles).report(replace(settings, include_text=with_text))

    def doubts(self, keywords: Mapping[str, Any]) -> Markup:
        """Whether choices that were set aside hold here too."""
        state = self.state
        carried_over, _ = subject.question(state, keywords)
        asked = carried_over, first_judge.question(state)
        return join(self.offer(), [html.fragment(refusal(one)) for one in asked if one])

    def offer(self) -> Markup:
        asked = questions.offered(self.state)
        return html.fragment(refusal(asked) if asked else [])

    def keep(self) -> None:
        """Ends the event, and draws what every view of the files shows."""
        state, regions = self.state, self.reply.regions
        regions["files"] = join(
            self.files.listed(self.own.problems), self._drawn_labels(), tuning.listed(state)
        )
        is_fixed = self.request.view == "label" and self.labels.progress is not None
        loaded = self.own if self.files.awaited else self.loaded
        regions["layout"] = layout.controls(state.form, loaded, is_fixed)
        regions["meanings"] = self.meanings or meanings.whole_cells_switch(state.form)
        regions["given"] = join(self.notice, questions.answers_given(state.answers_in_force()))
        self.reply.fields |= state.boxes()
        self.reply.reveal = "given" if self.notice else self.reply.reveal
        if self.files.of_kind(None):
            self.request.work_on("files", state.choices.sources)
        elif not state.files and self.request.state.pop("source", None) == "files":
            self.request.typed.pop("start.start", None)
        self.save()

    def save(self) -> None:
        """Ends the event, and draws nothing."""
        self.labels.keep()
        self.request.state["data"] = self.state.dump()

    def _drawn_labels(self) -> Markup:
        return join() if self.files.awaited else self.labels.listed(self.own)

    def _take_edits(self) -> None:
        state = self.state
        for name, entered in self.request.edits.items():
            values = entered
            if name.startswith(tuning.TICK):  # The list stays as it is.
                state.put({name: entered})
                continue
            if name == "judge":
                values = first_judge.reordered(state.get(name), entered)
            elif name == WHOLE_CELLS:
                name, values = "confirm", meanings.with_whole_cells(state.form, any(entered))
            elif name == "where":
                state.put({layout.FILTER_BY: None})
            elif layout.is_criterion(name):
                name, values = "criteria", layout.criteria(state.form, name, entered)
            elif meanings.is_row(name):
                state.put(meanings.overruled(state.form, name))
            state.put({name: values})
            state.choices.start, state.choices.opened = 0, ""

    def _open_settings(self) -> None:
        for file in self.files.settings:
            try:
                said = saved.take(file, self.request, self.state)
            except InputError as problem:
                said = tag("p.notice", problem.problem, role="alert")
            self.notice = join(self.notice, said)

    def _act(self) -> None:
        event, state = self.request.event, self.state
        if event.action == "take-back":
            state.take_back(event.value)
            self._settled = ["sampling"]
        elif (event.action, event.value) == ("remove", SETTINGS):
            state.forget_settings()
        elif event.action == tuning.FORGET:
            state.put({"tuned_on": None})
        elif event.action == "use-labels":
            state.uses_labels = event.value == "yes"
        elif event.action == "answer":
            self._answer(event.name, json.loads(event.value))

    def _answer(self, label: str, keywords: dict[str, Any]) -> None:
        state, loaded = self.state, self.loaded
        if not loaded.problems and keywords.keys() & meanings.KEYWORDS:
            with suppress(InputError):
                state.put(meanings.as_answered(loaded, state.form))
        at_gate = state.choices.tab == RELEASE_TAB or not loaded.outcomes
        of_rows = RELATED_ROWS in set(listed(keywords.get("confirm"))) - set(state.get("confirm"))
        of_records = at_gate and not of_rows and keywords.keys() <= {"confirm", *CHOICES}
        is_here = self.request.view == "files"
        records = [file.key for file in self.files.of_kind(RECORD)]
        label = label or Answer("", **keywords).options
        taken = state.choices.offered if keywords.get(questions.OFFER) == "yes" else {}
        keywords = in_boxes(keywords) | taken
        state.answer(label, keywords, records if of_records and is_here else None)
        first_judge.note_answer(state, keywords)
        state.choices.start, state.choices.opened = 0, ""
        self._settled = [*keywords, "sampling"]

    def _close_made_up_files(self) -> None:
        """They make way for the user's own."""
        runs = self.own.runs
        if any(file.name not in sample.MADE_UP for file in runs):
            self.files.close(*(file for file in runs if file.name in sample.MADE_UP))

    def _propose(self, loaded: Loaded) -> None:
        """From the headings, or from a draw's record."""
        state, name = self.state, loaded.files[0].name
        if state.form.one("rubric") in sample.RUBRICS.values():
            state.put({"rubric": None})
        if name in sample.RUBRICS and not state.form.one("rubric"):
            state.put({"rubric": sample.RUBRICS[name]})
        is_made_up = name in sample.MADE_UP and len(loaded.outcomes) == 1
        state.put(in_boxes(sample.KEYWORDS[name] if is_made_up else loaded.proposal))
        state.choices.prominent = [name for name in COLUMNS if state.get(name)]
