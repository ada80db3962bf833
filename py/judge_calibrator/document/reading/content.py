"""Values that are no chat: passages, objects with long texts, attachments and plain JSON."""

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
from judge_calibrator.document.reading.records import Record, plain
from judge_calibrator.document.reading.values import indented, is_text

_PASSAGE = ("pagecontent", "text", "content", "chunk", "passage", "snippet", "body")
_LINE = 100
_LONGEST_ADDRESS = 2_000


def passages(value: Any) -> Passages | None:
    if not (isinstance(value, list) and value):
        return None
    if all(map(is_text, value)):
        is_prose = any(" " in entry or len(entry) > 30 for entry in value)
        return Passages([[Prose(entry)] for entry in value]) if is_prose else None
    entries = []
    for entry in value:
        if not isinstance(entry, dict):
            return None
        name = next((n for n in entry if plain(n) in _PASSAGE and is_text(entry[n])), None)
        if name is None:
            return None
        about = {n: v for n, v in entry.items() if n != name and v not in (None, {}, "Document")}
        entries.append([Prose(entry[name]), *[Verbatim(indented(about, 99))] * bool(about)])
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
    folded = [Aside(", ".join(data), [Verbatim(indented(data))])] if data else []
    return [*fields(worded, Prose), *folded]


def attachment(kind: str, record: Record) -> list[Part]:
    for _ in range(2):
        record.unwrap(
            "imageurl", "inputaudio", "inlinedata", "filedata", "source", "file", "image", "audio"
        )
    record.take("type")
    if "text" in (record.word("type"), record.word("mediatype").partition("/")[0]):
        return [Attachment(kind), Prose(record.text("data")), *others(record)]
    words = [kind, record.text("filename", "title"), record.text("mediatype", "mimetype", "format")]
    address = record.text("url", "uri", "imageurl", "fileuri", "fileurl", "fileid", "imageimageurl")
    data = record.text("data", "base64", "bytes", "filedata", "content", "image", "audio", "video")
    for source in filter(None, (address, data)):
        if source.startswith("data:"):
            words.append(source[5:60].partition(";")[0])
        is_address = not source.startswith("data:") and (source is address or "://" in source[:20])
        is_shown = is_address and len(source) <= _LONGEST_ADDRESS
        words.append(source if is_shown else f"{len(source):,} characters of data")
    record.take("type")
    record.take("detail")
    return [Attachment(", ".join(filter(None, words))), *others(record)]
