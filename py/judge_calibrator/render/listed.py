"""Listed items as HTML: what was said of each, and the item itself."""

from collections.abc import Collection

from judge_calibrator.document import blocks as b
from judge_calibrator.document.reading import repeated_prompts
from judge_calibrator.render.markup import Markup, join, tag

_SHORT = 1500
"""An item of up to so many characters needs no fold."""


def listed_items(block: b.ListedItems) -> Markup:
    common = repeated_prompts(cell for one in block.items for cell in one.cells.values())

    def entry(one: b.Listed) -> Markup:
        is_short = sum(map(len, one.cells.values())) <= _SHORT
        shown = content(one, common)
        folded = tag("details", tag("summary", "The item"), shown)
        return tag("li", facts(one), remarks(one), shown if is_short else folded)

    return join(tag("p.listed-title", block.title), tag("ol.listed", map(entry, block.items)))


def facts(one: b.Listed) -> Markup:
    said = {name: cell for name, cell in one.facts.items() if cell}
    kind = said.pop("kind", "")
    parts = [join(tag("span", name, " ", tag("b", cell)), " ") for name, cell in said.items()]
    return tag("span.facts", bool(kind) and join(tag("b.kind", kind), " "), parts)


def remarks(one: b.Listed) -> Markup:
    sides = [
        tag("div", tag("dt", name), tag("dd", text) if text else tag("dd.absent", "None given."))
        for name, text in one.remarks.items()
    ]
    return join(any(one.remarks.values()) and tag("dl.remarks", sides))


def content(one: b.Listed, common: Collection[str]) -> Markup:
    from judge_calibrator.render.item import item

    return item(one.cells, pair=one.pair, common=common) if one.cells else join()
