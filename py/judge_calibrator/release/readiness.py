"""Whether this calibration is ready to be relied on, going by the evidence at hand."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from judge_calibrator.document.blocks import Block, Sentence, Table
from judge_calibrator.document.numbers import counted, decimal, out_of
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Estimate
from judge_calibrator.questions.sections import finding
from judge_calibrator.study.keyword import Option
from judge_calibrator.study.study import Study

TITLE = "Versions and readiness"
TOPIC = "Release"
HINT = ""
_GOOD_AGREEMENT = 0.6
_LONGEST_NAME = 200
VERSIONS = {
    "system_version": "system under test",
    "judge_version": "judge model",
    "prompt_version": "judge prompt",
    "rubric_version": "rubric",
    "parser_version": "parser",
    "threshold_version": "threshold",
    "dataset_version": "data set",
}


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


@dataclass(frozen=True)
class Check:
    check: str
    met: bool
    evidence: str


class Readiness(list[Check]):
    def describe(self, study: Study | None = None) -> list[Block]:
        rows = [(one.check, "yes" if one.met else "not yet", one.evidence) for one in self]
        met = out_of(sum(one.met for one in self), len(self))
        return [
            Sentence(f"{met} checks are met."),
            Table("Readiness", ("Check", "Met", "Evidence"), rows),
        ]


def applies(study: Study) -> bool:
    return bool(study.items.judges)


def analyse(study: Study) -> Readiness:
    return Readiness(
        Check(name, bool(evidence), evidence or remedy) for name, evidence, remedy in _checks(study)
    )


def _checks(study: Study) -> Iterator[tuple[str, str | None, str]]:
    """Each check, with the evidence that meets it if there is any, and otherwise what to do."""
    options, items = study.settings.options, study.items
    yield "A rubric with a version", options.get("rubric_version"), "Give the rubric's version."
    raters: Any = finding(study, "raters")
    shared = raters.items if raters else 0
    yield (
        "Independent raters",
        f"Two or more labelled {counted(shared, 'item')}." if shared else None,
        "Have a second person label some of the same items, unaided.",
    )
    alpha = raters.alpha if raters else None
    low = alpha.low if isinstance(alpha, Estimate) else None
    yield (
        "The raters agree",
        f"Alpha is at least {decimal(low)}."
        if low is not None and low >= _GOOD_AGREEMENT
        else None,
        f"Their agreement (alpha) is not shown to reach {_GOOD_AGREEMENT}. Sharpen the rubric."
        if low is not None
        else "It cannot be measured yet.",
    )
    splits = study.splits
    is_split = splits and splits.development.any() and study.labels and not study.leak
    yield (
        "Separate splits",
        "Development labels are kept apart from those reported on." if is_split else None,
        study.leak.reason
        if study.leak
        else "Tune on a development split, and name the split column.",
    )
    yield (
        "Slices",
        f"By {', '.join(items.slices)}." if finding(study, "slices") else None,
        "Slice by what matters, such as topic or language.",
    )
    bias = finding(study, "bias")
    done = [name.replace("_", "-") for name, check in vars(bias).items() if check] if bias else []
    yield (
        "Bias checks",
        f"Checked: {', '.join(done)}." if set(done) - {"leniency"} else None,
        "Check length, position, probes or self-preference.",
    )
    frozen = options.get("threshold_version")
    yield (
        "A frozen threshold",
        "The judge gives verdicts, so there is none to tune."
        if study.judge.score is None
        else frozen,
        "Choose it on the development split, then give its version.",
    )
    yield "An owner", options.get("owner"), "Name who answers for this judge."


describe = Readiness.describe
