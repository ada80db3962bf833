"""The build finds its tools as Windows lays them out. Windows itself is only imitated here."""

import os
import re
import runpy
import shutil
import sys
import threading
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

from buildtools import browser, install, runtime, workspace
from buildtools.workspace import ROOT, BuildError, locate


def program(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o755)
    return path


@pytest.fixture
def windows(monkeypatch, tmp_path):
    """`shutil.which` follows its rules for Windows, and only `tmp_path` is on the PATH."""
    monkeypatch.setattr(shutil, "sys", SimpleNamespace(platform="win32"))
    no_current_folder = SimpleNamespace(NeedCurrentDirectoryForExePath=lambda _: False)
    monkeypatch.setattr(shutil, "_winapi", no_current_folder, raising=False)
    monkeypatch.setenv("PATHEXT", os.pathsep.join([".exe", ".cmd"]))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(browser, "MACOS_APPS", ())
    for name in ("CHROME", *browser.WINDOWS_FOLDERS):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.usefixtures("windows")
@pytest.mark.parametrize("file", ["npm.cmd", "node.exe", "Scripts/ruff.exe", ".bin/tsc.cmd"])
def test_a_program_is_found_by_its_ending_and_not_as_the_shell_script_beside_it(tmp_path, file):
    wanted = program(tmp_path / file)
    bare = program(wanted.with_suffix(""))
    assert Path(locate(bare if "/" in file else bare.name)) == wanted


@pytest.mark.usefixtures("windows")
def test_a_tool_on_the_path_does_not_stand_in_for_the_pinned_one(tmp_path):
    program(tmp_path / "ruff.exe")
    with pytest.raises(BuildError, match="ruff was not found"):
        locate(tmp_path / "Scripts" / "ruff")


@pytest.mark.usefixtures("windows")
def test_chrome_then_edge_then_playwrights_own(tmp_path, monkeypatch):
    monkeypatch.setenv("PROGRAMFILES(X86)", str(tmp_path / "all"))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "mine"))
    assert browser.find() is None
    edge = program(tmp_path / "all/Microsoft/Edge/Application/msedge.exe")
    assert browser.find() == str(edge)
    chrome = program(tmp_path / "mine/Google/Chrome/Application/chrome.exe")
    assert browser.find() == str(chrome)
    monkeypatch.setenv("CHROME", "chosen")
    assert browser.find() == "chosen"


@pytest.mark.parametrize(("platform", "folder"), [("win32", "Scripts"), ("darwin", "bin")])
def test_the_environments_programs(monkeypatch, platform, folder):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        names = runpy.run_path(install.__file__)
    assert names["VENV_PYTHON"] == ROOT / ".venv" / folder / "python"


def test_pyodide_is_given_no_drive_letters_or_backslashes(monkeypatch):
    root, given = PureWindowsPath(r"C:\My work\judge"), []
    monkeypatch.setattr(runtime, "ROOT", root)
    monkeypatch.setattr(runtime, "TOOLS", root / "tools")
    monkeypatch.setattr(runtime, "run", lambda *command: given.extend(command[2:]))
    runtime.run_guest("a.py", root / "b" / "c", options=("--stdlib", root / "d" / "e.zip"))
    assert given == ["--stdlib", "d/e.zip", "--", "tools/guest/a.py", "b/c"]


def test_a_step_waits_for_the_one_that_holds_its_lock(tmp_path, monkeypatch):
    monkeypatch.setattr(workspace, "CACHE", tmp_path)
    order = []

    def second():
        with workspace.exclusive("step"):
            order.append("second")

    with workspace.exclusive("step"):
        waiting = threading.Thread(target=second)
        waiting.start()
        waiting.join(0.1)
        order.append("first")
    waiting.join()
    assert order == ["first", "second"]


def test_the_pins_name_no_registry():
    """Whoever builds uses their own mirror. Funding links are the packages' own."""
    assert '"resolved"' not in (ROOT / "package-lock.json").read_text("utf-8")
    for pins in install.REQUIREMENTS.iterdir():
        assert not re.search(r"://|index-url", pins.read_text("utf-8")), pins
