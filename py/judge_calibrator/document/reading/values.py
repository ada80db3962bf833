"""JSON and Python's printed values, read from a cell and indented. Numbers stay as written."""

import json
import re
from ast import literal_eval
from collections.abc import Sequence
from typing import Any

LONGEST = 5_000_000
"""A longer cell is shown as plain text."""

_DEEPEST = 100
_DEEPEST_INDENT = 12
_OPENING = re.compile(r"\s*([\[{]|[A-Z]\w*\(\w+=)")
_JSON_KEY = re.compile(r'[\s\[]*+\{\s*+"')
_STRING = r"""'(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+\""""
_TOKEN = re.compile(
    rf"\s*+(?:(?P<string>{_STRING})|(?P<keyword>\w++)=|(?P<open>[\[{{]|[\w.]*+\()|(?P<close>[\]}})])"
    r"|(?P<word>[\w.+-]++|<[^<>\n]*+>)|(?P<mark>[,:])|(?P<other>.))",
    re.DOTALL,
)
_ESCAPES = re.compile(r"""(?:[^\\]++|\\[\\'"nrtxuU])*+""")
_WORDS = {"None": None, "True": True, "False": False}
_quoted = json.JSONEncoder(ensure_ascii=False).encode


class Bare(str):
    """A number or a name, which has no quotes."""

    __slots__ = ()


def parsed(text: str, *, python: bool = True) -> Any:
    """The list or object that is the whole text, or else None."""
    from judge_calibrator.read.json_text import too_deep  # Counts load no reader.

    if len(text) > LONGEST or not _OPENING.match(text):
        return None
    try:
        if not too_deep(text.encode(errors="replace")):
            return _JSON.decode(text)
    except ValueError:
        pass
    # Broken JSON is not mended: Python would have used single quotes.
    if not python or "'" not in text or _JSON_KEY.match(text):
        return None
    try:
        return _printed(text.strip())
    except (ValueError, SyntaxError):
        return None


def _object(pairs: Sequence[tuple[Any, Any]]) -> dict[str, Any]:
    if not all(isinstance(key, str) for key, _ in pairs) or len(found := dict(pairs)) < len(pairs):
        raise ValueError("a field would be lost")
    return found


_JSON = json.JSONDecoder(
    object_pairs_hook=_object, parse_float=Bare, parse_int=Bare, parse_constant=Bare, strict=False
)


class _Keyword(str):
    __slots__ = ()


def _printed(text: str) -> Any:
    """`literal_eval` takes neither `AIMessage(content=...)` nor NumPy's lists without commas."""
    stack: list[tuple[str, list[Any]]] = [("", [])]
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup or ""
        written, values = token[kind], stack[-1][1]
        if kind == "string":
            is_escaped = "\\" in written and _ESCAPES.fullmatch(written)
            values.append(literal_eval(written) if is_escaped else written[1:-1])
        elif kind == "word":
            values.append(_WORDS.get(written, Bare(written)))
        elif kind == "keyword":
            values.append(_Keyword(written))
        elif kind == "open" and len(stack) <= _DEEPEST:
            stack.append((written, []))
        elif kind == "close" and len(stack) > 1:
            closed = _closed(*stack.pop())
            stack[-1][1].append(closed)
        elif kind != "mark":
            raise ValueError("not a printed value")
    [(_, [value])] = stack
    return value


def _closed(opening: str, values: list[Any]) -> Any:
    if opening == "array(" and values:
        return values[0]
    if opening == "{" or (values and isinstance(values[0], _Keyword)):
        fields = _object([*zip(values[::2], values[1::2], strict=True)])
        return fields if opening == "{" else {"type": opening[:-1]} | fields
    return values if len(opening) == 1 else [Bare(opening[:-1]), *values]


def indented(value: Any, depth: int = 0) -> str:
    if isinstance(value, Bare):
        return value
    if not (value and isinstance(value, list | dict)):
        return _quoted(value)
    if isinstance(value, dict):
        ends, lines = "{}", [f"{_quoted(k)}: {indented(v, depth + 1)}" for k, v in value.items()]
    else:
        ends, lines = "[]", [indented(entry, depth + 1) for entry in value]
    is_short = ends == "[]" and sum(map(len, lines)) < 50 and not any("\n" in one for one in lines)
    if is_short or depth >= _DEEPEST_INDENT:
        return ends[0] + ", ".join(lines) + ends[1]
    margin = "\n" + "  " * depth
    return f"{ends[0]}{margin}  " + f",{margin}  ".join(lines) + margin + ends[1]


def in_a_line(value: Any) -> str:
    return indented(value, _DEEPEST_INDENT)


def is_text(value: Any) -> bool:
    return type(value) is str
