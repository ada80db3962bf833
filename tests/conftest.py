import gc
from pathlib import Path

import pytest

PUBLIC_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def public_data():
    if not PUBLIC_DATA.is_dir():
        pytest.skip("the optional public data sets are absent")
    return PUBLIC_DATA


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What collecting imports lives for good, so looking through it for garbage is wasted time."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_terminal_summary(terminalreporter):
    skipped = [r for r in terminalreporter.stats.get("skipped", []) if "public_data" in r.keywords]
    if skipped:
        terminalreporter.write_line(
            f"NOT RUN: {len(skipped)} checks on public data, which need {PUBLIC_DATA}", yellow=True
        )
