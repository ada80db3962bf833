"""The judge against the humans, from items."""

from dataclasses import replace

import numpy as np

from judge_calibrator.document.blocks import Block, Sentence
from judge_calibrator.document.numbers import counted
from judge_calibrator.figures import Refusal
from judge_calibrator.questions.agreement import pass_fail
from judge_calibrator.questions.agreement.pass_fail import Agreement
from judge_calibrator.questions.rate import comparison
from judge_calibrator.questions.rate.calibration import NO_VERDICTS
from judge_calibrator.stats import agreement as stats
from judge_calibrator.stats.binomial import Floats
from judge_calibrator.stats.design import Design, Flags
from judge_calibrator.stats.score_agreement import ScoreAgreement
from judge_calibrator.study import disputes, sampling
from judge_calibrator.study.study import NO_PASS_RULE, Study, figure

NO_PAIRS = Refusal("no_labels", "No item has both a verdict and a settled human label.")
NOT_BLIND = (
    "The labels come from reviews of the verdicts, so they were not blind. People who see a "
    "verdict tend to accept it, which flatters the judge and pulls the rate towards its own."
)
CONTINUOUS = Refusal(
    "continuous", "Continuous scores hardly ever match. Say what passes, or read the correlations."
)


def compared(study: Study) -> Flags:
    both: Flags = disputes.has_label(study) & (study.judge.level >= 0)
    return both


def siding(study: Study) -> Floats:
    """For each item, the share of its raters who give the judge's class. NaN if not compared."""
    if study.items.classes.continuous and study.passing:
        human, judge = map(disputes.pass_first, study.passing)
        return disputes.siding_with(human, disputes.on_passing(study), judge)
    labels, votes = study.items.human.level, disputes.on_classes(study)
    return disputes.siding_with(labels, votes, study.judge.level)


def why_no_passing(study: Study) -> Refusal:
    return (study.items.pass_rule or NO_PASS_RULE) if study.labels else sampling.NO_LABELS


def over_classes(study: Study, design: Design) -> stats.Agreement | Refusal:
    if study.items.classes.continuous:
        return on_passing(study, design) if study.passing else CONTINUOUS
    said = study.items.human.level, study.judge.level
    classes, votes = len(study.items.classes.names), disputes.on_classes(study)
    found = stats.agreement(design, *said, classes, study.confidence, votes)
    return found or _why_not(study, design)


def on_passing(study: Study, design: Design) -> stats.PassFail | Refusal:
    if study.passing is None:
        return why_no_passing(study)
    found = stats.pass_fail(design, *study.passing, study.confidence, disputes.on_passing(study))
    return found or _why_not(study, design)


def measure(study: Study) -> Agreement:
    passing, classes = on_passing(study, study.design), over_classes(study, study.design)
    if isinstance(passing, Refusal):
        found = Agreement.refused(passing)
    else:
        found = replace(
            Agreement.refused(NO_PAIRS),
            sensitivity=figure(passing.sensitivity(), comparison.NO_GOOD),
            specificity=figure(passing.specificity(), comparison.NO_BAD),
            precision=figure(passing.precision(), pass_fail.NO_JUDGE_PASSES),
            false_acceptance=figure(passing.false_acceptance(), comparison.NO_BAD),
            youden_j=figure(
                passing.youden_j(), comparison.missing_class(disputes.counts(study)) or NO_PAIRS
            ),
            shares=(passing.confusion.T.ravel() / passing.items).tolist(),
        )
    one_class, points = pass_fail.ONE_CLASS, study.items.classes.points
    if isinstance(classes, Refusal):
        found = replace(found, raw=classes, kappa=classes)
    else:
        raw, kappa = figure(classes.raw(), NO_PAIRS), figure(classes.kappa(), one_class)
        found = replace(found, raw=raw, kappa=kappa)
    if exact := _on_scores(study):
        graded = exact.weighted_kappa(), exact.alpha(), exact.spearman()
    elif points and not isinstance(classes, Refusal):
        graded = classes.weighted_kappa(points), classes.alpha(), classes.spearman()
    else:
        return found
    weighted, alpha, ranks = (figure(interval, one_class) for interval in graded)
    return replace(found, weighted_kappa=weighted, alpha=alpha, rank_correlation=ranks)


def _on_scores(study: Study) -> ScoreAgreement | None:
    """None unless a table of the scale's points would lose something."""
    items, design, both = study.items, study.design, compared(study)
    human, judge, points = items.human.score, study.judge.score, items.classes.points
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
    if design.reweighted and not stats.can_weigh(design, both, study.judge.level >= 0):
        return None
    return ScoreAgreement(design, at, labels, judge[at], study.confidence)


def describe(study: Study, agreement: Agreement) -> list[Block]:
    shares, counts = siding(study), disputes.counts(study)
    blocks = pass_fail.scope_notice(study.scope)
    if counts.labels:
        blocks += pass_fail.error_blocks(agreement, counts, study.confidence)
    agreed, pairs = round(np.nansum(shares)), int(np.count_nonzero(~np.isnan(shares)))
    blocks += pass_fail.chance_blocks(agreement, agreed, pairs, study.confidence, study.labels)
    return blocks + [Sentence(note, "note") for note in _notes(study)]


def _notes(study: Study) -> list[str]:
    notes = []
    if split := int(np.count_nonzero(compared(study) & (study.items.human.level < 0))):
        notes.append(
            f"Raters differ on {counted(split, 'item')}. Each counts once, shared out among their "
            "labels, and the counts are rounded."
        )
    if study.items.classes.continuous and study.passing:
        notes.append("Raw agreement and kappa are of pass and fail. The rest use the scores.")
    elif not study.items.classes.continuous and _on_scores(study):
        notes.append(
            "Raw agreement and kappa take each score to the nearest point of the scale. The rest "
            "use the scores as given."
        )
    if study.items.reviewed:
        notes.append(NOT_BLIND)
    return notes


def _why_not(study: Study, design: Design) -> Refusal:
    if not study.items.judges:
        return NO_VERDICTS
    return pass_fail.UNLABELLED_VERDICT if design.take(compared(study)).any() else NO_PAIRS
