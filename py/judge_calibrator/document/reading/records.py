"""One object of a chat or a list of passages, whose fields are taken as they are understood."""

import re
from functools import lru_cache
from typing import Any

from judge_calibrator.document.reading.values import is_text

# Of no use in judging, and some would name the system. The cell as written still has them.
_BOOKKEEPING = re.compile(
    r"id|index|object|created(at)?|(request)?timestamp|duration|(run|conversation)id"
    r"|model(name|version|id)?|provider(name|url|responseid)?"
    r"|usage(metadata)?|responsemetadata|systemfingerprint|servicetier|cachecontrol"
    r"|(thought)?signature|encryptedcontent"
)
_AS_USUAL = {
    "type": (
        *("message", "function", "tool_call"),
        *("choice", "chatcompletion", "chatcompletionmessage"),
    ),
    "state": ("complete",),
    "status": ("completed", "success"),
    "source": ("input", "generate"),
    "detail": ("auto", "low", "high"),
    "outcome": ("success",),
    **dict.fromkeys(
        ("finishreason", "stopreason"), ("stop", "end_turn", "tool_calls", "tool_call", "tool_use")
    ),
}
_A_VERDICT = re.compile(
    r"(llm|human)?(judge|grader|verdict|eval(uation)?s?$)\w*|\w*(label|score|rating|grade|reward)s?"
)
_ITS_REASON = re.compile(r"reason(ing)?|rationale|explanation|critique|feedback|comments?|notes?")
_MODEL = re.compile(r"(ls)?(model(name|version|id|slug)?|provider)")
_OPENINFERENCE = re.compile(r"^(message|message_content|tool_call|document)\.")


@lru_cache(1024)
def plain(name: str) -> str:
    """The same for "toolCallId", "tool_call_id" and "message.tool_call_id"."""
    return re.sub(r"[-_.]", "", _OPENINFERENCE.sub("", name)).lower()


def unstored(value: dict[str, Any]) -> dict[str, Any]:
    """An object that LangChain has serialised, as its own fields and its class."""
    match value:
        case {"lc": _, "id": [*_, kind], "kwargs": dict(fields)} if len(value) <= 4:
            return {"type": kind} | fields
    return value


class Record:
    """Fields go by their `plain` names. What is never taken is `rest`, so none can be missed."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields: dict[str, tuple[str, Any]] = {}
        self._namesakes = 0
        self._add(fields)

    def _add(self, fields: dict[str, Any]) -> None:
        for name, value in fields.items():
            if value is not None:
                key = plain(name)
                if self._fields.setdefault(key, (name, value))[1] != value:
                    self._namesakes += 1
                    number = f" ({self._namesakes + 1})"
                    self._fields[key + number] = name + number, value

    def has(self, *names: str) -> bool:
        return not self._fields.keys().isdisjoint(names)

    def get(self, name: str) -> Any:
        return self._fields[name][1] if name in self._fields else None

    def word(self, name: str) -> str:
        """A field that names a kind."""
        return plain(value) if is_text(value := self.get(name)) and len(value) < 60 else ""

    def take(self, *names: str, of: Any = object) -> Any:
        """The first of these that has this type, or None."""
        for name in names:
            if name in self._fields and isinstance(self._fields[name][1], of):
                return self._fields.pop(name)[1]
        return None

    def text(self, *names: str) -> str:
        return self.take(*names, of=str) or ""

    def unwrap(self, *names: str) -> bool:
        """Take an inner object's fields for its own."""
        self._add(inner := self.take(*names, of=dict) or {})
        return bool(inner)

    def withhold(self) -> list[str]:
        """Drop verdicts and their reasons, at any depth, and name them. Models go unnamed."""
        withheld: list[str] = []

        def blind(value: Any) -> Any:
            if not isinstance(value, dict):
                return [*map(blind, value)] if isinstance(value, list) else value
            told = [name for name in value if _A_VERDICT.fullmatch(plain(name))]
            told += [name for name in value if told and _ITS_REASON.fullmatch(plain(name))]
            withheld.extend(told)
            hidden = {*told, *(name for name in value if _MODEL.fullmatch(plain(name)))}
            return {name: blind(one) for name, one in value.items() if name not in hidden}

        if self._fields:
            fields, self._fields = blind(self.rest()), {}
            self._add(fields)
        return withheld

    def rest(self) -> dict[str, Any]:
        return {
            name: value
            for key, (name, value) in self._fields.items()
            if value not in ("", [], {})
            and not _BOOKKEEPING.fullmatch(key.partition(" ")[0])
            and not (is_text(value) and value.lower() in _AS_USUAL.get(key.partition(" ")[0], ()))
        }
