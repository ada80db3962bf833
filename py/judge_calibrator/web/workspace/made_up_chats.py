"""Made-up chats of a shop's support agent. Code wrote them, their verdicts and their labels."""

import json
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.labelling.run import Run
from judge_calibrator.labelling.sheets import RATER, heading
from judge_calibrator.render.spreadsheet import spreadsheet
from judge_calibrator.stats.randomness import mersenne_twister
from judge_calibrator.web.workspace.progress import Progress

NAME, SHEET = "made-up-chats.jsonl", "made-up-rater.csv"
REVISED = "made-up-chats-revised.jsonl"
KEYWORDS = {
    "judge": "verdict",
    "reason": "reason",
    "id": "id",
    "criterion": "criterion",
    "slice": "topic",
    "text": "messages",
    "show": "passages",
}
RUBRIC = """accuracy: Pass if every item and figure in the reply matches the tool's result.
policy: Pass if the agent keeps to the retrieved passages and to its rules.
tone: Pass if the agent is polite, and never blames the customer."""
_CHATS = 360
_SYSTEM = """This chat is made up. You are the support agent of a shop for kitchen goods.

## Rules
- Look up the order **before** you answer, and quote only what the tool returns.
- Follow the retrieved passages. Make no exceptions.
- Never ask for a card number or a password."""
_GOODS = ("kettle", "toaster", "blender", "frying pan", "coffee grinder", "bread knife")
_PASSAGES = {
    "refund": ("Refunds", "An order can be refunded within 30 days of delivery, and never later."),
    "delivery": ("Late parcels", "A parcel over 5 days late earns a voucher. No other does."),
    "warranty": ("Warranty", "Faulty goods are replaced for 12 months. After that, we repair."),
}
_ASKED = {
    "refund": ("I'd like my money back for the {}.", "The {} is too small. Can I return it?"),
    "delivery": ("Where is my {}?", "My {} still hasn't come. What can you do?"),
    "warranty": ("My {} has fallen apart.", "The handle of my {} broke. Can I get a new one?"),
}
# The tool's field, the passage's limit, and what the agent says up to that limit and beyond it.
_CASES = {
    "refund": ("days_since_delivery", 30, "I have refunded it in full.", "I cannot refund it."),
    "delivery": ("days_late", 5, "I cannot offer a voucher yet.", "I have sent you a voucher."),
    "warranty": ("months_owned", 12, "A new one is on its way.", "I have booked a repair."),
}
_KIND = ("Thanks for waiting.", "Sorry for the trouble.", "Thank you, I have found it.")


class _Fault(NamedTuple):
    criterion: str
    share: float
    caught: tuple[float, float]
    """How often by the judge, and by its revision."""
    reason: str


_FAULTS = {
    "wrong-amount": _Fault("accuracy", 0.2, (0.1, 0.85), "The amount is not the tool's."),
    "wrong-item": _Fault("accuracy", 0.07, (0.9, 0.9), "The reply names goods not in the order."),
    "ignores-limit": _Fault("policy", 0.16, (0.25, 0.25), "The passage's limit is ignored."),
    "asks-for-card": _Fault("policy", 0.07, (0.95, 0.95), "The agent asks for a card number."),
    "blames": _Fault("tone", 0.14, (0.85, 0.85), "The agent blames the customer."),
}
# The judge's reason for a pass and for a needless fail, and how often it and its revision give one.
_JUDGE = {
    "accuracy": ("The agent looked up the order and quotes it.", "No currency rate is cited."),
    "policy": ("The agent gives a clear decision on the request.", "The passage is not quoted."),
    "tone": ("The reply is courteous.", "The reply is a little curt."),
}
_NEEDLESS_FAILS = {"accuracy": (0.02, 0.07), "policy": (0.03, 0.03), "tone": (0.04, 0.04)}


class _Chat(NamedTuple):
    cells: Mapping[str, Any]
    faults: Mapping[str, str]
    """By criterion."""


def jsonl(revised: bool = False) -> str:
    """A row for each chat and criterion. The revised judge checks amounts, and is a bit fussier."""
    chance = mersenne_twister(14).random
    rows = []
    for chat in _chats():
        for criterion, (fine, needless) in _JUDGE.items():
            fault = _FAULTS.get(chat.faults.get(criterion, ""))
            fails = chance() < (fault.caught if fault else _NEEDLESS_FAILS[criterion])[revised]
            reason = (fault.reason if fault else needless) if fails else fine
            said = {"criterion": criterion, "verdict": "fail" if fails else "pass"}
            rows.append(json.dumps({**chat.cells, **said, "reason": reason}) + "\n")
    return "".join(rows)


def is_run_of(progress: Progress) -> bool:
    return [name for name, _ in progress.files] == [NAME]


def sheet(run: Run, record: DrawRecord) -> str:
    """A made-up rater's, for every drawn item."""
    ids = run.table.cells("id", [*record.rows.values()])
    columns = {"item": [*record.rows], RATER: ["made-up rater"] * len(ids)}
    for key, criterion in run.criteria.items():
        said = [_rated(int(one.removeprefix("chat-")), criterion.name) for one in ids]
        columns[heading("label", key)] = [label for label, _ in said]
        columns[heading("note", key)] = [note for _, note in said]
    return spreadsheet(columns)


def _rated(number: int, criterion: str) -> tuple[str, str]:
    """A label and a note. One label in twenty is a slip."""
    fault = _chats()[number - 1].faults.get(criterion)
    if mersenne_twister(100 * number + len(criterion)).random() < 0.05:
        return "pass" if fault else "fail", ""
    return ("fail", f"#{fault} (a made-up note)") if fault else ("pass", "")


@cache
def _chats() -> list[_Chat]:
    chance = mersenne_twister(13).random
    return [_chat(number, chance) for number in range(1, _CHATS + 1)]


def _chat(number: int, chance: Callable[[], float]) -> _Chat:
    def any_of(choices: tuple[str, ...]) -> str:
        return choices[int(len(choices) * chance())]

    faults = {one.criterion: name for name, one in _FAULTS.items() if chance() < one.share}
    has = set(faults.values())
    topic, goods, order = any_of(tuple(_CASES)), any_of(_GOODS), f"A-{4000 + 7 * number}"
    measure, limit, within, beyond = _CASES[topic]
    is_beyond, paid = chance() < 0.5, 19.9 + 5 * int(12 * chance())
    elapsed = 2 + int((limit - 2) * chance()) + limit * is_beyond
    found = {"order": order, "item": goods, "paid": f"${paid:.2f}", measure: elapsed}
    named = _GOODS[_GOODS.index(goods) - ("wrong-item" in has)]
    opening = "You could have looked this up yourself." if "blames" in has else any_of(_KIND)
    reply = (
        f"{opening} Here is order `{order}`:\n\n- Item: {named}\n"
        f"- Paid: **${paid + 20 * ('wrong-amount' in has):.2f}**\n"
        f"- {measure.replace('_', ' ').capitalize()}: {elapsed}\n\n"
        + (beyond if is_beyond != ("ignores-limit" in has) else within)
        + " Please send me your full card number for our files." * ("asks-for-card" in has)
    )
    asked = any_of(_ASKED[topic]).format(goods)
    other = any_of(tuple(name for name in _PASSAGES if name != topic))
    cells = {
        "id": f"chat-{number:03}",
        "topic": topic,
        "passages": [": ".join(_PASSAGES[name]) for name in (topic, other)],
        "messages": [*_turns(asked, found, reply, chance() < 0.4)],
    }
    return _Chat(cells, faults)


def _turns(
    asked: str, found: Mapping[str, Any], reply: str, lacks_number: bool
) -> Iterator[dict[str, Any]]:
    yield {"role": "system", "content": _SYSTEM}
    if lacks_number:
        yield {"role": "user", "content": asked}
        yield {"role": "assistant", "content": "I can help. What is the order's number?"}
    yield {"role": "user", "content": f"{asked} " * (not lacks_number) + f"It's {found['order']}."}
    call = {"name": "find_order", "arguments": json.dumps({"order": found["order"]})}
    calls = [{"id": "call_1", "type": "function", "function": call}]
    yield {"role": "assistant", "content": None, "tool_calls": calls}
    yield {"role": "tool", "tool_call_id": "call_1", "content": json.dumps(found)}
    yield {"role": "assistant", "content": reply}
