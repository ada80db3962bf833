"""Every question that the page asks of these files can be answered, and the answer undone."""

import pytest

from viewing import View

pytestmark = pytest.mark.public_data


def opened(path):
    view = View("files", path.parent)
    view.files[str(path)] = path.name
    return view.send().enter(sampling="random")


@pytest.mark.slow
def test_each_answer_changes_the_screen_until_it_is_taken_back(public_data):
    given = 0
    for path in sorted((public_data.parent / "cases" / "meaning").glob("*.csv")):
        view = opened(path)
        before = view.html
        for label, value in view.answers():
            assert (label, value) not in view.send("answer", value, name=label).answers(), path
            assert view.press("Take back").html == before, path
            given += 1
    assert given > 20


def test_a_judge_column_of_reasoned_verdicts_is_proposed(public_data):
    view = opened(public_data / "raw" / "NQ301_gpt-4.tsv")
    assert (view.shows("judge"), view.shows("human")) == (["gpt-4"], [])
    assert not view.invalid
