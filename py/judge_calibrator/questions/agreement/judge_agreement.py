"""The judge against the humans."""

from collections.abc import Sequence
from dataclasses import field, replace

import numpy as np

from judge_calibrator.data.model import pass_first
from judge_calibrator.figures import PROSE_ONLY, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.estimands import why_no_passing
from judge_calibrator.questions.rate import comparison
from judge_calibrator.stats import agreement as stats
from judge_calibrator.stats.arrays import Flags, Floats
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.score_agreement import ScoreAgreement
from judge_calibrator.study import annotations, sampling
from judge_calibrator.study.sampling import NO_VERDICTS
from judge_calibrator.study.study import Study

THIN_CLASS = 20
ONE_CLASS = Refusal("one_class", "Undefined, one class: every label is the same.")
NO_JUDGE_PASSES = Refusal("no_judge_passes", "The judge passed none of the labelled items.")
UNLABELLED_VERDICT = Refusal(
    "unlabelled_verdict",
    "One of the judge's verdicts has no labels, so agreement cannot be weighted to the run.",
)
NO_PAIRS = Refusal("no_labels", "No item has both a verdict and a settled human label.")
CONTINUOUS = Refusal(
    "continuous", "Continuous scores hardly ever match. Say what passes, or read the correlations."
)


@frozen
class Agreement:
    """`raw` and `kappa` are over all classes; the rest are of pass against fail."""

    raw: Figure
    """The share of items on which the judge gives the humans' label."""
    kappa: Figure
    """Cohen's kappa: agreement beyond chance."""
    sensitivity: Figure
    """The share of good responses that the judge passes."""
    specificity: Figure
    """The share of bad responses that it fails."""
    precision: Figure
    """The share of its passes that are good."""
    false_acceptance: Figure
    """The share of bad responses that it passes."""
    youden_j: Figure
    """Sensitivity plus specificity minus one."""
    weighted_kappa: Figure | None = None
    """For scores: kappa with quadratic weights."""
    alpha: Figure | None = None
    """For scores: Krippendorff's ordinal alpha."""
    rank_correlation: Figure | None = None
    """For scores: Spearman's correlation."""
    between_points: bool = field(default=False, metadata=PROSE_ONLY, repr=False)
    """Whether those three rest on scores that lie between the scale's points."""
    shares: Sequence[float] = field(default=(), metadata=PROSE_ONLY, repr=False)
    """Of tp, fp, fn and tn, weighted as the figures are."""

    @classmethod
    def refused(cls, refusal: Refusal) -> "Agreement":
        return cls(refusal, refusal, refusal, refusal, refusal, refusal, refusal)


def compared(study: Study) -> Flags:
    both: Flags = study.annotations.has_label & (study.items.judge.level >= 0)
    return both


def siding(study: Study) -> Floats:
    """For each item, the share of its raters who give the judge's class. NaN if not compared."""
    if study.items.classes.continuous and study.items.passing:
        human, judge = map(pass_first, study.items.passing)
        return annotations.siding_with(human, study.annotations.on_passing, judge)
    labels, votes = study.items.human.level, study.annotations.on_classes
    return annotations.siding_with(labels, votes, study.items.judge.level)


def agreed(study: Study) -> tuple[int, int]:
    """On how many items the judge gives the humans' class, and on how many the two are compared."""
    shares = siding(study)
    known = ~np.isnan(shares)
    return study.items.tally(shares, known), study.items.tally(known)


def over_classes(study: Study, design: Design) -> stats.Agreement | Refusal:
    if study.items.classes.continuous:
        return on_passing(study, design) if study.items.passing else CONTINUOUS
    said = study.items.human.level, study.items.judge.level
    classes, votes = len(study.items.classes.names), study.annotations.on_classes
    found = stats.agreement(design, *said, classes, votes)
    return found or _why_not(study, design)


def on_passing(study: Study, design: Design) -> stats.PassFail | Refusal:
    if study.items.passing is None:
        return why_no_passing(study)
    found = stats.pass_fail(design, *study.items.passing, study.annotations.on_passing)
    return found or _why_not(study, design)


def kappa(study: Study, design: Design) -> Figure:
    found = over_classes(study, design)
    return found if isinstance(found, Refusal) else study.figure(found.kappa(), ONE_CLASS)


def false_acceptance(study: Study, design: Design) -> Figure:
    found = on_passing(study, design)
    if isinstance(found, Refusal):
        return found
    return study.figure(found.false_acceptance(), comparison.NO_BAD)


def measure(study: Study) -> Agreement:
    passing, classes = on_passing(study, study.design), over_classes(study, study.design)
    if isinstance(passing, Refusal):
        found = Agreement.refused(passing)
        if passing == UNLABELLED_VERDICT:
            found = replace(found, precision=_precision_alone(study))
    else:
        found = replace(
            Agreement.refused(NO_PAIRS),
            sensitivity=study.figure(passing.sensitivity(), comparison.NO_GOOD),
            specificity=study.figure(passing.specificity(), comparison.NO_BAD),
            precision=study.figure(passing.precision(), NO_JUDGE_PASSES),
            false_acceptance=study.figure(passing.false_acceptance(), comparison.NO_BAD),
            youden_j=study.figure(
                passing.youden_j(),
                comparison.missing_class(study.annotations.shared_counts) or NO_PAIRS,
            ),
            shares=(passing.confusion.T.ravel() / passing.items).tolist(),
        )
    points = study.items.classes.points
    if isinstance(classes, Refusal):
        found = replace(found, raw=classes, kappa=classes)
    else:
        raw = study.figure(classes.raw(), NO_PAIRS)
        found = replace(found, raw=raw, kappa=study.figure(classes.kappa(), ONE_CLASS))
    if exact := _on_scores(study):
        graded = exact.weighted_kappa(), exact.alpha(), exact.spearman()
    elif points and not (study.items.classes.continuous or isinstance(classes, Refusal)):
        graded = classes.weighted_kappa(points), classes.alpha(), classes.spearman()
    else:
        return found
    weighted, alpha, ranks = (study.figure(fit, ONE_CLASS) for fit in graded)
    return replace(
        found,
        weighted_kappa=weighted,
        alpha=alpha,
        rank_correlation=ranks,
        between_points=bool(exact),
    )


def _precision_alone(study: Study) -> Figure:
    """It concerns only the judge's passes, so the other verdicts need no labels."""
    assert study.items.passing
    found = on_passing(study, study.design.subset(study.items.passing[1] == 1))
    fit = None if isinstance(found, Refusal) else found.precision()
    return study.figure(fit, UNLABELLED_VERDICT)


def _on_scores(study: Study) -> ScoreAgreement | None:
    """None unless a table of the scale's points would lose something."""
    items, design, both = study.items, study.design, compared(study)
    human, judge, points = items.human.score, study.items.judge.score, items.classes.points
    if human is None or judge is None or not points:
        return None
    places = [np.flatnonzero(both & (items.human.level >= 0))]
    scores = [human[places[0]]]
    if items.disputes:
        split = np.flatnonzero(both & (items.human.level < 0))
        for rater in (one.score for one in items.disputes.raters if one.score is not None):
            own = rater[items.disputes.row[split]]
            places.append(split[~np.isnan(own)])
            scores.append(own[~np.isnan(own)])
    at, labels = np.concatenate(places), np.concatenate(scores)
    on_points = not items.classes.continuous and np.isin([labels, judge[at]], points).all()
    if on_points or not len(at):
        return None
    if design.reweighted and not stats.can_weigh(design, both, study.items.judge.level >= 0):
        return None
    return ScoreAgreement(design, at, labels, judge[at])


def _why_not(study: Study, design: Design) -> Refusal:
    if not study.items.judges:
        return NO_VERDICTS
    if not study.items.labels:
        return sampling.NO_LABELS
    return UNLABELLED_VERDICT if design.take(compared(study)).any() else NO_PAIRS
