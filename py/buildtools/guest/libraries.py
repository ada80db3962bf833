"""Print the name and version of each library that is built into Pyodide, as it reports them."""

import ctypes
import decimal
import importlib
import pyexpat
import re
import sqlite3
import sysconfig
import unicodedata
import zlib

LINKED = r"(?<!\S)-l(\w+)|/lib(\w+)\.a\b|-sUSE_(\w+)"


def main() -> None:
    versions = {
        "bz2": _ask("BZ2_bzlibVersion").partition(",")[0],
        "expat": pyexpat.EXPAT_VERSION.removeprefix("expat_"),
        "lzma": _ask("lzma_version_string"),
        "mpdec": decimal.__libmpdec_version__,
        "sqlite3": sqlite3.sqlite_version,
        "unicode": unicodedata.unidata_version,
        "zlib": zlib.ZLIB_RUNTIME_VERSION,
        "zstd": importlib.import_module("compression.zstd").zstd_version,
    }
    flags = sysconfig.get_config_var("MODLIBS")
    linked = {"".join(found).lower() for found in re.findall(LINKED, flags)} - {"m"}
    for name in sorted(linked | versions.keys()):
        print(name, versions.get(name, "of an unknown version"))


def _ask(function: str) -> str:
    call = ctypes.pythonapi[function]
    call.restype = ctypes.c_char_p
    return str(call().decode())
