"""What a report needs to know besides its columns."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from judge_calibrator.data.spellings import fold, number_in, quote
from judge_calibrator.errors import InputError
from judge_calibrator.study.counts import confidence_level
from judge_calibrator.study.sampling import Sampling, sampling_method

_SHARE = re.compile(r"\s*([^=]+?)\s*=\s*(\d*[.,]?\d+)\s*%?\s*(?:[,;]|$)")
_ROUNDING = 0.015


@dataclass(frozen=True)
class Settings:
    sampling: Sampling = Sampling.NOT_GIVEN
    confidence: float = 0.95
    shares: Mapping[str, float] | None = None
    include_text: bool = False
    drawn_here: bool = False
    """Whether the labels come from a draw of our own, which needs no test."""
    overridden: bool = False
    """Whether some labels came as overrides of the judge, whatever `sampling` says."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The analyses' own options that were given, parsed."""

    @staticmethod
    def parse(
        sampling: str | None = None,
        confidence: float = 0.95,
        shares: Mapping[str, float] | str | None = None,
        include_text: bool = False,
    ) -> "Settings":
        return Settings(
            sampling_method(sampling or None),
            confidence_level(confidence),
            _shares(shares) if shares else None,
            bool(include_text),
        )


def _shares(given: Mapping[str, float] | str) -> dict[str, float]:
    if isinstance(given, str):
        if _SHARE.sub("", given):
            raise InputError("Write each group with its share, such as en=70%, de=30%.", "shares")
        pairs = _SHARE.findall(given)
    else:
        pairs = list(given.items())
    if len({fold(str(name)) for name, _ in pairs}) < len(pairs):
        raise InputError("A group is given two shares.", "shares")
    shares = {str(name): number_in(str(share), decimal_comma=True) for name, share in pairs}
    for name, share in shares.items():
        if not share > 0:
            raise InputError(f"The share of {quote(name)} must be a number above 0.", "shares")
    total = sum(shares.values())
    if not any(math.isclose(total, whole, rel_tol=_ROUNDING) for whole in (1, 100)):
        raise InputError(f"The shares add up to {total:g}, not to 1 or 100%.", "shares")
    return {name: share / total for name, share in shares.items()}
