"""Made-up items, and ways to spread them over files."""

import csv
import io
import random

import pytest

import judge_calibrator as jc
from judge_calibrator.errors import InputError

CRITERIA = ("tone", "facts")
SIDES = {"judge": "verdict", "human": "label", "sampling": "random"}


def items(seed, size=120):
    rng = random.Random(seed)
    rows = []
    for number in range(size):
        row = {"id": f"i{number}", "model": rng.choice(["elm", "fir"])}
        is_labelled = rng.random() < 0.5
        for prefix in ("", *(f"{name}_" for name in CRITERIA)):
            good = rng.random() < 0.7
            row[f"{prefix}verdict"] = "pass" if good != (rng.random() < 0.15) else "fail"
            row[f"{prefix}label"] = ("pass" if good else "fail") * is_labelled
        rows.append(row)
    return rows


def as_csv(rows, *names, **renamed):
    columns = {name: name for name in names or ([] if renamed else rows[0])} | renamed
    text = io.StringIO()
    csv.writer(text).writerows([columns, *([row[n] for n in columns.values()] for row in rows)])
    return text.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return [folder / name for name in files]


def as_sheet(text):
    rows = enumerate(csv.reader(io.StringIO(text)), 1)
    return {f"{'ABCDEFGH'[at]}{n}": cell for n, row in rows for at, cell in enumerate(row) if cell}


def figures(findings):
    found = findings.pass_rate, findings.agreement.kappa
    return pytest.approx([part for one in found for part in (one.value, one.low, one.high)])


def same(one, other):
    return figures(one).expected == figures(other)


def refusal(data, **keywords):
    with pytest.raises(InputError) as caught:
        jc.report(data, **keywords)
    return caught.value
