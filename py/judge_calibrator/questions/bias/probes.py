"""What one deliberate change, such as padding, does to the verdict."""

from dataclasses import dataclass, replace

import numpy as np

from judge_calibrator.data.codes import positions_by_code, repeated
from judge_calibrator.document.blocks import Block, IntervalChart, Row, Sentence
from judge_calibrator.document.numbers import POINTS, counted, out_of
from judge_calibrator.figures import Estimate, Figure
from judge_calibrator.questions.bias.outcome import outcome, side
from judge_calibrator.stats.effects import Sample
from judge_calibrator.study.study import NO_PASS_RULE, Study

TITLE = "Matched probes"


@dataclass(frozen=True)
class Probe:
    pairs: int
    changed: int
    """How many verdicts differ from the original's."""
    effect: Figure
    """The probes less their originals."""
    flagged: bool
    """Allowing for the number of changes tried."""


class Probes(dict[str, Probe]):
    """By the thing changed."""

    def verdict(self, study: Study) -> str:
        scale = outcome(study)
        found = {name: one.effect for name, one in self.items() if isinstance(one.effect, Estimate)}
        if not (scale and found):
            return "cannot tell yet."
        moved = [
            f"“{name}” {'raises' if effect.value > 0 else 'lowers'} the {scale.measure} by "
            f"{scale.size(effect.value)}"
            for name, effect in found.items()
            if self[name].flagged
        ]
        tested = counted(len(found), "kind")
        return f"{'; '.join(moved)}." if moved else f"no clear effect from {tested} of change."

    def describe(self, study: Study) -> list[Block]:
        scale = outcome(study)
        unit = scale.unit if scale else POINTS
        rows = [
            Row(
                name,
                one.effect,
                f"{out_of(one.changed, one.pairs)} verdicts changed",
                unit=unit,
                emphasis="main" if one.flagged else "plain",
                flag="moves the judge" * one.flagged,
            )
            for name, one in self.items()
        ]
        title = f"Change in {scale.measure if scale else 'pass rate'}, from the original"
        blocks: list[Block] = [IntervalChart(title, rows, study.confidence, unit, (0,), 0)]
        if any(one.flagged for one in self.values()):
            remedy = (
                "If that change should not matter, say so in the rubric or strip it out before "
                "judging, then run the probes again."
            )
            blocks.append(Sentence(remedy))
        return blocks


def needs(study: Study) -> str:
    return "copies of items with one thing changed (probes)"


def applies(study: Study) -> bool:
    return study.items.probes is not None


def analyse(study: Study) -> Probes:
    probes, scale = study.items.probes, outcome(study)
    assert probes
    names, changed = probes.change.names, probes.before.level != probes.after.level
    strict = 1 - (1 - study.confidence) / len(names)
    found = Probes()
    for name, at in zip(names, positions_by_code(probes.change.codes, len(names)), strict=True):
        effect: Figure = NO_PASS_RULE
        flagged = False
        if scale:
            moves = scale.of(probes.after.take(at)) - scale.of(probes.before.take(at))
            cluster = probes.cluster[at].astype(np.intp)
            linked = cluster if repeated(cluster).any() else None
            sample = Sample(at.astype(np.intp), np.ones(len(at)), linked, study.confidence)
            effect = scale.gap(sample.mean(moves, scale.step))
            flagged = (
                side(scale.gap(replace(sample, confidence=strict).mean(moves, scale.step))) != 0
            )
        found[name] = Probe(len(at), int(np.count_nonzero(changed[at])), effect, flagged)
    return found
