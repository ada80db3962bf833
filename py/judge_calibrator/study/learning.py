"""What a study learns of where its judge errs. It is worked out once, and only if asked for."""

from dataclasses import field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from judge_calibrator.data.model import Items
from judge_calibrator.frozen import frozen
from judge_calibrator.stats.arrays import Floats, Indexes
from judge_calibrator.study.annotations import Measure
from judge_calibrator.study.draw import Draw

if TYPE_CHECKING:
    from judge_calibrator.study.predictor import Prediction, Predictor

FEWEST_LABELS = 40
MOST_UNFOLDED = 100_000


@frozen
class Learning:
    draw: Draw
    """Of the whole file."""
    earlier: Items | None = None
    rows: Indexes | slice = field(default_factory=lambda: slice(None))
    """Those of the study that asks, such as one system's."""
    _found: dict[Measure, "Prediction | None"] = field(default_factory=dict)

    def of_part(self, rows: Indexes) -> "Learning":
        return replace(self, rows=rows)

    @cached_property
    def predictor(self) -> "Predictor":
        from judge_calibrator.study.predictor import Predictor

        return Predictor(self.draw.items, self.draw.design.row_inclusion, self.earlier)

    @cached_property
    def applies(self) -> bool:
        """Whether there are labels to learn from, items to predict, and more than the strata."""
        items, rows = self.draw.items, self.draw.items.background
        labels = items.labels + (self.earlier.labels if self.earlier else 0)
        if labels < FEWEST_LABELS or items.labels == items.size:
            return False
        has_columns = rows and any(rows.columns.rows.picks[r] for r in ("feature", "response"))
        is_graded = items.judge.score is not None or len(items.classes.names) > 2
        has_verdicts = len(items.judges) > 1 or items.before or items.swapped is not None
        is_known = items.slices or items.text or items.reason or items.lengths or self.earlier
        is_more = has_columns or is_graded or has_verdicts or is_known or items.cluster is not None
        return bool(is_more) and items.grouped_labels <= MOST_UNFOLDED

    def prediction(self, measure: Measure) -> "Prediction | None":
        """For the whole file."""
        if measure not in self._found:
            self._found[measure] = self.predictor.predict(measure) if self.applies else None
        return self._found[measure]

    def predicted(self, measure: Measure) -> Floats | None:
        found = self.prediction(measure)
        return found and found.values[self.rows]
