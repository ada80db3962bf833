"""Each check's one-line verdict, then its charts and remedy, then what would unlock the others."""

from collections.abc import Callable
from typing import Any

from judge_calibrator.document.blocks import (
    Block,
    Bullets,
    IntervalChart,
    Row,
    Section,
    Sentence,
    Strong,
    differences,
)
from judge_calibrator.document.numbers import POINTS, counted, out_of, percent, points
from judge_calibrator.figures import Estimate
from judge_calibrator.questions.bias import effects_wording as effects
from judge_calibrator.questions.bias.bias import Bias
from judge_calibrator.questions.bias.measure import measure_of, side
from judge_calibrator.questions.bias.position import Position
from judge_calibrator.questions.bias.self_preference import Acceptance, SelfPreference
from judge_calibrator.study.study import Study

_SCOPES = {
    "reweighted": "The labels were drawn within groups, so these figures are reweighted to the "
    "run. The counts beside them are as labelled.",
    "recalls-only": "You chose this set's mix of good and bad, so figures that blend the two "
    "describe this set only.",
    "this-set": "These checks describe these items only. The judge may do otherwise on the run.",
}
_FLIPS_MATTER = 0.05
_OWN_FAMILY_REMEDY = (
    "Whatever the cause, its raw verdicts flatter that family. Compare systems on rates corrected "
    "with their own labels, or use a judge from another family."
)


def describe_bias(finding: Bias, study: Study) -> list[Block]:
    verdicts, sections, wanted = [], [], []
    for key, (title, verdict, describe) in _CHECKS.items():
        if found := getattr(finding, key):
            verdicts.append((Strong(f"{title}: "), verdict(found, study)))
            sections.append(Section(title, describe(found, study), key))
        elif needs := _needs(study)[key]:
            wanted.append(needs)
    blocks: list[Block] = [Bullets(verdicts)]
    if study.items.labels and study.audit.scope in _SCOPES:
        blocks.append(Sentence(_SCOPES[study.audit.scope], "notice"))
    blocks += [section for section in sections if section.blocks]
    if wanted:
        blocks.append(Sentence(f"For more checks, give {'; '.join(wanted)}.", "note"))
    return blocks


def _needs(study: Study) -> dict[str, str]:
    """What would unlock each check, where that is worth saying."""
    pairwise, labelled = bool(study.items.sides), bool(study.items.labels)
    lengths = "the lengths of A and B" if pairwise else "a length or text column"
    for_preference = {
        "a system column": study.items.system,
        "what passes": study.items.passing,
        "the judge's own family": study.settings.options.get("judge_family"),
    }
    missing = " and ".join(name for name, given in for_preference.items() if not given)
    return {
        "position": "the verdict with the order swapped (position)" * pairwise,
        "length": f"{lengths}{' and human labels' * (not labelled)} (length)"
        if measure_of(study)
        else "what passes (length, leniency)",
        "probes": "copies of items with one thing changed (probes)",
        "self_preference": f"{missing} (self-preference)" * (labelled and not pairwise),
        "leniency": "human labels (leniency)" * (not labelled),
    }


def _position_verdict(finding: Position, study: Study) -> str:
    if not isinstance(finding.flip_rate, Estimate):
        return "cannot tell yet."
    flips = f"{percent(finding.flip_rate.value)} of verdicts change when the order is swapped"
    if finding.flagged:
        return f"it favours the response shown {finding.favoured_seat}, and {flips}."
    tested = isinstance(finding.first_seat_wins, Estimate)
    return f"{flips}{', with no seat clearly favoured' * tested}."


def _describe_position(finding: Position, study: Study) -> list[Block]:
    flips = f"{out_of(finding.flips, finding.pairs)} pairs · flip rate"
    rows = [
        Row("Verdicts that change", finding.flip_rate, flips, "flip_rate", emphasis="main"),
        Row(
            "Wins for the first seat",
            finding.first_seat_wins,
            f"{counted(2 * finding.pairs, 'verdict')}; 50% is fair",
            "first_seat_wins",
        ),
    ]
    if finding.labelled:
        rows += [
            Row(
                "Agrees with humans, one order",
                finding.agreement,
                counted(finding.labelled, "pair"),
            ),
            Row(
                "Agrees, if it survives the swap",
                finding.surviving_agreement,
                f"{out_of(finding.surviving, finding.labelled)} pairs",
                "surviving_agreement",
            ),
        ]
    title = "With the order swapped"
    blocks: list[Block] = [IntervalChart(title, rows, study.confidence, span=(0, 1), reference=0.5)]
    if side(finding.flip_rate, 0.5) > 0:
        doubt = (
            "Most verdicts change. Check what the swapped ones name: if “A” there means "
            "whichever came first, say that they name the seat."
        )
        blocks.append(Sentence(doubt, "notice"))
    if finding.flagged or side(finding.flip_rate, _FLIPS_MATTER) > 0:
        remedy = (
            "Judge every pair in both orders. Count a win only where both agree, and call the "
            "rest ties or send them to a person."
        )
        blocks.append(Sentence(remedy))
    return blocks


def _self_preference_verdict(finding: SelfPreference, study: Study) -> str:
    own, others = finding.own.false_acceptance, finding.others.false_acceptance
    if not (isinstance(own, Estimate) and isinstance(others, Estimate)):
        return "cannot tell yet."
    said = (
        f"it passes {percent(own.value)} of its own family's bad responses and "
        f"{percent(others.value)} of the others'"
    )
    if finding.length_could_explain:
        return f"possibly, as {said}, but length could explain that."
    if finding.flagged:
        return f"yes, {said}."
    assert isinstance(finding.gap, Estimate)
    missed = f"; up to {points(finding.gap.high or 0)} could be missed" * (side(finding.gap) == 0)
    return f"no sign, as {said}{missed}."


def _describe_self_preference(finding: SelfPreference, study: Study) -> list[Block]:
    confidence, title = study.confidence, "Bad responses let through"
    rates = [
        _acceptance(finding.own, "Its own family", True),
        _acceptance(finding.others, "Other systems", False),
    ]
    gaps = [Row("Own minus others", finding.gap, key="self_preference", unit=POINTS)]
    if finding.gap_given_length:
        gaps.append(Row("Among responses of like length", finding.gap_given_length, unit=POINTS))
    blocks: list[Block] = [
        IntervalChart(title, rates, confidence, span=(0,)),
        differences("The difference", gaps, confidence, POINTS),
    ]
    if side(finding.gap) > 0:
        blocks.append(Sentence(f"{_on_length(finding)} {_OWN_FAMILY_REMEDY}"))
    rows = [_acceptance(one, name, name in finding.family) for name, one in finding.systems.items()]
    if len(rows) > 2:
        chart = IntervalChart(title, rows, confidence, span=(0,))
        blocks.append(Section("By system", [chart], folded=True))
    return blocks


def _acceptance(finding: Acceptance, label: str, is_own: bool) -> Row:
    detail = f"{out_of(finding.passed, finding.bad)} bad responses"
    return Row(label, finding.false_acceptance, detail, emphasis="main" if is_own else "plain")


def _on_length(finding: SelfPreference) -> str:
    if finding.gap_given_length is None:
        return "Length might be the cause: give a length or text column to check."
    if finding.length_could_explain:
        return "Among responses of like length, the difference can no longer be shown."
    return "Length does not explain it, though style or the kind of mistake might."


_CHECKS: dict[str, tuple[str, Callable[[Any, Study], str], Callable[[Any, Study], list[Block]]]] = {
    "position": ("Position", _position_verdict, _describe_position),
    "length": ("Length", effects.length_verdict, effects.describe_length),
    "probes": ("Matched probes", effects.probes_verdict, effects.describe_probes),
    "self_preference": ("Self-preference", _self_preference_verdict, _describe_self_preference),
    "leniency": ("Leniency and range", effects.leniency_verdict, effects.describe_leniency),
}
