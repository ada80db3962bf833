"""The sections of a report on files.

Each key is a section's key in JSON and its property of `Analyses`. Its analysis is a module with
`applies(study)` and `analyse(study)`, and `describe_KEY(finding, study)` puts the finding into
words. A finding with a `listing` has items to read, which follow its blocks. An analysis with
`check(study)` raises at once for options that do not fit the items.
"""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from judge_calibrator.document.blocks import Section
from judge_calibrator.study.study import Study


class Entry(NamedTuple):
    """Modules are named, so that nothing is imported before it is needed."""

    analysis: str
    title: str
    topic: str
    """The tab of the page that it stands under."""
    hint: str = ""
    """Which columns would unlock it, if any."""
    wording: str = "wording"
    """A module in the folder of the analysis."""


CONTENTS = {
    "mean_score": Entry("questions.outcomes.mean_score", "The mean score", "Answer"),
    "outcomes": Entry("questions.outcomes.breakdown", "By system and slice", "Answer"),
    "win_rate": Entry("questions.outcomes.win_rate", "The win rate", "Answer"),
    "classes": Entry("questions.agreement.classes", "Class by class", "Errors"),
    "abstention": Entry(
        "questions.agreement.abstention", "When the judge gives no verdict", "Errors"
    ),
    "raters": Entry(
        "questions.raters.raters",
        "The humans",
        "Humans",
        "Two or more raters: how far the humans agree, and what to adjudicate.",
    ),
    "slices": Entry(
        "questions.slices.slices",
        "Slices",
        "Slices",
        "A slice, such as a topic or a language: where the judge is weakest.",
    ),
    "systems": Entry(
        "questions.systems.ranking",
        "Which system is better?",
        "Systems",
        "The system that produced each item: which system is better.",
    ),
    "gaps": Entry("questions.systems.ranking", "The gaps", "Systems"),
    "judges": Entry(
        "questions.judges.judges",
        "Which judge should I use?",
        "Judges",
        "A second judge: which is better, and which is the cheapest that will do.",
    ),
    "judge_pairs": Entry("questions.judges.judge_pairs", "Judge against judge", "Judges"),
    "judge_costs": Entry(
        "questions.judges.judge_costs", "The cheapest judge that will do", "Judges"
    ),
    "as_a_rater": Entry(
        "questions.raters.as_a_rater",
        "As good as a person?",
        "Judges",
        "Two or more raters and a judge: whether the judge is as good as one of them.",
    ),
    "out_of_sample": Entry(
        "questions.judges.out_of_sample", "Does the correction work here?", "Judges"
    ),
    "bias": Entry(
        "questions.bias.bias",
        "Is it biased?",
        "Bias",
        "Lengths, swapped verdicts or matched probes: whether the judge is biased.",
    ),
    "threshold": Entry(
        "questions.threshold.threshold",
        "Where should the threshold be?",
        "Threshold",
        "A judge that gives scores: the score from which an item should pass.",
    ),
    "disagreements": Entry("questions.agreement.disagreements", "Disagreements", "Disagreements"),
    "readiness": Entry(
        "release.readiness", "Versions and readiness", "Release", wording="readiness_wording"
    ),
}
_NEED_A_CLEAN_HOLDOUT = (
    *("classes", "abstention", "slices", "bias"),
    *("judges", "judge_pairs", "judge_costs", "as_a_rater"),
)


def analysis(key: str) -> ModuleType:
    return import_module(f"judge_calibrator.{CONTENTS[key].analysis}")


def wording(key: str) -> ModuleType:
    folder = CONTENTS[key].analysis.rpartition(".")[0]
    return import_module(f"judge_calibrator.{folder}.{CONTENTS[key].wording}")


def section(key: str, finding: object, study: Study) -> Section:
    describe = getattr(wording(key), f"describe_{key}")
    return Section(CONTENTS[key].title, describe(finding, study), key)


def applies(study: Study, key: str) -> bool:
    if study.items.question:
        return False
    return analysis(key).applies(study) and not (study.audit.leak and key in _NEED_A_CLEAN_HOLDOUT)


def check_options(study: Study) -> None:
    for key in CONTENTS:
        if check := getattr(analysis(key), "check", None):
            check(study)
