"""A dataset whose verdicts come from a tool's export, which may say what made them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from judge_calibrator.items.model import Dataset


@dataclass(frozen=True)
class Exported(Dataset):
    judge_setups: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    """By criterion, each "model" and "threshold" behind the verdicts that are reported on."""
