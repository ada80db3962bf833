"""A list of items in the page: a line for each, of which one opens to be read."""

from collections.abc import Callable, Mapping

from judge_calibrator.document import blocks as b
from judge_calibrator.document.reading import excerpt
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
_LONGEST_GLIMPSED = 20_000
"""A longer record would have to be parsed, for every line of the list."""

Filters = Mapping[str, tuple[list[str], str]]
"""The choices of each filter, and the one that is chosen."""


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
                [listed.facts(one), not is_open and _glimpses(one)],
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
        # One neighbour shows which prompt repeats, and each more would have to be parsed.
        common = listed.common_prompts([one, block.items[at - start - 1]])
        body = listed.remarks(one), listed.content(one, common)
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


def _glimpses(one: b.Listed) -> Markup:
    cell = ["", *one.cells.values()][-1]
    is_long_record = len(cell) > _LONGEST_GLIMPSED and cell.lstrip()[:1] in "[{"
    text = f"{len(cell):,} characters" if is_long_record else excerpt(cell, _GLIMPSE)
    remark = next((f"{name}: {said}" for name, said in one.remarks.items() if said), "")
    return join(
        bool(text) and tag("span.gist", text),
        bool(remark) and tag("span.gist.remark", remark[:_GLIMPSE]),
    )


def _pages(start: int, size: int) -> Markup:
    return tag(
        "div.actions",
        start > 0 and button("Previous", "page", str(start - SHOWN)),
        start + SHOWN < size and button("Next", "page", str(start + SHOWN)),
    )
