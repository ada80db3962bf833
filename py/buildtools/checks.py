"""The test, validity and bench commands."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from buildtools import browser, install, page, runtime
from buildtools.install import VENV_BIN, VENV_PYTHON
from buildtools.workspace import PAGE, ROOT, BuildError, run

NODE_BIN = ROOT / "node_modules" / ".bin"
ENGINE_TESTS = "tests/browser/test_engines.py"
ON_EVERY_CORE = ("-n", "auto", "--maxprocesses", "8", "--dist", "worksteal")


class NotRun(Exception):
    """Part of a step cannot run on this system. That is said loudly, and is no failure."""


def _pytest(*arguments: str) -> None:
    # The tests share the cores out themselves, and write their files in UTF-8 on any system.
    os.environ.update(OPENBLAS_NUM_THREADS="1", PYTHONUTF8="1")
    run(VENV_PYTHON, "-m", "pytest", "-q", "-ra", *arguments)


def _unit_tests_in_pyodide() -> None:
    runtime.run_guest("unit_tests.py", install.wheels("page"), install.wheels("pyodide-tools"))


def _browser_tests(*selection: str) -> None:
    _prepare_browser()
    _pytest(*ON_EVERY_CORE, f"--ignore={ENGINE_TESTS}", *selection)


def _engine_tests() -> None:
    if present := browser.ensure_engines():
        page.build(page.PRODUCT, PAGE)
        _pytest(ENGINE_TESTS, "-k", " or ".join(present))
    if absent := [
        f"the smoke test in {name}, which needs Debian's {' and '.join(needs.values())}"
        for name, needs in browser.ENGINES.items()
        if name not in present
    ]:
        raise NotRun("; ".join(absent))


STEPS: dict[str, Callable[[], None]] = {
    "ruff": lambda: run(VENV_BIN / "ruff", "check"),
    "format": lambda: run(VENV_BIN / "ruff", "format", "--check"),
    "mypy": lambda: run(VENV_BIN / "mypy"),
    "layers": lambda: run(VENV_BIN / "lint-imports"),
    "biome": lambda: run(NODE_BIN / "biome", "ci", "--error-on-warnings"),
    "tsc": lambda: run(NODE_BIN / "tsc"),
    "python": lambda: _pytest(*ON_EVERY_CORE, "-m", "not slow", "--ignore=tests/browser"),
    "browser": lambda: _browser_tests("-m", "not slow", "tests/browser"),
    "slow": lambda: _browser_tests("-m", "slow"),
    "pyodide": _unit_tests_in_pyodide,
    "engines": _engine_tests,
}
# Run only when named, as .ci/run does.
LONGER_STEPS = {
    "slow": "the tests marked slow: size limits, longer simulations, mishaps in the page",
    "pyodide": "the unit tests again, inside Pyodide",
    "engines": "the page in Firefox and WebKit, which as root on Debian it installs",
}


def test(steps: list[str]) -> None:
    """Run the steps, or the usual ones, carrying on past a failure so that one run shows all."""
    if unknown := set(steps) - STEPS.keys():
        raise BuildError(f"No such step: {', '.join(unknown)}. Choose from {', '.join(STEPS)}.")
    chosen = steps or [name for name in STEPS if name not in LONGER_STEPS]
    _prepare()
    passed, failed, not_run = [], [], []
    with ThreadPoolExecutor() as meanwhile:
        if "browser" in chosen:
            # The linters leave a core idle. If this fails, the step tries again and says why.
            meanwhile.submit(page.build, page.PRODUCT, PAGE)
        for name in chosen:
            print(f"\n== {name}", flush=True)
            try:
                STEPS[name]()
                passed.append(name)
            except NotRun as reason:
                not_run.append(f"\nNOT RUN: {reason}.")
            except BuildError as error:
                print(error, flush=True)
                failed.append(name)
    print(f"\nPassed: {', '.join(passed) or 'none'}", *not_run, sep="", flush=True)
    if not steps:
        print(f"Left for .ci/run, or `python3 build.py test {' '.join(LONGER_STEPS)}`:")
        print(*(f"  {name}: {what}" for name, what in LONGER_STEPS.items()), sep="\n", flush=True)
    if failed:
        raise BuildError(f"Failed: {', '.join(failed)}")


def validity(tables: list[str]) -> None:
    _prepare()
    run(VENV_PYTHON, "-m", "validity", *tables)


def reference() -> None:
    _prepare()
    run(VENV_PYTHON, "-m", "buildtools.reference")


def bench(groups: list[str]) -> None:
    _prepare()
    _prepare_browser()
    run(VENV_PYTHON, "-m", "bench", *groups)


def _prepare() -> None:
    install.node_modules()
    install.dev_environment()
    os.environ["PYTHONPATH"] = os.pathsep.join(str(ROOT / folder) for folder in ("py", "tests"))


def _prepare_browser() -> None:
    browser.ensure()
    page.build(page.PRODUCT, PAGE)
