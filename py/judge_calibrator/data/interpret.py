"""What the values of one criterion mean: a codebook for the people and one for each judge."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from judge_calibrator.answers import Answer
from judge_calibrator.data import bars, scores
from judge_calibrator.data.codebook import PASS_FAIL, Codebook
from judge_calibrator.data.direction import is_yes_no, poles
from judge_calibrator.data.labels import Hints, follows_labels, label_codebook
from judge_calibrator.data.model import Classes
from judge_calibrator.data.reviews import review_codebook
from judge_calibrator.data.roles import Bar, Roles
from judge_calibrator.data.vocabulary import Tally, named_values
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.spellings import TIES, Value, listing, quote, spell, value_of

_MOST_OFFERED = 8


@frozen
class Subject:
    """What the headings and settings say of one criterion."""

    names: Sequence[Sequence[str]]
    """For each tally, the column and criterion names that head its values."""
    is_open: bool
    """Whether the people's name something that is known to be neither good nor bad."""
    pass_labels: Sequence[str]
    is_own_rule: bool


@frozen
class Interpretation:
    tallies: Sequence[Tally]
    """The people's, then each judge's."""
    codebooks: Sequence[Codebook]
    reference: int
    """Whose classes the others follow: the people's, or without labels the first judge's."""
    hints: Hints

    @property
    def collapsed(self) -> bool:
        """Whether pass and fail are all that the sides have in common."""
        kinds = {(codebook.classes, codebook.lower_passes) for codebook in self.codebooks}
        undecided = not all(codebook.knows_passing for codebook in self.codebooks)
        return len({classes for classes, _ in kinds} if undecided else kinds) > 1

    @property
    def comparable(self) -> bool:
        knowing = [codebook.knows_passing for codebook in self.codebooks]
        return all(knowing) or not (self.collapsed or any(knowing))

    @property
    def on_passing(self) -> bool:
        return self.collapsed and self.comparable

    @property
    def classes(self) -> Classes:
        codebook = self.codebooks[self.reference]
        return PASS_FAIL if self.on_passing and not codebook.is_pass_fail else codebook.classes

    def mismatch(self, roles: Roles) -> InputError | None:
        """What must be said before sides with different classes can be compared."""
        if self.comparable:
            return None
        if not self.collapsed:
            problem = "give the score from which the human labels pass, too."
            ways = bars.for_side(self.tallies[0], "human") if len(self.tallies[0].numbers) else ()
            return InputError(problem, "pass_from", ways)
        pairs = list(zip(self.tallies, self.codebooks, strict=True))
        reference = pairs[self.reference]
        odd = [pair for pair in pairs if pair[1].classes != reference[1].classes]
        other = next((pair for pair in odd if not pair[1].knows_passing), odd[0])
        tally, codebook = reference if other[1].knows_passing else other
        if codebook.span:
            role = "judge_pass_from" if tally.role == "judge" else "pass_from"
            ask = f"Give the score from which {quote(tally.name)} passes"
            answers = bars.for_side(tally, tally.side)
        else:
            role, ask = "pass_label", f"Say which values of {quote(tally.name)} pass"
            answers = tuple(
                Answer(f"{quote(name)} passes", pass_label=[*roles.pass_label, name])
                for name in codebook.classes.names[:_MOST_OFFERED]
            )
        if role == "judge_pass_from":
            ask += " (any will do to begin with: the report then finds the best threshold)"
        both_numeric = len(reference[0].numbers) and len(other[0].numbers)
        if both_numeric and _gives_fractions(tally) and scores.is_zero_one(reference[0], ()):
            answers = (*answers, Answer("Both are on one scale from 0 to 1", scale="0-1"))
        otherwise = "the scale that both use" if both_numeric else "which values mean the same"
        return InputError(
            f"{_holds(*reference)}, but {_holds(*other)}. {ask}, or say {otherwise}.", role, answers
        )


def _gives_fractions(tally: Tally) -> bool:
    return tally.between(0.01, 0.99) > 0 and not tally.outside(0, 1)


def _holds(tally: Tally, codebook: Codebook) -> str:
    if codebook.span:
        low, high = map(spell, tally.ends)
        return f"{quote(tally.name)} holds scores from {low} to {high}"
    return f"{quote(tally.name)} holds {listing(codebook.classes.names)}"


def interpret(tallies: Sequence[Tally], subject: Subject, roles: Roles) -> Interpretation:
    if roles.reviewed:
        return _with_reviews(tallies, subject, roles)
    named, pass_labels = named_values(roles), frozenset(map(value_of, subject.pass_labels))
    tallies = [_without_codes(tally, tallies, named, roles) for tally in tallies]
    passing = pass_labels or _under_the_bar(tallies, roles)
    directions = poles(roles, passing, tallies, subject.names, subject.is_open)
    hints = Hints(directions, pass_labels, named, subject.is_own_rule)
    first = next((index for index, tally in enumerate(tallies) if tally.size), 0)
    reader = _Reader(roles, hints)
    reference = reader.alone(tallies[first], [t for t in tallies[first + 1 :] if t.size])
    if not first:
        reference = scores.with_fractions(reference, tallies, pass_labels)
    codebooks = [
        reader.beside(tally, reference, tallies[first]) if index > first else reference
        for index, tally in enumerate(tallies)
    ]
    return Interpretation(tallies, codebooks, first, hints)


def _with_reviews(tallies: Sequence[Tally], subject: Subject, roles: Roles) -> Interpretation:
    """Reviews say nothing of what the verdicts mean, so those are read as if they stood alone."""
    reviews, *judges = tallies
    if not judges:
        raise InputError("reviews need the verdicts that they are about.", "judge")
    found = interpret([reviews.emptied(), *judges], subject, replace(roles, reviewed=None))
    codebooks = [review_codebook(reviews, found.hints.named), *found.codebooks[1:]]
    return Interpretation([reviews, *found.tallies[1:]], codebooks, 1, found.hints)


def _under_the_bar(tallies: Sequence[Tally], roles: Roles) -> frozenset[Value]:
    """Where values are only 0 and 1, a bar between them says which passes."""
    plain = [tally for tally in tallies if is_yes_no(tally) and scores.is_zero_one(tally, ())]
    if not (plain and len(plain[0].numbers)):
        return frozenset()
    return frozenset(scores.passing_of_zero_one(_bar_of(plain[0], roles)))


def _bar_of(tally: Tally, roles: Roles) -> Bar | None:
    return (roles.bar("judge_") if tally.side == "judge" else None) or roles.bar()


def _without_codes(
    tally: Tally, every: Sequence[Tally], named: frozenset[Value], roles: Roles
) -> Tally:
    """A code for "no answer" must not stretch the scale that it stands apart from."""
    if tally.top or scores.NO_ANSWER[tally.side] in roles.confirm:
        return tally
    bar = _bar_of(tally, roles)
    given = [bar.score] if bar else []
    others = [other for other in every if other.side != tally.side]
    codes = scores.no_answer_codes(tally, others, given)
    vouched = {*named, *(roles.scale or ()), *given}
    strays = [code for code in codes if code not in vouched]
    return tally.setting_aside(strays) if strays else tally


@frozen
class _Reader:
    roles: Roles
    hints: Hints

    def _bar(self, tally: Tally, shares_bar: bool = True) -> Bar | None:
        is_apart = tally.side == "judge" and not (self.hints.is_own_rule and shares_bar)
        own = self.roles.bar("judge_") if is_apart else None
        return own or (self.roles.bar() if shares_bar else None)

    def alone(self, tally: Tally, others: Sequence[Tally], shares_bar: bool = True) -> Codebook:
        """`shares_bar` is false for a judge whose scale is not the one that `pass_from` is on."""
        bar = self._bar(tally, shares_bar)
        threshold = bar.score if bar else None
        if (codebook := self._declared(tally, others, threshold)) is not None:
            return scores.with_bar(codebook, tally, bar)
        numbers = [n for n in (0.0, 1.0, *self.hints.named) if isinstance(n, float)]
        if self._is_numeric(tally, others, threshold):
            span = self._span(tally, others, threshold)
            inside = tally.numbers[(tally.numbers >= span[0]) & (tally.numbers <= span[1])]
            if threshold is not None or not self._are_codes(inside, span, [tally, *others]):
                codebook = scores.inferred_codebook(tally, span, self.hints.pass_labels, threshold)
                return scores.with_bar(codebook, tally, bar)
            numbers = inside.tolist()
        elif not scores.is_zero_one(tally, others) and len(tally.numbers) <= 20:
            numbers = tally.numbers.tolist()
        return label_codebook(tally, list(filter(tally.count, numbers)), others, self.hints)

    def beside(self, judge: Tally, reference: Codebook, theirs: Tally) -> Codebook:
        bar = self._bar(judge)
        if reference.span or reference.declared:
            if judge.size and not self._shares_scale(judge, reference):
                return self.alone(judge, (), shares_bar=theirs.side == "judge")
            if self._has_own_scale(judge, reference, theirs):
                return _Reader(replace(self.roles, scale=None), self.hints).alone(judge, ())
            return scores.with_bar(reference, judge, bar)
        is_cut = _is_cut(judge, bar.score if bar else None)
        if follows_labels(judge, reference, self.hints) and not is_cut:
            return reference
        return self.alone(judge, ())

    def _span(self, tally: Tally, others: Sequence[Tally], threshold: float | None) -> scores.Span:
        """It reaches as far as a judge goes, once those scores are said to be on it."""
        low, high = scores.infer_span(tally, others, threshold)
        sharing = [other for other in others if 2 * other.between(low, high) > other.size]
        if scores.DIFFERENT_SCALES in self.roles.confirm:
            high = max([high, *(scores.infer_span(one, [tally], None)[1] for one in sharing)])
        if scores.NO_ANSWER["judge"] in self.roles.confirm and any(
            one.count(0) and not one.is_common(one.outside(0, high)) for one in sharing
        ):
            low = min(low, 0.0)
        return low, high

    def _has_own_scale(self, judge: Tally, reference: Codebook, theirs: Tally) -> bool:
        """Its scores fit on the people's scale, but its own bar bears out that they are not."""
        is_apart = self.roles.bar("judge_") and scores.DIFFERENT_SCALES not in self.roles.confirm
        if not (is_apart and reference.span and theirs.side == "human"):
            return False
        return scores.on_another_scale(judge, theirs, reference)

    def _declared(
        self, tally: Tally, others: Sequence[Tally], threshold: float | None
    ) -> Codebook | None:
        if self.roles.scale is None:
            return None
        codebook = scores.declared_codebook(self.roles.scale, self.hints.pass_labels)
        if tally.size and not scores.is_on_scale(tally, codebook):
            return None
        if codebook.span and tally.size:
            mostly_off = 2 * tally.between(*codebook.span) <= tally.number_counts.sum()
            zero_one = tally.count(0) + tally.count(1) == tally.number_counts.sum()
            # The scale may be the judge's alone, or just say that 0 and 1 are all there is.
            for_judge = threshold is None and self.roles.bar("judge_") is not None
            is_shared = threshold is None and any(map(_gives_fractions, others))
            is_two_way = codebook.span == (0, 1) and not is_shared
            if mostly_off or (zero_one and (for_judge or is_two_way)):
                return None
        return codebook

    def _shares_scale(self, judge: Tally, reference: Codebook) -> bool:
        if reference.span is None:
            return scores.is_on_scale(judge, reference)
        low, high = reference.span
        if not len(judge.numbers):
            return not any(map(judge.count, self.hints.poles)) and not judge.is_common(
                max(judge.words.values())
            )
        fractions = judge.numbers[-1] <= 1 and judge.between(0.01, 0.99) > 1 and high > 2
        if self.roles.bar("judge_") and judge.is_common(judge.outside(low, high)):
            return False
        return scores.is_on_scale(judge, reference) and (reference.declared or not fractions)

    def _is_numeric(self, tally: Tally, others: Sequence[Tally], threshold: float | None) -> bool:
        """Whether the values are mostly numbers, and more than a 0 and a 1."""
        numbers = tally.number_counts.sum()
        if numbers <= tally.words.total() or not self.hints.named.isdisjoint(tally.words):
            return False
        vouched = any(value not in (0, 1) and tally.count(value) for value in self.hints.named)
        return vouched or _is_cut(tally, threshold) or not scores.is_zero_one(tally, others)

    def _are_codes(
        self, numbers: np.typing.NDArray[np.float64], span: scores.Span, tallies: Sequence[Tally]
    ) -> bool:
        """0, 1 and 2 often mean a tie, the first and the second, which is no order at all."""
        words: set[Value] = {word for tally in tallies for word in tally.words}
        words.update(value_of(key.rpartition(":")[2]) for key in self.roles.value_map)
        few = span[0] >= -1 and span[1] <= 2
        return bool((numbers % 1 == 0).all()) and (few or (span[1] <= 3 and bool(words & TIES)))


def _is_cut(tally: Tally, threshold: float | None) -> bool:
    """Whether a threshold shows that numbers other than 0 and 1 are scores, not slips."""
    if threshold is None:
        return False
    if threshold <= 1:
        return tally.between(1e-12, 1 - 1e-12) > 0
    return tally.between(threshold, np.inf) > 1
