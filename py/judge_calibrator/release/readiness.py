"""Whether this calibration is ready to be relied on, going by the evidence at hand."""

from judge_calibrator.figures import Estimate
from judge_calibrator.questions.analyses import Analyses
from judge_calibrator.release.readiness_reasons import Check, checks
from judge_calibrator.study.study import Study


def applies(study: Study) -> bool:
    return bool(study.items.judges)


def analyse(found: Analyses) -> list[Check]:
    study = found.study
    options, splits = study.settings.options, study.splits
    raters, bias = found.raters, found.bias
    return checks(
        options,
        double_labelled=raters.items if raters else 0,
        least_alpha=raters.alpha.low if raters and isinstance(raters.alpha, Estimate) else None,
        is_split=bool(splits and splits.development.any() and study.items.labels),
        is_opened=study.is_holdout_open,
        leak=study.audit.leak,
        slices=list(study.items.slices) if found.slices else [],
        bias_checks=[name for name, check in vars(bias).items() if check] if bias else [],
        has_threshold=study.items.judge.score is not None,
    )
