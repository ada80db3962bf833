"""A page of the items to read."""

from judge_calibrator.document.blocks import Block, Listed, ListedItems, Table
from judge_calibrator.questions.listing import SHOWN, TITLES, Listing


def describe_listing(finding: Listing, with_text: bool, start: int = 0) -> list[Block]:
    if not finding:
        return []
    if with_text:
        block = listed(finding, start)
        return [block if any(one.cells or one.remarks for one in block.items) else block.as_table()]
    facts = finding.facts(False, slice(start, start + SHOWN))
    return [Table(_title(finding, start), list(facts), list(zip(*facts.values(), strict=True)))]


def listed(finding: Listing, start: int) -> ListedItems:
    """With their text."""
    part = slice(start, start + SHOWN)
    facts, shown = finding.facts(True, part), finding.shown(part)
    whose = "Raters' notes" if finding.is_blind else "Human's note"
    names = {"note": whose, "reason": "Judge's reason"}
    remarks = {names[role]: cells for role, cells in finding.remarks(part).items()}
    pair = finding.pair(list(shown))

    def one(at: int) -> Listed:
        own = (
            {name: cells[at] for name, cells in kind.items()} for kind in (facts, shown, remarks)
        )
        return Listed(next(own), next(own), next(own), pair)

    return ListedItems(_title(finding, start), list(map(one, range(len(facts["row"])))))


def _title(finding: Listing, start: int) -> str:
    last = min(start + SHOWN, len(finding))
    part = f": {start + 1:,} to {last:,} of {len(finding):,}" * (len(finding) > SHOWN)
    return TITLES[finding.kind] + part
