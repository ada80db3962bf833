"""What each judge costs, and the cheapest that clears the user's bar."""

from collections.abc import Mapping, Sequence
from dataclasses import field

from judge_calibrator.errors import InputError
from judge_calibrator.figures import PROSE_ONLY, Estimate, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.options.compound import EVERY_JUDGE
from judge_calibrator.questions.agreement.judge_agreement import Agreement
from judge_calibrator.questions.judges import judges, lineup, refusals
from judge_calibrator.questions.judges.judges import Judge, Judges
from judge_calibrator.spellings import fold, listing
from judge_calibrator.stats.costs import InOut, cost
from judge_calibrator.study.study import Study

CLEARS, UNDECIDED, MISSES = "clears", "cannot tell yet", "misses"
BARS = {"least_kappa": ("kappa",), "least_recall": ("sensitivity", "specificity")}


@frozen
class Cost:
    per_thousand: Figure
    """Of 1,000 verdicts, in the currency of the prices."""
    per_month: Figure
    """At the given number of verdicts per month."""
    bar: str | None
    """Whether its intervals clear the bar, where one is given."""


@frozen
class JudgeCosts:
    judges: Mapping[str, Cost]
    """By name. With several judges, the last is their majority."""
    cheapest: str | Refusal
    """The name of the cheapest that clears the bar."""
    measured: Judge | None = field(default=None, metadata=PROSE_ONLY, repr=False)
    """The cheapest one's own figures."""
    cheaper: Sequence[str] = field(default=(), metadata=PROSE_ONLY, repr=False)
    """Those that cost less still, and might clear the bar with more labels."""


def check(study: Study) -> None:
    for key in ("tokens", "prices"):
        _for_each_judge(study, key)


def _for_each_judge(study: Study, key: str) -> list[InOut | None]:
    given = {fold(name): pair for name, pair in study.settings.options.get(key, {}).items()}
    judges = study.items.judges
    names = [fold(judge) for judge in judges]
    if unknown := [name for name in given if name not in (*names, EVERY_JUDGE)]:
        raise InputError(
            f"No judge is called {listing(unknown)}. The judges are {listing(judges, 12)}.", key
        )
    pairs = (given.get(name, given.get(EVERY_JUDGE)) for name in names)
    return [pair and InOut(*pair) for pair in pairs]


def analyse(study: Study, compared: Judges | None = None) -> JudgeCosts:
    """Only a bar needs `compared`, which is None with one judge or without labels."""
    options, names = study.settings.options, list(study.items.judges)
    tokens, prices = (_for_each_judge(study, key) for key in ("tokens", "prices"))
    each = {
        name: cost(1, used, price) if used and price else None
        for name, used, price in zip(names, tokens, prices, strict=True)
    }
    if len(names) > 1:
        known = [one for one in each.values() if one is not None]
        each[lineup.panel_name(study)] = sum(known) if len(known) == len(names) else None
    bars = {key: options[bar] for bar, keys in BARS.items() if bar in options for key in keys}
    measured = compared or (judges.analyse(study, lineup.singles(study), ()) if bars else {})

    def times(one: float | None, verdicts: float | None) -> Figure:
        if one is None:
            return refusals.NO_PRICE
        return refusals.NO_VOLUME if verdicts is None else Estimate(round(one * verdicts, 10))

    costs = {
        name: Cost(
            times(one, 1000),
            times(one, options.get("verdicts_per_month")),
            _against(measured[name].agreement, bars) if bars else None,
        )
        for name, one in each.items()
    }
    return _choose(costs, measured)


def _against(agreement: Agreement, bars: Mapping[str, float]) -> str:
    def standing(found: Figure, bar: float) -> str:
        if isinstance(found, Refusal) or found.low is None or found.high is None:
            return UNDECIDED
        return CLEARS if found.low >= bar else MISSES if found.high < bar else UNDECIDED

    standings = {standing(getattr(agreement, key), bar) for key, bar in bars.items()}
    return next(worst for worst in (MISSES, UNDECIDED, CLEARS) if worst in standings)


def _choose(costs: Mapping[str, Cost], measured: Judges) -> JudgeCosts:
    clear, hopeful = ([n for n, c in costs.items() if c.bar == x] for x in (CLEARS, UNDECIDED))
    if not any(one.bar for one in costs.values()):
        return JudgeCosts(costs, refusals.NO_BAR)
    if not clear:
        return JudgeCosts(costs, refusals.none_clears(hopeful))
    prices = {
        n: c.per_thousand.value for n, c in costs.items() if isinstance(c.per_thousand, Estimate)
    }
    # The panel costs at least as much as any of its judges.
    contenders = [name for name in clear if name != list(costs)[-1]] or clear
    if unpriced := [name for name in contenders if name not in prices]:
        return JudgeCosts(costs, refusals.unpriced(clear, unpriced))
    best = min(contenders, key=prices.__getitem__)
    cheaper = [name for name in hopeful if name in prices and prices[name] < prices[best]]
    return JudgeCosts(costs, best, measured[best], cheaper)
