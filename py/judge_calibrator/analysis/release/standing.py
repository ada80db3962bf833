"""Whether the figures that are to be judged are of the thing that is being released."""

from dataclasses import replace

from judge_calibrator.analysis.release import expiry, meanings, regression, sameness
from judge_calibrator.analysis.release.policy import Policy
from judge_calibrator.analysis.release.record import A_DAY, Record
from judge_calibrator.analysis.release.selection import Evidence
from judge_calibrator.answers import Answer
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Question, Refusal
from judge_calibrator.items.spellings import fold

_CHANGE_NO_FIGURE = ("id", "text", "confirm")
_PARTIAL_RUN = "partial_run"


def check_settings(judged: Record, given: Evidence) -> None:
    """Figures that were computed earlier cannot follow a new setting, which must not go unheard."""
    for name, wanted in given.settings.items():
        if wanted != (was := getattr(judged, name)):
            problem = f"These figures were measured with {name} {meanings.spelled(was)}."
            raise InputError(f"{problem} To change that, give the rows themselves.", name)


def established(judged: Record, given: Evidence) -> Record:
    """With what the keywords and the other records show of it. This is what a gate saves."""
    if given.date and judged.labels:
        judged = _dated(judged, given)
    other_versions = expiry.refusal(expiry.of_versions(judged, given.versions))
    if other := other_roles(judged, given) or other_versions:
        return judged.withholding(other, but=())
    if judged.caveats and _PARTIAL_RUN not in given.confirmed:
        whole = Answer("Judge what is there", confirm=[*given.confirmed, _PARTIAL_RUN])
        reason = f"Does this stand for the whole run? {' '.join(judged.caveats)}"
        return judged.withholding(Question(_PARTIAL_RUN, reason, (whole,)), but=())
    if sameness.SAME_LABELS in given.confirmed:
        return judged
    for record in filter(None, (*given.records, given.baseline)):
        if record is judged or not sameness.share_labels(record, judged):
            continue
        if judged.date and record.date:
            judged = replace(judged, date=min(judged.date, record.date))
        if why := _of_other_system(record, judged, given):
            return judged.withholding(why)
    return judged


def _dated(judged: Record, given: Evidence) -> Record:
    leave_out = [Answer("Go by the record", date=None)]
    if judged.date not in (None, given.date):
        raise InputError(
            f"{judged.name} says that its labels are of {judged.date}.", "date", leave_out
        )
    if given.date and judged.saved_on and given.date > judged.saved_on + A_DAY:
        problem = f"{judged.name} was saved on {judged.saved_on}, so its labels are no newer."
        raise InputError(problem, "date", leave_out)
    return replace(judged, date=given.date)


def _of_other_system(record: Record, judged: Record, given: Evidence) -> Question | None:
    was, now = (one.versions.get("system_version") for one in (record, judged))
    if not was or was == now or (not now and sameness.is_same_run(record, judged)):
        return None
    return Question(
        sameness.SAME_LABELS,
        f"{record.name} shows that these labels were made on system version “{was}”, so they say "
        f"nothing of {f'“{now}”' if now else 'any other'}. Label a sample of this run's responses.",
        (Answer(f"This run is of “{was}”", system_version=was), regression.afresh(given.confirmed)),
    )


def current(judged: Record, given: Evidence, policy: Policy) -> Record:
    """Without the figures that are too old: all of an old file, or those from old labels."""
    if why := expiry.refusal(expiry.of_age(judged.saved_on, policy, given.today)):
        return judged.withholding(why, but=())
    if judged.labels and (why := expiry.refusal(expiry.of_age(judged.date, policy, given.today))):
        return judged.withholding(why)
    return judged


def other_roles(judged: Record, given: Evidence) -> Refusal | None:
    for role, wanted in given.roles.items():
        was, now = meanings.plain(judged.columns.get(role)), meanings.plain(wanted)
        if role == "judge":
            was, now = was[:1], now[:1]
        elif role == "main_judge":
            was = [fold(meanings.judge_of(judged, next(iter(judged.criteria))))]
        if was != now and role not in _CHANGE_NO_FIGURE:
            return Refusal(
                "other_judge" if role in ("judge", "main_judge") else "other_roles",
                f"{judged.name} was measured with {role} {meanings.spelled(was)}, and says "
                f"nothing of {meanings.spelled(now)}. To change that, give the rows themselves.",
            )
    return None
