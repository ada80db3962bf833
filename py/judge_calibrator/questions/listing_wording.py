"""One page of the items to read."""

from judge_calibrator.document.blocks import Block, Table
from judge_calibrator.questions.listing import SHOWN, Listing

_LONGEST_EXCERPT = 600
_TITLES = {
    "disagreements": "Items to read",
    "disputes": "Items on which raters differ, unsettled first",
}


def describe(finding: Listing, with_text: bool, start: int = 0) -> list[Block]:
    cells = finding.cells(with_text, slice(start, start + SHOWN))
    texts = cells.pop("text") if with_text and finding.study.items.text else []
    excerpts = [t if len(t) <= _LONGEST_EXCERPT else f"{t[:_LONGEST_EXCERPT]}…" for t in texts]
    rows = list(zip(*cells.values(), strict=True))
    title = _TITLES[finding.kind]
    if len(finding) > SHOWN:
        title += f": {start + 1:,} to {start + len(rows):,} of {len(finding):,}"
    return [Table(title, list(cells), rows, excerpts)] if rows else []
