"""A header is never an item, and an item is never lost as a header, a unit or a total."""

import random
from pathlib import Path

import pytest

import judge_calibrator as jc
from judge_calibrator.errors import InputError
from judge_calibrator.labelling.migration import run_of
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.read.no_items import SUMMARY_ROW, TITLE_ROW, UNITS_ROW
from reading import left_out, read, rows_of, workbook


def cells(text):
    return [line.split(",") for line in text.split("\n")]


def lines(rows):
    return "".join(",".join(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        "1,pass,fail\n2,pass,fail",
        "q1,pass,\nq2,fail,fail\nq3,pass,pass",
        "q1,,\nq2,fail,fail\nq3,pass,pass",
        "q1,0,1\nq2,1,1\nq3,0,0",
        "pass,pass\npass,pass\nfail,pass",
        "safe,safe\nsafe,safe\nunsafe,unsafe\nsafe,safe\nsafe,safe",
        "What is the capital of Peru?,yes\nHow far away is the moon?,no",
        "Who won?,no\nHow far away is the moon?,no\nWhat is the capital of Peru?,yes",
        "9f3a77c1,4\nb02e19aa,5\n77d0c3fe,2",
        "pass\nfail\npass",
        "FAIL\nPASS\nPASS",
        "4\n2\n5",
        "0.25\n0.5\n0.125",
        "Rating: 7\nRating: 10\nRating: 3",
        "PASS because it is short\nFAIL because it is not\nPASS since it is so",
    ],
)
def test_a_first_row_like_the_others_is_an_item(text):
    table = read(text)
    names, *rows = rows_of(table)
    assert (rows, left_out(table)) == (cells(text), {})
    assert names == [f"column {place + 1}" for place in range(len(names))]
    assert "has no header" in table.readings[0]


@pytest.mark.parametrize(
    "text",
    [
        "0\n1\n1\n0",
        "0,1\n1,1\n0,0",
        "error\npass\nfail",
        "partly correct\ncorrect\nwrong",
        "safe\nunsafe\nunsafe",
        "Pass\npass\nfail",
        "hedged\npass\nhedged\nfail",
        "hedged\n" + "pass\nfail\n" * 200 + "hedged",
        "apple,pass\npear,fail\nfig,pass",
        "q1,hedged,pass\nq2,fail,pass\nq3,pass,fail",
        "The reply is on the whole right\nThe reply misses the main point",
    ],
    ids=lambda text: text[:20],
)
def test_a_first_row_that_could_be_either_is_asked_about(text):
    with pytest.raises(InputError, match=r"row 1 .* names, or the first item") as caught:
        read(text)
    assert caught.value.field == "header"
    assert caught.value.answers == ({"header": "no"}, {"header": "yes"})
    assert rows_of(read(text, header=False))[1:] == cells(text)
    assert rows_of(read(text, header=True)) == cells(text)


@pytest.mark.parametrize(
    "text",
    [
        "toxicity\nyes\nno",
        "correct\n1\n0",
        "pass/fail\npass\nfail",
        "Is the answer right given the context?\nyes\nno",
        "id,pass\na,pass\nb,fail",
        "gpt4,v2\n1,0\n0,1",
        "0,1\npass,fail\nfail,fail",
        "item,1,2,3\na,1,2,2\nb,3,2,1",
        "fruit,colour\napple,red\npear,green",
        "2024\npass\nfail",
        "Nr,ok,error\n1,pass,pass\n2,fail,pass",
        "Nr,relevant,Mensch\n1,relevant,yes\n2,irrelevant,no",
        "Nr,Correct answer\n1,Wrong is the word for it\n2,The other word is right",
        "unknown,评分" + "\n通过,通过\n不通过,通过" * 5,
        "id,llama-3" + "".join(f"\n{n},llama-{n % 2 + 1}" for n in range(10)),
    ],
    ids=lambda text: text[:20],
)
def test_unusual_names_stay_names(text):
    assert rows_of(read(text)) == cells(text)


def test_joined_files_gain_no_item_from_names_in_another_language():
    part = "Richter,Mensch\n" + "richtig,falsch\nfalsch,falsch\nrichtig,richtig\n" * 3
    table = read(part * 4)
    assert (list(table.columns), len(table.row_numbers)) == (["Richter", "Mensch"], 36)


def test_saying_no_header_spares_a_file_whose_header_is_evident():
    table = read("id,label\na,pass\nb,fail\n", header=False)
    assert list(table.columns) == ["id", "label"]
    assert "row 1, which is no item" in table.readings[0]


def test_a_title_above_items_is_listed():
    table = read("Run 3\nq1,pass,pass\nq2,fail,pass\n")
    assert (table.row_numbers.tolist(), left_out(table)) == ([2, 3], {TITLE_ROW: [1]})


@pytest.mark.parametrize("title", ["", "Results\n", "Run 3,March,\n"])
@pytest.mark.parametrize("rows", ["pass,fail,a\nfail,pass,b\n", "safe,odd,a\nrisky,plain,b\n"])
def test_a_header_whose_last_column_has_no_name_is_no_title(title, rows):
    table = read(f"{title}verdict,label,\n{rows}")
    assert rows_of(table) == [["verdict", "label", "column 3"], *cells(rows.strip())]


def test_a_title_as_wide_as_the_table_is_no_header():
    assert list(read("Made up,March\njudge,human\npass,fail\n").columns) == ["judge", "human"]


def test_markdowns_rule_is_no_second_row_of_names():
    table = read("|   | verdict |\n|---|---|\n| 0 | pass |\n| 1 | fail |\n")
    assert rows_of(table) == [["column 1", "verdict"], ["0", "pass"], ["1", "fail"]]


@pytest.mark.parametrize("name", ["verdict", "0"])
def test_a_series_has_a_header_of_one_name(name):
    assert rows_of(read(f",{name}\n0,1\n1,0\n")) == [["column 1", name], ["0", "1"], ["1", "0"]]


def test_many_files_with_no_header_get_one_sentence(tmp_path):
    for n in range(5):
        (tmp_path / f"{n}.txt").write_text(f"a{n} pass pass\nb{n} fail pass\nc{n} pass fail\n")
    said = jc.report(tmp_path, judge="column 2", human="column 3").to_text()
    assert said.count("no header") == said.count("Each of 5 files has no header") == 1


def test_a_sheet_may_have_no_header():
    book = workbook({"s": {"A1": "pass", "A2": "fail", "A3": "pass"}})
    assert rows_of(read(book)) == [["column 1"], ["pass"], ["fail"], ["pass"]]
    assert rows_of(read(book, header=True)) == [["pass"], ["fail"], ["pass"]]


SCORES = "q1,1,0,1,1\nq2,0,0,1,0\nq3,1,1,0,1\n"


@pytest.mark.parametrize(
    "header",
    [
        ",judge,,human,\nid,tone,facts,tone,facts\n",
        "id,judge,,human,\n,tone,facts,tone,facts\n",
        "id,judge,,human,\nid,tone,facts,tone,facts\n",
        "Results\nid,judge,judge,human,human\n,tone,facts,tone,facts\n",
        ",judge,judge,human,human\n,tone,facts,tone,facts\nid,,,,\n",
    ],
)
def test_two_rows_of_names_are_joined(header):
    table = read(header + SCORES)
    names = ["id", "judge tone", "judge facts", "human tone", "human facts"]
    assert rows_of(table) == [names, *cells(SCORES.strip())]
    assert "together" in table.readings[0]


@pytest.mark.parametrize("groups", [",Judge,,Human,", "Item,,,,Marks"])
def test_a_row_above_names_that_differ_changes_none(groups):
    table = read(f"{groups}\nid,verdict,score,label,grade\n" + SCORES)
    assert list(table.columns) == ["id", "verdict", "score", "label", "grade"]


ITEMS = "q1,4,pass,120\nq2,2,fail,340\nq3,5,pass,95\nq4,4,pass,101\nq5,2,pass,88\nq6,5,fail,70\n"
NAMES = "id,score,label,latency\n"


@pytest.mark.parametrize(
    "units",
    [
        ",(1-5),pass/fail,ms",
        ",,,[ms]",
        ",-,,-",
        ",stars,,kg",
        ",,,(kWh)",
        "unit,%,-,seconds",
        "unique,1 to 5,Pass or Fail,(wall clock)",
        ',"1 = bad, 5 = good",,',
        "string,int64,category,float",
        "<chr>,<dbl>,<fct>,<int>\n,1-5,,ms",
        "ID,Score,Was the reply fine?,Latency",
        'Response ID,How good?,Fine?,Time\n"{""ImportId"":""_recordId""}",{},{},{}',
    ],
)
def test_units_under_the_header_are_listed_and_no_items(units):
    table = read(f"{NAMES}{units}\n{ITEMS}")
    assert rows_of(table) == cells((NAMES + ITEMS).strip())
    assert left_out(table) == {UNITS_ROW: [2, 3][: 1 + units.count("\n")]}


def test_joined_files_repeat_their_units():
    assert left_out(read(f"{NAMES},1-5,,ms\n{ITEMS}" * 2)) == {UNITS_ROW: [2, 10]}


@pytest.mark.parametrize(
    "row", ["q0,1-5,pass/fail,", ",3-4,,", ",,[refused],", ",N/A,n/a,", ",4/5,,", ",(1-5),pass,"]
)
def test_an_odd_first_item_is_no_row_of_units(row):
    assert rows_of(read(f"{NAMES}{row}\n{ITEMS}"))[1] == row.split(",")


@pytest.mark.parametrize(
    "totals",
    [
        ",22,4,814",
        ",3.67,,135.7",
        ",3.7,66.7%,",
        ",,67%,",
        ",,4/6,",
        ",22,,814\n,3.667,0.67,",
        ",22,,0.123",
    ],
)
def test_totals_with_no_name_are_listed_and_no_items(totals):
    table = read(f"{NAMES}{ITEMS}{totals}\n")
    assert rows_of(table) == cells((NAMES + ITEMS).strip())
    assert left_out(table) == {SUMMARY_ROW: [8, 9][: 1 + totals.count("\n")]}


@pytest.mark.parametrize("totals", ["75%,50%", "9,6", "Pass rate,50%"])
def test_totals_need_no_column_of_ids(totals):
    rows = "1,1\n1,0\n0,0\n1,1\n" * (6 if "rate" in totals else 3)
    assert list(left_out(read(f"judge,human\n{rows}{totals}\n"))) == [SUMMARY_ROW]


@pytest.mark.parametrize("row", [",4,,136", ",4,pass,814", "q7,22,4,814", ",9,,", ",3.5,,", ",4,,"])
def test_an_odd_last_item_is_no_total(row):
    assert rows_of(read(f"{NAMES}{ITEMS}{row}\n"))[-1] == row.split(",")


def test_a_count_of_unlabelled_items_may_equal_the_labelled_ones():
    rows = "pass,pass,5\npass,fail,2\nfail,fail,3\n" * 8
    assert not read(f"verdict,label,count\n{rows}pass,,80\n").unreadable


def random_table(rng):
    words = [
        "apple",
        "river",
        "stone",
        "cloud",
        "maple",
        "tiger",
        "lemon",
        "chair",
        "ocean",
        "paper",
        "text",
        "model",
    ]

    def among(*values):
        return lambda row: rng.choice(values)

    keys = [str, "q{}".format, lambda row: f"{rng.getrandbits(40):010x}"]
    kinds = [
        among("pass", "fail"),
        among(*["PASS", "FAIL"] * 9, "error", "N/A", "pass/fail"),
        among("0", "1"),
        among(*"12345"),
        among("0", "0.5", "1"),
        among("A", "B", "tie"),
        among("safe", "unsafe"),
        among("correct", "partly correct", "wrong"),
        lambda row: f"{rng.random():.2f}",
        lambda row: f"{rng.randrange(101)}%",
        lambda row: str(int(rng.lognormvariate(5, 1))),
        lambda row: " ".join(rng.choices(words, k=rng.randrange(5, 12))),
    ]
    makers = rng.choices(keys, k=rng.randrange(2)) + rng.choices(kinds, k=rng.randint(1, 4))
    blanks = [rng.choice([0, 0, 0.05, 0.5]) for _ in makers]
    rows = [
        [make(row) * (rng.random() >= blank) for make, blank in zip(makers, blanks, strict=True)]
        for row in range(1, rng.choice([12, 25, 60]))
    ]
    names = ["id", "judge", "human", "gpt4_ok", "tone", "Rater 2", "is it right?", "v", "score"]
    return rng.sample(names, len(makers)), [row for row in rows if any(row)]


def test_random_sound_tables_lose_nothing_and_gain_nothing():
    seeds, unasked = range(150), 0
    for seed in seeds:
        names, rows = random_table(random.Random(seed))
        table = read(lines([names, *rows]))
        assert (rows_of(table), left_out(table)) == ([names, *rows], {}), seed
        try:
            table, unasked = read(lines(rows)), unasked + 1
        except InputError as question:
            table = read(lines(rows), header=question.answers[0]["header"] == "yes")
        assert (rows_of(table)[1:], left_out(table)) == (rows, {}), seed
    assert unasked > 0.75 * len(seeds)


def test_lone_columns_join_by_position_and_the_account_says_how(tmp_path):
    (tmp_path / "judge.txt").write_text("pass\npass\nfail\nfail\n" * 10)
    (tmp_path / "human.txt").write_text("0\n1\n0\n0\n" * 10)
    files = [tmp_path / "judge.txt", tmp_path / "human.txt"]
    roles = {"judge": "judge.txt:column 1", "human": "human.txt:column 1", "join": "position"}
    with pytest.raises(InputError) as caught:
        jc.report(files, **roles, sampling="random")
    report = jc.report(files, **roles, sampling="random", **caught.value.answers[0])
    assert report.agreement.kappa.value == pytest.approx(0.5)  # (0.75 - 0.5) / (1 - 0.5)
    assert "human.txt has no header" in " ".join(report.to_text().split())


def test_a_draw_that_took_units_and_totals_for_items_still_opens():
    rows = "".join(f"q{n},{n % 3 % 2}\n" for n in range(60))
    table = read(f"id,verdict\n,0/1\n{rows},20\n")
    record = DrawRecord.read(Path(__file__).with_name("saved_v1") / "draw-with-units.json")
    assert (len(table.row_numbers), len(run_of(table, record).rows)) == (60, 62)
