"""Blocks as GitHub-flavoured Markdown. Charts become their tables."""

import re
from collections.abc import Iterable, Iterator

from judge_calibrator.document import blocks as b
from judge_calibrator.render.text import one_line

# Markup characters anywhere, what would start a block, and what GitHub would turn into a link.
_ACTIVE = re.compile(r"[\\`*_\[\]<>|~&$#]|^[-+=]|:(?=//)|(?<=www)\.", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def markdown(document: b.Document) -> str:
    return "\n\n".join([f"# {_escape(document.title)}", *_blocks(document.sections, 2)]) + "\n"


def _blocks(blocks: Iterable[b.Block], depth: int) -> Iterator[str]:
    for block in blocks:
        match block:
            case b.Section():
                yield f"{'#' * depth} {_escape(block.title)}"
                yield from _blocks(block.blocks, depth + 1)
            case b.Sentence():
                yield "> " * (block.tone == "notice") + _text(block.text)
            case b.Bullets():
                yield "\n".join(
                    f"{f'{number}.' if block.numbered else '-'} {_text(item)}"
                    for number, item in enumerate(block.items, 1)
                )
            case b.Choices():
                for answer in block.answers:
                    yield from (f"- {_escape(answer.label)}", f"      {one_line(answer.options)}")
            case b.Formula():
                yield "\n".join(f"    {one_line(line)}" for line in block.lines)
            case b.ListedItems():
                yield from _blocks(block.as_blocks(), depth)
            case _:
                table = block.as_table()
                yield _text(b.Strong(table.title))
                rows = [[_text(cell) for cell in row] for row in (table.head, *table.rows)]
                rows.insert(1, ["---"] * len(table.head))
                yield "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _text(text: b.Text) -> str:
    return "".join(_inline(part) for part in b.inlines(text)).strip()


def _inline(part: b.Inline) -> str:
    if isinstance(part, b.Strong):
        return f"**{_escape(part.text).strip()}**"
    if isinstance(part, b.Link):
        return f"[{_escape(part.text)}]({part.url})"
    return _escape(part)


def _escape(text: str) -> str:
    escaped = _LIST_NUMBER.sub(r"\1\\\2", _ACTIVE.sub(r"\\\g<0>", one_line(text)))
    # A backslash does not stop GitHub from linking a mention or an address; a word joiner does.
    return escaped.replace("@", "@\u2060")
