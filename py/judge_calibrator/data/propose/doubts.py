"""What speaks against taking two columns for a judge's verdicts and people's labels."""

from collections.abc import Iterator

from judge_calibrator.data import cues
from judge_calibrator.data.propose import names
from judge_calibrator.data.propose.candidates import Candidates, go_together
from judge_calibrator.data.propose.survey import Field
from judge_calibrator.spellings import quote


def about_pair(columns: Candidates, judge: Field, labels: Field, of_raters: bool) -> Iterator[str]:
    """Columns that the user has named are no longer free, and in no doubt by themselves."""
    both = f"{quote(judge.name)} and {quote(labels.name)}"
    if not of_raters and not names.may_agree(judge.subject, labels.subject):
        yield f"{both} may be about different things."
    for one, other in ((judge, labels), (labels, judge)):
        is_odd = one.headed and one.subject and not other.subject and one in columns.free
        if is_odd and not names.speaks_of_grading(one.heading):
            yield f"{quote(one.name)} may describe the items, and not grade them."
    is_named = judge.headed or judge.source[1]
    if is_named and judge in columns.free and judge.subject and not labels.subject:
        rivals = [one for one in columns.plain if one not in (judge, labels)]
        if names.is_a_status(judge.subject) or any(go_together(one, labels) for one in rivals):
            yield f"{quote(judge.name)} may say how the judge did, and not what it said."
    if "names" in (judge.kind, labels.kind) and not judge.is_like(labels):
        yield f"{both} have few values in common."
    if not of_raters:
        yield from about_the_task(columns, judge, labels)


def about_the_task(columns: Candidates, judge: Field, labels: Field) -> Iterator[str]:
    """A benchmark's results look like a calibration: right answers, beside a model's."""
    is_eval = names.may_be_a_benchmark(labels.full_name, judge.full_name)
    if labels in columns.free and is_eval:
        yield f"{quote(labels.name)} may hold human labels, or results on HumanEval."
    may_be_key, may_be_reply = (
        one in columns.free and one.may_hold_answers for one in (labels, judge)
    )
    others = [one for one in columns.free if one not in (judge, labels)]
    replies = [one for one in others if names.is_a_reply(one.heading)]
    is_answered = may_be_reply or any(go_together(one, labels) for one in replies)
    is_named = judge.headed or judge.source[1] or judge not in columns.free
    if may_be_key and (is_answered or not is_named or _are_apart(judge, labels)):
        yield f"{quote(labels.name)} may hold human labels, or the task's right answers."
    is_asked = not replies and any(cues.names_a_prompt(one.heading) for one in others)
    if may_be_reply and (is_asked or _are_opposite(judge, labels)):
        yield f"{quote(judge.name)} may hold a judge's verdicts, or the answers of what is tested."


def _are_apart(judge: Field, labels: Field) -> bool:
    """Whether every item has an answer, and in other words than the verdicts."""
    return not (labels.shares_words(judge) or labels.is_sparser_than(judge))


def _are_opposite(one: Field, other: Field) -> bool:
    """As two flags are that say who wrote a text."""
    is_beside = one.where.keys() == other.where.keys() and len(one.cells) == len(other.cells)
    return is_beside and one.kind == "two-way" and all(map(str.__ne__, one.cells, other.cells))
