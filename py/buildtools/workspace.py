"""Where things are, running other programs, and the cache of slow steps."""

import hashlib
import os
import shutil
import sqlite3
import subprocess
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / "py" / "buildtools"
CACHE = ROOT / ".cache"
PAGE = ROOT / "dist" / "index.html"
RESULTS_KEPT_PER_STEP = 4
LONGEST_WAIT_S = 3600


class BuildError(Exception):
    """A failure whose message says what to do; shown without a traceback."""


def run(program: str | Path, *arguments: str | Path) -> None:
    """Run a program from the repository's root, with its output going to the terminal."""
    if subprocess.run([locate(program), *arguments], cwd=ROOT, check=False).returncode:
        raise BuildError(f"This command failed: {' '.join(map(str, (program, *arguments)))}")


def locate(program: str | Path) -> str:
    """A program's file, by its name or its path without the .exe or .cmd that Windows adds."""
    folder, name = os.path.split(program)
    # Before Python 3.12, `which` tries those endings only on a bare name.
    if found := shutil.which(name, path=folder or None):
        return found
    raise BuildError(f"{program} was not found. See docs/building.md for what is needed.")


def read_tree(folder: Path) -> dict[str, bytes]:
    """Every file under a folder, by its relative path, in a stable order."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }


def fingerprint(inputs: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(i).digest() for i in inputs)).hexdigest()[:16]


@contextmanager
def exclusive(name: str) -> Iterator[None]:
    """Make other processes wait their turn. The system frees the lock if this one dies."""
    CACHE.mkdir(exist_ok=True)
    # SQLite's is the one file lock in the standard library that every system has.
    with closing(sqlite3.connect(CACHE / f"{name}.lock", timeout=LONGEST_WAIT_S)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield


def cached(step: str, inputs: Iterable[bytes], make: Callable[[Path], object]) -> Path:
    """The folder that `make` filled for these inputs, made now if it is not there yet."""
    folder = CACHE / step / fingerprint(inputs)
    with exclusive(step):
        if not folder.exists():
            draft = folder.with_name("draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            make(draft)
            draft.rename(folder)
        os.utime(folder)
        by_last_use = sorted(folder.parent.iterdir(), key=lambda path: path.stat().st_mtime)
        for stale in by_last_use[:-RESULTS_KEPT_PER_STEP]:
            shutil.rmtree(stale)
    return folder
