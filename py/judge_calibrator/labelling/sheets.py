"""Sheets, with a row for each item: the blank one for a rater, and the log as a filled one."""

import re
from collections.abc import Sequence

from judge_calibrator.labelling import log
from judge_calibrator.labelling.log import Kind, Step
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.labelling.run import Run
from judge_calibrator.spellings import fold

RATER = "rater"
SECOND_RATER = "second rater"
"""Whose labels a column `second_label` holds."""
SKIPPED = "counted as unsure"
"""The column of downloaded labels that marks the items which were passed over."""
UNNAMED = "(unnamed)"
KINDS: tuple[Kind, ...] = ("label", "note", "final_label", "reason")
_OURS = re.compile(r"(item|rater|allowed|rubric|note|reason|(second_|final_)?label)(:.*)?")


def heading(name: str, criterion: str) -> str:
    return f"{name}: {criterion}" if criterion else name


def blind(run: Run, record: DrawRecord, names: Sequence[str]) -> dict[str, list[str]]:
    """The items' names, and what a rater reads of them, under headings that are not ours."""
    read = run.to_read(record, names).items()
    return {"item": [*names]} | {
        f"(run) {n}" if _OURS.fullmatch(plain_heading(n)) else n: c for n, c in read
    }


def blank(run: Run, record: DrawRecord, names: Sequence[str]) -> dict[str, list[str]]:
    """The columns that follow what is read: for labels, notes and a name, and how to fill them."""
    to_fill: dict[str, list[str]] = {}
    guide: dict[str, list[str]] = {}
    for criterion in record.logged_criteria:
        is_asked = [criterion in record.asked[name] for name in names]
        allowed = run.criteria[criterion].allowed
        to_fill[heading("label", criterion)] = ["" if one else "n/a" for one in is_asked]
        to_fill[heading("note", criterion)] = [""] * len(names)
        guide[heading("allowed", criterion)] = [allowed * one for one in is_asked]
        if rubric := record.rubric_of(criterion):
            guide[heading("rubric", criterion)] = [rubric * one for one in is_asked]
    return to_fill | {RATER: [""] * len(names)} | guide


def of_log(record: DrawRecord, steps: Sequence[Step]) -> dict[str, list[str]]:
    """The whole log as one sheet, with a row for each item and rater."""
    said, nothing = log.said(steps), log.Said()
    # Rows without a name come first, or they would be read as more of the named rater's work.
    raters = sorted(log.raters(steps), key=bool) or [""]
    criteria = record.logged_criteria
    is_settled = any(one.final or one.reason for one in said.values())
    fields = [(name, kind) for name in criteria for kind in KINDS[: 4 if is_settled else 2]]
    rows = []
    for item in record.asked:
        for place, rater in enumerate(raters):
            cells = [
                said.get((item, name), nothing).by(rater, kind) * (kind in KINDS[:2] or not place)
                for name, kind in fields
            ]
            if any(cells) or not place:
                rows.append((item, *cells, rater or UNNAMED * (len(raters) > 1)))
    headings = ["item", *(heading(kind, name) for name, kind in fields), RATER]
    return dict(zip(headings, map(list, zip(*rows, strict=True)), strict=True))


def plain_heading(name: str) -> str:
    """So that "Final label : tone" is "final_label: tone"."""
    kind, colon, criterion = fold(name).partition(":")
    return "_".join(kind.split()) + colon + criterion.strip()
