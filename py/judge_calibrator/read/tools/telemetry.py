"""The spans, events and log records in OTLP's JSON, or in what a console exporter prints."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from judge_calibrator.read import limits
from judge_calibrator.read.cells import spell_value
from judge_calibrator.read.json_text import too_deep
from judge_calibrator.read.records import Record
from judge_calibrator.read.tools.export import flat

_CONTAINER = re.compile(r"(resource|scope)_?([lL]ogs|[sS]pans)|log_?[rR]ecords|spans")
_OPENING = re.compile(rb"^(?=\{)", re.MULTILINE)
_JSON = re.compile(rb"\s*+(\[\s*+)?\{\s*+(\"|$)")
_LENIENT = json.JSONDecoder(strict=False)
_OF_RESOURCE = ("service.name", "service.version", "deployment.environment.name")
_OF_SPAN = ("gen_ai.request.model", "gen_ai.agent.name", "gen_ai.conversation.id", "session.id")


class Signal(NamedTuple):
    attributes: dict[str, str]
    span: str
    """The id of the span that it is, or belongs to."""
    context: dict[str, str]
    """What its resource and its span say of where it comes from."""


def signals(data: bytes) -> Iterator[Signal | None]:
    """None stands for a batch that cannot be read."""
    for text in _batches(data.removeprefix(codecs.BOM_UTF8)):
        limits.check_document_size(len(text), "one JSON document")
        try:
            yield from _within(_parse(text), {})
        except json.JSONDecodeError:
            yield None


def _batches(data: bytes) -> Iterable[bytes]:
    """A collector may stop within a line, and a program may print between records."""
    if not too_deep(data):
        with suppress(ValueError):
            return map(bytes, msgspec.json.Decoder(msgspec.Raw).decode_lines(data))
    return (text for text in _OPENING.split(data) if _JSON.match(text))


def _parse(text: bytes) -> Any:
    if text.count(b"{") + text.count(b"[") > limits.NESTING and too_deep(text):
        raise limits.too_deep()
    try:
        return msgspec.json.decode(text)
    except ValueError:
        return _LENIENT.raw_decode(text.decode(errors="replace").lstrip())[0]


def _within(node: Any, context: dict[str, str]) -> Iterator[Signal]:
    if isinstance(node, list):
        for child in node:
            yield from _within(child, context)
    if not isinstance(node, dict):
        return
    context = context | _kept(_attributes(node.get("resource") or {}), _OF_RESOURCE)
    if children := [child for key, child in node.items() if _CONTAINER.fullmatch(key)]:
        yield from _within(children, context)
        return
    own, ids = _attributes(node), node.get("context") or node
    span = str(ids.get("spanId") or ids.get("span_id") or "").removeprefix("0x")
    span *= bool(span.strip("0"))
    yield Signal(own, span, context)
    for event in node.get("events") or []:
        yield Signal(_attributes(event), span, context | _kept(own, _OF_SPAN))


def _attributes(node: Record) -> dict[str, str]:
    found = node.get("attributes") or {}
    if isinstance(found, list):  # each value is an object whose one key names its type
        found = {one["key"]: next(iter((one.get("value") or {}).values()), None) for one in found}
    return {key: text for key, value in flat(found).items() if (text := spell_value(value))}


def _kept(attributes: dict[str, str], keys: tuple[str, ...]) -> dict[str, str]:
    return {key: attributes[key] for key in keys if key in attributes}
