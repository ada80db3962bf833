"""Values that are no chat: passages, objects with long texts, attachments and plain JSON."""

import re
from typing import Any

from judge_calibrator.document.reading.parts import (
    Aside,
    Attachment,
    Field,
    Part,
    Passages,
    Prose,
    Verbatim,
)
from judge_calibrator.document.reading.records import Record, plain, unstored
from judge_calibrator.document.reading.values import in_a_line, indented, is_text

_PASSAGE = ("pagecontent", "text", "content", "chunk", "passage", "snippet", "body")
_LINE = 100
_HOLDERS = ("imageurl", "inputaudio", "inlinedata", "filedata", "file", "image", "document")
_SOURCES = (
    *("url", "uri", "imageurl", "fileuri", "fileurl", "fileid", "imageimageurl"),
    *("data", "base64", "bytes", "filedata", "content", "image", "audio", "video", "document"),
)
_ENCODED = re.compile(r"(?:data:([\w/.+-]*+);base64,|(?=.{100}))([\w+/=-]++)", re.ASCII)


def passages(value: Any) -> Passages | None:
    if not (isinstance(value, list) and value):
        return None
    if all(map(is_text, value)):
        is_prose = any(" " in entry or len(entry) > 30 for entry in value)
        return Passages([[Prose(entry)] for entry in value]) if is_prose else None
    entries: list[list[Part]] = []
    for entry in value:
        if not isinstance(entry, dict):
            return None
        entry = unstored(entry)
        name = next((n for n in entry if plain(n) in _PASSAGE and is_text(entry[n])), None)
        if name is None:
            return None
        about = {n: v for n, v in entry.items() if n != name and v not in (None, {}, "Document")}
        entries.append([Prose(entry[name])])
        if about:
            entries[-1].append(Verbatim(in_a_line(about)))
    return Passages(entries)


def fields(value: dict[str, Any], kind: type[Prose | Verbatim]) -> list[Part]:
    return [
        Field(name, [kind(one) if is_text(one) else passages(one) or Verbatim(indented(one))])
        for name, one in value.items()
    ]


def has_long_text(value: Any) -> bool:
    """Whether it is an object with text that would be hard to read between quotes."""
    if not isinstance(value, dict):
        return False
    texts = [*filter(is_text, value.values())]
    return any("\n" in text or len(text) > _LINE for text in texts)


def others(record: Record) -> list[Part]:
    """What was not understood. Sentences may bear on the label, so they are not folded."""
    rest = record.rest()
    worded = {n: v for n, v in rest.items() if (" " in v if is_text(v) else passages(v))}
    data = {name: value for name, value in rest.items() if name not in worded}
    folded = [Aside("Other fields", [Verbatim(indented(data))])] if data else []
    return [*fields(worded, Prose), *folded]


def attachment(kind: str, record: Record) -> list[Part]:
    record.unwrap(*_HOLDERS)
    record.unwrap("source", "image")
    if record.word("type") in ("base64", "url", "text", "file"):
        record.take("type")
    words = [kind, record.text("filename", "title"), record.text("mediatype", "mimetype", "format")]
    parts: list[Part] = []
    for source in filter(None, map(record.text, _SOURCES)):
        if encoded := _ENCODED.fullmatch(source):
            words += [encoded[1], f"{len(encoded[2]):,} characters of data"]
        elif " " in source:
            parts.append(Prose(source))
        else:
            words.append(source)
    return [Attachment(", ".join(filter(None, words))), *parts, *others(record)]
