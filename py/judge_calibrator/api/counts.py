"""The calculator: from four counts and a run to a pass rate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from judge_calibrator.api.formats import Presentable
from judge_calibrator.document import background
from judge_calibrator.document.blocks import Document, Section, refusal
from judge_calibrator.errors import InputError
from judge_calibrator.figures import PROSE_ONLY, Question
from judge_calibrator.options import COUNTS, OPTIONS, settings
from judge_calibrator.options.declared import Count, EstimateKeywords
from judge_calibrator.options.numbers import MAX_COUNT
from judge_calibrator.options.signatures import documented
from judge_calibrator.questions.agreement import pass_fail
from judge_calibrator.questions.rate import answer, working
from judge_calibrator.questions.rate.calibration import Calibration, calibrate
from judge_calibrator.questions.rate.run_passes import question as ask_unit
from judge_calibrator.questions.systems import attenuation, standings
from judge_calibrator.questions.systems.attenuation import Attenuation
from judge_calibrator.questions.systems.ranking import Gap, Ranking, RefusedGap, System, rank
from judge_calibrator.stats.binomial import Interval, Number
from judge_calibrator.stats.stratified import two_by_two_rate
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.sampling import Sampling


@dataclass(frozen=True)
class Result(Calibration, Presentable):
    """What `estimate` returns. Each figure is an `Estimate` or a `Refusal`."""

    attenuation: Attenuation | None
    systems: Mapping[str, System] | None
    gaps: Sequence[Gap | RefusedGap]
    ranking: Ranking | None = field(metadata=PROSE_ONLY, repr=False)

    def document(self) -> Document:
        sections = [answer.describe(self)]
        second = list(self.ranking.results.values())[1].pass_rate if self.ranking else None
        if isinstance(second, Question):
            sections.append(Section(standings.SYSTEMS_TITLE, refusal(second), "systems"))
        elif self.ranking:
            sections += [
                Section(
                    standings.SYSTEMS_TITLE, standings.describe_systems(self.ranking), "systems"
                ),
                Section(standings.GAPS_TITLE, standings.describe_gaps(self.ranking), "gaps"),
            ]
        if self.attenuation:
            sections.append(attenuation.describe(self.attenuation, self))
        if self.counts.labels:
            sections.append(
                pass_fail.describe(
                    self.agreement, self.counts, self.agreement_scope, self.confidence
                )
            )
        appendix = [working.describe(self), *background.SECTIONS]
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
    given = settings.resolve("estimate", keywords, tp, fp, fn, tn, run_size, run_passes)
    method, level = Sampling(given["sampling"] or ""), given["confidence"]
    counts, confirmed = _counts(given), given["confirm"] or ()
    result = calibrate(counts, method, level, ask_unit(counts, counts, method, confirmed))
    names: tuple[str, str] = given["name_a"], given["name_b"]
    rate_b, change = given["judge_rate_b"], given["min_change"]
    ranking = ceiling = own_gap = None
    if second := _second_counts(given):
        asked = ask_unit(second, second if second.labels else counts, method, confirmed, "_b")
        ranking, rate_b = _rank(names, result, calibrate(second, method, level, asked)), None
        own_gap = ranking.gaps[0] if second.labels else None
    if rate_b is not None or change is not None:
        ceiling = attenuation.attenuate(result, *names, rate_b, change, own_gap)
    return Result(
        **vars(result),
        attenuation=ceiling,
        systems=ranking.systems if ranking else None,
        gaps=ranking.gaps if ranking else [],
        ranking=ranking,
    )


def _counts(given: Mapping[str, Any]) -> Counts:
    tp, fp, fn, tn, size, passes = (given[name] for name in COUNTS)
    if size is None and passes is not None:
        raise InputError("Give the run's size as well as its passes.", "run_size")
    if passes is None and size:
        raise InputError("Give the run's passes as well as its size.", "run_passes")
    return Counts(tp, fp, fn, tn, size or 0, passes or 0)


def _second_counts(given: Mapping[str, Any]) -> Counts | None:
    own = {name: given[f"{name}_b"] for name in COUNTS}
    if all(count is None for count in own.values()):
        return None
    if all(own[cell] is None for cell in COUNTS[:4]):
        own |= dict.fromkeys(COUNTS[:4], 0)
    try:
        return _counts(own)
    except InputError as error:
        raise InputError(error.problem, f"{error.field}_b") from None


def _rank(names: tuple[str, str], first: Calibration, second: Calibration) -> Ranking:
    if names[0] == names[1]:
        raise InputError("Give the two systems different names.", "name_b")
    results = {names[0]: first, names[1]: second}
    sizes = {name: one.counts.labels + one.counts.run_size for name, one in results.items()}
    return rank(results, sizes)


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
