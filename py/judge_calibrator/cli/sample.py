"""`judge-calibrator sample`."""

import argparse
from pathlib import Path

import judge_calibrator
from judge_calibrator.api import typed
from judge_calibrator.api.formats import Presentable
from judge_calibrator.api.keywords import COLUMNS, RUN_COLUMNS, RUN_VALUES, VALUES
from judge_calibrator.cli.options import Commands, add_command, add_keywords
from judge_calibrator.cli.outputs import is_same_file
from judge_calibrator.errors import InputError

_DESCRIPTION = """\
Draw items from a judged run for people to label. Writes a shuffled, blind
sheet and a small record of the design, and never overwrites a file.

example:
  judge-calibrator sample run.csv --judge verdict --text response --size 200
  (fill in the label column of to-label-1.csv)
  judge-calibrator report run.csv to-label-1.csv draw-1.json

a further batch, which builds on the labels so far:
  judge-calibrator sample run.csv to-label-1.csv draw-1.json --size 100"""
_KEYWORDS = {name: {**COLUMNS, **VALUES}[name] for name in (*RUN_COLUMNS, *RUN_VALUES, "sheet")}


def register(commands: Commands) -> None:
    summary = "draw items to label from a judged run"
    parser = add_command(commands, "sample", summary, _DESCRIPTION, run, estimates=False)
    parser.usage = "%(prog)s FILE... --judge COL --size N [options]"
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
    draw = parser.add_argument_group("the draw")
    draw.add_argument("--size", metavar="N", help="how many items (default: 200)")
    draw.add_argument("--seed", metavar="N", help="the same seed, the same items (default: 1)")
    draw.add_argument(
        "--allocate", metavar="HOW", help="uniform (default), verdict, score or slice"
    )
    draw.add_argument("--floor", metavar="N", help="the fewest labels per stratum (default: 10)")
    draw.add_argument("--show", metavar="COL", action="append", help="for raters to read (repeats)")
    draw.add_argument("--only-criterion", metavar="NAME", help="the criterion to draw for")
    draw.add_argument("--rubric", metavar="TEXT", help="shown when labelling in the page")
    draw.add_argument("--folder", metavar="PATH", type=Path, default=Path(), help="where to write")
    draw.add_argument("--label-studio", action="store_true", help="write Label Studio tasks too")
    add_keywords(parser, "columns and values", _KEYWORDS)


def run(options: argparse.Namespace) -> Presentable:
    given = {name: value for name, value in vars(options).items() if value is not None}
    keywords = {
        n: given[n]
        for n in (*_KEYWORDS, "allocate", "show", "only_criterion", "rubric")
        if n in given
    }
    keywords |= {n: typed.count(given[n], n) for n in ("size", "seed", "floor") if n in given}
    drawn = judge_calibrator.sample(options.files, **keywords)
    files = {
        options.folder / name: text
        for name, text in drawn.files().items()
        if options.label_studio or "label-studio" not in name
    }
    if taken := [path for path in files if path.exists()]:
        raise InputError(f"{taken[0]} exists and may hold labels. Choose another folder.", "folder")
    if options.output and any(is_same_file(options.output, path) for path in files):
        raise InputError(f"{options.output} is one of the draw's own files.", "output")
    options.folder.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        path.write_bytes(text.encode())
    return drawn
