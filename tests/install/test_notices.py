"""Everything in the page has its licence notice, at the version that is bundled."""

import json
import zipfile

import pytest

from buildtools import install, notices, runtime
from buildtools.workspace import BuildError


@pytest.fixture(scope="module")
def wheels():
    return install.wheels("page")


def test_the_libraries_inside_pyodide_have_notices_and_no_notice_is_stale(wheels, capfd):
    compiled = runtime.library() / "stdlib.zip"
    capfd.readouterr()
    runtime.run_guest("libraries.py", options=("--stdlib", compiled))
    libraries = set(capfd.readouterr().out.splitlines())
    packages = set(map(notices.name_and_version, wheels.glob("*.whl")))
    assert notices.covered(notices.kept()) - packages == libraries | notices.parts(wheels)


@pytest.mark.parametrize(
    "words",
    [
        "Mozilla Public License Version 2.0",
        "Copyright (c) 2001 Python Software Foundation",
        "Copyright Joyent, Inc. and other Node contributors",
        "Rich Felker, et al.",
        "liblzma is in the public domain",
        "Copyright © WHATWG (Apple, Google, Mozilla, Microsoft)",
        "NumPy Developers",
        "Jim Crist-Harif",
        "TAHRI Ahmed",
    ],
)
def test_the_notices_name_their_holders(wheels, words):
    assert words in " ".join(notices.text(wheels).split())


LICENCE = {"new-1.0.dist-info/licenses/LICENSE": "Made up."}
NEWER_CRATE = json.dumps({"components": [{"name": "encoding_rs", "version": "99.0.0"}]})


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"new.py": ""}, "new 1.0"),
        (LICENCE | {"new.cyclonedx.json": NEWER_CRATE}, "encoding_rs 99.0.0"),
        (LICENCE | {"new.so": "\0/rust/deps/gimli-0.32.3/src/lib.rs"}, "gimli 0.32.3"),
        (LICENCE | {"new.so": "\0/rustc/0123456789abcdef/library"}, "rustc 012345678"),
    ],
)
def test_a_wheel_with_something_unnoticed_fails_the_build(tmp_path, files, named):
    with zipfile.ZipFile(tmp_path / "new-1.0-py3-none-any.whl", "w") as wheel:
        for name, content in files.items():
            wheel.writestr(name, content)
    with pytest.raises(BuildError, match=named):
        notices.text(tmp_path)


def test_a_new_script_library_fails_the_build(wheels, tmp_path, monkeypatch):
    (tmp_path / "main.js").write_text('import axe from "axe-core";\nimport "./dom.js";')
    monkeypatch.setattr(notices, "SCRIPTS", tmp_path)
    with pytest.raises(BuildError, match=r"bundle axe-core [\d.]+ without"):
        notices.text(wheels)


def test_every_kept_notice_says_where_it_is_from():
    for notice in notices.kept():
        _, covers, source, blank, *text = notice.splitlines()
        assert (covers[:5], source[:6], blank) == ("For: ", "Text: ", "")
        assert len(text) > 5
