"""A list of items in the page: a line for each, of which one opens to be read."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from weakref import WeakKeyDictionary

import numpy as np

from judge_calibrator import web
from judge_calibrator.data.propose.reading import is_background
from judge_calibrator.data.texts import Texts
from judge_calibrator.document import blocks as b
from judge_calibrator.document.reading import gist, repeated_prompts
from judge_calibrator.questions import listing_wording
from judge_calibrator.questions.listing import SHOWN, Listing
from judge_calibrator.render import html, listed
from judge_calibrator.render.markup import Child, Markup, join, tag
from judge_calibrator.web.controls import button, select
from judge_calibrator.web.workspace.state import Choices

ACTION, OPEN_REGION = "read", "open-item"
FILTERS = {
    "only_class": "Human label",
    "only_slice": "Slice",
    "only_tag": "Tag",
    "only_kind": "List",
}
_CLOSED = "closed "
_GLIMPSE = 160
_ITEMS_FOR_PROMPTS = 3
_KEPT = 6
_LONGEST_GLIMPSED = 200_000
"""A longer record would have to be parsed, for every line of the list."""

Filters = Mapping[str, tuple[list[str], str]]
"""The choices of each filter, and the one that is chosen."""


class _Reader:
    """Keeps the lines of a page and the last few items, so that the next can be made ahead."""

    def __init__(self, first: Mapping[str, list[str]]) -> None:
        common = repeated_prompts(cell for cells in first.values() for cell in cells)
        self._lines = lru_cache(2 * SHOWN)(_gist)
        self._content = lru_cache(_KEPT)(
            lambda cells, pair: listed.content(b.Listed({}, dict(cells), {}, pair), common)
        )

    def lines(self, one: b.Listed) -> Markup:
        return self._lines(bool(one.pair), *one.cells.items())

    def content(self, one: b.Listed) -> Markup:
        return self._content(tuple(one.cells.items()), one.pair)


_readers: WeakKeyDictionary[Texts, _Reader] = WeakKeyDictionary()
"""They go with their items, when the file is closed."""


def _reader(listing: Listing) -> _Reader:
    if not (texts := listing.study.items.texts):
        return _Reader({})
    if texts not in _readers:
        first = np.arange(len(listing.study.items.row_numbers))[:_ITEMS_FOR_PROMPTS]
        _readers[texts] = _Reader(texts.shown(first, blind=True))
    return _readers[texts]


def turn_to(choices: Choices, opened: str) -> None:
    """The list stays on the page of the item that was read last."""
    choices.opened = opened
    if opened:
        choices.start = int(opened.rpartition(":")[2]) // SHOWN * SHOWN


def choosers(filters: Filters) -> Markup:
    return join(
        tag(
            "label",
            FILTERS[name],
            select(name, [("", "all"), *((c, c) for c in choices)], on, aria_label=FILTERS[name]),
        )
        for name, (choices, on) in filters.items()
        if choices
    )


def page(
    key: str,
    listing: Listing,
    start: int,
    opened: str,
    beside: Callable[[Listing, int], Child],
) -> Markup:
    """`opened` is the value of the last `ACTION`, and `beside` adds to an item's line."""
    if not listing:
        return html.fragment([b.Sentence("No item fits these filters.")])
    own, _, number = opened.rpartition(":")
    now = int(number) if own == key and int(number) < len(listing) else None
    start = min(start if now is None else now, len(listing) - 1) // SHOWN * SHOWN
    last = min(int(number), len(listing) - 1) if own == _CLOSED + key else start
    block = listing_wording.listed(listing, start)
    if not any(one.cells or one.remarks for one in block.items):
        hint = "To read the items here, choose their text under Columns."
        lines = html.fragment([block.as_table(), b.Sentence(hint, "note")])
        return join(lines, _pages(start, len(listing)))

    reader = _reader(listing)
    if (following := last if now is None else now + 1) < len(listing):
        web.ahead.append(partial(_read_ahead, reader, listing, following))

    def step(label: str, shortcut: str, to: int | None) -> Markup:
        keys = tag("kbd", "Esc" if to is None else shortcut.upper(), aria_hidden="true")
        return button(
            [label, keys],
            ACTION,
            f"{_CLOSED}{key}:{now}" if to is None else f"{key}:{to}",
            aria_keyshortcuts=shortcut,
            disabled=to is not None and not 0 <= to < len(listing),
        )

    def line(at: int, one: b.Listed) -> Markup:
        is_open = at == now
        head = tag(
            "div.line",
            beside(listing, int(listing.positions[at])),
            button(
                [listed.facts(one), not is_open and _glimpses(one, reader)],
                ACTION,
                f"{_CLOSED * is_open}{key}:{at}",
                aria_expanded="true" if is_open else "false",
            ),
        )
        if opened == f"{_CLOSED}{key}:{at}":
            return tag("li", head, data_region=OPEN_REGION, data_reading="closed", tabindex=-1)
        if not is_open:
            return tag("li", head)
        steps = tag(
            "div.steps",
            tag("span", f"{at + 1:,} of {len(listing):,}", role="status"),
            step("Previous item", "k", at - 1),
            step("Next item", "j", at + 1),
            step("Close", "escape", None),
        )
        body = listed.remarks(one), reader.content(one)
        return tag(
            "li.open", steps, head, body, data_region=OPEN_REGION, data_reading="open", tabindex=-1
        )

    return join(
        tag(
            "div.listed-title",
            block.title,
            now is None and step("Read one by one", "j", last),
        ),
        tag("ol.listed", [line(at, one) for at, one in enumerate(block.items, start)]),
        _pages(start, len(listing)),
    )


def _read_ahead(reader: _Reader, listing: Listing, at: int) -> None:
    page = listing_wording.listed(listing, at // SHOWN * SHOWN).items
    reader.content(page[at % SHOWN])
    for one in page:
        reader.lines(one)


def _gist(is_a_pair: bool, *shown: tuple[str, str]) -> Markup:
    cells = [cell for name, cell in shown if not is_background(name)] or dict(shown).values()
    short = (cell[:_GLIMPSE] if len(cell) > _LONGEST_GLIMPSED else cell for cell in cells)
    # One reply of two would pass for the item's only one.
    *asked, reply = [text[:_GLIMPSE] for text in gist(short)[: 2 - is_a_pair]] or [""]
    return join(
        [tag("span.gist", text) for text in asked],
        bool(reply) and tag("span.gist", "→ " * len(asked), reply),
    )


def _glimpses(one: b.Listed, reader: _Reader) -> Markup:
    remark = next((f"{name}: {said}" for name, said in one.remarks.items() if said), "")
    return join(
        reader.lines(one),
        bool(remark) and tag("span.gist.remark", remark[:_GLIMPSE]),
    )


def _pages(start: int, size: int) -> Markup:
    return tag(
        "div.actions",
        start > 0 and button("Previous", "page", str(start - SHOWN)),
        start + SHOWN < size and button("Next", "page", str(start + SHOWN)),
    )
