"""Choose which compiled files go into the page, by following imports from our package."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from buildtools.workspace import BuildError

Files = dict[str, bytes]
Imports = Mapping[str, Mapping[str, list[str]]]

# Imported from C or by a computed name, where no import statement shows it.
UNSEEN_IMPORTS = (
    *("_pyodide", "pyodide", "encodings", "_sysconfigdata__emscripten_wasm32-emscripten"),
    *("_pylong", "_strptime", "copyreg", "datetime", "decimal", "numbers"),
)
UNSEEN_READER_IMPORTS = ("uuid", "zoneinfo")

# Reached only by imports inside functions that the page never calls: debuggers, test runners,
# consoles, servers, other platforms, and parts of NumPy. `check` guards this list.
LEFT_OUT = (
    *("_pyrepl", "bdb", "doctest", "pdb", "pydoc", "unittest", "pyodide.console"),
    *("ftplib", "http", "urllib.request", "urllib.robotparser", "pyodide.http", "webbrowser"),
    *("multiprocessing", "concurrent.futures.process", "concurrent.futures.interpreter"),
    *("concurrent.interpreters", "logging.config", "logging.handlers", "asyncio.tools"),
    *("asyncio.windows_events", "asyncio.windows_utils", "asyncio.proactor_events"),
    *("_pydatetime", "_pyio", "ctypes.macholib", "plistlib", "tarfile", "xml"),
    *("numpy.f2py", "numpy.fft", "numpy.polynomial", "numpy.random", "numpy.testing"),
    *(
        "numpy.ma.testutils",
        "numpy.ma.mrecords",
        "numpy.lib.recfunctions",
        "numpy.conftest",
        "numpy._pyinstaller",
        "numpy._configtool",
        "numpy.linalg.lapack_lite",
    ),
    *(
        "charset_normalizer.cli",
        "markdown_it.cli",
        "judge_calibrator.cli",
        "judge_calibrator.__main__",
    ),
    *(f"judge_calibrator.read.columnar.{name}" for name in ("arrow", "by_pyarrow", "stream")),
)


@dataclass(frozen=True)
class Selection:
    stdlib: Files
    package: Files
    numpy: Files
    readers: Files  # the other wheels, and the standard modules that only they need


def select(stdlib: Files, wheels: Files, package: Files, imports: Imports) -> Selection:
    stdlib, wheels = _runnable(stdlib), _runnable(wheels)
    package = {
        path: content for path, content in package.items() if not _left_out(path.replace("/", "."))
    }
    numpy = _within(wheels, {"numpy"})
    readers = {path: content for path, content in wheels.items() if path not in numpy}

    at_start = _reached(
        [*UNSEEN_IMPORTS, *_tops(numpy | package)], stdlib | numpy | package, imports
    )
    later = _reached([*UNSEEN_READER_IMPORTS, *_tops(readers)], stdlib | readers, imports)
    selection = Selection(
        stdlib=_within(stdlib, at_start),
        package=package,
        numpy=numpy,
        readers=readers | _within(stdlib, later - at_start),
    )
    check(selection.stdlib | package | numpy | selection.readers, package, imports)
    return selection


def check(shipped: Files, package: Files, imports: Imports) -> None:
    """Fail if our code names a missing module anywhere, or a library needs one in order to load."""
    present = _tops(shipped) | {name for name in imports if not name.endswith(".pyc")}
    problems = [
        f"{path.removesuffix('c')} imports {name}"
        for path in shipped.keys() & imports.keys()
        for name in imports[path]["always"] + (imports[path]["maybe"] if path in package else [])
        if _left_out(name) or (path in package and _top(name) not in present)
    ]
    if problems:
        raise BuildError(
            "The page would lack modules that its code needs:\n  "
            + "\n  ".join(sorted(problems))
            + "\nPin the wheel in requirements/page.txt, or edit LEFT_OUT in py/buildtools/trim.py."
        )


def _reached(roots: Iterable[str], files: Files, imports: Imports) -> set[str]:
    """The top-level modules that any chain of import statements leads to, lazy ones included."""
    edges: dict[str, set[str]] = {}
    for path in files.keys() & imports.keys():
        names = imports[path]["always"] + imports[path]["maybe"]
        edges.setdefault(_top(path), set()).update(_top(n) for n in names if not _left_out(n))
    reached: set[str] = set()
    frontier = set(roots)
    while frontier:
        reached |= frontier
        frontier = {name for top in frontier for name in edges.get(top, ())} - reached
    return reached


def _runnable(files: Files) -> Files:
    return {
        path: content
        for path, content in files.items()
        if path.endswith((".pyc", ".so"))
        and not _left_out(path.replace("/", "."))
        and not path.endswith("__main__.pyc")
        and "_tests.cpython" not in path
    }


def _left_out(name: str) -> bool:
    return any(f"{name}.".startswith(f"{module}.") for module in LEFT_OUT)


def _top(name_or_path: str) -> str:
    return name_or_path.partition("/")[0].partition(".")[0]


def _tops(files: Files) -> set[str]:
    return {_top(path) for path in files}


def _within(files: Files, tops: set[str]) -> Files:
    return {path: content for path, content in files.items() if _top(path) in tops}
