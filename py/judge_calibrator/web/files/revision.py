"""The invitation to add a revised judge's file, and the way to its comparison."""

from judge_calibrator.api.files import Report
from judge_calibrator.api.findings import Findings, topic
from judge_calibrator.render.markup import Markup, tag
from judge_calibrator.spellings import listing
from judge_calibrator.web.controls import button, command
from judge_calibrator.web.workspace import Workspace, made_up_chats


def bring_into_view(space: Workspace, report: Report) -> None:
    """Whoever adds a file among the errors, or says which is the earlier, wants the comparison."""
    choices, event = space.state.choices, space.request.event
    is_answer = event.action == "answer" and '"before"' in event.value
    is_wanted = is_answer or (space.files.added and choices.tab == "Disagreements")
    if is_wanted and any(one.study.items.before for one in report.criteria.values()):
        choices.tab, choices.start, choices.opened = topic("revision"), 0, ""


def offer(space: Workspace, findings: Findings) -> Markup:
    if "revision" in findings.keys:
        action = "tab" if space.request.view == "files" else "read-errors"
        compare = button(
            "See what the revision changed", action, topic("revision"), data_show="files"
        )
        return tag("p", "These figures are the revised judge's. ", compare)
    is_made_up = [file.name for file in space.own.runs] == [made_up_chats.NAME]
    unused = [file.name for file in space.own.runs if file not in space.loaded.files]
    return tag(
        "div",
        bool(unused)
        and tag(
            "p.notice",
            f"Not compared: {listing(unused)}. A revised judge's file has the same items and "
            "outputs as the run, and other verdicts under the same heading.",
        ),
        tag(
            "p",
            tag("b", "Revised the judge? "),
            "Run it on the same items and add its file. These labels then show what it fixed "
            "and what it broke.",
        ),
        tag(
            "div.actions",
            command("Add the revised judge's file", "choose-files"),
            is_made_up
            and button(
                "Add a made-up revision", "add-made-up", made_up_chats.REVISED, data_once=True
            ),
        ),
    )
