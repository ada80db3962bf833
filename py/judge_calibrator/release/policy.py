"""The bar, written down before the measurement."""

from collections.abc import Mapping
from typing import Any

from judge_calibrator import options
from judge_calibrator.answers import listed
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.options.settings import parse_toml
from judge_calibrator.questions.outcomes.declared import FURTHER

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
    "critical_slice": (
        "min_pass_rate",
        "min_kappa",
        "max_false_acceptance",
        *(f"min_{key}" for key in FURTHER),
    ),
}
CHOICES = ("baseline", "candidate")
"""The keys that say which of the things given is which."""


@frozen
class Policy:
    bars: Mapping[str, float]
    trusted_classes: tuple[str, ...] = ()
    critical_slices: tuple[str, ...] = ()
    baseline: str | None = None
    """A system in the data, once any name of a record has been taken out."""
    candidate: str | None = None

    @staticmethod
    def of(given: Mapping[str, Any]) -> "Policy":
        given = parsed(given)
        for key in given:
            if key in _NEEDS and not any(rule in given for rule in _NEEDS[key]):
                raise InputError(f"This does nothing without {' or '.join(_NEEDS[key])}.", key)
        bars = {key: bar for key, bar in given.items() if key not in (*_NEEDS, *CHOICES)}
        if not bars:
            raise InputError(
                "There is no rule to check. Give one, or use the starter policy.", "policy"
            )
        return Policy(
            bars,
            given.get("trusted_class", ()),
            given.get("critical_slice", ()),
            *map(given.get, CHOICES),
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
    """A parsed policy with further rules, and the bars of its own that those replace."""
    rules = {**written, **added}
    for key in _NEEDS:
        if key in written and key in added:
            rules[key] = written[key] + added[key]
    bars = (key for key in added if key not in (*_NEEDS, *CHOICES))
    return rules, {key: written[key] for key in bars if written.get(key) not in (None, added[key])}


def parse(text: str) -> dict[str, Any]:
    return parse_toml(text, "policy")


def parsed(rules: Mapping[str, Any]) -> dict[str, Any]:
    """A blank is a slip, such as a variable that was not set, and must not lift a rule."""
    try:
        options.check_names(rules, options.RULES, "rule")
    except InputError as error:
        raise InputError(str(error), "policy") from None
    found = options.parse(rules)
    if blank := [
        key for key, bar in rules.items() if key not in found and bar not in (None, [], ())
    ]:
        raise InputError("This is blank. Give it a value, or leave it out.", blank[0])
    return found
