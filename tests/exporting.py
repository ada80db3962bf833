"""Helpers for the tests of tools' exports: records in each layout, and reports on them."""

import csv
import gzip
import io
import json
import tempfile
from pathlib import Path

import judge_calibrator as jc

EXPORTS = Path(__file__).with_name("unit") / "exports"


def text_of(name):
    content = (EXPORTS / name).read_bytes()
    return (gzip.decompress(content) if name.endswith(".gz") else content).decode()


def report(*contents, **keywords):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"file{number}") for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            text = content if isinstance(content, str | bytes) else json.dumps(content)
            path.write_bytes(text.encode() if isinstance(text, str) else text)
        return jc.report(paths, **{"sampling": "random"} | keywords)


def said(result, criterion=""):
    """The judge's and the people's word on each item: P, F, - for none, and ? for unsure."""
    study = result.criteria[criterion].study
    return tuple(
        "".join("FP?-"[code] for code in side.passed)
        for side in (study.items.judge, study.items.human)
    )


def clusters(result):
    return result.criteria[""].study.items.cluster.tolist()


def as_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list({name: 0 for row in rows for name in row}))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


HEADER = {"version": 2, "status": "success", "eval": {"task": "sums", "model": "small"}}


def sample(name, epoch, score, **metadata):
    scores = {"match": {"value": "C"}} | ({"model_graded_fact": score} if score else {})
    return {"id": name, "epoch": epoch, "scores": scores, "metadata": metadata, "events": []}


def check(passed, kind="llm-rubric", value="Is polite", **more):
    return {"assertion": {"type": kind, "value": value}, "pass": passed, "score": passed} | more


def result_of(index, item, *checks):
    return {
        "testIdx": index,
        "promptIdx": 0,
        "provider": {"id": "echo", "label": ""},
        "vars": {"id": item},
        "testCase": {"assert": [{"type": "llm-rubric", "value": "Is polite"}]},
        "gradingResult": {"componentResults": checks} if checks else None,
    }


def promptfoo(*results):
    return {"evalId": "e", "results": {"version": 3, "timestamp": "t", "results": results}}


def assessment(kind, value, **more):
    source = {"source_type": kind, "source_id": kind.lower()}
    return {"assessment_name": "useful", "source": source, "feedback": {"value": value}} | more


def readings(result):
    return " ".join([*result.rows.readings, *result.rows.caveats])
