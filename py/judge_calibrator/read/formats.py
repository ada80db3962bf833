"""Which module here has the `read(source) -> Table` for a file. Only that one is imported."""

import re

from judge_calibrator.read import limits

OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ZIP = b"PK\x03\x04"
_JSON = re.compile(rb"""(?:\s|//.*)*+(?:\[\s*+[\[{\]"]|\{\s*+["'}]|[\[{] *+[\r\n])""")


def of_bytes(data: bytes) -> str | None:
    return "xlsx" if data.startswith((_ZIP, OLD_OFFICE)) else None


def of_text(data: bytes) -> str:
    return (
        "jsonl" if _is_json_lines(data) else "json_document" if _JSON.match(data) else "delimited"
    )


def _is_json_lines(data: bytes) -> bool:
    lines = [line.strip() for line in data[: limits.MB].lstrip().splitlines()[:40] if line.strip()]
    if len(lines) < 2:  # a first line too long to see the end of
        return data.startswith(b"{") and re.search(rb"\}\r?\n\{", data) is not None
    objects = [line.startswith(b"{") and line.endswith(b"}") for line in lines]
    return objects[0] or 2 * sum(objects) > len(lines)
