"""One item's cells as HTML, for whoever labels it or reads the judge's errors."""

import re
import zlib
from collections.abc import Collection, Mapping, Sequence
from typing import assert_never

from judge_calibrator.document.reading import parts as p
from judge_calibrator.document.reading.cell import reading
from judge_calibrator.document.reading.text import written
from judge_calibrator.render.item.prose import plain, prose
from judge_calibrator.render.markup import Child, Markup, join, tag

_GLIMPSE = 160
_MOST_MARKDOWN = 500_000
_MODEL = re.compile(
    r"""(\b(?:ls_)?(?:model(?:_?(?:name|id|version|slug))?|provider(?:_name)?)"""
    r"""(?:["']: ?|=)["'])[^"']++""",
    re.IGNORECASE,
)
_ENCODED = re.compile(r"""(base64,|["']data["']: ?["'])([A-Za-z0-9+/=]{1000,}+)""")


def item(
    cells: Mapping[str, str], *, pair: tuple[str, str] | None = None, common: Collection[str] = ()
) -> Markup:
    """By heading. `pair` names two to set side by side, and `common` the prompts to fold.

    Without a pair, the last cell stands beside the others where there is room.
    """
    shown = {name: _Cell(name, cell, common).html() for name, cell in cells.items()}
    if pair:
        sides = [shown.pop(name) for name in pair]
        return tag("div.item", shown.values(), tag("div.beside.pair", sides))
    if len(shown) < 2:
        return tag("div.item", shown.values())
    *given, last = shown.values()
    return tag("div.item", tag("div.beside", tag("div", given), last))


class _Cell:
    def __init__(self, name: str, cell: str, common: Collection[str]) -> None:
        self._name, self._cell, self._common = name, cell, common
        # The page keeps a fold open by its key, which must not carry over to the next item.
        self._key, self._folds = zlib.crc32(f"{name}{cell}".encode(errors="replace")), 0
        self._markdown_left = _MOST_MARKDOWN
        self._has_turns = self._withholds = False

    def html(self) -> Markup:
        body = self._all(reading(self._cell))
        source = None
        if self._cell and not self._withholds and body != plain(_lines(self._cell)):
            text = _ENCODED.sub(lambda m: f"{m[1]}[{len(m[2]):,} characters of data]", self._cell)
            if self._has_turns:
                text = _MODEL.sub(r"\1[hidden]", text)  # Labelling is blind.
            source = self._fold("source", "As written", _verbatim(text))
        name = tag("p.cell-name", self._name)
        return tag("div.cell", name, body, source, role="group", aria_label=self._name)

    def _all(self, parts: Sequence[p.Part]) -> Markup:
        return join(*map(self._part, parts or [p.Prose("")]))

    def _part(self, part: p.Part) -> Markup:
        match part:
            case p.Prose(""):
                return tag("p.absent", "(empty)")
            case p.Prose():
                self._markdown_left -= len(part.text)
                return (prose if self._markdown_left >= 0 else plain)(_lines(part.text))
            case p.Verbatim():
                return _verbatim(part.text)
            case p.Attachment():
                self._withholds |= isinstance(part, p.Withheld)
                return tag("p.attachment", f"Not shown: {part.description}")
            case p.Passages():
                return tag("ol.passages", [tag("li", self._all(one)) for one in part.entries])
            case p.Field():
                return self._field(part.name, part.parts)
            case p.Aside():
                return self._fold("aside", _glimpse(part.title, part.parts), self._all(part.parts))
            case p.Call():
                return self._call(part)
            case p.Turn():
                return self._turn(part)
            case _:
                assert_never(part)

    def _field(self, name: str, parts: Sequence[p.Part]) -> Markup:
        return tag("div.entry", tag("p.entry-name", name), self._all(parts))

    def _turn(self, turn: p.Turn) -> Markup:
        body, self._has_turns = self._all(turn.parts), True
        if turn.role == "system" and written(turn.parts) in self._common:
            title = _glimpse("System prompt, as in other items", turn.parts)
            return self._fold("aside.prompt", title, body)
        kind = f".by-{turn.role}" if turn.role in ("system", "user", "assistant") else ""
        return tag(f"div.turn{kind}", tag("p.speaker", turn.speaker), body)

    def _call(self, call: p.Call) -> Markup:
        outcome = "Error" if call.failed else "Result"
        sides = ("Arguments", call.arguments), (outcome, call.result)
        summary = [
            tag("span.tool", "Tool ", tag("code", call.name)),
            call.failed and tag("span.flag", " failed"),
            tag("span.glimpse", " ", _start(call.arguments or ())),
            call.result is not None and tag("span.glimpse", " → ", _start(call.result)),
        ]
        body = [self._field(name, parts) for name, parts in sides if parts is not None]
        return self._fold("call", summary, body)

    def _fold(self, kind: str, summary: Child, body: Child) -> Markup:
        self._folds += 1
        key = f"{self._key:x}-{self._folds}"
        return tag(f"details.{kind}", tag("summary", summary), body, data_key=key)


def _glimpse(title: str, parts: Sequence[p.Part]) -> Child:
    return tag("span", title), tag("span.glimpse", " ", _start(parts))


def _start(parts: Sequence[p.Part]) -> str:
    text = " ".join(written(parts)[: 4 * _GLIMPSE].split())
    return text if len(text) <= _GLIMPSE else f"{text[:_GLIMPSE]}…"


def _verbatim(text: str) -> Markup:
    return tag("pre", tag("code", _lines(text)))


def _lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
