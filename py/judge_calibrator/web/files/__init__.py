"""The screen for files: read them, let the user correct the proposal, and show the report."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from judge_calibrator import stored
from judge_calibrator.answers import Answer, listed
from judge_calibrator.api.files import Report, parse_keywords
from judge_calibrator.data.copies import RELATED_ROWS
from judge_calibrator.data.spellings import spell
from judge_calibrator.document.blocks import refusal
from judge_calibrator.errors import InputError
from judge_calibrator.options import COLUMNS, RUN_COLUMNS, RUN_VALUES, SECTIONS, VALUES, group
from judge_calibrator.questions.sections import SECTION_KEYS
from judge_calibrator.release.policy import CHOICES
from judge_calibrator.release.record import KIND as RECORD
from judge_calibrator.render import html
from judge_calibrator.render.markup import join
from judge_calibrator.web.controls import sampling_choices
from judge_calibrator.web.files import (
    exports,
    first_judge,
    meanings,
    questions,
    release,
    results,
    sample,
    setup,
    subject,
    workspace,
)
from judge_calibrator.web.files.form import Form
from judge_calibrator.web.files.state import State
from judge_calibrator.web.protocol import Event, Reply, Request, effect, hand_over


def page_parts() -> dict[str, str]:
    return {
        "files_sampling": sampling_choices(),
        "files_values": setup.typed_values(),
        "files_options": join(setup.options(), release.policy_box()),
        "files_answer": results.invitation(),
    }


def update(request: Request) -> Reply:
    reply, state, controls = Reply(), State.load(request.state), Form(request.fields)
    files = _files_after(request, reply)
    records = {path: files[path] for path in stored.among(list(files), RECORD)[0]}
    data = {path: name for path, name in files.items() if path not in records}

    def load() -> workspace.Loaded:
        return workspace.load(data, state.form.one("sheet"), request.progress)

    before = state.form
    _take_edits(state, controls)
    settled = _act(request.event, state, load(), list(records))
    subject.follow(state, before, None if load().problems else load())
    turn = _Turn(request.event, reply, state, load(), data, records)
    reply.regions = dict.fromkeys(("roles", "meanings", "given", "contents", "report"), "")
    reply.regions |= setup.show_options(())
    reply.regions["files"] = setup.file_list(files, turn.loaded.problems)
    try:
        turn.show(settled)
    except InputError as problem:
        turn.ask(problem)
    reply.regions["given"] = questions.answers_given(state.answers_in_force())
    form = state.form
    reply.fields = {n: form.one(n) for n in setup.TYPED if form.one(n) != controls.one(n)}
    reply.state = state.dump()
    return reply


def _take_edits(state: State, controls: Form) -> None:
    for name, values in state.edits(controls).items():
        if name == "judge":
            values = first_judge.reordered(state.get(name), values, controls.count(name))
        elif meanings.is_row(name):
            state.put(meanings.overruled(state.form, name))
        state.put({name: values})
        state.choices.start = 0


def _act(event: Event, state: State, loaded: workspace.Loaded, records: list[str]) -> list[str]:
    """Carries out what a button does to the choices. Returns the keywords that it settles."""
    if event.action == "starter":
        state.put({"policy": release.starter(state.form)})
    elif event.action == "tab":
        state.choices.tab, state.choices.start = event.value, 0
    elif event.action == "page":
        state.choices.start = int(event.value)
    elif event.action == "take-back":
        state.take_back(event.value)
        return ["sampling"]
    elif event.action == "answer":
        keywords = json.loads(event.value)
        if not loaded.problems and keywords.keys() & meanings.KEYWORDS:
            with suppress(InputError):
                state.put(meanings.as_answered(loaded, state.form))
        at_gate = state.choices.tab == release.TAB or not loaded.outcomes
        of_rows = RELATED_ROWS in set(listed(keywords.get("confirm"))) - set(state.get("confirm"))
        of_records = at_gate and not of_rows and keywords.keys() <= {"confirm", *CHOICES}
        label = event.name or Answer("", **keywords).options
        state.answer(label, keywords, records if of_records else None)
        first_judge.note_answer(state, keywords)
        state.choices.start = 0
        return [*keywords, "sampling"]
    return []


@dataclass
class _Turn:
    """From the choices to the screen."""

    event: Event
    reply: Reply
    state: State
    loaded: workspace.Loaded
    data: Mapping[str, str]
    records: Mapping[str, str]

    def show(self, settled: list[str]) -> None:
        regions, state, loaded = self.reply.regions, self.state, self.loaded
        if problems := loaded.problems.values():
            self.reply.invalid = [problem.field or "" for problem in problems]
            regions["report"] = join(map(results.question, problems))
            return
        if state.turn_to(loaded.sources) and self.data:
            self._propose()
        state.hold_to(list(self.records))
        if self.data:
            columns = [name for table in loaded.tables for name in table.columns]
            # A draw's record keeps the strata that it used, whichever judge is first.
            first_judge.follow(state, columns, settled + ["sampling"] * bool(loaded.drawn[1]))
            self._report()
        elif self.records:
            regions |= setup.show_options(("readiness", "policy"))
            regions["report"] = release.verdicts(None, self.records, state.form)
        else:
            regions["report"] = results.invitation()

    def ask(self, problem: InputError) -> None:
        regions, self.reply.invalid = self.reply.regions, [problem.field or ""]
        if asked_by := [key for key in SECTION_KEYS if problem.field in group(key)]:
            regions |= setup.show_options(asked_by)
        regions["report"] = join(results.question(problem), regions["report"])

    def _propose(self) -> None:
        """Other files need their own roles, and their own answers."""
        is_sample = list(self.data.values()) == [sample.NAME]
        proposed: Mapping[str, Any] = sample.KEYWORDS if is_sample else self.loaded.proposal()
        self.state.put(proposed)
        if isinstance(proposed.get("scale"), list):
            self.state.put({"scale": list(map(spell, proposed["scale"]))})
        self.state.choices.prominent = [name for name in COLUMNS if self.state.get(name)]

    def _report(self) -> None:
        regions, state, loaded, form = self.reply.regions, self.state, self.loaded, self.state.form
        unused = questions.unused_judges(loaded, form)
        regions["roles"] = setup.roles(loaded.tables, form, state.choices.prominent, unused)
        keywords = form.keywords([*COLUMNS, *VALUES, *SECTIONS, "sampling"])
        # What stands beneath a question, should one arise.
        regions["report"] = results.preview(loaded, keywords, self.data)
        questions.check_judge(loaded, form)
        chosen = meanings.choose(loaded, form)
        regions["meanings"] = chosen.controls
        state.shown |= chosen.shown
        keywords |= {name: picked for name, picked in chosen.keywords.items() if picked}
        carried_over, must_wait = subject.question(state, keywords)
        if carried_over and must_wait:
            raise InputError(carried_over.reason, answers=carried_over.answers)
        try:
            keywords |= form.confidence()
            report = self._analyse(keywords)
        except InputError as problem:
            if problem.field in ("confidence", *SECTIONS):
                # The tabs stay where they are above a box that is half typed.
                with suppress(InputError):
                    self._frame(self._analyse({**keywords, str(problem.field): None}))
            raise
        screen, tab = self._frame(report)
        if self.event.action in exports.ACTIONS:
            report = self._analyse(keywords, with_text=bool(form.one("include_text")))
            self.reply.effects.append(exports.make(self.event, screen, report, self.records))
        elif self.event.action == "to-label":
            self.reply.effects.append(_to_label(screen, keywords))
        opening = join()
        if tab == release.TAB:
            opening = release.verdicts(screen.report, self.records, form)
        elif tab == results.DATA_TAB:
            opening = results.preview(loaded, keywords, self.data)
        for asked in filter(None, (first_judge.question(state), carried_over)):
            opening = join(html.fragment(refusal(asked)), opening)
        regions["report"] = join(opening, screen.body(tab, state.choices.start))

    def _analyse(self, keywords: Mapping[str, Any], with_text: bool = False) -> Report:
        roles, settings = parse_keywords({k: v for k, v in keywords.items() if k != "sheet"})
        return self.loaded.report(roles, replace(settings, include_text=with_text))

    def _frame(self, report: Report) -> tuple[results.Screen, str]:
        """Draws what stands above the chosen tab, or above the first while that one is absent."""
        screen, wanted = results.Screen(self.state.form, report), self.state.choices.tab
        tab = wanted if wanted in screen.tabs else screen.tabs[0]
        self.state.shown |= screen.shown
        self.reply.regions["contents"] = screen.contents(tab)
        boxes = [*screen.keys_under(tab), "policy" * (tab == release.TAB)]
        self.reply.regions |= setup.show_options(boxes)
        return screen, tab


def _to_label(screen: results.Screen, keywords: Mapping[str, Any]) -> dict[str, str]:
    """The draw reads the run as it is read here. Its labels will be a new column."""
    run = {name: listed(keywords.get(name)) for name in (*RUN_COLUMNS, *RUN_VALUES, "sheet")}
    run["value_map"] = [entry for entry in run["value_map"] if not entry.startswith("human:")]
    run["only_criterion"] = [screen.criterion] * (len(screen.report.criteria) > 1)
    return hand_over("label", [Event("take-over", value=json.dumps(run))])


def _files_after(request: Request, reply: Reply) -> Mapping[str, str]:
    """The files that remain once this event has added or removed some."""
    action, files = request.event.action, request.files
    gone = []
    if action == "sample":
        gone = list(files)
        reply.effects.append(effect("add-file", name=sample.NAME, text=sample.csv()))
    elif action == "remove":
        gone = [request.event.value]
    elif len(files) - len(stored.among(list(files), RECORD)[0]) > 1:
        gone = [path for path, name in files.items() if name == sample.NAME]
    reply.effects[:0] = [effect("drop-file", path=path) for path in gone]
    return {path: name for path, name in files.items() if path not in gone}
