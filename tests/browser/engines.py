"""Firefox and WebKit as Debian ships them, which Playwright cannot drive.

Each yields `command(name, **arguments)` for the WebDriver commands below. Debian has no
geckodriver, so Firefox is given them over its own Marionette protocol.
"""

import json
import os
import socket
import subprocess
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection

PATIENCE = 120
PATHS = {
    "Navigate": "url",
    "Refresh": "refresh",
    "ExecuteScript": "execute/sync",
    "PerformActions": "actions",
}


def eventually(find, describe):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.1)
    return found


@contextmanager
def _running(*command, home, **environment):
    environment = os.environ | {"HOME": str(home)} | environment
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def firefox(home):
    (home / "user.js").write_text('user_pref("marionette.port", 0);')
    options = ("--headless", "--marionette", "--offline", "--no-remote", "--profile", home)
    with _running("firefox-esr", *options, home=home):
        note = home / "MarionetteActivePort"
        port = eventually(lambda: note.exists() and note.read_text(), lambda: "Firefox is silent")
        with (
            socket.create_connection(("127.0.0.1", int(port)), PATIENCE) as link,
            link.makefile("rb") as replies,
        ):

            def receive():
                length = b""
                while (digit := replies.read(1)).isdigit():
                    length += digit
                return json.loads(replies.read(int(length)))

            def command(name, **arguments):
                message = json.dumps([0, 0, f"WebDriver:{name}", arguments])
                link.sendall(f"{len(message)}:{message}".encode())
                *_, error, result = receive()
                assert not error, error
                return result.get("value")

            receive()
            command("NewSession")
            yield command


@contextmanager
def webkit(home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def call(method, path, **arguments):
        with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as link:
            link.request(method, path, json.dumps(arguments))
            reply = link.getresponse()
            value = json.load(reply)["value"]
        assert reply.status == 200, value
        return value

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with _running("Xvfb", "-displayfd", "1", "-nolisten", "tcp", home=home) as screen:
        display = f":{int(screen.stdout.readline())}"
        with _running("WebKitWebDriver", f"--port={port}", home=home, DISPLAY=display):
            eventually(listening, lambda: "WebKitWebDriver is silent")
            session = f"/session/{call('POST', '/session', capabilities={})['sessionId']}"
            try:
                yield lambda name, **given: call("POST", f"{session}/{PATHS[name]}", **given)
            finally:
                call("DELETE", session)
