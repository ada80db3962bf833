"""Which columns may hold the judge's verdicts, and which the human labels."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from itertools import combinations

from judge_calibrator.data import cues
from judge_calibrator.data.headings import holds_no_verdicts, is_swap_of, plain_words
from judge_calibrator.data.propose import names
from judge_calibrator.data.propose.groups import count_of
from judge_calibrator.data.propose.survey import Field, Survey
from judge_calibrator.data.reviews import REVIEW_PAIRS
from judge_calibrator.data.roles import MAX_JUDGES
from judge_calibrator.data.subjects import grades_the_judge, marks_failed_calls
from judge_calibrator.frozen import frozen
from judge_calibrator.spellings import listing, quote

MOST_OFFERED = 6
_MOST_COMPARED = 40
_OTHER_ROLES = ("system", "criterion", "stratum", "split", "slice", "probe", "length")


@frozen
class Sides:
    """One reading of whose labels are where."""

    judge: Sequence[Field] = ()
    human: Field | None = None
    rater: Sequence[Field] = ()
    reviewed: Field | None = None
    swapped: Field | None = None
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
        return [*self.verdicts, *self.labels, *filter(None, [self.swapped])]

    def in_doubt(self, why: str, *guessed: str) -> "Sides":
        return replace(self, doubt=self.doubt or why, guessed=(*self.guessed, *guessed))


class Finder:
    """Goes by headings, then by the names of files, and last by values, which only make offers."""

    def __init__(self, survey: Survey, named: Mapping[str, Field], wants_labels: bool) -> None:
        """`named` has the columns that name each row's rater, judge or criterion."""
        self._survey, self._named, self._wants_labels = survey, named, wants_labels
        taken = {place for one in named.values() for place in one.where.items()}
        self._free = [
            one
            for one in survey.by_source
            if taken.isdisjoint(one.where.items()) and not marks_failed_calls(one.heading)
        ]

    def readings(self) -> list[Sides]:
        """The likeliest first."""
        given = self._survey.given
        judges = given.get("judge") or self._of("judge")
        people = self._people() if self._wants_labels else []
        if (
            self._wants_labels
            and not given.keys() & {"judge", "human", "rater"}
            and (
                found := [*self._criteria_in_rows(judges, people)] or self._criteria(judges, people)
            )
        ):
            return found
        if judges and people:
            found = self._pairs(judges, people)
        elif judges:
            found = [one for side in self._alone(judges) for one in self._with_labels(side)]
            subjects = {one.subject: [one] for one in judges if one.subject}
            if self._wants_labels and "judge" not in given and len(subjects) == len(judges) > 1:
                found.insert(1, Sides(criteria=subjects))
        elif people:
            found = [one for side in people[:MOST_OFFERED] for one in self._with_judge(side)]
            found.sort(key=lambda one: not one.judge)
        else:
            found = [*self._by_values()]
        return [one for side in found[:MOST_OFFERED] for one in self._with_swap(side)]

    @cached_property
    def _plain(self) -> list[Field]:
        """Labels that are nobody's in particular."""
        return [
            one for one in self._free if one.is_plain and not one.source[1] and one.holds_labels
        ]

    @cached_property
    def _unnamed(self) -> list[Field]:
        """Those whose headings say nothing, and whose values could be labels."""
        return [
            one
            for one in self._free
            if not (one.headed or one.is_plain or _has_another_role(one.heading))
            and (one.is_graded or one.has_few_words)
        ]

    def _of(self, side: str) -> list[Field]:
        """The columns that a heading, or else a file's name, gives to this side."""
        headed = [one for one in self._free if one.headed == side and one.holds_labels]
        found = [one for one in headed if one.is_short] or headed
        sources = {one.source for one in self._free if one.source[1] == side}
        for source in sorted(sources - {one.source for one in found if one.is_short}):
            if own := self._in_source(source):
                found = [one for one in found if one.source != source] + own
        found = [one for one in found if one.cells] or found
        return sorted(found, key=lambda one: min(one.where))

    def _in_source(self, source: object) -> list[Field]:
        own = [one for one in self._free if one.source == source]
        plain = [one for one in own if one.is_plain and one.holds_labels]
        graded = [one for one in self._unnamed if one.source == source and one.is_graded]
        if plain or any(one.headed == "rater" for one in own):
            return plain + [one for one in graded if plain and one.shares_words(plain[0])]
        # What both files have alike describes the items, unless it looks like the labels.
        differing = [one for one in graded if not self._is_repeated(one)] or graded
        used = {value for one in differing for value in one.values}
        named = [one for one in own if one.subject and not _has_another_role(one.heading)]
        alike = {one for one in named if one.values and one.values.keys() <= used}
        return [one for one in own if one in alike or one in differing]

    def _is_repeated(self, column: Field) -> bool:
        twins = (one for one in self._free if one.heading == column.heading and one is not column)
        return any(one.cells == column.cells for one in twins)

    def _people(self) -> list[Sides]:
        given = self._survey.given
        if "reviewed" in given:
            return [Sides(reviewed=given["reviewed"][0])]
        if given.keys() & {"human", "rater"}:
            return [Sides(human=given.get("human", [None])[0], rater=given.get("rater", ()))]
        finals, raters = self._of("human"), self._of("rater")
        if not raters and len(finals) > 1 and names.are_numbered(one.name for one in finals):
            finals, raters = [], finals
        if "rater_name" in self._named and len(finals + raters) == 1:
            return [Sides(human=(finals + raters)[0])]
        found = [
            Sides(human=one, rater=[r for r in raters if r.is_like(one) and _agree(r, one)])
            for one in finals
        ]
        by_subject: dict[str, list[Field]] = {}
        for one in raters:
            by_subject.setdefault(one.subject, []).append(one)
        if max(map(len, by_subject.values()), default=0) == 1 and not self._are_criteria(raters):
            by_subject = {"": raters}  # Their headings hold their names.
        found += [
            Sides(rater=[one for one in own if one.is_like(own[0])])
            for own in by_subject.values()
            if not any(own[0] in one.rater for one in found)
        ]
        if finals:
            return found
        bare = [one for one in self._plain if names.is_bare_label(one.heading)]
        if bare and found:
            why = f"{quote(bare[0].name)} may be the raters' final label, or something else."
            alike = [one for one in found if bare[0].is_like(one.rater[0])][:1]
            return [replace(one, human=bare[0], doubt=why) for one in alike] + found
        return found or [Sides(human=one) for one in bare]

    def _are_criteria(self, columns: Sequence[Field]) -> bool:
        subjects = {one.subject for one in self._free if one.headed == "judge"} - {""}
        return not subjects.isdisjoint(one.subject for one in columns)

    def _pairs(self, judges: Sequence[Field], people: Sequence[Sides]) -> list[Sides]:
        """Those whose values go together, or failing that all."""

        def fitting(side: Sides) -> list[Field]:
            labels = side.labels[0]
            alike = [one for one in judges if side.reviewed or one.is_like(labels)]
            same = [one for one in alike if one.subject == labels.subject]
            others = {one.labels[0].subject for one in people} - {labels.subject}
            return same if same and others else alike

        is_given = "judge" in self._survey.given
        pairs = [(side, own) for side in people[:_MOST_COMPARED] if (own := fitting(side))]
        pairs = pairs or [(side, [*judges]) for side in people[:MOST_OFFERED]]
        found = [
            [
                self._checked(replace(side, judge=one.judge))
                for one in self._alone(judges if is_given else own)
            ]
            for side, own in pairs
        ]
        ranked = [own[0] for own in found] + [one for own in found for one in own[1:]]
        return [one for side in ranked[:MOST_OFFERED] for one in self._or_review(side)]

    def _alone(self, judges: Sequence[Field]) -> list[Sides]:
        """All of them, with the first reported on, and then each by itself."""
        if "judge" in self._survey.given:
            return [Sides(judge=judges)]
        judges = judges[:MAX_JUDGES]
        judges = [one for one in judges if not any(_swaps(one, other) for other in judges)]
        judges = [one for one in judges if not self._reviews(one)] or judges
        alike = [one for one in judges if one.is_like(judges[0])]
        if (
            len(alike) == 2
            and alike[0].is_pairwise
            and names.is_second_of(alike[1].heading, alike[0].heading)
        ):
            return [Sides(judge=alike[:1])]
        each = [Sides(judge=[one]) for one in judges[:MOST_OFFERED]]
        return [Sides(judge=alike), *each[1:]] if len(alike) > 1 else each

    def _checked(self, side: Sides) -> Sides:
        """With whatever speaks against taking the two together."""
        judge, labels = side.judge[0], side.labels[0]
        both = f"{quote(judge.name)} and {quote(labels.name)}"
        is_bare = names.is_bare_label(labels.heading) and not labels.source[1]
        if is_bare and labels in self._free and not self._is_sparse(labels, judge):
            side = side.in_doubt(f"{quote(labels.name)} may hold human labels, or the data set's.")
        if not side.rater and not _agree(judge, labels):
            side = side.in_doubt(f"{both} may be about different things.")
        for one, other in ((judge, labels), (labels, judge)):
            is_odd = one.headed and one.subject and not other.subject and one in self._free
            if is_odd and not names.speaks_of_grading(one.heading):
                side = side.in_doubt(
                    f"{quote(one.name)} may describe the items, and not grade them."
                )
        if "names" in (judge.kind, labels.kind) and not judge.is_like(labels):
            side = side.in_doubt(f"{both} have few values in common.")
        return side

    def _is_sparse(self, labels: Field, judge: Field) -> bool:
        """A data set labels every item, and people only some."""
        return "rater_name" in self._named or labels.filled < 0.9 * judge.filled

    def _reviews(self, column: Field) -> bool:
        values = column.values
        in_words = 2 * sum(values[word] for pair in REVIEW_PAIRS for word in pair) > values.total()
        return in_words or (grades_the_judge(column.heading) and column.kind == "two-way")

    def _or_review(self, side: Sides) -> Iterator[Sides]:
        if side.human in self._free and side.human and self._reviews(side.human):
            yield _as_review(side, side.human)
        yield side

    def _with_labels(self, side: Sides) -> list[Sides]:
        """For a judge whose labels no name points out."""
        if not self._wants_labels:
            return [side]
        judge = side.judge[0]
        others = [one for one in self._free if one not in side.judge and not _swaps(one, judge)]
        reviews = [one for one in others if one.is_short and one.values and self._reviews(one)]
        likely = [one for one in self._like(judge) if one in others and one not in reviews]
        if "rater_name" in self._named and len(likely) == 1:
            return [replace(side, human=likely[0])]
        likely = sorted(likely[:_MOST_COMPARED], key=lambda one: not self._is_sparse(one, judge))
        why = "no heading says which column holds the human labels."
        return [
            *(_as_review(side, one) for one in reviews),
            *(
                replace(side, human=one).in_doubt(why, "human")
                for one in likely[: MOST_OFFERED - 1]
            ),
            side,
        ]

    def _with_judge(self, side: Sides) -> list[Sides]:
        """For labels whose judge no name points out."""
        labels = side.labels[0]
        likely = [one for one in self._like(labels) if one not in side.labels]
        plain = [one for one in likely if one.is_plain]
        is_clear = len(plain) == 1 and not (
            (names.is_bare_label(plain[0].heading) and "judge_name" not in self._named)
            or plain[0].heading == labels.heading
        )
        why = "no heading says which column holds the judge's verdicts."
        found = [self._checked(replace(side, judge=[one])) for one in likely[: MOST_OFFERED - 1]]
        if is_clear and len(likely) == 1:
            return found
        guesses = [
            one.in_doubt(why, *["judge"] * (not is_clear or one.judge != plain)) for one in found
        ]
        is_of_raters = len(side.rater) > 1 or "rater_name" in self._named
        return [*guesses, side if is_of_raters else side.in_doubt(why)]

    def _like(self, known: Field) -> list[Field]:
        """The columns of nobody that could be the other side."""
        theirs = [one for one in self._unnamed if _go_together(one, known)]
        if not self._plain and not theirs:  # as scores are, beside pass and fail
            theirs = [
                one
                for one in self._unnamed
                if one.is_graded and one.where.keys() != known.where.keys()
            ]
        return self._plain + sorted(theirs, key=lambda one: not one.shares_words(known))

    def _by_values(self) -> Iterator[Sides]:
        """Columns that share a small vocabulary. People fill fewer cells."""
        why = "no heading says whose labels a column holds."
        columns = [*self._plain, *sorted(self._unnamed, key=lambda one: not one.is_graded)]
        columns = columns[:_MOST_COMPARED]
        pairs = [pair for pair in combinations(columns, 2) if _go_together(*pair)]
        if len(self._survey.tables) == 2:
            both = [one for one in columns if len(one.where) == 2]
            apart = [(a, b) for a, b in map(self._survey.in_each_file, both) if a.cells != b.cells]
            pairs += apart
        for pair in pairs[: MOST_OFFERED // 2] if self._wants_labels else ():
            judge, human = sorted(pair, key=lambda one: -one.filled)
            if not names.is_second_of(human.heading, judge.heading):
                yield Sides([judge], human).in_doubt(why, "judge", "human")
            if human.filled >= 0.9 * judge.filled:
                yield Sides([human], judge).in_doubt(why, "judge", "human")
        for one in columns[:MOST_OFFERED]:
            is_sole = self._plain == [one] and not pairs
            if is_sole and (
                not self._wants_labels or "judge_name" in self._named or one.heading == "preference"
            ):
                yield Sides([one])
                return
            yield Sides([one]).in_doubt(why, "judge")

    def _with_swap(self, side: Sides) -> Iterator[Sides]:
        """A column of yes and no says whether the order was swapped, and holds no verdicts."""
        judge = next(iter(side.judge), None)
        others = [one for one in self._free if one not in side.columns] if judge else []
        for one in others if self._wants_labels and "swapped" not in self._survey.given else ():
            assert judge
            if _swaps(one, judge) and one.kind != "two-way" and one.is_like(judge):
                yield replace(side, swapped=one)
                return
            if judge.is_pairwise and names.is_second_of(one.heading, judge.heading):
                why = f"{quote(one.name)} may hold the verdicts with the responses swapped."
                yield replace(side, swapped=one).in_doubt(why)
                break
        yield side

    def _criteria(self, judges: Sequence[Field], people: Sequence[Sides]) -> list[Sides]:
        """Pairs of columns that are about the same thing, where there are several."""
        if "criterion" in self._named and count_of(self._named["criterion"]) > 1:
            return []
        labels: dict[str, list[Sequence[Field]]] = {}
        for side in people:
            own = [side.human] if side.human else side.rater
            labels.setdefault(own[0].subject, []).append(own)
        subjects = {one.subject for one in judges} - {""}
        doubt = ""
        if len(subjects & labels.keys()) < 2:  # "tone" beside "tone_gpt4" may be the people's.
            labels = {one.subject: [[one]] for one in self._unnamed if one.subject in subjects}
            doubt = "no heading says which columns hold the human labels."
        by_judge: dict[object, dict[str, Sequence[Field]]] = {}
        for judge in judges:
            if judge.subject and judge.subject in labels:
                who = judge.source, names.without_subject(judge.heading)
                by_judge.setdefault(who, {}).setdefault(
                    judge.subject, [judge, *labels[judge.subject][0]]
                )
        if sum(map(len, by_judge.values())) == len({s for own in by_judge.values() for s in own}):
            by_judge = {"": {s: one for own in by_judge.values() for s, one in own.items()}}
        found = [own for own in by_judge.values() if len(own) > 1]
        if left := [s for own in found[:1] for s in labels if s not in own or len(labels[s]) > 1]:
            columns = listing(labels[subject][-1][0].name for subject in left)
            doubt = doubt or f"{columns} may hold human labels too."
        readings = [Sides(criteria=own, doubt=doubt) for own in found[:MOST_OFFERED]]
        if readings and "" in labels:
            readings += self._pairs(judges, [one for one in people if not one.labels[0].subject])
        return readings

    def _criteria_in_rows(
        self, judges: Sequence[Field], people: Sequence[Sides]
    ) -> Iterator[Sides]:
        """One file has a row for each criterion, and another a column named after each."""
        if not (column := self._named.get("criterion")):
            return
        apart = [one for one in self._free if one.where.keys().isdisjoint(column.where)]
        wide = {one.subject or plain_words(one.heading): one for one in reversed(apart)}
        spelled = (
            self._survey.tables[at].columns[name].values for at, name in column.where.items()
        )
        criteria = {
            cell: found
            for cells in (spelled if apart else ())
            for cell in cells
            if (found := wide.get(names.subject(cell) or plain_words(cell))) and found.holds_labels
        }
        long = [*judges, *(side.labels[0] for side in people), *self._plain]
        long = [one for one in dict.fromkeys(long) if one.where.keys() <= column.where.keys()]
        for one in long[:MOST_OFFERED] if criteria else ():
            theirs = next(iter(criteria.values()))
            side, other = one.headed or one.source[1], theirs.headed or theirs.source[1]
            is_judge = side == "judge" or (not side and other != "judge")
            pairs = {c: [one, own] if is_judge else [own, one] for c, own in criteria.items()}
            doubt = "" if side or other else "no name says which file is the judge's."
            yield Sides(criteria=pairs, doubt=doubt)


def _has_another_role(heading: str) -> bool:
    if cues.is_key(heading) or holds_no_verdicts(heading) or cues.names_a_time(heading):
        return True
    is_counter = cues.orders_rows(heading) and heading != "column 1"
    return is_counter or any(names.may_be(heading, role) for role in _OTHER_ROLES)


def _agree(one: Field, other: Field) -> bool:
    """Whether their headings allow that they are about the same thing."""
    ours, theirs = (set(filter(None, field.subject.split("_"))) for field in (one, other))
    return not ours or not theirs or not ours.isdisjoint(theirs)


def _go_together(one: Field, other: Field) -> bool:
    are_two_way = one.kind == other.kind == "two-way"
    return are_two_way or (one.shares_words(other) and other.shares_words(one))


def _swaps(column: Field, judge: Field) -> bool:
    return column is not judge and is_swap_of(column.heading, judge.heading)


def _as_review(side: Sides, column: Field) -> Sides:
    why = f"{quote(column.name)} seems to say whether each verdict was right."
    return replace(side, human=None, rater=(), reviewed=column, doubt=why)
