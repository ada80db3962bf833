"""A drawn batch and its filled sheets, in words."""

from collections.abc import Sequence

from judge_calibrator.document.blocks import Block, Section, Sentence, Table
from judge_calibrator.document.numbers import counted
from judge_calibrator.labelling.batch import Draw
from judge_calibrator.labelling.log import Changes, Step
from judge_calibrator.spellings import listing, quote
from judge_calibrator.study.learning import FEWEST_LABELS

_LONGEST_CELL = 32_000
_HOW = {"uniform": "uniformly", "gap": "for the gap between systems"}


def drawn(draw: Draw) -> list[Block]:
    run = draw.run
    how, most = _HOW.get(draw.allocation, f"by {draw.allocation}"), draw.record.largest_whole
    if draw.allocation == "auto":
        how = "uniformly" if draw.record.is_uniform else "most where labels are hard to predict,"
    if run.has_clusters and most != 1:
        how = f"{how.removesuffix(',')}, in whole clusters"
        how += f" of up to {counted(most, 'item')} and singly from larger ones," if most else ""
    lead = f"{counted(draw.size, 'item')} of {len(run.rows):,}, drawn {how} with seed {draw.seed}"
    blocks: list[Block] = [Sentence(f"Batch {draw.batch}: {lead}.", "lead")]
    if (covered := int(run.with_twins(draw.record.batches[-1].rows).sum())) > draw.size:
        once = "Identical responses to a prompt are labelled once"
        blocks.append(Sentence(f"{once}, so these labels cover {covered:,} items."))
    if draw.allocation == "gap" and covered > draw.size:
        cost = "Few go to prompts that all systems answer alike"
        blocks.append(Sentence(f"{cost}, so each system's own rate is less sure than the gap."))
    if draw.allocation == "auto" and draw.record.is_uniform:
        later = f"From {FEWEST_LABELS} labels on, further batches go where the judge is in doubt."
        blocks.append(Sentence(later))
    if len(draw.strata) > 1:
        head = ("Stratum", "Items", "This batch", "So far")
        rows = [(n, f"{s.items:,}", f"{s.batch:,}", f"{s.drawn:,}") for n, s in draw.strata.items()]
        blocks.append(Table("Where they come from", head, rows))
    return blocks


def describe(draw: Draw) -> Section:
    run, (sheet, record, _) = draw.run, draw.file_names
    words = {name: one.allowed for name, one in run.criteria.items()}
    task = next(iter(words.values()))
    if len(words) > 1:
        task = f"on {listing(words, most=20)}" + f": {task}" * (len({*words.values()}) == 1)
    advice = (
        f"Label each item {task}, and finish the batch before you look at a result. The run, the "
        f"filled sheet ({sheet}) and the record ({record}) together give the report."
    )
    if run.pair:
        advice += " Which response is on the left was drawn at random, and only the record says."
    return Section("The draw", [*drawn(draw), Sentence(advice)], "answer")


def whose_sheet(step: Step, changes: Changes) -> str:
    changed = f", and {changes.changed:,} changed" * bool(changes.changed)
    return (
        f"{quote(step.sheet)} was taken as the work of {quote(step.rater)}: "
        f"{counted(changes.new, 'new label')}{changed}."
    )


def not_read(sheet: str, columns: Sequence[str]) -> str:
    return (
        f"In {quote(sheet)}, {listing(columns)} went unread. Labels and notes count only under "
        "the sheet's own headings, or “final_label”."
    )


def in_a_cell(cell: str) -> str:
    """A conversation as its turns. A spreadsheet spills a longer cell into the rows beneath it."""
    from judge_calibrator.document.reading import as_text

    text = as_text(cell)
    if len(text) <= _LONGEST_CELL:
        return text
    half, cut = _LONGEST_CELL // 2, len(text) - _LONGEST_CELL
    gap = f"[{cut:,} characters do not fit in a cell. To read them, label this item in the page.]"
    return f"{text[:half]}\n\n{gap}\n\n{text[-half:]}"
