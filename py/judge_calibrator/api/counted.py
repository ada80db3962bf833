"""The arguments of `estimate`, checked. The page needs them before it has NumPy."""

from collections.abc import Mapping
from typing import Any

from judge_calibrator.errors import InputError
from judge_calibrator.options import COUNTS, settings
from judge_calibrator.questions.rate.headline import Counted, percent_or_count
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.sampling import Sampling
from judge_calibrator.study.settings import Settings


def read_counts(
    keywords: Mapping[str, Any], *positional: object
) -> tuple[Counted, Counted | None, dict[str, Any]]:
    """The first system, any second one, and every keyword as parsed."""
    given = settings.resolve("estimate", keywords, *positional)
    method = Sampling(given["sampling"] or "")
    own = Settings(method, given["confidence"], given["target"] or "system", given["look"] or 1)
    counts, confirmed = _counts(given), given["confirm"] or ()
    first = Counted(counts, own, percent_or_count(counts, counts, method, confirmed))
    if not (second := _second_counts(given)):
        return first, None, given
    if given["name_a"] == given["name_b"]:
        raise InputError("Give the two systems different names.", "name_b")
    asked = percent_or_count(second, second if second.labels else counts, method, confirmed, "_b")
    return first, Counted(second, own, asked), given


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
