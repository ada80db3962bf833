"""The arithmetic of a pass rate that rests on more than six counts."""

from judge_calibrator.document.blocks import Section, Sentence, Table
from judge_calibrator.document.numbers import percent
from judge_calibrator.questions.rate.calibration import Calibration
from judge_calibrator.questions.rate.strata import post_strata

_MOST_ROWS = 60
_BANDS = (
    " Large piles are cut into bands, from what the judges liked least to what they liked most. "
    "For that, each judge's scores or verdicts are put in units of their own spread and added up. "
    "The cuts go where they best separate those sums, and never look at what the labels say."
)


def describe(result: Calibration) -> Section:
    study = result.study
    shown, count = post_strata(study, _MOST_ROWS)
    sizes = _size_classes(study.post_strata.by_size.size_limits)
    rows = [
        (
            (f"{one.group}: " if one.group is not None else "")
            + ("judge failed", "judge passed", "unscored")[one.passed]
            + f", band {one.band} of {one.bands}" * (one.bands > 1)
            + sizes[one.size_class],
            f"{one.items:,.0f}",
            percent(one.weight),
            f"{one.labels:,.0f}",
            f"{one.good:,g}",
        )
        for one in shown
    ]
    title = "The piles" + f" (the first {_MOST_ROWS} of {count:,})" * (count > len(rows))
    explanation = Sentence(
        "The answer sorts all items into piles, lets the labels say what share of each pile is "
        "really good, and adds those shares up by the piles' weights. Piles of one verdict that "
        "expect under five labels, and weigh little, are taken together. An unsure label counts "
        "half, and a disputed one as the share of raters who passed it." + _BANDS * result.is_graded
    )
    table = Table(title, ("Pile", "Items", "Weight", "Labels", "Good"), rows)
    return Section(
        "The arithmetic, with your numbers", [explanation, table], "working", folded=True
    )


def _size_classes(limits: tuple[int, ...]) -> list[str]:
    if not limits:
        return [""]
    return [*(f", clusters of up to {n:,}" for n in limits), f", clusters of over {limits[-1]:,}"]
