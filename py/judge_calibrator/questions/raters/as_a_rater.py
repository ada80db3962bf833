"""Leave one rater out: whether each judge agrees with the raters as well as they do."""

from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.judges.lineup import comparable
from judge_calibrator.stats.leave_one_rater_out import Comparison, LeaveOneRaterOut
from judge_calibrator.stats.multiplicity import bonferroni
from judge_calibrator.stats.raters import fleiss_kappa
from judge_calibrator.study.study import Study

WORSE, BETTER, UNDECIDED = "worse", "better", "cannot tell"
_NO_OVERLAP = Refusal("no_overlap", "No item has this judge's verdict and two people's labels.")


@frozen
class AsRater:
    items: int
    """Those with its verdict and two or more ratings."""
    judge: Figure
    """How often the judge agrees with a rater."""
    raters: Figure
    """How often another rater does, on the same items."""
    difference: Figure
    """`judge` less `raters`."""
    verdict: str
    """"better", "worse" or "cannot tell", after Bonferroni's correction for the judges."""


AsRaters = dict[str, AsRater]
"""By judge."""


def analyse(study: Study) -> AsRaters:
    raters, judges = list(study.items.raters.values()), study.items.judges
    # A tie-breaker sees only disputes, and would make the raters look closer than they are.
    levels, classes = [rater.level for rater in raters], len(study.items.classes.names)
    if len(raters) > 2 and (fleiss := fleiss_kappa(study.design, levels, classes)):
        raters = [raters[regular] for regular in fleiss.raters]
    said = comparable(*raters, *judges.values())
    shared = LeaveOneRaterOut(study.design, said[: len(raters)])
    return {
        name: _measure(shared.compare(verdicts), study)
        for name, verdicts in zip(judges, said[len(raters) :], strict=True)
    }


def _measure(found: Comparison | None, study: Study) -> AsRater:
    if found is None:
        return AsRater(0, _NO_OVERLAP, _NO_OVERLAP, _NO_OVERLAP, UNDECIDED)
    strict = found.difference.interval(bonferroni(study.confidence, len(study.items.judges)))
    verdict = BETTER if strict.low > 0 else WORSE if strict.high < 0 else UNDECIDED
    rates = Estimate(found.judge), Estimate(found.raters)
    return AsRater(found.items, *rates, study.figure(found.difference), verdict)
