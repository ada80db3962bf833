"""Which module here has the `read(source) -> Table` for a file. Only that one is imported."""

import re

from judge_calibrator.read import limits

OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ZIP = b"PK\x03\x04"
# A heading may begin with these letters too, but no page's header or footer follows it.
_PARQUET = re.compile(rb"PAR1[\0-\x08\x0e-\x1f]")
_ARROW = re.compile(rb"ARROW1\0\0|FEA1\0|\xff{4}")
_JSON = re.compile(
    rb"""(?:\s|//.*)*+(?:\[\s*+[\[{\]"]|\{\s*+["'}]|[\[{] *+[\r\n]"""
    rb"|\[\s*+(?:-?\d[\d.eE+-]*+|true|false|null|NaN)\s*+,)"
)


def of_bytes(data: bytes) -> str | None:
    if _PARQUET.match(data) or (data[:4] == data[-4:] in (b"PAR1", b"PARE")):
        return "columnar.parquet"
    if _ARROW.match(data):
        raise limits.Unreadable(
            "it is an Arrow or Feather file. Save it as Parquet, or in Python give the table "
            "that pyarrow reads from it."
        )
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
