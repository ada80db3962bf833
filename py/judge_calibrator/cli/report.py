"""`judge-calibrator report`."""

import argparse
from collections.abc import Container
from pathlib import Path
from typing import Any

import judge_calibrator
from judge_calibrator.api import typed
from judge_calibrator.api.formats import Presentable
from judge_calibrator.api.keywords import COLUMNS, VALUES
from judge_calibrator.cli.options import Commands, add_command, add_keywords
from judge_calibrator.questions.sections import SECTION_KEYS, all_options, options_of, wording

_DESCRIPTION = """\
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


def register(commands: Commands) -> None:
    summary = "a full report on the judge, from files of verdicts and labels"
    parser = add_command(commands, "report", summary, _DESCRIPTION, run)
    parser.usage = "%(prog)s FILE... --judge COL --human COL --sampling HOW [options]"
    add_arguments(parser)
    parser.add_argument("--save-record", metavar="PATH", type=Path, help="for gate and history")
    lists = parser.add_argument_group("items to read")
    lists.add_argument("--include-text", action="store_true", help="put item text in the output")
    for option, items in (("--disagreements", "the judge's errors"), ("--disputes", "disputes")):
        lists.add_argument(option, metavar="PATH", type=Path, help=f"write all {items} as CSV")
    lists.add_argument("--only-criterion", metavar="NAME", help="in those files, this one only")
    lists.add_argument("--only-class", metavar="LABEL", help="only items with this human label")
    lists.add_argument("--only-slice", metavar="COL=VALUE", help="only items in this slice")


def add_arguments(parser: argparse.ArgumentParser, without: Container[str] = ()) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
    add_keywords(parser, "columns", COLUMNS)
    add_keywords(parser, "values and weights", VALUES)
    for key in SECTION_KEYS:
        own = {name: option for name, option in options_of(key).items() if name not in without}
        add_keywords(parser, wording(key).TITLE.rstrip("?"), own)


def keywords(options: argparse.Namespace) -> dict[str, Any]:
    names = (*COLUMNS, *VALUES, *all_options(), "sampling")
    given = {name: value for name in names if (value := getattr(options, name)) is not None}
    return given | {"confidence": typed.confidence(options.confidence, "confidence")}


def run(options: argparse.Namespace) -> Presentable:
    result = judge_calibrator.report(
        options.files, include_text=options.include_text, **keywords(options)
    )
    if options.save_record:
        options.save_record.write_text(result.record_json(), encoding="utf-8")
    filters = options.only_criterion, options.only_class, options.only_slice
    if options.disagreements:
        options.disagreements.write_bytes(result.disagreements_csv(*filters).encode())
    if options.disputes:
        options.disputes.write_bytes(result.disputes_csv(*filters).encode())
    return result
