"""A made-up file: a simulated support bot, judge and raters. No person wrote or labelled it."""

from collections.abc import Callable, Mapping
from functools import partial

from judge_calibrator.render.spreadsheet import spreadsheet
from judge_calibrator.stats.randomness import mersenne_twister
from judge_calibrator.web.workspace import made_up_chats

NAME = "made-up-sample.csv"
_KEYWORDS = {
    "judge": "judge_score",
    "human": "final_score",
    "rater": ["rater_a", "rater_b"],
    "id": "reply_id",
    "cluster": "ticket",
    "criterion": "criterion",
    "slice": "topic",
    "text": "reply",
    "scale": "1-5",
    "pass_from": "4",
    "sampling": "random",
}

_TICKETS, _REPLIES_EACH, _LABELLED_SHARE = 1200, 2, 0.17
# Each topic's share of tickets, how far the judge flatters it, and a right and a wrong reply.
_TOPICS = {
    "delivery": (0.40, 0.1, "Your parcel is due in {} days.", "Your parcel arrived {} days ago."),
    "billing": (0.32, 0.2, "We billed you on day {}.", "You have not been billed for {} months."),
    "refunds": (0.25, 1.5, "A refund takes up to {} days.", "I have refunded you {} times over."),
    "legal": (0.03, 0.3, "Clause {} covers this.", "Clause {} does not apply to anyone."),
}
_OPENINGS = ("Read the help page.", "Hm.", "Noted.", "Thanks for asking.", "Happy to help!")
_COLUMNS = "reply_id ticket topic criterion reply judge_score rater_a rater_b final_score"


def csv() -> str:
    chance = mersenne_twister(7).random
    rows = []
    for ticket in range(1, _TICKETS + 1):
        topic, ease, labelled = _topic(chance()), _noise(chance), chance() < _LABELLED_SHARE
        _, flattery, right, wrong = _TOPICS[topic]
        for turn in range(1, _REPLIES_EACH + 1):
            accuracy, tone = (_grade(4 + 0.5 * ease + _noise(chance)) for _ in range(2))
            body = (right if accuracy >= 4 else wrong).format(2 + int(8 * chance()))
            reply = f"[Made up] {_OPENINGS[tone - 1]} {body}"
            for criterion, truth, bias in (("accuracy", accuracy, flattery), ("tone", tone, 0.0)):
                labels = _labels(truth, chance) if labelled else ("", "", "")
                said = (criterion, reply, _verdict(truth + bias, chance), *labels)
                rows.append((f"{ticket}-{turn}", str(ticket), topic, *said))
    return spreadsheet(dict(zip(_COLUMNS.split(), zip(*rows, strict=True), strict=True)))


def _topic(draw: float) -> str:
    for name, (share, *_) in _TOPICS.items():
        if (draw := draw - share) < 0:
            return name
    return name


def _noise(chance: Callable[[], float]) -> float:
    return 2 * (chance() + chance() + chance() - 1.5)


def _grade(score: float, lowest: int = 1) -> int:
    return max(lowest, min(5, round(score)))


def _verdict(score: float, chance: Callable[[], float]) -> str:
    """This judge never gives a 1, and now and then its reply cannot be parsed."""
    if chance() < 0.02:
        return "GRID: C"
    return str(_grade(score + 0.35 * _noise(chance), lowest=2))


def _labels(truth: int, chance: Callable[[], float]) -> tuple[str, str, str]:
    first, second = (_grade(truth + 0.28 * _noise(chance)) for _ in range(2))
    settled = first == second or chance() < 0.85
    return str(first), str(second), str(truth) * settled


RUN_NAME = "made-up-run.csv"


def run_csv() -> str:
    """Sums that anyone can check, and a judge that misses over half of the wrong ones."""
    chance = mersenne_twister(8).random
    rows = []
    for _ in range(2000):
        a, b, is_right = 2 + int(18 * chance()), 2 + int(8 * chance()), chance() < 0.75
        passed = chance() < (0.97 if is_right else 0.55)
        answer = f"That makes {a + b + 2 * (not is_right)}."
        rows.append((f"What is {a} + {b}?", answer, "pass" if passed else "fail"))
    return spreadsheet(
        dict(zip(("question", "answer", "verdict"), zip(*rows, strict=True), strict=True))
    )


MADE_UP: dict[str, Callable[[], str]] = {
    NAME: csv,
    RUN_NAME: run_csv,
    made_up_chats.NAME: made_up_chats.jsonl,
    made_up_chats.REVISED: partial(made_up_chats.jsonl, revised=True),
}
RUBRICS = {
    RUN_NAME: "Pass if the sum is right. These are made-up items, from a made-up judge.",
    made_up_chats.NAME: made_up_chats.RUBRIC,
}
KEYWORDS: dict[str, Mapping[str, object]] = {
    NAME: _KEYWORDS,
    RUN_NAME: {"judge": "verdict", "text": "answer", "show": "question"},
    **dict.fromkeys((made_up_chats.NAME, made_up_chats.REVISED), made_up_chats.KEYWORDS),
}
