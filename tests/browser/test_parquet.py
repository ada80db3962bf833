"""The page's reader of Parquet gives what the command's does."""

import base64
import json
from pathlib import Path

import pytest

import parquet_cells
from parquet_files import FILES, REFUSALS, REFUSED, check_damaged_files, long_run, saved

READ = """(encoded) => {
  pyodide.FS.writeFile("/tmp/upload", Uint8Array.from(atob(encoded), (c) => c.charCodeAt(0)));
  return pyodide.runPython("__import__('json').dumps(outcome('/tmp/upload'))");
}"""


@pytest.fixture(scope="module")
def read_in_page(started_page):
    page, _ = started_page
    page.get_by_role("button", name="From files").click()
    view = page.locator("[data-view=files]")
    first = {"name": "a.parquet", "mimeType": "", "buffer": saved(long_run()[0])}
    view.locator("[type=file]").set_input_files(first)  # which brings the readers
    view.get_by_text("2,500 rows").first.wait_for(state="attached")
    [worker] = page.workers
    source = Path(parquet_cells.__file__).read_text("utf-8")
    worker.evaluate("(code) => pyodide.runPython(code)", source)
    return lambda data: json.loads(worker.evaluate(READ, base64.b64encode(data).decode()))


@pytest.mark.parametrize("name", FILES)
def test_the_page_gives_the_same_table(read_in_page, tmp_path, name):
    data, _ = FILES[name]()
    (tmp_path / "upload").write_bytes(data)
    assert read_in_page(data) == parquet_cells.outcome(tmp_path / "upload")


@pytest.mark.parametrize("name", REFUSALS)
def test_the_page_gives_the_same_refusal(read_in_page, name):
    make, words = REFUSED[name]
    assert words in read_in_page(make())


def test_a_damaged_file_does_not_end_python(read_in_page):
    check_damaged_files(read_in_page)
