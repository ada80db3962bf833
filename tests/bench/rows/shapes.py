"""Files that a script has to reshape first, beside one that does so with pandas."""

from functools import cache, partial

import numpy as np

from bench.measure import cells, folder, python, side_by_side
from bench.rows.files import ANALYSIS, RIVAL, in_page, made_up

SLICED = "--sampling random --id id --slice topic"
SIDES = f"{SLICED} --judge verdict --human label"
CRITERIA = ("tone", "facts", "policy")
FILES = 1_000


def with_reasons(table, path):
    reasons = table.verdict.str.upper() + ": the reply to " + table.id + " covers " + table.topic
    table.assign(verdict=reasons + ", as the rubric asks.").to_csv(path, index=False)


def in_columns(table, path):
    rng, wide = np.random.default_rng(1), table.drop(columns=["verdict", "label"])
    for name in CRITERIA:
        own = table.iloc[rng.permutation(len(table))]
        wide[f"judge_{name}"], wide[f"human_{name}"] = own.verdict.values, own.label.values
    wide.to_csv(path, index=False)


def in_lists(table, path):
    rows = table.to_dict("records")
    tasks = ({"task": at, "checks": rows[at : at + 5]} for at in range(0, len(rows), 5))
    type(table)(tasks).to_json(path, orient="records", lines=True)


def in_a_folder(table, path):
    path.mkdir()
    for number in range(FILES):
        table[number::FILES].to_csv(path / f"part-{number}.csv", index=False)


# How each is saved, our options, and the script's own way to the same rows.
SHAPES = {
    "with reasons in the verdicts": (
        with_reasons,
        SIDES,
        "rows = pd.read_csv(path)\n"
        'rows["verdict"] = rows.verdict.str.extract(r"^(PASS|FAIL)\\b")[0].str.lower()',
    ),
    "with three criteria in columns": (
        in_columns,
        " ".join([SLICED, *(f"--criteria {n}=judge_{n},human_{n}" for n in CRITERIA)]),
        'rows = pd.wide_to_long(pd.read_csv(path), ["judge", "human"], "id", "on", "_", r"\\w+")\n'
        'rows = rows.reset_index().rename(columns={"judge": "verdict", "human": "label"})\n'
        "rows.topic += rows.on",
    ),
    "in lists of five": (
        in_lists,
        f"{SIDES} --records checks",
        "import json\n"
        'rows = pd.DataFrame([one for line in open(path) for one in json.loads(line)["checks"]])',
    ),
    f"in a folder of {FILES:,} files": (
        in_a_folder,
        SIDES,
        'import glob\nrows = pd.concat(map(pd.read_csv, glob.glob(f"{path}/*")))',
    ),
}
SIZES = (10_000, 300_000)


@cache
def saved(shape, size):
    path = folder() / f"{size} {shape}"
    SHAPES[shape][0](made_up(size), path)
    return path


def command(shape, size):
    path, (_, options, reading) = saved(shape, size), SHAPES[shape]
    ours, theirs = side_by_side(
        python("-m", "judge_calibrator", "report", path, *options.split()),
        python("-c", ANALYSIS.replace("READING", reading), path),
        rounds=3,
    )
    return cells(ours, RIVAL, theirs)


def page(shape, size):
    return cells(*side_by_side(in_page(saved(shape, size)), rounds=3))


ROWS = {
    **{
        f"`report`, {size:,} items {shape}": partial(command, shape, size)
        for shape in SHAPES
        for size in SIZES
    },
    **{
        f"In the page, {SIZES[0]:,} items {shape}": partial(page, shape, SIZES[0])
        for shape in SHAPES
        if "lists" not in shape  # That takes a click, which the stopwatch does not make.
    },
}
