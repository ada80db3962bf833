"""What a file's labels teach of where its judge errs. It is worked out once, and only if asked."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from judge_calibrator.data.model import Items
from judge_calibrator.stats.arrays import Floats, Indexes
from judge_calibrator.study.annotations import Measure
from judge_calibrator.study.draw import Draw

if TYPE_CHECKING:
    from judge_calibrator.study.predictor import Prediction, Predictor

FEWEST_LABELS = 40
MOST_UNFOLDED = 100_000


class Learning:
    def __init__(self, draw: Draw, earlier: Items | None = None) -> None:
        self._draw, self.earlier = draw, earlier and earlier.take(earlier.labelled)
        self._found: dict[Measure, Prediction | None] = {}

    @cached_property
    def applies(self) -> bool:
        """Whether there are labels to learn from, items to predict, and more known than strata."""
        items = self._draw.items
        labels = items.labels + (self.earlier.labels if self.earlier else 0)
        picks = items.background.columns.rows.picks if items.background else {}
        is_more_known = (
            any(picks.get(role) for role in ("slice", "length", "text", "response", "feature"))
            or any(one is not None for one in (items.judge.score, items.swapped, items.cluster))
            or any((items.reason, items.before, self.earlier and items.ids))
            or len(items.judges) > 1
            or len(items.classes.names) > 2
        )
        can_deal = items.labels < items.size and items.grouped_labels <= MOST_UNFOLDED
        return labels >= FEWEST_LABELS and is_more_known and can_deal

    @cached_property
    def predictor(self) -> "Predictor":
        from judge_calibrator.study.predictor import Predictor

        return Predictor(self._draw, self.earlier)

    def prediction(self, measure: Measure) -> "Prediction | None":
        if measure not in self._found:
            self._found[measure] = self.predictor.predict(measure) if self.applies else None
        return self._found[measure]

    def predicted(self, measure: Measure) -> Floats | None:
        found = self.prediction(measure)
        return found.values if found else None


class Lent(NamedTuple):
    """The whole file's learning, for some of its rows, such as one system's."""

    whole: Learning
    rows: Indexes

    def predicted(self, measure: Measure) -> Floats | None:
        found = self.whole.predicted(measure)
        return None if found is None else found[self.rows]
