"""Write measured tables into the docs, each between its own pair of marker comments."""

from pathlib import Path

from buildtools.generated import filled, table

PAGE = Path(__file__).parents[1] / "docs" / "measured.md"


def markdown_table(headings, rows):
    """The first column is set left, and the others right."""
    return table(headings, rows, "--:")


def rewrite(name, text, page=PAGE):
    """Put `text` between `<!-- measured: NAME -->` and the next `<!-- end -->`."""
    written = filled(page.read_text("utf-8"), f"measured: {name}", text)
    page.write_text(written, "utf-8", newline="\n")
