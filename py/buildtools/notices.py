"""The licence notices of everything that the page bundles.

A wheel's own licences are read from it. The others are kept in licences/,
each under a title, a line "For: name version, ..." and a line "Text: where it is from".
"""

import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from buildtools.workspace import ROOT, TOOLS, BuildError

LICENCES = TOOLS / "licences"
SCRIPTS = ROOT / "js"
NODE_MODULES = ROOT / "node_modules"
# Rust leaves the paths of its sources in a binary, those of the standard library's crates too.
RUST_SOURCE = re.compile(rb"/(?:rust/deps/([\w-]+)-([\d.]+)/|(rustc)/([0-9a-f]{9}))")
# Older wheels keep it beside their metadata.
LICENCE_FILE = re.compile(r"\.dist-info/(?:licenses/|(?=LICENSE))(.*[^/])$")
NOT_BUNDLED = ("@types/emscripten", "ws")  # Pyodide's types, and what it needs only under Node
NPM_IMPORT = re.compile(r'(?:^import| from) "((?:@[\w-]+/)?\w[\w.-]*)[^"]*";$', re.MULTILINE)


def text(wheels: Path) -> str:
    """Fails if something bundled has no notice at its version."""
    notices = kept()
    for path in sorted(wheels.glob("*.whl")):
        with zipfile.ZipFile(path) as wheel:
            notices += _of_wheel(wheel, name_and_version(path))
    if missing := parts(wheels) - covered(notices):
        raise BuildError(
            f"The page would bundle {', '.join(sorted(missing))} without a notice. "
            f"Take it from that version's source into {LICENCES.relative_to(ROOT)}."
        )
    return f"\n\n{'=' * 72}\n\n".join(notice.strip() for notice in notices)


def parts(wheels: Path) -> set[str]:
    """What is bundled besides the wheels themselves, each as "name version"."""
    found = {*_in_scripts(), *_in_pyodide()}
    for path in wheels.glob("*.whl"):
        with zipfile.ZipFile(path) as wheel:
            found.update(_in_wheel(wheel))
    return found


def kept() -> list[str]:
    folders = [LICENCES / name for name in ("runtime", "wheels", "crates", "scripts")]
    return [path.read_text("utf-8") for one in folders for path in sorted(one.glob("*.txt"))]


def covered(notices: list[str]) -> set[str]:
    lines = (notice.splitlines()[1].removeprefix("For: ") for notice in notices)
    return {component for line in lines for component in line.split(", ")}


def name_and_version(wheel: Path) -> str:
    return " ".join(wheel.name.split("-")[:2])


def _of_wheel(wheel: zipfile.ZipFile, component: str) -> list[str]:
    notices = [
        f"{component.split()[0]}\nFor: {component}\nText: {component}, {path}\n\n"
        + wheel.read(name).decode().replace("\r\n", "\n")
        for name in wheel.namelist()
        if (found := LICENCE_FILE.search(name)) and (path := found[1])
    ]
    if not notices:
        raise BuildError(f"The wheel of {component} holds no licence, so it cannot be bundled.")
    return notices


def _in_scripts() -> Iterator[str]:
    for script in SCRIPTS.rglob("*.js"):
        for name in NPM_IMPORT.findall(script.read_text("utf-8")):
            package = json.loads((NODE_MODULES / name / "package.json").read_bytes())
            yield f"{name} {package['version']}"
            for needed, version in package.get("dependencies", {}).items():
                if needed not in NOT_BUNDLED:
                    yield f"{needed} {version}"


def _in_pyodide() -> Iterator[str]:
    """Its libraries' versions can only be had by running it, which a test does."""
    info = json.loads((NODE_MODULES / "pyodide" / "pyodide-lock.json").read_bytes())["info"]
    yield f"cpython {info['python']}"
    yield info["platform"].replace("_", " ", 1).replace("_", ".")


def _in_wheel(wheel: zipfile.ZipFile) -> Iterator[str]:
    for name in wheel.namelist():
        if name.endswith(".cyclonedx.json"):
            for part in json.loads(wheel.read(name))["components"]:
                if part.get("scope") != "excluded":
                    yield f"{part['name']} {part['version']}"
        elif name.endswith(".so"):
            for found in set(RUST_SOURCE.findall(wheel.read(name))):
                yield b" ".join(filter(None, found)).decode()
