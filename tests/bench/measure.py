"""Taking turns at being timed, and writing the cells of a row."""

import compileall
import statistics
import subprocess
import sys
import tempfile
import timeit
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from buildtools.page import PACKAGE
from driving import chromium

RESOURCES = ExitStack()
"""What rows share. Each thing is made when a row first needs it, and closed after the last."""


@cache
def browser():
    return RESOURCES.enter_context(chromium())


@cache
def folder():
    return Path(RESOURCES.enter_context(tempfile.TemporaryDirectory()))


def side_by_side(*measurements, rounds=5):
    """Each function's median result. They take turns, so a busy spell falls on all alike."""
    results = [[measure() for measure in measurements] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


def seconds_per_call(work, calls=1):
    """A measurement for `side_by_side`. One call is made now, to warm caches and compilers."""
    work()
    return lambda: timeit.timeit(work, number=calls) / calls


def python(*arguments):
    """A whole process. Our package gets the bytecode that pip gave the baseline's."""
    compileall.compile_dir(PACKAGE, quiet=1)
    command = [sys.executable, *arguments]
    return seconds_per_call(lambda: subprocess.run(command, check=True, capture_output=True))


def duration(seconds):
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def megabytes(size):
    return f"{size / 1e6:.3g} MB"


def cells(ours, baseline="", theirs=None, show=duration):
    comparison = [show(theirs), f"{theirs / ours:.1f}×"] if baseline else ["", ""]
    return [show(ours), baseline, *comparison]
