"""The opening sentence of the answer."""

from judge_calibrator.document.blocks import (
    Block,
    Inline,
    Section,
    Sentence,
    Strong,
    Text,
)
from judge_calibrator.document.numbers import PERCENT, counted, out_of, percent
from judge_calibrator.figures import Estimate, Refusal
from judge_calibrator.questions.rate.headline import Headline
from judge_calibrator.study.sampling import Scope

_TOO_WIDE_TO_QUOTE = 0.25


def section(result: Headline, *rest: Block) -> Section:
    return Section("The answer", [Sentence(sentence(result), "lead"), *rest], "answer")


def sentence(result: Headline) -> Text:
    parts: list[Inline] = []
    if isinstance(result.judge_rate, Estimate):
        parts.append(f"Your judge reports {percent(result.judge_rate.value)}. ")
    rate, counts = result.pass_rate, result.counts
    if isinstance(rate, Refusal):
        return (*parts, Strong("The true pass rate cannot be given yet.", "pass_rate"))
    interval = PERCENT.interval(rate, result.confidence)
    subject = "The true pass rate"
    if result.only_items:
        subject += f" on these {counted(result.only_items, 'item')}"
    lead = f"{subject} is about "
    if not rate.margin:
        lead, interval = f"{subject} is ", "exact, as all are labelled"
    if is_too_wide(rate) and rate.low is not None and rate.high is not None:
        lead = (
            f"{subject} could be anywhere from {percent(rate.low)} to "
            f"{percent(rate.high)}. The estimate is too rough to quote: "
        )
    parts += [lead, Strong(f"{percent(rate.value)} ({interval})", "pass_rate"), "."]
    if result.scope is Scope.REWEIGHTED:
        return tuple(parts)
    if rejects_more(result, rate):
        parts.append(f" The judge fails {out_of(counts.fn, counts.good)} good responses.")
    elif counts.fp:
        parts.append(f" The judge passes {out_of(counts.fp, counts.bad)} bad responses.")
    return tuple(parts)


def is_too_wide(rate: Estimate) -> bool:
    return (rate.margin or 0) > _TOO_WIDE_TO_QUOTE


def rejects_more(result: Headline, rate: Estimate) -> bool:
    """Whether the run, whatever the labels' own mix, has more false fails than false passes."""
    counts = result.counts
    if counts.fp and counts.fn and result.scope is Scope.RECALLS_ONLY:
        return rate.value * counts.fn / counts.good > (1 - rate.value) * counts.fp / counts.bad
    return counts.fn > counts.fp
