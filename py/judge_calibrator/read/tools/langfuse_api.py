"""Responses of Langfuse's API for scores: version 2 in numbered pages, version 3 by cursor."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from judge_calibrator.read import limits
from judge_calibrator.read.cells import spell_value
from judge_calibrator.read.json_text import parse_leniently, too_deep
from judge_calibrator.read.records import Record
from judge_calibrator.read.source import Source
from judge_calibrator.read.tools.export import Export, flat
from judge_calibrator.read.tools.langfuse import TOOL, gather

SEEN_BEFORE = "the score is on an earlier page too"

_MORE = "They are no random part of the run, so add the other pages."


def from_document(source: Source) -> Export:
    """One response, a list of them, or one after another."""
    limits.check_document_size(len(source.data), "one JSON document")
    if too_deep(source.data):
        raise limits.too_deep()
    try:
        values = msgspec.json.Decoder().decode_lines(source.data)
    except ValueError:
        values = [parse_leniently(source.data)]
    return from_pages([page for v in values for page in (v if isinstance(v, list) else [v])])


def from_pages(pages: Sequence[Record]) -> Export:
    export = Export(TOOL)
    seen: set[Any] = set()

    def rows() -> Iterator[tuple[int, dict[str, str]]]:
        for row, score in enumerate((score for page in pages for score in page["data"]), 1):
            # A score that arrives between two requests pushes an older one to the next page.
            if (key := score.get("id", row)) in seen:
                export.leave_out(row, SEEN_BEFORE)
            else:
                seen.add(key)
                cells = flat(score, depth=2).items()
                yield row, {name: text for name, cell in cells if (text := spell_value(cell))}

    gather(export, rows())
    metas = [
        {key.replace("_", "").lower(): value for key, value in (page.get("meta") or {}).items()}
        for page in pages
    ]
    export.caveats += _missing(metas, len(seen))
    is_one_whole = len(pages) == 1 and not export.caveats and "totalpages" in metas[0]
    export.pages = () if is_one_whole else pages
    return export


def _missing(metas: Sequence[Record], scores: int) -> Iterator[str]:
    if total := max(meta.get("totalpages") or 0 for meta in metas):
        held = sorted({meta["page"] for meta in metas if "page" in meta})
        items = max(meta.get("totalitems") or 0 for meta in metas)
        if len(held) < total:
            which = f"is page {held[0]}" if len(held) == 1 else f"is {len(held):,} pages"
            yield f"This {which} of {total:,}, with {scores:,} of {items:,} scores. {_MORE}"
    elif all(meta.get("cursor") for meta in metas):
        yield f"These {scores:,} scores end in a cursor to a further page. {_MORE}"
