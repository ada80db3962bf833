"""A draw's decision, in blocks."""

from collections.abc import Iterator

from judge_calibrator.document import looks
from judge_calibrator.document.blocks import (
    Block,
    IntervalChart,
    Row,
    Section,
    Sentence,
    Strong,
    refusal,
)
from judge_calibrator.document.numbers import PERCENT, POINTS, counted, level, roughly_more
from judge_calibrator.figures import Refusal
from judge_calibrator.release.decision import Decision
from judge_calibrator.release.question_wording import asked, claim
from judge_calibrator.stats.looks import level_at

_CHARTS = {
    "min_pass_rate": ("True pass rate, against the bar", PERCENT),
    "max_regression": ("The change, against the drop allowed", POINTS),
}
_STANDINGS = {"pass": "clears the bar", "fail": "misses the bar", "inconclusive": "not clear yet"}


def describe(found: Decision) -> Section:
    return Section("The decision", [*opening(found), *grounds(found)], "decision")


def opening(found: Decision) -> list[Block]:
    record = found.record
    labels = max(one.labels for one in record.criteria.values())
    so_far = f"{counted(labels, 'labelled item')}, at look {found.look:,}"
    if found.is_clear:
        lead = Strong(f"Stop, it is clear: {answer(found)}.", "decision")
        return [Sentence(lead, "lead"), Sentence(f"That took {so_far}.")]
    refused = dict.fromkeys(r.figure for r in found.rules if isinstance(r.figure, Refusal))
    left = max(one.items - one.labels for one in record.criteria.values())
    onward, more = ": label the next batch.", ""
    if not left:
        onward = ", and every item is labelled."
        more = " Only a larger run could tell, or settling any unsure labels."
    elif refused:
        onward = "."
    elif not found.more_labels or found.more_labels > left:
        more = " It is so near the bar that labelling the whole run may not tell."
    else:
        more = f" If the figure stays put, {roughly_more(found.more_labels, 'label')} would tell."
    return [
        Sentence(Strong(f"Not clear yet{onward}", "decision"), "lead"),
        Sentence(
            f"{asked(found.question, _systems(found), record.target)} So far: {so_far}.{more}"
        ),
        *(block for why in refused for block in refusal(why)),
    ]


def answer(found: Decision) -> str:
    """Of a decision that is clear."""
    deciding = [rule for rule in found.rules if rule.outcome == found.outcome]
    kinds, is_met = dict.fromkeys(rule.rule for rule in deciding), found.outcome == "pass"
    about = found.question, _systems(found), found.record.target
    said = ", and ".join(claim(kind, *about, is_met) for kind in kinds)
    if len(found.record.criteria) > 1:
        said += ", on every criterion" if is_met else ", on at least one criterion"
    return said


def grounds(found: Decision) -> Iterator[Block]:
    confidence, criteria = found.record.confidence, found.record.criteria.values()
    shown = confidence
    if found.look > 1:
        at_look = min(level_at(confidence, found.look, one.labels) for one in criteria)
        shown = looks.as_shown(at_look)
    for kind, (title, unit) in _CHARTS.items():
        rules = [r for r in found.rules if r.rule == kind and not isinstance(r.figure, Refusal)]
        rows = [
            Row(r.subject, r.figure, unit=unit, emphasis="main", detail=_STANDINGS[r.outcome])
            for r in rules
        ]
        if rows:
            yield IntervalChart(title, rows, shown, unit, (rules[0].bar,), rules[0].bar)
    if found.look > 1:
        yield Sentence(looks.why_wider(found.look, confidence), "note")
    if found.is_clear and found.look > 1:
        caution = (
            f"The {level(confidence)} intervals below do not allow for stopping once it was "
            "clear, which leans their figures a little away from the bar."
        )
        yield Sentence(caution, "note")


def _systems(found: Decision) -> list[str]:
    return [*dict.fromkeys(name for one in found.record.criteria.values() for name in one.gaps)]
