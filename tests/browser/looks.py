import pytest

# Checking accessibility is slow, so the second look is left to CI.
in_both_looks = pytest.mark.parametrize(
    ("scheme", "width"), [("light", 1366), pytest.param("dark", 360, marks=pytest.mark.slow)]
)
