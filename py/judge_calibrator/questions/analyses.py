"""Every finding about one criterion."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from judge_calibrator.figures import MaybeNone
from judge_calibrator.questions import sections
from judge_calibrator.questions.outcomes import breakdown
from judge_calibrator.questions.outcomes.breakdown import Outcomes
from judge_calibrator.questions.rate.calibration import Calibration
from judge_calibrator.questions.systems.ranking import Ranked, Ranking, rank
from judge_calibrator.study import parts
from judge_calibrator.study.study import Study

if TYPE_CHECKING:
    from judge_calibrator.questions.agreement.abstention import Abstention
    from judge_calibrator.questions.agreement.classes import ByClass
    from judge_calibrator.questions.agreement.disagreements import Disagreements
    from judge_calibrator.questions.bias.bias import Bias
    from judge_calibrator.questions.development.development import Development
    from judge_calibrator.questions.judges.judge_costs import JudgeCosts
    from judge_calibrator.questions.judges.judge_pairs import JudgePairs
    from judge_calibrator.questions.judges.judges import Judges
    from judge_calibrator.questions.judges.out_of_sample import Validations
    from judge_calibrator.questions.outcomes.mean_score import MeanScore
    from judge_calibrator.questions.outcomes.win_rate import WinRate
    from judge_calibrator.questions.raters.as_a_rater import AsRaters
    from judge_calibrator.questions.raters.raters import Raters
    from judge_calibrator.questions.revision.revision import Revision
    from judge_calibrator.questions.slices.slices import Slices
    from judge_calibrator.questions.threshold.threshold import Threshold


class Analyses(Ranked):
    """A section is computed when first asked for. It is None where the data cannot support it."""

    @cached_property
    def mean_score(self) -> "MeanScore | MaybeNone":
        """For graded labels: the mean score that humans would give."""
        return self._section("mean_score")

    @cached_property
    def win_rate(self) -> "WinRate | MaybeNone":
        """For a choice between two responses: how often humans would pick each."""
        return self._section("win_rate")

    @cached_property
    def classes(self) -> "ByClass | MaybeNone":
        """Agreement class by class, with the confusion matrix."""
        return self._section("classes")

    @cached_property
    def abstention(self) -> "Abstention | MaybeNone":
        """How often the judge gives a verdict at all."""
        return self._section("abstention")

    @cached_property
    def raters(self) -> "Raters | MaybeNone":
        """How far the raters agree with each other."""
        return self._section("raters")

    @cached_property
    def slices(self) -> "Slices | MaybeNone":
        """The rate and the judge's errors, by column and then by value."""
        return self._section("slices")

    @cached_property
    def judges(self) -> "Judges | MaybeNone":
        """Each judge, and their majority, by name."""
        return self._section("judges", "_single_judges", "judge_pairs")

    @cached_property
    def judge_pairs(self) -> "JudgePairs | MaybeNone":
        """Every two judges, tested on the items that both scored."""
        return self._section("judge_pairs")

    @cached_property
    def judge_costs(self) -> "JudgeCosts | MaybeNone":
        """What each judge costs, and the cheapest that will do."""
        from judge_calibrator.questions.judges.judge_costs import BARS

        has_bar = bool(BARS.keys() & self.study.settings.options.keys())
        return self._section("judge_costs", *["judges"] * has_bar)

    @cached_property
    def as_a_rater(self) -> "AsRaters | MaybeNone":
        """Each judge in the place of one rater."""
        return self._section("as_a_rater")

    @cached_property
    def out_of_sample(self) -> "Validations | MaybeNone":
        """Split-half validation of each judge's correction."""
        return self._section("out_of_sample", "_single_judges")

    @cached_property
    def bias(self) -> "Bias | MaybeNone":
        """Leniency, and bias by length, position, probe or family."""
        return self._section("bias")

    @cached_property
    def threshold(self) -> "Threshold | MaybeNone":
        """For a judge that gives scores: where to put its bar."""
        return self._section("threshold")

    @cached_property
    def development(self) -> "Development | MaybeNone":
        """With a split: agreement on the labels for tuning, and whether the holdout was opened."""
        return self._section("development")

    @cached_property
    def disagreements(self) -> "Disagreements | MaybeNone":
        """The items on which the judge and the humans differ."""
        return self._section("disagreements")

    @cached_property
    def revision(self) -> "Revision | MaybeNone":
        """With `before`: what the revision fixed, broke and left wrong, and whether it helped."""
        return self._section("revision")

    @cached_property
    def ranking(self) -> Ranking | None:
        systems = {name: Calibration(part) for name, part in self._by_system.items()}
        return rank(systems) if systems else None

    @cached_property
    def outcomes(self) -> Outcomes:
        """Besides passing: "mean_score", overall, by system, between systems and by slice."""
        return {} if self.study.items.question else breakdown.analyse(self.study, self._by_system)

    @cached_property
    def _by_system(self) -> dict[str, Study]:
        return parts.by_system(self.study) if sections.applies(self.study, "systems") else {}

    @cached_property
    def _single_judges(self) -> dict[str, Study]:
        from judge_calibrator.questions.judges import lineup

        return lineup.singles(self.study)

    def _section(self, key: str, *builds_on: str) -> Any:
        if not sections.applies(self.study, key):
            return None
        earlier = (getattr(self, other) for other in builds_on)
        return sections.analysis(key).analyse(self.study, *earlier)
