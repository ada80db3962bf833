"""Messages as turns, with each tool's result beside its call.

Providers and tools name the same few things differently, so there is one reading with many names.
"""

import re
from collections import defaultdict, deque
from typing import Any

from judge_calibrator.document.reading import content
from judge_calibrator.document.reading.parts import (
    Aside,
    Call,
    Part,
    Prose,
    Turn,
    Verbatim,
    Withheld,
)
from judge_calibrator.document.reading.records import Record, unstored
from judge_calibrator.document.reading.values import indented, is_text, parsed

_ROLES = {
    name: role
    for role, names in {
        "system": "system developer systemprompt",
        "user": "user human userprompt",
        "assistant": "assistant ai gpt model bot chatbot chatcompletion",
        "tool": "tool function observation ipython functionresponse",
    }.items()
    for name in names.split()
}
_SPEAKER = ("role", "from", "speaker", "sender", "author")
_SAID = ("content", "parts", "contents", "value", "text", "message", "utterance")
_KIND = ("partkind", "type", "kind")
_CALLS = ("toolcalls", "toolscalled", "functioncall", "invalidtoolcalls")
_CALL_ID = ("toolcallid", "tooluseid", "callid")
_SYSTEM = ("system", "systemprompt", "systeminstruction", "systeminstructions", "instructions")
_HISTORY = (
    *("chathistory", "history", "messages", "contents", "conversation", "conversations", "turns"),
    *("input", "inputmessages", "output", "outputmessages", "choices", "candidates", "generations"),
)
_KINDS = re.compile(
    r"(?P<text>(input|output|summary|reasoning)?text|refusal|systemprompt|userprompt)"
    r"|(?P<thinking>(redacted)?thinking|reasoning)"
    r"|(?P<result>\w*(tool(result|return)|call(output|response))|functionresponse|retryprompt)"
    r"|(?P<call>\w*tooluse|(\w*(tool|function|search|computer|shell|interpreter)|mcp)call|function)"
    r"|(?P<media>(input|output)?(image|audio|video|file|document)(url)?|binary|blob|uri"
    r"|inlinedata|filedata)"
)
# Gemini and Bedrock give a part no type, but put it under one of these.
_UNTYPED = ("functioncall", "functionresponse", "tooluse", "toolresult", "inlinedata", "filedata")
_RETURNED = ("text", "image", "input_text", "input_image", "image_url")
_DEEPEST = 4

_Mark = tuple[str | None, str | None]
"""A call's id and name, with None for any."""


def chat(value: Any) -> list[Part] | None:
    """None unless it is messages, a message's blocks, or an object around them."""
    reader = _Reader()
    if _is_chat(value):
        reader.add_all(value)
    elif isinstance(value, dict):
        record = Record(value)
        held = [name for name in _HISTORY if _is_chat(record.get(name))]
        if not held:
            return None
        reader.add_system(record)
        for name in _HISTORY:
            if name in held:
                reader.add_all(record.take(name))
        reader.parts += reader.others(record)
    if reader.withheld:
        reader.parts.insert(
            0, Withheld(f"fields that may hold a verdict ({', '.join(reader.withheld)})")
        )
    return reader.parts or None


def _is_chat(value: Any) -> bool:
    if isinstance(value, dict):
        # Alone, an object with a "from" and a "text" may be the very JSON that is judged.
        found = _role(_opened(value))
        return found is not None and found[1] in _ROLES
    entries = _entries(value)[:20] if isinstance(value, list) else []
    records = [_opened(entry) for entry in entries if isinstance(entry, dict)]
    known = sum(_role(record) is not None or _is_block(record) for record in records)
    return known > 0 and 2 * known >= len(entries)


def _entries(values: list[Any]) -> list[Any]:
    """LangChain has batches of one and ("human", "Hi"). Some logs have an exchange an entry."""
    if len(values) == 1 and isinstance(values[0], list) and not _is_pair(values[0]):
        values = values[0]
    entries = []
    for value in values:
        if _is_pair(value):
            entries.append({"role": value[0], "content": value[1]})
        elif isinstance(value, dict) and len(value) > 1 and all(map(_is_pair, value.items())):
            entries += [{"role": role, "content": said} for role, said in value.items()]
        else:
            entries.append(value)
    return entries


def _is_pair(value: Any) -> bool:
    is_two = isinstance(value, list | tuple) and len(value) == 2
    return is_two and is_text(value[0]) and value[0].lower() in _ROLES and is_text(value[1])


def _opened(value: dict[str, Any]) -> Record:
    """Without the wrapping of a choice, a candidate, or a message that LangChain has stored."""
    if "role" in value:
        record = Record(value)
        is_silent = "content" in value and not record.has(*_SAID)
        return Record(value | {"content": ""}) if is_silent else record
    value = unstored(value)
    if value.get("type") == "ChatGeneration" and isinstance(value.get("message"), dict):
        value = unstored(value["message"]) | {"generation_info": value.get("generation_info")}
    record = Record(value)
    if not record.unwrap("message") and record.word("type") in _ROLES:
        record.unwrap("data")
    if isinstance(inner := record.get("content"), dict) and "parts" in inner:
        record.unwrap("content")
    return record


def _role(record: Record) -> tuple[str, str] | None:
    """The field that says who speaks, and who that is."""
    if not record.has(*_SAID, *_CALLS, "refusal", "toolcallid"):
        return None
    for name in _SPEAKER:
        if word := record.word(name):
            return name, _ROLES.get(word, record.get(name))
    if role := _ROLES.get(record.word("type").removesuffix("chunk").removesuffix("message")):
        return "type", role
    role = {"request": "user", "response": "assistant"}.get(record.word("kind"))
    return ("kind", role) if role and record.has("parts") else None


def _kind(record: Record) -> tuple[str, str]:
    """What sort of block it is, and its own word for that."""
    word = next(filter(None, map(record.word, _KIND)), "")
    word = word or next((n for n in (*_UNTYPED, "text", "image") if record.has(n)), "")
    found = _KINDS.fullmatch(word)
    return (found.lastgroup or "" if found else ""), word


def _is_block(record: Record) -> bool:
    """Passages, too, may have a `text`, or the type "Document"."""
    kind, word = _kind(record)
    if word == "function":  # A tool's definition has that type as well.
        return "arguments" in (inner if isinstance(inner := record.get(word), dict) else ())
    return bool(kind) and word != "document" and record.has("type", "partkind", *_UNTYPED)


class _Reader:
    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.withheld: dict[str, None] = {}
        self._waiting: defaultdict[_Mark, deque[tuple[int, Call]]] = defaultdict(deque)
        self._calls = self._first_open = 0
        """Calls are numbered. Those that somebody has since spoken after are no longer open."""
        self._prompts: list[Part] = []

    def add_all(self, value: Any) -> None:
        for entry in _entries(value) if isinstance(value, list) else [value]:
            record = _opened(entry) if isinstance(entry, dict) else None
            if record and (found := _role(record)):
                record.take(found[0])
                self._add_message(found[1], record)
            elif self.parts and isinstance(self.parts[-1], Turn) and record and _is_block(record):
                self._add_turn("assistant", "", self._content(entry))
            else:
                self.parts += self._content(entry)

    def add_system(self, record: Record) -> None:
        """Pydantic AI repeats it with every request."""
        if said := record.take(*_SYSTEM):
            is_wrapped = isinstance(said, dict) and said.keys() <= {"parts", "role"}
            parts = self._content(said.get("parts", said) if is_wrapped else said)
            if parts != self._prompts:
                self._prompts = parts
                self._add_turn("system", "", [*parts])

    def others(self, record: Record) -> list[Part]:
        """A message or its wrapping may also say how it was graded, and labelling is blind."""
        self.withheld |= dict.fromkeys(record.withhold())
        return content.others(record)

    def _add_message(self, role: str, record: Record) -> None:
        self.add_system(record)
        earlier_calls = self._calls
        if role == "tool" and not _holds_results(record):
            self._add_turn("tool", "", self._result(record))
            return
        is_call = role == "function_call" and is_text(record.get("value"))  # ShareGPT's
        if is_call and isinstance(call := parsed(record.get("value")), dict):
            record.take("value")
            self._add_turn("assistant", "", [self._call(Record(call)), *content.others(record)])
            return
        name, parts = record.text("name"), list[Part]()
        if thought := record.text("reasoningcontent", "reasoning", "thinking"):
            parts.append(Aside("Thinking", [Prose(thought)]))
        said = record.take(*_SAID)
        for block in said if isinstance(said, list) else [said]:
            if isinstance(block, dict) and block.get("part_kind") == "system-prompt":
                self._add_turn("system", "", self._content(block))
            elif role == "assistant" and is_text(block) and (data := parsed(block, python=False)):
                parts.append(Verbatim(indented(data)))  # That it is JSON may be what is judged.
            else:
                parts += self._content(block)
        parts += self._content(record.take("refusal"))
        # LangChain lists the calls that are among Anthropic's blocks once more.
        made = [part for part in parts if isinstance(part, Call)]
        for calls in filter(None, map(record.take, _CALLS)):
            for call in calls if isinstance(calls, list) else [calls]:
                if not isinstance(call, dict):
                    parts.append(Verbatim(indented(call)))
                elif not (made and self._waiting.get((str(call.get("id")), None))):
                    parts.append(self._call(Record(call)))
        if any(isinstance(part, Prose) for part in parts):
            self._first_open = earlier_calls
        parts += self.others(record)
        self._add_turn(role, name, parts or ([] if said else [Prose("")]))

    def _add_turn(self, role: str, name: str, parts: list[Part]) -> None:
        """An assistant that goes on after thinking or calling a tool is still in its turn."""
        if not parts:
            return
        speaker = role[:1].upper() + role[1:] + f" ({name})" * bool(name)
        last = self.parts[-1] if self.parts else None
        if (
            isinstance(last, Turn)
            and (role, speaker) == ("assistant", last.speaker)
            and isinstance(last.parts[-1], Call | Aside)
        ):
            last.parts.extend(parts)
        else:
            self.parts.append(Turn(role, speaker, parts))

    def _content(
        self, value: Any, depth: int = 0, text: type[Prose | Verbatim] = Prose
    ) -> list[Part]:
        if value is None or value == "":
            return []
        if is_text(value):
            inner = parsed(value, python=False)
            return [text(value)] if inner is None else _data(inner)
        if depth < _DEEPEST and isinstance(value, list) and (text is Prose or _are_blocks(value)):
            return [part for one in value for part in self._content(one, depth + 1, text)]
        if depth < _DEEPEST and isinstance(value, dict) and (text is Prose or _are_blocks([value])):
            return self._block(value, depth + 1, text)
        return _data(value)

    def _block(self, value: dict[str, Any], depth: int, text: type[Prose | Verbatim]) -> list[Part]:
        record = Record(value)
        kind, word = _kind(record)
        if not kind:
            return [Verbatim(indented(value))]
        record.take(*(name for name in _KIND if record.word(name)))
        if word in _UNTYPED:
            record.unwrap(word)
        if kind == "call":
            return [self._call(record, word, depth)]
        if kind == "result":
            return self._result(record, depth, failed=word == "retryprompt")
        if kind == "media":
            name = re.search("image|audio|video|document|$", word)
            return content.attachment((name and name[0].title()) or "File", record)
        is_thought = kind == "thinking" or record.take("thought", of=bool)
        if word == "redactedthinking" or record.get("redacted") is True:
            record.text("data", "reasoning")
            return [Aside("Thinking, encrypted", content.others(record))]
        said = record.take("text", "thinking", "reasoning", "refusal", "content", "summary")
        parts = [*self._content(said, depth, text), *content.others(record)]
        return [Aside("Thinking", parts)] if is_thought else parts

    def _call(self, record: Record, word: str = "", depth: int = 0) -> Call:
        record.unwrap("toolcall")
        record.unwrap("function")
        name = record.text("name", "toolname", "functionname", "function") or word or "tool"
        key = record.text(*_CALL_ID, "id")
        given = record.take("arguments", "functionarguments", "args", "input", "inputparameters")
        given = record.take("action") if given is None else given
        inner = parsed(given, python=False) if is_text(given) else None
        call = Call(name, [] if given is None else _data(given if inner is None else inner))
        if record.has("output", "result", "results"):
            call.result = self._content(record.take("output", "result", "results"), depth, Verbatim)
        else:
            for mark in ((key, name), (key, None), (None, name), (None, None)):
                self._waiting[mark].append((self._calls, call))
            self._calls += 1
        call.arguments = [*(call.arguments or ()), *content.others(record)]
        return call

    def _result(self, record: Record, depth: int = 0, failed: bool = False) -> list[Part]:
        """Nothing, if its call is found: by id or, where calls have none, by name or in order.

        One that comes after somebody has spoken stays in its place, as they had not seen it.
        """
        key, name = record.text(*_CALL_ID, "id"), record.text("name", "toolname", "function")
        failed |= bool(record.take("iserror", of=bool) or record.get("error"))
        failed |= record.word("status") == "error"
        said = record.take(*_SAID, "output", "response", "result")
        parts = [*self._content(said, depth, Verbatim), *_data(record.take("error") or "")]
        parts += content.others(record)
        by_id = bool(key) and ((key, None) in self._waiting or ("", None) not in self._waiting)
        mark: _Mark = (None, name or None)
        if by_id:
            mark = (key, name) if (key, name) in self._waiting else (key, None)
        waiting = self._waiting.get(mark, deque())
        while waiting:
            number, call = waiting.popleft()
            if call.result is None and number >= self._first_open:
                call.result, call.failed = parts, failed
                return []
            if by_id and not mark[1]:
                name = call.name
        return [Call(name or "tool", None, parts, failed)]


def _holds_results(record: Record) -> bool:
    """Whether a tool's message is only the wrapping of its results."""
    blocks = record.get("parts") or record.get("content")
    return isinstance(blocks, list) and any(
        isinstance(block, dict) and _kind(Record(block))[0] == "result" for block in blocks
    )


def _are_blocks(values: list[Any]) -> bool:
    """In what a tool returns, only text and media are blocks. All else is its data."""
    return bool(values) and all(
        isinstance(one, dict) and (one.get("type") in _RETURNED or one.keys() == {"text"})
        for one in values
    )


def _data(value: Any) -> list[Part]:
    if is_text(value):
        return [Verbatim(value)] if value else []
    if content.has_long_text(value):
        return content.fields(value, Verbatim)
    return [Verbatim(indented(value))]
