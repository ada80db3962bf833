"""Files that are plainly no table, though a reader of delimited text would make one of them."""

import re
from itertools import islice
from typing import Literal

from judge_calibrator.read import limits

_GIVE_A_TABLE = "Give the verdicts and labels as CSV, JSON or xlsx."
_BINARY = {
    "a PDF": rb"%PDF-\d",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|(?s:RIFF....WEBP|....ftypheic)",
    "a database": rb"SQLite format 3\0",
    "a word processor's document": rb"\{\\rtf\d",
}
_OWN_REPORT = re.compile(
    rb"# LLM judge (report|calibration|gate|history)\s*\n|The rows\r?\n====="
    rb'|\{\s*"format_version":\s*\d+,\s*"rows":\s*\{\s*"read"'
)
_PAGE = re.compile(rb"(?is)(<(!--.*?--|\?xml.*?)>\s*+)*+<(!doctype\s+html|html|head|body)[\s>]")
_SAVED_PAGE = re.compile(rb"From: <Saved by ")
_ELEMENT = re.compile(rb"<(\?xml\s|!--|!DOCTYPE\s)|<([A-Za-z][\w:.-]*+)[\s>]")
_POINTER = re.compile(rb"version https://git-lfs\.")
_GLANCE = 1 << 12
SETTINGS_GLANCE = 1 << 16
_TOML_LINE = re.compile(
    rb"(?m)^[ \t]*+(?:\[(?P<table>\w++)\]"
    rb'|(?P<key>[a-z_]++)[ \t]*+=[ \t]*+(?P<goes_on>\[|""")?|[^#\s])'
)
_RULE = re.compile(
    rb"(?!max_false_rejection|min_change)(min|max)_\w+|trusted_class|critical_slice|baseline|candidate"
)
_NOT_DATA = {
    "policy": "it is a policy, not a table. Give it to gate with --policy (in Python, policy=).",
    "settings": "it holds settings, not a table. Give it with --settings (in Python, settings=).",
}


def check_bytes(data: bytes) -> None:
    for kind, opening in _BINARY.items():
        if re.match(opening, data):
            raise limits.Unreadable(f"it is {kind}, not a table. {_GIVE_A_TABLE}")


def check_text(data: bytes) -> None:
    opening = data[:_GLANCE].lstrip()
    if _PAGE.match(opening) or _SAVED_PAGE.match(opening):
        raise limits.Unreadable(
            "it is a web page (HTML), not a table. A download that needs a login can save one "
            f"in place of the file. {_GIVE_A_TABLE}"
        )
    if _is_markup(opening, data):
        raise limits.Unreadable(f"it is HTML or XML, not a table. {_GIVE_A_TABLE}")
    if _OWN_REPORT.match(opening):
        raise limits.NoRows("it is a report, not a table. Give the files it was made from.")
    if _POINTER.match(opening):
        raise limits.Unreadable("it is a Git LFS pointer, not the file. Run git lfs pull.")
    if kind := kind_of_toml(data):
        raise limits.Unreadable(_NOT_DATA[kind])


def kind_of_toml(data: bytes) -> Literal["policy", "settings"] | None:
    """By its form alone, so that a slip in one is reported as a slip, and not read as rows."""
    lines = _TOML_LINE.finditer(data, 0, SETTINGS_GLANCE)
    opening = list(islice(lines, 2))
    if not opening or not (opening[0]["key"] or opening[0]["table"]):
        return None
    if not (opening[0]["goes_on"] or opening[-1]["key"] or opening[-1]["table"]):
        return None
    found = [*opening, *lines]
    keys = [line["key"] for line in found if line["key"]]
    if not keys or len(keys) >= 2 * len(set(keys)):  # as where each verdict is "score = 4"
        return None
    is_policy = all(map(_RULE.fullmatch, keys)) and not any(line["table"] for line in found)
    return "policy" if is_policy else "settings"


def _is_markup(opening: bytes, data: bytes) -> bool:
    """A heading such as <id> opens nothing, and a table of snippets does not end in a tag."""
    if not (first := _ELEMENT.match(opening)):
        return False
    return bool(first[1]) or (data[-_GLANCE:].rstrip()[-1:] == b">" and b"</%s>" % first[2] in data)
