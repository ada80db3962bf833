"""Whether each judge agrees with the raters as well as they agree with each other."""

from dataclasses import dataclass

from judge_calibrator.document.blocks import Block, IntervalChart, Row, Sentence
from judge_calibrator.document.numbers import POINTS, counted, percent, points
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.questions.agreement import pass_fail
from judge_calibrator.questions.judges.judges import named
from judge_calibrator.questions.judges.lineup import comparable
from judge_calibrator.stats.leave_one_rater_out import SharedRatings, StandIn
from judge_calibrator.stats.raters import fleiss_kappa
from judge_calibrator.study.study import Study, figure

TITLE = "As good as a person?"
TOPIC = "Judges"
HINT = "Two or more raters and a judge: whether the judge is as good as one of them."
WORSE, BETTER, UNDECIDED = "worse", "better", "cannot tell"
_NO_OVERLAP = Refusal("no_overlap", "No item has this judge's verdict and two people's labels.")


@dataclass(frozen=True)
class AsRater:
    items: int
    judge: Figure
    """How often the judge agrees with a rater."""
    raters: Figure
    """How often another rater does, on the same items."""
    difference: Figure
    verdict: str


class AsRaters(dict[str, AsRater]):
    def describe(self, study: Study) -> list[Block]:
        rows = [
            Row(name, one.difference, _basis(one), unit=POINTS, flag=_flag(one))
            for name, one in self.items()
        ]
        title = "Agreement with a rater: the judge's, less another rater's"
        method = (
            "Each rater is left out in turn, and the judge takes their place against the rest. "
            "Raters who saw few of the shared items, such as a tie-breaker, do not count."
        )
        return [
            Sentence(self._verdict()),
            # With several judges, their comparison has just said this.
            *pass_fail.scope_notice(study.scope) * (len(self) == 1),
            IntervalChart(title, rows, study.confidence, POINTS, (0,), 0),
            Sentence(
                method + " Verdicts allow for the number of judges." * (len(self) > 1), "note"
            ),
        ]

    def _verdict(self) -> str:
        def having(verdict: str) -> list[str]:
            return [name for name, one in self.items() if one.verdict == verdict]

        said = []
        if better := having(BETTER):
            said.append(
                f"Raters agree more with {named(better)} than with each other. Check kappa too: "
                "where raters differ a lot, always giving the commonest answer does as much."
            )
        lows = {
            name: found.low
            for name in having(UNDECIDED)
            if isinstance(found := self[name].difference, Estimate) and found.low is not None
        }
        if lows:
            said.append(f"Cannot tell yet for {named(list(lows))}.")
            if (lowest := min(lows.values())) < 0:
                said.append(f"A shortfall of up to {points(lowest)} against a rater is possible.")
        if worse := having(WORSE):
            said.append(
                f"Raters agree less with {named(worse)} than with each other, so there is room "
                "to improve: start from the disagreements."
            )
        return " ".join(said) or "This needs items that two people and a judge all rated."


def _flag(one: AsRater) -> str:
    return "" if one.verdict == UNDECIDED else one.verdict


def _basis(one: AsRater) -> str:
    if isinstance(one.judge, Refusal) or isinstance(one.raters, Refusal):
        return ""
    rates = f"{percent(one.judge.value)} against {percent(one.raters.value)}"
    return f"{rates}, on {counted(one.items, 'item')}"


def applies(study: Study) -> bool:
    return len(study.items.raters) > 1 and bool(study.items.judges) and not study.leak


def analyse(study: Study) -> AsRaters:
    raters, judges = list(study.items.raters.values()), study.items.judges
    # A tie-breaker sees only disputes, and would make the raters look closer than they are.
    levels, classes = [rater.level for rater in raters], len(study.items.classes.names)
    if len(raters) > 2 and (
        fleiss := fleiss_kappa(study.design, levels, classes, study.confidence)
    ):
        raters = [raters[regular] for regular in fleiss.raters]
    said = comparable(*raters, *judges.values())
    shared = SharedRatings(study.design, said[: len(raters)])
    return AsRaters(
        (name, _measure(shared.stand_in(verdicts), study.confidence, len(judges)))
        for name, verdicts in zip(judges, said[len(raters) :], strict=True)
    )


def _measure(found: StandIn | None, confidence: float, judges: int) -> AsRater:
    if found is None:
        return AsRater(0, _NO_OVERLAP, _NO_OVERLAP, _NO_OVERLAP, UNDECIDED)
    shown = strict = found.difference(confidence)
    if judges > 1:
        strict = found.difference(1 - (1 - confidence) / judges)
    assert strict
    verdict = BETTER if strict.low > 0 else WORSE if strict.high < 0 else UNDECIDED
    rates = Estimate(found.judge), Estimate(found.raters)
    return AsRater(found.items, *rates, figure(shown, _NO_OVERLAP), verdict)


describe = AsRaters.describe
