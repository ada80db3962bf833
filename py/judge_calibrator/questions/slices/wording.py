"""Slices in words."""

from collections.abc import Mapping

from judge_calibrator.document.blocks import Block, Bullets, IntervalChart, Row, Section, Sentence
from judge_calibrator.document.numbers import COEFFICIENT, PERCENT, counted
from judge_calibrator.figures import Refusal
from judge_calibrator.questions.agreement import pass_fail_wording
from judge_calibrator.questions.agreement.judge_agreement import THIN_CLASS
from judge_calibrator.questions.slices.slices import Slice, Slices
from judge_calibrator.study.study import Study

_MOST_UNFOLDED = 8
_MEASURES = {
    "pass_rate": ("True pass rate", PERCENT),
    "false_acceptance": ("Bad responses let through", PERCENT),
    "kappa": ("Agreement beyond chance (kappa)", COEFFICIENT),
}
_FINDINGS = {
    ("false_acceptance", "higher"): "the judge lets more bad responses through",
    ("kappa", "lower"): "the judge agrees less with the humans",
    ("pass_rate", "lower"): "fewer responses really pass",
}


def describe_slices(columns: Slices, study: Study) -> list[Block]:
    flagged = [
        f"{column} “{name}”: {said} ({_MEASURES[key][1].write(getattr(found, key).value)})."
        for (key, direction), said in _FINDINGS.items()
        for column, slices in columns.items()
        for name, found in slices.items()
        if found.flags.get(key) == direction
    ]
    allowing = "allowing for the number of comparisons"
    verdict: list[Block] = [Sentence(f"No slice is clearly worse than the rest, {allowing}.")]
    if flagged:
        verdict = [
            Sentence(f"These are worse than the rest, even {allowing}:"),
            Bullets(flagged),
        ]
    sections = [_section(study, column, slices) for column, slices in columns.items()]
    thin = f"“Thin” marks a figure with under {THIN_CLASS} labels behind it."
    return [
        *pass_fail_wording.scope_notice(study.audit.scope),
        *verdict,
        Sentence(thin, "note"),
        *sections,
    ]


def _section(study: Study, column: str, slices: Mapping[str, Slice]) -> Section:
    blocks: list[Block] = []
    for key, (title, unit) in _MEASURES.items():
        rows = [
            Row(
                name,
                getattr(found, key),
                counted(found.bad, "bad response")
                if key == "false_acceptance"
                else f"{counted(found.labels, 'label')} in {counted(found.items, 'item')}",
                unit=unit,
                emphasis="main" if key in found.flags else "plain",
                flag=found.flags.get(key, "thin" * (found.basis(key) < THIN_CLASS)),
            )
            for name, found in slices.items()
        ]
        refusals = {row.figure for row in rows}
        if len(refusals) == 1 and isinstance(only := refusals.pop(), Refusal):
            blocks.append(Sentence(f"{title}: refused. {only.reason}", "note"))
        else:
            chart = IntervalChart(title, rows, study.confidence, unit)
            folded = key != "pass_rate" and len(rows) > _MOST_UNFOLDED
            blocks.append(Section(title, [chart], f"{column} {key}", True) if folded else chart)
    return Section(f"By {column}", blocks)
