"""Criteria in tools where each test may bring rubrics of its own."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from judge_calibrator.read.tools.export import Verdict


def shared_rubrics(of_test: Mapping[str, set[str]]) -> set[str]:
    """The rubrics that are criteria, unlike those that were written for one test."""
    tests = Counter(rubric for rubrics in of_test.values() for rubric in rubrics)
    shared = {rubric for rubric, count in tests.items() if count > 1}
    if 2 * len(shared) >= len(tests):
        return shared
    # Where most tests have a rubric of their own, a few may happen to have the same one.
    beside_own = {rubric for own in of_test.values() if own - shared for rubric in own}
    return {r for r in shared if r in beside_own or 2 * tests[r] >= len(of_test)}


def all_must_pass(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """One verdict for each criterion and judge: a real fail settles it, and next an error."""
    together: dict[tuple[str, str], list[Verdict]] = {}
    for verdict in verdicts:
        together.setdefault((verdict.criterion, verdict.judge), []).append(verdict)
    return [min(group, key=_standing) for group in together.values()]


def _standing(verdict: Verdict) -> tuple[int, Any]:
    if verdict.error or verdict.value is None:
        return 1, 0
    if verdict.value in ("fail", 0):
        return 0, 0
    return (3 if isinstance(verdict.value, str) else 2), verdict.value
