"""Made-up exports that the first release read differently. It made saved_v1/export_draws.json."""

import json

from exporting import HEADER, as_csv, assessment, check, promptfoo, result_of, sample

ITEMS = range(40)


def _test_case(n):
    metric = {"name": "Tone", "success": n % 3 > 0, "score": 1}
    texts = {"input": f"Ask {n}", "actualOutput": f"Reply {n}"}
    return {"name": f"test_{n // 4}", "metricsData": [metric]} | texts


def _sample(n, alone):
    score = {"value": "CI"[n % 3 == 0]}
    if n % 6 == 0:
        score = {"value": None, "history": [score, {"value": None, "provenance": {"author": "a"}}]}
    found = sample(n, 1, score) | {"input": f"Ask {n}", "output": {"completion": f"Reply {n}"}}
    return found | {"scores": {"model_graded_fact": score}} if alone else found


def graded(outcome, items=ITEMS):
    results = (result_of(n, n, outcome(n)) | {"response": {"output": f"Reply {n}"}} for n in items)
    return json.dumps(promptfoo(*results))


def _failing(n):
    reasons = {0: "Request timed out", 1: "Could not extract JSON from the reply"}
    return check(False, reason=reasons[n % 10]) if n % 10 in reasons else check(n % 3 > 0)


def _weightless(n):
    rubric = {"type": "llm-rubric", "value": "Is polite", "weight": 0}
    return check(True, assertion=rubric, score=int(n % 3 > 0))


def _trace(n):
    said = [
        assessment(
            "LLM_JUDGE",
            "yes" if n % step else "no",
            assessment_id=f"{n}{run}",
            metadata={"mlflow.assessment.sourceRunId": run},
        )
        for run, step in (("first", 3), ("second", 6))
    ]
    texts = {"request": f"Ask {n}", "response": f"Reply {n}"}
    return {"trace_id": f"tr-{n}", "state": "OK", "assessments": json.dumps(said)} | texts


EXPORTS = {
    "tests of one name": json.dumps({"testCases": [_test_case(n) for n in ITEMS]}),
    "excluded samples": json.dumps(HEADER | {"samples": [_sample(n, True) for n in ITEMS]}),
    "excluded scores": json.dumps(HEADER | {"samples": [_sample(n, False) for n in ITEMS]}),
    "errors": graded(_failing),
    "weight 0": graded(_weightless),
    "judged twice": as_csv([_trace(n) for n in ITEMS]),
}
