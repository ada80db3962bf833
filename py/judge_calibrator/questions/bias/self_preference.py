"""Whether the judge lets more bad responses through when they come from its own family."""

from collections.abc import Mapping

import numpy as np

from judge_calibrator.errors import InputError
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.bias.measure import GROUPED, cut_to, side
from judge_calibrator.spellings import fold, listing, quote
from judge_calibrator.stats.arrays import Flags
from judge_calibrator.stats.binomial import Interval
from judge_calibrator.stats.contrast import contrast
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.effects import Sample
from judge_calibrator.stats.fit import Fit
from judge_calibrator.study.study import Study

_ONE_SIDED = Refusal(
    "no_bad", "This takes bad responses from the judge's own family and from other systems."
)
_NO_OVERLAP = Refusal("no_overlap", "Too few bad responses of the two kinds are alike in length.")
_BANDS = (0.2, 0.4, 0.6, 0.8)


@frozen
class Acceptance:
    bad: int
    """The responses that humans failed and the judge scored."""
    passed: int
    """How many of them the judge passed."""
    false_acceptance: Figure
    """Their share, with the draw's weights."""


@frozen
class SelfPreference:
    family: list[str]
    """The systems of the judge's own family."""
    own: Acceptance
    """On their responses."""
    others: Acceptance
    """On all other responses."""
    gap: Figure
    """Its false acceptance on its own family, less that on the others."""
    gap_given_length: Figure | None
    """Among bad responses of like length. None without lengths."""
    length_could_explain: bool
    """Whether a clear gap is no longer clear given length."""
    flagged: bool
    """Whether the gap is clearly above zero, and length does not explain it."""
    systems: Mapping[str, Acceptance]
    """On each system's responses."""


def applies(study: Study) -> bool:
    return bool(
        study.settings.options.get("judge_family") and study.items.passing and study.items.labels
    )


def analyse(study: Study) -> SelfPreference:
    system, family = study.items.system, own_family(study)
    assert system
    is_own = np.array([name in family for name in system.names])[system.codes]
    others, own = (_acceptance(study, d) for d in study.design.split(is_own.astype(np.int8), 2))
    rates = [one.false_acceptance for one in (own, others)]
    parts = [Fit.stated(Interval(r.value, r.low, r.high)) for r in rates if isinstance(r, Estimate)]
    gap = study.figure(contrast(parts, [1, -1]) if len(parts) == 2 else None, _ONE_SIDED)
    given_length = _given_length(study, is_own) if len(study.items.lengths) == 1 else None
    explained = side(gap) > 0 and given_length is not None and side(given_length) <= 0
    designs = study.design.split(system.codes, len(system.names))
    return SelfPreference(
        family=family,
        own=own,
        others=others,
        gap=gap,
        gap_given_length=given_length,
        length_could_explain=explained,
        flagged=side(gap) > 0 and not explained,
        systems={n: _acceptance(study, d) for n, d in zip(system.names, designs, strict=True)},
    )


def own_family(study: Study) -> list[str]:
    if not study.items.system:
        raise InputError(
            "choose the column that names each item's system, too.", "judge_family", see=["system"]
        )
    known = {fold(name): name for name in study.items.system.names}
    given = study.settings.options["judge_family"]
    names = [n for one in given for n in ([one] if fold(one) in known else one.split(",")) if n]
    if unknown := [name for name in names if fold(name) not in known]:
        raise InputError(
            f"no system is called {quote(unknown[0].strip())}. The systems are "
            f"{listing(known.values(), most=20)}.",
            "judge_family",
        )
    return list(dict.fromkeys(known[fold(name)] for name in names))


def _acceptance(study: Study, design: Design) -> Acceptance:
    assert study.items.passing
    judge = design.take(study.items.passing[1])
    failed = (1 - design.take(study.annotations.passes.most)) * (design.labelled & (judge >= 0))
    rate = judge_agreement.false_acceptance(study, design)
    return Acceptance(round(design.tally(failed)), round(design.tally(failed * (judge == 1))), rate)


def _given_length(study: Study, is_own: Flags) -> Figure:
    assert study.items.passing
    human, judge = study.items.passing
    sample = Sample.of(study.design, (human == 0) & (judge >= 0))
    lengths = study.items.lengths[0].of(sample.rows)
    sample, lengths = sample.where(~np.isnan(lengths)), lengths[~np.isnan(lengths)]
    own = is_own[sample.rows]
    if sample.is_grouped:
        return GROUPED
    if own.all() or not own.any():
        return _ONE_SIDED
    # Cut by each side's own lengths, so that the bands are narrow wherever the two overlap.
    edges = np.unique([np.quantile(lengths[kind], _BANDS) for kind in (own, ~own)])
    band = np.searchsorted(edges, lengths)
    passed = judge[sample.rows].astype(np.float64)
    slope = sample.slope(passed, own.astype(np.float64), band, 1)
    return cut_to(study.figure(slope, _NO_OVERLAP), -1, 1)
