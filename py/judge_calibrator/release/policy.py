"""The bar, written down before the measurement."""

import difflib
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from os import PathLike
from typing import Any

from judge_calibrator.answers import listed
from judge_calibrator.errors import InputError
from judge_calibrator.study.counts import MAX_COUNT, fraction
from judge_calibrator.study.keyword import Keyword

_LONGEST = 20_000
KEYS = {
    "min_pass_rate": Keyword("True pass rate", "the least corrected pass rate", "RATE"),
    "min_kappa": Keyword("Kappa", "the least agreement beyond chance", "KAPPA"),
    "min_class_agreement": Keyword(
        "Agreement on", "the least agreement on each trusted class", "RATE"
    ),
    "trusted_class": Keyword("", "a class for that rule; by default, all", "LABEL", repeats=True),
    "max_false_acceptance": Keyword(
        "Bad responses let through", "the most bad responses let through", "RATE"
    ),
    "min_decided": Keyword("Share decided", "the least share of items with a verdict", "RATE"),
    "max_flip_rate": Keyword("Flip rate", "the most verdicts that change when swapped", "RATE"),
    "critical_slice": Keyword(
        "",
        "a slice that must meet the rate, kappa and false acceptance rules too",
        "COL=VALUE",
        repeats=True,
    ),
    "max_regression": Keyword("Change in pass rate", "the largest drop from the baseline", "RATE"),
    "baseline": Keyword("", "a system in the data, or the record to go by", "SYSTEM|PATH"),
    "candidate": Keyword("", "which to judge, of several records given without a run", "PATH"),
    "max_age_days": Keyword(
        "Age of the calibration", "the greatest age of the calibration", "DAYS"
    ),
}
STARTER = """\
# A starting point. Rates are fractions. Each rule is judged by its interval, not its point.
min_kappa = 0.6
min_class_agreement = 0.4

# min_pass_rate = 0.8
# max_false_acceptance = 0.1
# min_decided = 0.95
# max_flip_rate = 0.1
# trusted_class = ["pass", "fail"]
# critical_slice = ["topic=refunds"]
# max_regression = 0.02
# max_age_days = 90
"""
_NEEDS = {
    "trusted_class": ("min_class_agreement",),
    "critical_slice": ("min_pass_rate", "min_kappa", "max_false_acceptance"),
}
CHOICES = ("baseline", "candidate")
"""The keys that say which of the things given is which."""


@dataclass(frozen=True)
class Policy:
    bars: Mapping[str, float]
    trusted_classes: tuple[str, ...] = ()
    critical_slices: tuple[str, ...] = ()
    baseline: str | None = None
    """A system in the data, once any name of a record has been taken out."""
    candidate: str | None = None

    @staticmethod
    def of(given: Mapping[str, Any]) -> "Policy":
        given = {str(key): value for key, value in given.items() if value is not None}
        for key in given:
            if key not in KEYS:
                near = "".join(
                    f" Did you mean {k}?" for k in difflib.get_close_matches(key, KEYS, 1)
                )
                raise InputError(
                    f"“{key}” is no rule.{near} The keys are {', '.join(KEYS)}.", "policy"
                )
            if key in _NEEDS and not any(rule in given for rule in _NEEDS[key]):
                raise InputError(f"This does nothing without {' or '.join(_NEEDS[key])}.", key)
        bars = {
            key: _bar(value, key) for key, value in given.items() if key not in (*_NEEDS, *CHOICES)
        }
        if not bars:
            raise InputError(
                "There is no rule to check. Give one, or use the starter policy.", "policy"
            )
        return Policy(
            bars,
            names(given.get("trusted_class"), "trusted_class"),
            names(given.get("critical_slice"), "critical_slice"),
            *(_one_name(given.get(key), key) for key in CHOICES),
        )

    def written(self) -> dict[str, Any]:
        """The keys and values that `of` takes."""
        named = {
            "trusted_class": list(self.trusted_classes),
            "critical_slice": list(self.critical_slices),
            "baseline": self.baseline,
        }
        return {**self.bars, **{key: given for key, given in named.items() if given}}


def spelled(rules: Mapping[str, Any]) -> str:
    return ", ".join(f"{key} = {' and '.join(listed(value))}" for key, value in rules.items())


def combined(
    written: Mapping[str, Any], added: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The policy with further rules, and the bars of its own that those replace."""
    rules = {**written, **added}
    for key in _NEEDS:
        if key in written and key in added:
            rules[key] = [*dict.fromkeys(names(written[key], key) + names(added[key], key))]
    bars = (key for key in added if key not in (*_NEEDS, *CHOICES))
    return rules, {key: written[key] for key in bars if written.get(key) not in (None, added[key])}


def parse(text: str) -> dict[str, Any]:
    if len(text) > _LONGEST:
        raise InputError(f"A policy has at most {_LONGEST:,} characters.", "policy")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid TOML: {error}.", "policy") from None


def _bar(given: Any, key: str) -> float:
    is_number = isinstance(given, Real) and not isinstance(given, bool)
    if key == "max_age_days":
        if not (is_number and 0 <= given <= MAX_COUNT and given % 1 == 0):
            raise InputError("Give a whole number of days, such as 90.", key)
        return int(given)
    if not is_number:
        raise InputError("Give a number from 0 to 1, without quotes.", key)
    if key.startswith("max") and given >= 1:
        raise InputError("Anything would pass that. Give a fraction under 1: 2% is 0.02.", key)
    return fraction(given, key)


def names(given: object, key: str) -> tuple[str, ...]:
    several = given if isinstance(given, list | tuple) else [] if given is None else [given]
    if not all(isinstance(name, str | PathLike | Real) and str(name).strip() for name in several):
        raise InputError("Give a name, in quotes.", key)
    return tuple(map(str, several))


def _one_name(given: object, key: str) -> str | None:
    if len(found := names(given, key)) > 1:
        raise InputError(f"Give one only, not {len(found)}.", key)
    return found[0] if found else None
