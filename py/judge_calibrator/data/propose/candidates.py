"""The columns that could hold verdicts or labels, and one way of choosing among them."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from itertools import islice

from judge_calibrator.data import cues
from judge_calibrator.data.headings import holds_no_verdicts
from judge_calibrator.data.keys import MAX_GROUPS
from judge_calibrator.data.propose import names
from judge_calibrator.data.propose.places import Source
from judge_calibrator.data.propose.survey import Field, Survey
from judge_calibrator.data.subjects import marks_failed_calls
from judge_calibrator.frozen import frozen

MOST_OFFERED = 6
MOST_COMPARED = 40
_OTHER_ROLES = ("system", "criterion", "stratum", "split", "slice", "probe", "length")


@frozen
class Sides:
    """One reading of whose labels are where."""

    judge: Sequence[Field] = ()
    human: Field | None = None
    rater: Sequence[Field] = ()
    reviewed: Field | None = None
    swapped: Field | None = None
    before: Sequence[Field] = ()
    criteria: Mapping[str, Sequence[Field]] = field(default_factory=dict)
    """Each one's verdicts, and then its labels."""
    doubt: str = ""
    """Why this needs the user's word, even if it is the only reading."""
    guessed: Sequence[str] = ()
    """The roles that no name speaks for."""

    @property
    def verdicts(self) -> list[Field]:
        return [*self.judge, *(own[0] for own in self.criteria.values())]

    @property
    def labels(self) -> list[Field]:
        theirs = (one for own in self.criteria.values() for one in own[1:])
        return [one for one in (self.human, *self.rater, self.reviewed, *theirs) if one]

    @property
    def columns(self) -> list[Field]:
        return [*self.verdicts, *self.labels, *filter(None, [self.swapped]), *self.before]

    def in_doubt(self, why: str, *guessed: str) -> "Sides":
        return replace(self, doubt=self.doubt or why, guessed=(*self.guessed, *guessed))


class Candidates:
    def __init__(self, survey: Survey, taken: Sequence[Field]) -> None:
        places = {place for one in taken for place in one.where.items()}
        self.free = dict.fromkeys(
            one
            for one in survey.by_source
            if places.isdisjoint(one.where.items())
            and not (marks_failed_calls(one.heading) or one.names_its_source or one.is_structure)
            and not one.is_a_setting
        )
        """In their order, and quick to search."""

    @cached_property
    def plain(self) -> list[Field]:
        """Labels that are nobody's in particular."""
        found = [one for one in self.free if one.is_plain and not one.source[1]]
        return _own_first([one for one in found if one.holds_labels])

    @cached_property
    def unnamed(self) -> list[Field]:
        """The first of those whose headings say nothing, and whose values could be labels."""
        found = (
            one
            for one in self.free
            if not (one.headed or one.is_plain or _has_another_role(one.heading))
            and (one.is_pairwise if one.is_derived else one.is_graded or one.has_few_words)
        )
        return list(islice(found, 2 * MAX_GROUPS["criterion"]))

    def of(self, side: str) -> list[Field]:
        """The columns that a heading, or else a file's name, gives to this side."""
        headed = [one for one in self.free if one.headed == side and one.holds_labels]
        # A "gold" in the thousands is the right answer, where a judge's score may be anything.
        headed = [one for one in headed if one.is_on_a_scale] or headed * (side == "judge")
        found = _own_first([one for one in headed if one.is_short] or headed)
        sources = {one.source for one in self.free if one.source[1] == side}
        for source in sources - {one.source for one in found if one.is_short}:
            if own := self._in_source(source):
                found = [one for one in found if one.source != source] + own
        found = [one for one in found if one.cells] or found
        return sorted(found, key=lambda one: (one.may_hold_answers, min(one.where)))

    def twins(self, people: Sequence[Sides]) -> list[Field]:
        """Nobody's columns that pair off with the labels: "tone", beside "human_tone"."""
        theirs = {names.stem(one.labels[0].subject): one.labels[0] for one in people}
        found = [
            one
            for one in self.free
            if one.subject
            and not (one.headed or one.source[1] or _has_another_role(one.heading))
            and (labels := theirs.get(names.stem(one.subject)))
            and (labels.headed or labels.source[1])
            and one.holds_labels
            and one.is_like(labels)
        ]
        return found if len(found) >= min(len(people), 2) else []

    def like(self, known: Field) -> list[Field]:
        """The columns of nobody that could be the other side."""
        found = [one for one in self.unnamed if go_together(one, known)]
        if not self.plain and not found:
            # Another file's scores may go with pass and fail, and reasons may end in a verdict.
            apart = [one for one in self.unnamed if one.where.keys() != known.where.keys()]
            reasons = [one for one in self.free if names.is_a_judges_reason(one.heading)]
            found = [one for one in (*apart, *reasons) if one.is_graded and one.holds_labels]
        found = self.plain + sorted(found, key=lambda one: not one.shares_words(known))
        return sorted(found, key=lambda one: one.kind == "names" and not one.is_like(known))

    def _in_source(self, source: Source) -> list[Field]:
        own = [one for one in self.free if one.source == source]
        plain = [one for one in own if one.is_plain and one.holds_labels]
        graded = [one for one in self.unnamed if one.source == source and one.is_graded]
        if plain or any(one.headed == "rater" for one in own):
            return plain + [one for one in graded if plain and one.shares_words(plain[0])]
        # What both files have alike describes the items, unless it looks like the labels.
        differing = [one for one in graded if not self._is_repeated(one)] or graded
        used = {value for one in differing for value in one.values}
        named = [one for one in own if one.subject and not _has_another_role(one.heading)]
        alike = {one for one in named if one.values and one.values.keys() <= used}
        return [one for one in own if one in alike or one in differing]

    def _is_repeated(self, column: Field) -> bool:
        twins = (one for one in self.free if one.heading == column.heading and one is not column)
        return any(one.cells == column.cells for one in twins)


def go_together(one: Field, other: Field) -> bool:
    """Whether their values alone suggest that they answer one question."""
    are_two_way = one.kind == other.kind == "two-way"
    return are_two_way or (one.shares_words(other) and other.shares_words(one))


def _own_first(columns: list[Field]) -> list[Field]:
    """Paths into lists count only where no other column does. A bare "label" is another's."""
    own = [one for one in columns if not one.is_derived]
    return columns if all(names.is_bare_label(one.heading) for one in own) else own


def _has_another_role(heading: str) -> bool:
    if cues.is_key(heading) or holds_no_verdicts(heading) or cues.names_a_time(heading):
        return True
    is_counter = cues.orders_rows(heading) and heading != "column 1"
    return is_counter or any(names.may_be(heading, role) for role in _OTHER_ROLES)
