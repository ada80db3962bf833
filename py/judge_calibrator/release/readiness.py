"""Whether this calibration is ready to be relied on, going by the evidence at hand."""

import datetime

from judge_calibrator.errors import InputError
from judge_calibrator.figures import Estimate
from judge_calibrator.questions.sections import finding
from judge_calibrator.release import reasons
from judge_calibrator.release.record import VERSIONS, Check
from judge_calibrator.study.keyword import Option
from judge_calibrator.study.study import Study

_LONGEST_NAME = 200


def _name(given: object, field: str) -> str:
    if len(name := str(given).strip()) > _LONGEST_NAME:
        raise InputError(f"Give a name of at most {_LONGEST_NAME} characters.", field)
    return name


def parse_date(given: object, field: str) -> datetime.date:
    try:
        date = datetime.datetime.fromisoformat(str(given).strip()).date()
    except ValueError:
        raise InputError("Write the date as year-month-day, such as 2027-01-31.", field) from None
    if date > datetime.date.today():
        wanted = "Give the day on which the labels were made, which max_age_days goes by."
        raise InputError(f"{date} is in the future. {wanted}", field)
    return date


OPTIONS = {
    **{
        name: Option(f"Version of the {what}", f"which {what}, for the record", "NAME", parse=_name)
        for name, what in VERSIONS.items()
    },
    "owner": Option("Owner", "who answers for this judge", "NAME", parse=_name),
    "date": Option(
        "Date",
        "when the labels were made",
        "YYYY-MM-DD",
        example="year-month-day",
        parse=parse_date,
    ),
}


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
