"""The answer in words: one sentence, one chart, and what to do next."""

from dataclasses import replace

from judge_calibrator.document.blocks import (
    Block,
    Bullets,
    Inline,
    IntervalChart,
    Row,
    Section,
    Sentence,
    Strong,
    Text,
    refusal,
)
from judge_calibrator.document.numbers import (
    PERCENT,
    counted,
    level,
    out_of,
    percent,
    points,
    roughly,
)
from judge_calibrator.figures import Estimate, Question, Refusal
from judge_calibrator.questions.rate import comparison
from judge_calibrator.questions.rate.calibration import Calibration
from judge_calibrator.study import sampling
from judge_calibrator.study.sampling import Sampling, Scope

_WORTHWHILE_SAVING = 1.1
_TOO_WIDE_TO_QUOTE = 0.25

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
    "all_unsure": "Settle the unsure and disputed labels.",
    "no_verdicts": "Add the judge's verdicts.",
}


def remedy(why: Refusal) -> str:
    """What would earn an answer."""
    if isinstance(why, Question) and why.refused == "not_uniform":
        return f"Give the answer that fits how they were drawn. If none does: {_DRAW_AFRESH}"
    otherwise = _ANSWER_IT if isinstance(why, Question) else _DRAW_AFRESH
    return _REMEDIES.get(why.refused, otherwise)


def describe(result: Calibration) -> Section:
    if result.basis.shared:
        result = replace(result, counts=result.basis.shared)
    blocks: list[Block] = [Sentence(headline(result), "lead")]
    if isinstance(result.pass_rate, Refusal):
        blocks += refusal(result.pass_rate)
    if isinstance(result.judge_rate, Question) and not isinstance(result.pass_rate, Question):
        blocks += refusal(result.judge_rate)
    blocks += _cautions(result)
    chart = _chart(result)
    if result.basis.labels and any(isinstance(row.figure, Estimate) for row in chart.rows):
        blocks.append(chart)
    if (steps := _next_steps(result)) != [_ANSWER_IT]:
        blocks.append(Section("What to do next", [Bullets(steps, numbered=True)]))
    if beside := _rogan_gladen_notes(result):
        blocks.append(Section("About Rogan–Gladen", beside))
    return Section("The answer", blocks, "answer")


def headline(result: Calibration) -> Text:
    parts: list[Inline] = []
    if isinstance(result.judge_rate, Estimate):
        parts.append(f"Your judge reports {percent(result.judge_rate.value)}. ")
    rate, counts = result.pass_rate, result.counts
    if isinstance(rate, Refusal):
        return (*parts, Strong("The true pass rate cannot be given yet.", "pass_rate"))
    interval = f"{level(result.confidence)} interval {PERCENT.bounds(rate)}"
    lead = "The true pass rate is about "
    if _is_too_wide(rate) and rate.low is not None and rate.high is not None:
        lead = (
            f"The true pass rate could be anywhere from {percent(rate.low)} to "
            f"{percent(rate.high)}. The estimate is too rough to quote: "
        )
    parts += [lead, Strong(f"{percent(rate.value)} ({interval})", "pass_rate"), "."]
    if result.agreement_scope is Scope.REWEIGHTED:
        return tuple(parts)
    if _rejects_more(result, rate):
        parts.append(f" The judge fails {out_of(counts.fn, counts.good)} good responses.")
    elif counts.fp:
        parts.append(f" The judge passes {out_of(counts.fp, counts.bad)} bad responses.")
    return tuple(parts)


def _cautions(result: Calibration) -> list[Block]:
    if isinstance(result.pass_rate, Refusal):
        return []
    draw, cautions = result.draw_check, result.basis.cautions
    blocks: list[Block] = [Sentence(" ".join(cautions), "note")] if cautions else []
    if draw and draw.p_value < sampling.MENTION_BELOW:
        doubt = (
            f"Check that the draw was random: {draw.contrast}, which chance gives less than once "
            "in 100 draws."
        )
        blocks.insert(0, Sentence(doubt, "notice"))
    return blocks


def _chart(result: Calibration) -> IntervalChart:
    basis, rate = result.basis, result.pass_rate
    what_if = "what-if" if result.sampling is Sampling.OTHER_RUN else ""
    rows = [
        Row(
            "What the judge reports",
            result.judge_rate,
            f"{out_of(basis.judge_passes, basis.judged)}, uncorrected",
            "judge_rate",
            emphasis="faint",
        ),
        Row(
            "True pass rate",
            rate,
            f"the judge, corrected by {counted(basis.labels, 'label')}",
            emphasis="main",
        ),
        Row(
            "Humans alone",
            result.human_only,
            f"{counted(basis.labels, 'label')}, no judge",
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


def _next_steps(result: Calibration) -> list[Text]:
    rate, counts = result.pass_rate, result.counts
    if isinstance(rate, Refusal):
        steps = [result.basis.first_step or remedy(rate)]
        if isinstance(result.judge_rate, Estimate):
            judged = percent(result.judge_rate.value)
            steps.append(f"Until then, call {judged} the judge's score, not the pass rate.")
        return list(steps)
    steps = [result.basis.first_step, _what_to_quote(result, rate), _worth(result, rate)]
    if _is_inverted(result):
        steps.append(
            "The judge passes bad responses more often than good ones. Check that pass and fail "
            "are not swapped, in its prompt or in these counts."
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
    """Whether the run, whatever the labels' own mix, has more false fails than false passes."""
    counts = result.counts
    if not (counts.fp and counts.fn):
        return counts.fn > counts.fp
    if result.agreement_scope is Scope.RECALLS_ONLY:
        return rate.value * counts.fn / counts.good > (1 - rate.value) * counts.fp / counts.bad
    if result.agreement_scope is Scope.REWEIGHTED and result.agreement.shares:
        _, false_passes, false_fails, _ = result.agreement.shares
        return false_fails > false_passes
    return counts.fn > counts.fp


def _is_inverted(result: Calibration) -> bool:
    if result.agreement_scope is Scope.REWEIGHTED and isinstance(
        result.agreement.youden_j, Estimate
    ):
        return round(result.agreement.youden_j.value, 9) < 0
    return comparison.uninformative(result.counts) == comparison.J_NEGATIVE


def _is_too_wide(rate: Estimate) -> bool:
    return (rate.margin or 0) > _TOO_WIDE_TO_QUOTE


def _what_to_quote(result: Calibration, rate: Estimate) -> str:
    quote = f"Quote {percent(rate.value)} with its interval"
    if _is_too_wide(rate):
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
    alone, labels = result.equivalent_labels.value, result.basis.labels
    if not result.counts.run_size:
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
    doubled = result.basis.doubled_margin
    if doubled is None or rate.margin is None or points(doubled) == points(rate.margin):
        return worth
    return (
        f"{worth} Another {labels:,} would narrow it from ±{PERCENT.bare(rate.margin)} to about "
        f"±{points(doubled)}."
    )


def _rogan_gladen_notes(result: Calibration) -> list[Block]:
    figure, counts = result.rogan_gladen, result.counts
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
