"""The gate on a release, and the history of a judge."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from typing import Any, ClassVar, Literal, Unpack

from judge_calibrator.api import evidence
from judge_calibrator.api.formats import Presentable
from judge_calibrator.document.blocks import Document
from judge_calibrator.errors import InputError
from judge_calibrator.options import RULES, documented, settings
from judge_calibrator.options.declared import GateKeywords
from judge_calibrator.release import policy as policies
from judge_calibrator.release import provenance, wording
from judge_calibrator.release.gate import Verdict, decide
from judge_calibrator.release.history import BarFrom, Passes, in_order, trace
from judge_calibrator.release.policy import CHOICES, Policy

PolicySource = Mapping[str, Any] | str | PathLike[str] | None


class Gate(Presentable[Literal["rules"]], Verdict):
    """What `gate` returns. It is true if the gate has passed."""

    TABLES: ClassVar = {"rules": "rules"}
    _IN_BRIEF = ("outcome", "policy")
    _TAKES_FILES: ClassVar = True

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


class History(Presentable[Literal["passes"]], Passes):
    """What `history` returns: a judge over its rounds of calibration."""

    TABLES: ClassVar = {"passes": "passes"}
    _IN_BRIEF = ("rounds", "stop", "expired")

    @property
    def rounds(self) -> int:
        """How many `passes` there are."""
        return len(self.passes)

    def document(self) -> Document:
        return Document("LLM judge history", wording.history(self))


@documented
def gate(data: object, policy: PolicySource = None, **keywords: Unpack[GateKeywords]) -> Gate:
    """Check a calibration against a bar that was set beforehand.

    Args:
        data: What `report` takes, or a result of `report` or `estimate`, or a saved record; or a
            list of one of those and earlier records. A run without labels is gated on a record of
            the same judge, if that has not expired, and never on its pass rate.
        policy: The path of a TOML policy, or a dict of its keys. Without any rule, a record is
            judged by the policy that it keeps, and a draw by the question that it was made for.
        **keywords: Further rules, such as `min_pass_rate=0.8`, and the keywords of `report`.

    Example:
        >>> from judge_calibrator import estimate
        >>> counts = estimate(161, 21, 2, 16, 5000, 4700, sampling="random")
        >>> [gate(counts, min_pass_rate=bar).outcome for bar in (0.75, 0.8, 0.9)]
        ['pass', 'inconclusive', 'fail']
    """
    rules, has_bars, notes, of_report = _sorted_out("gate", policy, keywords)
    if has_bars:
        Policy.of(rules)  # A slip in the policy shows before any large file is read.
    given, proposed = evidence.gather(data, of_report, "max_regression" in rules)
    if not has_bars and given.run and given.run.policy:
        rules = {**given.run.policy, **rules}
        notes = ["No policy was given, so this is the question that the labels were drawn for."]
    elif not has_bars and not given.run and len(given.records) == 1:
        rules = {**(given.records[0].policy or {}), **rules}
        notes = ["No policy was given, so this is the one that the record keeps."]
    verdict = decide(*evidence.resolve(Policy.of(rules), given))
    return Gate(**vars(replace(verdict, notes=[*proposed, *notes, *verdict.notes])))


@documented
def history(data: object, policy: PolicySource = None, **keywords: Unpack[GateKeywords]) -> History:
    """Follow a judge over its saved records, and say when to stop revising it.

    It takes the same arguments as `gate`. Without a policy, the bar is the one that the newest
    record keeps, or else the starter policy's; `bar_from` says which.
    """
    rules, has_bars, _, of_report = _sorted_out("history", policy, keywords)
    given, _ = evidence.gather(data, of_report)
    if not given.records:
        raise InputError("A history needs at least one saved record.")
    newest = in_order(given.records)[-1]
    provenance.check_settings(given.run or newest, given)
    bar_from: BarFrom = "given"
    if not has_bars:
        bar_from = "record" if newest.policy else "starter"
        rules = dict(newest.policy or policies.parse(policies.STARTER))
    return History(**vars(trace(replace(Policy.of(rules), baseline=None), bar_from, given)))


def _sorted_out(
    function: str, policy: PolicySource, keywords: Mapping[str, Any]
) -> tuple[dict[str, Any], bool, list[str], dict[str, Any]]:
    """The rules, whether they set a bar, a note on any replaced, and `report`'s keywords."""
    given, saved = settings.split(function, keywords)
    kept = saved.pop("policy", None)
    policy = kept if policy is None else policy
    written = policies.parsed(settings.read({} if policy is None else policy, "policy"))
    # What is saved gives way to the policy, and that to what is given.
    written, of_settings = policies.combined(policies.parsed(_take_rules(saved)), written)
    rules, replaced = policies.combined(written, policies.parsed(_take_rules(given)))
    notes = [
        f"{said}: {policies.spelled(bars)}."
        for said, bars in (
            ("The policy replaces these bars of the settings", of_settings),
            ("Bars given beside the policy replace its own", replaced),
        )
        if bars
    ]
    # A policy that turns out to be empty is a slip, and nothing stands in for it.
    has_bars = policy is not None or any(key not in CHOICES for key in rules)
    return rules, has_bars, notes, given | {"settings": saved}


def _take_rules(keywords: dict[str, Any]) -> dict[str, Any]:
    return {name: keywords.pop(name) for name in RULES if name in keywords}
