"""How long an item takes to become HTML. It runs natively and in Pyodide."""

import json
import time
from typing import Any

from judge_calibrator.document.reading import as_text
from judge_calibrator.render.item import item

REPLY = (
    "Sorry about **that**. I looked at the order, and here is what happens next:\n\n"
    "1. Send the kettle back with the label in your inbox\n2. We refund `39.90` to your card\n\n"
    "It usually takes five days from when the parcel reaches us. Is there anything else?"
)


def trace(turns: int) -> str:
    """A made-up agent's, in OpenAI's shape."""
    messages: list[dict[str, Any]] = []
    for n in range(turns // 4):
        call = {"id": f"c{n}", "function": {"name": "find", "arguments": json.dumps({"order": n})}}
        found = [{"order": n, "item": "kettle", "price": 39.9, "line": k} for k in range(8)]
        messages += [
            {"role": "user", "content": f"Order {n} came broken, and I would like my money back."},
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": f"c{n}", "content": json.dumps(found)},
            {"role": "assistant", "content": REPLY},
        ]
    return json.dumps(messages)


def main() -> None:
    replies = json.dumps([{"role": "assistant", "content": REPLY * 4}] * 200)
    cells = {
        "first item, with imports": trace(4),
        "8 turns": trace(8),
        "200 turns": trace(200),
        "200 turns, as Python prints them": repr(json.loads(trace(200))),
        "200 turns of 1 kB of Markdown": replies,
        "2,000 turns": trace(2000),
        "100 kB of stars": "*a **b " * 14_000,
        "2,000 lines of list": "- a\n" * 2_000,
        "2,000 lines of table": "|a" * 29 + "\n" + "|-" * 29 + "\n" + "a\n" * 1_990,
        "4 MB of numbers": json.dumps([*range(500_000)]),
        "10 MB of brackets": "[" * 10_000_000,
    }
    for name, cell in cells.items():
        times = []
        for read in (lambda text: item({"": text}), as_text):
            start = time.process_time()
            read(cell)
            times.append(1000 * (time.process_time() - start))
        print(f"{name:34}{len(cell):>12,} characters {times[0]:7.0f} ms, as text {times[1]:5.0f}")


if __name__ == "__main__":
    main()
