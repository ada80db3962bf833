"""For a judge that picks the better of two responses: how often humans would pick each."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from judge_calibrator.data.spellings import listing
from judge_calibrator.document.blocks import Block, IntervalChart, Row, Sentence, Strong
from judge_calibrator.document.numbers import POINTS, counted, level, out_of, percent, points
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.questions.rate.calibration import NO_VERDICTS
from judge_calibrator.questions.rate.headline import ALL_UNSURE
from judge_calibrator.questions.systems import standings
from judge_calibrator.stats import rates
from judge_calibrator.stats.binomial import Interval
from judge_calibrator.stats.design import Flags
from judge_calibrator.study import disputes
from judge_calibrator.study.study import Study, figure

TITLE = "The win rate"
TOPIC = "Answer"
HINT = ""
_OUTCOMES = {"a_wins": "A wins", "b_wins": "B wins", "ties": "Ties"}
_POSITIONS = "many_systems"
_BY_LABEL = Refusal(
    "by_label_unsupported", "Labels drawn by human label cannot correct a share of wins."
)


@dataclass(frozen=True)
class WinRate:
    """Shares of all comparisons. `ties` is absent where nobody can say "tie"."""

    a_wins: Figure
    b_wins: Figure
    ties: Figure | None
    lead: Figure
    """A's share minus B's."""
    judge: Mapping[str, Figure]
    """The same shares, uncorrected, of all scored comparisons."""

    def describe(self, study: Study) -> list[Block]:
        scored = int(np.count_nonzero(study.judge.level >= 0))
        corrected = f"corrected by {counted(study.labels, 'label')}"
        rows = []
        for key, judged in self.judge.items():
            if isinstance(rate := getattr(self, key), Estimate):
                rows.append(Row(_OUTCOMES[key], rate, corrected, key, emphasis="main"))
            if isinstance(judged, Estimate):
                detail = f"{out_of(judged.value * scored, scored)}, uncorrected"
                rows.append(
                    Row(f"{_OUTCOMES[key]}, by the judge", judged, detail, emphasis="faint")
                )
        chart = IntervalChart("Share of all comparisons", rows, study.confidence)
        return [*self._verdict(study), *([chart] if rows else [])]

    def _verdict(self, study: Study) -> list[Block]:
        lead, a, b = self.lead, self.a_wins, self.b_wins
        if isinstance(lead, Refusal) and lead.refused == _POSITIONS:
            opening = Strong("These battles have no single win rate.", "win_rate")
            return [Sentence(opening, "lead"), Sentence(lead.reason, "notice")]
        if isinstance(lead, Refusal):
            return [
                Sentence(Strong("The true win rate cannot be given yet.", "win_rate"), "lead"),
                *standings.with_remedy(lead),
            ]
        assert isinstance(a, Estimate)
        assert isinstance(b, Estimate)
        assert lead.low is not None
        assert lead.high is not None
        winner = "A" if lead.low > 0 else "B" if lead.high < 0 else ""
        verdict = f"Humans prefer {winner}." if winner else "Cannot tell yet which humans prefer."
        shares = f" A wins about {percent(a.value)} of comparisons and B {percent(b.value)}"
        if isinstance(self.ties, Estimate):
            shares += f", with {percent(self.ties.value)} tied"
        interval = f"{level(study.confidence)} interval {POINTS.bounds(lead)}"
        said = f"A's share minus B's is {POINTS.write(lead.value)} ({interval})."
        has_label = disputes.has_label(study)
        if split := int(np.count_nonzero(has_label & (study.items.human.level < 0))):
            said += f" The {counted(split, 'disputed item')} count by the raters' shares."
        if unsure := int(np.count_nonzero(study.labelled & ~has_label)):
            said += f" The intervals allow for settling {counted(unsure, 'unsure label')} any way."
        if not winner:
            more = "labels" if study.labels < study.size else "comparisons"
            said += f" More {more} would narrow it."
        blocks: list[Block] = [
            Sentence((Strong(verdict, "win_rate"), f"{shares}."), "lead"),
            Sentence(said),
        ]
        judged_a, judged_b = self.judge["a_wins"], self.judge["b_wins"]
        if winner and isinstance(judged_a, Estimate) and isinstance(judged_b, Estimate):
            judged_lead = judged_a.value - judged_b.value
            if judged_lead * lead.value < 0:
                wrong = f"The judge has it the wrong way round: it puts {winner} "
                blocks.append(Sentence(f"{wrong}{points(judged_lead)} behind.", "notice"))
        return blocks


def is_pairwise(study: Study) -> bool:
    """Whether the labels choose between two responses."""
    return study.items.sides is not None


applies = is_pairwise


def analyse(study: Study) -> WinRate:
    outcomes = _outcomes(study)
    if study.items.positions:
        why = _many_systems(study.items.positions)
        return WinRate(why, why, why if "ties" in outcomes else None, why, {})
    verdicts = study.judge.level
    scored = study.design.subset(verdicts >= 0)
    judged = {
        key: figure(rates.proportion(scored, classes[verdicts], study.confidence), NO_VERDICTS)
        for key, classes in outcomes.items()
    }
    if study.closed or study.method.is_case_control:
        closed = study.closed or _BY_LABEL
        return WinRate(closed, closed, closed if "ties" in outcomes else None, closed, judged)
    labels, votes = study.items.human.level, disputes.on_classes(study)
    bounds = {key: disputes.chosen_by(labels, votes, chosen) for key, chosen in outcomes.items()}
    # The lead runs from −1 to 1, and is measured from 0 to 1.
    wins, losses = bounds["a_wins"], bounds["b_wins"]
    bounds["lead"] = (1 + wins[0] - losses[1]) / 2, (1 + wins[1] - losses[0]) / 2
    won = {
        k: rates.corrected_between(study.piles, *one, study.confidence) for k, one in bounds.items()
    }
    found = {key: figure(one.interval if one else None, ALL_UNSURE) for key, one in won.items()}
    if lead := won["lead"]:
        found["lead"] = figure(Interval(*(2 * end - 1 for end in lead.interval)), ALL_UNSURE)
    a, b, ties = found["a_wins"], found["b_wins"], found.get("ties")
    if isinstance(a, Estimate) and isinstance(b, Estimate) and isinstance(ties, Estimate):
        # An unsure label is already half A's and half B's, and the shares must add up.
        ties = replace(ties, value=max(ties.low or 0.0, 1 - a.value - b.value))
    return WinRate(a, b, ties, found["lead"], judged)


def _outcomes(study: Study) -> dict[str, Flags]:
    """The classes of each outcome. Any that names neither response is a tie."""
    assert study.items.sides
    levels = np.arange(len(study.items.classes.names))
    a, b = (levels == side for side in study.items.sides)
    return {"a_wins": a, "b_wins": b} | ({"ties": ~a & ~b} if len(levels) > 2 else {})


def _many_systems(columns: tuple[str, str]) -> Refusal:
    return Refusal(
        _POSITIONS,
        f"A and B are positions here, not systems: {listing(columns)} change from row to row, so "
        "a share of wins for A would say nothing about any system. To compare two, keep their "
        "battles, with the same one as A in every row. The judge's agreement and bias still hold.",
    )


describe = WinRate.describe
