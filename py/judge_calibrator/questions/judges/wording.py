"""Judges in words: which to use, their paired tests and their costs."""

from collections.abc import Callable, Sequence

from judge_calibrator.document.blocks import (
    Block,
    IntervalChart,
    Row,
    Section,
    Sentence,
    Strong,
    Table,
)
from judge_calibrator.document.numbers import (
    COEFFICIENT,
    PERCENT,
    Unit,
    counted,
    decimal,
    out_of,
    percent,
)
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.options import group
from judge_calibrator.questions.agreement import pass_fail_wording
from judge_calibrator.questions.judges import lineup
from judge_calibrator.questions.judges.judge_costs import JudgeCosts
from judge_calibrator.questions.judges.judge_pairs import JudgePairs
from judge_calibrator.questions.judges.judges import Judge, Judges
from judge_calibrator.spellings import joined
from judge_calibrator.study.study import Study


def _basis(judge: Judge) -> str:
    unscored = f", {judge.unscored:,} more unscored"
    return counted(judge.items, "label") + unscored * (judge.unscored > 0)


# Each chart's title and unit, and what its figure rests on.
_CHARTS: dict[str, tuple[str, Unit, Callable[[Judge], str]]] = {
    "kappa": ("Agreement beyond chance (kappa)", COEFFICIENT, _basis),
    "weighted_kappa": ("With credit for near misses (weighted kappa)", COEFFICIENT, _basis),
    "specificity": (
        "Bad responses caught (specificity)",
        PERCENT,
        lambda judge: out_of(judge.counts.tn, judge.counts.bad),
    ),
    "sensitivity": (
        "Good responses passed (sensitivity)",
        PERCENT,
        lambda judge: out_of(judge.counts.tp, judge.counts.good),
    ),
}


def describe_judges(finding: Judges, study: Study) -> list[Block]:
    best = [name for name in study.items.judges if not finding[name].losses]
    beaten = len(best) < len(study.items.judges)

    def chart(title: str, unit: Unit, cells: Sequence[tuple[Figure | None, str]]) -> list[Block]:
        rows = [
            Row(name, found, basis, "", unit, "main" if beaten and name in best else "plain")
            for name, (found, basis) in zip(finding, cells, strict=True)
            if found
        ]
        shown = any(isinstance(row.figure, Estimate) for row in rows)
        return [IntervalChart(title, rows, study.confidence, unit)] if shown else []

    blocks: list[Block] = [
        Sentence(_best(finding, study, best), "lead"),
        *_cautions(finding, study, best),
    ]
    for key, (title, unit, basis) in _CHARTS.items():
        blocks += chart(
            title, unit, [(getattr(one.agreement, key), basis(one)) for one in finding.values()]
        )
    blocks.append(Sentence(_closing(study), "note"))
    if rates := chart("True pass rate", PERCENT, [(j.pass_rate, "") for j in finding.values()]):
        why = "Each uses one judge alone for the same rate. A better judge pins it down closer."
        title = "The true pass rate, corrected through each judge"
        blocks.append(Section(title, [Sentence(why), *rates], folded=True))
    return blocks


def _cautions(finding: Judges, study: Study, best: Sequence[str]) -> list[Block]:
    blocks = pass_fail_wording.scope_notice(study.audit.scope)
    for name in study.items.judges:
        if (why := finding[name].refusal) and not study.audit.refusal:
            said = f"Going by {name}: {why.reason} Check how the labels were chosen."
            blocks.append(Sentence(said, "notice"))
    caught = {
        name: found
        for name in study.items.judges
        if isinstance(found := finding[name].agreement.specificity, Estimate)
    }
    if leaders := [caught[name].high or 0 for name in best if name in caught]:
        strictest = max(caught, key=lambda name: caught[name].value)
        if (caught[strictest].low or 0) > max(leaders):
            said = f"But {strictest} catches more bad responses, which may matter more to you."
            blocks.insert(0, Sentence(said))
    return blocks


def _best(finding: Judges, study: Study, best: Sequence[str]) -> str:
    others = [name for name in study.items.judges if name not in best]
    if not (best and others):
        return "Cannot tell yet which judge is right most often. More labels would tell more."
    if len(best) > 1:
        return (
            f"Choose between {joined(best)}: these labels cannot tell them apart. "
            f"{'Each of the rest' if others[1:] else 'The other judge'} is clearly wrong more "
            "often than a rival."
        )
    if finding[best[0]].wins < len(others):
        return f"The one judge that no other clearly beats is {best[0]}."
    rivals = "every other judge" if others[1:] else others[0]
    return f"The best judge is {best[0]}: it agrees with the humans more often than {rivals}."


def _closing(study: Study) -> str:
    said = (
        f"The row “{lineup.panel_name(study)}” puts all the judges to a vote. A tied vote is "
        "unscored, and leaving out such hard items flatters any judge."
    )
    if study.settings.options.keys() & group("judges"):
        return said
    return (
        f"{said} Give tokens, prices and a least kappa or recall to find the cheapest that will do."
    )


def describe_judge_pairs(finding: JudgePairs, study: Study) -> list[Block]:
    rows = [
        (
            f"{pair.a} against {pair.b}",
            pair.better or "cannot tell yet",
            f"{pair.only_a_right:,} to {pair.only_b_right:,}, of {pair.items:,}",
            _p_value(pair.p_value),
            _p_value(pair.adjusted_p_value),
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


def _p_value(p_value: float) -> str:
    return f"{p_value:.3g}" if p_value > 1e-300 else "under 1e-300"


def describe_judge_costs(finding: JudgeCosts, study: Study) -> list[Block]:
    options = study.settings.options
    columns = {
        "Your bar": [one.bar or "" for one in finding.judges.values()],
        "Per 1,000 verdicts": [_money(one.per_thousand) for one in finding.judges.values()],
        "Per month": [_money(one.per_month) for one in finding.judges.values()],
    }
    shown = {head: [x or "not given" for x in xs] for head, xs in columns.items() if any(xs)}
    names = [Strong(name) if name == finding.cheapest else name for name in finding.judges]
    rows = list(zip(names, *shown.values(), strict=True))
    blocks: list[Block] = [Sentence(_cheapest(finding, study))]
    if shown:
        blocks.append(Table("Costs are in the currency of your prices", ("Judge", *shown), rows))
    kappa, recall = options.get("least_kappa"), options.get("least_recall")
    bars = [] if kappa is None else [f"kappa of {kappa:g}"]
    bars += [] if recall is None else [f"{percent(recall)} of bad caught and of good passed"]
    if bars:
        said = f"Your bar is {', and '.join(bars)}. The whole interval must reach it."
        blocks.append(Sentence(said, "note"))
    return blocks


def _cheapest(finding: JudgeCosts, study: Study) -> str:
    if isinstance(finding.cheapest, Refusal):
        return finding.cheapest.reason
    chosen = finding.judges[finding.cheapest]
    where = " on this set" * (not study.audit.scope.is_the_run)
    said = (
        f"The cheapest that clears your bar{where} is {finding.cheapest}, at "
        f"{_money(chosen.per_thousand)} per 1,000 verdicts."
    )
    if (judge := finding.measured) and judge.unscored:
        unscored = out_of(judge.unscored, judge.unscored + judge.items)
        said += f" It gives no verdict on {unscored} labelled items."
    if finding.cheaper:
        said += f" With more labels, {joined(finding.cheaper)} might clear it for less."
    return said


def _money(amount: Figure) -> str:
    if isinstance(amount, Refusal):
        return ""
    return f"{amount.value:.2g}" if 0 < amount.value < 0.1 else decimal(amount.value, 2)
