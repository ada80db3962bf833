"""The guide's own SQL and commands, run in DuckDB on a made-up run, against the full file."""

import json
import re
import shlex
from pathlib import Path

import duckdb
import pytest
from scipy.stats import binomtest

import judge_calibrator as jc
from grouping import ITEM_LEVEL, differences
from judge_calibrator.cli import main

GUIDE = (Path(__file__).parents[2] / "docs" / "warehouse.md").read_text("utf-8")
QUERIES, COMMANDS = (
    re.findall(rf"^```{kind}\n(.*?)^```", GUIDE, re.M | re.S) for kind in ("sql", "sh")
)
DRAWS = [query for query in QUERIES if query.startswith("CREATE")]
EXPORTS = {query.split()[1]: query for query in QUERIES if query not in DRAWS}
MADE_UP = """
SET threads = 1;
SELECT setseed(0.12);
CREATE MACRO rand() AS random();
CREATE TABLE truth AS
SELECT 'r' || i AS id, ['elm', 'fir'][1 + i % 2] AS model, 'Made-up reply' AS response,
    ['tax', 'law', 'art'][1 + i % 3] AS topic, random() < 0.7 + i % 2 / 10 AS good, random() AS luck
FROM range(20000) AS t(i);
CREATE TABLE judged AS
SELECT id, model, topic, response,
    CASE WHEN luck > 0.99 THEN NULL WHEN good <> (luck < 0.1) THEN 'pass' ELSE 'fail' END AS verdict
FROM truth;
"""


@pytest.fixture
def warehouse():
    with duckdb.connect() as connection:
        connection.execute(MADE_UP)
        for query in DRAWS:
            connection.execute(query)
        yield connection


@pytest.mark.parametrize("command", COMMANDS, ids=["one file", "two files"])
@pytest.mark.parametrize(
    ("draw", "sampling"), [("to_label", "random"), ("to_label_by_verdict", "by-verdict")]
)
def test_the_totals_give_the_report_of_the_full_file(
    warehouse, command, draw, sampling, tmp_path, monkeypatch, capsys
):
    def report(words):
        assert main([*words, "--format", "json"]) == 0
        return json.loads(capsys.readouterr().out)

    monkeypatch.chdir(tmp_path)
    warehouse.execute(
        "CREATE TABLE labels AS SELECT id, if(good, 'pass', 'fail') AS label "
        f"FROM {draw} JOIN truth USING (id)"
    )
    full = "SELECT id, model, topic, verdict, label FROM judged LEFT JOIN labels USING (id)"
    for name, query in (EXPORTS | {"full.csv": full}).items():
        warehouse.execute(f"COPY (FROM ({query}) ORDER BY ALL) TO '{name}'")
    words = shlex.split(command.replace("\\\n", " ").replace("random", sampling))[1:]

    found = report(words)
    expected = report(["report", "full.csv", *words[words.index("--judge") :]])

    assert found["rows"]["read"] < 600
    assert found["rows"]["labelled"] + found["rows"]["unlabelled"] == 20_000
    assert 0.65 < found["pass_rate"]["low"] < found["pass_rate"]["high"] < 0.85
    assert not list(differences(found, expected, ITEM_LEVEL | {"notes", "left_out"}))


def by(grouping, figures="COUNT(*) AS n"):
    return f"SELECT model, topic, verdict, {figures} FROM judged GROUP BY {grouping}"


@pytest.mark.parametrize(
    ("queries", "asked"),
    [
        ([by("ROLLUP (model, topic, verdict)")], True),
        ([by("verdict, CUBE (model, topic)")], True),
        ([by("verdict, ROLLUP (model, topic)", "AVG(length(id)), COUNT(*) AS n")], True),
        ([by("GROUPING SETS ((model, verdict), (topic, verdict))")], True),
        ([f"{by('ALL')} UNION ALL {by('ALL')}"], True),
        ([by("ALL"), "SELECT verdict, COUNT(*) AS n FROM judged GROUP BY verdict"], True),
        ([by("ALL")], False),
        ([by("model, topic, verdict, id[2:]::INT % 7")], False),
        ([by("model, topic, verdict, id[2:]::INT % 3000")], False),
        (["SELECT NULLIF(model, 'elm'), verdict, COUNT(*) AS n FROM judged GROUP BY ALL"], False),
    ],
)
def test_totals_that_count_items_again_are_asked_about(warehouse, queries, asked, tmp_path):
    files = [tmp_path / f"{number}.csv" for number in range(len(queries))]
    for file, query in zip(files, queries, strict=True):
        warehouse.execute(f"COPY ({query}) TO '{file}'")
    found = jc.report(files, judge="verdict", count="n")
    assert getattr(found.judge_rate, "refused", None) == ("subtotals" if asked else None)
    assert (found.rows.unlabelled > 20_000) == asked


def test_the_draws_take_items_at_the_stated_chances(warehouse):
    def count(rows):
        return warehouse.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]

    assert count("(SELECT DISTINCT id FROM to_label)") == 400
    assert binomtest(count("to_label WHERE id[2:]::INT < 10000"), 400).pvalue > 0.001
    for verdict, chance in (("fail", 0.05), ("pass", 0.01)):
        among = f"WHERE verdict = '{verdict}'"
        drawn = count(f"to_label_by_verdict JOIN judged USING (id) {among}")
        assert binomtest(drawn, count(f"judged {among}"), chance).pvalue > 0.001
