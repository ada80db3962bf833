"""How far the raters agree, in words and a chart."""

from judge_calibrator.document.blocks import Block, IntervalChart, Row, Sentence
from judge_calibrator.document.numbers import COEFFICIENT, counted, out_of, percent
from judge_calibrator.figures import Estimate, Figure
from judge_calibrator.questions.agreement.pass_fail_wording import lopsided_note
from judge_calibrator.questions.raters.raters import MOST_PAIRED, Pair, Raters
from judge_calibrator.study.study import Study

TITLE = "The humans"
TOPIC = "Humans"
HINT = "Two or more raters: how far the humans agree, and what to adjudicate."


def describe(finding: Raters, study: Study) -> list[Block]:
    def row(label: str, found: Figure, detail: str, key: str = "") -> Row:
        return Row(label, found, detail, key, COEFFICIENT)

    kind = "ordinal " if study.items.classes.points else ""
    fleiss = finding.fleiss
    basis = f"{fleiss.ratings_each} ratings of {counted(fleiss.items, 'item')} · " if fleiss else ""
    rows = [
        row(
            "All raters",
            finding.alpha,
            f"{counted(finding.items, 'item')} · Krippendorff's {kind}alpha",
            "rater_alpha",
        ),
        row(
            "All raters, exact matches",
            finding.fleiss_kappa,
            f"{basis}Fleiss' kappa",
            "fleiss_kappa",
        ),
        *(row(f"{pair.a} and {pair.b}", pair.kappa, _pair_basis(pair)) for pair in finding.pairs),
    ]
    if study.items.judges:
        label = "The judge and the humans"
        rows.append(Row(label, finding.judge_kappa, "Cohen's kappa", "", COEFFICIENT, "main"))
    chart = IntervalChart("Agreement beyond chance", rows, study.confidence, COEFFICIENT, (0, 1))
    notes = lopsided_note(finding.unanimous, finding.alpha, "The coefficient")
    if len(study.items.raters) > MOST_PAIRED:
        notes.append(Sentence(f"Pairs are of the {MOST_PAIRED} busiest raters.", "note"))
    if any(0 < 2 * pair.items < finding.items for pair in finding.pairs):
        few = "Some pairs share few items. A rater who sees only disputes will score low."
        notes.append(Sentence(few, "note"))
    return [Sentence(_summary(finding)), chart, *notes]


def _summary(finding: Raters) -> str:
    if not finding.items:
        return "No item was labelled by two people yet."
    said = f"Raters differ on {out_of(finding.disputed, finding.items)} items that they share."
    if finding.unsettled:
        return (
            f"{said} {counted(finding.unsettled, 'item has', 'items have')} no final label. "
            "Settle them, and give the result as the human label. Until then, each is shared "
            "out among its raters' labels."
        )
    return (
        f"{said} Every item has a final label. Do not expect the judge to agree with your "
        "people much more than they agree with each other."
    )


def _pair_basis(pair: Pair) -> str:
    raw = f"{percent(pair.raw.value)} of " if isinstance(pair.raw, Estimate) else ""
    return f"same on {raw}{pair.items:,} · Cohen's kappa"
