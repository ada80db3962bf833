"""The keywords that the files make likely: shown in the page, and used or asked about elsewhere."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import field, replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from judge_calibrator import options
from judge_calibrator.answers import Answer, listed
from judge_calibrator.api.sources.roles import Sources
from judge_calibrator.data.arrange import arranged
from judge_calibrator.data.build import build_dataset
from judge_calibrator.data.finding import find_column
from judge_calibrator.data.model import Dataset
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Question
from judge_calibrator.frozen import frozen
from judge_calibrator.options import COLUMNS
from judge_calibrator.read import Table
from judge_calibrator.spellings import listing, quote

if TYPE_CHECKING:
    from judge_calibrator.data.propose.offers import Offer

_LABELS = ("human", "rater", "reviewed")
_MOST_ANSWERS = 8
_MOST_STEPS = 3
_ROWS_TRIED = 200_000
"""Past this many rows in all, only as many answers are tried as it takes to find one that works."""


@frozen
class Settled:
    """What the files add to the user's keywords."""

    keywords: Mapping[str, Any] = field(default_factory=dict)
    readings: Sequence[str] = ()

    @property
    def notes(self) -> Sequence[str]:
        """For results that have no account of rows."""
        return self.readings if self.keywords else ()

    def applied(self, tables: Sequence[Table], given: Roles) -> tuple[Sequence[Table], Roles]:
        chosen = options.parse(self.keywords)
        tables, implied = arranged(tables, chosen)
        found = vars(Roles.parse(**{n: own for n, own in chosen.items() if n in COLUMNS} | implied))
        return tables, replace(given, **{role: found[role] for role in COLUMNS if found[role]})

    def told(self, dataset: Dataset) -> Dataset:
        """With a word on these keywords in its account, and with them in its questions' answers."""
        criteria = {
            name: replace(items, question=replace(asked, answers=self._completed(asked.answers)))
            for name, items in dataset.criteria.items()
            if isinstance(asked := items.question, Question)
        }
        readings = (*self.readings, *dataset.readings)
        return replace(dataset, criteria={**dataset.criteria, **criteria}, readings=readings)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """An error may speak of columns that the user never named."""
        try:
            yield
        except InputError as error:
            if not self.keywords:
                raise
            problem = " ".join([error.problem, *self.readings])
            raise InputError(
                problem, error.field, self._completed(error.answers), see=error.see
            ) from None

    def _completed(self, answers: Sequence[Answer]) -> tuple[Answer, ...]:
        """Once a side is named, nothing more is proposed, so such an answer has to bring it all."""
        return tuple(
            Answer(one.label, **{**self.keywords, **one})
            if one.keys() & {"judge", *_LABELS}
            else one
            for one in answers
        )


def likeliest(sources: Sources) -> dict[str, Any]:
    """A first guess, for the user to correct. What no name speaks for is only ever offered."""
    found: Mapping[str, Any] = {}
    if sources.judged:
        found = vars(sources.roles(Roles.parse(**next(_beside_exports(sources), {}))))
    elif offer := next(_offers(sources.tables, Roles()), None):
        found = {name: own for name, own in offer.answer.items() if name not in offer.guessed}
    roles = Roles.parse(**{role: found[role] for role in COLUMNS if role in found})
    return {role: getattr(roles, role) for role in COLUMNS} | {"criteria": found.get("criteria")}


def settled(tables: Sequence[Table], given: Roles, for_a_draw: bool = False) -> Settled:
    """The one reading that the files leave. Raises `InputError` with the answers if there are more.

    Keywords that make a report by themselves are left as they are.
    """
    if any(table.origin for table in tables):
        return _settled_beside_exports(Sources.of(tables, given), given)
    if for_a_draw and given.judge:
        return Settled()
    if are_enough(tables, given):
        return Settled({}, [*_unused_sides(tables, given)])
    found = _offers(tables, given, for_a_draw)
    if not (first := next(found, None)):
        return Settled()
    if column := first.blended_judges:
        problem = f"{quote(column)} names several judges. Keep the rows of one, as in {column}=NAME"
        otherwise = "." if for_a_draw else ", or say which rows are one item."
        raise InputError(problem + otherwise, "where", see=["id"] * (not for_a_draw))
    if not first.doubts:
        return _taken(first.answer)
    raise _question(tables, given, [first, *islice(found, _MOST_ANSWERS - 1)])


def offered(tables: Sequence[Table], given: Roles) -> list[Answer]:
    """The complete sets of keywords that would add to these, the likeliest first."""
    return [one.answer for one in islice(_offers(tables, given), _MOST_ANSWERS)]


def doubt(tables: Sequence[Table], given: Roles) -> str:
    """Why the likeliest of those needs the user's word."""
    return "".join(one.why for one in islice(_offers(tables, given), 1))


def carried_on(
    error: InputError, attempt: Callable[[Mapping[str, Any]], object], steps: int = _MOST_STEPS
) -> InputError:
    """The likeliest answer may be half of one: which sheet to read, or what one side passes."""
    if not error.answers or not steps:
        return error
    first, *others = error.answers
    try:
        attempt(first)
    except InputError as then:
        rest = carried_on(then, lambda answer: attempt({**first, **answer}), steps - 1).answers
        further = [Answer(f"{first.label}. {one.label}", **{**first, **one}) for one in rest]
        answers = [*(further or [first]), *others]
        return InputError(error.problem, error.field, answers, see=error.see)
    return error


def _offers(tables: Sequence[Table], given: Roles, for_a_draw: bool = False) -> Iterator["Offer"]:
    from judge_calibrator.data.propose.offers import offers  # Named columns need none of it.

    if len(tables) > 1 and not for_a_draw:
        from judge_calibrator.data.arrange.versions import with_one_version

        tables, given = with_one_version(tables, given)
    return offers(tables, given, for_a_draw) if tables else iter(())


def _taken(answer: Answer) -> Settled:
    said = f"Going by the files' names and headings, these options were added: {answer.options}"
    return Settled(answer, [said] * bool(answer))


def are_enough(tables: Sequence[Table], given: Roles) -> bool:
    """Whether a side is named, and an id too if rows have to be matched."""
    role = next((role for role in ("judge", "human", "rater") if getattr(given, role)), None)
    if not role or given.id:
        return bool(role)
    if given.rater_name or given.judge_name:
        return False
    if len(tables) == 1:
        return True
    named = given.judge[:1] or [*listed(given.human), *given.rater]
    holders = [find_column(tables, role, name).where for name in named]
    return all(
        index in own for own in holders for index, t in enumerate(tables) if len(t.row_numbers)
    )


def _unused_sides(tables: Sequence[Table], given: Roles) -> Iterator[str]:
    """To fill in the side that was left out would change the figures, so it is only pointed to."""
    if given.judge and (given.human or given.rater):
        return
    from judge_calibrator.data.propose import names

    role, what = ("human", "human labels") if given.judge else ("judge", "a judge's verdicts")
    used = {
        name.rpartition(":")[2].casefold() for r in COLUMNS for name in listed(getattr(given, r))
    }
    unused = [
        name
        for name in dict.fromkeys(name for table in tables for name in table.columns)
        if name.casefold() not in used and names.party_named(name) == role
    ]
    if unused:
        use = Answer("", **{role: unused[0]}).options
        yield f"{listing(unused)} may hold {what}, and went unused. To use that, add {use}"


def _question(tables: Sequence[Table], given: Roles, found: Sequence["Offer"]) -> InputError:
    """With the offers that work, or else with what stands in the way of the likeliest."""
    size = sum(len(table.row_numbers) for table in tables)
    working: list[Offer] = []
    faults = []
    for tried, offer in enumerate(found):
        try:
            if not working or tried * size <= _ROWS_TRIED:
                laid_out, roles = Settled(offer.answer).applied(tables, given)
                sources, roles = Sources(laid_out).revised(roles, is_drawn=False)
                build_dataset(sources.tables, roles)
        except InputError as error:
            if error.field == "before" and error.answers:  # As one run, the files are versions.
                ways = (one for one in error.answers if "system" not in one)
                whole = (Answer(one.label, **{**offer.answer, **one}) for one in ways)
                working += [replace(offer, answer=one) for one in whole]
                continue
            faults.append(error)
            # Scores beside pass and fail only wait for a threshold.
            if tried or error.field != "judge_pass_from" or not error.answers:
                continue
            bar = error.answers[0]
            label = f"{offer.answer.label}. {bar.label}"
            offer = replace(offer, answer=Answer(label, **{**offer.answer, **bar}))
        working.append(offer)
    why = (working or found)[0].why
    if working:
        return InputError(f"{why} Say which is meant.", answers=[one.answer for one in working])
    fault, first = faults[0], found[0].answer
    further = [Answer(one.label, **{**first, **one}) for one in fault.answers]
    problem = f"{fault.problem} That is with the likeliest options, {first.options}. {why}"
    return InputError(problem, fault.field, further, see=fault.see)


def _beside_exports(sources: Sources) -> Iterator[dict[str, Any]]:
    """Beside an export, a plain file brings either the verdicts or the labels."""
    plain = [table for table in sources.tables if not table.origin]
    has_verdicts = not sources.judged[0].origin
    for offer in _offers(plain, Roles(), for_a_draw=has_verdicts):
        wanted = {"judge"} if has_verdicts else {"human", "rater"}
        if own := {r: offer.answer[r] for r in wanted & offer.answer.keys() - {*offer.guessed}}:
            yield own


def _settled_beside_exports(sources: Sources, given: Roles) -> Settled:
    """Where this leaves a side open, the exports' own check asks for it."""
    if not sources.judged or all(table.origin for table in sources.tables):
        return Settled()
    from judge_calibrator.data.propose.names import is_bare_label

    roles = sources.roles(given)
    is_open = not any(
        getattr(roles, r) for r in (_LABELS if sources.judged[0].origin else ["judge"])
    )
    found = [*_beside_exports(sources)] if is_open else []
    if (
        not found
        or any(one != found[0] for one in found)
        or is_bare_label(found[0].get("human", ""))
    ):
        return Settled()
    return _taken(Answer("", **found[0]))
