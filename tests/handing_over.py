"""Made-up draws to hand to a rater, and what the right labels for them are."""

import json
import re

import judge_calibrator as jc
from judge_calibrator.labelling import log
from judge_calibrator.labelling.filled import read_sheet
from judge_calibrator.read import read_file

CRITERIA = {"tone": 2, 'Facts, "true"? $x <b>': 3, "政策": 5}
"""Item n is bad on each criterion whose number divides n."""
TONE, FACTS, POLICY = CRITERIA
MARKUP = "</script><!--<script><img src=x onerror=alert(1)> $item"
RUBRIC = f"Read it all, for $5 or name=\n{TONE}: Is it kind? {MARKUP}"
HIDDEN = ("elm-7b", "the judge's own reasoning", "REJECTED", "ACCEPTED")


def truth(n, criterion=TONE):
    return "pass" if n % CRITERIA[criterion] else "fail"


def number(text):
    return int(re.search(r"order (\d+)", text)[1])


def chats(size=30):
    def chat(n):
        turns = {"user": f"Where is made-up order {n}?", "assistant": f"It has shipped.\n{MARKUP}"}
        return json.dumps([{"role": role, "content": text} for role, text in turns.items()])

    return [
        {
            "id": f"i{n}",
            "messages": chat(n),
            "a.b [$c]": f"=1+{n}",
            "annotator": "a column of the run",
            "model": HIDDEN[0],
            "criterion": criterion,
            "verdict": "ACCEPTED" if n % divisor or n % 7 == 0 else "REJECTED",
            "why": HIDDEN[1],
        }
        for n in range(size)
        for criterion, divisor in CRITERIA.items()
    ]


def draw(run, size=30, **keywords):
    columns = {"judge": "verdict", "criterion": "criterion", "id": "id", "text": "messages"}
    columns |= {"system": "model", "reason": "why", "show": ["a.b [$c]", "annotator"]}
    return jc.sample([run], size=size, rubric=RUBRIC, pass_label="ACCEPTED", **columns | keywords)


def pairs(size=40):
    """A is the better response, but for every fourth item."""
    return {
        "prompt": [f"Where is made-up order {n}?" for n in range(size)],
        "response_a": ["better from elm" if n % 4 else "worse from elm" for n in range(size)],
        "response_b": ["worse from fir" if n % 4 else "better from fir" for n in range(size)],
        "verdict": ["AB"[n % 3 == 0] for n in range(size)],
    }


def said_in(path, drawn):
    return log.said(read_sheet(read_file(path), drawn.record, drawn.run))


def report(run, drawn, *filled):
    record = filled[0].with_name("draw.json")
    record.write_text(drawn.record_json(), "utf-8")
    return jc.report([run, record, *filled])
