"""Markdown that a command writes into the docs, each part between its own pair of markers."""

import re
from collections.abc import Iterable, Sequence


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], rest: str = "---") -> str:
    """`rest` aligns the columns after the first."""
    rule = ["---", *[rest] * (len(headings) - 1)]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [headings, rule, *rows])


def filled(page: str, marker: str, text: str) -> str:
    """The page with `text` between `<!-- MARKER -->` and the next `<!-- end -->`."""
    between = rf"(<!-- {re.escape(marker)} -->\n).*?(<!-- end -->)"
    written, found = re.subn(between, lambda at: f"{at[1]}\n{text}\n\n{at[2]}", page, flags=re.S)
    if found != 1:
        raise LookupError(f"The page has {found} places for {marker!r}.")
    return written
