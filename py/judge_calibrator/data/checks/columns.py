"""Columns that hold something other than they were taken for."""

import numpy as np

from judge_calibrator.answers import Answer
from judge_calibrator.data import failed_calls
from judge_calibrator.data.checks.reading import Reading, Said, correlation
from judge_calibrator.data.codes import Codes, Mask, compact
from judge_calibrator.data.pairwise import names_a_position, sides_of
from judge_calibrator.data.vocabulary import MAX_CLASSES
from judge_calibrator.figures import Question
from judge_calibrator.spellings import listing, quote
from judge_calibrator.stats.binomial import same_rate_p_value
from judge_calibrator.stats.clusters import share

_FEWEST_SHARED = 10
_MOSTLY = 0.8
_MOST_MAPPED = 12
_MOST_READ = 5_000


def unnamed_errors(reading: Reading) -> Question | None:
    found = reading.cells.failed_calls
    if not found or found.certain or not reading.judges:
        return None
    judge, name = reading.judges[0], found.column.name
    if not (
        marked := judge.annotator.tally(
            found.rows[judge.annotator.rows] & (judge.ratings.level >= 0)
        )
    ):
        return None
    return Question(
        failed_calls.CODE,
        f"Does {quote(name)} mark failed calls of the judge? It is set beside {marked:,} of the "
        f"verdicts in {quote(judge.name)}. If so, those are fallbacks, not verdicts.",
        (
            Answer(f"Count verdicts beside {quote(name)} as unscored", error=name),
            reading.roles.confirming(failed_calls.CODE, f"{quote(name)} is about something else"),
        ),
    )


def errors_among_reasons(reading: Reading) -> Question | None:
    return reading.cells.question_on_messages


def mostly_errors(reading: Reading) -> Question | None:
    """A column such as "parse_ok" or "status" marks the calls that worked."""
    found, code = reading.cells.failed_calls, "mostly_errors"
    if (
        not (found and reading.roles.error)
        or (failed := share(found.rows, reading.cells.rows.count)) <= 0.5
    ):
        return None
    name = quote(found.column.name)
    return Question(
        code,
        f"Did {failed:.0%} of the judge's calls fail? {name} is set on that share of the rows. It "
        "must be blank, false or 0 where a call worked.",
        (
            Answer(f"No: do without {name}", error=None),
            reading.roles.confirming(code, "Most of the judge's calls failed"),
        ),
    )


def swapped_by_position(reading: Reading) -> Question | None:
    """Position bias flips verdicts one way. Only naming the position flips them both ways."""
    rows, judges = reading.cells.rows, reading.judges
    sides = sides_of(reading.meaning.classes.names, known_pairwise=True)
    again = next((said for said in judges if said.annotator.column is rows.swapped), None)
    if not (again and sides) or reading.roles.verdicts_name or again is judges[0]:
        return None
    words = again.annotator.distinct[1][: MAX_CLASSES + 2].tolist()
    if any(names_a_position(again.vocabulary.spelling(code)) for code in words):
        return None
    first, second = judges[0].ratings.level, again.ratings.level
    (aa, ab), (ba, bb) = (
        [again.annotator.tally((first == a) & (second == b)) for b in sides] for a in sides
    )
    # In its own words a judge can only name what it was shown, so less evidence is needed.
    is_quoted = any(one.column == rows.swapped.name for one, _ in reading.cells.written.forms)
    if ab * ba <= aa * bb or not (is_quoted or same_rate_p_value(aa, aa + ab, ba, ba + bb) < 0.05):
        return None
    a = quote(reading.meaning.classes.names[sides[0]])
    return Question(
        "swapped_names",
        f"What does {a} name in {quote(again.name)}? That column contradicts "
        f"{quote(judges[0].name)} on {ab + ba:,} of {aa + ab + ba + bb:,} pairs, both ways round.",
        (
            Answer(f"{a} is whichever response was shown first", verdicts_name="seat"),
            Answer(f"{a} is the same response in both orders", verdicts_name="response"),
        ),
    )


def raters_in_other_words(reading: Reading) -> Question | None:
    """People share one set of classes, so words of a rater's own would all look like disputes."""
    if len(reading.people) < 2:
        return None
    first, *others = reading.people
    strangers = [
        said
        for said in others
        if _speaks_otherwise(said, first)
        and not (reading.roles.human and _only_passes(said, first))
    ]
    if not strangers:
        return None
    code, roles, answers = "rater_words", reading.roles, []
    if meanings := {k: v for said in strangers for k, v in _translation(said, first).items()}:
        label = "; ".join(f"{quote(word)} is {quote(meant)}" for word, meant in meanings.items())
        answers.append(roles.mapping(label, "human", meanings))
    if not roles.rater_name:
        names = [said.name for said in strangers]
        kept = [said.name for said in reading.people[bool(roles.human) :] if said.name not in names]
        answers.append(Answer(f"Leave out {listing(names)}", rater=kept or None))
    return Question(
        code,
        f"Do {quote(strangers[0].name)} and {quote(first.name)} use the same labels in the same "
        f"sense? They seldom match. One mostly says {listing(_commonest(strangers[0]))}, and the "
        f"other {listing(_commonest(first))}.",
        (*answers, roles.confirming(code, "The raters use the same labels, and really differ")),
    )


def _shared(one: Said, other: Said) -> Mask:
    return one.vocabulary.filled(one.annotator.codes) & other.vocabulary.filled(
        other.annotator.codes
    )


def _speaks_otherwise(said: Said, first: Said) -> bool:
    both, vocabulary = np.flatnonzero(_shared(said, first)), said.vocabulary
    if len(both) < _FEWEST_SHARED:
        return False
    levels, shares, numeric = [], [], []
    for one in (said, first):
        _, used, counts = compact(one.annotator.codes[both])
        levels.append(said.codebook.rate(vocabulary, used, "human")[0].level)
        shares.append(counts / len(both))
        numeric.append(shares[-1] @ np.isfinite(vocabulary.number[used]) > _MOSTLY)
    if min(map(len, levels)) < 2:
        return False
    if _is_opposite(said, first, both):
        return True
    if all(numeric):
        lesser, greater = sorted((said.numbers[both], first.numbers[both]), key=np.nanmax)
        return bool(
            np.nanmax(lesser) in (3, 5, 10) and np.mean(greater > np.nanmax(lesser) + 1) > 0.2
        )
    return bool(shares[0] @ np.isin(levels[0], levels[1][levels[1] >= 0]) < 1 - _MOSTLY)


def _is_opposite(said: Said, first: Said, both: Codes) -> bool:
    """One of them uses the codes, or the scale, the other way round."""
    if not said.codebook.span and len(said.codebook.classes.names) != 2:
        return False
    ours, theirs = (one.take(both[:_MOST_READ]).ratings.level for one in (said, first))
    valid = (ours >= 0) & (theirs >= 0)
    found = correlation(ours[valid], theirs[valid])
    return bool(found < -0.4 and found * np.sqrt(valid.sum()) < -3.3)


def _only_passes(said: Said, final: Said) -> bool:
    """Beside a final label on each item, it is enough to know which of a rater's words pass."""
    if said.codebook.span or len(said.codebook.classes.names) == 2:
        return False
    passed, covered = said.ratings.passed, final.ratings.level[said.ratings.level >= 0] >= 0
    return passed is not None and bool(
        covered.all() and (passed == 1).any() and (passed == 0).any()
    )


def _translation(said: Said, first: Said) -> dict[str, str]:
    """Each of a rater's values, and the first column's value that most often goes with it."""
    both, spelling = _shared(said, first), said.vocabulary.spelling
    ours, theirs = said.annotator.codes[both], first.annotator.codes[both]
    used = np.setdiff1d(ours, theirs).tolist()
    if len(used) > _MOST_MAPPED or len(used) < len(np.unique(ours)):
        return {}
    return {
        spelling(code): spelling(int(np.bincount(theirs[ours == code]).argmax())) for code in used
    }


def _commonest(said: Said) -> list[str]:
    _, used, counts = compact(said.annotator.codes[said.vocabulary.filled(said.annotator.codes)])
    return [said.vocabulary.spelling(code) for code in used[np.argsort(-counts, stable=True)[:3]]]


def unreadable_verdicts(reading: Reading) -> Question | None:
    if not (reading.people and reading.cells.rows.judges):
        return None
    code = "unreadable_verdicts"
    failed = reading.roles.confirming(
        code, "The column is right, and the judge failed on those items"
    )
    if not any(tally.size for tally in reading.meaning.tallies[1:]):
        if len(reading.criteria) > 1:
            return None
        name = quote(reading.cells.rows.judges[0].name)
        forms = [one.form for one, _ in reading.cells.written.forms if one.value is None]
        holds = (
            f"Its values are unclear: {'; '.join(dict.fromkeys(forms))}."
            if forms
            else "It holds none."
        )
        return Question(code, f"Is {name} the column of verdicts? {holds}", (failed,))
    judge = reading.judges[0]
    _, used, counts = judge.annotator.distinct
    usable = int(counts[judge.codebook.rate(judge.vocabulary, used, "judge")[0].level >= 0].sum())
    size = judge.tally.size + judge.tally.unclear
    if not 0 < usable < (1 - _MOSTLY) * size:
        return None
    return Question(
        code,
        f"Is {quote(judge.name)} the column of verdicts? Only {usable:,} of its "
        f"{size:,} values can be read as one of the labels. Choose another column, or "
        "say what its values mean.",
        (failed,),
    )
