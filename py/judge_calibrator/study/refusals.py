"""Why labels cannot stand for a run, in words."""

from typing import TYPE_CHECKING

from judge_calibrator.answers import Answer
from judge_calibrator.document.numbers import counted, percent
from judge_calibrator.figures import Question, Refusal
from judge_calibrator.spellings import quote

if TYPE_CHECKING:
    from judge_calibrator.study.draw_balance import Lean
    from judge_calibrator.study.sampling import DrawCheck

NOT_UNIFORM = "not_uniform"
PICKED = "picked_labels"
NOT_PICKED = "Nothing was picked: the mark was made after the draw"
BY_VERDICT = Answer("Drawn at random within each of the judge's verdicts", sampling="by-verdict")
OPENED = (
    "The holdout was opened: its errors have been open to reading, so its figures may flatter a "
    "judge that was changed since."
)
DRAWN_BY = "drawn_by"
WHOSE_VERDICTS = Question(
    DRAWN_BY,
    "The labels were drawn within each verdict, and the judge has two versions. They must be "
    "weighted by the verdicts that the draw went by. Which were those?",
    (
        Answer("The earlier verdicts: the labels are older than the revision", drawn_by="before"),
        Answer("The revised judge's verdicts", drawn_by="judge"),
    ),
)
ONLY_SET_ASIDE = Refusal(
    "no_holdout", "Every human label is on a development or challenge item, so none is trusted."
)
RUN_SPLIT = Refusal(
    "run_split",
    "The split sets labelled development items aside, so the rate would not be that of this "
    "run's own items.",
)
NO_PASS_RULE = Refusal("no_pass_rule", "Nothing says which of these labels count as a pass.")
OVERRIDES = Refusal(
    "overrides",
    "Some of these labels were given by overriding the judge. People override what looks wrong, "
    "with the verdict in view, so those items are no random sample of the run.",
)
NO_STRATA = Refusal(
    "no_strata", "The labels were drawn within groups, but no column is named as the stratum."
)
NOT_AS_DRAWN = Refusal(
    "not_as_drawn",
    "These labels were not drawn evenly within the groups given: going by the judges' scores and "
    "further verdicts, they differ from the rest by more than chance gives once in 10,000 draws.",
)
NOT_ALIGNED = Refusal(
    "not_aligned",
    "It needs an id for each item, with one entry under every criterion, in the same stratum and "
    "split. Or give the criteria in columns of one row.",
)
RUN_UNGROUPED = Refusal(
    "run_ungrouped",
    "Only the labelled items have a system or stratum, so they cannot be weighted to the run.",
)


def check_in_words(check: "DrawCheck") -> str:
    where = f"in {check.group}, " if check.group else ""
    does = "passes"
    if check.verdict is not None:
        does = (
            f"gives over {check.verdict} to" if check.is_bar else f"says {quote(check.verdict)} of"
        )
    return (
        f"{where}the judge {does} {percent(check.labelled_rate)} of the labelled items but "
        f"{percent(check.run_rate)} of the rest"
    )


def lean_in_words(lean: "Lean") -> str:
    what = f"nothing under {quote(lean.name)}" if lean.value is None else lean.value
    return (
        f"{percent(lean.labelled_share)} of the labelled {lean.units} have {what}, but "
        f"{percent(lean.other_share)} of the rest"
    )


def not_uniform(contrast: str) -> Refusal:
    return Refusal(
        NOT_UNIFORM,
        f"These labels are not a uniform draw: {contrast}, and chance would give such a gap less "
        "than once in 10,000 draws.",
    )


def not_as_drawn(lean: "Lean") -> Refusal:
    said = "These labels were not drawn evenly within the groups given"
    return Refusal(NOT_AS_DRAWN.refused, f"{said}: {lean_in_words(lean)}.")


def under_criterion(name: str, why: Refusal) -> Refusal:
    return Refusal(why.refused, f"Under {quote(name)}: {why.reason}")


def asking(refusal: Refusal, answers: list[Answer]) -> Refusal:
    if not answers:
        return refusal
    return Question(refusal.refused, f"{refusal.reason} How were they drawn?", tuple(answers))


def drawn_whole(column: str) -> Answer:
    return Answer(f"Each {quote(column)} was drawn whole, at random", cluster=column)


def drawn_within(column: str) -> Answer:
    return Answer(f"Drawn at random within each {quote(column)}", stratum=column)


def split_leak(ids: int, clusters: int, texts: int) -> Refusal:
    shared = {"id": ids, "cluster": clusters, "identical text": texts}
    found = " and ".join(counted(count, noun) for noun, count in shared.items() if count)
    return Refusal(
        "split_leak",
        f"The development and holdout splits share {found}, so tuning has seen part of the "
        "holdout, which would flatter the judge.",
    )


def picked_in_words(column: str, labelled: int, marked: int, labels: int) -> str:
    have = "All" if labelled == marked else f"{labelled:,} of the"
    return (
        f"Going by {quote(column)}, some items were picked for a reason, such as a complaint. "
        f"{have} {marked:,} have a label, out of {counted(labels, 'label')} in all, so counting "
        "them as a random draw would skew the rate."
    )


def all_picked(keyword: str, sampling: str, is_stratum: bool) -> Answer:
    how = "at random" if sampling == "random" else "at random within each verdict"
    return Answer(
        f"These were picked, and the others drawn {how}. An item that is both is marked as picked",
        sampling=sampling,
        picked=keyword,
        **{"stratum": None} if is_stratum else {},
    )


def drawn_among_picked(column: str) -> Answer:
    said = f"Drawn at random within each {quote(column)}: nobody chose which of these to label"
    return Answer(said, sampling="random", stratum=column)


def random_sample_alone(column: str, value: str, is_stratum: bool) -> Answer:
    return Answer(
        f"Use only {quote(value)}, which is a random draw from everything, picked items included",
        sampling="random",
        where=[f"{column}={value}"],
        **{"stratum": None} if is_stratum else {},
    )


def picked_unlabelled(count: int) -> Refusal:
    return partly_picked(f"The picked items include {count:,} without a label.")


def partly_picked(said: str) -> Refusal:
    why = "Those that someone chose to label cannot stand for those that were passed over."
    return Refusal("picked_unlabelled", f"{said} {why}")


def only_picked(said: str) -> Refusal:
    return Refusal("hand_picked", f"{said} No random sample of the rest stands beside them.")
