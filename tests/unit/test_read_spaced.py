"""Cells set apart by spaces, and words that only look so."""

import random

import pytest

from judge_calibrator.errors import InputError
from judge_calibrator.read import aligned, delimited
from reading import left_out, read, rows_of

NAMES = ["id", "judge", "human"]
ROWS = [["q1", "pass", "fail"], ["q2", "fail", "fail"], ["q10", "pass", "pass"]]
SINGLE = "id judge human\nq1 pass fail\nq2 fail fail\nq10 pass pass\n"
LEFT = "id   judge  human\nq1   pass   fail\nq2   fail   fail\nq10  pass   pass\n"
SAVINGS = {
    "one space": SINGLE,
    "CRLF": SINGLE.replace("\n", "\r\n"),
    "UTF-16": SINGLE.encode("utf-16"),
    "runs": " id  judge human \nq1 pass    fail\n\n  q2 fail fail\nq10   pass pass",
    "left-aligned": LEFT,
    "right-aligned": " id judge human\n q1  pass  fail\n q2  fail  fail\nq10  pass  pass",
    "ruled": LEFT.replace("\n", "\n---  -----  -----\n", 1),
    "named index": "     judge  human\nid\n" + LEFT.partition("\n")[2],
    "quoted": '"' + SINGLE.strip().replace(" ", '" "').replace("\n", '"\n"') + '"\n',
    "titled": "Made-up results of the third run\n\n" + SINGLE,
    "commented": "# made up\n" + SINGLE,
    "no-break spaces": LEFT.replace("  ", "\u00a0 "),
    "declared": "sep= \n" + SINGLE,
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_every_way_of_spacing_gives_the_same_table(saving):
    table = read(SAVINGS[saving])
    assert (rows_of(table), left_out(table)) == ([NAMES, *ROWS], {})


@pytest.mark.parametrize("gap", [" ", "   "])
def test_relevance_judgements_have_no_header(gap):
    rows = [[f"40{n // 4}", "0", f"DOC-{7**n}", str(n % 3)] for n in range(12)]
    table = read("".join(gap.join(row) + "\n" for row in rows))
    assert rows_of(table) == [["column 1", "column 2", "column 3", "column 4"], *rows]


def test_r_numbers_its_rows_and_escapes_its_quotes():
    table = read('"judge" "human" "note"\n"1" "pass" NA "a  \\"b c\\""\n"2" "fail" "fail" "d"\n')
    assert rows_of(table) == [
        ["column 1", "judge", "human", "note"],
        ["1", "pass", "NA", 'a  "b c"'],
        ["2", "fail", "fail", "d"],
    ]


@pytest.mark.parametrize("gap", " \t")
def test_row_numbers_shift_no_name(gap):
    table = read("judge human\n1 pass fail\n2 fail fail\n".replace(" ", gap))
    assert rows_of(table)[:2] == [["column 1", "judge", "human"], ["1", "pass", "fail"]]


def test_with_single_spaces_a_blank_cell_keeps_its_place():
    table = read("id judge human\nq1 pass \nq2  fail\nq3 pass pass\n")
    assert rows_of(table)[1:] == [["q1", "pass", ""], ["q2", "", "fail"], ["q3", "pass", "pass"]]


def test_decimal_commas_do_not_separate():
    table = read("id judge human\nq1 2,5 3,5\nq2 1,5 2,5\n")
    assert (rows_of(table)[1], table.decimal_comma) == (["q1", "2,5", "3,5"], True)


@pytest.mark.parametrize("block", [16, 1 << 18])
@pytest.mark.parametrize(("align", "gap"), [(str.ljust, "  "), (str.rjust, " ")])
def test_aligned_cells_may_be_blank_or_hold_spaces(monkeypatch, block, align, gap):
    monkeypatch.setattr(aligned, "_BLOCK", block)
    rng = random.Random(0)
    labels, notes = ["correct", "partly correct", "wrong", ""], ['"Hi', "naïve, é", "a b c d", ""]
    for _ in range(20):
        rows = [["id", "judge verdict", "human", "note"]]
        rows += [[f"q{n}", *rng.choices(labels, k=2), rng.choice(notes)] for n in range(30)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        text = "\n".join(gap.join(map(align, row, widths)) for row in rows)
        assert rows_of(read(text)) == rows


@pytest.mark.parametrize("header", ["", "id  rater 1       x\n"])
def test_a_word_that_few_cells_have_is_no_column(header):
    table = read(f"{header}q1  wrong         1\nq2  partly right  0\nq3  wrong         1\n")
    assert rows_of(table)[2] == ["q2", "partly right", "0"]


def test_padding_under_a_title_leaves_the_commas_in_charge():
    assert rows_of(read("Run  3\nid,  judge,  human\nq1,  pass,   fail\n"))[0] == NAMES


def test_wide_characters_line_up_as_in_a_terminal():
    table = read(
        "text      judge  human\n你好你好  pass\nhi there         fail\nok        fail   fail\n"
    )
    assert rows_of(table)[1:3] == [["你好你好", "pass", ""], ["hi there", "", "fail"]]


@pytest.mark.parametrize("header", [[], ["verdict"], ["judge verdict"]])
@pytest.mark.parametrize(
    "form",
    [
        lambda n: ["partly correct", "fully correct", "not correct"][n % 3],
        lambda n: ["partly correct", "partly wrong"][n % 2],
        lambda n: ["partly correct", "correct", "very much wrong"][n % 3],
        lambda n: f"{['PASS', 'FAIL'][n % 2]} because item {n} says {n % 3}",
        lambda n: f"{['PASS', 'FAIL'][n % 2]} because it is short, and {'very, ' * (n % 3)}clear",
        lambda n: f"{['PASS', 'FAIL'][n % 2]} - reason {n}",
        lambda n: f"{['pass', 'fail'][n % 2]}, it is reason {n}",
        lambda n: f"Rating: {n % 5}",
        lambda n: f"{n % 5} out of 5",
        lambda n: f"{n % 5} / 5",
        lambda n: f"{n % 5 + 1} stars",
        lambda n: f"Model {'AB'[n % 2]}",
        lambda n: ["A > B", "B > A"][n % 2],
    ],
)
def test_a_lone_column_of_several_words_is_not_split(header, form):
    values = [form(n) for n in range(24)]
    table = read("\n".join([*header, *values]))
    assert rows_of(table) == [header or ["column 1"], *([value] for value in values)]


def test_random_lone_columns_keep_their_name_and_every_row():
    words = ["the", "cat", "wrong", "poem", "rain", "cite", "answer", "sum", "total", "capital"]
    forms = [
        lambda rng: f"{rng.randint(1, 5)} {rng.choice(['Good', 'Fair', 'Poor'])}",
        lambda rng: f"{rng.randint(1, 5)} / 5",
        lambda rng: " ".join(rng.choices(words, k=rng.randint(3, 14))),
    ]
    for seed in range(150):
        rng = random.Random(seed)
        form = forms[seed % 3]
        name = rng.choice(["human label", "LLM judge score"])
        values = [form(rng) for _ in range(rng.choice([12, 150]))]
        for header in [name] + ["my rating"] * (form is forms[0]):
            table = read("\n".join([header, *values]))
            assert rows_of(table) == [[header], *([value] for value in values)], seed


def test_a_short_row_is_left_out_and_many_are_refused():
    rows = "".join(f"q{n} pass fail\n" for n in range(300))
    table = read(f"id judge human\n{rows}q300 pass\n")
    assert left_out(table) == {delimited.TOO_FEW_CELLS: [302]}
    for text in (rows + "x1 pass\n" * 100, "q1 pass\nq2 fail fail\nq3 pass pass\nq4 fail\n"):
        with pytest.raises(InputError, match="could belong to several columns"):
            read(f"id judge human\n{text}")


def test_a_printout_that_skips_rows_is_refused():
    top, end = "   judge human\n0   pass  fail\n", "99  fail  fail\n\n[100 rows x 2 columns]\n"
    assert len(read(top + end).row_numbers) == 2
    with pytest.raises(InputError, match="only its first and last rows"):
        read(f"{top}..   ...   ...\n{end}")
