"""The judge as a measuring instrument: how often it is right, and in which way it errs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from judge_calibrator.document.blocks import AreaChart, Block, IntervalChart, Row, Section, Sentence
from judge_calibrator.document.numbers import COEFFICIENT, counted, decimal, out_of, percent
from judge_calibrator.figures import PROSE_ONLY, Estimate, Figure, Refusal
from judge_calibrator.questions.rate import comparison
from judge_calibrator.stats import two_by_two
from judge_calibrator.stats.midp import Statistic, TableDraws
from judge_calibrator.stats.two_by_two import FN, FP, TN, TP, share
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.sampling import NO_LABELS

THIN_CLASS = 20
ONE_CLASS = Refusal("one_class", "Undefined, one class: every label is the same.")
NO_JUDGE_PASSES = Refusal("no_judge_passes", "The judge passed none of the labelled items.")
UNLABELLED_VERDICT = Refusal(
    "unlabelled_verdict",
    "One of the judge's verdicts has no labels, so agreement cannot be weighted to the run.",
)

SCOPES = {
    "run": "",
    "reweighted": "The labels were drawn within groups, so these rates are reweighted to the run. "
    "The counts beside them are as labelled.",
    "recalls-only": "The shares of good and of bad responses, and J, hold for the run. The rest, "
    "and the diagram, describe only this set, whose mix of good and bad you chose.",
    "this-set": "These figures describe the labelled set only. The judge may do better or worse "
    "on the run.",
}


@dataclass(frozen=True)
class Agreement:
    """`raw` and `kappa` are over all classes; the rest are of pass against fail."""

    raw: Figure
    kappa: Figure
    sensitivity: Figure
    specificity: Figure
    precision: Figure
    false_acceptance: Figure
    youden_j: Figure
    weighted_kappa: Figure | None = None
    alpha: Figure | None = None
    rank_correlation: Figure | None = None
    shares: Sequence[float] = field(default=(), metadata=PROSE_ONLY, repr=False)
    """Of tp, fp, fn and tn, weighted as the figures are."""

    @classmethod
    def refused(cls, refusal: Refusal) -> "Agreement":
        return cls(refusal, refusal, refusal, refusal, refusal, refusal, refusal)


def as_counted(counts: Counts, confidence: float) -> Agreement:
    if not counts.labels:
        return Agreement.refused(NO_LABELS)
    tp, fp, _, tn = counts.cells
    cells = np.array([counts.cells], dtype=np.float64)
    draws = TableDraws(cells, cells.sum(axis=1), np.ones((1, 4)))

    def counted_share(part: int, whole: int, empty: Refusal) -> Figure:
        return comparison.proportion(part, whole, confidence, empty)

    def drawn(statistic: Statistic) -> Figure:
        return Estimate(*draws.interval(statistic, confidence))

    return Agreement(
        raw=counted_share(tp + tn, counts.labels, NO_LABELS),
        kappa=ONE_CLASS if max(tp, tn) == counts.labels else drawn(two_by_two.kappa),
        sensitivity=counted_share(tp, counts.good, comparison.NO_GOOD),
        specificity=counted_share(tn, counts.bad, comparison.NO_BAD),
        precision=counted_share(tp, counts.labelled_passes, NO_JUDGE_PASSES),
        false_acceptance=counted_share(fp, counts.bad, comparison.NO_BAD),
        youden_j=comparison.missing_class(counts) or drawn(two_by_two.youden_j),
        shares=[cell / counts.labels for cell in counts.cells],
    )


def reweighted(counts: Counts, confidence: float) -> Agreement:
    """Agreement on the run, from labels that were drawn within each verdict."""
    unweighted = as_counted(counts, confidence)
    sizes = np.array(
        [counts.labelled_passes + counts.run_passes, counts.labelled_fails + counts.run_fails],
        dtype=np.float64,
    )
    if not sizes.all():
        return unweighted
    if not (counts.labelled_passes and counts.labelled_fails):
        return replace(Agreement.refused(UNLABELLED_VERDICT), precision=unweighted.precision)
    possible = np.array([[1.0, 1, 0, 0], [0, 0, 1, 1]])
    cells = possible * np.array(counts.cells, dtype=np.float64)
    draws = TableDraws(cells, sizes, possible)

    def drawn(statistic: Statistic, undefined: Figure) -> Figure:
        if isinstance(undefined, Refusal):
            return undefined
        return Estimate(*draws.interval(statistic, confidence))

    return Agreement(
        raw=drawn(share((TP, TN), (TP, FP, FN, TN)), unweighted.raw),
        kappa=drawn(two_by_two.kappa, unweighted.kappa),
        sensitivity=drawn(share((TP,), (TP, FN)), unweighted.sensitivity),
        specificity=drawn(share((TN,), (FP, TN)), unweighted.specificity),
        precision=unweighted.precision,
        false_acceptance=drawn(share((FP,), (FP, TN)), unweighted.false_acceptance),
        youden_j=drawn(two_by_two.youden_j, unweighted.youden_j),
        shares=(sizes / sizes.sum() / cells.sum(axis=1) @ cells).tolist(),
    )


def describe(agreement: Agreement, counts: Counts, scope: str, confidence: float) -> Section:
    blocks = [
        *scope_notice(scope),
        *error_blocks(agreement, counts, confidence),
        *chance_blocks(agreement, counts.tp + counts.tn, counts.labels, confidence, counts.labels),
    ]
    return Section("The judge as an instrument", blocks, "instrument")


def scope_notice(scope: str) -> list[Block]:
    return [Sentence(SCOPES[scope], "notice")] if SCOPES[scope] else []


def error_blocks(agreement: Agreement, counts: Counts, confidence: float) -> list[Block]:
    def row(label: str, key: str, part: int, whole: int) -> Row:
        return Row(
            label,
            getattr(agreement, key),
            f"{out_of(part, whole)} · {key.replace('_', ' ')}",
            key,
            flag="too few to tell" if 0 < whole < THIN_CLASS else "",
        )

    rows = [
        row("Bad responses caught", "specificity", counts.tn, counts.bad),
        row("Bad responses let through", "false_acceptance", counts.fp, counts.bad),
        row("Good responses passed", "sensitivity", counts.tp, counts.good),
        row("Passes that are really good", "precision", counts.tp, counts.labelled_passes),
    ]
    blocks: list[Block] = [IntervalChart("Right and wrong", rows, confidence, span=(0, 1))]
    for size, kind in ((counts.bad, "bad"), (counts.good, "good")):
        if size < THIN_CLASS:
            blocks.append(
                Sentence(
                    f"With {counted(size, f'{kind} response')} among the labels, there are too "
                    f"few to tell how the judge treats them. Aim for at least {THIN_CLASS}.",
                    "note",
                )
            )
    if agreement.shares:
        blocks.append(AreaChart("The four outcomes, to scale", agreement.shares, counts.cells))
    return blocks


def chance_blocks(
    agreement: Agreement, agreed: int, compared: int, confidence: float, labels: int
) -> list[Block]:
    coefficients = (
        ("Agreement beyond chance", "kappa", f"{counted(compared, 'label')} · Cohen's kappa"),
        ("Tells good from bad", "youden_j", "0 is a coin flip · Youden's J"),
        ("Allowing for near misses", "weighted_kappa", "quadratic weighted kappa"),
        ("Agreement on order", "alpha", "Krippendorff's ordinal alpha"),
        ("Ranks items alike", "rank_correlation", "Spearman's correlation"),
    )
    rows = [
        Row(
            "Same label as the humans",
            agreement.raw,
            f"{out_of(agreed, compared)} · raw agreement",
            "raw",
        ),
        *(
            Row(label, figure, detail, key, COEFFICIENT)
            for label, key, detail in coefficients
            if (figure := getattr(agreement, key))
        ),
    ]
    chart = IntervalChart("Agreement (1 is perfect)", rows, confidence, COEFFICIENT, span=(0, 1))
    notes = lopsided_note(agreement.raw, agreement.kappa, "Kappa")
    if compared < labels:
        covered = f"Agreement covers {out_of(compared, labels)} labelled items."
        notes.append(Sentence(f"{covered} The rest have no verdict or no settled label.", "note"))
    return [chart, *notes]


def lopsided_note(raw: Figure, kappa: Figure, name: str) -> list[Block]:
    """Explains high agreement beside a low kappa, which reads like a contradiction."""
    if not (isinstance(raw, Estimate) and isinstance(kappa, Estimate)):
        return []
    if raw.value < 0.8 or kappa.value >= 0.6:
        return []
    by_chance = (raw.value - kappa.value) / (1 - kappa.value)
    return [
        Sentence(
            f"{percent(raw.value)} agreement sounds better than it is. One label is so common "
            f"that chance alone would agree {percent(by_chance)} of the time. {name} "
            f"({decimal(kappa.value)}) counts only what is gained beyond that, so it turns on "
            "the few items with a rare label.",
            "note",
        )
    ]
