"""Files at and past the stated limits, through the command, with its memory and work capped."""

import gzip
import os
import subprocess
import sys
import zipfile
from random import Random

import pytest

from buildtools.workspace import ROOT
from stressing import as_csv

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the caps"),
]

MB = 1 << 20
ROLES = ("--judge", "verdict", "--human", "label", "--sampling", "random")
# The cap on processor time ends a hang. It is no timing.
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, ({0}, {0}))
resource.setrlimit(resource.RLIMIT_CPU, (90, 90))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
from judge_calibrator.cli import main
sys.exit(main())
"""
MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def report(path, *options, megabytes=1200):
    return subprocess.run(
        [sys.executable, "-c", CAPPED.format(megabytes * MB), "report", path, *ROLES, *options],
        env=os.environ | {"PYTHONPATH": str(ROOT / "py"), "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        encoding="utf-8",
    )


def refusal(path, *options, **cap):
    done = report(path, *options, **cap)
    assert done.returncode == 2, done.stderr[-2000:]
    assert len(done.stderr) < 600
    return done.stderr


@pytest.fixture
def path(tmp_path):
    yield tmp_path / "file"
    (tmp_path / "file").unlink()


def test_a_file_past_the_size_limit(path):
    with path.open("wb") as file:
        file.truncate(5000 * MB)
    assert "500 MB" in refusal(path)


def test_gzip_that_unpacks_to_gigabytes(path):
    path.write_bytes(gzip.compress(b"pass,pass\n" * MB) * 1000)
    assert "500 MB" in refusal(path)


def test_too_many_rows(path):
    path.write_text("verdict,label\n" + "1,0\n" * 5_000_001)
    assert "5,000,000 rows" in refusal(path)


def test_running_out_of_memory_is_a_message(path):
    path.write_bytes(gzip.compress(b"pass,pass\n" * MB) * 45)
    assert "memory" in refusal(path, megabytes=400)


@pytest.mark.parametrize("opening", ["[", '{"a":', '{"verdict": 1}\n{"a":['])
def test_deep_nesting(path, opening):
    path.write_text(opening + opening[-5:] * 2_000_000)
    assert "nesting" in refusal(path)


def workbook(path, cells, strings="", after=""):
    relation = f'Type="{RELATIONS}/{{}}" Target="{{}}"'.format
    parts = {
        "_rels/.rels": "<Relationships><Relationship Id='w' "
        f"{relation('officeDocument', 'xl/workbook.xml')}/></Relationships>",
        "xl/workbook.xml": f'<workbook {MAIN} xmlns:r="{RELATIONS}"><sheets>'
        '<sheet name="a" sheetId="1" r:id="s"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": '<Relationships><Relationship Id="s" '
        f"{relation('worksheet', 'worksheets/sheet1.xml')}/></Relationships>",
        "xl/sharedStrings.xml": f"<sst {MAIN}>{strings}</sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet {MAIN}><sheetData>{cells}</sheetData>{after}"
        "</worksheet>",
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)


def shared(*strings):
    return "".join(f"<si><t>{string}</t></si>" for string in strings)


def row(*indexes):
    return "<row>" + "".join(f'<c t="s"><v>{index}</v></c>' for index in indexes) + "</row>"


@pytest.mark.parametrize(("length", "rows"), [(10 * MB, 1000), (32_000, 200_000)])
def test_a_workbook_that_repeats_one_huge_string(path, length, rows):
    workbook(path, row(0, 1) + row(2, 2) * rows, shared("verdict", "label", "x" * length))
    assert "500 MB" in refusal(path)


def test_a_workbook_with_one_long_string_among_many_short_ones_is_read(path):
    strings = shared("verdict", "label", "text", "pass", "x" * 32_000)
    workbook(path, row(0, 1, 2) + row(3, 3, 4) + row(3, 3, 3) * 20_000, strings)
    assert "20,001" in report(path).stdout


def test_a_workbook_that_merges_one_huge_string_down_its_rows(path):
    cells = row(0, 1) + row(2, 0) + '<row r="900000"><c r="B900000"><v>1</v></c></row>'
    merged = '<mergeCells><mergeCell ref="A2:A900000"/></mergeCells>'
    workbook(path, cells, shared("verdict", "label", "x" * 32_000), merged)
    assert "500 MB" in refusal(path)


def test_a_workbook_with_one_far_cell(path):
    workbook(path, row(0) + '<row><c r="XFD1048576"><v>1</v></c></row>', shared("verdict"))
    assert "30,000,000 cells" in refusal(path)


@pytest.mark.parametrize(
    ("members", "limit"),
    [(("xl/workbook.xml", "big"), "200 MB"), (("header.json", "samples/1.json"), "200 MB")],
    ids=["xlsx", "eval"],
)
def test_an_archive_with_a_huge_member(path, members, limit):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(members[0], '{"version": 2, "eval": {"task": "t", "model": "m"}}')
        archive.writestr(members[1], b" " * 210 * MB)
    assert limit in refusal(path, megabytes=400)


@pytest.mark.parametrize(
    ("cells", "option"),
    [
        ("class {0},class {0},", None),
        ("{0},{0},", None),
        ("pass,class {0},", None),
        *(("pass,fail,g{0}", f"--{role}") for role in ("slice", "system", "criterion", "stratum")),
    ],
)
def test_a_million_distinct_values(path, cells, option):
    path.write_text("\n".join(["verdict,label,group", *map(cells.format, range(1_000_000))]))
    assert refusal(path, *((option, "group") if option else ()))


def many_groups(path, many):
    """The options that read a table with this many judges, and groups of each kind."""
    random, size = Random(1), 4000
    truth = random.choices([0, 1], k=size)
    judges = ["verdict", *(f"judge{n}" for n in range(1, many.get("judge", 1)))]
    columns = {name: [one ^ (random.random() < 0.2) for one in truth] for name in judges}
    columns["label"] = [one if random.random() < 0.5 else "" for one in truth]
    options = [word for name in judges[1:] for word in ("--judge", name)]
    for role in sorted(many.keys() - {"judge"}):
        columns[role] = [f"g{random.randrange(many[role])}" for _ in truth]
        options += [f"--{role}", role]
    path.write_text(as_csv(columns))
    return options


@pytest.mark.parametrize(
    "many",
    [
        {"slice": 1000, "system": 200, "judge": 20},
        {"slice": 1000, "system": 200, "stratum": 25},
        {"criterion": 200, "slice": 20},
        {"judge": 200},
    ],
    ids=str,
)
def test_as_many_groups_as_the_limits_allow(path, many):
    done = report(path, *many_groups(path, many), "--format", "html")
    assert done.returncode == 0, done.stderr[-2000:]
    assert "</html>" in done.stdout


@pytest.mark.parametrize(
    ("many", "limit"), [({"system": 200, "stratum": 1000}, "5,000"), ({"judge": 201}, "200")]
)
def test_more_groups_than_that(path, many, limit):
    assert limit in refusal(path, *many_groups(path, many))
