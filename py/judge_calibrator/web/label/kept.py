"""The list of the draws that this browser keeps."""

from judge_calibrator.document.numbers import counted, out_of
from judge_calibrator.labelling.sheets import SKIPPED
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.render.spreadsheet import spreadsheet
from judge_calibrator.spellings import joined
from judge_calibrator.web.controls import button
from judge_calibrator.web.label import batches, intake
from judge_calibrator.web.protocol import effect
from judge_calibrator.web.workspace import Workspace, sample
from judge_calibrator.web.workspace.files import folder_of
from judge_calibrator.web.workspace.labels import NEW
from judge_calibrator.web.workspace.progress import Progress, Summary

LABELS, RECORD, AS_IT_IS = "labels.csv", "draw.json", "damaged-draw.txt"


def act(space: Workspace) -> None:
    event, labels = space.request.event, space.labels
    if event.action == "open-draw" and event.value in labels.texts:
        _open(space, event.value)
    elif event.action == "erase-now":
        labels.erase(event.value)
    elif event.action == "new-draw":
        _start_another(space, leaves_run=bool(event.value))
    elif event.action == "download":
        file, _, name = event.value.partition(" ")
        if (name := name or space.state.draw or "") in labels.texts:
            text = labels.texts[name] if file == AS_IT_IS else _file(labels.read(name), file)
            space.reply.effects.append(effect("download", name=file, text=text))


def _open(space: Workspace, name: str) -> None:
    space.labels.open(name)
    progress, names = space.labels.progress, [file.name for file in space.files.open]
    for file, _ in progress.files if progress else ():
        if file in sample.MADE_UP and file not in names:
            space.files.close(*space.files.of_kind(None))
            space.files.make(file)


def _start_another(space: Workspace, leaves_run: bool) -> None:
    if progress := space.labels.progress:
        space.state.put({"seed": str(progress.record.batches[0].seed + 1)})
        if intake.run_if_open(space, progress):
            # A revision beside its run would put each item in the new draw's run twice.
            own, record = space.own, progress.record
            space.files.close(*own.revisions_of(record), *own.files_of(record) * leaves_run)
    space.labels.open(NEW)


def _file(progress: Progress, name: str) -> str:
    if name == RECORD:
        progress.is_unseen = False
        return progress.record.to_json()
    columns = progress.columns()
    if items := {item for item, _ in batches.skipped(progress)}:
        columns[SKIPPED] = ["yes" * (item in items) for item in columns["item"]]
    return spreadsheet(columns)


def run_named(summary: Summary) -> str:
    names = [*dict.fromkeys(folder_of(name) or name for name, _ in summary.files)]
    return joined(names if len(names) <= 3 else [*names[:2], f"{len(names) - 2:,} more files"])


def _progress(summary: Summary) -> str:
    return f"{out_of(summary.labelled, summary.items)} items labelled"


def reminder(space: Workspace) -> Markup:
    """In a new tab, the way back to the newest draw."""
    name, one = next(iter(space.labels.kept.items()), ("", None))
    if not one:
        return join()
    return tag(
        "div.resume",
        tag("p", tag("b", run_named(one) or "A kept draw"), f": {_progress(one)}."),
        button("Carry on with it", "open-draw", name, "primary"),
    )


def listed(space: Workspace) -> Markup:
    if not (kept := space.labels.kept):
        return join()
    where = "Kept in this browser" if space.request.can_store else "Your draws"
    has_draw = space.state.draw and space.own.runs
    return join(
        tag("h2", where),
        tag("ul", [_entry(space, name, one) for name, one in kept.items()]),
        tag("p.note", "A draw's labels and record together bring it back anywhere. No item text."),
        bool(has_draw) and tag("div.actions", button("Start another draw", "new-draw")),
    )


def _entry(space: Workspace, name: str, one: Summary | None) -> Markup:
    is_open, event = name == space.state.draw, space.request.event
    title, about = "A damaged draw", "It cannot be read, and is left as it is."
    downloads = {"Download it": AS_IT_IS}
    if one:
        title = f"Draw {one.number}" if one.number else "An earlier draw"
        title += f" of {run_named(one)}" * bool(one.files)
        several = len(one.criteria) > 1 and [counted(len(one.criteria), "criterion", "criteria")]
        about = " · ".join([_progress(one), *(several or one.criteria)])
        downloads = {"Download labels": LABELS, "Download record": RECORD}

    def act_on(label: str, action: str, value: str = name) -> Markup:
        return button(label, action, value, "quiet", aria_label=f"{label}: {title}")

    actions = join(
        bool(one and not is_open) and act_on("Open", "open-draw"),
        [act_on(label, "download", f"{file} {name}") for label, file in downloads.items()],
        act_on("Erase", "erase"),
    )
    if (event.action, event.value) == ("erase", name):
        actions = join(
            button("Keep it", "change"), button("Yes, erase it and its labels", "erase-now", name)
        )
    return tag(
        "li",
        tag("b", title),
        is_open and tag("small", " open"),
        tag("p.note", about),
        tag("div.actions", actions),
        aria_current=is_open and "true",
    )
