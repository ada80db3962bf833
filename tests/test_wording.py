"""Computation builds no sentences: in questions/, a module either computes or words a finding."""

import ast
import re
from pathlib import Path

import pytest

import judge_calibrator.questions

QUESTIONS = Path(judge_calibrator.questions.__file__).parent
# By the end of a module's path. The registry names both kinds, and refusals serve computation.
FORBIDDEN = {
    "wording.py": r"numpy\b",
    "refusals.py": r"numpy\b|.*\.document\.blocks\b|.*[._]wording\b",
    "sections.py": r"numpy\b",
    ".py": r".*\.document\b|.*[._]wording\b",
}


def forbidden_imports(path, source):
    pattern = next(pattern for end, pattern in FORBIDDEN.items() if path.endswith(end))
    names = [
        f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    ]
    return [name for name in names if re.match(pattern, name)]


def test_no_module_both_computes_and_words():
    paths = [path.relative_to(QUESTIONS).as_posix() for path in QUESTIONS.rglob("*.py")]
    mixed = {p for p in paths if forbidden_imports(p, (QUESTIONS / p).read_text(encoding="utf-8"))}
    assert "plan/wording.py" in paths
    assert not mixed


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("bias/effects_wording.py", "import numpy as np"),
        ("plan/wording.py", "def chart():\n    from numpy import sort"),
        ("plan/refusals.py", "from judge_calibrator.document import blocks"),
        ("bias/length.py", "from judge_calibrator.document.blocks import Sentence"),
        ("bias/length.py", "from judge_calibrator.document.numbers import percent"),
        ("bias/length.py", "from judge_calibrator.questions.bias import effects_wording"),
    ],
)
def test_a_mixed_module_is_found(path, source):
    assert forbidden_imports(path, source)


@pytest.mark.parametrize("folder", ["release", "labelling"])
def test_the_gate_and_the_draw_keep_their_words_apart_too(folder):
    paths = list((QUESTIONS.parent / folder).glob("*.py"))
    assert "wording.py" in [path.name for path in paths]
    for path in paths:
        kind = path.name.replace("reasons.py", "refusals.py")
        source = path.read_text(encoding="utf-8")
        assert forbidden_imports(kind, source) == [], path.name
