"""How far the raters agree, and whether each judge can stand in for one, in words and charts."""

from judge_calibrator.document.blocks import (
    Block,
    IntervalChart,
    Row,
    Sentence,
    differences,
)
from judge_calibrator.document.numbers import COEFFICIENT, POINTS, counted, out_of, percent, points
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.questions.agreement import pass_fail_wording
from judge_calibrator.questions.agreement.pass_fail_wording import lopsided_note
from judge_calibrator.questions.raters.as_a_rater import BETTER, UNDECIDED, WORSE, AsRater, AsRaters
from judge_calibrator.questions.raters.raters import MOST_PAIRED, Pair, Raters
from judge_calibrator.spellings import joined
from judge_calibrator.study.study import Study


def describe_raters(finding: Raters, study: Study) -> list[Block]:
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
    if study.has_holdout:
        held = "" if study.is_holdout_open else ", and the holdout's only until they are settled"
        said = f"These figures are the holdout's. The list has the development disputes too{held}."
        notes.append(Sentence(said, "note"))
    return [Sentence(_summary(finding, "holdout " * study.has_holdout)), chart, *notes]


def _summary(finding: Raters, side: str) -> str:
    if not finding.items:
        return f"No {side}item was labelled by two people yet."
    shared = out_of(finding.disputed, finding.items)
    said = f"Raters differ on {shared} {side}items that they share."
    if finding.unsettled:
        return (
            f"{said} {'In all, ' * bool(side)}"
            f"{counted(finding.unsettled, 'item has', 'items have')} no final label. "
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


def describe_as_a_rater(finding: AsRaters, study: Study) -> list[Block]:
    rows = [
        Row(name, one.difference, _basis(one), unit=POINTS, flag=_flag(one))
        for name, one in finding.items()
    ]
    title = "Agreement with a rater: the judge's, less another rater's"
    method = (
        "Each rater is left out in turn, and the judge takes their place against the rest. "
        "Raters who saw few of the shared items, such as a tie-breaker, do not count."
    )
    return [
        Sentence(_verdict(finding)),
        # With several judges, their comparison has just said this.
        *pass_fail_wording.scope_notice(study.audit.scope) * (len(finding) == 1),
        differences(title, rows, study.confidence, POINTS),
        Sentence(method + " Verdicts allow for the number of judges." * (len(finding) > 1), "note"),
    ]


def _verdict(finding: AsRaters) -> str:
    def having(verdict: str) -> list[str]:
        return [name for name, one in finding.items() if one.verdict == verdict]

    said = []
    if better := having(BETTER):
        said.append(
            f"Raters agree more with {joined(better)} than with each other. Check kappa too: "
            "where raters differ a lot, always giving the commonest answer does as much."
        )
    lows = {
        name: found.low
        for name in having(UNDECIDED)
        if isinstance(found := finding[name].difference, Estimate) and found.low is not None
    }
    if lows:
        said.append(f"Cannot tell yet for {joined(list(lows))}.")
        if (lowest := min(lows.values())) < 0:
            said.append(f"A shortfall of up to {points(lowest)} against a rater is possible.")
    if worse := having(WORSE):
        said.append(
            f"Raters agree less with {joined(worse)} than with each other, so there is room "
            "to improve: start from the disagreements."
        )
    return " ".join(said) or "This needs items that two people and a judge all rated."


def _flag(one: AsRater) -> str:
    return "" if one.verdict == UNDECIDED else one.verdict


def _basis(one: AsRater) -> str:
    if isinstance(one.judge, Refusal) or isinstance(one.raters, Refusal):
        return ""
    rates = f"{percent(one.judge.value)} against {percent(one.raters.value)}"
    return f"{rates}, on {counted(one.items, 'item')}"
