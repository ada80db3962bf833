import pytest

from judge_calibrator import InputError
from judge_calibrator.api import typed


@pytest.mark.parametrize(
    "text", ["5000", " 5,000 ", "5 000", "5\u202f000", "5'000", "5000.0", "5,000.00", "\uff15000"]
)
def test_spellings_of_a_count(text):
    assert typed.count(text, "n") == 5000


@pytest.mark.parametrize("text", ["1.000.000", "10,00,000", "1 000 000"])
def test_spellings_of_a_million(text):
    assert typed.count(text, "n") == 10**6


@pytest.mark.parametrize("text", ["5.000", "-3", "2.5", "5,0000", "12 34", "x", "1e3", "9" * 5000])
def test_what_is_not_plainly_a_count_is_refused(text):
    with pytest.raises(InputError):
        typed.count(text, "n")


@pytest.mark.parametrize(
    "text", ["4700", "4,700", "94%", "94 %", "94,0%", "94.001%", "4,700 items"]
)
def test_passes_as_a_count_or_a_percentage(text):
    assert typed.passes(text, 5000) == 4700


@pytest.mark.parametrize("text", ["0.94", "94.0", "101%", "%"])
def test_passes_that_could_be_either_are_refused(text):
    with pytest.raises(InputError):
        typed.passes(text, 5000)


def test_rates():
    assert {typed.confidence(text, "c") for text in ("95", "95%", "0.95", "0,95")} == {0.95}
    assert typed.rate("91%", "r") == typed.rate("0.91", "r") == typed.percentage("91", "r") == 0.91
    assert typed.percentage_points("0.5", "r") == 0.005
    with pytest.raises(InputError, match=r"91% or 0\.91%"):
        typed.percentage("0.91", "r")
