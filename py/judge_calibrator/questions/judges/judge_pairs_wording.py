"""The paired tests as a table."""

from judge_calibrator.document.blocks import Block, Section, Sentence, Table
from judge_calibrator.document.numbers import out_of
from judge_calibrator.questions.judges.judge_pairs import JudgePairs
from judge_calibrator.study.study import Study

TITLE = "Judge against judge"
TOPIC = "Judges"
HINT = ""


def describe(finding: JudgePairs, study: Study) -> list[Block]:
    rows = [
        (
            f"{pair.a} against {pair.b}",
            pair.better or "cannot tell yet",
            f"{pair.only_a_right:,} to {pair.only_b_right:,}, of {pair.items:,}",
            _written(pair.p_value),
            _written(pair.adjusted_p_value),
        )
        for pair in finding
    ]
    head = ("Pair", "Right more often", "Alone in being right", "p", "Corrected p")
    method = (
        "Only items on which one judge is right and the other wrong can tell them apart. "
        "p is the chance of so uneven a split between equal judges (McNemar's exact test), "
        "then corrected for the number of pairs (Holm)."
    )
    if study.design.cluster is not None or study.design.reweighted:
        method += " It allows for clusters and the draw's weights; the counts are as labelled."
    clear = sum(pair.better is not None for pair in finding)
    said = f"In {out_of(clear, len(finding))} pairs, one judge is clearly right more often."
    if not clear:
        said = "No judge is clearly right more often than another."
    detail: list[Block] = [Table("Every pair", head, rows), Sentence(method, "note")]
    return [Sentence(said), Section("Show the tests", detail, folded=True)]


def _written(p_value: float) -> str:
    return f"{p_value:.3g}" if p_value > 1e-300 else "under 1e-300"
