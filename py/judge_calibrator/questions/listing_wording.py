"""A page of the items to read."""

from collections.abc import Mapping

from judge_calibrator.document.blocks import Block, Listed, ListedItems, Table
from judge_calibrator.questions.listing import SHOWN, TITLES, Listing

COST_OF_A_SPLIT = (
    "Half of the labels then serve for reading and tuning, and the figures rest on the other "
    "half, so the intervals get about 1.4 times as wide."
)
SPLIT_FIRST = (
    "If you change the judge after reading these, these labels will flatter it. To keep some that "
    "do not, give --make-split (make_split=True in Python) before reading on. " + COST_OF_A_SPLIT
)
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
