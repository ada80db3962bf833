import csv
import gzip
import io
import random

import pytest

from judge_calibrator.errors import InputError
from judge_calibrator.read import delimited, grid
from reading import left_out, read, rows_of

CLEAN = "id,judge,human\nq1,pass,fail\nq2,fail,\nq3,pass,pass\n"
ROWS = [
    ["id", "judge", "human"],
    ["q1", "pass", "fail"],
    ["q2", "fail", ""],
    ["q3", "pass", "pass"],
]


def each_line(form):
    return "".join(form.format(line) + "\n" for line in CLEAN.splitlines())


SAVINGS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "pipes": CLEAN.replace(",", "|"),
    "declared separator": "sep=:\r\n" + CLEAN.replace(",", ":"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CRCRLF": CLEAN.replace("\n", "\r\r\n"),
    "no last line break": CLEAN.rstrip(),
    "padded": CLEAN.replace(",", " ,  "),
    "all quoted": each_line('"{}"').replace(",", '","'),
    "quoted after a space": each_line('"{}"').replace(",", '", "'),
    "title": "Results\n\n" + CLEAN,
    "title with a comma": "Run 3, March\n" + CLEAN,
    "title with a comma over tabs": "Run 3, March\n" + CLEAN.replace(",", "\t"),
    "padded notes": "Results,,\nModel:,m1,\nTemperature:,0,\n,,\n" + CLEAN,
    "comment": "# one, two, three\n" + CLEAN,
    "blank rows": "\n" + each_line("{}\n,,\n  "),
    "empty columns around": each_line(",{},,"),
    "rows end in a separator": each_line("{},").replace("human,", "human"),
    "Markdown": each_line("| {} |").replace(",", " | ").replace("|\n", "|\n|---|---|:--|\n", 1),
    "fenced": "```csv\n" + CLEAN + "```\n",
    "files joined": CLEAN.replace("q3", "\ufeffid,judge,human\nq3"),
    "gzip": gzip.compress(CLEAN.encode()),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-32")},
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_every_way_of_saving_gives_the_same_table(saving):
    table = read(SAVINGS[saving])
    assert rows_of(table) == ROWS
    assert not table.unreadable


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "text", ["größe", "“ok” – naïve", "é", "5 €", "x€–ß“üñé" * 9, "¿Qué pasó?"]
)
def test_accents_survive_even_far_into_a_file(encoding, text):
    content = "id,text\n" + "".join(f"{i},plain\n" for i in range(3000)) + f"x,{text}\n"
    assert rows_of(read(content.encode(encoding)))[-1] == ["x", text]


def test_utf8_is_never_taken_for_another_encoding():
    rng = random.Random(0)
    for _ in range(50):
        text = "x" + "".join(chr(rng.randrange(0xA1, 0x1600)) for _ in range(rng.randrange(1, 30)))
        assert rows_of(read(f"id,text\n1,{text}\n"))[1] == ["1", text]


@pytest.mark.parametrize("block", [16, 1 << 18])
@pytest.mark.parametrize("separator", ",;\t|")
def test_what_the_csv_module_writes_comes_back(monkeypatch, block, separator):
    monkeypatch.setattr(grid, "_BLOCK", block)
    rng = random.Random(1)
    pieces = ["a", "é", "word ", '"', ",", ";", "\t", "|", "\n", "\r", " ", "x" * 45]
    for _ in range(25):
        rows = [
            [f"q{i}", *("".join(rng.choices(pieces, k=rng.randrange(4))) for _ in range(2))]
            for i in range(12)
        ]
        text = io.StringIO()
        quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        csv.writer(text, delimiter=separator, quoting=quoting).writerows([ROWS[0], *rows])
        expected = [[cell.replace("\r\n", "\n").strip() for cell in row] for row in rows]
        assert rows_of(read(text.getvalue()))[1:] == expected


def test_stray_quotes_are_read_as_the_csv_module_reads_them():
    table = read('id,text,judge\n1,a 5" disk,pass\n2,"Hi" he said,fail\n3,"a,\nb",pass\n')
    assert rows_of(table)[1:] == [
        ["1", 'a 5" disk', "pass"],
        ["2", "Hi he said", "fail"],
        ["3", "a,\nb", "pass"],
    ]


@pytest.mark.parametrize("rest", ["3,ok,pass\n", '3,"ok",pass\n4,ok,fail\n'])
def test_an_unclosed_quote_is_an_error_not_lost_rows(rest):
    with pytest.raises(InputError, match=r"upload.*row 3 opens a quote"):
        read('id,text,judge\n1,ok,pass\n2,"cut short,fail\n' + rest)


def test_a_very_long_cell_is_kept_whole():
    text = "many, many words\n" * 100_000 + "end"
    assert rows_of(read(f'id,text\n1,"{text}"\n2,short\n'))[1:] == [["1", text], ["2", "short"]]


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    table = read('Title\n\nid,text\n1,"two\nlines"\n\n2,b\n')
    assert table.row_numbers.tolist() == [4, 6]


def test_rows_that_may_have_shifted_are_left_out_and_counted():
    table = read("id,text,judge,human\n1,a,pass,\n2,b,c,pass,\n3,pass,fail\n4,d,fail,fail\n")
    assert table.row_numbers.tolist() == [2, 5]
    assert left_out(table) == {delimited.TOO_MANY_CELLS: [3], delimited.TOO_FEW_CELLS: [4]}


def test_blank_cells_may_be_left_off_the_ends_of_rows_throughout():
    table = read("id,judge,human\n1,pass\n2,fail,fail\n3,pass\n")
    assert rows_of(table)[1:] == [["1", "pass", ""], ["2", "fail", "fail"], ["3", "pass", ""]]


def test_a_lone_short_row_is_not_trusted():
    table = read("id,judge,human\n1,pass,pass\n2,fail\n3,pass,fail\n")
    assert left_out(table) == {delimited.TOO_FEW_CELLS: [3]}


def test_a_total_row_is_no_item_but_a_slice_named_average_is():
    assert left_out(read("id,score\na,1\nb,0\nTotal,1\n")) == {delimited.SUMMARY_ROW: [4]}
    assert not read("level,score\naverage,1\nhard,0\naverage,1\n").unreadable


def test_repeated_and_blank_names_are_told_apart():
    table = read(",label,label,label (1)\n0,a,b,c\n1,d,e,f\n")
    assert list(table.columns) == ["column 1", "label (2)", "label (3)", "label (1)"]


def test_values_that_are_also_column_names_stay_rows():
    table = read("id,a,b,winner\n1,x,y,a\n2,y,x,b\n")
    assert len(table.row_numbers) == 2


def test_one_column_may_hold_commas():
    table = read("verdict\npass\nfail\npass, mostly\n")
    assert rows_of(table) == [["verdict"], ["pass"], ["fail"], ["pass, mostly"]]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("id;score\na;2\n", True),
        ("id\tscore\na\t2,5\n", True),
        ('id,score\na,"0,125"\n', True),
        ('id,length\na,"1,250"\n', False),
    ],
)
def test_decimal_commas_are_noticed(content, expected):
    assert read(content).decimal_comma is expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (",,\n \n", "is empty"),
        ("id,judge\n", "no rows of data"),
        ("id,judge\n1,pass,x\n2,fail,y\n", "row 2 .* more cells"),
        (CLEAN + "id,human,judge\nq4,pass,fail\n", "row 5 repeats the column names"),
        (bytes(range(1, 256)) * 4, "not lines of text"),
        (gzip.compress(CLEAN.encode())[:-9], "cut short"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_errors_name_the_file_and_the_cause(content, message):
    with pytest.raises(InputError, match=f"Cannot read upload: .*{message}"):
        read(content)
