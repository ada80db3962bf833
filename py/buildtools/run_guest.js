// Runs a Python script inside Pyodide, with the repository as its working folder.
// usage: node run_guest.js [--stdlib ZIP] [--archive FILE]... SCRIPT [ARGUMENT]...
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { loadPyodide } from "pyodide";
import { unpack } from "../../js/archive.js";
import * as parquet from "../../js/parquet.js";

const { values, positionals } = parseArgs({
  options: { stdlib: { type: "string" }, archive: { type: "string", multiple: true } },
  allowPositionals: true,
});
const pyodide = await loadPyodide({
  stdLibURL: values.stdlib,
  // Bytecode is much smaller without column numbers, which are no use where there is no source.
  env: { PYTHONNODEBUGRANGES: "1", PYTHONDONTWRITEBYTECODE: "1", PYTHONHASHSEED: "0" },
});
for (const archive of values.archive ?? []) unpack(pyodide, readFileSync(archive));
pyodide.registerJsModule("parquet_js", parquet);
pyodide.mountNodeFS("/repo", process.cwd());
pyodide.FS.chdir("/repo");
pyodide.pyimport("sys").argv = pyodide.toPy(positionals);
try {
  const [filename] = positionals;
  await pyodide.runPythonAsync(readFileSync(filename, "utf8"), { filename });
  const status = await pyodide.globals.get("main")();
  process.exitCode = status ?? 0;
} catch (error) {
  // Left uncaught, Node would also print the whole line of minified code that threw.
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
