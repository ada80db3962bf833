"""A file's content, unpacked, and the options that it is read with."""

import codecs
import gzip
import io
import math
import re
import zlib
from pathlib import Path

from judge_calibrator.frozen import frozen
from judge_calibrator.read import limits
from judge_calibrator.read.table import Progress

_GZIP = b"\x1f\x8b"
_CONTROL_CHARACTER = re.compile("[\0-\x08\x0e-\x1a]")
_OPENING_FENCE = re.compile(rb"\s*+```\w*+")
_LAST_FENCE = re.compile(rb"(?<=[\r\n])```[\s,;]*\Z")
_FENCE_AND_ASIDE = re.compile(rb'```\s*\Z|(?<=[\r\n])```[\r\n][^"`]*\Z')
_LONGEST_ASIDE = 2000
_BLOCK = 1 << 15
_ENCODINGS = ["utf_16", "utf_32", "cp1252"]
_UNMARKED_UTF16 = ["utf_16_le", "utf_16_be"]


@frozen
class Source:
    name: str
    data: bytes
    progress: Progress
    sheets: tuple[str, ...] = ()
    """A workbook gives those of them that it has."""
    records: tuple[str, ...] = ()
    """Paths of lists. The first of them that the file has holds its rows."""
    header: bool | None = None
    """Whether the first row names the columns, if the user has said."""


def load(path: Path) -> bytes:
    try:
        limits.check_size(size := path.stat().st_size)
        with path.open("rb") as file:
            # One read for a file, as each is costly in the page. A pipe has no size to go by.
            data = file.read(size or limits.LINE_FORMAT_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        fix = "Check the path, or add it again."
        raise limits.Unreadable(f"it cannot be opened ({reason}). {fix}") from None
    limits.check_size(len(data))
    return _gunzip(data) if data.startswith(_GZIP) else data


def _gunzip(packed: bytes) -> bytes:
    unpacked = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(packed)) as file:
            while block := file.read(limits.MB):
                limits.check_size(unpacked.tell() + len(block))
                unpacked.write(block)
    except (OSError, EOFError, zlib.error):
        raise limits.Unreadable("the gzip file is cut short or damaged. Copy it again.") from None
    return unpacked.getvalue()


def as_utf8(data: bytes) -> bytes:
    """Readers work on UTF-8 bytes, so only a file in another encoding is decoded."""
    unmarked_utf16 = b"\0" in data[:2]
    if not unmarked_utf16 and _is_utf8(data):
        return data.removeprefix(codecs.BOM_UTF8)
    from charset_normalizer import from_bytes

    encodings = _UNMARKED_UTF16 if unmarked_utf16 else _ENCODINGS
    # No threshold: a table of ids and codes is not prose, and would be turned down as a mess.
    matches = from_bytes(
        data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False
    )
    for text in map(str, matches):
        if ("\n" in text or "\r" in text) and len(_CONTROL_CHARACTER.findall(text[:1000])) < 5:
            return text.encode()
    raise limits.Unreadable(
        "it is not lines of text in UTF-8, UTF-16 or Windows-1252, nor xlsx or Parquet. "
        'Save it as "CSV UTF-8", JSON or xlsx.'
    )


def unfenced(data: bytes) -> bytes:
    """Text without the ``` lines that come along when it is copied from a chat or a document."""
    opening = _OPENING_FENCE.match(data)
    last = max(len(data) - _LONGEST_ASIDE, opening.end() if opening else 0)
    closing = (_FENCE_AND_ASIDE if opening else _LAST_FENCE).search(data, last)
    return data[opening.end() if opening else 0 : closing.start() if closing else None]


def _is_utf8(data: bytes) -> bool:
    if data.isascii():
        return True
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(data), _BLOCK):
            decoder.decode(data[start : start + _BLOCK], start + _BLOCK >= len(data))
    except UnicodeDecodeError:
        return False
    return True
