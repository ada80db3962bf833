// Starts Python in a worker and carries requests to it.
import { CHUNK_COUNT, chunks, inflate } from "./payloads.js";

const STALL_MS = 60_000;
const LARGEST_FILE = 500 * 2 ** 20;
const UNSUPPORTED =
  "This browser cannot run the calculator. Use a current Chrome, Edge, Firefox or Safari, " +
  "and check that WebAssembly is not turned off.";
const STALLED =
  "Starting has made no progress for a minute. Check your connection, then reload the page.";
const NO_MEMORY =
  "This needs more memory than the browser has. Keep only the rows and columns that you need, " +
  "or use the judge-calibrator command.";

/**
 * @typedef {object} Python
 * @property {Promise<void>} ready Rejects with a message for the user.
 * @property {(request: string, files: Map<string, File>, onProgress: (fraction: number) => void)
 *   => Promise<string>} call Rejects with an error named "PythonError" if only this call failed,
 *   and "AbortError" after `stop`. Any other error means that the worker is gone.
 * @property {() => void} sendReaders What decodes files. The first call with a file sends it too.
 * @property {(request: string, show: (regions: string) => void) => void} preview Asks for what can
 *   be said before NumPy is there. Only the latest request is shown, and "" withdraws it.
 * @property {() => void} stop
 *
 * @typedef {object} Pending
 * @property {(response: string) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {(fraction: number) => void} onProgress
 */

/**
 * @param {(fraction: number, label: string) => void} onProgress
 * @returns {Python}
 */
export function startPython(onProgress) {
  /** @type {Worker | undefined} */
  let worker;
  /** @type {Pending[]} The worker answers in the order it was asked. */
  const pending = [];
  /** @type {(error: unknown) => void} */
  let end = () => {};
  /** @type {Promise<never>} */
  const ended = new Promise((_, reject) => {
    end = reject;
  });
  let over = false;
  let watchdog = 0;
  let hasReaders = false;
  let starting = true;
  let latest = { request: "", show: (/** @type {string} */ _) => {} };
  /** @type {Set<string>} The keys of the files that the worker has. */
  const held = new Set();

  ended.catch(() => {
    over = true;
    clearTimeout(watchdog);
    worker?.terminate();
  });

  /** @param {number} fraction @param {string} label */
  function report(fraction, label) {
    if (over) return;
    clearTimeout(watchdog);
    if (fraction < 1) watchdog = window.setTimeout(() => end(new Error(STALLED)), STALL_MS);
    onProgress(fraction, label);
  }

  /** @param {import("./payloads.js").PayloadName} name @param {() => void} [onChunk] */
  async function send(name, onChunk) {
    const bytes = await inflate(name, onChunk);
    worker?.postMessage({ payload: name, bytes }, [bytes]);
  }

  /** @param {string} request @param {Map<string, File>} files @param {Pending} answer */
  async function ask(request, files, answer) {
    const closed = [...held].filter((key) => !files.has(key));
    for (const key of closed) held.delete(key);
    const added = new Map();
    for (const [key, file] of files) {
      const bytes = !held.has(key) && (await read(file));
      if (!bytes) continue;
      added.set(key, bytes);
      held.add(key);
    }
    pending.push(answer);
    worker?.postMessage({ request, added, closed }, [...added.values()]);
  }

  /** @param {MessageEvent<import("./worker.js").Reply>} event */
  function receive({ data }) {
    if ("progress" in data) pending[0]?.onProgress(data.progress);
    else if ("previewed" in data) {
      if (data.previewed === latest.request) latest.show(data.regions);
    } else if ("response" in data) pending.shift()?.resolve(data.response);
    else if ("exception" in data) {
      pending.shift()?.reject(Object.assign(new Error(data.exception), { name: "PythonError" }));
    } else end(data.fatal === "MemoryError" ? new Error(NO_MEMORY) : crash(data.fatal));
  }

  async function start() {
    if (!("WebAssembly" in window && "DecompressionStream" in window)) throw new Error(UNSUPPORTED);
    let arrived = 0;
    const onChunk = () => report((0.5 * ++arrived) / CHUNK_COUNT, "Loading Python");
    report(0, "Loading Python");
    const script = await inflate("worker", onChunk);
    if (over) return;
    // Only a blob: worker inherits the page's Content-Security-Policy.
    const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    ended.catch(() => URL.revokeObjectURL(url));
    worker = new Worker(url);
    worker.postMessage({ preview: latest.request });
    worker.onmessage = receive;
    worker.onerror = (event) => {
      event.preventDefault();
      end(crash(event.message ?? "the browser blocked its worker"));
    };
    // Start-up is answered like a first call, whose one progress report is the interpreter's.
    let label = "Starting Python";
    let fraction = 0.5;
    let loaded = false;
    const started = new Promise((resolve, reject) => {
      const onProgress = () => {
        [fraction, label] = [0.8, "Loading the statistics"];
        if (loaded) report(fraction, label);
      };
      pending.push({ resolve, reject, onProgress });
    });
    for (const name of /** @type {const} */ (["wasm", "stdlib", "package", "numpy"]))
      await send(name, onChunk);
    for await (const _ of chunks("readers")) onChunk();
    loaded = true;
    report(fraction, label);
    await started;
    starting = false;
    report(1, "Ready");
  }

  const ready = Promise.race([start(), ended]);
  ready.catch(end);
  let queue = ready;

  function sendReaders() {
    if (!hasReaders) queue = queue.then(() => send("readers"));
    hasReaders = true;
  }

  return {
    ready,
    preview(request, show) {
      latest = { request, show };
      if (starting) worker?.postMessage({ preview: request });
    },
    sendReaders,
    call(request, files, onProgress) {
      const snapshot = new Map(files);
      if (snapshot.size > 0) sendReaders();
      return new Promise((resolve, reject) => {
        queue = queue.then(() => ask(request, snapshot, { resolve, reject, onProgress }));
        queue.catch(end);
        ended.catch(reject);
      });
    },
    stop: () => end(new DOMException("Python was stopped.", "AbortError")),
  };
}

/**
 * Read here, because a worker in WebKit cannot under file://. Python explains a file that is
 * missing (a folder, or one saved again since it was chosen), and refuses one by its size alone.
 * @param {File} file
 */
function read(file) {
  if (file.size > LARGEST_FILE) return new ArrayBuffer(LARGEST_FILE + 1);
  return file.arrayBuffer().catch(() => undefined);
}

/** @param {string} reason */
export function crash(reason) {
  return new Error(
    `Python could not run (${reason}). Close other tabs to free memory and try again, ` +
      "or use a current Chrome, Edge, Firefox or Safari.",
  );
}
