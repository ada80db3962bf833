"""The checks of readiness, each with its evidence or its remedy."""

from collections.abc import Mapping, Sequence

from judge_calibrator.document.numbers import counted, decimal
from judge_calibrator.figures import Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.study.refusals import OPENED

_GOOD_ALPHA = 0.6


@frozen
class Check:
    """One condition for relying on a judge."""

    check: str
    """The condition."""
    met: bool
    """Whether the data or the keywords show that it holds."""
    evidence: str
    """What shows it, or else what to do."""


def checks(
    named: Mapping[str, str],
    *,
    double_labelled: int,
    least_alpha: float | None,
    is_split: bool,
    is_opened: bool,
    leak: Refusal | None,
    slices: Sequence[str],
    bias_checks: Sequence[str],
    has_threshold: bool,
) -> list[Check]:
    rubric, threshold, owner = map(named.get, ("rubric_version", "threshold_version", "owner"))
    unsplit = "Make a split, or name its column, and tune on the development items alone."
    unsplit = f"{OPENED} Measure it on fresh labels." if is_opened else unsplit
    # Each has what meets it, the evidence if so, and otherwise what to do.
    found = {
        "A rubric with a version": (rubric, rubric, "Give the rubric's version."),
        "Independent raters": (
            double_labelled,
            f"Two or more labelled {counted(double_labelled, 'item')}.",
            "Have a second person label some of the same items, unaided.",
        ),
        "The raters agree": (
            (least_alpha or 0) >= _GOOD_ALPHA,
            f"Alpha is at least {decimal(least_alpha or 0)}.",
            "It cannot be measured yet."
            if least_alpha is None
            else f"Their agreement (alpha) is not shown to reach {_GOOD_ALPHA}. "
            "Sharpen the rubric.",
        ),
        "Separate splits": (
            is_split and not (leak or is_opened),
            "Development labels are kept apart from those reported on.",
            leak.reason if leak else unsplit,
        ),
        "Slices": (
            slices,
            f"By {', '.join(slices)}.",
            "Slice by what matters, such as topic or language.",
        ),
        "Bias checks": (
            {*bias_checks} - {"leniency"},
            f"Checked: {', '.join(bias_checks).replace('_', '-')}.",
            "Check length, position, probes or self-preference.",
        ),
        "A frozen threshold": (
            threshold or not has_threshold,
            threshold if has_threshold else "The judge gives verdicts, so there is none to tune.",
            "Choose it on the development split, then give its version.",
        ),
        "An owner": (owner, owner, "Name who answers for this judge."),
    }
    return [
        Check(name, bool(met), str(yes if met else no)) for name, (met, yes, no) in found.items()
    ]
