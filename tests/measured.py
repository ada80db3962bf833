"""Write measured tables into the docs, each between its own pair of marker comments."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "measured.md"


def markdown_table(headings, rows):
    """The first column is set left, and the others right."""
    rule = ["---", *["--:"] * (len(headings) - 1)]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [headings, rule, *rows])


def rewrite(name, text, page=PAGE):
    """Put `text` between `<!-- measured: NAME -->` and the next `<!-- end -->`."""
    between = rf"(<!-- measured: {re.escape(name)} -->\n).*?(<!-- end -->)"
    written, found = re.subn(
        between,
        lambda markers: f"{markers[1]}\n{text}\n\n{markers[2]}",
        page.read_text("utf-8"),
        flags=re.DOTALL,
    )
    if found != 1:
        raise LookupError(f"{page.name} has {found} places for the table {name!r}.")
    page.write_text(written, "utf-8", newline="\n")
