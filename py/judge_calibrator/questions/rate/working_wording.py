"""The arithmetic, with the user's own numbers in it."""

from judge_calibrator.document.blocks import Block, Formula, Section, Sentence, Table
from judge_calibrator.document.numbers import PERCENT, POINTS, decimal, percent
from judge_calibrator.figures import Estimate, Figure
from judge_calibrator.questions.rate.calibration import Calibration
from judge_calibrator.questions.rate.strata import post_strata
from judge_calibrator.stats import corrections
from judge_calibrator.stats.binomial import z_value
from judge_calibrator.stats.mean import mean
from judge_calibrator.study.counts import Counts

_MOST_ROWS = 60


def describe_counts(result: Calibration) -> Section:
    counts = result.counts
    blocks: list[Block] = []
    if isinstance(result.pass_rate, Estimate):
        steps = _by_label if result.study.draw.method.is_case_control else _by_verdict
        blocks += steps(counts, result.pass_rate, z_value(result.confidence))
    if _was_worked(result.plain_ppi):
        blocks += _plain_ppi(counts)
    if _was_worked(result.rogan_gladen):
        blocks += _rogan_gladen(counts)
    if isinstance(result.agreement.kappa, Estimate):
        blocks += _kappa(result, result.agreement.kappa)
    blocks = blocks or [Sentence("These counts support no corrected figure to work through.")]
    return _section(blocks)


def _section(blocks: list[Block]) -> Section:
    return Section("The arithmetic, with your numbers", blocks, "working", folded=True)


def _was_worked(figure: Figure) -> bool:
    return isinstance(figure, Estimate) or figure.refused in ("below_zero", "above_one")


def _by_verdict(counts: Counts, rate: Estimate, z: float) -> list[Block]:
    total = counts.labels + counts.run_size
    lines, terms = [], []
    for name, good, labelled, in_run in (
        ("passed", counts.tp, counts.labelled_passes, counts.run_passes),
        ("failed", counts.fn, counts.labelled_fails, counts.run_fails),
    ):
        if not labelled + in_run:
            continue
        weight = (labelled + in_run) / total
        lines.append(
            f"share that the judge {name}: ({labelled:,} + {in_run:,}) ÷ {total:,} = "
            f"{decimal(weight, 4)}"
        )
        borrowed = "" if labelled else " (no labels here, so the overall rate)"
        part, whole = (good, labelled) if labelled else (counts.good, counts.labels)
        lines.append(
            f"  good among them: {part:,} ÷ {whole:,} = {decimal(part / whole, 4)}{borrowed}"
        )
        terms.append(f"{decimal(weight, 4)} × {decimal(part / whole, 4)}")
    lines.append(f"true pass rate = {' + '.join(terms)} = {percent(rate.value)}")
    return [
        Sentence(
            "The answer sorts all items by the judge's verdict, and lets the labels say how many "
            "in each pile are really good. It assumes nothing about how the judge errs."
        ),
        Formula(lines),
        Sentence(
            f"The interval, {PERCENT.bounds(rate)}, holds every rate that lies within "
            f"{decimal(z, 2)} standard errors of this one, each judged by the error it would have "
            "if it were true (a score interval). So it stays honest when the judge makes few "
            "mistakes."
        ),
    ]


def _by_label(counts: Counts, rate: Estimate, z: float) -> list[Block]:
    total = counts.labels + counts.run_size
    corrected = (rate.value * total - counts.good) / counts.run_size
    return [
        Sentence(
            "The answer adds the labelled good responses to Rogan–Gladen's estimate for the run. "
            f"Its interval holds every rate within {decimal(z, 2)} standard errors of explaining "
            "the judge's rate (Fieller's method)."
        ),
        Formula(
            [
                f"true pass rate = ({counts.good:,} + {counts.run_size:,} × "
                f"{decimal(corrected, 4)}) ÷ {total:,} = {percent(rate.value)}"
            ]
        ),
    ]


def _plain_ppi(counts: Counts) -> list[Block]:
    value = float(corrections.plain_ppi(*counts.cells, *counts.run).value)
    line = (
        f"{counts.run_passes:,} ÷ {counts.run_size:,} − ({counts.fp:,} − {counts.fn:,}) ÷ "
        f"{counts.labels:,} = {percent(value)}"
    )
    return [
        Sentence("Plain PPI takes the judge's rate and subtracts its net share of false passes."),
        Formula([line]),
    ]


def _rogan_gladen(counts: Counts) -> list[Block]:
    passed, caught = decimal(counts.tp / counts.good, 4), decimal(counts.tn / counts.bad, 4)
    j = decimal(counts.tp / counts.good + counts.tn / counts.bad - 1, 4)
    judged = decimal(counts.run_passes / counts.run_size, 4)
    value = float(corrections.rogan_gladen(*counts.cells, *counts.run).value)
    return [
        Sentence("Rogan–Gladen asks which true rate would give the judge's, at its error rates."),
        Formula(
            [
                f"good passed = {counts.tp:,} ÷ {counts.good:,} = {passed}",
                f"bad caught  = {counts.tn:,} ÷ {counts.bad:,} = {caught}",
                f"J = {passed} + {caught} − 1 = {j}",
                f"({judged} + {caught} − 1) ÷ {j} = {percent(value)}",
            ]
        ),
    ]


def _kappa(result: Calibration, kappa: Estimate) -> list[Block]:
    tp, fp, fn, tn = result.agreement.shares
    judge, human = tp + fp, tp + fn
    seen, chance = decimal(tp + tn, 4), decimal(judge * human + (1 - judge) * (1 - human), 4)
    return [
        Sentence("Kappa compares agreement with what the two pass rates would give by chance."),
        Formula(
            [
                f"by chance = {decimal(judge, 4)} × {decimal(human, 4)} + "
                f"{decimal(1 - judge, 4)} × {decimal(1 - human, 4)} = {chance}",
                f"kappa = ({seen} − {chance}) ÷ (1 − {chance}) = {decimal(kappa.value)}",
            ]
        ),
    ]


def describe_strata(result: Calibration) -> Section:
    """For a pass rate that rests on more than six counts."""
    study = result.study
    shown, count = post_strata(study, _MOST_ROWS)
    sizes = _size_classes(study.post_strata.by_size.size_limits)
    rows = [
        (
            (f"{one.group}: " if one.group is not None else "")
            + ("judge failed", "judge passed", "unscored")[one.passed]
            + sizes[one.size_class],
            f"{one.items:,.0f}",
            percent(one.weight),
            f"{one.labels:,.0f}",
            f"{one.good:,g}",
        )
        for one in shown
    ]
    title = "The piles" + f" (the first {_MOST_ROWS} of {count:,})" * (count > len(rows))
    explanation = Sentence(
        "The answer sorts all items into piles, lets the labels say what share of each pile is "
        "really good, and adds those shares up by the piles' weights. Piles of one verdict that "
        "expect under five labels, and weigh little, are taken together. An unsure label counts "
        "half, and a disputed one as the share of raters who passed it."
    )
    table = Table(title, ("Pile", "Items", "Weight", "Labels", "Good"), rows)
    return _section([explanation, table, *_predicted(result)])


def _predicted(result: Calibration) -> list[Block]:
    study, rate = result.study, result.pass_rate
    plain = study.passes.predicted is not None and mean(study.post_strata, study.annotations.passes)
    if not (plain and isinstance(rate, Estimate)):
        return []
    shift = POINTS.write(rate.value - plain.value)
    return [
        Sentence(
            "Each item's label is also predicted, by a model that has seen neither its label nor "
            "that of any item drawn with it. Where a pile as a whole is predicted to be better "
            "than its labelled items, its share moves up by as much, and where worse, down. The "
            "interval rests on what the predictions get wrong."
        ),
        Formula([f"the piles' {percent(plain.value)}, moved by {shift} = {percent(rate.value)}"]),
    ]


def _size_classes(limits: tuple[int, ...]) -> list[str]:
    if not limits:
        return [""]
    return [*(f", clusters of up to {n:,}" for n in limits), f", clusters of over {limits[-1]:,}"]
