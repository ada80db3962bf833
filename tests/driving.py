"""What the browser tests and the benchmark share: a browser, a loopback server, the sample."""

import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from buildtools import browser

SAMPLE = "#tp=161&fp=21&fn=2&tn=16&run_size=5000&run_passes=4700&sampling=random"
SAMPLE_ANSWER = "83.7"
SAMPLE_COMMAND = (
    "estimate --tp 161 --fp 21 --fn 2 --tn 16 --run-size 5000 --run-passes 4700 --sampling random"
)
TYPES = {"wasm": "application/wasm", "mjs": "text/javascript", "whl": "application/zip"}


@contextmanager
def chromium(*, thrifty=False):
    """`thrifty` halves the work of opening the page, so it suits tests and spoils timings."""
    with sync_playwright() as playwright:
        launch = partial(playwright.chromium.launch, executable_path=browser.find())
        yield launch(args=_thrift(launch)) if thrifty else launch()


def _thrift(launch):
    # Chromium heeds only the last --disable-features, so Playwright's list has to be repeated.
    with launch() as plain:
        started = plain.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
    disabled = re.search(r"--disable-features=[\w,]+", started)[0]
    return [
        # Each window would load the address bar's pop-ups, which are web pages.
        f"{disabled},WebUIOmniboxPopup,WebUIOmniboxAimPopup",
        # A test is over before optimising Python's WebAssembly has paid for itself.
        "--js-flags=--no-wasm-dynamic-tiering --no-wasm-tier-up",
    ]


def wait_for_python(page):
    page.wait_for_selector("#app[data-python=ready], #app[data-python=failed]", timeout=90_000)
    assert page.get_attribute("#app", "data-python") == "ready", page.inner_text("#app")


def headline(page):
    return page.locator('[data-figure="pass_rate"]').first


@contextmanager
def serving(files, encoding=None):
    """Serve {path: bytes, or a function that yields them} on loopback, logging each path asked."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path = urlsplit(self.path).path
            server.requests.append(path)
            body = files.get(path, b"")
            self.send_response(200 if path in files else 404)
            self.send_header("Content-Type", TYPES.get(path.rpartition(".")[2], "text/html"))
            self.send_header("Access-Control-Allow-Origin", "*")
            if encoding and path in files:
                self.send_header("Content-Encoding", encoding)
            self.end_headers()
            for part in body() if callable(body) else [body]:
                self.wfile.write(part)

        def do_POST(self):
            self.do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield server
        finally:
            server.shutdown()
