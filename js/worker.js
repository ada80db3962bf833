// Runs the Python package. Everything it needs arrives in messages; it requests nothing.
import { loadPyodide } from "pyodide";
// @ts-expect-error Pyodide ships no types for its Emscripten module.
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";
import { unpack, write } from "./archive.js";

/**
 * @typedef {{progress: number} | {response: string} | {exception: string} | {fatal: string}} Reply
 * @typedef {{request: string, added: Map<string, ArrayBuffer>, closed: string[]}} Call
 * @typedef {{payload: string, bytes: ArrayBuffer}} Payload
 */

const BASE = "file:///pyodide/";
const FILES = "/files";

/** @type {(reply: Reply) => void} */
const reply = (message) => self.postMessage(message);
/** @param {number} fraction */
const progress = (fraction) => reply({ progress: fraction });
/** @param {unknown} error */
const die = (error) => reply({ fatal: String(error).trim().split("\n").at(-1) ?? "" });

/** @type {Record<string, (bytes: ArrayBuffer) => void>} */
const deliver = {};
/** @type {Promise<ArrayBuffer>[]} */
const [wasm, stdlib, core] = ["wasm", "stdlib", "core"].map(
  (name) =>
    new Promise((resolve) => {
      deliver[name] = resolve;
    }),
);
/** @type {(call: Call) => void} */
let answer;

self.onmessage = (/** @type {MessageEvent<Call | Payload>} */ { data }) => {
  if ("payload" in data) deliver[data.payload](data.bytes);
  else answer(data);
};
start().catch(die);

async function start() {
  const pyodide = await loadFromMemory();
  progress(0.5);
  unpack(pyodide, new Uint8Array(await core));
  // What importing makes lives for good, so looking through it for garbage is wasted time.
  const gc = pyodide.pyimport("gc");
  gc.disable();
  const { respond } = pyodide.pyimport("judge_calibrator.web");
  gc.freeze();
  gc.enable();

  deliver.readers = (bytes) => {
    unpack(pyodide, new Uint8Array(bytes));
    pyodide.runPython("import sys; sys.path_importer_cache.pop(sys.path[-1], None)");
  };
  answer = ({ request, added, closed }) => {
    for (const key of closed) pyodide.FS.unlink(`${FILES}/${key}`);
    for (const [key, bytes] of added) write(pyodide, `${FILES}/${key}`, new Uint8Array(bytes));
    try {
      reply({ response: respond(request, progress) });
    } catch (error) {
      if (!(error instanceof pyodide.ffi.PythonError)) die(error);
      // Only a new worker gives the memory back.
      else if (error.type.endsWith("MemoryError")) die("MemoryError");
      else reply({ exception: error.message });
    }
  };
  // For the browser's developer tools, and for the test that Python cannot reach the network.
  Object.assign(self, { pyodide });
  reply({ response: "" });
}

/** Pyodide's loader expects a module worker and a server, so both are stood in for meanwhile. */
async function loadFromMemory() {
  const { fetch } = self;
  const { instantiateStreaming } = WebAssembly;
  // The loader waits for ever if this fails, so the failure is reported from here.
  WebAssembly.instantiateStreaming = async (_, imports) =>
    WebAssembly.instantiate(await wasm, imports).catch((error) => {
      die(error);
      throw error;
    });
  self.fetch = async (url) => new Response(String(url).endsWith(".zip") ? await stdlib : null);
  const pyodide = await loadPyodide({
    indexURL: BASE,
    packageBaseUrl: BASE,
    createPyodideModule,
    lockFileContents: JSON.stringify({ info, packages: {} }),
  });
  self.fetch = fetch;
  WebAssembly.instantiateStreaming = instantiateStreaming;
  return pyodide;
}
