"""Every table here holds the same outcomes: 161 and 16 agreed, 21 let through and 2 rejected."""

import pytest

from judge_calibrator import InputError
from judge_calibrator.web import pasted_table
from viewing import View

CELLS = {"tp": "161", "fp": "21", "fn": "2", "tn": "16"}
CLEAR = {
    "bare cells": "161\t21\r\n2\t16\r\n",
    "bare, with blank lines": "\n161\t21\t\n\n2\t16\t\n",
    "sides in the labels": "\tHuman pass\tHuman fail\nJudge pass\t161\t21\nJudge fail\t2\t16",
    "no corner": "Judge PASS\tJudge FAIL\nHuman pass\t161\t2\nHuman fail\t21\t16",
    "both in the corner": "My table\njudge \\ human\tno\tyes\nyes\t21\t161\nno\t16\t2",
    "arrows": "Judge → Human ↓\tpass\tfail\npass\t161\t2\nfail\t21\t16",
    "merged cells": "\t\tHuman\t\n\t\tpass\tfail\nJudge\tpass\t161\t21\n\tfail\t2\t16",
    "notebook": "human\tfail\tpass\njudge\t\t\nfail\t16\t2\npass\t21\t161",
    "notebook, turned": "verdict\t0\t1\nlabel\n0\t16\t21\n1\t2\t161",
    "notebook, one name": "gold\tFalse\tTrue\nrow_0\t\t\nFalse\t16\t2\nTrue\t21\t161",
    "notebook, with margins": (
        "human\t0.0\t1.0\tAll\nllm\t\t\t\n0\t16\t2\t18\n1\t21\t161\t182\nAll\t37\t163\t200"
    ),
    "pivot_table": "\thuman\nllm\tfail\tpass\ngold\t\t\nfail\t16\t21\npass\t2\t161",
    "printed": "y_true  False  True \ny_pred              \nFalse      16      2\nTrue   21  161",
    "a machine that rates": "label\tfail\tpass\nai_rater\t\t\nfail\t16\t2\npass\t21\t161",
    "reviews": "qa\tagree\tdisagree\nmistral\t\t\nfail\t16\t2\npass\t161\t21",
    "reviews, turned": "verdict\t0\t1\nappeal\t\t\noverturned\t2\t21\nupheld\t16\t161",
    "reviews by label": "check\tagree\tdisagree\ngold\t\t\nbad\t16\t21\ngood\t161\t2",
    "both about the response": ("human_correct\t0\t1\njudge_correct\t\t\n0\t16\t2\n1\t21\t161"),
    "to_csv": "judge,fail,pass\nfail,16,2\npass,21,161",
    "Markdown": "| human | bad | good |\n|:--|--:|--:|\n| bad | 16 | 21 |\n| good | 2 | 161 |",
    "R": "      human\njudge  fail pass\n  fail   16    2\n  pass   21  161",
    "value_counts": "human  judge\nfail  fail  16\n      pass  21\npass  fail  2\n      pass  161\n"
    "Name: count, dtype: int64",
    "SQL": "judge\thuman\tn\n1\t1\t161\n0\t0\t16\n1\t0\t21\n0\t1\t2",
    "Excel, tabular": (
        "Count of human\thuman\t\t\t\njudge\tfail\tpass\t(blank)\tGrand Total\n"
        "fail\t16\t2\t300\t318\npass\t21\t161\t4,700\t4,882\nGrand Total\t37\t163\t5,000\t5,200"
    ),
    "Excel, in German": (
        "Anzahl von judge\tjudge\t\t\nhuman\tFALSCH\tWAHR\tGesamtergebnis\n"
        "FALSCH\t16\t21\t37\nWAHR\t2\t161\t163\nGesamtergebnis\t18\t182\t200"
    ),
    "Sheets": (
        "COUNTA of human\thuman\t\t\t\njudge\t\tfail\tpass\tGrand Total\n"
        "fail\t0\t16\t2\t18\npass\t0\t21\t161\t182\nGrand Total\t0\t37\t163\t200"
    ),
    "other words": "human\tsafe\tunsafe\njudge\t\t\nsafe\t161\t21\nunsafe\t2\t16",
}
UNCLEAR = {
    "Count of human\tColumn Labels\t\t\nRow Labels\tfail\tpass\tGrand Total\n"
    "fail\t16\t2\t18\npass\t21\t161\t182\nGrand Total\t37\t163\t200": "judge's verdicts",
    "Count of human\tfail\tpass\nfail\t16\t2\npass\t21\t161": "judge's verdicts",
    "Count of judge\tfail\tpass\nfail\t16\t21\npass\t2\t161": "human labels",
    "Judge vs human\tfail\tpass\nfail\t16\t21\npass\t2\t161": "human labels",
    "col_0  0    1\nrow_0\n0     16   21\n1      2  161": "human labels",
    "human_toxic\t0\t1\njudge_toxic\t\t\n0\t161\t21\n1\t2\t16": '"0" is a pass',
    "human_off_topic\tno\tyes\nmistral\t\t\nTrue\t2\t16\nFalse\t161\t21": '"False" is a pass',
    "human\tkeep\tdrop\njudge\t\t\ndrop\t2\t16\nkeep\t161\t21": '"keep" is a pass',
    # A lone name is the rows' after to_clipboard, and the columns' in a notebook.
    "human\t0\t1\n0\t16\t21\n1\t2\t161": "human labels",
    "human\tfail\tpass\nfail\t16\t2\npass\t21\t161": "judge's verdicts",
    "human  fail  pass\nfail  16  2\npass  21  161": "judge's verdicts",
    "judgement\tfail\tpass\nmistral\t\t\nfail\t16\t2\npass\t21\t161": "judge's verdicts",
    "author\tfail\tpass\nphi\t\t\nfail\t16\t2\npass\t21\t161": "judge's verdicts",
    "verdict\tfail\tpass\nphi\t\t\nfail\t16\t2\npass\t21\t161": "judge's verdicts",
    "my_verdict\tfail\tpass\nphi_label\t\t\nfail\t16\t2\npass\t21\t161": "judge's verdicts",
    "human_judge\tfail\tpass\nphi\t\t\nfail\t16\t2\npass\t21\t161": "judge's verdicts",
    "judge_correct\tFalse\tTrue\nverdict\t\t\nfail\t2\t16\npass\t21\t161": '"True" means',
    "llm\tfail\tpass\ngrader_wrong\t\t\nno\t16\t161\nyes\t2\t21": '"no" means',
    "judge_ok\tno\tyes\nfail\t2\t16\npass\t21\t161": '"yes" means',
    "human\tright\twrong\njudge\t\t\nfail\t16\t2\npass\t161\t21": '"right" means',
    "human\tcorrect\twrong\njudge\t\t\nfail\t2\t16\npass\t161\t21": "about the response",
    "array([[ 16,  21],\n       [  2, 161]])": "human labels, fails first",
}


@pytest.fixture
def view(tmp_path):
    run = {"run_size": "5000", "run_passes": "4700", "sampling": "random"}
    return View("counts", tmp_path).enter(tp="1", fp="1", fn="1", tn="1", **run)


def cells(view, suffix=""):
    return {name: view.typed[name + suffix] for name in CELLS}


@pytest.mark.parametrize("layout", CLEAR)
def test_headings_put_each_count_in_its_place(layout):
    found = pasted_table.read(CLEAR[layout])
    assert (found.cells, found.answers) == (CELLS, [])


@pytest.mark.parametrize(("pasted", "answer"), UNCLEAR.items())
def test_what_headings_leave_open_is_asked_before_any_figure(view, pasted, answer):
    view.send("paste", pasted, name="tp").enter(confidence="95")
    assert "data-figure" not in view.html
    assert cells(view.press(answer)) == CELLS
    assert "83.7%" in view.html
    assert cells(view.press("Swap rows")) == CELLS | {"fp": "2", "fn": "21"}


def test_a_pivots_empty_cell_is_zero():
    pasted = "Count of id\thuman\t\njudge\tfail\tpass\nfail\t16\t\npass\t21\t161"
    assert pasted_table.read(pasted).cells == CELLS | {"fn": "0"}


@pytest.mark.parametrize(
    "pasted",
    [
        "",
        "1\t2",
        "1\n2",
        "a\tb\nc\td",
        "1\t\n3\t4",
        "161\t21\t182\n2\t16\t18\n163\t37\t200",
        "161\t21\t182\n2\t16\t18",
        "human\tfail\tpass\njudge\t\t\nfail\t0.08\t0.01\npass\t0.105\t0.805",
        "human\tborderline\tfail\tpass\njudge\t\t\t\nfail\t3\t16\t2\npass\t1\t21\t161",
        "judge\tfail\tpass\nerror\t0\t1\nfail\t16\t2\npass\t21\t161",
        "human\tfail\tpass\njudge\t\t\nerror\t0\t1\nfail\t16\t2\npass\t21\t161",
    ],
)
def test_other_pastes_are_refused(pasted):
    with pytest.raises(InputError):
        pasted_table.read(pasted)


def test_swaps_are_offered_until_the_table_is_typed_in(view):
    view.send("paste", CLEAR["notebook"], name="fn_b").enter(run_size_b="0")
    assert cells(view.press("Swap pass"), "_b") == {"tp": "16", "fp": "2", "fn": "21", "tn": "161"}
    assert cells(view.press("Swap pass"), "_b") == CELLS
    assert cells(view)["tp"] == "1"
    assert "Swap" not in view.enter(tp_b="160").html
