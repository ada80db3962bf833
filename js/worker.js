// Runs the Python package. Everything it needs arrives in messages; it requests nothing.
import { loadPyodide } from "pyodide";
// @ts-expect-error Pyodide ships no types for its Emscripten module.
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";
import { unpack, write } from "./archive.js";

/**
 * @typedef {{progress: number} | {response: string} | {exception: string} | {fatal: string}
 *   | {previewed: string, regions: string}} Reply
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
const [wasm, stdlib, ours, numpy] = ["wasm", "stdlib", "package", "numpy"].map(
  (name) =>
    new Promise((resolve) => {
      deliver[name] = resolve;
    }),
);
/** @type {(call: Call) => void} */
let answer;
let toPreview = "";
let preview = () => {};

self.onmessage = (/** @type {MessageEvent<Call | Payload | {preview: string}>} */ { data }) => {
  if ("payload" in data) deliver[data.payload](data.bytes);
  else if ("request" in data) answer(data);
  else {
    toPreview = data.preview;
    preview();
  }
};
start().catch(die);

async function start() {
  const pyodide = await loadFromMemory();
  progress(0.5);
  pyodide.FS.mkdirTree(FILES);
  unpack(pyodide, new Uint8Array(await ours));
  // What importing makes lives for good, so looking through it for garbage is wasted time.
  // The imports end with the first call.
  const gc = pyodide.pyimport("gc");
  gc.disable();
  const web = pyodide.pyimport("judge_calibrator.web");
  preview = () => {
    try {
      if (toPreview) reply({ previewed: toPreview, regions: web.preview(toPreview) });
    } catch (error) {
      console.error(error); // The call that follows tells the user.
    }
  };
  preview();

  /** @param {ArrayBuffer} bytes */
  const add = (bytes) => {
    unpack(pyodide, new Uint8Array(bytes));
    pyodide.runPython("import sys; sys.path_importer_cache.pop(sys.path[-1], None)");
  };
  add(await numpy);
  let expectsFiles = false;
  deliver.readers = (bytes) => {
    add(bytes);
    // Imported here so that start-up runs none of it. It is bundled, so is there before any call.
    import("./parquet.js").then((parquet) => pyodide.registerJsModule("parquet_js", parquet), die);
    expectsFiles = true;
  };
  answer = ({ request, added, closed }) => {
    if (added.size) gc.enable();
    for (const key of closed) pyodide.FS.unlink(`${FILES}/${key}`);
    for (const [key, bytes] of added) write(pyodide, `${FILES}/${key}`, new Uint8Array(bytes));
    try {
      reply({ response: web.respond(request, progress) });
    } catch (error) {
      if (!(error instanceof pyodide.ffi.PythonError)) die(error);
      // Only a new worker gives the memory back.
      else if (error.type.endsWith("MemoryError")) die("MemoryError");
      else reply({ exception: error.message });
    }
    try {
      web.work_ahead();
    } catch (error) {
      console.error(error); // The call that needs it tells the user.
    }
    if (!gc.isenabled()) gc.freeze();
    gc.enable();
    if (expectsFiles && !added.size) {
      web.prepare_for_files();
      gc.freeze();
    }
    expectsFiles = false;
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
