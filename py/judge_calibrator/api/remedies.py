"""The options that would get past a refusal. A question has its own answers, and needs none."""

from collections.abc import Iterator, Mapping
from typing import Any

from judge_calibrator.answers import option
from judge_calibrator.document.blocks import Bullets, Section

_PASS_RULE = ("pass_label", "pass_from", "pass_to")
_COSTS = ("false_pass_cost", "false_fail_cost")
KEYWORDS = {
    "sampling_not_given": ("sampling",),
    "no_labels": ("human", "rater"),
    "no_verdicts": ("judge",),
    "no_pass_rule": _PASS_RULE,
    "continuous": ("pass_from", "pass_to"),
    "no_sides": ("value_map",),
    "no_strata": ("stratum",),
    "not_as_drawn": ("stratum",),
    "not_uniform": ("sampling", "stratum"),
    "run_ungrouped": ("shares",),
    "picked_unlabelled": ("picked", "stratum"),
    "not_aligned": ("id",),
    "no_holdout": ("split_map",),
    "run_split": ("target", "where"),
    "many_systems": ("where",),
    "no_price": ("tokens", "prices"),
    "no_volume": ("verdicts_per_month",),
    "no_bar": ("least_kappa", "least_recall"),
    "no_goal": ("max_false_acceptance", *_COSTS),
    "not_probabilities": ("scores_are",),
    "lower_is_better": ("min_pass_rate",),
    "off_the_scale": ("min_mean_score",),
    "no_date": ("date",),
    "future_date": ("date",),
    "no_baseline": ("baseline",),
    "own_record": ("baseline",),
    "uncounted_look": ("look",),
}
"""By a refusal's code."""


def describe(result: Mapping[str, Any]) -> list[Section]:
    """From a result's `to_dict`. The page has controls in their place."""
    reasons: dict[tuple[str, ...], str] = {}
    for refusal in _refusals(result):
        if keywords := KEYWORDS.get(refusal["refused"]):
            reasons.setdefault(keywords, refusal["reason"])
    lines = [f"{', '.join(map(option, keywords))}: {why}" for keywords, why in reasons.items()]
    return [Section("Options that could get past a refusal", [Bullets(lines)])] * bool(lines)


def _refusals(found: object) -> Iterator[Mapping[str, Any]]:
    if isinstance(found, dict) and found.keys() == {"refused", "reason"}:
        if all(isinstance(part, str) for part in found.values()):
            yield found
    elif isinstance(found, dict | list):
        for part in found.values() if isinstance(found, dict) else found:
            yield from _refusals(part)
