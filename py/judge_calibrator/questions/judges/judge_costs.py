"""What each judge costs, and the cheapest that clears the user's bar."""

from collections.abc import Mapping
from dataclasses import dataclass

from judge_calibrator.document.blocks import Block, Sentence, Strong, Table
from judge_calibrator.document.numbers import decimal, out_of, percent
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.questions.agreement.pass_fail import Agreement
from judge_calibrator.questions.judges import judges, lineup
from judge_calibrator.questions.judges.judge_options import OPTIONS as _OPTIONS
from judge_calibrator.questions.judges.judge_options import for_each
from judge_calibrator.stats.costs import cost
from judge_calibrator.study.study import Study

TITLE = "The cheapest judge that will do"
TOPIC = "Judges"
HINT = ""
CLEARS, UNDECIDED, MISSES = "clears", "cannot tell yet", "misses"
_BARS = {"least_kappa": ("kappa",), "least_recall": ("sensitivity", "specificity")}
_NO_PRICE = Refusal("no_price", "This needs the tokens and prices of every judge involved.")
_NO_VOLUME = Refusal("no_volume", "The number of verdicts per month is not given.")


@dataclass(frozen=True)
class Cost:
    per_thousand: Figure
    per_month: Figure
    bar: str | None
    """Whether its intervals clear the bar, where one is given."""


@dataclass(frozen=True)
class JudgeCosts:
    judges: Mapping[str, Cost]
    cheapest: str | Refusal

    def describe(self, study: Study) -> list[Block]:
        options = study.settings.options
        columns = {
            "Your bar": [one.bar or "" for one in self.judges.values()],
            "Per 1,000 verdicts": [_money(one.per_thousand) for one in self.judges.values()],
            "Per month": [_money(one.per_month) for one in self.judges.values()],
        }
        shown = {head: [x or "not given" for x in xs] for head, xs in columns.items() if any(xs)}
        names = [Strong(name) if name == self.cheapest else name for name in self.judges]
        rows = list(zip(names, *shown.values(), strict=True))
        blocks: list[Block] = [Sentence(self._verdict(study))]
        if shown:
            blocks.append(
                Table("Costs are in the currency of your prices", ("Judge", *shown), rows)
            )
        kappa, recall = options.get("least_kappa"), options.get("least_recall")
        bars = [] if kappa is None else [f"kappa of {kappa:g}"]
        bars += [] if recall is None else [f"{percent(recall)} of bad caught and of good passed"]
        if bars:
            said = f"Your bar is {', and '.join(bars)}. The whole interval must reach it."
            blocks.append(Sentence(said, "note"))
        return blocks

    def _verdict(self, study: Study) -> str:
        if isinstance(self.cheapest, Refusal):
            return self.cheapest.reason
        prices, chosen = _prices(self.judges), judges.analyse(study)[self.cheapest]
        where = " on this set" * (not study.scope.is_the_run)
        said = (
            f"The cheapest that clears your bar{where} is {self.cheapest}, at "
            f"{_money(self.judges[self.cheapest].per_thousand)} per 1,000 verdicts."
        )
        if chosen.unscored:
            unscored = out_of(chosen.unscored, chosen.unscored + chosen.items)
            said += f" It gives no verdict on {unscored} labelled items."
        cheaper = [name for name, price in prices.items() if price < prices[self.cheapest]]
        if hopeful := [name for name in cheaper if self.judges[name].bar == UNDECIDED]:
            said += f" With more labels, {judges.named(hopeful)} might clear it for less."
        return said


def _money(amount: Figure) -> str:
    if isinstance(amount, Refusal):
        return ""
    return f"{amount.value:.2g}" if 0 < amount.value < 0.1 else decimal(amount.value, 2)


def applies(study: Study) -> bool:
    asked = study.settings.options.keys() & _OPTIONS.keys()
    return bool(asked and study.items.judges) and not study.leak


def check(study: Study) -> None:
    for key in ("tokens", "prices"):
        for_each(list(study.items.judges), study.settings.options.get(key, {}), key)


def analyse(study: Study) -> JudgeCosts:
    options, names = study.settings.options, list(study.items.judges)
    tokens, prices = (for_each(names, options.get(key, {}), key) for key in ("tokens", "prices"))
    each = {
        name: cost(1, used, price) if used and price else None
        for name, used, price in zip(names, tokens, prices, strict=True)
    }
    if len(names) > 1:
        known = [one for one in each.values() if one is not None]
        each[lineup.panel_name(study)] = sum(known) if len(known) == len(names) else None
    bars = {key: options[bar] for bar, keys in _BARS.items() if bar in options for key in keys}

    def times(one: float | None, verdicts: float | None) -> Figure:
        if one is None:
            return _NO_PRICE
        return _NO_VOLUME if verdicts is None else Estimate(round(one * verdicts, 10))

    costs = {
        name: Cost(
            times(one, 1000),
            times(one, options.get("verdicts_per_month")),
            _against(judges.analyse(study)[name].agreement, bars) if bars else None,
        )
        for name, one in each.items()
    }
    return JudgeCosts(costs, _cheapest(costs))


def _against(agreement: Agreement, bars: Mapping[str, float]) -> str:
    def standing(found: Figure, bar: float) -> str:
        if isinstance(found, Refusal) or found.low is None or found.high is None:
            return UNDECIDED
        return CLEARS if found.low >= bar else MISSES if found.high < bar else UNDECIDED

    standings = {standing(getattr(agreement, key), bar) for key, bar in bars.items()}
    return next(worst for worst in (MISSES, UNDECIDED, CLEARS) if worst in standings)


def _prices(costs: Mapping[str, Cost]) -> dict[str, float]:
    return {
        n: c.per_thousand.value for n, c in costs.items() if isinstance(c.per_thousand, Estimate)
    }


def _cheapest(costs: Mapping[str, Cost]) -> str | Refusal:
    clear, hopeful = ([n for n, c in costs.items() if c.bar == x] for x in (CLEARS, UNDECIDED))
    if not any(one.bar for one in costs.values()):
        return Refusal("no_bar", "Give a least kappa or recall to find the cheapest that will do.")
    if not clear and hopeful:
        said = (
            f"No judge is shown to clear your bar. With more labels, {judges.named(hopeful)} might."
        )
        return Refusal("none_shown_to_clear", said)
    if not clear:
        return Refusal("none_clears", "Every judge misses your bar. Try another prompt or model.")
    prices = _prices(costs)
    # The panel costs at least as much as any of its judges.
    contenders = [name for name in clear if name != list(costs)[-1]] or clear
    if unpriced := [name for name in contenders if name not in prices]:
        said = (
            f"Your bar is cleared by {judges.named(clear)}. To find the cheapest, give the tokens"
        )
        return Refusal("no_price", f"{said} and prices of {judges.named(unpriced)}.")
    return min(contenders, key=prices.__getitem__)


describe = JudgeCosts.describe
