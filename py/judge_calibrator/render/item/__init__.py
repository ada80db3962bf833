"""One item's cells as HTML, for whoever labels it or reads the judge's errors."""

from collections.abc import Collection, Mapping

from judge_calibrator.render.markup import Markup, tag


def item(
    cells: Mapping[str, str], *, pair: tuple[str, str] | None = None, common: Collection[str] = ()
) -> Markup:
    """By heading. `pair` names two to set side by side, and `common` the prompts to fold."""
    return tag(
        "div.item",
        [tag("div.cell", tag("p.cell-name", name), tag("p", text)) for name, text in cells.items()],
    )
