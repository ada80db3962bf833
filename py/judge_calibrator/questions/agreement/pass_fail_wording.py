"""Agreement in words: how often the judge is right, and in which way it errs."""

from judge_calibrator.document.blocks import AreaChart, Block, IntervalChart, Row, Section, Sentence
from judge_calibrator.document.numbers import COEFFICIENT, counted, decimal, out_of, percent
from judge_calibrator.figures import Estimate, Figure
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.agreement.judge_agreement import THIN_CLASS, Agreement
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.sampling import Scope
from judge_calibrator.study.study import Study

SCOPES = {
    Scope.RUN: "",
    Scope.REWEIGHTED: "The labels were drawn within groups, so these rates are reweighted to the "
    "run. The counts beside them are as labelled.",
    Scope.RECALLS_ONLY: "The shares of good and of bad responses, and J, hold for the run. The "
    "rest, and the diagram, describe only this set, whose mix of good and bad you chose.",
    Scope.THIS_SET: "These figures describe the labelled set only. The judge may do better or "
    "worse on the run.",
}
NOT_BLIND = (
    "The labels come from reviews of the verdicts, so they were not blind. People who see a "
    "verdict tend to accept it, which flatters the judge and pulls the rate towards its own."
)


def describe(agreement: Agreement, study: Study) -> Section:
    counts, level = study.annotations.shared_counts, study.confidence
    blocks = scope_notice(study.audit.scope)
    if counts.labels:
        blocks += _error_blocks(agreement, counts, level)
    blocks += _chance_blocks(agreement, *judge_agreement.agreed(study), level, study.items.labels)
    blocks += [Sentence(note, "note") for note in _notes(agreement, study)]
    return Section("The judge as an instrument", blocks, "instrument")


def _notes(agreement: Agreement, study: Study) -> list[str]:
    items, notes = study.items, []
    if split := items.tally(judge_agreement.compared(study) & (items.human.level < 0)):
        notes.append(
            f"Raters differ on {counted(split, 'item')}. Each counts once, shared out among their "
            "labels, and the counts are rounded."
        )
    if items.classes.continuous and items.passing:
        notes.append("Raw agreement and kappa are of pass and fail. The rest use the scores.")
    elif not items.classes.continuous and agreement.between_points:
        notes.append(
            "Raw agreement and kappa take each score to the nearest point of the scale. The rest "
            "use the scores as given."
        )
    if items.reviewed:
        notes.append(NOT_BLIND)
    return notes


def scope_notice(scope: Scope) -> list[Block]:
    return [Sentence(SCOPES[scope], "notice")] if SCOPES[scope] else []


def _error_blocks(agreement: Agreement, counts: Counts, confidence: float) -> list[Block]:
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


def _chance_blocks(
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
