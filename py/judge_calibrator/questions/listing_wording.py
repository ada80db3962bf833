"""A page of the items to read."""

from collections.abc import Mapping

from judge_calibrator.document.blocks import Block, Listed, ListedItems, Table
from judge_calibrator.questions.listing import SHOWN, TITLES, Listing

_REMARKS = {"note": ("Human's note", "human"), "reason": ("Judge's reason", "judge")}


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
    remarks, pair = finding.remarks(part), finding.pair(list(shown))
    if finding.is_blind:
        facts.pop("system", None)

    def heading(role: str, said: Mapping[str, str]) -> str:
        name, side = _REMARKS[role]
        label = f" ({said[side]})" if said.get(side) else ""
        return "Raters' notes" if finding.is_blind else name + label

    def one(at: int) -> Listed:
        said = {name: cells[at] for name, cells in facts.items()}
        why = {heading(role, said): cells[at] for role, cells in remarks.items()}
        return Listed(said, {name: cells[at] for name, cells in shown.items()}, why, pair)

    return ListedItems(_title(finding, start), list(map(one, range(len(facts["row"])))))


def _title(finding: Listing, start: int) -> str:
    last = min(start + SHOWN, len(finding))
    part = f": {start + 1:,} to {last:,} of {len(finding):,}" * (len(finding) > SHOWN)
    return TITLES[finding.kind] + part
