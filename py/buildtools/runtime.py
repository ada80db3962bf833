"""Make the Python that the page carries: install, compile, trim, pack, and try it out."""

import io
import json
import zipfile
from pathlib import Path, PurePath

from buildtools import install, trim
from buildtools.workspace import ROOT, TOOLS, cached, read_tree, run

PYODIDE = ROOT / "node_modules" / "pyodide"
ARCHIVES = ("package", "numpy", "readers")


def run_guest(script: str, *arguments: str | Path, options: tuple[str | Path, ...] = ()) -> None:
    """Run one of guest/*.py in Pyodide. Every path must be in the repository."""
    words = (*options, "--", TOOLS / "guest" / script, *arguments)
    # Pyodide knows neither drive letters nor backslashes.
    portable = [w.relative_to(ROOT).as_posix() if isinstance(w, PurePath) else w for w in words]
    run("node", TOOLS / "run_guest.js", *portable)


def library() -> Path:
    """The whole standard library and the page's wheels, as bytecode."""
    wheels = install.wheels("page")
    micropip = next(install.wheels("pyodide-tools").glob("micropip-*.whl"))

    def make(folder: Path) -> None:
        print("Compiling the standard library and the wheels (once)", flush=True)
        run_guest("compile.py", "library", folder, wheels, micropip)

    inputs = [PYODIDE / "package.json", TOOLS / "run_guest.js", TOOLS / "guest" / "compile.py"]
    return cached("library", [wheels.name.encode(), *map(Path.read_bytes, inputs)], make)


def bundle(package: Path) -> Path:
    """A folder with stdlib.zip, a .bin for each of ARCHIVES, and the rendered parts.json."""
    compiled = library()

    def make(folder: Path) -> None:
        run_guest(
            "compile.py", "package", folder, package, options=("--stdlib", compiled / "stdlib.zip")
        )
        selection = trim.select(
            stdlib=_unzip(compiled / "stdlib.zip"),
            wheels=_unzip(compiled / "wheels.zip"),
            package=_unzip(folder / "package.zip"),
            imports=_imports(compiled) | _imports(folder),
        )
        (folder / "stdlib.zip").write_bytes(_zip(selection.stdlib))
        for name in ARCHIVES:
            (folder / f"{name}.bin").write_bytes(_archive(getattr(selection, name)))
        zipfile.ZipFile(io.BytesIO(_zip(selection.readers))).extractall(folder / "readers")
        trimmed = (
            *("--stdlib", folder / "stdlib.zip"),
            *("--archive", folder / "package.bin", "--archive", folder / "numpy.bin"),
        )
        run_guest("prerender.py", folder / "parts.json", folder / "readers", options=trimmed)

    inputs = [compiled.name.encode()]
    for path, content in [*read_tree(package).items(), *read_tree(TOOLS).items()]:
        inputs += [path.encode(), content]
    return cached("bundle", [*inputs, (ROOT / "js" / "archive.js").read_bytes()], make)


def _imports(folder: Path) -> dict[str, dict[str, list[str]]]:
    return dict(json.loads((folder / "imports.json").read_bytes()))


def _unzip(path: Path) -> trim.Files:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _zip(files: trim.Files) -> bytes:
    """Stored, since the payload is gzipped as a whole, and undated, so that builds repeat."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def _archive(files: trim.Files) -> bytes:
    """What js/archive.js unpacks: a line of JSON with paths and sizes, then the bytes."""
    index = json.dumps([[path, len(content)] for path, content in files.items()])
    return b"".join([index.encode(), b"\n", *files.values()])
