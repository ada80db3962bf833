"""Each check's verdict, then its charts, then what would unlock the others."""

from judge_calibrator.document.blocks import Block, Bullets, Section, Sentence, Strong
from judge_calibrator.questions.bias import (
    Bias,
    length_wording,
    leniency_wording,
    position_wording,
    probes_wording,
    self_preference_wording,
)
from judge_calibrator.questions.bias.measure import measure_of
from judge_calibrator.study.study import Study

TITLE = "Is it biased?"
TOPIC = "Bias"
HINT = "Lengths, swapped verdicts or matched probes: whether the judge is biased."
_CHECKS = {
    "position": position_wording,
    "length": length_wording,
    "probes": probes_wording,
    "self_preference": self_preference_wording,
    "leniency": leniency_wording,
}
_SCOPES = {
    "reweighted": "The labels were drawn within groups, so these figures are reweighted to the "
    "run. The counts beside them are as labelled.",
    "recalls-only": "You chose this set's mix of good and bad, so figures that blend the two "
    "describe this set only.",
    "this-set": "These checks describe these items only. The judge may do otherwise on the run.",
}


def describe(finding: Bias, study: Study) -> list[Block]:
    verdicts, sections, wanted = [], [], []
    for key, check in _CHECKS.items():
        if found := getattr(finding, key):
            verdicts.append((Strong(f"{check.TITLE}: "), check.verdict(found, study)))
            sections.append(Section(check.TITLE, check.describe(found, study), key))
        elif needs := _needs(study)[key]:
            wanted.append(needs)
    blocks: list[Block] = [Bullets(verdicts)]
    if study.items.labels and study.audit.scope in _SCOPES:
        blocks.append(Sentence(_SCOPES[study.audit.scope], "notice"))
    blocks += [section for section in sections if section.blocks]
    if wanted:
        blocks.append(Sentence(f"For more checks, give {'; '.join(wanted)}.", "note"))
    return blocks


def _needs(study: Study) -> dict[str, str]:
    """What would unlock each check, where that is worth saying."""
    pairwise, labelled = bool(study.items.sides), bool(study.items.labels)
    lengths = "the lengths of A and B" if pairwise else "a length or text column"
    for_preference = {
        "a system column": study.items.system,
        "what passes": study.items.passing,
        "the judge's own family": study.settings.options.get("judge_family"),
    }
    missing = " and ".join(name for name, given in for_preference.items() if not given)
    return {
        "position": "the verdict with the order swapped (position)" * pairwise,
        "length": f"{lengths}{' and human labels' * (not labelled)} (length)"
        if measure_of(study)
        else "what passes (length, leniency)",
        "probes": "copies of items with one thing changed (probes)",
        "self_preference": f"{missing} (self-preference)" * (labelled and not pairwise),
        "leniency": "human labels (leniency)" * (not labelled),
    }
