"""A paste into one of the calculator's tables: what it fills in, and what stands beneath it."""

from collections.abc import Mapping
from typing import Any

from judge_calibrator.answers import Answer
from judge_calibrator.document.blocks import Choices, Sentence
from judge_calibrator.errors import InputError
from judge_calibrator.render import html
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.web.controls import button
from judge_calibrator.web.protocol import Event

Paste = dict[str, Any]
"""The table's `suffix`, the `cells` that were filled, what was `said`, and any `answers`."""

_SWAPS = {
    "swap": ("Swap rows and columns", {"fp": "fn", "fn": "fp"}),
    "reverse": ("Swap pass and fail", {"tp": "tn", "fp": "fn", "fn": "fp", "tn": "tp"}),
}


def after(
    event: Event, paste: Paste | None, entries: Mapping[str, str], filled: dict[str, str]
) -> Paste | None:
    """Adds what a paste or a swap puts into the boxes to `filled`. Typing in them ends it."""
    if event.action == "paste":
        paste = _read(event)
        filled |= paste["cells"]
    elif event.action in _SWAPS:
        suffix, (_, sources) = event.value, _SWAPS[event.action]
        filled |= {
            cell + suffix: entries.get(source + suffix, "") for cell, source in sources.items()
        }
    elif not paste or not paste["cells"]:
        return None
    if paste and event.action != "paste" and filled.keys() & paste["cells"].keys():
        said = "Swapped." if event.action in _SWAPS else "Pasted as you answered."
        paste = paste | {"cells": paste["cells"] | filled, "said": said, "answers": []}
    now = {**entries, **filled}
    return paste if paste and paste["cells"].items() <= now.items() else None


def note(paste: Paste | None, suffix: str) -> Markup:
    if not paste or paste["suffix"] != suffix:
        return join()
    if not paste["cells"]:
        return tag("p.problem", f"Not pasted. {paste['said']}")
    if answers := [Answer(label, **cells) for label, cells in paste["answers"]]:
        return html.fragment([Sentence(paste["said"], "notice"), Choices(answers)])
    swaps = [button(label, action, suffix, "quiet") for action, (label, _) in _SWAPS.items()]
    return join(tag("p.note", paste["said"]), tag("div.actions", swaps))


def _read(event: Event) -> Paste:
    from judge_calibrator.web import pasted_table

    suffix = "_b" * event.name.endswith("_b")

    def named(cells: Mapping[str, str]) -> dict[str, str]:
        return {cell + suffix: count for cell, count in cells.items()}

    try:
        cells, said, answers = pasted_table.read(event.value)
    except InputError as problem:
        cells, said, answers = {}, problem.problem, []
    ways = [(answer.label, named(answer)) for answer in answers]
    return {"suffix": suffix, "cells": named(cells), "said": said, "answers": ways}
