"""Fetch the pinned tools and wheels, each only when its pins have changed."""

import sys
from pathlib import Path

from buildtools.workspace import ROOT, cached, exclusive, fingerprint, run

REQUIREMENTS = ROOT / "requirements"
VENV = ROOT / ".venv"
VENV_BIN = VENV / ("Scripts" if sys.platform == "win32" else "bin")
VENV_PYTHON = VENV_BIN / "python"
# The Python and ABI of the Pyodide that package.json pins.
WASM_TARGET = ("--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32")


def node_modules() -> None:
    pins = (ROOT / "package-lock.json").read_bytes()
    _once(ROOT / "node_modules" / ".installed", pins, "npm", "ci", "--ignore-scripts", "--no-fund")


def dev_environment() -> None:
    pins = REQUIREMENTS / "dev.txt"
    exactly = ("--no-compile", "--no-deps", "-r", pins)  # pip would add those in dev-unused.txt
    _once(VENV / ".installed", pins.read_bytes(), *_pip("install"), *exactly)


def wheels(group: str) -> Path:
    """A folder holding the wheels pinned in requirements/<group>.txt, their hashes checked."""
    pins = REQUIREMENTS / f"{group}.txt"

    def download(folder: Path) -> None:
        print(f"Downloading the wheels in {pins.relative_to(ROOT)}", flush=True)
        exactly = ("--require-hashes", "--no-deps", "--only-binary=:all:")
        run(*_pip("download"), *exactly, *WASM_TARGET, "-r", pins, "-d", folder)

    return cached(f"wheels-{group}", [pins.read_bytes()], download)


def _pip(verb: str) -> tuple[str | Path, ...]:
    _once(VENV / ".created", sys.version.encode(), sys.executable, "-m", "venv", "--clear", VENV)
    return VENV_PYTHON, "-m", "pip", "--disable-pip-version-check", verb, "--quiet"


def _once(stamp: Path, pins: bytes, *command: str | Path) -> None:
    wanted = fingerprint([pins])
    with exclusive(stamp.parent.name + stamp.name):
        if not stamp.exists() or stamp.read_text() != wanted:
            print(f"Setting up {stamp.parent.name}", flush=True)
            run(*command)
            stamp.write_text(wanted)
