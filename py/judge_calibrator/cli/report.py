"""`judge-calibrator report`."""

from pathlib import Path
from typing import Any

from judge_calibrator.api.files import Report, report

DESCRIPTION = """\
Report on a judge from rows of its verdicts and some human labels: the true
pass rate, where the judge is wrong, and how far the humans agree.

Reads CSV, TSV, JSON, JSON Lines and xlsx, gzipped or not. Give one file with
labels in some rows, a labelled file and a run file, or a judge file and a
human file with --id. FILE:COL picks between files that share a column name.
Exports of Inspect AI, promptfoo, Langfuse, Label Studio, DeepEval, MLflow,
LangSmith and Phoenix need no column options.

examples:
  judge-calibrator report run.csv --judge verdict --human label --sampling random
  judge-calibrator report judge.jsonl labels.xlsx --id id --judge result.pass \\
      --human label --slice topic --sampling by-verdict --format html --output r.html"""


def run(files: list[Path], keywords: dict[str, Any], writing: dict[str, Any]) -> Report:
    result = report(files, **keywords)
    if path := writing["save_record"]:
        Path(path).write_text(result.record_json(), encoding="utf-8")
    filters = writing["only_criterion"], writing["only_class"], writing["only_slice"]
    if path := writing["disagreements"]:
        Path(path).write_bytes(result.disagreements_csv(*filters).encode())
    if path := writing["disputes"]:
        Path(path).write_bytes(result.disputes_csv(*filters).encode())
    return result
