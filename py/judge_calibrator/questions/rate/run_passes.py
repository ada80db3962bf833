"""Whether a run's passes are a percentage that was given without its sign."""

from collections.abc import Sequence

from judge_calibrator.figures import Question
from judge_calibrator.options import PERCENT_OR_COUNT
from judge_calibrator.questions.rate import refusals
from judge_calibrator.stats.binomial import same_rate_p_value
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.sampling import REFUSE_BELOW, Sampling

_RARE = 0.1


def question(
    counts: Counts, labelled: Counts, method: Sampling, confirm: Sequence[str], suffix: str = ""
) -> Question | None:
    """`labelled` has the labels that show how often this judge passes."""
    size, passes = counts.run
    if PERCENT_OR_COUNT + suffix in confirm or not (labelled.labels and 0 < passes <= 100 < size):
        return None
    seen, as_count = labelled.labelled_passes / labelled.labels, passes / size
    likelier = 2 * abs(passes / 100 - seen) < abs(as_count - seen)
    if not method.is_uniform:
        # Labels chosen otherwise may well differ from the run, so it takes an extreme rate too.
        likelier = as_count < _RARE and (likelier or passes >= 50)
    if not likelier:
        return None
    if same_rate_p_value(labelled.labelled_passes, labelled.labels, passes, size) >= REFUSE_BELOW:
        return None
    return refusals.percent_or_count(PERCENT_OR_COUNT + suffix, suffix, counts, seen, confirm)
