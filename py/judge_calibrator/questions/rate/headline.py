"""The calculator's figures from items, allowing for groups, clusters and unsettled labels."""

from dataclasses import replace

import numpy as np

from judge_calibrator.data.model import UNSURE
from judge_calibrator.data.spellings import quote
from judge_calibrator.document.numbers import counted, points
from judge_calibrator.figures import Estimate, Figure, Question, Refusal, later
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.agreement.pass_fail import Agreement
from judge_calibrator.questions.rate import calibration, comparison
from judge_calibrator.questions.rate.calibration import NO_VERDICTS, Basis, Calibration
from judge_calibrator.stats import rates
from judge_calibrator.stats.binomial import wilson_trials
from judge_calibrator.stats.design import Codes, Design
from judge_calibrator.study import disputes, sampling
from judge_calibrator.study.study import NO_PASS_RULE, Study, figure

_ROWS = tuple(calibration.ROWS)
_ADJUDICATE_FROM = 1.4
"""Settling labels comes first once it would narrow the interval as much as doubling them."""

ALL_UNSURE = Refusal("all_unsure", "Every human label is unsure.")
_HARDLY_A_RUN = Refusal(
    "no_run", "This needs a run of items that only the judge scored, and nearly all have a label."
)
_UNSETTLED = Refusal(
    "unsure_labels", "It would have to drop the unsure or disputed labels, which biases it."
)
BY_LABEL_ONLY_PLAIN = Refusal(
    "by_label_unsupported",
    "Labels drawn by human label can be corrected only for one system's independent items, "
    "with every verdict scored and every label settled.",
)


def is_plain(study: Study) -> bool:
    """Whether six counts say all there is to say about the pass rate."""
    whole = study.counts.labels + study.counts.run_size == study.size
    simple = study.items.cluster is None and study.groups is None
    by_verdict_alone = study.verdict_strata is study.judge.passed and study.piles is study.design
    return whole and simple and by_verdict_alone


def corrected_rate(study: Study, design: Design) -> Figure:
    """The pass rate of the design's items: all of them, a slice or a system."""
    return _corrected(study, design)[0]


def calibrate(study: Study) -> Calibration:
    if study.items.question:
        return _unanswered(study, study.items.question)
    rate, settled_width = _corrected(study, study.design)
    judge_passes, judged, judge_rate = _judge_rate(study)
    rows = _comparison_rows(study)
    can_grow = is_plain(study) and isinstance(rate, Estimate) and not study.method.is_case_control
    return Calibration(
        sampling=study.sampling,
        confidence=study.confidence,
        counts=study.counts,
        pass_rate=rate,
        judge_rate=judge_rate,
        **rows,
        equivalent_labels=_equivalent_labels(study, rate, rows["human_only"]),
        agreement=Agreement.refused(study.leak)
        if study.leak
        else later(judge_agreement.measure, study),
        agreement_scope=study.scope,
        draw_check=study.draw_check,
        basis=Basis(
            study.labels,
            judge_passes,
            judged,
            calibration.doubled_margin(study.counts, study.confidence) if can_grow else None,
            _first_step(study, rate, settled_width),
            _cautions(study),
            disputes.counts(study) if disputes.on_passing(study) else None,
        ),
    )


def _unanswered(study: Study, question: Question) -> Calibration:
    return Calibration(
        sampling=study.sampling,
        confidence=study.confidence,
        counts=study.counts,
        pass_rate=question,
        judge_rate=question,
        **dict.fromkeys(_ROWS, question),
        equivalent_labels=question,
        agreement=Agreement.refused(question),
        agreement_scope=study.scope,
        draw_check=None,
        basis=Basis(study.labels, 0, 0),
    )


def _corrected(study: Study, design: Design) -> tuple[Figure, float | None]:
    if study.items.judges and not study.labels and not (study.judge.level >= 0).any():
        name = quote(next(iter(study.items.judges)))
        return Refusal("no_verdicts", f"Nothing in {name} can be read as a verdict."), None
    if study.passing is None:
        return judge_agreement.why_no_passing(study), None
    if study.closed:
        return study.closed, None
    if study.method.is_case_control:
        if design is not study.design or not is_plain(study):
            return BY_LABEL_ONLY_PLAIN, None
        return calibration.headline_from_counts(study.counts, study.method, study.confidence), None
    if not design.labelled.any():
        return sampling.NO_LABELS, None
    piles = study.piles if design is study.design else study.piles_of(design)
    if disputes.on_passing(study):
        found = rates.corrected_between(piles, *disputes.passes(study), study.confidence)
    else:
        found = rates.corrected_rate(piles, study.passing[0], study.confidence)
    if found is None:
        return ALL_UNSURE, None
    return figure(found.interval, ALL_UNSURE), found.settled_width


def _judge_rate(study: Study) -> tuple[int, int, Figure]:
    """On the run, as in the calculator; on all items where the run alone would be skewed."""
    passed = study.judge.passed
    if passed is None:
        return 0, 0, (study.items.pass_rule or NO_PASS_RULE) if study.items.judges else NO_VERDICTS
    among = passed >= 0
    if study.settings.shares and among.any():
        # It stands beside a headline that is weighted by the shares. Verdicts need no labels.
        everything = study.design_on(np.zeros_like(passed), np.ones_like(among))
        found = rates.corrected_rate(everything.subset(among), passed, study.confidence)
        weighted = figure(found.interval if found else None, NO_VERDICTS)
        return int(np.count_nonzero(passed == 1)), int(np.count_nonzero(among)), weighted
    most_labelled = 0.5 if study.method.is_uniform else 0.1
    if study.labels <= most_labelled * study.size and (among & ~study.labelled).any():
        among &= ~study.labelled
    rate = rates.proportion(study.design.subset(among), passed == 1, study.confidence)
    counts = int(np.count_nonzero(passed[among])), int(np.count_nonzero(among))
    return *counts, figure(rate, NO_VERDICTS)


def _comparison_rows(study: Study) -> dict[str, Figure]:
    if study.leak:
        return dict.fromkeys(_ROWS, study.leak)
    if study.passing is None:
        return dict.fromkeys(_ROWS, judge_agreement.why_no_passing(study))
    rows = {
        key: calibration.comparison_row(
            key, study.counts, study.method, study.closed, study.confidence
        )
        for key in _ROWS
    }
    if not study.closed and study.method.is_uniform:
        rows["human_only"] = _human_only(study, study.passing[0])
    if study.counts.run_size and not (study.has_run or study.closed):
        return rows | dict.fromkeys(_ROWS[1:], _HARDLY_A_RUN)
    return rows | {key: _qualified(rows[key], study) for key in _ROWS[1:]}


def _human_only(study: Study, passed: Codes) -> Figure:
    if disputes.on_passing(study):
        alike = Design.of(study.labelled, np.zeros_like(passed), cluster=study.items.cluster)
        shares = disputes.passes(study)
        found = rates.corrected_between(alike.subset(study.labelled), *shares, study.confidence)
        return figure(found.interval if found else None, ALL_UNSURE)
    labelled = study.design.subset(study.labelled)
    worst = rates.proportion(labelled, passed == 1, study.confidence)
    best = rates.proportion(labelled, passed != 0, study.confidence)
    assert worst
    assert best
    return Estimate((worst.value + best.value) / 2, worst.low, best.high)


def _qualified(textbook: Figure, study: Study) -> Figure:
    """The textbook formulas know only independent items with a verdict and a settled label."""
    if isinstance(textbook, Refusal):
        return textbook
    if any(_unsettled(study)):
        return _UNSETTLED
    if study.design.cluster is not None:
        return Estimate(textbook.value, note="Its interval would ignore that items are clustered.")
    if study.counts.labels + study.counts.run_size < study.size:
        return replace(textbook, note=textbook.note or "It leaves out the unscored items.")
    return textbook


def _equivalent_labels(study: Study, rate: Figure, alone: Figure) -> Figure:
    """Labels like these, clusters and doubts included, where humans alone show what that costs."""
    plain = calibration.equivalent_labels(rate, study.confidence)
    if isinstance(plain, Refusal) or isinstance(alone, Refusal) or not alone.margin:
        return plain
    worth = wilson_trials(alone.value, 2 * alone.margin, study.confidence)
    return Estimate(max(1, round(plain.value * study.labels / max(worth, 1))))


def _unsettled(study: Study) -> tuple[int, int]:
    """How many items have an unsure label, and on how many the raters differ about passing."""
    if study.passing is None:
        return 0, 0
    if not (votes := disputes.on_passing(study)):
        return int(np.count_nonzero(study.passing[0] == UNSURE)), 0
    least, most = disputes.passes(study)
    is_split = np.append(votes.shares.all(axis=1), False)[votes.pattern]
    return int(np.count_nonzero(least < most)), int(np.count_nonzero(is_split))


def _first_step(study: Study, rate: Figure, settled_width: float | None) -> str:
    if rate == study.leak:
        return "Put all the items that share an id, a cluster or a text in the development split."
    if isinstance(rate, Refusal) or not rate.margin or not settled_width:
        return ""
    unsure, disputed = _unsettled(study)
    if 2 * rate.margin >= _ADJUDICATE_FROM * settled_width:
        return (
            f"Settle the {counted(unsure, 'unsure label')} before labelling more. That alone "
            f"would narrow the interval to about ±{points(settled_width / 2)}."
        )
    if disputed:
        return (
            f"Settle the {counted(disputed, 'disputed label')}, and give the result as the human "
            "label. Until then, this is the rate that a rater picked at random would give."
        )
    return ""


def _cautions(study: Study) -> tuple[str, ...]:
    cautions = [*study.draw_cautions]
    if len(study.items.judges) > 1:
        cautions.append(f"“Your judge” is {next(iter(study.items.judges))}, the first one given.")
    if study.items.reviewed:
        cautions.append(judge_agreement.NOT_BLIND)
    unsure, disputed = _unsettled(study)
    if unsure:
        cautions.append(
            f"{counted(unsure, 'label is', 'labels are')} unsure. Each counts half, and the "
            "interval allows for settling them all either way."
        )
    if disputed:
        cautions.append(
            f"Raters differ on {counted(disputed, 'item')}. Each counts as the share who passed it."
        )
    if study.design.cluster is not None:
        cautions.append(
            "The intervals allow for related items: the labels fall in "
            f"{counted(study.design.labelled_clusters, 'cluster')}."
        )
    if study.settings.shares:
        cautions.append("The groups are weighted by the shares that you gave, not by their rows.")
    elif study.items.system and len(study.items.system.names) > 1:
        cautions.append("This is the rate over all systems together, each weighted by its rows.")
    if study.splits and (aside := study.splits.set_aside):
        cautions.append(f"It leaves out {counted(aside, 'development or challenge label')}.")
    if study.piles is not study.design:
        used = "the judge's grades" if len(study.items.judges) == 1 else "every judge's verdicts"
        cautions.append(f"It draws on {used}, not only on one pass or fail.")
    strata = study.design.strata
    if unseen := int(strata.items[strata.labels == 0].sum()):
        cautions.append(comparison.no_labels_among(unseen))
    return tuple(cautions)
