"""Why a rate cannot be given, in words."""

from collections.abc import Sequence

from judge_calibrator.answers import Answer
from judge_calibrator.document.numbers import counted, out_of, percent
from judge_calibrator.figures import Question, Refusal
from judge_calibrator.spellings import listing, quote
from judge_calibrator.study.counts import Counts

ALL_UNSURE = Refusal("all_unsure", "Every human label is unsure.")
BY_LABEL_ONLY_PLAIN = Refusal(
    "by_label_unsupported",
    "Labels drawn by human label can be corrected only for one system's independent items, "
    "with every verdict scored and every label settled.",
)
BY_LABEL_NO_WINS = Refusal(
    "by_label_unsupported", "Labels drawn by human label cannot correct a share of wins."
)
NEEDS_UNIFORM = Refusal(
    "needs_uniform_draw", "It needs a uniform draw, and these labels were drawn within groups."
)
HARDLY_A_RUN = Refusal(
    "no_run", "This needs a run of items that only the judge scored, and nearly all have a label."
)
UNSETTLED = Refusal(
    "unsure_labels", "It would have to drop the unsure or disputed labels, which biases it."
)
TOO_FEW = Refusal("too_few", "Its formula needs at least two labels and two items in the run.")
BELOW_ZERO = Refusal("below_zero", "Its formula gives a rate below 0%.")
ABOVE_ONE = Refusal("above_one", "Its formula gives a rate above 100%.")
MANY_SYSTEMS = "many_systems"

# Why a textbook row has no interval, or what it leaves out.
NO_WIDTH = "Its formula gives an interval of no width here."
IGNORES_CLUSTERS = "Its interval would ignore that items are clustered."
IGNORES_UNSCORED = "It leaves out the unscored items."


def too_sure(disagreements: int) -> str:
    seen = counted(disagreements, "disagreement")
    return f"With {seen}, its formula would be far too sure of itself."


def no_verdicts_in(column: str) -> Refusal:
    return Refusal("no_verdicts", f"Nothing in {quote(column)} can be read as a verdict.")


def out_of_range(counts: Counts, is_low: bool) -> Refusal:
    """For Rogan–Gladen."""
    judged = percent(counts.run_passes / counts.run_size)
    if is_low:
        return Refusal(
            "below_zero",
            f"It gives a rate below 0%: the judge passes {percent(counts.fp / counts.bad)} even "
            f"of bad responses, yet only {judged} of the run.",
        )
    return Refusal(
        "above_one",
        f"It gives a rate above 100%: the judge passes only {percent(counts.tp / counts.good)} "
        f"even of good responses, yet {judged} of the run.",
    )


def by_label_fails(why: Refusal) -> Refusal:
    return Refusal(
        why.refused,
        "Labels drawn by human label can only be corrected with Rogan–Gladen, which fails "
        f"here. {why.reason}",
    )


def many_systems(columns: tuple[str, str]) -> Refusal:
    return Refusal(
        MANY_SYSTEMS,
        f"A and B are positions here, not systems: {listing(columns)} change from row to row, so "
        "a share of wins for A would say nothing about any system. To compare two, keep their "
        "battles, with the same one as A in every row. The judge's agreement and bias still hold.",
    )


def percent_or_count(
    code: str, suffix: str, counts: Counts, labelled_rate: float, confirm: Sequence[str]
) -> Question:
    size, passes = counts.run
    meant = round(passes * size / 100)
    run = "the other system's run" if suffix else "the run"
    return Question(
        code,
        f"Did you mean {passes}%? As a count, {out_of(passes, size)} is {percent(passes / size)} "
        f"of {run}, while the judge passes {percent(labelled_rate)} of the labelled items.",
        (
            Answer(f"Yes, {passes}%: {out_of(meant, size)}", **{f"run_passes{suffix}": meant}),
            Answer(f"No, {counted(passes, 'item')}", confirm=[*confirm, code]),
        ),
    )
