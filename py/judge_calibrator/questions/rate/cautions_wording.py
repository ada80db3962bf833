"""What to bear in mind about a corrected rate, and the advice that outranks the usual."""

from collections.abc import Iterator

from judge_calibrator.document.numbers import counted, points, roughly
from judge_calibrator.figures import Refusal
from judge_calibrator.questions.agreement.pass_fail_wording import NOT_BLIND
from judge_calibrator.questions.rate import strata
from judge_calibrator.questions.rate.calibration import Calibration
from judge_calibrator.spellings import joined, listing
from judge_calibrator.study.refusals import lean_in_words
from judge_calibrator.study.study import Study

_ADJUDICATE_FROM = 1.4
"""Settling labels comes first once it would narrow the interval as much as doubling them."""
_FEW = 0.05
"""A share of the items that widens the interval too little to be the first thing to mend."""


def first_step(result: Calibration) -> str:
    study, rate = result.study, result.pass_rate
    if rate == study.audit.leak:
        return "Put all the items that share an id, a cluster or a text in the development split."
    if isinstance(rate, Refusal) or not rate.margin:
        return ""
    if unjudged := _not_judged_again(study):
        return (
            f"Run the revised judge on the {counted(unjudged, 'item')} that only the earlier "
            "version scored. The interval is wide for want of those verdicts, not of labels."
        )
    if (unsure := study.annotations.unsure) and not isinstance(result.fit, Refusal):
        settled = result.fit.settled_width(study.confidence)
        if 2 * rate.margin >= _ADJUDICATE_FROM * settled:
            return (
                f"Settle the {counted(unsure, 'unsure label')} before labelling more. That alone "
                f"would narrow the interval to about ±{points(settled / 2)}."
            )
    if disputed := study.annotations.disputed:
        return (
            f"Settle the {counted(disputed, 'disputed label')}, and give the result as the human "
            "label. Until then, this is the rate that a rater picked at random would give."
        )
    return ""


def cautions(result: Calibration) -> Iterator[str]:
    study, items = result.study, result.study.items
    yield from _about_the_draw(study)
    if len(items.judges) > 1:
        yield f"“Your judge” is {next(iter(items.judges))}, the first one given."
    if items.before:
        unless = " Any labels that were read to revise it flatter it." * (not study.has_holdout)
        yield f"“Your judge” is the revised one.{unless}"
    if items.reviewed:
        yield NOT_BLIND
    if unsure := study.annotations.unsure:
        yield (
            f"{counted(unsure, 'label is', 'labels are')} unsure. Each counts half, and the "
            "interval allows for settling them all either way."
        )
    if disputed := study.annotations.disputed:
        on = counted(disputed, "item")
        yield f"Raters differ on {on}. Each counts as the share who passed it."
    if study.design.cluster is not None:
        clusters = counted(study.design.labelled_clusters, "cluster")
        yield f"The intervals allow for related items: the labels fall in {clusters}."
    if study.draw.shares:
        yield "The groups are weighted by the shares that you gave, not by their rows."
    elif items.system and len(items.system.names) > 1:
        yield "This is the rate over all systems together, each weighted by its rows."
    if study.splits and (aside := study.splits.set_aside):
        yield f"It leaves out {counted(aside, 'development or challenge label')}."
    if study.splits and (gone := study.splits.run.size - study.splits.run.labels) > (
        kept := items.size - items.labels
    ):
        yield f"It also leaves out {counted(gone - kept, 'unlabelled development item')}."
    elif study.settings.options.get("tuned_on") and not study.has_holdout:
        yield "None of the labels was recognised as one that the judge was tuned on."
    yield from _about_learning(result)
    if unjudged := _not_judged_again(study):
        yield (
            f"The revised judge has no verdict on {counted(unjudged, 'item')}, none of them "
            "labelled, so the interval allows for their being all good or all bad. To narrow it, "
            "run the revised judge on the whole run."
        )
    elif unseen := strata.unseen_items(study):
        yield (
            f"No labelled item has the same verdict and group as {counted(unseen, 'item')} of the "
            "run, so the interval allows for their being all good or all bad."
        )


def _about_learning(result: Calibration) -> Iterator[str]:
    if not (learned := result.predictor):
        return
    earlier = learned.earlier_labels
    trained = f", trained on {counted(earlier, 'earlier label')} too," if earlier else ""
    if learned.labels_saved > 0:
        what = joined(learned.sources) if learned.sources else "all that is known of each item"
        yield (
            f"Predicting each label from {what}{trained} saved about "
            f"{roughly(learned.labels_saved)} label{'s' * (learned.labels_saved > 1)}."
        )
    elif learned.used or earlier:
        yield f"Predicting each label from more than the verdict{trained} saved none this time."
    if learned.earlier_left_out:
        yield (
            f"The predictor was not given {counted(learned.earlier_left_out, 'earlier label')}, "
            "as the earlier items are those that are labelled here."
        )
    if learned.left_out:
        yield (
            f"The predictor leaves out {joined(learned.left_out)}, in which the labelled items "
            "differ from the rest."
        )


def _not_judged_again(study: Study) -> int:
    """The items that only the earlier version scored, where they are what no label speaks for."""
    items = study.items
    if not items.before:
        return 0
    is_lacking = (items.before.level >= 0) & (items.judge.level < 0)
    count, unseen = items.tally(is_lacking), strata.unseen_items(study)
    is_why = unseen <= 2 * count <= 2 * unseen and count > _FEW * items.size
    return count if is_why and not (is_lacking & items.labelled).any() else 0


def _about_the_draw(study: Study) -> Iterator[str]:
    if (
        study.draw.frozen_verdicts is not None
        and study.settings.options.get("drawn_by") == "before"
    ):
        yield "It is weighted by the earlier verdicts, as the draw followed those."
    elif study.draw.frozen_verdicts is not None:
        yield "It is weighted by other criteria's verdicts too, as the draw may have followed them."
    if balance := study.audit.balance:
        if balance.leans:
            yield f"Check that the draw was random: {lean_in_words(balance.leans[0])}."
        if balance.order:
            yield (
                f"The labels are not spread over the rows: {lean_in_words(balance.order)}. That is "
                "a fair draw only if the order of the rows has nothing to do with their quality."
            )
        if balance.markers:
            yield (
                f"Just the labelled items stand apart under {listing(balance.markers)}, which was "
                "taken as a record of the labelling. If they were chosen for it, they are no "
                "random draw."
            )
    if limits := study.design.by_size.size_limits:
        yield f"Clusters of over {counted(limits[0], 'item')} are weighted apart, by size."
        if unseen := strata.unseen_by_size(study):
            yield (
                f"No cluster like those that hold {counted(unseen, 'item')} has a label, so the "
                "interval allows for their being all good or all bad. Label some items from them."
            )
