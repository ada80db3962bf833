"""Codebooks for labels that are names or codes, and telling a class from a slip."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from judge_calibrator.data.codebook import Codebook
from judge_calibrator.data.direction import Pole
from judge_calibrator.data.model import Classes
from judge_calibrator.data.pairwise import other_side, spelled_like
from judge_calibrator.data.vocabulary import MAX_CLASSES, Tally, too_many_classes
from judge_calibrator.frozen import frozen
from judge_calibrator.spellings import (
    ANSWER_PAIRS,
    MIDDLE_WORDS,
    VERDICT_PAIRS,
    Value,
    looks_like_a_label,
    spell,
)

_NEGATION = re.compile(r"(?:not|non|no|un|in|im|ir|dis)[ _-]?(.+)")
_LONGEST_SLIP = 100
_TWO_WAY = ((Pole.PASS, Pole.FAIL), (Pole.YES, Pole.NO))
_PLACE = {Pole.PASS: 0, Pole.YES: 0, Pole.FAIL: 3, Pole.NO: 3}


@frozen
class Hints:
    """What is known about values before they are counted."""

    poles: Mapping[Value, Pole]
    pass_labels: frozenset[Value]
    named: frozenset[Value]
    is_own_rule: bool
    """Whether the passing labels were given for this criterion alone."""


def label_codebook(
    tally: Tally, numbers: Sequence[float], others: Sequence[Tally], hints: Hints
) -> Codebook:
    """Classes from the tally's words and these of its numbers, and a few from the others."""
    seen: list[Value] = [*tally.words, *numbers]
    usage = Counter({value: tally.count(value) for value in seen})
    values = _real(tally, usage, others, hints)
    # Beside other numbers, 0 and 1 are codes like the rest.
    coded = any(not isinstance(value, str) and value not in (0, 1) for value in values)
    poles = {
        value: pole for value, pole in hints.poles.items() if isinstance(value, str) or not coded
    }
    values += other_side(values)
    values += _only_used_by(others, values, poles, hints)
    if tally.nones and _none_is_a_class(values, poles, others):
        values.append("none")
    keys: list[Value | Pole] = sorted({poles.get(value, value) for value in values}, key=_place)
    keys = next((list(pair) for pair in _TWO_WAY if set(keys) <= set(pair)), keys)
    if len(keys) > MAX_CLASSES:
        raise too_many_classes(tally.name, len(usage), tally.role)
    level_of = {value: keys.index(poles.get(value, value)) for value in values}
    synonyms = {value: keys.index(pole) for value, pole in poles.items() if pole in keys}
    named = {(synonyms | level_of).get(value) for value in hints.pass_labels}
    passing = tuple(level in named for level in range(len(keys)))
    if keys == [Pole.PASS, Pole.FAIL]:
        passing = (True, False)
    elif any(passing) and Pole.PASS in keys and not passing[keys.index(Pole.PASS)]:
        # Where "good" is below the bar, a judge's "pass" is no synonym for it.
        synonyms = {}
    level_of = synonyms | level_of
    names = tuple(_name(level, key, level_of, [tally, *others]) for level, key in enumerate(keys))
    known = passing if any(passing) else None
    undirected = not known and keys == [Pole.YES, Pole.NO]
    return Codebook(Classes(names, None), level_of, passing=known, undirected=undirected)


def follows_labels(tally: Tally, codebook: Codebook, hints: Hints) -> bool:
    """Whether a judge uses these classes, slips aside, rather than scores or words of its own."""
    known_numbers = sum(
        tally.count(value) for value in codebook.level_of if isinstance(value, float)
    )
    other_numbers = int(tally.number_counts.sum()) - known_numbers
    other_words = [tally.words[word] for word in unknown_labels(tally, codebook, hints)]
    if not any(map(tally.count, codebook.level_of)):
        return not (other_numbers or other_words)
    third_point = 2.0 not in codebook.level_of and tally.count(2) > max(3, 0.05 * tally.size)
    own_pass = any(map(tally.count, hints.pass_labels - codebook.level_of.keys()))
    unplaced = sum(map(tally.count, hints.poles.keys() - codebook.level_of.keys()))
    own_pair = _is_two_way(tally, hints) and not tally.is_rare(unplaced)
    common = any(map(tally.is_common, [other_numbers, *other_words]))
    return not (third_point or own_pass or own_pair or common)


def _is_two_way(tally: Tally, hints: Hints) -> bool:
    return 2 * sum(map(tally.count, hints.poles)) >= tally.size


def unknown_labels(tally: Tally, codebook: Codebook, hints: Hints) -> list[str]:
    """Words outside the codebook that do not look garbled, the commonest first."""
    return [
        word
        for word, _ in tally.words.most_common(MAX_CLASSES)
        if word not in codebook.level_of and (word in hints.poles or looks_like_a_label(word))
    ]


def _real(
    tally: Tally, usage: Counter[Value], others: Sequence[Tally], hints: Hints
) -> list[Value]:
    """The values that are classes. The rest become unsure labels or unscored verdicts."""
    if tally.only_failures and hints.named.isdisjoint(usage):
        return []
    two_way = _is_two_way(tally, hints)
    core = [value for value, count in usage.items() if not tally.is_rare(count)]

    def is_class(value: Value) -> bool:
        if value in hints.named or value in MIDDLE_WORDS or (two_way and value in hints.poles):
            return True
        if not isinstance(value, str):
            return any(not isinstance(other, str) for other in core) or len(core) < 2
        tidy = looks_like_a_label(value)
        if tally.role == "judge":
            enough = usage[value] > max(0.002 * tally.size, tally.size >= 50)
            return not two_way and (enough if tidy else tally.is_common(usage[value]))
        if value in core or (tidy and any(other.count(value) for other in others)):
            return True
        lone = usage[value] == 1 and tally.size >= 50 and len(core) <= 2
        return tidy and not (two_way or lone or _is_misspelt(value, core))

    real = [value for value in usage if is_class(value)]
    slips = usage.total() - sum(usage[value] for value in real)
    # Free text is not a few classes and very many slips.
    if tally.role != "judge" and tally.is_common(slips) and not two_way:
        return list(usage)
    return real


def _is_misspelt(word: str, core: Sequence[Value]) -> bool:
    if len(word) > _LONGEST_SLIP:  # difflib takes quadratic time
        return False
    import difflib

    words = [other for other in core if isinstance(other, str) and not _opposite(word, other)]
    return not re.search(r"\d", word) and bool(difflib.get_close_matches(word, words, 1, 0.85))


def _opposite(one: Value, other: Value) -> bool:
    return any(
        (negation := _NEGATION.fullmatch(spell(first))) and negation[1] == second
        for first, second in ((one, other), (other, one))
    )


def _only_used_by(
    judges: Sequence[Tally], values: Sequence[Value], poles: Mapping[Value, Pole], hints: Hints
) -> list[Value]:
    """Judges' words that are classes although no label uses them. Any other is unscored."""
    if len(values) > MAX_CLASSES:
        return []
    plain = [value for value in values if value not in poles]
    has_poles = len(plain) < len(values)
    graded = any(isinstance(value, str) for value in plain) or (not plain and hints.pass_labels)
    graded = graded or set(values) == {1, 2}  # The first and the second leave room for a tie.
    found: list[Value] = []
    for judge in judges:
        found += [n for n in _missing_codes(values, hints) if judge.count(n)]
        words = [word for word, _ in judge.words.most_common(MAX_CLASSES) if word not in values]
        found += [word for word in words if any(_opposite(word, value) for value in plain)]
        if has_poles and plain and set(plain) <= MIDDLE_WORDS - hints.pass_labels:
            unused = set(Pole) - set(map(poles.get, values))
            found += [
                value for value, pole in poles.items() if pole in unused and judge.count(value)
            ]
        if any(map(judge.count, [*values, *poles] if has_poles else values)):
            own = [word for word in words if word not in poles]
            found += [w for w in own if w in hints.named or (graded and w in MIDDLE_WORDS)]
            if len(values) == 1 and isinstance(values[0], str) and plain:
                found += [word for word in own if looks_like_a_label(word)][:1]
    return found


def _missing_codes(values: Sequence[Value], hints: Hints) -> list[float]:
    """Of 0, 1 and 2: the one between those that people use, or one that the user vouches for."""
    return [
        code
        for code in (0.0, 1.0)
        if 2 in values and code not in values and (0 in values or code in hints.named)
    ]


def _none_is_a_class(
    values: Sequence[Value], poles: Mapping[Value, Pole], judges: Sequence[Tally]
) -> bool:
    among_names = any(isinstance(value, str) for value in values) and poles.keys().isdisjoint(
        values
    )
    return among_names and (not judges or any(j.nones > 0.05 * j.size for j in judges))


def _place(key: Value | Pole) -> tuple[int, float, str]:
    if isinstance(key, Pole):
        return _PLACE[key], 0, key.value
    return (2, 0, key) if isinstance(key, str) else (1, key, "")


def _name(
    level: int, key: Value | Pole, level_of: Mapping[Value, int], tallies: Sequence[Tally]
) -> str:
    """A class is spelled as the people spell it, else as the opposite of what they use."""
    values = [value for value, at in level_of.items() if at == level]
    for tally in tallies:
        if tally.count(commonest := max(values, key=tally.count)) or commonest in tally.spelled:
            return tally.spelled.get(commonest, spell(commonest))
        for pair in (*VERDICT_PAIRS, *ANSWER_PAIRS):
            for value, opposite in (pair, pair[::-1]):
                if value in values and tally.count(opposite):
                    return spell(value)
    return key.value if isinstance(key, Pole) else spelled_like(key, tallies[0].spelled)
