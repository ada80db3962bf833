"""One offline page on which someone with no tools labels a draw's items, and gets a sheet back."""

import json
from collections.abc import Sequence
from pathlib import Path

from judge_calibrator.document.numbers import counted
from judge_calibrator.document.reading import repeated_prompts
from judge_calibrator.errors import InputError
from judge_calibrator.labelling import sheets
from judge_calibrator.labelling.keys import label_keys
from judge_calibrator.labelling.log import UNSURE
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.labelling.run import SIDES, Run
from judge_calibrator.render.html import sealed_page, stylesheet
from judge_calibrator.render.item import item
from judge_calibrator.render.markup import Markup, join, tag

MOST_ITEMS = 5_000
MOST_CHARACTERS = 20_000_000
_TITLE = "Items to label"
_KEYS = {
    "J K": "the next or previous criterion",
    "← →": "the previous or next item",
    "G": "the next item without a label",
    "↑ ↓": "scroll the item, as does Space",
    "N": "a note, on the label just given if N stands beside it. Tab completes a #tag; Enter ends",
    "X": "unfold or fold tool calls and prompts",
    "Z": "undo",
    "?": "this list",
}


def rater_page(run: Run, record: DrawRecord, names: Sequence[str]) -> str:
    criteria = record.criteria or [""]
    data = {
        "columns": [[sheets.heading(kind, one) for kind in ("label", "note")] for one in criteria],
        "items": [
            {"name": name, "html": html, "asked": [*map(criteria.index, record.asked[name])]}
            for name, html in zip(names, _rendered(run, record, names), strict=True)
        ],
    }
    # In a script element, only these two can end it early.
    text = json.dumps(data, ensure_ascii=False).replace("</", "<\\/").replace("<!", "\\u003c!")
    body = join(
        tag("p.notice", id="unkept", role="alert", hidden=True),
        tag("main", _welcome(len(names)), _workbench(run, record, criteria), _ending()),
        tag("script", Markup(text), type="application/json", id="data"),
    )
    style, script = (
        Path(__file__).with_name(name).read_text("utf-8") for name in ("page.css", "page.js")
    )
    return sealed_page(_TITLE, body, stylesheet() + style, script)


def _rendered(run: Run, record: DrawRecord, names: Sequence[str]) -> list[Markup]:
    if not names:
        raise InputError("There are no items to hand over.")
    read = run.to_read(record, names[:MOST_ITEMS])
    size = sum(len(cell) for cells in read.values() for cell in cells)
    if len(names) > MOST_ITEMS or size > MOST_CHARACTERS:
        raise InputError(
            f"A page holds up to {MOST_ITEMS:,} items and {MOST_CHARACTERS:,} characters of text. "
            "Hand over fewer items at a time, or use the sheet."
        )
    common = repeated_prompts(cell for cells in read.values() for cell in cells[:20])
    return [
        item(dict(zip(read, row, strict=True)), pair=SIDES if run.pair else None, common=common)
        for row in zip(*read.values(), strict=True)
    ]


def _welcome(size: int) -> Markup:
    return tag(
        "form.card",
        tag("h1", _TITLE),
        tag(
            "p.notice",
            tag("strong", f"This file holds the text of {counted(size, 'item')}."),
            " Share it only with people who may read them. It works offline and sends nothing.",
        ),
        tag("p", "Label each item. Then download your labels, and send that file back."),
        tag("noscript", tag("p.notice", "To label, open this file in a browser, with scripts on.")),
        tag("label", "Your name", tag("input", id="name", maxlength=80, autocomplete="off")),
        tag("div.actions", tag("button.primary", "Start"), tag("span.actions", id="known")),
        id="welcome",
    )


def _workbench(run: Run, record: DrawRecord, criteria: Sequence[str]) -> Markup:
    heading = tag(
        "div.heading",
        tag("h1", id="place", aria_live="polite"),
        tag("progress", aria_label="Items labelled"),
        tag("span.note", id="count"),
        _button("unfold", "Unfold", "X"),
        _button("finish", "Finish"),
    )
    moves = tag(
        "div.moves",
        _button("back", "Back", "←"),
        _button("next", "Next", "→"),
        _button("open", "Next unlabelled", "G"),
        _button("undo", "Undo", "Z"),
    )
    listed = [tag("li", tag("kbd", key), f" {does}") for key, does in _KEYS.items()]
    keys = tag("details", tag("summary", "Keys"), tag("ul", listed), id="keys")
    for_all = record.rubric_of("") if record.criteria else ""
    questions = [_question(run, record, criterion, for_all) for criterion in criteria]
    side = tag("div.criteria", bool(for_all) and tag("p.rubric", for_all), questions, keys)
    last = tag("p", tag("span"), tag("b"), tag("i"), _button("why", "Say why", "N"), id="last")
    latest = tag("div", tag("p", id="slip", role="alert"), last, id="latest")
    return tag(
        "div.workbench",
        heading,
        tag("article", tabindex=0, aria_label="The item"),
        tag("div.side", side, latest, moves),
        id="workbench",
        hidden=True,
    )


def _question(run: Run, record: DrawRecord, criterion: str, for_all: str) -> Markup:
    rubric = record.rubric_of(criterion).removeprefix(for_all).strip()
    keys, choices = label_keys(run.choices(criterion)), []
    for word in (*run.choices(criterion), UNSURE):
        key = keys.get(word, "").upper()
        hint = key not in ("", word) and tag("kbd", key, aria_hidden="true")
        choices.append(tag("button", word, hint, value=word, aria_keyshortcuts=key or None))
    return tag(
        "fieldset",
        tag("legend", criterion or "Your label"),
        bool(rubric) and tag("p.rubric", rubric),
        tag("div.choices", choices),
        tag("input", aria_label=f"Note on {criterion or 'this item'}", autocomplete="off"),
        tag("div.tags"),
    )


def _ending() -> Markup:
    return tag(
        "div.card",
        tag("h1", id="summary", tabindex=-1),
        tag("p.notice", "Some items still lack a label. You can carry on later.", id="unfinished"),
        tag("p", "Download your labels, and send that file to whoever gave you this page."),
        tag("p.note", "It holds your name, labels and notes, and no text of the items."),
        tag(
            "div.actions",
            tag("button.primary", "Download my labels", id="download"),
            _button("resume", "Back to the items"),
            _button("unsure", "Look again at the unsure ones"),
        ),
        tag("p.note", id="saved", role="status"),
        tag(
            "div.actions.leaving",
            _button("leave", "Label as someone else"),
            _button("erase", "Erase my labels from this browser"),
        ),
        id="ending",
        hidden=True,
    )


def _button(name: str, text: str, key: str = "") -> Markup:
    return tag("button", text, bool(key) and tag("kbd", key, aria_hidden="true"), id=name)
