"""What else the files say of every item, for checking how the labels were drawn."""

from dataclasses import dataclass
from typing import Any, Self

from numpy.typing import NDArray


@dataclass(frozen=True)
class Background:
    def take(self, chosen: NDArray[Any] | slice) -> Self:
        return self
