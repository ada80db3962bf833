"""Users' Markdown as HTML, without changing what plain text says.

markdown-it-py finds the structure, and only `tag` writes HTML. Its rules for links, images, HTML,
entities and backslashes are off, so all those stay as they were typed.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from judge_calibrator.render.markup import Markup, join, tag

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

_LONGEST = 100_000
_MOST_LINES = 2_000
_MOST_COLUMNS = 30
_MAY_BE_MARKDOWN = re.compile(r"[*`|]|^ *+(?:[-+>]|#++ |\d++[.)]|~~~)", re.MULTILINE)
_SYNTAX = re.compile(r"[\s*`~|:#>_\\-]+")
_QUOTATION = re.compile(r">(?:$| (?![\d=>$]))")  # and not "> 5" or ">>> x"
# Stars mark emphasis only around words, unlike those of 2*3*4, (a)*(b)*(c) and src/**/*.py.
# From U+2010 come dashes, quotes, and scripts without spaces.
_BEFORE_EMPHASIS = re.compile(r"""[\s(\["'\u2010-\U0010ffff]""")
_AFTER_EMPHASIS = re.compile(r"""[\s)\]"'.,:;!?\u2010-\U0010ffff-]""")
_CODE = re.compile(r"[./,)]|(?:kw)?args\b(?!\*)")
_BULLETS = {"*": "•", "-": "–"}
_ELEMENTS = {"heading": "p.title", "bullet_list": "ul", "ordered_list": "ol"}


def plain(text: str) -> Markup:
    return tag("p", text)


def prose(text: str) -> Markup:
    is_long = len(text) > _LONGEST or text.count("\n") > _MOST_LINES
    if is_long or "\0" in text or not _MAY_BE_MARKDOWN.search(text):
        return plain(text)
    tokens = _parser().parse(text)
    # The parser drops a table's surplus cells, and what nests too deeply.
    if _SYNTAX.sub("", "".join(_kept(tokens))) != _SYNTAX.sub("", text):
        return plain(text)
    return _html(tokens, text.split("\n"))


def _kept(tokens: Sequence["Token"]) -> Iterator[str]:
    for token in tokens:
        yield token.info + (token.markup if token.type == "list_item_open" else token.content)


def _html(tokens: Sequence["Token"], lines: Sequence[str] = ()) -> Markup:
    stack: list[list[str]] = [[]]
    opened: list[Token] = []
    for token in tokens:
        if token.nesting > 0:
            opened.append(token)
            stack.append([])
            if token.type == "paragraph_open" and token.level == 0 and token.map:
                first = lines[token.map[0]]
                stack[-1].append(first[: len(first) - len(first.lstrip(" \t"))])
        elif token.nesting < 0:
            children = stack.pop()
            stack[-1].append(_element(opened.pop(), children))
        else:
            stack[-1].append(_leaf(token))
    return join(*stack[0])


def _element(token: "Token", children: list[str]) -> Markup:
    kind = token.type.removesuffix("_open")
    if kind == "list_item":
        # As written: a browser would renumber the items, and hide the signs of a diff.
        marker = token.info + _BULLETS.get(token.markup, token.markup)
        return tag("li", tag("span.marker", marker, " "), tag("div", *children))
    if kind == "table":
        return tag("div.wide", tag("table", *children), tabindex=0)
    if token.markup == "#":  # It may as well begin a comment in code.
        children.insert(0, tag("span.marker", "# "))
    is_right = token.attrs.get("style") == "text-align:right"
    return tag(_ELEMENTS.get(kind, token.tag) + ".right" * is_right, *children)


def _leaf(token: "Token") -> str:
    match token.type:
        case "inline":
            return _html(token.children or ())
        case "code_inline":
            return tag("code", token.content)
        case "fence":
            language = token.info.strip()
            return tag("pre", bool(language) and tag("small", language), _code(token.content))
        case "code_block":
            return tag("pre", _code(re.sub(r"(?m)^(?=.)", "    ", token.content)))
        case "hr":
            return Markup("<hr>")
        case _:
            return token.content


def _code(text: str) -> Markup:
    return tag("code", text.removesuffix("\n"))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt, rules_block
    from markdown_it.rules_inline import emphasis

    def stars(state: "StateInline", silent: bool) -> bool:
        start, known = state.pos, len(state.delimiters)
        if state.src[start] != "*" or not emphasis.tokenize(state, silent):
            return False
        before, after = state.src[start - 1 : start], state.src[state.pos : state.pos + 1]
        opens = bool(_BEFORE_EMPHASIS.match(before or " ")) and not _CODE.match(
            state.src, state.pos
        )
        closes = bool(_AFTER_EMPHASIS.match(after or " ")) and before not in "/^_(\\"
        for delimiter in state.delimiters[known:]:
            delimiter.open &= opens
            delimiter.close &= closes
        return True

    def quotation(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
        start = state.bMarks[line] + state.tShift[line]
        is_one = _QUOTATION.match(state.src, start, state.eMarks[line])
        return bool(is_one) and rules_block.blockquote(state, line, end, silent)

    def table(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
        # Short rows are filled up, so a very wide table could take quadratic time.
        bars = state.src.count("|", state.bMarks[line], state.eMarks[line])
        return 0 < bars <= _MOST_COLUMNS + 1 and rules_block.table(state, line, end, silent)

    parser = MarkdownIt("zero")
    parser.enable(["table", "code", "fence", "blockquote", "hr", "list", "heading"])
    parser.enable(["backticks", "emphasis"])
    parser.inline.ruler.at("emphasis", stars)
    parser.block.ruler.at("blockquote", quotation, {"alt": ["paragraph", "blockquote", "list"]})
    parser.block.ruler.at("table", table, {"alt": ["paragraph"]})
    return parser
