"""The chosen threshold and its errors, in words and charts."""

from typing import NamedTuple

from judge_calibrator.document.blocks import (
    Block,
    Curve,
    Dot,
    IntervalChart,
    LineChart,
    Mark,
    Row,
    Scale,
    Section,
    Sentence,
    Strong,
    next_steps,
)
from judge_calibrator.document.numbers import COEFFICIENT, Unit, counted, level, out_of, percent
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.questions.agreement import pass_fail_wording
from judge_calibrator.questions.agreement.judge_agreement import THIN_CLASS
from judge_calibrator.questions.threshold.probabilities import Probabilities
from judge_calibrator.questions.threshold.threshold import Curves, Errors, Labels, Threshold
from judge_calibrator.spellings import spell
from judge_calibrator.study.study import Study

_BAR = Unit(spell)


class _Direction(NamedTuple):
    key: str
    better: str
    worse: str
    reach: str


_HIGHER = _Direction("judge_pass_from", "above", "below", "from")
_LOWER = _Direction("judge_pass_to", "below", "above", "up to")


def describe_threshold(finding: Threshold, study: Study) -> list[Block]:
    blocks = [
        *_verdict(finding),
        *pass_fail_wording.scope_notice(study.audit.scope)[: not study.audit.leak],
    ]
    if finding.curves:
        blocks.append(_curve_chart(finding, finding.curves))
    if finding.chosen and finding.current:
        blocks.append(_holdout_chart(finding, study, finding.chosen, finding.current))
    blocks.append(Sentence(_split_note(finding), "note"))
    if isinstance(bar := _bar(finding), Estimate):
        steps = _next_steps(finding, study, spell(bar.value))
        blocks.append(next_steps(steps))
    if (claim := finding.probabilities) is not None:
        said = (
            [Sentence(claim.reason)] if isinstance(claim, Refusal) else _calibration(claim, study)
        )
        blocks.append(Section("Are the scores true probabilities?", said))
    return blocks


def _verdict(finding: Threshold) -> list[Block]:
    bar, words = _bar(finding), _direction(finding)
    if isinstance(bar, Refusal):
        opening = Strong("No threshold is chosen yet.", words.key)
        return [Sentence(opening, "lead"), Sentence(bar.reason)]
    rest = "."
    if finding.review_from:
        low = spell(finding.review_from.value)
        rest = f", fail those {words.worse} {low}, and have people review the rest"
        share = finding.review_share
        rest += f" ({percent(share.value)} of items)." if isinstance(share, Estimate) else "."
    assert finding.chosen
    accepted, rejected = finding.chosen.false_acceptance, finding.chosen.false_rejection
    if isinstance(accepted, Estimate) and isinstance(rejected, Estimate):
        rest += (
            f" On the holdout, that lets through {percent(accepted.value)} of bad responses "
            f"and rejects {percent(rejected.value)} of good ones."
        )
    passing = Strong(f"{spell(bar.value)} or {words.better}", words.key)
    return [Sentence(("Pass scores of ", passing, rest), "lead")]


def _curve_chart(finding: Threshold, curves: Curves) -> LineChart:
    bars = {"Review": finding.review_from, "Pass": _bar(finding)}
    return LineChart(
        "The two errors at each threshold, on the development labels",
        Scale(f"Judge passes {_direction(finding).reach}", _BAR),
        Scale("Share of each kind", span=(0, 1)),
        [
            Curve("Bad let through", curves.pass_from, curves.false_acceptance, "main"),
            Curve("Good rejected", curves.pass_from, curves.false_rejection),
        ],
        [Mark(name, bar.value) for name, bar in bars.items() if isinstance(bar, Estimate)],
    )


def _holdout_chart(
    finding: Threshold, study: Study, chosen: Errors, current: Errors
) -> IntervalChart:
    rows = []
    for label, name, count, whole in (
        ("Bad responses let through", "false_acceptance", "false_passes", finding.holdout.bad),
        ("Good responses rejected", "false_rejection", "false_fails", finding.holdout.good),
    ):
        new, old = (out_of(getattr(errors, count), whole) for errors in (chosen, current))
        detail, key = f"{new} · {name.replace('_', ' ')}", f"threshold_{name}"
        thin = "too few to tell" * (0 < whole < THIN_CLASS)
        rows.append(Row(label, getattr(chosen, name), detail, key, emphasis="main", flag=thin))
        if chosen != current and not study.audit.leak:
            before = getattr(current, name)
            rows.append(Row("At your present threshold", before, old, emphasis="faint"))
    if finding.review_share:
        rows.append(Row("Sent to review", finding.review_share, "of scored items", "review_share"))
    return IntervalChart("On the holdout", rows, study.confidence, span=(0,))


def _split_note(finding: Threshold) -> str:
    said = (
        f"A threshold is chosen on the development labels ({_mix(finding.development)}), then "
        f"frozen and measured on the holdout ({_mix(finding.holdout)})."
    )
    if finding.split == "hash":
        said += (
            " No column sets them apart, so the labels were split in a way that is the same "
            "every time, with clusters and identical texts kept whole."
        )
    if unusable := finding.development.unusable + finding.holdout.unusable:
        said += f" {counted(unusable, 'label is', 'labels are')} unsettled or without a score."
    return said


def _next_steps(finding: Threshold, study: Study, bar: str) -> list[str]:
    steps = [f"From the next run on, let the judge pass {_direction(finding).reach} {bar}."]
    if study.draw.method.is_by_verdict:
        steps[0] += (
            " These labels were drawn within the old verdicts. To use them with it, name a "
            "column of those verdicts as the stratum, with the sampling “stratified”."
        )
    cap = study.settings.options.get("max_false_acceptance")
    found = finding.chosen and finding.chosen.false_acceptance
    if cap and isinstance(found, Estimate) and found.low is not None and found.high:
        if found.low > cap:
            steps.insert(0, f"Hold off: the holdout breaks your cap of {level(cap)}.")
        elif found.high > cap:
            steps.append(
                f"Do not promise {level(cap)} yet: the holdout allows up to "
                f"{percent(found.high)}. A stricter cap or more labels would bring that down."
            )
    return [
        *steps,
        "Quote the holdout's figures. If you try goals until they look good, they will "
        "flatter the judge, and only fresh labels can mend that.",
    ]


def _calibration(finding: Probabilities, study: Study) -> list[Block]:
    said = "The labels do not clearly contradict the scores as probabilities."
    if wrong := [one for one in finding.bins if one.differs]:
        worst = max(wrong, key=lambda one: abs(one.claimed - one.observed.value))
        said = (
            f"No. Where the judge says about {percent(worst.claimed)}, humans pass "
            f"{percent(worst.observed.value)}. Use the scores to rank items, not as chances."
        )
    diagram = LineChart(
        f"Claimed against observed, with {level(study.confidence)} intervals",
        Scale("The judge's chance of a pass", span=(0, 1)),
        Scale("Humans pass", span=(0, 1)),
        [Curve("As claimed", (0, 1), (0, 1), "faint")],
        dots=[Dot(b.claimed, b.observed, counted(b.labels, "label")) for b in finding.bins],
    )
    detail = f"{counted(sum(one.labels for one in finding.bins), 'label')} · Brier score"
    row = Row("Mean squared error", finding.brier, detail, "brier", COEFFICIENT, "main")
    title = "0 is perfect; always saying 50% scores 0.25"
    brier = IntervalChart(title, [row], study.confidence, COEFFICIENT, span=(0, 0.25))
    return [Sentence(said), diagram, brier]


def _bar(finding: Threshold) -> Figure:
    bar = finding.judge_pass_from or finding.judge_pass_to
    assert bar
    return bar


def _direction(finding: Threshold) -> _Direction:
    return _LOWER if finding.judge_pass_to else _HIGHER


def _mix(labels: Labels) -> str:
    return f"{labels.good:,} good, {labels.bad:,} bad"
