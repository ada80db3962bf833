"""The sections of a report on files.

Each key is a section's key in JSON and its property of `Analyses`. It names a module that computes
the finding (an `Analysis`) and one that puts it into words (a `Wording`). A finding with a
`listing` has items to read, which follow its blocks. An analysis with `check(study)` raises at
once for options that do not fit the items.
"""

from importlib import import_module
from typing import Any, Protocol, cast

from judge_calibrator.document.blocks import Block
from judge_calibrator.study.study import Study

_MODULES = {
    "mean_score": ("questions.rate.mean_score", "questions.rate.mean_score_wording"),
    "outcomes": ("questions.outcomes.breakdown", "questions.outcomes.wording"),
    "win_rate": ("questions.rate.win_rate", "questions.rate.win_rate_wording"),
    "classes": ("questions.agreement.classes", "questions.agreement.classes_wording"),
    "abstention": ("questions.agreement.abstention", "questions.agreement.abstention_wording"),
    "raters": ("questions.raters.raters", "questions.raters.raters_wording"),
    "slices": ("questions.slices.slices", "questions.slices.wording"),
    "systems": ("questions.systems.ranking", "questions.systems.wording"),
    "gaps": ("questions.systems.ranking", "questions.systems.gaps_wording"),
    "judges": ("questions.judges.judges", "questions.judges.judges_wording"),
    "judge_pairs": ("questions.judges.judge_pairs", "questions.judges.judge_pairs_wording"),
    "judge_costs": ("questions.judges.judge_costs", "questions.judges.judge_costs_wording"),
    "as_a_rater": ("questions.raters.as_a_rater", "questions.raters.as_a_rater_wording"),
    "out_of_sample": ("questions.judges.out_of_sample", "questions.judges.out_of_sample_wording"),
    "bias": ("questions.bias", "questions.bias.wording"),
    "threshold": ("questions.threshold", "questions.threshold.wording"),
    "disagreements": (
        "questions.agreement.disagreements",
        "questions.agreement.disagreements_wording",
    ),
    "readiness": ("release.readiness", "release.readiness_wording"),
}
SECTION_KEYS = tuple(_MODULES)
_NEED_A_CLEAN_HOLDOUT = ("classes", "abstention", "slices", "judge_pairs", "as_a_rater", "bias")


class Analysis(Protocol):
    def applies(self, study: Study) -> bool: ...

    def analyse(self, study: Study, *findings: Any) -> Any: ...


class Wording(Protocol):
    TITLE: str
    TOPIC: str
    """The tab of the page that it stands under."""
    HINT: str
    """Which columns would unlock it, if any."""

    def describe(self, finding: Any, study: Study) -> list[Block]: ...


def analysis(key: str) -> Analysis:
    return cast(Analysis, import_module(f"judge_calibrator.{_MODULES[key][0]}"))


def wording(key: str) -> Wording:
    return cast(Wording, import_module(f"judge_calibrator.{_MODULES[key][1]}"))


def applies(study: Study, key: str) -> bool:
    if study.items.question:
        return False
    return analysis(key).applies(study) and not (study.audit.leak and key in _NEED_A_CLEAN_HOLDOUT)


def check_options(study: Study) -> None:
    for key in SECTION_KEYS:
        if check := getattr(analysis(key), "check", None):
            check(study)
