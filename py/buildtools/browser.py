"""Find the browsers that the tests drive, or install them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from buildtools.install import VENV_PYTHON
from buildtools.workspace import BuildError, run

ON_THE_PATH = (
    *("chromium", "google-chrome", "google-chrome-stable", "chromium-browser", "chrome"),
    "microsoft-edge",
)
MACOS_APPS = ("Google Chrome", "Chromium", "Microsoft Edge")
WINDOWS_APPS = ("Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe")
WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
# The programs that each further engine needs, and the Debian packages that hold them.
ENGINES = {
    "Firefox": {"firefox-esr": "firefox-esr"},
    "WebKit": {"WebKitWebDriver": "webkit2gtk-driver", "Xvfb": "xvfb"},
}


def find() -> str | None:
    """The browser named by $CHROME, or one on this system. None leaves it to Playwright."""
    folders = [os.environ[name] for name in WINDOWS_FOLDERS if name in os.environ]
    candidates = (
        *ON_THE_PATH,
        *(f"/Applications/{app}.app/Contents/MacOS/{app}" for app in MACOS_APPS),
        *(str(Path(folder, app)) for app in WINDOWS_APPS for folder in folders),
    )
    return os.environ.get("CHROME") or next(filter(None, map(shutil.which, candidates)), None)


def ensure() -> None:
    if not find():
        # Debian's package comes first: it brings the system libraries along.
        _install_as_root("chromium")
    if find():
        return
    try:
        run(VENV_PYTHON, "-m", "playwright", "install", "chromium")
    except BuildError:
        raise BuildError(
            "No browser could be found or installed. Install Chrome or Chromium, "
            "or set CHROME to its path."
        ) from None


def ensure_engines() -> list[str]:
    """The further engines that this system has, or could be given."""
    for needs in ENGINES.values():
        if not all(map(shutil.which, needs)):
            _install_as_root(*needs.values())
    return [name for name, needs in ENGINES.items() if all(map(shutil.which, needs))]


def _install_as_root(*packages: str) -> None:
    if sys.platform == "linux" and os.geteuid() == 0 and shutil.which("apt-get"):
        print(f"Installing {', '.join(packages)}", flush=True)
        unattended = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        for words in (["update"], ["install", "-y", *packages]):
            subprocess.run(["apt-get", "-qq", *words], env=unattended, check=False)
