"""The page's screens. Each turns a request from the page's script into a reply."""

import json
from collections.abc import Callable
from importlib import import_module

from judge_calibrator.web.protocol import Event, Request

# Imported when first used, so that the calculator starts without the others.
VIEWS = ("counts", "files", "plan", "label", "learn")
_stored: dict[str, str] = {}
"""The page sends null for a kept text that this worker was sent before, or made itself."""
ahead: list[Callable[[], object]] = []
"""Work that only fills caches, which the page has done once the reply is on its way."""


def respond(request: str, progress: Callable[[float], None]) -> str:
    global _stored
    ahead.clear()
    asked = json.loads(request)
    if "stored" in asked:
        sent = asked["stored"].items()
        _stored = asked["stored"] = {n: _stored[n] if text is None else text for n, text in sent}
    taken = Request(**asked | {"event": Event(**asked["event"])}, progress=progress)
    reply = import_module(f"{__name__}.{taken.view}").update(taken)
    _stored |= {one["name"]: one["text"] for one in reply.effects if one["kind"] == "store"}
    return json.dumps(vars(reply) | {"typed": taken.typed, "state": taken.state})


def work_ahead() -> None:
    while ahead:
        ahead.pop()()


def preview(request: str) -> str:
    """The regions that can be drawn before NumPy has arrived, if there are any."""
    taken = Request(**json.loads(request))
    if taken.view != "counts":
        return ""
    regions = import_module(f"{__name__}.counts_entry").preview(taken)
    return json.dumps(regions) if regions else ""


def prepare_for_files() -> None:
    """Import what a report will need, while the user is still choosing a file."""
    from judge_calibrator.questions import sections

    import_module("judge_calibrator.read.delimited")
    import_module("judge_calibrator.render.item").item({"": "*Markdown*"})
    for key in sections.CONTENTS:
        sections.analysis(key)
        sections.wording(key)


def page_parts() -> dict[str, str]:
    """What the page shows before Python has started, by its slot in index.html."""
    views = [import_module(f"{__name__}.{name}") for name in VIEWS]
    return {slot: part for view in views for slot, part in view.page_parts().items()}
