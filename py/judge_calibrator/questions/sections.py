"""The sections of a report on files.

Each key is a section's key in JSON and its property of `Analyses`. Its analysis is a module with
`applies(study)` and `analyse(study)`, and `describe_KEY(finding, study)` puts the finding into
words. A finding with a `listing` has items to read, which follow its blocks. An analysis with
`check(study)` raises at once for options that do not fit the items. Where a section is seldom
there, its entry has the `applies`, so that other reports need not import it.
"""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from judge_calibrator.document.blocks import Section
from judge_calibrator.options import group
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
    applies: Callable[[Study], object] | None = None
    """In place of the analysis's own."""
    checks: tuple[str, ...] = ()
    """The options that its `check` is for."""


def _has_two_judges(study: Study) -> bool:
    return len(study.items.judges) > 1 and study.items.labels > 0


def _has_labelled_scores(study: Study) -> bool:
    has_labels = study.items.labels or (study.splits and study.splits.tuning_labels.any())
    return bool(has_labels and study.items.passing and study.items.judge.score is not None)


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
        applies=lambda study: study.items.slices and study.items.labels,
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
        applies=_has_two_judges,
    ),
    "judge_pairs": Entry(
        "questions.judges.judge_pairs", "Judge against judge", "Judges", applies=_has_two_judges
    ),
    "judge_costs": Entry(
        "questions.judges.judge_costs",
        "The cheapest judge that will do",
        "Judges",
        applies=lambda study: (
            study.items.judges and study.settings.options.keys() & group("judges")
        ),
        checks=("tokens", "prices"),
    ),
    "as_a_rater": Entry(
        "questions.raters.as_a_rater",
        "As good as a person?",
        "Judges",
        "Two or more raters and a judge: whether the judge is as good as one of them.",
        applies=lambda study: len(study.items.raters) > 1 and study.items.judges,
    ),
    "out_of_sample": Entry(
        "questions.judges.out_of_sample",
        "Does the correction work here?",
        "Judges",
        wording="out_of_sample_wording",
    ),
    "bias": Entry(
        "questions.bias.bias",
        "Is it biased?",
        "Bias",
        "Lengths, swapped verdicts or matched probes: whether the judge is biased.",
        checks=("judge_family",),
    ),
    "threshold": Entry(
        "questions.threshold.threshold",
        "Where should the threshold be?",
        "Threshold",
        "A judge that gives scores: the score from which an item should pass.",
        applies=_has_labelled_scores,
        checks=("max_false_acceptance",),
    ),
    "development": Entry(
        "questions.development.development",
        "Development and holdout",
        "Disagreements",
        applies=lambda study: study.has_holdout and study.items.judges,
    ),
    "disagreements": Entry("questions.agreement.disagreements", "Disagreements", "Disagreements"),
    "revision": Entry(
        "questions.revision.revision",
        "Did the revision help?",
        "Revision",
        "The verdicts of the judge's previous version, in a column or a second file: what a "
        "revision fixed and broke.",
        applies=lambda study: (
            study.items.before and (study.items.labels or study.to_read.items.labels)
        ),
    ),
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
    is_there = bool((CONTENTS[key].applies or analysis(key).applies)(study))
    return is_there and not (study.audit.leak and key in _NEED_A_CLEAN_HOLDOUT)


def check_options(study: Study) -> None:
    for key, entry in CONTENTS.items():
        if study.settings.options.keys() & entry.checks:
            analysis(key).check(study)
