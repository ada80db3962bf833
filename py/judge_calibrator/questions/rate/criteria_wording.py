"""Several criteria side by side. They are never blended into one figure."""

from collections.abc import Mapping

from judge_calibrator.document.blocks import Section, Table
from judge_calibrator.document.numbers import COEFFICIENT, PERCENT, out_of
from judge_calibrator.figures import Estimate
from judge_calibrator.questions.rate.calibration import Calibration
from judge_calibrator.study.study import Study


def describe(criteria: Mapping[str, Calibration]) -> Section:
    head = ("Criterion", "Labels", "Judge reports", "True pass rate", "Kappa", "Raters differ")
    rows = [
        (
            name,
            f"{found.study.items.labels_given:,}",
            PERCENT.write(found.judge_rate.value)
            if isinstance(found.judge_rate, Estimate)
            else "–",
            PERCENT.in_full(found.pass_rate),
            COEFFICIENT.in_full(found.agreement.kappa),
            _disputes(found.study),
        )
        for name, found in criteria.items()
    ]
    return Section(
        "The criteria", [Table("Each on its own, with intervals", head, rows)], "criteria"
    )


def _disputes(study: Study) -> str:
    from judge_calibrator.questions.raters import raters

    if not raters.applies(study):
        return "–"
    return out_of(*map(study.items.tally, raters.disputes(study)))
