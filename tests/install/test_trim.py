"""Trimming the page's Python keeps what is imported, and fails the build sooner than the page."""

import ast

import pytest

from buildtools import trim
from buildtools.guest.compile import find_imports
from buildtools.workspace import BuildError


def select(ours, numpy=""):
    stdlib = {"csv.pyc": "", "gzip.pyc": "import struct", "struct.pyc": "", "pdb.pyc": ""}
    wheels = {"numpy/__init__.pyc": numpy, "msgspec/__init__.pyc": "import csv"}
    package = {"judge_calibrator/web.pyc": ours}
    imports = {}
    for path, source in (stdlib | wheels | package).items():
        found = list(find_imports(ast.parse(source), tuple(path.split("/")[:-1]), always=True))
        imports[path] = {
            "always": [name for name, always in found if always],
            "maybe": [name for name, always in found if not always],
        }
    return trim.select(stdlib, wheels, package, imports)


def test_lazy_imports_are_followed_and_the_readers_modules_wait():
    selection = select("def read():\n import gzip, msgspec", numpy="def debug():\n import pdb")
    assert set(selection.stdlib) == {"gzip.pyc", "struct.pyc"}
    assert set(selection.readers) == {"msgspec/__init__.pyc", "csv.pyc"}


@pytest.mark.parametrize(
    ("ours", "numpy", "missing"),
    [
        ("def f():\n import scipy", "", "scipy"),
        ("def f():\n return np.random.default_rng()", "", "numpy.random"),
        ("from urllib import request", "", "urllib.request"),
        ("", "from . import fft", "numpy.fft"),
    ],
)
def test_a_missing_module_fails_the_build(ours, numpy, missing):
    with pytest.raises(BuildError, match=f"imports {missing}"):
        select(ours, numpy)
