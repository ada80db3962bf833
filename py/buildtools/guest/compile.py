"""Compile sources with the page's own Python, and note what each module imports.

usage: compile.py library OUT WHEEL_FOLDER MICROPIP_WHEEL
       compile.py package OUT PACKAGE_FOLDER

Writes OUT/<name>.zip for each tree, and OUT/imports.json.
"""

import ast
import importlib
import importlib.util
import json
import marshal
import site
import sys
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path

# Sourceless bytecode: the flags, date and size that follow the magic number are never checked.
PYC_HEADER = importlib.util.MAGIC_NUMBER + bytes(12)
NEVER_RUN = ("TYPE_CHECKING", "typing.TYPE_CHECKING", "__name__ == '__main__'")
# These only attach docstrings, which takes a tenth of NumPy's import.
EMPTIED = ("numpy/_core/_add_newdocs.py", "numpy/_core/_add_newdocs_scalars.py")

Imports = dict[str, dict[str, list[str]]]


async def main() -> None:
    mode, out, source, *micropip_wheel = sys.argv[1:]
    imports: Imports = {}
    if mode == "library":
        stdlib = zipfile.ZipFile(next(entry for entry in sys.path if entry.endswith(".zip")))
        files = {name: stdlib.read(name) for name in stdlib.namelist() if name.endswith(".py")}
        imports |= compile_tree(files, Path(out, "stdlib.zip"), optimize=2)
        installed = await install(Path(source), micropip_wheel[0]) | dict.fromkeys(EMPTIED, b"")
        imports |= compile_tree(installed, Path(out, "wheels.zip"), optimize=2)
        imports |= {name: {"always": [], "maybe": []} for name in sys.builtin_module_names}
    else:
        # Our own code keeps its assertions and docstrings, so it runs here as it does elsewhere.
        files = read_files(Path(source), relative_to=Path(source).parent)
        imports |= compile_tree(files, Path(out, "package.zip"), optimize=0)
    Path(out, "imports.json").write_text(json.dumps(imports))


async def install(wheels: Path, micropip_wheel: str) -> dict[str, bytes]:
    zipfile.ZipFile(micropip_wheel).extractall("/tmp/micropip")
    sys.path.append("/tmp/micropip")
    micropip = importlib.import_module("micropip")
    await micropip.install([f"emfs:{w.resolve()}" for w in wheels.glob("*.whl")], deps=False)
    site_packages = Path(site.getsitepackages()[0])
    return read_files(site_packages, relative_to=site_packages)


def read_files(folder: Path, relative_to: Path) -> dict[str, bytes]:
    return {
        str(path.relative_to(relative_to)): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not {"__pycache__", "tests"} & set(path.relative_to(folder).parts)
    }


def compile_tree(files: dict[str, bytes], target: Path, optimize: int) -> Imports:
    warnings.simplefilter("ignore", SyntaxWarning)
    imports: Imports = {}
    with zipfile.ZipFile(target, "w") as archive:
        for name, content in files.items():
            if not name.endswith(".py"):
                archive.writestr(name, content)
                continue
            tree = ast.parse(content, name)
            code = compile(tree, name, "exec", dont_inherit=True, optimize=optimize)
            archive.writestr(name + "c", PYC_HEADER + marshal.dumps(code))
            found = set(find_imports(tree, package=Path(name).parent.parts, always=True))
            imports[name + "c"] = {
                "always": sorted(module for module, always in found if always),
                "maybe": sorted(module for module, always in found if not always),
            }
    return imports


def find_imports(
    node: ast.AST, package: tuple[str, ...], always: bool
) -> Iterator[tuple[str, bool]]:
    """Each dotted name imported under a node, and whether loading the module always imports it."""
    match node:
        case ast.Import(names):
            yield from ((alias.name, always) for alias in names)
        case ast.ImportFrom(module, names, level):
            parents = package[: len(package) - level + 1] if level else ()
            base = ".".join([*parents, *filter(None, [module])])
            yield from ((f"{base}.{alias.name}", always) for alias in names)
        case ast.Attribute(ast.Name("np" | "numpy"), attribute):
            # NumPy imports a submodule when it is first named, as in `np.random`.
            yield f"numpy.{attribute}", False
        case ast.If(test, _, otherwise) if ast.unparse(test) in NEVER_RUN:
            for child in otherwise:
                yield from find_imports(child, package, always)
        case _:
            for inner in ast.iter_child_nodes(node):
                yield from find_imports(inner, package, always and isinstance(node, ast.Module))
