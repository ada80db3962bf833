"""The correction tried on labels that it has not seen."""

from dataclasses import dataclass

import numpy as np

from judge_calibrator.document.blocks import Block, IntervalChart, Row, Section, Sentence, Table
from judge_calibrator.document.numbers import POINTS, counted, out_of, points
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.questions.judges import lineup
from judge_calibrator.stats.binomial import Floats
from judge_calibrator.stats.split_half import SPLITS, SplitHalf
from judge_calibrator.study.study import Study

TITLE = "Does the correction work here?"
TOPIC = "Judges"
HINT = ""
_FEWEST_UNITS = 20
_CLEARLY_LESS = 0.8
_METHODS = {
    "judge_rate": "The judge, uncorrected",
    "pass_rate": "Corrected by the labels",
    "rogan_gladen": "Other method: Rogan–Gladen",
}
_NEVER = Refusal("always_refused", "It gives no rate in any split.")
_WEIGHTED = Refusal("weighted_draw", "Its formula does not allow for labels drawn within groups.")


@dataclass(frozen=True)
class Tried:
    """Over the splits in which the method gives a rate."""

    typical_error: Figure
    """The mean size of the miss."""
    miss: Figure
    """Its rate less the humans': the mean, and the bounds that hold most of the splits."""
    refused_share: float


@dataclass(frozen=True)
class Trial:
    splits: int
    judge_rate: Tried
    pass_rate: Tried
    rogan_gladen: Tried


class Trials(dict[str, Trial]):
    """By judge."""

    def describe(self, study: Study) -> list[Block]:
        name, trial = next(iter(self.items()))
        rows = [
            Row(
                label,
                (tried := getattr(trial, key)).miss,
                "" if isinstance(tried.miss, Refusal) else f"typically off by {_summary(tried)}",
                unit=POINTS,
                emphasis="main" if key == "pass_rate" else "plain",
            )
            for key, label in _METHODS.items()
        ]
        whole = ", keeping clusters whole" * (study.design.cluster is not None)
        method = (
            f"The {counted(study.labels, 'label')} were split in two {SPLITS} times{whole}. One "
            "half corrected the judge's rate on the other, whose true rate is known. The bars show "
            "how the miss varies over splits. With all the labels and a large run, a correction "
            "misses by about half as much; the judge's own bias stays."
        )
        blocks: list[Block] = [
            Sentence(_verdict(name if len(self) > 1 else "the judge", trial)),
            IntervalChart("Miss on the unseen half", rows, study.confidence, POINTS, (0,), 0),
            Sentence(method, "note"),
        ]
        if len(self) > 1:
            cells = [(n, *(_summary(getattr(t, key)) for key in _METHODS)) for n, t in self.items()]
            table = Table("Typical miss", ("Judge", *_METHODS.values()), cells)
            blocks.append(Section("The same for every judge", [table], folded=True))
        return blocks


def _summary(tried: Tried) -> str:
    if isinstance(tried.typical_error, Refusal):
        return "refused"
    refused = f"; refused in {out_of(tried.refused_share * SPLITS, SPLITS)} splits"
    return points(tried.typical_error.value) + refused * (tried.refused_share > 0)


def _verdict(name: str, trial: Trial) -> str:
    raw, corrected = trial.judge_rate.typical_error, trial.pass_rate.typical_error
    if isinstance(raw, Refusal) or isinstance(corrected, Refusal):
        return "No labelled item has a verdict, so there is nothing to correct."
    said = (
        f"On labels that it has not seen, the corrected rate is typically off by "
        f"{points(corrected.value)}, and {name} alone by {points(raw.value)}."
    )
    if corrected.value < _CLEARLY_LESS * raw.value:
        return f"Yes. {said}"
    return (
        f"No clear gain shows. {said} Still quote the corrected rate: only its interval allows "
        "for the judge's errors."
    )


def applies(study: Study) -> bool:
    if not study.items.judges or study.passing is None:
        return False
    stands_for_run = study.scope.is_the_run
    return stands_for_run and study.design.labelled_clusters >= _FEWEST_UNITS


def analyse(study: Study) -> Trials:
    assert study.passing
    halves, trials = SplitHalf(study.design, study.passing[0]), Trials()
    for name, own in lineup.singles(study).items():
        if own.passing:
            misses = halves.errors(own.piles, own.passing[1])
            raw, corrected, textbook = (_tried(one, study.confidence) for one in misses)
            if study.design.reweighted:
                textbook = Tried(_WEIGHTED, _WEIGHTED, 1.0)
            trials[name] = Trial(SPLITS, raw, corrected, textbook)
    return trials


def _tried(misses: Floats, confidence: float) -> Tried:
    if not len(misses):
        return Tried(_NEVER, _NEVER, 1.0)
    # Rounded, so that the order of a sum leaves no trace on any platform.
    ordered, tail = np.sort(misses).round(10), int(len(misses) * (1 - confidence) / 2 + 1e-9)
    mean, size = (round(float(x.mean()), 10) for x in (misses, np.abs(misses)))
    low, high = min(mean, float(ordered[tail])), max(mean, float(ordered[-1 - tail]))
    miss = Estimate(mean, low, high) if low < high else Estimate(mean, note="Alike in every split.")
    return Tried(Estimate(size), miss, (SPLITS - len(misses)) / SPLITS)


describe = Trials.describe
