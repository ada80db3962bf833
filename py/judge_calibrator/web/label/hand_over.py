"""Items for someone else to label: as a sheet, as a page, or as tasks for Label Studio."""

from judge_calibrator.api.sample import Sample
from judge_calibrator.document.numbers import counted
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.web.controls import button, select
from judge_calibrator.web.protocol import effect
from judge_calibrator.web.workspace import Workspace
from judge_calibrator.web.workspace.progress import Progress

_WHICH = "hand_over"


def _parts(progress: Progress) -> dict[str, tuple[str, list[str]]]:
    """By what their files are named for, each with a title and its items. The likeliest leads."""
    record, left = progress.record, progress.unlabelled
    found = {str(n): (f"Batch {n}", one.names) for n, one in enumerate(record.batches, 1)}
    if len(found) > 1:
        found["all"] = "All batches", [*record.asked]
    if left and left != record.batches[-1].names:
        found["rest"] = "Those still unlabelled", left
    first = "rest" if "rest" in found else str(len(record.batches)) if left else [*found][-1]
    return {first: found[first]} | found


def _chosen(space: Workspace, progress: Progress) -> str:
    parts, chosen = _parts(progress), space.state.form.one(_WHICH)
    return chosen if chosen in parts else next(iter(parts))


def act(space: Workspace, progress: Progress) -> None:
    action, kind = space.request.event.action, space.request.event.value
    if action == "draw":
        space.state.put({_WHICH: None})
    if action != "hand-over":
        return
    part = _chosen(space, progress)
    drawn = Sample(space.own.run_of(progress.record), progress.record)
    stem, make = {
        "csv": ("to-label", drawn.sheet_of),
        "html": ("to-label", drawn.page_of),
        "json": ("label-studio", drawn.tasks_of),
        "xml": ("label-studio", lambda _: drawn.label_studio_xml()),
    }[kind]
    text = make(_parts(progress)[part][1])
    progress.is_unseen = False
    space.reply.effects.append(effect("download", name=f"{stem}-{part}.{kind}", text=text))


def controls(space: Workspace, progress: Progress) -> Markup:
    parts = _parts(progress).items()
    choices = [(key, f"{title} ({counted(len(own), 'item')})") for key, (title, own) in parts]
    which = select(_WHICH, choices, _chosen(space, progress))
    ways = {
        "For someone with no tools: one file that opens in a browser, offline.": {
            "html": "Download the labelling page"
        },
        "For a spreadsheet, with the rubric and the allowed words.": {"csv": "Download the sheet"},
        "To import into a project, with its labelling setup.": {
            "json": "Download Label Studio tasks",
            "xml": "Download their setup",
        },
    }
    return join(
        tag(
            "p",
            tag("b", "These files hold the items' text"),
            ", and no verdicts or labels. Add the file that comes back here.",
        ),
        len(choices) > 1 and tag("label.field", tag("span", "Which items"), which),
        [
            tag(
                "div.actions",
                [button(label, "hand-over", kind) for kind, label in files.items()],
                tag("small", about),
            )
            for about, files in ways.items()
        ],
    )
