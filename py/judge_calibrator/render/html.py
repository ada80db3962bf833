"""Blocks as HTML: a fragment for the page and notebooks, or a whole file."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import assert_never

from judge_calibrator.answers import Answer
from judge_calibrator.document import blocks as b
from judge_calibrator.render import charts
from judge_calibrator.render.markup import Markup, join, tag


def fragment(blocks: Iterable[b.Block], depth: int = 2) -> Markup:
    return join(_block(block, depth) for block in blocks)


def notebook(document: b.Document) -> Markup:
    return join(tag("style", stylesheet()), tag("div.jc.sheet", _body(document)))


def standalone(document: b.Document) -> Markup:
    """One file that runs no script and loads nothing."""
    body = tag("main.sheet", tag("h1", document.title), _body(document))
    return sealed_page(document.title, body, stylesheet())


def sealed_page(title: str, body: Markup, style: str, script: str = "") -> Markup:
    """A whole file, whose policy allows this style and script of ours and nothing else."""
    policy = f"default-src 'none'; style-src {_hash(style)}"
    if script:
        policy += f"; script-src {_hash(script)}; base-uri 'none'; form-action 'none'"
        body = join(body, tag("script", Markup(script), type="module"))
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", Markup(style)),
    )
    page = tag("html", head, tag("body.jc", body), lang="en")
    return join(Markup("<!doctype html>\n"), page, "\n")


def _hash(source: str) -> str:
    import base64
    import hashlib

    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _body(document: b.Document) -> Markup:
    return fragment([*document.sections, *document.appendix])


def stylesheet() -> Markup:
    sheets = (Path(__file__).with_name(name) for name in ("report.css", "item.css"))
    return Markup("".join(sheet.read_text(encoding="utf-8") for sheet in sheets))


def _block(block: b.Block, depth: int) -> Markup:
    match block:
        case b.Sentence():
            return tag(f"p.{block.tone}", _text(block.text))
        case b.Bullets():
            return tag("ol" if block.numbered else "ul", [tag("li", _text(i)) for i in block.items])
        case b.Choices():
            return join(bool(block.answers) and tag("ul.answers", map(_choice, block.answers)))
        case b.Formula():
            return tag("pre", "\n".join(block.lines))
        case b.Table():
            return _table(block)
        case b.ListedItems():
            from judge_calibrator.render.listed import listed_items

            return listed_items(block)
        case b.IntervalChart():
            return charts.interval_chart(block)
        case b.AreaChart():
            return charts.area_chart(block)
        case b.HeatMap():
            return charts.heat_map(block)
        case b.LineChart():
            from judge_calibrator.render.line_chart import line_chart  # needs NumPy

            return line_chart(block, _table(block.as_table()))
        case b.Section():
            content, key = fragment(block.blocks, depth + 1), block.key or block.title
            if block.folded:
                return tag("details", tag("summary", block.title), content, data_key=key)
            return tag("section", tag(f"h{min(depth, 6)}", block.title), content, data_key=key)
        case _:
            assert_never(block)


def _choice(answer: Answer) -> Markup:
    """Only the page can act on the button. Elsewhere the stylesheet shows it as plain words."""
    keywords = json.dumps(answer)
    button = tag("button", answer.label, type="button", data_action="answer", value=keywords)
    return tag("li", button, " ", tag("code", answer.options))


def _table(table: b.Table) -> Markup:
    head = tag("tr", [tag("th", name, scope="col") for name in table.head])
    rows = [
        tag("tr", tag("th", _text(first), scope="row"), [tag("td", _text(cell)) for cell in rest])
        for first, *rest in table.rows
    ]
    return charts.scrolling_table("table", table.title, head, rows)


def _text(text: b.Text) -> Markup:
    return join(_inline(part) for part in b.inlines(text))


def _inline(part: b.Inline) -> str:
    if isinstance(part, b.Strong):
        return tag("strong", part.text, data_figure=part.key or None)
    if isinstance(part, b.Link):
        return tag("a", part.text, href=part.url, target="_blank", rel="noreferrer")
    return part
