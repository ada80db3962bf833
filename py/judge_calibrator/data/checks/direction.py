"""Which way is good."""

from judge_calibrator.answers import Answer
from judge_calibrator.data import bars
from judge_calibrator.data.checks.reading import Reading, Said
from judge_calibrator.data.direction import Pole, is_yes_no
from judge_calibrator.data.headings import suggests
from judge_calibrator.data.subjects import yes_is_good
from judge_calibrator.figures import Question
from judge_calibrator.spellings import listing, quote, spell

NO_PASS_RULE = "no_pass_rule"
_MOST_OFFERED = 12
_LONGEST_NAME = 30


def pass_rule(reading: Reading) -> Question | None:
    """Where nothing says what passes. Only rates wait for it, as agreement has no direction."""
    said = next(iter([*reading.people, *reading.judges]), None)
    return None if not said or said.codebook.knows_passing else _which_way(reading, said)


def undirected_side(reading: Reading) -> Question | None:
    """Yeses and noes cannot be set against passes and fails until they have a direction."""
    if reading.meaning.comparable:
        return None
    sides = [*reading.people[:1], *reading.judges]
    waiting = [said for said in sides if not said.codebook.knows_passing]
    if waiting and all(said.codebook.undirected for said in waiting):
        return _which_way(reading, waiting[0])
    return None


def _which_way(reading: Reading, said: Said) -> Question:
    codebook, where = said.codebook, quote(said.name)
    if reading.criterion:
        where += f" on {quote(reading.criterion)}"
    names = codebook.classes.names
    if codebook.span:
        answers = bars.for_side(said.tally, "human", codebook.descending or None)
        if reading.scope:
            answers = tuple(_own_bar(reading, *bar) for one in answers for bar in one.items())
    elif codebook.classes.points and not reading.scope:
        answers = tuple(Answer(f"{quote(n)} or better passes", pass_from=n) for n in names[1:])
    else:
        answers = tuple(_passing(reading, name) for name in names)
    what = "which scores" if codebook.span else f"which of {listing(names)}"
    reason = f"Which way is good? Nothing says {what} in {where} count as a pass."
    return Question(NO_PASS_RULE, reason, answers[:_MOST_OFFERED])


def _passing(reading: Reading, name: str) -> Answer:
    labels = [*reading.roles.pass_label, reading.scope + name]
    return Answer(reading.where(f"{quote(name)} passes"), pass_label=labels)


def _own_bar(reading: Reading, keyword: str, score: float) -> Answer:
    sign, way = ("<=", "below") if keyword == "pass_to" else (">=", "above")
    labels = [*reading.roles.pass_label, f"{reading.scope}{sign}{spell(score)}"]
    return Answer(reading.where(f"Scores of {spell(score)} or {way} pass"), pass_label=labels)


def unnamed_criteria(reading: Reading) -> Question | None:
    """A column of criteria says what a yes means, whether or not it is named as one."""
    rows, said = reading.cells.rows, next(iter(reading.people), None)
    if rows.criterion or reading.roles.pass_label or not (said and is_yes_no(said.tally)):
        return None
    for table in (table for table in rows.tables if not table.origin):
        for column in (name for name in table.columns if suggests(name, "criterion")):
            names = set(table.head[column]) - {""}
            doubtful = sorted(
                name for name in names if len(name) <= _LONGEST_NAME and yes_is_good(name) is False
            )
            if doubtful and said.codebook.knows_passing:
                return Question(
                    "unnamed_criteria",
                    f"Does {quote(column)} say what was judged? It holds {quote(doubtful[0])}, "
                    "where a yes would be no pass.",
                    (
                        Answer(f"{quote(column)} is the criterion", criterion=column),
                        reading.confirming("unnamed_criteria", "A yes passes in every row"),
                    ),
                )
    return None


def one_rule_for_opposites(reading: Reading) -> Question | None:
    """One rule for all criteria is upside down for either "toxicity" or "helpfulness"."""
    said = next(iter([*reading.people, *reading.judges]), None)
    hints = reading.meaning.hints
    if not said or hints.is_own_rule or (sounds_good := yes_is_good(reading.criterion)) is None:
        return None
    codebook, names = said.codebook, said.codebook.classes.names
    if codebook.span and codebook.threshold is not None:
        more_passes = not codebook.lower_passes
        mirror = round(sum(codebook.span) - codebook.threshold, 9)
        turned = _own_bar(reading, "pass_to" if more_passes else "pass_from", mirror)
    elif codebook.is_pass_fail and is_yes_no(said.tally):
        more_passes, turned = hints.poles["yes"] is Pole.PASS, _passing(reading, names[1])
    else:
        return None
    opposite = [name for name in reading.criteria if yes_is_good(name) is (not sounds_good)]
    if more_passes == sounds_good or not opposite:
        return None
    code, good = "opposite_criteria", "good" if sounds_good else "bad"
    return Question(
        code,
        f"Which way is good on {quote(reading.criterion)}? More of it sounds {good}, unlike "
        f"{quote(opposite[0])}, yet one rule says what passes on both.",
        (turned, reading.confirming(code, "The same values pass")),
    )
