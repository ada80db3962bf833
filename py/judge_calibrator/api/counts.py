"""The calculator: from four counts and a run to a pass rate."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, Literal, Unpack

import numpy as np
from numpy.typing import ArrayLike

from judge_calibrator.api.counted import read_counts
from judge_calibrator.api.formats import FORMAT_VERSION, Presentable
from judge_calibrator.document import background
from judge_calibrator.document.blocks import Document, Section, refusal
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Figure, MaybeNone, to_plain
from judge_calibrator.options import OPTIONS, documented
from judge_calibrator.options.declared import Count, EstimateKeywords
from judge_calibrator.options.numbers import MAX_COUNT
from judge_calibrator.questions.agreement import pass_fail_wording
from judge_calibrator.questions.rate import wording as answer
from judge_calibrator.questions.rate import working_wording
from judge_calibrator.questions.rate.calibration import Calibration
from judge_calibrator.questions.rate.headline import Counted, Headline, of_counts
from judge_calibrator.questions.sections import CONTENTS, section
from judge_calibrator.questions.systems import attenuation_wording
from judge_calibrator.questions.systems.attenuation import Attenuation, attenuate
from judge_calibrator.questions.systems.ranking import Ranked, Ranking, rank
from judge_calibrator.stats.binomial import Interval, Number
from judge_calibrator.stats.stratified import two_by_two_rate
from judge_calibrator.study import counted
from judge_calibrator.study.study import Study


class Result(Ranked, Presentable[Literal["systems", "gaps"]]):
    """What `estimate` returns. Each figure is an `Estimate` or a `Refusal`."""

    TABLES: ClassVar = {"systems": "systems.{system}", "gaps": "gaps"}
    _IN_BRIEF = ("pass_rate", "judge_rate", "sampling")

    def __init__(self, first: Counted, second: Counted | None, given: Mapping[str, Any]) -> None:
        self._first, self._second, self._given = first, second, given

    def __reduce__(self) -> tuple[Any, ...]:
        return Result, (self._first, self._second, self._given)

    def at_look(self, look: int) -> "Result":
        settings = replace(self._first.settings, look=look)
        second = self._second and self._second._replace(settings=settings)
        return Result(self._first._replace(settings=settings), second, self._given)

    @cached_property
    def study(self) -> Study:
        return counted.study_of(*self._first)

    @cached_property
    def headline(self) -> Headline:
        if self._first.settings.target == "system":
            return of_counts(self._first)
        return Calibration(self.study).headline

    @cached_property
    def pass_rate(self) -> Figure:
        """The share of the system's output that humans would pass."""
        return self.headline.pass_rate

    @cached_property
    def attenuation(self) -> Attenuation | MaybeNone:
        """Given `judge_rate_b` or `min_change`: what a measured gap allows one to claim."""
        given, second = self._given, self._second
        rate_b, change = None if second else given["judge_rate_b"], given["min_change"]
        if rate_b is None and change is None:
            return None
        own_gap = self.gaps[0] if second and second.counts.labels else None
        return attenuate(self, given["name_a"], given["name_b"], rate_b, change, own_gap)

    @cached_property
    def ranking(self) -> Ranking | None:
        if not self._second:
            return None
        other = Calibration(counted.study_of(*self._second))
        return rank({self._given["name_a"]: self, self._given["name_b"]: other})

    def to_dict(self) -> dict[str, Any]:
        own = {key: getattr(self, key) for key in ("attenuation", "systems", "gaps")}
        found = {key: to_plain(part) for key, part in own.items() if part is not None}
        return {"format_version": FORMAT_VERSION, **super().to_dict(), **found}

    def document(self) -> Document:
        sections, study = [answer.describe(self)], self.study
        if asked := self._second and self._second.about_run:
            sections.append(Section(CONTENTS["systems"].title, refusal(asked), "systems"))
        elif self.ranking:
            sections += [section(key, self.ranking, study) for key in ("systems", "gaps")]
        if self.attenuation:
            sections.append(attenuation_wording.describe(self.attenuation, self))
        if self.counts.labels:
            sections.append(pass_fail_wording.describe(self.agreement, study))
        appendix = [working_wording.describe_counts(self), *background.SECTIONS]
        return Document("LLM judge calibration", sections, appendix)


@documented
def estimate(
    tp: Count = None,
    fp: Count = None,
    fn: Count = None,
    tn: Count = None,
    run_size: Count = None,
    run_passes: Count = None,
    **keywords: Unpack[EstimateKeywords],
) -> Result:
    """Correct a judge's pass rate with human labels, and measure the judge.

    It needs the four counts of the labelled items, with pass as the positive class. The run
    excludes those. The same six counts for a second system give `systems` and `gaps`.

    Raises:
        InputError: For malformed input. Data that cannot support a figure gives a `Refusal`.

    Example:
        >>> rate = estimate(161, 21, 2, 16, 5000, 4700, sampling="random").pass_rate
        >>> f"{rate.value:.1%} ({rate.low:.1%} to {rate.high:.1%})"
        '83.7% (78.5% to 87.6%)'
    """
    return Result(*read_counts(keywords, tp, fp, fn, tn, run_size, run_passes))


def pass_rate(
    tp: ArrayLike,
    fp: ArrayLike,
    fn: ArrayLike,
    tn: ArrayLike,
    run_size: ArrayLike,
    run_passes: ArrayLike,
    confidence: float = 0.95,
) -> Interval:
    """The bare headline as `(value, low, high)`. It broadcasts over arrays of counts.

    It takes on trust that the labels were drawn at random, overall or within each verdict;
    `estimate` checks. The point is post-stratified on the verdict, which is what PPI++
    (arXiv 2311.01453) comes to for a pass/fail judge, and the bounds are a score interval.

    Example:
        >>> pass_rate([161, 188], [21, 0], [2, 0], [16, 12], 5000, 4700).value.round(3)
        array([0.837, 0.94 ])
    """
    a, b, c, d = _count(tp, "tp"), _count(fp, "fp"), _count(fn, "fn"), _count(tn, "tn")
    size, passes = _count(run_size, "run_size"), _count(run_passes, "run_passes")
    if not _all(passes <= size):
        raise InputError("A run cannot have more passes than items.", "run_passes")
    if not _all(a + b + c + d > 0):
        raise InputError("A corrected rate needs at least one labelled item.")
    return two_by_two_rate(a, b, c, d, size, passes, OPTIONS["confidence"].parse(confidence or 0))


def _count(given: ArrayLike, name: str) -> Number:
    problem = f"Counts are whole numbers from 0 to {MAX_COUNT:,}."
    array = np.asarray(given)
    if array.dtype.kind not in "iuf":
        raise InputError(problem, name)
    counts = array.astype(np.float64) if array.ndim else float(array)
    if not (_all((counts >= 0) & (counts <= MAX_COUNT)) and _all(counts % 1 == 0)):
        raise InputError(problem, name)
    return counts


def _all(truths: Number) -> bool:
    return truths if isinstance(truths, bool) else bool(truths.all())
