"""What the labelling screen shows at each stage. No estimate rests on a half-done batch."""

from dataclasses import replace

from judge_calibrator.api.sample import Sample
from judge_calibrator.document.blocks import IntervalChart, Sentence
from judge_calibrator.document.numbers import counted, out_of
from judge_calibrator.errors import InputError
from judge_calibrator.labelling import wording
from judge_calibrator.labelling.batch import Draw
from judge_calibrator.labelling.run import Run
from judge_calibrator.release import decision_wording
from judge_calibrator.release.decision import Decision
from judge_calibrator.render import html
from judge_calibrator.render.markup import Child, Markup, join, tag
from judge_calibrator.spellings import listing
from judge_calibrator.web import forms
from judge_calibrator.web.controls import button, command, go_to, name_box, select
from judge_calibrator.web.files import results, revision
from judge_calibrator.web.label import batches, guide, hand_over, intake, kept, workbench
from judge_calibrator.web.protocol import Request
from judge_calibrator.web.workspace import Workspace, made_up_chats, sample
from judge_calibrator.web.workspace.progress import Progress

_NO_STORAGE = (
    "This browser will not keep your labels: closing or reloading the page loses them. Download "
    "the labels and the record often; adding both again brings your work back. If its storage is "
    "full, erasing another draw makes room."
)


def warning(request: Request) -> Markup:
    return join(not request.can_store and tag("p.notice", _NO_STORAGE, role="alert"))


def damaged(problem: InputError) -> Markup:
    return join(
        tag("p.lead", "This draw cannot be opened."),
        tag("p", f"{problem.problem} It is left as it is, and your other draws are unharmed."),
        tag("div.actions", button("Leave it, and start another", "new-draw")),
    )


def draw_in_files(space: Workspace) -> Markup:
    if strays := intake.without_record(space):
        return join(
            tag("p.lead", "Add the draw's record too."),
            tag("p", f"The draw of {listing(strays)} is not kept in this browser."),
            tag("div.actions", command("Choose files", "choose-files", "primary")),
        )
    return join(
        tag("p.lead", "Your files hold a draw's record or a filled sheet."),
        tag("p", "Take them in to go on labelling, settle disputes or draw another batch."),
        tag("div.actions", button("Carry on with this draw here", "take-in", kind="primary")),
    )


def stage(space: Workspace, progress: Progress) -> Markup:
    if not (run := intake.run_if_open(space, progress)):
        return _without_run(space, progress)
    space.labels.note_files(space.own)
    if workbench.is_open(space):
        space.reply.shown.append("workbench")
        return workbench.screen(space, run, progress)
    space.settle()
    workbench.read_ahead(run, progress, progress.unlabelled[:1])
    if progress.rater in progress.blind:
        return _paused(space, run, progress)
    record = progress.record
    standing = (_unfinished if progress.unlabelled else _finished)(space, run, progress)
    rubric = guide.rubric_boxes(record.rubric or "", record.criteria)
    return tag(
        "div.draw",
        _news(space, run, progress),
        tag("div", _other_runs(space, progress), _guest(progress)),
        tag("div", standing, data_key="standing"),
        tag(
            "section",
            tag("h2", "Labels"),
            _tally(progress),
            _to_do(progress),
            intake.listed(space, progress),
        ),
        tag(
            "details",
            tag("summary", "Hand items to someone else"),
            hand_over.controls(space, progress),
            data_key="hand-over",
            open=progress.unlabelled == record.batches[-1].names,
        ),
        forms.fold("Label as another rater here", _raters(space, progress)),
        forms.fold("Rubric, and what raters read", rubric, guide.columns(run, record)),
        data_steady=True,
    )


def _news(space: Workspace, run: Run, progress: Progress) -> Markup:
    told = [tag("p.notice", said) for said in dict.fromkeys(space.state.told)]
    status = tag("div", told, workbench.afterthought(space, progress), role="status")
    return join(status, tag("div", intake.question(space, run, progress)))


def _without_run(space: Workspace, progress: Progress) -> Markup:
    summary, has_runs = progress.summary, bool(space.own.runs)
    name = kept.run_named(summary) or "the run that it was drawn from"
    onward = command("Choose files", "choose-files", "primary")
    if made_up := next((file for file, _ in summary.files if file in sample.MADE_UP), None):
        onward = button(f"Make {made_up} again", "open-draw", space.state.draw, "primary")
    safe = "Your labels are safe, but the page never keeps the items' text."
    unfit = "The open file is another run." * has_runs
    if has_runs and all(
        any(name == file.name for file in space.own.runs) for name, _ in summary.files
    ):
        try:
            space.own.run_of(progress.record)
        except InputError as problem:
            unfit = problem.problem
    another = "Draw from the open file instead" if has_runs else "Start with another run"
    return join(
        tag("p.lead", f"To carry on with this draw, add {name}."),
        tag("p", safe, " ", unfit),
        tag("div.actions", onward, button(another, "new-draw")),
    )


def _other_runs(space: Workspace, progress: Progress) -> Markup:
    own = [*space.own.files_of(progress.record), *space.own.revisions_of(progress.record)]
    if not (others := [file.name for file in space.own.runs if file not in own]):
        return join()
    instead = button("Draw from that instead", "new-draw", "other", "quiet")
    return tag("p.note", f"This draw is not from {listing(others)}. ", instead)


def _guest(progress: Progress) -> Markup:
    """Whoever comes back to this machine must not label under another's name."""
    back = button("Switch back to yourself", "label-as", "=", "quiet")
    now = tag("p.note", f"Labels given here are now {intake.whose(progress.rater)}. ", back)
    return join(bool(progress.rater) and "" in progress.raters and now)


def _unfinished(space: Workspace, run: Run, progress: Progress) -> Markup:
    record, left, done = progress.record, len(progress.unlabelled), progress.finished_batches
    labelled = {item for (item, _), one in progress.said.items() if one.has_label}
    is_begun = all(not labelled.isdisjoint(batch.names) for batch in record.batches)
    blind = (
        "Its result waits until every item is labelled: stopping on a lucky number would bias it."
    )
    start = f"Carry on: {left:,} to go" if is_begun else "Label them here"
    so_far = "the first batch" if done == 1 else f"the first {done} batches"
    lead = wording.drawn(Draw(run, record))
    if done + 1 < len(record.batches):
        lead = [Sentence(f"Batch {done + 1} has unlabelled items.", "lead")]
    return join(
        html.fragment([*lead, *Sample(run, record).asked(), Sentence(blind)]),
        tag(
            "div.actions",
            button(start, "start", "unlabelled", "primary"),
            _settle(progress),
            is_begun and button("Count the rest as unsure", "skip-rest", data_once=True),
            progress.can_take_back
            and button(
                "Take back this batch", "take-back-batch", record.batches[-1].code, data_once=True
            ),
            space.loaded is not space.own and go_to("files", f"See the result of {so_far}"),
        ),
    )


def _finished(space: Workspace, run: Run, progress: Progress) -> Markup:
    again = join()
    if progress.taken_back:
        further = "The batch that you took back has been seen, so it is the next one. "
        again = tag("p", further, button("Bring it back", "draw", kind="quiet"))
    elif len(progress.record.asked) < run.to_label.sum():
        space.reply.shown += ["batch", "further"]
        space.reply.shown += ["allocate"] * (progress.record.allocation == "uniform")
    if space.loaded is space.own:
        use = button("Report on these labels", "use-labels", "yes", "primary")
        return join(
            tag("p.lead", "Every item is labelled."),
            tag("div.actions", use, _settle(progress)),
            again,
        )
    try:
        return join(_result(space, run, progress), again)
    except InputError as problem:  # The labels stay within reach, since they may be its cause.
        return join(
            results.question(problem, ()),
            tag("div.actions", go_to("files", "Go to the files"), _settle(progress)),
        )


def _result(space: Workspace, run: Run, progress: Progress) -> Markup:
    """The answer and the next step lead, and its grounds follow."""
    report, chosen = space.report(space.keywords()), space.state.form.one("only_criterion")
    criteria = report.criteria
    names = [one.name for one in run.criteria.values() if one.name in criteria] or [*criteria]
    name = chosen if chosen in names else names[0]
    answer = criteria[name].section("answer")
    is_open = report.decision and not report.decision.is_clear
    onward = tag(
        "div.actions",
        not report.decision and _settle(progress, "primary"),
        button(
            "Read the judge's errors",
            "read-errors",
            kind="" if progress.disputed or is_open else "primary",
            data_show="files",
        ),
        go_to("files", "Open the full report"),
    )
    if len(names) > 1:
        chooser = select("only_criterion", [(n, n) for n in names], name)
        title = tag("b", f"Criterion (one of {len(names)})")
        lead = html.fragment(report.overview()[:1])
        grounds = join(tag("div.filters", tag("label", title, chooser)), html.fragment([answer]))
    else:
        blocks = answer.blocks
        cut = next((n for n, b in enumerate(blocks) if isinstance(b, IntervalChart)), len(blocks))
        lead = html.fragment([replace(answer, blocks=blocks[:cut])])
        grounds = tag("section", html.fragment(blocks[cut:]))
    decision = _decision(report.decision, run, progress) if report.decision else None
    return join(decision, lead, onward, grounds, revision.offer(space, criteria[name]))


def _decision(found: Decision, run: Run, progress: Progress) -> Markup:
    can_go_on = not found.is_clear and len(progress.record.asked) < len(run.rows)
    onward = (
        _settle(progress, "primary"),
        can_go_on
        and button(
            "Label the next batch", batches.DRAW_ON, kind="primary" * (not progress.disputed)
        ),
    )
    return tag(
        "section.decision",
        html.fragment(decision_wording.opening(found)),
        any(onward) and tag("div.actions", onward),
        html.fragment([*decision_wording.grounds(found)]),
    )


def _settle(progress: Progress, kind: str = "") -> Markup:
    disputed = len(progress.disputed)
    label = f"Settle {counted(disputed, 'disputed item')}"
    return join(bool(disputed) and button(label, "start", "disputed", kind))


def _paused(space: Workspace, run: Run, progress: Progress) -> Markup:
    left = workbench.waiting(progress, "all")
    return tag(
        "div.draw",
        _news(space, run, progress),
        tag("p.lead", f"{progress.rater or 'You'}: {counted(left, 'item')} to go."),
        tag("p", "The result and the others' labels stay hidden, so that they sway no label."),
        tag(
            "div.actions",
            button("Carry on", "start", "all", "primary"),
            button("Stop here and show the result", "unblind"),
        ),
        forms.fold("Label as another rater here", _raters(space, progress)),
        data_steady=True,
    )


def _tally(progress: Progress) -> Markup:
    summary = progress.summary
    said = [f"{out_of(summary.labelled, summary.items)} items are labelled"]
    counts = {
        rater: sum(rater in one.labels for one in progress.said.values())
        for rater in progress.raters
    }
    if any(counts):
        said += [
            f"{rater or 'you'} gave {counted(number, 'label')}"
            for rater, number in counts.items()
            if number
        ]
    return tag("p", "; ".join(said), ".")


def _to_do(progress: Progress) -> Markup:
    unsure = len(progress.unsure)
    skipped = len({item for item, _ in batches.skipped(progress)})
    has_own = batches.has_labelled(progress)
    again = "Look over all labels" if has_own else "Label them all yourself too"
    buttons: list[Child] = [
        bool(unsure) and button(f"Settle {counted(unsure, 'unsure item')}", "start", "unsure"),
        bool(progress.said) and button(again, "start", "all"),
        bool(workbench.waiting(progress, "settled"))
        and button("Look over final labels", "start", "settled"),
        bool(skipped) and button(f"Undo counting {skipped:,} as unsure", "unskip", data_once=True),
    ]
    return join(any(buttons) and tag("div.actions", buttons))


def _raters(space: Workspace, progress: Progress) -> Markup:
    now = f"Labels given here are now {intake.whose(progress.rater)}."
    others = [rater for rater in dict.fromkeys(["", *progress.raters]) if rater != progress.rater]
    typed = space.state.form.one(batches.RATER)
    return join(
        tag("p", f"{now} Another rater goes through the same items, blind to the others' labels."),
        name_box("Their name", batches.RATER, typed, button("Label as this rater", "label-as")),
        bool(others)
        and tag(
            "div.actions",
            [button(f"Label as {one or 'yourself'}", "label-as", f"={one}") for one in others],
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
            tag("li", "show you each item blind, to label on every criterion by keyboard;"),
            tag("li", "give the true pass rate, and the judge's errors to learn from."),
        ),
        button("Try it on made-up agent chats", "sample", made_up_chats.NAME, kind="primary"),
        tag("p", button("Or on a made-up run of sums", "sample", sample.RUN_NAME, "quiet")),
    )
