"""The invitation to add a revised judge's file, and the way to its comparison."""

from judge_calibrator.api.findings import Findings, topic
from judge_calibrator.render.markup import Markup, tag
from judge_calibrator.web.controls import button, command
from judge_calibrator.web.workspace import Workspace, made_up_chats


def offer(space: Workspace, findings: Findings) -> Markup:
    if "revision" in findings.keys:
        action = "tab" if space.request.view == "files" else "read-errors"
        compare = button(
            "See what the revision changed", action, topic("revision"), data_show="files"
        )
        return tag("p", "These figures are the revised judge's. ", compare)
    is_made_up = [file.name for file in space.own.runs] == [made_up_chats.NAME]
    return tag(
        "div",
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
