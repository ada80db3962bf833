"""Whether this calibration is ready to be relied on, going by the evidence at hand."""

from judge_calibrator.figures import Estimate
from judge_calibrator.questions.sections import finding
from judge_calibrator.release import reasons
from judge_calibrator.release.record import Check
from judge_calibrator.study.study import Study


def applies(study: Study) -> bool:
    return bool(study.items.judges)


def analyse(study: Study) -> list[Check]:
    options, splits = study.settings.options, study.splits
    raters, bias = finding(study, "raters"), finding(study, "bias")
    return reasons.readiness(
        options,
        double_labelled=raters.items if raters else 0,
        least_alpha=raters.alpha.low if raters and isinstance(raters.alpha, Estimate) else None,
        is_split=bool(splits and splits.development.any() and study.labels),
        leak=study.leak,
        slices=list(study.items.slices) if finding(study, "slices") else [],
        bias_checks=[name for name, check in vars(bias).items() if check] if bias else [],
        has_threshold=study.judge.score is not None,
    )
