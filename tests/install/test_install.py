"""The package, installed as a user would install it, runs its main job outside the checkout."""

import os
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

from buildtools.install import VENV_BIN
from buildtools.workspace import ROOT, locate
from driving import SAMPLE_ANSWER, SAMPLE_COMMAND


def run(*command, cwd):
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    clean["PYTHONIOENCODING"] = "utf-8"
    done = subprocess.run(command, cwd=cwd, env=clean, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", ROOT, cwd=folder)
    [built] = folder.glob("*.whl")
    with zipfile.ZipFile(built) as archive:
        assert all(name.startswith("judge_calibrator") for name in archive.namelist())
    return built


def git_url(folder):
    """A repository of the files as they are now, so that uncommitted work is tested too."""
    clone = folder / "clone"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "node_modules", "dist"))
    shutil.copy(ROOT / ".gitignore", clone)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Test"]):
        run("git", *step, cwd=clone)
    return f"git+{clone.as_uri()}"


@pytest.mark.parametrize("source", [wheel, pytest.param(git_url, marks=pytest.mark.slow)])
def test_the_installed_command_gives_the_sample_answer(source, tmp_path):
    venv.create(tmp_path / "env")
    programs = tmp_path / "env" / VENV_BIN.name
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "env"]
    run(*pip, "install", "--no-compile", source(tmp_path), cwd=tmp_path)
    assert SAMPLE_ANSWER in run(
        locate(programs / "judge-calibrator"), *SAMPLE_COMMAND.split(), cwd=programs
    )
