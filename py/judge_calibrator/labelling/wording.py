"""A drawn batch, in blocks."""

from judge_calibrator.document.blocks import Block, Section, Sentence, Table
from judge_calibrator.document.numbers import counted
from judge_calibrator.labelling.batch import Draw


def describe(draw: Draw) -> Section:
    run, (sheet, record, _) = draw.run, draw.file_names
    how = "uniformly" if draw.allocation == "uniform" else f"by {draw.allocation}"
    how += ", in whole clusters" * (run.items.cluster is not None)
    if most := draw.record.largest_whole:
        how += f" of up to {counted(most, 'item')} and singly from larger ones,"
    drawn = f"{counted(draw.size, 'item')} of {len(run.rows):,}, drawn {how} with seed {draw.seed}"
    blocks: list[Block] = [Sentence(f"Batch {draw.batch}: {drawn}.", "lead")]
    if len(draw.strata) > 1:
        head = ("Stratum", "Items", "This batch", "So far")
        rows = [(n, f"{s.items:,}", f"{s.batch:,}", f"{s.drawn:,}") for n, s in draw.strata.items()]
        blocks.append(Table("Where they come from", head, rows))
    advice = (
        f"Label each item {', '.join(run.choices)} or unsure, and finish the batch before you look "
        f"at a result. The run, the filled sheet ({sheet}) and the record ({record}) together give "
        "the report."
    )
    return Section("The draw", [*blocks, Sentence(advice)], "answer")
