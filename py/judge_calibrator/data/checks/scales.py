"""Judges and people who score on different scales."""

from judge_calibrator.answers import Answer
from judge_calibrator.data import bars
from judge_calibrator.data.checks.reading import Reading, Said
from judge_calibrator.data.scores import DIFFERENT_SCALES as CODE
from judge_calibrator.data.scores import on_another_scale
from judge_calibrator.figures import Question
from judge_calibrator.spellings import quote, spell


def different_scales(reading: Reading) -> Question | None:
    if not reading.people or not (people := reading.people[0]).codebook.span:
        return None
    for judge in reading.judges:
        shared = judge.codebook.reads_like(people.codebook)
        if shared and on_another_scale(judge.tally, people.tally, people.codebook):
            same = reading.confirming(CODE, "The judge and the people use the same scale")
            return Question(CODE, _reason(judge, people), (*_bars(judge, people), same))
        if not shared and judge.codebook.span and not reading.meaning.comparable:
            return Question(CODE, _reason(judge, people), _bars(judge, people))
    return None


def _reason(judge: Said, people: Said) -> str:
    ours, theirs = (" to ".join(map(spell, said.tally.ends)) for said in (judge, people))
    return (
        f"Are {quote(judge.name)} and {quote(people.name)} on different scales? The judge's "
        f"scores run from {ours}, and the people's from {theirs}. If so, each needs its own bar, "
        "and they are compared on pass and fail."
    )


def _bars(judge: Said, people: Said) -> tuple[Answer, ...]:
    if people.codebook.knows_passing:
        return bars.for_side(judge.tally, "judge", people.codebook.lower_passes)
    if judge.codebook.knows_passing:
        return bars.for_side(people.tally, "human", judge.codebook.lower_passes)
    return bars.for_both(people.tally, judge.tally)
