"""Looking again: which records are earlier looks, and the figures that a later one goes by."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from judge_calibrator.figures import Estimate, Figure
from judge_calibrator.release import sameness
from judge_calibrator.release.record import OF_VERDICTS, Figures, Measures, Parts, Record, bounds
from judge_calibrator.stats.binomial import Interval
from judge_calibrator.stats.looks import allowing_for_skew, level_at
from judge_calibrator.study.study import Study


def so_far(judged: Record, records: Iterable[Record], may_be_baselines: bool) -> list[Record]:
    """The looks at this run that have no more labels than it, in order."""
    found = (
        one
        for one in records
        if one is not judged
        and 0 < one.labels <= judged.labels
        and sameness.judge_one_run(one, judged, by_totals=not may_be_baselines)
    )
    return sorted(found, key=lambda one: (one.labels, one.look))


def count(judged: Record, looks: Iterable[Record]) -> int:
    """Which look `judged` is. A report's record does not know of those before it."""
    look = labels = 0
    for one in (*looks, judged):
        look, labels = max(look + (one.labels > labels), one.look), one.labels
    return look


def at_its_level(study: Study) -> Study:
    """The same study, with every interval at the level of its look."""
    level = level_at(study.confidence, study.settings.look, study.items.labels)
    return replace(study, settings=replace(study.settings, confidence=level, look=1))


def widened(found: Measures, wide: Measures, level: float) -> Measures:
    """With the figures that rest on labels taken from `wide`, which was measured at `level`."""

    def by_key(figures: Figures) -> dict[str, Figure]:
        return {key: one if key == "kappa" else _share(one, level) for key, one in figures.items()}

    own = {key: one for key, one in found.figures.items() if key in OF_VERDICTS}
    return replace(
        found,
        figures=by_key(wide.figures) | own,
        classes=_shares(wide.classes, level),
        slices={name: by_key(figures) for name, figures in wide.slices.items()},
        systems=wide.systems and _shares(wide.systems, level),
        outcomes=of_outcomes(wide.outcomes, level),
    )


def of_outcomes(outcomes: Mapping[str, Parts] | None, level: float) -> dict[str, Parts] | None:
    def skewed(parts: Parts) -> Parts:
        span = parts.span or (0, 1)
        return replace(
            parts,
            overall=_share(parts.overall, level, span),
            slices=_shares(parts.slices, level, span),
            systems=_shares(parts.systems, level, span),
        )

    return {key: skewed(parts) for key, parts in outcomes.items()} if outcomes else None


def _shares(
    figures: Figures, level: float, span: tuple[float, float] = (0, 1)
) -> dict[str, Figure]:
    return {name: _share(one, level, span) for name, one in figures.items()}


def _share(figure: Figure, level: float, span: tuple[float, float] = (0, 1)) -> Figure:
    """A mean score is a share of its `span`."""
    least, width = span[0], span[1] - span[0]
    if not (isinstance(figure, Estimate) and (ends := bounds(figure)) and width):
        return figure
    _, low, high = allowing_for_skew(Interval(*((end - least) / width for end in ends)), level)
    low, high = min(ends[1], least + width * low), max(ends[2], least + width * high)
    return replace(figure, low=low, high=high)
