"""What the page shows before it has NumPy."""

import json
import random
import subprocess
import sys

from judge_calibrator.study.sampling import METHODS
from judge_calibrator.web import preview, respond

WITHOUT_NUMPY = """
import json, sys
sys.modules["numpy"] = None
from judge_calibrator.web import preview
print(json.dumps([preview(json.dumps(request)) for request in json.load(sys.stdin)]))
"""


def made_up(rng):
    cells = [rng.choice([0, 3, 20, 150]) for _ in range(4)]
    size = rng.choice([0, 50, 5000, 5000])
    share = rng.choice([rng.random(), *[sum(cells[:2]) / max(1, sum(cells))] * 3])
    entries = dict(zip(("tp", "fp", "fn", "tn"), cells, strict=True)) | {
        "run_size": size,
        "run_passes": rng.choice([*[round(share * size)] * 3, round(100 * share), "90%"]),
        "sampling": rng.choice(["", *["random", "by-verdict", "by-label"] * 3, *METHODS]),
    }
    entries |= rng.choice([*[{}] * 12, {"confidence": "90"}, {"tp_b": 4}, {"fn": "x"}, {"tn": ""}])
    return {"view": "counts", "typed": {f"counts.{k}": str(v) for k, v in entries.items()}}


def test_it_is_the_very_start_of_the_answer_and_only_ever_of_a_rate():
    rng = random.Random(11)
    requests = [made_up(rng) for _ in range(150)]
    command, given = [sys.executable, "-c", WITHOUT_NUMPY], json.dumps(requests)
    found = subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True)
    previews = json.loads(found.stdout)
    for request, early in zip(requests, previews, strict=True):
        whole = json.loads(respond(json.dumps(request | {"event": {}}), print))["regions"]["answer"]
        assert bool(early) == ("Quote " in whole or "Do not quote " in whole), request
        if early:
            assert whole.startswith(json.loads(early)["answer"].removesuffix("</section>"))
    assert 30 < sum(map(bool, previews)) < 120


def test_other_views_have_none():
    assert preview(json.dumps({"view": "plan", "typed": {"counts.tp": "1"}})) == ""
