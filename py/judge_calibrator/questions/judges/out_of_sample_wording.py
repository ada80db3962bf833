"""In words: how far a correction misses on labels that it has not seen."""

from judge_calibrator.document.blocks import (
    Block,
    Row,
    Section,
    Sentence,
    Table,
    differences,
)
from judge_calibrator.document.numbers import (
    POINTS,
    counted,
    out_of,
    points,
)
from judge_calibrator.figures import Refusal
from judge_calibrator.questions.judges.out_of_sample import MethodError, Validation, Validations
from judge_calibrator.stats.split_half import SPLITS
from judge_calibrator.study.study import Study

_CLEARLY_LESS = 0.8
_METHODS = {
    "judge_rate": "The judge, uncorrected",
    "pass_rate": "Corrected by the labels",
    "rogan_gladen": "Other method: Rogan–Gladen",
}


def describe_out_of_sample(finding: Validations, study: Study) -> list[Block]:
    name, validation = next(iter(finding.items()))
    if not validation.splits and isinstance(why := validation.pass_rate.miss, Refusal):
        return [Sentence(why.reason)]
    rows = [
        Row(
            label,
            (error := getattr(validation, key)).miss,
            "" if isinstance(error.miss, Refusal) else f"typically off by {_typical_miss(error)}",
            unit=POINTS,
            emphasis="main" if key == "pass_rate" else "plain",
        )
        for key, label in _METHODS.items()
    ]
    whole = ", keeping clusters whole" * (study.design.cluster is not None)
    method = (
        f"The {counted(study.items.labels, 'label')} were split in two {SPLITS} times{whole}. One "
        "half corrected the judge's rate on the other, whose true rate is known. The bars show "
        "how the miss varies over splits. With all the labels and a large run, a correction "
        "misses by about half as much; the judge's own bias stays."
    )
    blocks: list[Block] = [
        Sentence(_gain(name if len(finding) > 1 else "the judge", validation)),
        differences("Miss on the unseen half", rows, study.confidence, POINTS),
        Sentence(method, "note"),
    ]
    if len(finding) > 1:
        cells = [
            (n, *(_typical_miss(getattr(t, key)) for key in _METHODS)) for n, t in finding.items()
        ]
        table = Table("Typical miss", ("Judge", *_METHODS.values()), cells)
        blocks.append(Section("The same for every judge", [table], folded=True))
    return blocks


def _typical_miss(error: MethodError) -> str:
    if isinstance(error.typical_error, Refusal):
        return "refused"
    refused = f"; refused in {out_of(error.refused_share * SPLITS, SPLITS)} splits"
    return points(error.typical_error.value) + refused * (error.refused_share > 0)


def _gain(name: str, validation: Validation) -> str:
    raw, corrected = validation.judge_rate.typical_error, validation.pass_rate.typical_error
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
