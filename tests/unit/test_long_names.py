"""Names so long that quadratic time would never end are shown in every format."""

import pytest

import judge_calibrator as jc
from judge_calibrator.render.text import one_line
from reading import read


@pytest.mark.parametrize("filler", [" ", "\u2003", "-", "a"], ids=ascii)
def test_a_long_slice_name(filler):
    names = [f"first{filler * 100_000}last", "short"]
    columns = {"v": ["pass", "fail"] * 4, "h": ["pass"] * 6 + ["fail"] * 2, "s": names * 4}
    report = jc.report(columns, judge="v", human="h", slice="s", sampling="random")
    for shown in (report.to_text(), report.to_markdown(), report.to_html()):
        assert "first" in shown
    assert max(map(len, report.to_text().splitlines())) < 200


def test_only_white_space_around_a_break_is_closed_up():
    gap = " " * 300_000
    assert one_line(f"a{gap}b{gap}\n\t c") == f"a{gap}b c"


def test_a_first_row_of_dashes_and_more():
    assert len(read(f"id,text\n{'-' * 300_000},x\n").row_numbers) == 1
