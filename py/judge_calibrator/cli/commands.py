"""Each command: its help, and the files that it saves besides its output."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import judge_calibrator as jc
from judge_calibrator.cli.outputs import check_outputs, is_same_file
from judge_calibrator.errors import InputError

Given = dict[str, Any]
_FILTERS = ("only_criterion", "only_class", "only_slice", "only_tag")


class Command(NamedTuple):
    summary: str
    description: str
    writes: tuple[str, ...] = ()
    """Its own options besides `format` and `output`."""
    write: Callable[[Any, Given], None] | None = None
    """Saves what those ask for, given the result and their values."""


class PrintStarter(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from judge_calibrator.release.policy import STARTER

        print(STARTER, end="")
        parser.exit()


def _write_report(result: "jc.Report", writing: Given) -> None:
    if path := writing["examples"]:
        draws = result.save_examples(path, writing["example"], writing["only_criterion"])
        notice = (
            f"{path} holds items' text. Give it with the data from now on, so that later reports "
            "leave the development labels out."
        )
        notice += "".join(f" {draw} now notes them too." for draw in draws)
        print(f"judge-calibrator: {notice}", file=sys.stderr)
    elif writing["example"]:
        raise InputError("Give --examples PATH too, to say where to write them.", "example")
    if path := writing["save_record"]:
        Path(path).write_text(result.record_json(), encoding="utf-8")
    filters = [writing[name] for name in _FILTERS]
    if path := writing["disagreements"]:
        Path(path).write_bytes(result.disagreements_csv(*filters).encode())
    if path := writing["disputes"]:
        Path(path).write_bytes(result.disputes_csv(*filters).encode())
    if path := writing["revision"]:
        Path(path).write_bytes(result.revision_csv(*filters).encode())


def _write_sample(drawn: "jc.Sample", writing: Given) -> None:
    folder, output = Path(writing["folder"]), writing["output"]
    files = drawn.files(label_studio=writing["label_studio"], page=writing["page"])
    written = {folder / name: text for name, text in files.items()}
    sheet, record, _ = (folder / name for name in drawn.file_names)
    if len(written) > 2 and _is_record_of(drawn, record):
        # More files for a draw that is there already, whose sheet may be filled in by now.
        written = {p: t for p, t in written.items() if not (p in (sheet, record) and p.exists())}
    if taken := [path for path in written if path.exists()]:
        raise InputError(f"{taken[0]} exists and may hold labels. Choose another folder.", "folder")
    if output and any(is_same_file(Path(output), path) for path in written):
        raise InputError(f"{output} is one of the draw's own files.", "output")
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in written.items():
        path.write_bytes(text.encode())
        if path.suffix == ".html":
            notice = f"{path} holds the items' text. Share it only with people who may read them."
            print(f"judge-calibrator: {notice}", file=sys.stderr)


def _is_record_of(drawn: "jc.Sample", path: Path) -> bool:
    try:
        return path.exists() and drawn.record.read(path).batches == drawn.record.batches
    except InputError:
        return False


def _write_gate(verdict: "jc.Gate", writing: Given) -> None:
    # A policy may name a record too, which only shows once it has been read.
    records = [Path(one.name) for one in (verdict.baseline, verdict.vouched_by) if one]
    check_outputs(writing, [path for path in records if path.exists()])
    if writing["save_record"] and verdict.judged:
        Path(writing["save_record"]).write_text(verdict.record_json(), encoding="utf-8")
    elif writing["save_record"]:
        print("judge-calibrator: Nothing was judged, so no record is saved.", file=sys.stderr)


COMMANDS = {
    "estimate": Command(
        "the true pass rate, from four counts and the judge's rate on a run",
        """\
Correct a judge's pass rate with a few human labels. Gives the true rate with
an interval, how the judge errs, and what to do next.

example:
  judge-calibrator estimate --tp 161 --fp 21 --fn 2 --tn 16 \\
      --run-size 5000 --run-passes 94% --sampling random""",
    ),
    "report": Command(
        "a full report on the judge, from files of verdicts and labels",
        """\
Report on a judge from rows of its verdicts and some human labels: the true
pass rate, where the judge is wrong, and how far the humans agree.

Reads CSV, TSV, JSON, JSON Lines, xlsx and Parquet, gzipped or not, and folders
of them. Give one file with labels in some rows, a labelled file and a run
file, or a judge file and a human file. FILE:COL picks between files, folders
or sheets that share a column name, and a.0.b is a path into nested data.

Start with no column options. Where the headings leave one reading, it is used
and stated; otherwise the likeliest command is printed, ready to paste. Exports
of Inspect AI, promptfoo, Langfuse and other tools bring their own columns.

examples:
  judge-calibrator report run.csv --sampling random
  judge-calibrator report judge/ human/ --records checks --sampling random
  judge-calibrator report run.csv --criteria tone=judge_tone,human_tone \\
      --criteria facts=judge_facts,human_facts --where lang=en --sampling random
  judge-calibrator report run-v2.jsonl --before run-v1.jsonl --sampling random
  judge-calibrator report totals.csv --judge verdict --human label --count n \\
      --sampling random
  judge-calibrator report judge.jsonl labels.xlsx --id id --judge result.pass \\
      --human label --slice topic --sampling by-verdict --format html --output r.html""",
        ("save_record", "disagreements", "disputes", "revision", "examples", "example", *_FILTERS),
        _write_report,
    ),
    "plan": Command(
        "how many labels a margin or a decision takes, and what they cost",
        """\
How many human labels a margin takes, what a budget buys, its chance to decide
a question, and the hours and money. Start from files, as for `report`, from
the counts so far, or from guesses. A run without labels takes guesses too.

examples:
  judge-calibrator plan run.csv --judge verdict --human label \\
      --sampling random --min-pass-rate 80% --budget 600
  judge-calibrator plan --tp 161 --fp 21 --fn 2 --tn 16 \\
      --run-size 5000 --run-passes 4700 --sampling random --margin 3%
  judge-calibrator plan --run-size 5000 --pass-rate 80% \\
      --sensitivity 90% --specificity 80% --budget 300 --minutes 2""",
    ),
    "sample": Command(
        "draw items to label from a judged run",
        """\
Draw items from a judged run for people to label. Writes a shuffled, blind
sheet and a small record of the design, and never overwrites a file. Without
--judge, the columns are taken from the headings, as for `report`.

example:
  judge-calibrator sample run.csv --judge verdict --text response --size 200
  (fill in the label column of to-label-1.csv)
  judge-calibrator report run.csv to-label-1.csv draw-1.json

a further batch, which builds on the labels so far:
  judge-calibrator sample run.csv to-label-1.csv draw-1.json --size 100

state the question first, and each report says whether it is clear yet:
  judge-calibrator sample run.csv --judge verdict --min-pass-rate 80%

a page for a colleague to label in, with no further batch:
  judge-calibrator sample run.csv draw-1.json --size 0 --page""",
        ("folder", "page", "label_studio"),
        _write_sample,
    ),
    "gate": Command(
        "pass or fail a release against a written policy",
        """\
Check a calibration against a bar. Each rule passes, fails or is inconclusive
by its interval. Exit codes: 0 pass, 1 fail, 3 inconclusive, 2 bad input.

FILE is data, as for `report`, or a saved record. A run without labels is
gated on a record of the same judge, and never on its rate. Where it is not
clear which record is meant, the gate asks, and exits with 3.

Checking again after more labels is a further look, with wider intervals. A
draw's record counts the looks, as does the last check's record among the
files; otherwise give --look. A draw with a question needs no policy.

examples:
  judge-calibrator gate --starter-policy > policy.toml
  judge-calibrator gate run.csv --judge verdict --human label --sampling random \\
      --policy policy.toml --min-pass-rate 0.8 --format markdown
  judge-calibrator gate new.json --baseline old.json --max-regression 0.02""",
        ("save_record",),
        _write_gate,
    ),
    "history": Command(
        "kappa over saved records, when to stop, and what has expired",
        """\
Follow a judge over the records that `--save-record` wrote: kappa and
each class over the rounds, when to stop revising, and whether the newest
record has expired. Add a new run to check its verdicts for drift.

example:
  judge-calibrator history records/*.json --prompt-version v4""",
    ),
}
