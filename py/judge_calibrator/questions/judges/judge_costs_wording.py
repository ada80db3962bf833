"""The cheapest judge that will do, and a table of what each costs."""

from judge_calibrator.document.blocks import Block, Sentence, Strong, Table
from judge_calibrator.document.numbers import decimal, out_of, percent
from judge_calibrator.figures import Figure, Refusal
from judge_calibrator.questions.judges.judge_costs import JudgeCosts
from judge_calibrator.spellings import joined
from judge_calibrator.study.study import Study

TITLE = "The cheapest judge that will do"
TOPIC = "Judges"
HINT = ""


def describe(finding: JudgeCosts, study: Study) -> list[Block]:
    options = study.settings.options
    columns = {
        "Your bar": [one.bar or "" for one in finding.judges.values()],
        "Per 1,000 verdicts": [_money(one.per_thousand) for one in finding.judges.values()],
        "Per month": [_money(one.per_month) for one in finding.judges.values()],
    }
    shown = {head: [x or "not given" for x in xs] for head, xs in columns.items() if any(xs)}
    names = [Strong(name) if name == finding.cheapest else name for name in finding.judges]
    rows = list(zip(names, *shown.values(), strict=True))
    blocks: list[Block] = [Sentence(_verdict(finding, study))]
    if shown:
        blocks.append(Table("Costs are in the currency of your prices", ("Judge", *shown), rows))
    kappa, recall = options.get("least_kappa"), options.get("least_recall")
    bars = [] if kappa is None else [f"kappa of {kappa:g}"]
    bars += [] if recall is None else [f"{percent(recall)} of bad caught and of good passed"]
    if bars:
        said = f"Your bar is {', and '.join(bars)}. The whole interval must reach it."
        blocks.append(Sentence(said, "note"))
    return blocks


def _verdict(finding: JudgeCosts, study: Study) -> str:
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
