"""What a report needs to know besides its columns."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Any

from judge_calibrator.frozen import frozen
from judge_calibrator.options.declared import Target
from judge_calibrator.study.sampling import Sampling


@frozen
class Settings:
    sampling: Sampling = Sampling.NOT_GIVEN
    confidence: float = 0.95
    target: Target = "system"
    look: int = 1
    """Which check this is on a growing set of labels."""
    question: Mapping[str, Any] = field(default_factory=dict)
    """The gate's rules that a draw's labels are to decide, if any were stated."""
    shares: Mapping[str, float] | None = None
    include_text: bool = False
    where: Sequence[str] = ()
    """The conditions that the rows were kept by, a draw's own included."""
    drawn_here: bool = False
    """Whether the labels come from a draw of our own, which needs no test."""
    rates: Mapping[str, float] | None = None
    """By stratum, the chance of a label, where such a draw has recorded it."""
    overridden: bool = False
    """Whether some labels came as overrides of the judge, whatever `sampling` says."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The analyses' own options that were given, parsed."""
