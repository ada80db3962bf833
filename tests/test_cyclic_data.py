"""Data that only a program can give. It stays out of Pyodide, whose stack ends before Python's."""

import pytest

from judge_calibrator.errors import InputError
from judge_calibrator.read import read_columns


def test_a_late_list_that_holds_itself_is_refused():
    cells = [[row] for row in range(3000)]
    cells[-1].append(cells[-1])
    with pytest.raises(InputError, match="levels of nesting"):
        read_columns({"turns": cells}).columns["turns"]
