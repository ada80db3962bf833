"""The answer in words: one sentence, one chart, and what to do next."""

from dataclasses import replace

from judge_calibrator.document.blocks import (
    Block,
    IntervalChart,
    Row,
    Section,
    Sentence,
    next_steps,
    refusal,
)
from judge_calibrator.document.numbers import PERCENT, counted, out_of, percent, points, roughly
from judge_calibrator.figures import Estimate, Question, Refusal
from judge_calibrator.questions.rate import comparison
from judge_calibrator.questions.rate.calibration import Calibration
from judge_calibrator.questions.rate.cautions_wording import cautions, first_step
from judge_calibrator.questions.rate.headline_wording import is_too_wide, rejects_more, section
from judge_calibrator.study import sampling
from judge_calibrator.study.refusals import check_in_words
from judge_calibrator.study.sampling import Sampling, Scope

_WORTHWHILE_SAVING = 1.1

_DRAW_AFRESH = (
    "Draw 100 to 200 items at random from this run, and have people label them without seeing "
    "the judge's verdicts. “Draw and label” in the page does that, as does the sample command."
)
_ANSWER_IT = "Give the answer that fits your data."
_REMEDIES = {
    "sampling_not_given": "Say how the labelled items were chosen (the sampling). If every item "
    "of this run had the same chance, that is “random”.",
    "not_uniform": "If you drew some of the judge's passes and some of its fails, the sampling is "
    "“by-verdict” (at random within each judge verdict). If not, check the run, or draw afresh.",
    "no_run": "Add the run: the items that only the judge scored. With files, each group's "
    "share of production will do instead.",
    "needs_files": "Use a report on your files, with the column that names each item's group.",
    "no_pass_rule": "Say what passes: one label or several (in the page, under “What the values "
    "mean”), or the score from which or up to which an item passes.",
    "no_strata": "Name the column that holds each item's group as the stratum.",
    "not_as_drawn": "Name the groups that the draw really used as the stratum. If it used another "
    "judge's verdicts, put that judge first.",
    "run_ungrouped": "Add that column to the run, or give the labelled rows alone, with each "
    "group's share of production.",
    "hand_picked": f"{_DRAW_AFRESH} Labels on complaints can then count beside those: mark them "
    "in a column of your files, and give it as “picked”. Any others can narrow the interval, as "
    "“earlier” labels.",
    "other_run": f"{_DRAW_AFRESH} These labels can then narrow the interval, as “earlier” labels.",
    "picked_unlabelled": "Label the rest of the picked items, or give only the random sample's "
    "labels. If chance alone decided which have a label, give that column as the stratum.",
    "run_split": "Ask for the rate of the system in general (the target), or keep only the "
    "holdout's rows.",
    "all_unsure": "Settle the unsure and disputed labels.",
    "no_verdicts": "Add the judge's verdicts.",
}


def remedy(why: Refusal) -> str:
    """What would earn an answer."""
    if isinstance(why, Question) and why.refused == "not_uniform":
        return f"Give the answer that fits how they were drawn. If none does: {_DRAW_AFRESH}"
    if isinstance(why, Question) and why.refused != "no_pass_rule":
        return _ANSWER_IT
    return _REMEDIES.get(why.refused, _DRAW_AFRESH)


def with_remedy(why: Refusal) -> list[Block]:
    if isinstance(why, Question):
        return refusal(why)
    return [Sentence(f"{why.reason} {remedy(why)}", "notice")]


def describe(result: Calibration) -> Section:
    blocks: list[Block] = []
    if isinstance(result.pass_rate, Refusal):
        blocks += refusal(result.pass_rate)
    if isinstance(result.judge_rate, Question) and not isinstance(result.pass_rate, Question):
        blocks += refusal(result.judge_rate)
    blocks += _cautions(result)
    chart = _chart(result)
    if result.study.items.labels and any(isinstance(row.figure, Estimate) for row in chart.rows):
        blocks.append(chart)
    if (steps := _next_steps(result)) != [_ANSWER_IT]:
        blocks.append(next_steps(steps))
    if beside := _rogan_gladen_notes(result):
        blocks.append(Section("About Rogan–Gladen", beside))
    return section(result.headline, *blocks)


def _cautions(result: Calibration) -> list[Block]:
    if isinstance(result.pass_rate, Refusal):
        return []
    draw, said = result.draw_check, " ".join(cautions(result))
    blocks: list[Block] = [Sentence(said, "note")] if said else []
    if draw and draw.p_value < sampling.MENTION_BELOW:
        doubt = (
            f"Check that the draw was random: {check_in_words(draw)}, which chance gives less than "
            "once in 100 draws."
        )
        blocks.insert(0, Sentence(doubt, "notice"))
    return blocks


def _chart(result: Calibration) -> IntervalChart:
    labels, rate = result.study.items.labels_given, result.pass_rate
    what_if = "what-if" if result.study.draw.stated is Sampling.OTHER_RUN else ""
    rows = [
        Row(
            "What the judge reports",
            result.judge_rate,
            f"{out_of(*result.judged)}, uncorrected",
            "judge_rate",
            emphasis="faint",
        ),
        Row(
            "True pass rate",
            rate,
            f"the judge, corrected by {counted(labels, 'label')}",
            emphasis="main",
        ),
        Row(
            "Humans alone",
            result.human_only,
            f"{counted(labels, 'label')}, no judge",
            "human_only",
        ),
        Row(
            "Other method: Plain PPI",
            result.plain_ppi,
            "the judge, less its average error",
            "plain_ppi",
        ),
        Row(
            "Other method: Rogan–Gladen",
            result.rogan_gladen,
            "the judge, through its error rates",
            "rogan_gladen",
            flag=what_if,
        ),
    ]
    if isinstance(rate, Estimate):
        return IntervalChart("Pass rate", rows, result.confidence, reference=rate.value)
    above = Refusal(rate.refused, "For the reason above.")
    rows = [replace(row, figure=above) if row.figure == rate else row for row in rows]
    return IntervalChart("Pass rate", rows, result.confidence, span=(0, 1))


def _next_steps(result: Calibration) -> list[str]:
    rate, counts = result.pass_rate, result.headline.counts
    if isinstance(rate, Refusal):
        steps = [first_step(result) or remedy(rate)]
        if isinstance(result.judge_rate, Estimate):
            judged = percent(result.judge_rate.value)
            steps.append(f"Until then, call {judged} the judge's score, not the pass rate.")
        return steps
    steps = [first_step(result), _what_to_quote(result, rate), _worth(result, rate)]
    if _is_inverted(result):
        steps.append(
            "The judge passes bad responses more often than good ones. Check that pass and fail "
            "are not swapped, in its prompt or in these counts."
        )
    elif result.study.has_holdout:
        steps.append(
            "To improve the judge, work from its errors on the development items alone. "
            + (
                "Then measure it on fresh labels."
                if result.study.is_holdout_open
                else "The holdout measures the change."
            )
        )
    elif counts.fp + counts.fn:
        errors = (
            counted(counts.fn, "good response") + " that it failed"
            if _rejects_more(result, rate)
            else counted(counts.fp, "bad response") + " that it passed"
        )
        if counts.fp and counts.fn and result.agreement_scope is not Scope.RUN:
            errors += ", as that is its commoner error in the run"
        steps.append(
            f"To improve the judge, read the {errors}. Then measure it on fresh labels: the "
            "ones it was tuned on will flatter it."
        )
    return [step for step in steps if step]


def _rejects_more(result: Calibration, rate: Estimate) -> bool:
    shares, counts = result.agreement.shares, result.headline.counts
    if counts.fp and counts.fn and result.agreement_scope is Scope.REWEIGHTED and shares:
        _, false_passes, false_fails, _ = shares
        return false_fails > false_passes
    return rejects_more(result.headline, rate)


def _is_inverted(result: Calibration) -> bool:
    if result.agreement_scope is Scope.REWEIGHTED and isinstance(
        result.agreement.youden_j, Estimate
    ):
        return round(result.agreement.youden_j.value, 9) < 0
    return comparison.uninformative(result.headline.counts) == comparison.J_NEGATIVE


def _what_to_quote(result: Calibration, rate: Estimate) -> str:
    quote = f"Quote {percent(rate.value)}" + " with its interval" * bool(rate.margin)
    quote += ", for these items only" * result.study.is_of_run
    if is_too_wide(rate):
        return f"Do not quote {percent(rate.value)} yet: its interval is too wide to say much."
    if not isinstance(result.judge_rate, Estimate) or rate.low is None or rate.high is None:
        return f"{quote}."
    judged = result.judge_rate.value
    if rate.low <= judged <= rate.high:
        return f"{quote}. The judge's {percent(judged)} lies inside it, so it is not ruled out."
    direction = "high" if judged > rate.value else "low"
    error = f"{points(judged - rate.value)} too {direction}"
    return f"{quote}. The judge's {percent(judged)} is about {error}."


def _worth(result: Calibration, rate: Estimate) -> str:
    assert isinstance(result.equivalent_labels, Estimate)
    alone, labels = result.equivalent_labels.value, result.study.items.labels_given
    if not rate.margin:
        return ""
    if not result.headline.counts.run_size:
        worth = "With no further judged items, this rests on the labels alone."
    elif alone >= _WORTHWHILE_SAVING * labels:
        worth = (
            f"Without the judge, this precision would take about {roughly(alone)} random labels "
            f"instead of {labels:,}."
        )
    else:
        worth = (
            f"The judge saves you almost nothing: about {roughly(alone)} random labels alone "
            "would be as precise."
        )
    doubled = result.doubled_margin
    if doubled is None or rate.margin is None or points(doubled) == points(rate.margin):
        return worth
    return (
        f"{worth} Another {labels:,} would narrow it from ±{PERCENT.bare(rate.margin)} to about "
        f"±{points(doubled)}."
    )


def _rogan_gladen_notes(result: Calibration) -> list[Block]:
    figure, counts = result.rogan_gladen, result.headline.counts
    if isinstance(figure, Refusal) and figure.refused not in ("below_zero", "above_one"):
        return []
    notes = [
        "This other method assumes that the judge errs at the same rates on the run as on the "
        "labelled set.",
        f"It is valid only while the judge's rate lies between {percent(counts.fp / counts.bad)} "
        f"and {percent(counts.tp / counts.good)}.",
    ]
    if isinstance(figure, Refusal):
        notes.append(
            f"On the unlabelled items it is {percent(counts.run_passes / counts.run_size)}."
        )
    elif isinstance(result.pass_rate, Estimate):
        distance = figure.value - result.pass_rate.value
        place = f"{points(distance)} {'above' if distance > 0 else 'below'}"
        notes.append(
            f"Here it stands {place if abs(distance) >= 0.0005 else 'level with'} the answer."
        )
    else:
        notes.append(
            f"Its {percent(figure.value)} is a what-if: nothing here tests that assumption."
        )
    return [Sentence(" ".join(notes), "note")]
