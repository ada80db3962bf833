"""What the labelling screen shows at each stage. No estimate appears until the batch is done."""

from judge_calibrator.api.sample import Sample
from judge_calibrator.document.blocks import Sentence
from judge_calibrator.document.numbers import counted, out_of
from judge_calibrator.labelling import log
from judge_calibrator.labelling.run import Run
from judge_calibrator.render import html
from judge_calibrator.render.markup import Child, Markup, join, tag
from judge_calibrator.web.controls import button, go_to
from judge_calibrator.web.protocol import Request
from judge_calibrator.web.workspace import Workspace, sample
from judge_calibrator.web.workspace.progress import Progress

_NO_STORAGE = (
    "This browser will not keep your labels: closing or reloading the page loses them. Download "
    "the labels and the record often; adding both again brings your work back."
)


def warning(request: Request) -> Markup:
    return join(not request.can_store and tag("p.notice", _NO_STORAGE, role="alert"))


def without_run() -> Markup:
    again = "Your labels are safe, but item text is never kept. Choose the run file again."
    return html.fragment([Sentence(again, "lead")])


def draw_in_files() -> Markup:
    return join(
        html.fragment([Sentence("Your files hold a draw's record or a filled sheet.", "lead")]),
        tag("p", "Take them in to go on labelling, settle disputes or draw another batch."),
        tag("div.actions", button("Carry on with this draw here", "take-in", kind="primary")),
    )


def stage(space: Workspace, progress: Progress) -> Markup:
    run = space.own.run_of(progress.record)
    if progress.unlabelled:
        return _labelling(run, progress) if space.state.labelling else _drawn(run, progress)
    if progress.disputed:
        return _adjudicating(run, progress)
    space.reply.shown += [
        "batch",
        "further",
        "allocate" * (progress.record.allocation == "uniform"),
    ]
    return _finished(space, run, progress)


def kept(space: Workspace) -> Markup:
    progress = space.labels.progress
    if not (progress or space.labels.damage):
        return join()
    erase = button("Erase", "erase")
    if space.request.event.action == "erase":
        erase = join(
            button("Yes, erase the draw and its labels", "erase-now"),
            button("Keep them", "change"),
        )
    if not progress:
        return tag("div.actions", erase)
    drawn = len(progress.record.rows)
    done = out_of(drawn - len(progress.unlabelled), drawn)
    where = "Kept in this browser" if space.request.can_store else "Held until this page closes"
    return join(
        tag("p.note", f"{where}: {done} labels, your notes and the draw's record. No item text."),
        tag(
            "div.actions",
            button("Download labels", "download", "labels.csv"),
            button("Download record", "download", "draw.json"),
            erase,
        ),
    )


def _drawn(run: Run, progress: Progress) -> Markup:
    drawn = Sample(run, progress.record)
    sheet, record, tasks = drawn.file_names
    left = len(progress.unlabelled)
    begun = left < len(progress.record.batches[-1].rows)
    return join(
        html.fragment(drawn.document().sections),
        tag(
            "div.actions",
            button(
                f"Carry on: {left:,} to go" if begun else "Label them here", "start", kind="primary"
            ),
            begun and button("Count the rest as unsure", "skip-rest"),
        ),
        tag("p", "Or hand the batch to someone else, and add their filled sheet here afterwards."),
        tag(
            "div.actions",
            button("Download the sheet", "download", sheet),
            button("Download the record", "download", record),
            button("Download Label Studio tasks", "download", tasks),
        ),
    )


def _labelling(run: Run, progress: Progress) -> Markup:
    size = max(len(progress.record.batches[-1].rows), len(progress.unlabelled))
    done = size - len(progress.unlabelled)
    heading = (
        tag("b", f"Item {out_of(done + 1, size)}"),
        tag("progress", value=done, max=size, aria_label="Labelled"),
    )
    return _item(run, progress, progress.unlabelled[0], "label", heading)


def _adjudicating(run: Run, progress: Progress) -> Markup:
    name = progress.disputed[0]
    said = progress.said[name, ""]
    heading = (
        tag("b", f"{counted(len(progress.disputed), 'dispute')} to settle."),
        tag("span", ", ".join(said.labels.values())),
    )
    return _item(run, progress, name, "final_label", heading)


def _item(run: Run, progress: Progress, name: str, action: str, heading: Child) -> Markup:
    def key(label: str, shortcut: str, action: str, value: str | None = None) -> Markup:
        return tag(
            "button",
            label,
            label != shortcut and (" ", tag("kbd", shortcut.upper())),
            type="button",
            data_action=action,
            value=value,
            aria_keyshortcuts=shortcut,
        )

    choices = [
        key(choice, shortcut, action, f"{name} {choice}")
        for choice, shortcut in zip(
            [*run.choices(""), log.UNSURE], [*_shortcuts(run.choices("")), "u"], strict=True
        )
    ]
    cells = run.to_read(progress.record, [name])
    rubric = progress.record.rubric
    return tag(
        "div.labelling",
        tag("div.heading", heading, role="status"),
        rubric and tag("p.rubric", tag("b", "Rubric. "), rubric),
        tag(
            "article",
            [(tag("h2", column), tag("p", text or "(empty)")) for column, (text,) in cells.items()],
            tabindex=0,
            aria_label="The item",
        ),
        tag(
            "div.actions",
            tag("div.choices", choices),
            bool(progress.steps) and key("Undo", "z", "undo"),
            button("Download labels", "download", "labels.csv"),
            action == "label" and button("Pause", "pause"),
        ),
    )


def _shortcuts(choices: list[str]) -> list[str]:
    if choices == ["pass", "fail"]:
        return ["p", "f"]
    if all(len(choice) == 1 and choice.isdigit() for choice in choices):
        return choices
    return list("1234567890"[: len(choices)])


def _finished(space: Workspace, run: Run, progress: Progress) -> Markup:
    if space.loaded is space.own:
        shown = html.fragment([Sentence("Every item is labelled.", "lead")])
        onward = button("Report on these labels", "use-labels", "yes", "primary")
    else:
        criteria = space.report(space.keywords()).criteria
        findings = criteria.get(run.criterion) or next(iter(criteria.values()))
        shown = html.fragment([findings.section("answer")])
        onward = go_to("files", "Open the full report", "primary")
    return join(
        shown,
        tag(
            "div.actions",
            onward,
            button(
                "Download the sheet for a second rater",
                "download",
                Sample(run, progress.record).file_names[0],
            ),
            bool(progress.steps) and button("Undo the last label", "undo"),
        ),
    )


def invitation() -> Markup:
    return tag(
        "div.invitation",
        tag("h2", "No labels yet? Leave with an answer."),
        tag("p", "Bring a run that your judge has scored. This page will:"),
        tag(
            "ol",
            tag("li", "draw a fair sample, so that nobody hand-picks;"),
            tag("li", "show you each item blind, to pass or fail with one key;"),
            tag("li", "give the true pass rate when the batch is done."),
        ),
        button("Try it on a made-up run", "sample", sample.RUN_NAME, kind="primary"),
    )
