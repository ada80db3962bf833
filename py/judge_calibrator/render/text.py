"""Blocks as plain text for a terminal. Charts become their tables."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from judge_calibrator.document import blocks as b
from judge_calibrator.render.printable import printable

_WIDTH = 96
_NARROWEST_WRAPPED_COLUMN = 24
_LONGEST_FOLD = 30
_PIECE = 10_000
# Tried only where white space begins, or a long run of it would take quadratic time.
_LINE_BREAKS = re.compile(r"(?<!\s)\s*?[\r\n\t]\s*")


def text(document: b.Document) -> str:
    return "\n\n".join(_blocks(document.sections, "=")) + "\n"


def one_line(words: str) -> str:
    return printable(_LINE_BREAKS.sub(" ", words))


def choices(block: b.Choices) -> str:
    """The options stay on one line, to be copied."""
    return "\n".join(
        f"{_paragraph(answer.label, '- ')}\n      {one_line(answer.options)}"
        for answer in block.answers
    )


def _blocks(blocks: Iterable[b.Block], underline: str) -> Iterator[str]:
    for block in blocks:
        match block:
            case b.Section():
                title = one_line(block.title)
                content = list(_blocks(block.blocks, "-"))
                if _is_too_long(block, content):
                    yield _paragraph(f"“{title}” is long: it is in the HTML and Markdown formats.")
                else:
                    yield f"{title}\n{underline * min(len(title), _WIDTH)}"
                    yield from content
            case b.Sentence():
                yield _paragraph(block.text)
            case b.Bullets():
                yield "\n".join(
                    _paragraph(item, f"{number}. " if block.numbered else "- ")
                    for number, item in enumerate(block.items, 1)
                )
            case b.Choices():
                yield choices(block)
            case b.Formula():
                yield "\n".join(f"    {one_line(line)}" for line in block.lines)
            case b.ListedItems():
                yield from _blocks(block.as_blocks(), underline)
            case _:
                yield _table(block.as_table())


def _is_too_long(section: b.Section, content: Iterable[str]) -> bool:
    """A terminal cannot fold. The account of the rows is never cut."""
    lines = sum(part.count("\n") + 1 for part in content)
    return section.folded and section.key != "rows-detail" and lines > _LONGEST_FOLD


def _paragraph(words: b.Text, marker: str = "") -> str:
    lines = _wrapped(one_line(b.plain(words)), _WIDTH - len(marker))
    return marker * bool(lines) + f"\n{' ' * len(marker)}".join(lines)


def _wrapped(words: str, width: int) -> list[str]:
    """A piece at a time, since textwrap copies the rest of a long word for each line."""
    pieces = (words[start : start + _PIECE] for start in range(0, len(words), _PIECE))
    return [line for piece in pieces for line in textwrap.wrap(piece, width)]


def _table(table: b.Table) -> str:
    rows = [[one_line(b.plain(cell)) for cell in row] for row in (table.head, *table.rows)]
    widths = [min(max(1, *map(len, column)), _WIDTH) for column in zip(*rows, strict=True)]
    while sum(widths) + 2 * len(widths) > _WIDTH and max(widths) > _NARROWEST_WRAPPED_COLUMN:
        widths[widths.index(max(widths))] -= 1
    lines = [one_line(table.title)]
    for row in rows:
        wrapped = [_wrapped(cell, width) for cell, width in zip(row, widths, strict=True)]
        for parts in zip_longest(*wrapped, fillvalue=""):
            lines.append("  " + "  ".join(map(str.ljust, parts, widths)).rstrip())
    return "\n".join(lines)
