"""The six counts behind every answer, and the checks on them."""

from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen


@frozen
class Counts:
    """The judge against the humans, with pass as the positive class, and the rest of the run."""

    tp: int
    """Labelled items that the judge and the human both passed."""
    fp: int
    """The judge passed, the human failed."""
    fn: int
    """The judge failed, the human passed."""
    tn: int
    """Both failed."""
    run_size: int
    """Further items that only the judge scored."""
    run_passes: int
    """How many of those the judge passed."""

    def __post_init__(self) -> None:
        if None in (counts := vars(self)).values():
            lacking = next(name for name, count in counts.items() if count is None)
            raise InputError("This count is needed.", lacking)
        if self.run_passes > self.run_size:
            raise InputError(
                f"{self.run_passes:,} passes is more than the run's {self.run_size:,} items.",
                "run_passes",
            )

    @property
    def cells(self) -> tuple[int, int, int, int]:
        return self.tp, self.fp, self.fn, self.tn

    @property
    def run(self) -> tuple[int, int]:
        return self.run_size, self.run_passes

    @property
    def labels(self) -> int:
        return sum(self.cells)

    @property
    def good(self) -> int:
        return self.tp + self.fn

    @property
    def bad(self) -> int:
        return self.fp + self.tn

    @property
    def labelled_passes(self) -> int:
        """The labelled items that the judge passed."""
        return self.tp + self.fp

    @property
    def labelled_fails(self) -> int:
        return self.fn + self.tn

    @property
    def run_fails(self) -> int:
        return self.run_size - self.run_passes
