"""Settings: any of the keywords, saved as TOML.

Each function takes the keys that are its own. Those in a table such as `[report]` hold for that
function alone, and `[policy]` holds a policy's rules.
"""

import json
import re
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from judge_calibrator import options
from judge_calibrator.errors import InputError
from judge_calibrator.options import KEYWORDS, OPTIONS, RULES
from judge_calibrator.options.compound import EVERY_JUDGE

VERSION = 1
_LONGEST = {"settings": 100_000, "policy": 20_000}
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_OPENING = """\
# Settings for LLM Judge Calibrator: --settings in the command, settings= in Python.
# Confirmations, counts, dates and versions hold of one set of data, and are not saved.
"""
_RIVALS = (
    (("human", "rater"), ("reviewed",)),
    (("pass_from",), ("pass_to",)),
    (("judge_pass_from",), ("judge_pass_to",)),
    (("tp", "fp", "fn", "tn", "run_passes"), options.GUESSES),
)
"""Keywords that cannot go together. Giving one side displaces the other from the settings."""


class _Written(float):
    """Keeps its digits, since version 1.10 is not version 1.1."""

    def __init__(self, digits: str) -> None:
        self._digits = digits.replace("_", "")

    def __str__(self) -> str:
        return self._digits


def dumps(keywords: Mapping[str, Any]) -> str:
    """The text of a settings file, from keywords as any function takes them.

    `policy` holds the gate's rules. What holds of one set of data only is left out: a
    confirmation, above all, would silence a question that next week's data deserves.
    """
    options.check_names(keywords, _KNOWN, "setting")
    given = options.parse({n: value for n, value in keywords.items() if OPTIONS[n].saved})
    if isinstance((scale := given.get("scale", [None]))[0], float):
        (text,) = OPTIONS["scale"].to_boxes(scale)
        given["scale"] = text if OPTIONS["scale"].parse(text) == scale else scale
    tables = {}
    if isinstance(given.get("policy"), Mapping):
        tables["policy"] = options.parse(given.pop("policy"), RULES)
    # To the gate this would be a rule, and the planner takes one pair of each for every judge.
    costs = ("tokens", "prices")
    own = () if all([*given.get(name, ())] == [EVERY_JUDGE] for name in costs) else costs
    tables["report"] = {n: given.pop(n) for n in ("max_false_acceptance", *own) if n in given}
    written = [f"\n[{name}]\n{toml(table)}" for name, table in tables.items() if table]
    text = "".join([_OPENING, toml({"format_version": VERSION} | given), *written])
    loads(text)  # Nothing is saved that would not open.
    return text


def toml(keywords: Mapping[str, Any]) -> str:
    """A line for each keyword."""
    return "".join(f"{name} = {_value(value)}\n" for name, value in keywords.items())


def _value(value: object) -> str:
    if isinstance(value, Mapping):
        if list(value) == [EVERY_JUDGE] and isinstance(value[EVERY_JUDGE], tuple):
            return _value(value[EVERY_JUDGE])
        return "{ " + ", ".join(f"{_value(k)} = {_value(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    if isinstance(value, bool | int | float):
        return json.dumps(value)
    if re.search("[\ud800-\udfff]", text := str(value)):
        raise InputError("Some text is not valid Unicode, and cannot be saved.", "settings")
    # JSON's escapes are TOML's, which also forbids a bare DEL.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def loads(text: str | bytes) -> dict[str, Any]:
    """The keywords in a settings file, checked, and as `dumps` takes them."""
    content = parse_toml(text, "settings")
    own = {function: _own(content, function) for function in KEYWORDS}
    found = {n: value for taken in own.values() for n, value in taken.items() if n not in RULES}
    rules = {name: bar for name, bar in own["gate"].items() if name in RULES}
    if rules and isinstance(policy := found.get("policy", {}), Mapping):
        rules = {"policy": rules | dict(policy)}
    return found | rules | own["report"]


def read(source: object, field: str) -> Mapping[str, Any]:
    """The keys of a TOML file, or of a mapping that stands in for one."""
    if isinstance(source, Mapping):
        return source
    if not isinstance(source, str | PathLike):
        raise InputError("Give the path of a TOML file, or a dict of its keys.", field)
    try:
        with Path(source).open("rb") as file:
            return parse_toml(file.read(4 * _LONGEST[field] + 4), field)
    except OSError as error:
        raise InputError(f"{source} cannot be read: {error.strerror}.", field) from None


def parse_toml(text: str | bytes, field: str) -> dict[str, Any]:
    import tomllib  # Only those who have a file wait for it.

    given = text
    text = decoded(text) if isinstance(text, bytes) else text
    if len(text) > _LONGEST[field]:
        raise InputError(f"This may have at most {_LONGEST[field]:,} characters.", field)
    try:
        content = tomllib.loads(text.removeprefix("\ufeff"), parse_float=_Written)
        # A comment in another encoding does no harm, but a name would.
        is_garbled = (
            isinstance(given, bytes) and b"\xef\xbf\xbd" not in given and "\ufffd" in repr(content)
        )
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid TOML: {error}.", field) from None
    if is_garbled:
        raise InputError("Some letters cannot be read. Save the file as UTF-8.", field)
    return content


def decoded(data: bytes) -> str:
    """PowerShell's > writes UTF-16. Without a mark, the first letter shows the order of bytes."""
    unmarked = {0: "utf-16-be", 1: "utf-16-le"}.get(data.find(b"\0", 0, 2), "utf-8-sig")
    return data.decode("utf-16" if data[:2] in _UTF16_MARKS else unmarked, errors="replace")


def split(function: str, keywords: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The keywords that a call gives, and those that its `settings` add. None leaves one out."""
    options.check_names(keywords, KEYWORDS[function])
    given = {
        name: list(value) if isinstance(value, Iterator) else value
        for name, value in keywords.items()
        if value is not None
    }
    saved = _own(read(given.pop("settings"), "settings"), function) if "settings" in given else {}
    displaced = set(keywords)
    for sides in _RIVALS:
        for side, other in (sides, sides[::-1]):
            displaced |= {*other} if given.keys() & side else set()
    return given, {name: value for name, value in saved.items() if name not in displaced}


def resolve(function: str, keywords: Mapping[str, Any], *counts: object) -> dict[str, Any]:
    """Every keyword of a call, parsed: as given, or else as saved, or else its default."""
    named = {
        n: count for n, count in zip(options.COUNTS, counts, strict=False) if count is not None
    }
    given, saved = split(function, {**named, **keywords})
    return options.defaults(KEYWORDS[function]) | options.parse(saved | given)


def _own(content: Mapping[str, Any], function: str) -> dict[str, Any]:
    if content.get("format_version", VERSION) != VERSION:
        raise InputError("These were saved by a newer version. Update, and try again.", "settings")
    shared = {n: value for n, value in content.items() if n not in ("format_version", *KEYWORDS)}
    found = dict(shared)
    try:
        options.check_names(shared, [*_KNOWN, *KEYWORDS], "setting")
        options.parse(shared)
        if "max_false_acceptance" in shared and "policy" in KEYWORDS[function]:
            wanted = "Put it under [policy] to make it a rule, or under [report] for the threshold."
            raise InputError(wanted, "max_false_acceptance")
        for name in [name for name in KEYWORDS if name in content]:
            if not isinstance(content[name], Mapping):
                raise InputError(f"Write this as a table, under [{name}].", name)
            options.parse(content[name], {n: o for n, o in KEYWORDS[name].items() if n in _KNOWN})
            found |= content[name] if function == name else {}
        if isinstance(found.get("policy"), Mapping):
            for name in options.parse(found["policy"], RULES).keys() & found:
                raise InputError("This is under [policy] too. Keep one.", name)
    except InputError as error:
        raise InputError(str(error), "settings") from None
    return {n: value for n, value in found.items() if n in KEYWORDS[function]}


_KNOWN = {name for table in KEYWORDS.values() for name in table} - {"settings"}
