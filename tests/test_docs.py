"""Every example in the manual runs, on made-up files, and all that it names exists."""

import random
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

import judge_calibrator as jc
from judge_calibrator.cli import main

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "py" / "judge_calibrator"
MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL]
EXAMPLE = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
NEEDS_REAL_EXPORTS = ROOT / "docs" / "tools.md"
NEEDS_A_WAREHOUSE = ROOT / "docs" / "warehouse.md"
"""Its examples run in tests/oracles/test_warehouse.py."""


def write_made_up_files():
    rng, rows, scores = random.Random(9), [], []
    for n in range(1500):
        good = rng.random() < 0.85
        small, large, verdict = (int(good != (rng.random() < slip)) for slip in (0.1, 0.02, 0.05))
        label = int(good) if rng.random() < 0.25 else None
        rows.append(
            {
                "prompt": n // 2,
                "model": ("our-model", "other")[n % 2],
                "topic": rng.choice(["refunds", "billing"]),
                "response": f"Made-up reply {n}" + "!" * rng.randrange(40),
                "score": round(0.6 * rng.random() + 0.4 * good, 2),
            }
            | {"small": small, "large": large, "verdict": verdict, "label": label}
        )
        for source, value in (("EVAL", verdict), ("ANNOTATION", label)):
            if value is not None:
                where = {
                    "id": len(scores),
                    "traceId": f"t{n}",
                    "observationId": "",
                    "source": source,
                }
                said = {"dataType": "BOOLEAN", "value": value, "stringValue": bool(value)}
                scores.append(where | {"name": "correct"} | said)
    run = pd.DataFrame(rows)
    run.to_csv("run.csv", index=False)
    run.drop(columns="label").to_csv("unlabelled.csv", index=False)
    criteria = run.assign(criterion="correct"), run.assign(criterion="helpful", verdict=run.small)
    pd.concat(criteria).to_csv("criteria.csv", index_label="id")
    pd.DataFrame(scores).to_csv("scores.csv", index=False)
    pairs = {name: rng.choices("AB", k=200) for name in ("label", "a_first", "b_first")}
    lengths = {name: rng.choices(range(900), k=200) for name in ("chars_a", "chars_b")}
    pd.DataFrame(pairs | lengths).to_csv("pairs.csv", index=False)


def fill_in_sheets():
    for path in Path().glob("to-label-*.csv"):
        sheet = pd.read_csv(path)
        made_up = random.Random(9).choices(["pass", "fail"], [4, 1], k=len(sheet))
        sheet.assign(label=made_up).to_csv(path, index=False)


def run_examples(page):
    names, ran = {"jc": jc}, 0
    for language, text in EXAMPLE.findall(page.read_text("utf-8")):
        if language == "toml":
            Path(text.splitlines()[0].removeprefix("# ")).write_text(text)
        elif language == "python":
            exec(text, names)
            for name in [name for name in names if name.startswith("test_")]:
                names.pop(name)()
            ran += 1
        for line in text.replace("\\\n", " ").splitlines() if language in ("", "sh") else ():
            if line.startswith("judge-calibrator "):
                assert main(shlex.split(line, comments=True)[1:]) == 0, line
                fill_in_sheets()
                ran += 1
    return ran


def has_examples(page):
    return re.search(r"^```python|^judge-calibrator ", page.read_text("utf-8"), re.MULTILINE)


@pytest.mark.parametrize(
    "page",
    [p for p in PAGES if has_examples(p) and p not in (NEEDS_REAL_EXPORTS, NEEDS_A_WAREHOUSE)],
    ids=lambda p: p.name,
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_made_up_files()
    assert run_examples(page)


@pytest.mark.public_data
def test_examples_on_exports_run(public_data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, sample in {
        "run.eval": "inspect_epochs.eval",
        "results.json": "inspect_epochs.json",
        "label-studio.json": "labelstudio_full.json",
    }.items():
        shutil.copy(public_data.parent / "exports" / "samples" / sample, name)
    assert run_examples(NEEDS_REAL_EXPORTS)


def prose(page):
    return EXAMPLE.sub("", page.read_text("utf-8"))


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
    # As GitHub makes them.
    return anchor in {re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings}


def source(*patterns):
    return "\n".join(path.read_text("utf-8") for one in patterns for path in ROOT.glob(one))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_their_anchors_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)", prose(page))
    assert [link for link in links if not leads_somewhere(page, link)] == []


def test_the_readme_links_to_every_page():
    assert [page.name for page in MANUAL if f"(docs/{page.name}" not in prose(PAGES[0])] == []


def test_pages_that_the_source_names_exist():
    code = source("py/**/*.py", "tests/**/*.py", "js/*", "*.py", "*.html", "requirements/*")
    named = set(re.findall(r"\bdocs/[\w-]+\.\w+(?:#[\w-]+)?", code))
    assert named
    assert [link for link in named if not leads_somewhere(PAGES[0], link)] == []


def test_paths_that_the_manual_names_exist():
    named = set(re.findall(r"`([a-z_]+/[\w./-]*)`", "".join(map(prose, MANUAL))))
    assert named
    made_by_the_build = ("dist/", "node_modules/")
    absent = [path for path in named if not ((ROOT / path).exists() or (PACKAGE / path).exists())]
    assert [path for path in absent if not path.startswith(made_by_the_build)] == []


def test_codes_that_the_manual_lists_are_in_the_source():
    tables = re.findall(r"^\| Code \|.*?\n\n", source("docs/*.md"), re.MULTILINE | re.DOTALL)
    cells = re.findall(r"^\| ([^|]*)", "".join(tables), re.MULTILINE)
    codes, code = re.findall(r"`(\w+)`", "".join(cells)), source("py/judge_calibrator/**/*.py")
    assert codes
    assert [name for name in codes if f'"{name}"' not in code] == []


def test_buttons_and_tabs_that_the_manual_names_are_in_the_source():
    guide = "".join(prose(page) for page in MANUAL if page.name != "measured.md")
    guide = re.sub(r"`[^`]*`", "", guide)
    # Bold text that ends in a full stop opens a paragraph.
    names = [name for name in re.findall(r"\*\*(.+?)\*\*", guide) if not name.endswith(".")]
    code = source("py/judge_calibrator/**/*.py", "index.html")
    assert names
    assert [name for name in names if not re.search(f'[">]{name}[".:<]', code)] == []
