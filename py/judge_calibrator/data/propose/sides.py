"""Which columns may hold the judge's verdicts, and which the human labels."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, permutations

from judge_calibrator.data.headings import (
    in_order_of_versions,
    is_swap_of,
    is_swapped,
    leaf_words,
    names_an_output,
    side_of,
)
from judge_calibrator.data.propose import criteria, doubts, names
from judge_calibrator.data.propose.candidates import (
    MOST_COMPARED,
    MOST_OFFERED,
    Candidates,
    Sides,
    go_together,
)
from judge_calibrator.data.propose.survey import Field, Survey
from judge_calibrator.data.reviews import REVIEW_PAIRS
from judge_calibrator.data.roles import MAX_JUDGES
from judge_calibrator.data.subjects import grades_the_judge, yes_is_good
from judge_calibrator.spellings import quote


class Finder:
    """Goes by headings, then by the names of files, and last by values, which only make offers."""

    def __init__(self, survey: Survey, named: Mapping[str, Field], wants_labels: bool) -> None:
        """`named` has the columns that name each row's rater, judge or criterion."""
        self._survey, self._named, self._wants_labels = survey, named, wants_labels
        self._columns = Candidates(survey, [*named.values()])

    def readings(self) -> list[Sides]:
        """The likeliest first."""
        given = self._survey.given
        judges = given.get("judge") or self._columns.of("judge")
        people = self._people() if self._wants_labels else []
        if given.keys() & {"judge", "before"} or not (earlier := self._versions(judges)):
            return self._from(judges or self._columns.twins(people), people)
        self._columns = Candidates(self._survey, [*self._named.values(), *earlier.values()])
        return [
            replace(side, before=[earlier[one] for one in own if one in earlier])
            for side in self._from([*earlier], people)
            for own in [side.verdicts if side.criteria else side.judge[:1]]
        ]

    def _versions(self, judges: Sequence[Field]) -> dict[Field, Field]:
        """Each revised judge's earlier verdicts, where the headings pair them all off."""
        bare = [one for one in self._columns.free if leaf_words(one.heading) in ("before", "after")]
        judges = judges or [one for one in bare if one.holds_labels]
        found = {
            new: old
            for old, new in permutations(judges[:MOST_COMPARED], 2)
            if in_order_of_versions([old.heading, new.heading]) == [0, 1] and old.is_like(new)
        }
        if not 0 < 2 * len(found) == len(judges) == len({*found, *found.values()}):
            return {}
        # Where the outputs or the labels have versions too, these are two systems.
        headings = (one.heading for one in self._survey.by_source)
        theirs = [h for h in headings if names_an_output(h) or side_of(h) in ("human", "rater")]
        are_systems = any(map(in_order_of_versions, permutations(theirs[:MOST_COMPARED], 2)))
        return {} if are_systems else found

    def _from(self, judges: Sequence[Field], people: Sequence[Sides]) -> list[Sides]:
        given = self._survey.given
        is_given = bool(given.keys() & {"judge", "human", "rater"})
        if self._wants_labels and not is_given and (found := self._by_criterion(judges, people)):
            return found
        if judges and people:
            found = self._pairs(judges, people)
        elif judges:
            found = [one for side in self._alone(judges) for one in self._with_labels(side)]
            subjects = {one.subject: [one] for one in judges if one.subject}
            if not is_given and len(subjects) == len(judges) > 1:
                # Names that are known to be qualities, unlike "beluga", are no names of judges.
                are_qualities = any(yes_is_good(name) is not None for name in subjects)
                # "judge_correct" is one more of them, unless it is filled as thinly as a review.
                first = found[0]
                is_likeliest = are_qualities and not any(
                    one not in judges or one.is_sparser_than(first.judge[0]) for one in first.labels
                )
                found.insert(0 if is_likeliest else 1, Sides(criteria=subjects))
        else:
            found = [one for side in people[:MOST_OFFERED] for one in self._with_judge(side)]
            is_nobodys = all(one in self._columns.plain for side in people for one in side.labels)
            if is_nobodys and not any(one.judge for one in found):
                found += self._by_values()
            found.sort(key=lambda one: not one.judge)
        return [one for side in found[:MOST_OFFERED] for one in self._with_swap(side)]

    def _by_criterion(self, judges: Sequence[Field], people: Sequence[Sides]) -> list[Sides]:
        if (column := self._named.get("criterion")) and len(column.distinct) > 1:
            return [*criteria.in_rows(self._columns, column, judges, people)]
        found = criteria.in_columns(self._columns, judges, people)
        if not found:
            return []
        overall = [one for one in people if not one.labels[0].subject]
        if not found[0].doubt:
            overall = [one for one in overall if one.labels[0] not in found[0].labels]
        return found + self._pairs(judges, overall)

    def _people(self) -> list[Sides]:
        given = self._survey.given
        if "reviewed" in given:
            return [Sides(reviewed=given["reviewed"][0])]
        if given.keys() & {"human", "rater"}:
            return [Sides(human=given.get("human", [None])[0], rater=given.get("rater", ()))]
        finals, raters = self._columns.of("human"), self._columns.of("rater")
        if not raters and len(finals) > 1 and names.are_numbered(one.name for one in finals):
            finals, raters = [], finals
        if "rater_name" in self._named and len(finals + raters) == 1:
            return [Sides(human=(finals + raters)[0])]
        found = [
            Sides(
                human=one,
                rater=[
                    r for r in raters if r.is_like(one) and names.may_agree(r.subject, one.subject)
                ],
            )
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
        bare = [one for one in self._columns.plain if names.is_bare_label(one.heading)]
        if bare and found:
            why = f"{quote(bare[0].name)} may be the raters' final label, or something else."
            alike = [one for one in found if bare[0].is_like(one.rater[0])][:1]
            return [replace(one, human=bare[0], doubt=why) for one in alike] + found
        return found or [Sides(human=one) for one in bare]

    def _are_criteria(self, columns: Sequence[Field]) -> bool:
        subjects = {one.subject for one in self._columns.free if one.headed == "judge"} - {""}
        return not subjects.isdisjoint(one.subject for one in columns)

    def _pairs(self, judges: Sequence[Field], people: Sequence[Sides]) -> list[Sides]:
        """Those whose values go together, or failing that all."""
        is_given = "judge" in self._survey.given

        def fitting(side: Sides) -> list[list[Field]]:
            labels = side.labels[0]
            alike = [one for one in judges if side.reviewed or one.is_like(labels)]
            same = [one for one in alike if names.stem(one.subject) == names.stem(labels.subject)]
            others = {one.labels[0].subject for one in people} - {labels.subject}
            if same and others:
                return [same]
            # The rest of a judge's file may hold anything, so the labels' namesake comes first.
            if labels.subject and not (is_given or any(j.headed or j.is_plain for j in alike)):
                return [same, [one for one in alike if one not in same]]
            return [alike]

        pairs = [(side, own) for side in people[:MOST_COMPARED] for own in fitting(side) if own]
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
        marked = [one for one in judges if is_swapped(one.heading)]
        judges = [
            one for one in judges if one not in marked or not any(_swaps(one, j) for j in judges)
        ]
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
        if judge not in self._columns.free and labels not in self._columns.free:
            return side
        is_bare = names.is_bare_label(labels.heading) and not labels.source[1]
        if is_bare and labels in self._columns.free and not self._is_sparse(labels, judge):
            side = side.in_doubt(f"{quote(labels.name)} may hold human labels, or the data set's.")
        against = doubts.about_pair(self._columns, judge, labels, bool(side.rater))
        return side.in_doubt(next(against, ""))

    def _is_sparse(self, labels: Field, judge: Field) -> bool:
        return "rater_name" in self._named or labels.is_sparser_than(judge)

    def _reviews(self, column: Field) -> bool:
        values = column.values
        in_words = 2 * sum(values[word] for pair in REVIEW_PAIRS for word in pair) > values.total()
        return in_words or (grades_the_judge(column.heading) and column.kind == "two-way")

    def _or_review(self, side: Sides) -> Iterator[Sides]:
        if side.human in self._columns.free and side.human and self._reviews(side.human):
            yield _as_review(side, side.human)
        yield side

    def _with_labels(self, side: Sides) -> list[Sides]:
        """For a judge whose labels no name points out."""
        if not self._wants_labels:
            return [side]
        judge = side.judge[0]
        others = [
            one for one in self._columns.free if one not in side.judge and not _swaps(one, judge)
        ]
        reviews = [one for one in others if one.is_short and one.values and self._reviews(one)]
        likely = [one for one in self._columns.like(judge) if one in others and one not in reviews]
        if "rater_name" in self._named and len(likely) == 1 and likely[0].is_plain:
            return [replace(side, human=likely[0])]
        likely = sorted(likely[:MOST_COMPARED], key=lambda one: not self._is_sparse(one, judge))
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
        likely = [one for one in self._columns.like(labels) if one not in side.labels]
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

    def _by_values(self) -> Iterator[Sides]:
        """Columns that share a small vocabulary. People fill fewer cells."""
        why = "no heading says whose labels a column holds."
        columns = [
            *self._columns.plain,
            *sorted(self._columns.unnamed, key=lambda one: not one.is_graded),
        ]
        columns = columns[:MOST_COMPARED]
        pairs = [pair for pair in combinations(columns, 2) if go_together(*pair)]
        if len(self._survey.tables) == 2:
            both = [one for one in columns if len(one.where) == 2]
            apart = [(a, b) for a, b in map(self._survey.in_each_file, both) if a.cells != b.cells]
            pairs += apart
        for judge, human in _scores_and_label(columns) if self._wants_labels else ():
            yield Sides([judge], human).in_doubt(why, "judge", "human")
        for pair in pairs[: MOST_OFFERED // 2] if self._wants_labels else ():
            judge, human = sorted(pair, key=lambda one: -one.filled)
            if not names.is_second_of(human.heading, judge.heading):
                yield Sides([judge], human).in_doubt(why, "judge", "human")
            if not human.is_sparser_than(judge):
                yield Sides([human], judge).in_doubt(why, "judge", "human")
        for one in columns[:MOST_OFFERED]:
            is_sole = self._columns.plain == [one] and not pairs
            if is_sole and (
                not self._wants_labels
                or "judge_name" in self._named
                or leaf_words(one.heading) == "preference"
            ):
                yield Sides([one])
                return
            yield Sides([one]).in_doubt(why, "judge")

    def _with_swap(self, side: Sides) -> Iterator[Sides]:
        """A column of yes and no says whether the order was swapped, and holds no verdicts."""
        is_open = side.judge and self._wants_labels and "swapped" not in self._survey.given
        used = set(side.columns)
        for one in (one for one in self._columns.free if is_open and one not in used):
            judge = side.judge[0]
            if _swaps(one, judge) and one.kind != "two-way" and one.is_like(judge):
                yield replace(side, swapped=one)
                return
            if judge.is_pairwise and names.is_second_of(one.heading, judge.heading):
                why = f"{quote(one.name)} may hold the verdicts with the responses swapped."
                yield replace(side, swapped=one).in_doubt(
                    why, *["swapped"] * ("judge" in side.guessed)
                )
                break
        yield side


def _scores_and_label(columns: Sequence[Field]) -> list[tuple[Field, Field]]:
    """Three or more scores are one party's criteria, and a lone two-way column then the other's."""
    scores = [one for one in columns if one.kind == "numbers" and len(one.values) > 2]
    labels = [one for one in columns if len(one.values) == 2]
    if len(scores) < 3 or len(labels) != 1:
        return []
    # Their mean has the most values.
    return [(one, labels[0]) for one in sorted(scores, key=lambda one: -len(one.values))]


def _swaps(column: Field, judge: Field) -> bool:
    return column is not judge and is_swap_of(column.heading, judge.heading)


def _as_review(side: Sides, column: Field) -> Sides:
    why = f"{quote(column.name)} seems to say whether each verdict was right."
    return replace(side, human=None, rater=(), reviewed=column, doubt=why)
