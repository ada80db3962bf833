"""The commands of build.py."""

import argparse
import contextlib
import functools
import sys
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from buildtools import checks, page
from buildtools.workspace import PAGE, ROOT, BuildError


def main() -> int:
    parser = argparse.ArgumentParser(prog="build.py", description="See docs/building.md.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("build", help="make dist/index.html")
    serving = commands.add_parser("serve", help="build the page and serve it on this computer")
    serving.add_argument("--port", type=int, default=8000, help="default 8000; 0 picks a free one")
    testing = commands.add_parser("test", help="set up what is needed, then run the checks")
    testing.add_argument("steps", nargs="*", help=f"only these, of: {', '.join(checks.STEPS)}")
    simulating = commands.add_parser("validity", help="simulate, and rewrite docs/measured.md")
    simulating.add_argument("tables", nargs="*", help="only these tables of that page")
    commands.add_parser("reference", help="rewrite the generated parts of docs/reference.md")
    timing = commands.add_parser("bench", help="time the product beside its baselines")
    timing.add_argument("groups", nargs="*", help="only these modules of tests/bench/rows")
    options = parser.parse_args()
    try:
        match options.command:
            case "build":
                build()
            case "serve":
                build()
                serve(options.port)
            case "test":
                checks.test(options.steps)
            case "validity":
                checks.validity(options.tables)
            case "reference":
                checks.reference()
            case "bench":
                checks.bench(options.groups)
    except BuildError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def build() -> None:
    page.build(page.PRODUCT, PAGE)
    print(f"Built {PAGE.relative_to(ROOT)} ({PAGE.stat().st_size / 1e6:.1f} MB)", flush=True)


def serve(port: int) -> None:
    handler = functools.partial(SimpleHTTPRequestHandler, directory=PAGE.parent)
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), handler)
    except OSError as error:
        raise BuildError(f"Cannot serve on port {port}: {error.strerror}. Try --port 0.") from None
    print(f"Open http://127.0.0.1:{server.server_port}/ (Ctrl+C stops)", flush=True)
    with server, contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()
