"""The gate on a release, and the history of a judge."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from judge_calibrator.api import evidence
from judge_calibrator.api.formats import Presentable
from judge_calibrator.document.blocks import Document
from judge_calibrator.errors import InputError
from judge_calibrator.release import policy as policies
from judge_calibrator.release import provenance, selection, wording
from judge_calibrator.release.gate import decide
from judge_calibrator.release.history import BarFrom, Passes, in_order, trace
from judge_calibrator.release.policy import CHOICES, Policy
from judge_calibrator.release.verdict import Verdict

PolicySource = Mapping[str, Any] | str | PathLike[str] | None


@dataclass(frozen=True)
class Gate(Verdict, Presentable):
    """What `gate` returns: `outcome`, `passed`, `exit_code`, `rules` and any `questions`.

    `judged` and `baseline` say what was compared with what.
    """

    def __bool__(self) -> bool:
        """So that `assert jc.gate(...)` means what it says."""
        return self.passed

    def document(self) -> Document:
        return Document("LLM judge gate", [wording.gate(self)])

    def to_dict(self) -> dict[str, Any]:
        found = super().to_dict()
        return found | {key: found.get(key) for key in ("judged", "baseline")}

    def record_json(self) -> str:
        """The record of what was judged, which keeps this policy and outcome."""
        if not self.record:
            raise InputError(self.questions[0].reason, answers=self.questions[0].answers)
        return self.record.to_json()


@dataclass(frozen=True)
class History(Passes, Presentable):
    """What `history` returns: `passes`, `stop`, `setbacks` and `expired`."""

    def document(self) -> Document:
        return Document("LLM judge history", wording.history(self))


def gate(data: object, policy: PolicySource = None, **keywords: Any) -> Gate:
    """Check a calibration against a bar that was set beforehand.

    Args:
        data: What `report` takes, or a result of `report` or `estimate`, or a saved record; or a
            list of one of those and earlier records. A run without labels is gated on a record of
            the same judge, if that has not expired, and never on its pass rate.
        policy: The path of a TOML policy, or a dict of its keys. Without any rule, a record is
            judged by the policy that it keeps.
        **keywords: Further rules, such as `min_pass_rate=0.8`, and the keywords of `report`.

    Example:
        >>> from judge_calibrator import estimate
        >>> counts = estimate(161, 21, 2, 16, 5000, 4700, sampling="random")
        >>> [gate(counts, min_pass_rate=bar).outcome for bar in (0.75, 0.8, 0.9)]
        ['pass', 'inconclusive', 'fail']
    """
    rules, notes = _rules(policy, keywords)
    if _has_bars(policy, rules):
        Policy.of(rules)  # A slip in the policy shows before any large file is read.
    given = evidence.gather(data, _of_report(keywords))
    if not _has_bars(policy, rules) and not given.run and len(given.records) == 1:
        rules = {**(given.records[0].policy or {}), **rules}
        notes = ["No policy was given, so this is the one that the record keeps."]
    bar, given = evidence.resolve(Policy.of(rules), given)
    verdict = decide(bar, given, selection.subject(given, bar))
    return Gate(**vars(replace(verdict, notes=[*notes, *verdict.notes])))


def history(data: object, policy: PolicySource = None, **keywords: Any) -> History:
    """Follow a judge over its saved records, and say when to stop revising it.

    It takes the same arguments as `gate`. Without a policy, the bar is the one that the newest
    record keeps, or else the starter policy's; `bar_from` says which.
    """
    rules, given = _rules(policy, keywords)[0], evidence.gather(data, _of_report(keywords))
    if not given.records:
        raise InputError("A history needs at least one saved record.")
    newest = in_order(given.records)[-1]
    provenance.check_settings(given.run or newest, given)
    bar_from: BarFrom = "given"
    if not _has_bars(policy, rules):
        bar_from = "record" if newest.policy else "starter"
        rules = dict(newest.policy or policies.parse(policies.STARTER))
    return History(**vars(trace(replace(Policy.of(rules), baseline=None), bar_from, given)))


def _rules(policy: PolicySource, keywords: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """All the rules, and a note if any keyword replaces a bar of the policy's."""
    if isinstance(policy, str | PathLike):
        policy = policies.parse(Path(policy).read_text("utf-8-sig", errors="replace"))
    elif not isinstance(policy, Mapping | None):
        raise InputError("Give the path of a TOML file, or a dict of rules.", "policy")
    added = {key: keywords[key] for key in policies.KEYS if keywords.get(key) is not None}
    rules, replaced = policies.combined(policy or {}, added)
    note = f"Bars given beside the policy replace its own: {policies.spelled(replaced)}."
    return rules, [note] if replaced else []


def _has_bars(policy: PolicySource, rules: Mapping[str, Any]) -> bool:
    """A policy that turns out to be empty is a slip, and nothing stands in for it."""
    return policy is not None or any(key not in CHOICES for key in rules)


def _of_report(keywords: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in keywords.items() if name not in policies.KEYS}
