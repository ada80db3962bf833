"""Fill index.html to make the one file that is the whole site."""

import base64
import gzip
import hashlib
import html
import json
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from buildtools import install, notices, runtime
from buildtools.workspace import CACHE, ROOT, TOOLS, BuildError, cached, exclusive, run

# Small enough to unpack between two keystrokes; a multiple of 3, so base64 needs no padding.
CHUNK_BYTES = 3 * 64 * 1024
PRISTINE = re.compile(r'<template id="pristine">(.*)</template>', re.DOTALL)
SLOT = re.compile(r"\{\{(\w+)\}\}")


@dataclass(frozen=True)
class Sources:
    markup: Path
    script: Path
    styles: tuple[Path, ...]
    package: Path


PACKAGE = ROOT / "py" / "judge_calibrator"
PRODUCT = Sources(
    markup=ROOT / "index.html",
    script=ROOT / "js" / "main.js",
    styles=(
        *(PACKAGE / "render" / name for name in ("report.css", "item.css")),
        *sorted((ROOT / "js").glob("*.css")),
    ),
    package=PACKAGE,
)


def build(sources: Sources, target: Path) -> None:
    with exclusive("page"):
        install.node_modules()
        document = _document(sources)
        # Whoever is reading the target sees the old page or the new one, never half of either.
        target.parent.mkdir(exist_ok=True)
        draft = target.with_suffix(".draft")
        draft.write_bytes(document.encode())
        draft.replace(target)


def _document(sources: Sources) -> str:
    bundle = runtime.bundle(sources.package)
    payloads = {  # in the order in which start-up needs them
        "worker": _javascript(ROOT / "js" / "worker.js").encode(),
        "wasm": (runtime.PYODIDE / "pyodide.asm.wasm").read_bytes(),
        "stdlib": (bundle / "stdlib.zip").read_bytes(),
        **{name: (bundle / f"{name}.bin").read_bytes() for name in runtime.ARCHIVES},
    }
    chunks = {name: _chunks(name, content) for name, content in payloads.items()}
    manifest = {name: [len(chunk) for chunk in part] for name, part in chunks.items()}
    script = _javascript(sources.script, f"CHUNK_LENGTHS={json.dumps(manifest)}")
    style = "\n".join(path.read_text("utf-8") for path in sources.styles)
    slots: dict[str, str] = json.loads((bundle / "parts.json").read_bytes()) | {
        "policy": _policy(script, style),
        "style": f"<style>{style}</style>",
        "script": f"<script>{script}</script>",
        "licences": html.escape(notices.text(install.wheels("page")), quote=False),
        "payloads": "\n".join(
            f'<script type="text/plain" data-payload="{name}">{chunk}</script>'
            for name, part in chunks.items()
            for chunk in part
        ),
    }
    markup = sources.markup.read_text("utf-8")
    if unmatched := set(SLOT.findall(markup)) ^ slots.keys():
        raise BuildError(f"Slots without content, or content without a slot: {sorted(unmatched)}")
    return PRISTINE.sub(_kept_as_text, SLOT.sub(lambda slot: slots[slot[1]], markup), count=1)


def _kept_as_text(template: re.Match[str]) -> str:
    """Chrome's "Save page as" empties a <template>, so js/offline.js fills it from a string."""
    markup = json.dumps(template[1]).replace("<", "\\u003c")
    return f'<template id="pristine"></template><script type="application/json">{markup}</script>'


def _policy(script: str, style: str) -> str:
    return (
        f"default-src 'none'; script-src {_hash(script)} 'wasm-unsafe-eval'; "
        f"style-src {_hash(style)}; img-src data:; worker-src blob:; "
        "base-uri 'none'; form-action 'none'"
    )


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _javascript(entry: Path, *definitions: str) -> str:
    with tempfile.TemporaryDirectory(dir=CACHE) as folder:
        bundled = Path(folder, "bundle.js")
        run("node", TOOLS / "bundle_script.js", entry, bundled, *definitions)
        return bundled.read_text("utf-8")


def _chunks(name: str, content: bytes) -> list[str]:
    def compress(folder: Path) -> None:
        (folder / "gz").write_bytes(gzip.compress(content, mtime=0))

    packed = (cached(f"gzip-{name}", [content], compress) / "gz").read_bytes()
    return [
        base64.b64encode(packed[start : start + CHUNK_BYTES]).decode()
        for start in range(0, len(packed), CHUNK_BYTES)
    ]
