"""Taking turns at being timed, and writing the cells of a row."""

import os
import statistics
import subprocess
import sys
import tempfile
import timeit
from contextlib import ExitStack
from functools import cache
from pathlib import Path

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
    """A whole process. The first run writes the bytecode that an installation would have."""
    command, allowed = [sys.executable, *arguments], os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    return seconds_per_call(
        lambda: subprocess.run(command, check=True, capture_output=True, env=allowed)
    )


def duration(seconds):
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def megabytes(size):
    return f"{size / 1e6:.3g} MB"


def cells(ours, baseline="", theirs=None, show=duration):
    comparison = [show(theirs), f"{theirs / ours:.1f}×"] if baseline else ["", ""]
    return [show(ours), baseline, *comparison]
