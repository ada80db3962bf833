"""Records and filled sheets on their way into a kept draw, and the list of those sheets."""

import json
from collections.abc import Sequence
from contextlib import suppress

from judge_calibrator.document.numbers import counted
from judge_calibrator.errors import InputError
from judge_calibrator.labelling import log
from judge_calibrator.labelling.criteria import PASS_FAIL
from judge_calibrator.labelling.filled import item_names, read_sheet, unknown_words
from judge_calibrator.labelling.log import Changes, Line, Step
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.labelling.run import Run
from judge_calibrator.labelling.sheets import SKIPPED
from judge_calibrator.labelling.words import Wording
from judge_calibrator.read import Table
from judge_calibrator.read.tools import item_column
from judge_calibrator.render.markup import Child, Markup, join, tag
from judge_calibrator.spellings import joined, listing, numbered, quote
from judge_calibrator.web.controls import button, command, name_box
from judge_calibrator.web.label import batches, workbench
from judge_calibrator.web.protocol import effect
from judge_calibrator.web.workspace import Workspace, made_up_chats
from judge_calibrator.web.workspace.progress import Progress, Waiting

ACTIONS = ("sheet-rater", "sheet-word", "sheet-discard", "sheet-remove-now")
_RATER = "sheet_rater"


def take_in(space: Workspace) -> None:
    """A record or a sheet joins the draw that it is of, and its file is let go."""
    is_asked = space.request.event.action == "take-in"
    if not (is_asked or space.files.added) or space.files.awaited:
        return
    problems = []
    found = space.own.of_a_draw.items()
    for file, read in sorted(found, key=lambda one: not isinstance(one[1], DrawRecord)):
        try:
            if isinstance(read, DrawRecord):
                space.labels.adopt(read)
            elif not all(_receive(space, sheet) for sheet in read if item_column(sheet)):
                continue
            space.state.uses_labels = True
            workbench.close(space)
        except InputError as problem:
            # The report may read it, or its record may be the next file to come.
            if file not in space.files.added or not space.labels.progress:
                problems += [problem] * bool(space.labels.progress or is_asked)
                continue
            problems.append(InputError(f"{problem.problem} The file was not added."))
        space.files.close(file)
    if problems:
        raise problems[0]


def without_record(space: Workspace) -> list[str]:
    """The open sheets that are of no kept draw."""
    tables = (read for read in space.own.of_a_draw.values() if not isinstance(read, DrawRecord))
    filled = (sheet for read in tables for sheet in read if item_column(sheet))
    strays = [one.name for one in filled if not any(map(space.labels.holding, _codes(one)))]
    return strays if space.own.drawn_layout is None else []


def _codes(sheet: Table) -> list[str]:
    return [*dict.fromkeys(item.rpartition("-")[0] for item in item_names(sheet) if item)]


def _receive(space: Workspace, sheet: Table) -> bool:
    """False while the run is not open, which says what the sheet's words mean."""
    labels, codes = space.labels, _codes(sheet)
    if not (name := next((name for code in codes for name in labels.holding(code)), None)):
        raise InputError(
            f"{quote(sheet.name)} is of a draw that is not kept here. Add it together with that "
            "draw's record."
        )
    if name != space.state.draw:
        labels.open(name)
    if not (progress := labels.progress) or not (run := run_if_open(space, progress)):
        return False
    record = progress.record
    if progress.taken_back and progress.taken_back.batches[-1].code in codes:
        record = progress.taken_back
    if not (steps := read_sheet(sheet, record, run)):
        raise InputError(f"{quote(sheet.name)} holds no label or note yet.")
    progress.extend(record)
    progress.is_unseen = False
    steps[0] = steps[0]._replace(lines=[*steps[0].lines, *_passed_over(sheet, record)])
    old, space.state.replacing = space.state.replacing, []
    for place, step in enumerate(steps):
        replaces = (old[0], old[1]) if old and not place else None
        rater = progress.spelled(step.rater) or (replaces[1] if replaces else "")
        has_votes = any(line.kind in ("label", "note") for line in step.lines)
        one = Waiting(
            step._replace(rater=rater), bool(rater or replaces) or not has_votes, replaces
        )
        progress.waiting += [one] * (one not in progress.waiting)
    _admit(space, progress, run)
    return True


def run_if_open(space: Workspace, progress: Progress) -> Run | None:
    with suppress(InputError):
        return space.own.run_of(progress.record) if space.own.runs else None
    return None


def _passed_over(sheet: Table, record: DrawRecord) -> list[Line]:
    items = item_names(sheet)
    marks = sheet.cells(SKIPPED, range(len(items))) if SKIPPED in sheet.columns else []
    marked = dict.fromkeys(item for item, mark in zip(items, marks, strict=False) if mark)
    return [Line(item, name, "skipped", "yes") for item in marked for name in record.asked[item]]


def _admit(space: Workspace, progress: Progress, run: Run) -> None:
    """Adds to the log whatever raises no question."""
    held: set[str] = set()
    for one in [*progress.waiting]:
        if one.step.sheet in held:
            continue
        if twin := next((step for step in progress.steps if _is_again(one, step)), None):
            told = f"{quote(twin.sheet)} was added before, so nothing changed."
        elif one.is_named and not unknown_words([one.step], run):
            told = _add(progress, one)
        else:
            held.add(one.step.sheet)
            continue
        progress.waiting.remove(one)
        space.state.told.append(told)


def _is_again(one: Waiting, known: Step) -> bool:
    """Under another name, the same labels without a rater may be someone else's."""
    step = one.step
    is_same = step.rater == known.rater if one.is_named else known.sheet.startswith(step.sheet)
    return bool(is_same and known.sheet and not one.replaces and [*known.lines] == [*step.lines])


def _add(progress: Progress, one: Waiting) -> str:
    step, was_open = one.step, len(progress.unlabelled)
    changes = _changes(progress, step)
    told = f"{quote(step.sheet)} is {whose(step.rater)} work: {_in_words(changes)}."
    if one.replaces:
        progress.remove_sheet(*one.replaces)
        told += f" It takes the place of {quote(one.replaces[0])}."
    taken = {known.sheet for known in progress.steps if known.rater == step.rater}
    before = progress.steps
    progress.add_sheet(
        [step._replace(sheet=next(n for n in numbered(step.sheet) if n not in taken))]
    )
    is_news = changes.new or changes.changed or changes.notes or one.replaces
    if not is_news and len(progress.unlabelled) == was_open:
        progress.set_steps(before)
        told += " So nothing changed."
    return told


def _changes(progress: Progress, step: Step) -> Changes:
    said = [line for line in step.lines if line.kind != "skipped"]
    return progress.changes([step._replace(lines=said)])


def _in_words(changes: Changes) -> str:
    parts = [
        counted(changes.new, "new label"),
        f"{changes.changed:,} changed",
        f"{changes.same:,} the same",
        *[counted(changes.notes, "note")] * bool(changes.notes),
        counted(changes.disputes, "new dispute"),
    ]
    return joined(parts)


def whose(rater: str) -> str:
    return f"{rater}'s" if rater else "your own"


def act(space: Workspace, progress: Progress) -> None:
    action, value = space.request.event.action, space.request.event.value
    if action == "sheet-replace":
        space.state.replacing = json.loads(value)
    elif action == "sheet-remove-now":
        name, rater = json.loads(value)
        progress.remove_sheet(name, rater)
        space.state.told = [f"{quote(name)} is removed, with all that it said."]
    elif action == "made-up-rater" and (run := run_if_open(space, progress)):
        text = made_up_chats.sheet(run, progress.record)
        space.reply.effects.append(effect("add-file", name=made_up_chats.SHEET, text=text))
    elif action in ACTIONS and progress.waiting and (run := run_if_open(space, progress)):
        sheet, *answer = json.loads(value)
        one = progress.waiting[0]
        if sheet != one.step.sheet:  # Another tab has answered.
            return
        if action == "sheet-discard":
            progress.waiting = [other for other in progress.waiting if other.step.sheet != sheet]
        elif action == "sheet-word":
            progress.waiting[0] = one._replace(
                step=_reworded(one.step, run, progress.record, *answer)
            )
        elif not one.is_named:
            rater = batches.rater_named(space, progress, _RATER, *answer)
            progress.waiting[0] = one._replace(step=one.step._replace(rater=rater), is_named=True)
        _admit(space, progress, run)


def _reworded(
    step: Step, run: Run, record: DrawRecord, criterion: str, word: str | None, meant: str
) -> Step:
    """Without a word, all the unknown ones. What a yes means settles a no, and the reverse."""
    unknown = unknown_words([step], run)
    meanings = {(name, one): meant for name, own in unknown.items() for one in own}
    if word is not None:
        readings = (Wording(run, record, criterion, {"yes_is": {"": yes}}) for yes in PASS_FAIL)
        read = (one.of([word, *unknown.get(criterion, ())]) for one in readings)
        fitting = next((one for one in read if one[word] == meant), {word: meant})
        meanings = {(criterion, one): to for one, to in fitting.items()}
    return step.reworded(meanings)


def question(space: Workspace, run: Run, progress: Progress) -> Markup:
    """On the first sheet that waits."""
    if not progress.waiting:
        return join()
    step, is_named, _ = progress.waiting[0]

    def answer(label: Child, action: str, *values: str | None, kind: str = "") -> Markup:
        return button(label, action, json.dumps([step.sheet, *values]), kind, data_once=True)

    if is_named and (unknown := unknown_words([step], run)):
        criterion, (word, *_) = next(iter(unknown.items()))
        every = dict.fromkeys(word for words in unknown.values() for word in words)
        asked = f"What does {quote(word)} mean{f' for {quote(criterion)}' * bool(criterion)}?"
        why = f"{quote(step.sheet)} has labels that are not allowed here: {listing(every)}."
        meanings = {one: one for one in (*run.choices(criterion), log.UNSURE)} | {"No label": ""}
        answers = [answer(k, "sheet-word", criterion, word, v) for k, v in meanings.items()]
        if len(every) > 1:
            answers.append(answer("Leave out all such labels", "sheet-word", "", None, ""))
        beneath = join()
    else:
        asked = f"Whose labels are in {quote(step.sheet)}?"
        why = "It names no rater. A rater's own sheet corrects or completes their labels."
        answers = [
            answer(
                (
                    tag("b", f"{rater}'s" if rater else "Mine"),
                    tag("small", _in_words(_changes(progress, step._replace(rater=rater)))),
                ),
                "sheet-rater",
                f"={rater}",
            )
            for rater in dict.fromkeys([progress.rater, *progress.raters])
        ]
        new = answer("Add as this rater's", "sheet-rater", "")
        beneath = name_box("Someone else's: their name", _RATER, space.state.form.one(_RATER), new)
    return tag(
        "div.sheet-question",
        tag("h2", asked),
        tag("p", f"{why} Nothing in it counts until you say."),
        tag("ul.answers", [tag("li", one) for one in answers]),
        beneath,
        answer("Do not add this sheet", "sheet-discard", kind="quiet"),
        role="group",
        aria_label="A question on a sheet",
    )


def listed(space: Workspace, progress: Progress) -> Markup:
    added = [step for step in progress.steps if step.sheet]
    replacing = space.state.replacing and tag(
        "p.notice",
        f"The next sheet that you add replaces {quote(space.state.replacing[0])}. ",
        button("Cancel that", "sheet-replace", "[]", "quiet"),
    )
    return join(
        bool(added) and tag("ul.sheets", [_entry(space, step) for step in added]),
        replacing,
        tag(
            "div.actions",
            command("Add a filled sheet", "choose-files"),
            made_up_chats.is_run_of(progress)
            and button("Add a made-up second rater's sheet", "made-up-rater", data_once=True),
        ),
    )


def _entry(space: Workspace, step: Step) -> Markup:
    key, event = json.dumps([step.sheet, step.rater]), space.request.event
    labels = sum(line.is_a_label for line in step.lines)
    actions: Sequence[Markup] = [
        button(label, action, key, "quiet", aria_label=f"{label} {step.sheet}", data_command=opens)
        for label, action, opens in (
            ("Replace", "sheet-replace", "choose-files"),
            ("Remove", "sheet-remove", None),
        )
    ]
    if (event.action, event.value) == ("sheet-remove", key):
        yes = button("Yes, remove its labels", "sheet-remove-now", key, data_once=True)
        actions = [yes, button("Keep it", "change")]
    about = tag("small", f" {whose(step.rater)}, {counted(labels, 'label')}")
    return tag("li", tag("span", step.sheet, about), tag("span.actions", actions))
