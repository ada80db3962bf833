"""Values whose reading leaves something open."""

import numpy as np

from judge_calibrator.data.checks.reading import Reading, Said
from judge_calibrator.data.codebook import Flaw
from judge_calibrator.figures import Question
from judge_calibrator.spellings import (
    UNCLEAR,
    Value,
    is_a_tie,
    is_prose,
    listing,
    quote,
    reports_a_failure,
    spell,
    value_of,
)

_FEWEST_UNCLEAR = 3
_TELLING_SHARE = 0.05
_CLASS_SHARE = 0.1
_ABSTENTIONS = ("abstain", "abstained")
_CODINGS = {
    "1 is the first response, 2 the second, and 0 a tie": {"1": "A", "2": "B", "0": "tie"},
    "0 is the first response, 1 the second, and 2 a tie": {"0": "A", "1": "B", "2": "tie"},
}


def preference_codes(reading: Reading) -> Question | None:
    if not (column := reading.cells.written.unsettled_codes):
        return None
    code, side = "preference_codes", "judge" if column.role == "judge" else "human"
    return Question(
        code,
        f"What do 0, 1 and 2 mean in {quote(column.name)}? Either 0 or 2 could be the tie.",
        (
            *(reading.roles.mapping(label, side, meant) for label, meant in _CODINGS.items()),
            reading.roles.confirming(code, "They do not choose between two responses"),
        ),
    )


def unmatched_code(reading: Reading) -> Question | None:
    """Beside labels of 0, 1 and 2, a judge's "tie" or a code of its own would go unscored."""
    codebook = reading.meaning.codebooks[0]
    if not reading.people or codebook.span or 2 not in codebook.level_of:
        return None
    for judge in (one for one in reading.judges if one.codebook is codebook):
        tally, mapping = judge.tally, reading.roles.mapping
        strangers: list[Value] = [0.0, *filter(is_a_tie, tally.words)]
        for value in (one for one in strangers if one not in codebook.level_of):
            if tally.is_rare(count := tally.count(value)):
                continue
            word, code = tally.spelled.get(value, spell(value)), "unmatched_code"
            unused = [name for name in codebook.classes.names if not tally.count(value_of(name))]
            same = unused if isinstance(value, str) else []
            return Question(
                code,
                f"What does {quote(word)} mean in {quote(judge.name)}? It is used {count:,} times, "
                f"and the labels are {listing(codebook.classes.names)}.",
                (
                    *(mapping(f"The same as {quote(one)}", "judge", {word: one}) for one in same),
                    mapping("A class of its own", "judge", {word: word}),
                    mapping("The judge gave no verdict", "judge", {word: "blank"}),
                ),
            )
    return None


def shared_abstention(reading: Reading) -> Question | None:
    """Where people say "abstain" as the judge does, it may be what the response did."""
    sides = [*reading.people[:1], *reading.judges[:1]]
    if len(sides) < 2 or sides[0].codebook.span:
        return None
    for word in (word for word in _ABSTENTIONS if word not in reading.meaning.hints.named):
        counts = [_uses(said, word) for said in sides]
        if counts[1] and counts[0] >= max(_FEWEST_UNCLEAR, _CLASS_SHARE * sides[0].tally.size):
            code = "shared_abstention"
            return Question(
                code,
                f"What does {quote(word)} mean? People use it {counts[0]:,} times and the judge "
                f"{counts[1]:,}, so it may say that the response gave no answer.",
                (
                    reading.roles.mapping("It is a class of its own", None, {word: word}),
                    reading.confirming(code, "Whoever says it could not decide"),
                ),
            )
    return None


def _uses(said: Said, word: str) -> int:
    _, used, counts = said.annotator.distinct
    codes = [code for code, meant in enumerate(said.vocabulary.meant) if meant == word]
    return int(counts[np.isin(used, codes)].sum())


def one_sided_text(reading: Reading) -> Question | None:
    """Where only fails are explained, leaving the explanations out would report 100%."""
    every = (*reading.judges[:1], *reading.people)
    return next(filter(None, (_one_sided(reading, said) for said in every)), None)


def _one_sided(reading: Reading, said: Said) -> Question | None:
    _, used, counts = said.annotator.distinct
    ratings, flaws = said.codebook.rate(said.vocabulary, used, said.side)
    unread, vocabulary = np.zeros(len(used), np.bool_), said.vocabulary
    read = ratings.level >= 0
    kinds = ratings.level if ratings.passed is None else ratings.passed
    if not read.any() or np.ptp(kinds[read]):
        return None
    keys: dict[str, None] = {}
    for at in np.flatnonzero(np.isin(flaws, (Flaw.UNCLEAR, Flaw.UNKNOWN))).tolist():
        text = vocabulary.spelling(used[at])
        is_text = flaws[at] == Flaw.UNCLEAR or is_prose(text)
        # As "right" is beside "wrong": a word that the judge uses too often for a slip.
        is_a_word = text.isalpha() and said.tally.is_common(int(counts[at]))
        unread[at] = (is_text or is_a_word) and not reports_a_failure(text)
        if unread[at]:
            keys[UNCLEAR if is_text else text] = None
    unclear, clear = int(counts[unread].sum()), int(counts[read].sum())
    if unclear < max(_FEWEST_UNCLEAR, _TELLING_SHARE * clear):
        return None
    code, names, level = "one_sided_text", said.codebook.classes.names, ratings.level[read][0]
    answers = []
    found = (
        f"are {quote(names[level])}" if ratings.passed is None else ("fail", "pass")[kinds[read][0]]
    )
    if len(names) == 2 and not said.codebook.span:
        other = names[1 - level]
        answers.append(
            reading.roles.mapping(f"It means {quote(other)}", said.side, dict.fromkeys(keys, other))
        )
    fate = "unscored" if said.side == "judge" else "unsure"
    return Question(
        code,
        f"What does the text in {quote(said.name)} stand for? {unclear:,} cells give no plain "
        f"verdict, and all {clear:,} that do {found}. Leaving them out could hide every other "
        "verdict.",
        (*answers, reading.confirming(code, f"It gives no verdict: count those as {fate}")),
    )
