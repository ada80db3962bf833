"""In the trimmed runtime: render the page's fixed parts, then prove that every module loads.

usage: prerender.py OUT.json READERS_FOLDER
"""

import importlib
import json
import sys
from pathlib import Path


def main() -> None:
    out, readers = sys.argv[1:]
    # The readers are not on the path yet, just as in the page until a file arrives.
    views = importlib.import_module("judge_calibrator.web")
    Path(out).write_text(json.dumps(views.page_parts()))

    sys.path.append(readers)
    package = Path(importlib.import_module("judge_calibrator").__path__[0])
    for module in package.rglob("[!_]*.pyc"):
        importlib.import_module(".".join(module.relative_to(package.parent).with_suffix("").parts))
    for extension in Path(readers).rglob("*.so"):
        importlib.import_module(extension.relative_to(readers).parts[0])
