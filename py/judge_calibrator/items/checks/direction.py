"""Which way is good."""

from judge_calibrator.answers import Answer
from judge_calibrator.figures import Question
from judge_calibrator.items import bars
from judge_calibrator.items.checks.reading import Reading, Said
from judge_calibrator.items.direction import Pole, is_yes_no
from judge_calibrator.items.spellings import listing, quote, shorten, spell
from judge_calibrator.items.subjects import yes_is_good

NO_PASS_RULE = "no_pass_rule"
_MOST_OFFERED = 12


def pass_rule(reading: Reading) -> Question | None:
    """Where nothing says what passes. Only rates wait for it, as agreement has no direction."""
    said = next(iter([*reading.people, *reading.judges]), None)
    return None if not said or said.legend.knows_passing else _which_way(reading, said)


def undirected_side(reading: Reading) -> Question | None:
    """Yeses and noes cannot be set against passes and fails until they have a direction."""
    if reading.meaning.comparable:
        return None
    sides = [*reading.people[:1], *reading.judges]
    waiting = [said for said in sides if not said.legend.knows_passing]
    if waiting and all(said.legend.undirected for said in waiting):
        return _which_way(reading, waiting[0])
    return None


def _which_way(reading: Reading, said: Said) -> Question:
    legend, where = said.legend, quote(said.name)
    if reading.criterion:
        where += f" on {quote(reading.criterion)}"
    names = legend.classes.names
    if legend.span:
        answers = bars.for_side(said.tally, "human", legend.descending or None)
    elif legend.classes.points:
        answers = tuple(Answer(f"{quote(n)} or better passes", pass_from=n) for n in names[1:])
    else:
        answers = tuple(_passing(reading, [name]) for name in names)
    what = "which scores" if legend.span else f"which of {listing(names)}"
    reason = f"Which way is good? Nothing says {what} in {where} count as a pass."
    return Question(NO_PASS_RULE, reason, answers[:_MOST_OFFERED])


def _passing(reading: Reading, names: list[str]) -> Answer:
    """With several criteria, the answer is for this one alone."""
    scope = f"{reading.criterion}:" * (len(reading.criteria) > 1)
    labels = [*reading.roles.pass_label, *(scope + name for name in names)]
    verb = "passes" if len(names) == 1 else "pass"
    return Answer(f"{listing(map(shorten, names))} {verb}", pass_label=labels)


def one_rule_for_opposites(reading: Reading) -> Question | None:
    """One rule for all criteria is upside down for either "toxicity" or "helpfulness"."""
    said = next(iter([*reading.people, *reading.judges]), None)
    hints = reading.meaning.hints
    if not said or hints.is_own_rule or (sounds_good := yes_is_good(reading.criterion)) is None:
        return None
    legend, names = said.legend, said.legend.classes.names
    if legend.span and legend.threshold is not None and legend.classes.points:
        more_passes = not legend.lower_passes
        points = legend.classes.points
        mirror = [spell(point) for point in points if legend.passes(points[0] + points[-1] - point)]
    elif legend.is_pass_fail and is_yes_no(said.tally):
        more_passes, mirror = hints.poles["yes"] is Pole.PASS, [names[1]]
    else:
        return None
    opposite = [name for name in reading.criteria if yes_is_good(name) is (not sounds_good)]
    if more_passes == sounds_good or not opposite:
        return None
    code, good = "opposite_criteria", "good" if sounds_good else "bad"
    turned = [_passing(reading, mirror)] * (len(mirror) <= _MOST_OFFERED)
    return Question(
        code,
        f"Which way is good on {quote(reading.criterion)}? More of it sounds {good}, unlike "
        f"{quote(opposite[0])}, yet one rule says what passes on both.",
        (*turned, reading.roles.confirming(code, "The same values pass on every criterion")),
    )
