// Carries events to Python one at a time, and applies its replies. It knows no view by name.
import { all, download, one, patch, reveal } from "./dom.js";
import { crash, startPython } from "./runtime.js";
import { hideStatus, showStatus } from "./status.js";
import { keep, withKept } from "./storage.js";
import { current, files, refresh, save, workspace } from "./workspace.js";

/**
 * @typedef {import("./workspace.js").View} View
 * @typedef {{action: string, name?: string, value?: string}} ViewEvent
 * @typedef {{view: View, event: ViewEvent, added: File[]}} Job
 * @typedef {Record<string, string>} Effect
 * @typedef {{regions: Record<string, string>, fields: Record<string, string>, invalid: string[],
 *   shown: string[], reveal: string, effects: Effect[], typed: Record<string, string>,
 *   state: unknown}} Reply py/judge_calibrator/web/protocol.py explains it.
 */

export const CHANGE = { action: "change" };
/** It carries someone's judgement, and is safe to repeat. */
export const LABEL = "label";
/** The keys that wait behind one of these make sense only once it is done, so it is sent again. */
const RESENT = [LABEL, "bench-note", "bench-noted", "bench-reading"];
const CHOICES = "[data-action=answer], [data-action=take-back]";
/** As long as most systems allow between the clicks of a double click. */
export const PAUSE_MS = 500;
/** Says "drawn" after each reply, and "idle" after the last. */
export const replies = new EventTarget();

/** @type {import("./keys.js").Press[]} They are for the screen that the last reply will bring. */
export const presses = [];
/** @type {Job[]} */
let queue = [];
/** @type {import("./runtime.js").Python | undefined} */
let python;
let busy = false;
let lastFileKey = 0;
const app = one(document, "#app");

export function start() {
  app.dataset.python = "loading";
  const started = startPython((fraction, label) => showStatus("starting", label, fraction));
  python = started;
  started.ready.then(
    () => {
      app.dataset.python = "ready";
      hideStatus();
    },
    (error) => {
      python = undefined;
      app.dataset.python = "failed";
      showStatus("stopped", error.message);
    },
  );
  return started;
}

export const isIdle = () => !busy && !queue.length;

export function cancel() {
  python?.stop();
}

/** @param {View} view @param {ViewEvent} event @param {File[]} [added] */
export function send(view, event, added = []) {
  delete view.root.dataset.readyMade;
  // The workspace is read when a job starts, so one waiting change stands for them all.
  const covered = event.action === "change" && !added.length && queue.at(-1)?.view === view;
  if (!covered) queue.push({ view, event, added });
  if (!busy) work();
  preview(view);
}

/** While Python starts, a view may have the start of its answer already. @param {View} view */
function preview(view) {
  const isPlain = queue.every(({ event }) => event.action === "change");
  const request = JSON.stringify({ view: view.name, typed: workspace.typed });
  python?.preview(isPlain ? request : "", (regions) => {
    if (!regions || "readyMade" in view.root.dataset) return;
    draw(view, JSON.parse(regions));
    view.root.dataset.readyMade = "in part";
  });
}

/** Shows what the build made for this link, if anything. @param {View} view @param {string} link */
export function showReadyMade(view, link) {
  const made = JSON.parse(view.root.querySelector("[data-ready]")?.textContent ?? "{}");
  if (!made[link]) return;
  draw(view, made[link]);
  view.root.dataset.readyMade = "";
}

async function work() {
  busy = true;
  app.setAttribute("aria-busy", "true");
  for (let job = queue[0]; job; job = queue[0]) {
    const { view } = job;
    const filesBefore = [...files];
    try {
      const running = python ?? start();
      await running.ready;
      queue.shift();
      await run(running, job);
      delete view.root.dataset.stale;
      replies.dispatchEvent(new Event("drawn"));
    } catch (error) {
      files.clear();
      for (const [key, file] of filesBefore) files.set(key, file);
      recover(/** @type {Error} */ (error), job);
      break;
    }
  }
  app.setAttribute("aria-busy", "false");
  busy = false;
  if (isIdle() && !("stale" in current.root.dataset)) replies.dispatchEvent(new Event("idle"));
}

/** What is left in the queue waits for the user's next step. @param {Error} error @param {Job} job */
function recover(error, job) {
  for (const { view } of [job, ...queue]) {
    view.root.dataset.stale = "";
    if (view.root.dataset.readyMade === "in part") delete view.root.dataset.readyMade;
  }
  const isRepeated = [...RESENT, "change"].includes(job.event.action);
  if (error.name === "PythonError" || !isRepeated) presses.length = 0;
  if (error.name === "PythonError") {
    console.error(error);
    showStatus("stopped", "This input met a fault in the calculator. What you entered is intact.");
    return;
  }
  python?.stop();
  python = undefined;
  const cancelled = error.name === "AbortError";
  const isResent = (/** @type {Job} */ { event }) => RESENT.includes(event.action);
  if (isResent(job) && queue[0] !== job) queue.unshift(job);
  if (cancelled) queue = queue.filter(isResent);
  const isUnsaved = queue.some(isResent) || presses.length;
  const unsaved = isUnsaved ? " Your last label is not saved until you try again." : "";
  showStatus("stopped", (cancelled ? "Cancelled." : error.message) + unsaved);
}

/** @param {import("./runtime.js").Python} running @param {Job} job */
async function run(running, { view, event, added }) {
  const paths = added.map((file) => {
    files.set(String(++lastFileKey), file);
    return `/files/${lastFileKey}`;
  });
  const [typed, edits] = [{ ...workspace.typed }, { ...workspace.edits[view.name] }];
  const { stores, drop } = view.root.dataset;
  if (drop !== undefined) running.sendReaders();
  const request = {
    view: view.name,
    event,
    typed,
    edits,
    files: Object.fromEntries([...files].map(([key, file]) => [`/files/${key}`, file.name])),
    added: paths,
    state: workspace.state,
  };
  showStatus("working", "Working");
  const progress = (/** @type {number} */ done) => showStatus("working", "Working", done);
  /** @type {Reply} */
  const reply = await withKept(stores, running, async (kept) => {
    const response = await running.call(JSON.stringify({ ...request, ...kept }), files, progress);
    // Once its heap has passed 2 GiB, Pyodide may read a string from the wrong place.
    if (!response.startsWith('{"regions":')) throw crash("MemoryError");
    return JSON.parse(response);
  });
  hideStatus();
  // An answer to an outdated form would undo what was entered since.
  const outdated = event.action === "change" && !added.length && queue[0]?.view === view;
  if (outdated && !reply.effects.length) return;
  const isUntouched = JSON.stringify(typed) === JSON.stringify(workspace.typed);
  take(reply, typed, edits, view);
  const seen = new Set(all(view.root, CHOICES));
  apply(view, reply);
  if (event.action !== "change") pause(all(view.root, CHOICES).filter((one) => !seen.has(one)));
  // The page never moves under someone who has gone on to something else.
  if (reply.reveal && view === current && isUntouched && !workspace.edits[view.name]) {
    for (const result of all(view.root, `[data-region="${reply.reveal}"]`)) reveal(result);
  }
}

/**
 * Puts a reply into the workspace, except where something was entered since the request.
 * @param {Reply} reply @param {Record<string, string>} typed
 * @param {Record<string, string[]>} edits @param {View} view
 */
function take(reply, typed, edits, view) {
  for (const key of Object.keys({ ...typed, ...reply.typed })) {
    if (workspace.typed[key] !== typed[key]) continue;
    if (key in reply.typed) workspace.typed[key] = reply.typed[key];
    else delete workspace.typed[key];
  }
  const later = Object.entries(workspace.edits[view.name] ?? {}).filter(
    ([name, values]) => edits[name] !== values,
  );
  if (later.length) workspace.edits[view.name] = Object.fromEntries(later);
  else delete workspace.edits[view.name];
  workspace.state = reply.state;
  save();
}

/** A press can put new choices under the pointer, where a second would take one unseen.
 * @param {HTMLElement[]} buttons */
function pause(buttons) {
  for (const button of buttons) {
    button.classList.add("new");
    setTimeout(() => button.classList.remove("new"), PAUSE_MS);
  }
}

/** @param {View} view @param {Reply["regions"]} regions */
function draw(view, regions) {
  for (const [name, html] of Object.entries(regions))
    patch(one(view.root, `[data-region="${name}"]`), html, workspace.edits[view.name]);
}

/** @param {View} view @param {Reply} reply */
function apply(view, reply) {
  draw(view, reply.regions);
  for (const part of all(view.root, "[data-when]")) {
    const hadFocus = part.contains(document.activeElement);
    part.hidden = !reply.shown.includes(part.dataset.when ?? "");
    if (hadFocus && part.hidden) one(view.root, ".results").focus({ preventScroll: true });
  }
  view.fields = reply.fields;
  refresh(view);
  if (view !== current) refresh(current);
  for (const control of all(view.root, "[name]")) {
    const invalid = reply.invalid.includes(control.getAttribute("name") ?? "");
    control.ariaInvalid = invalid ? "true" : null;
    if (invalid) control.closest("details")?.setAttribute("open", "");
  }
  for (const effect of reply.effects) EFFECTS[effect.kind](view, effect);
}

/** @type {Record<string, (view: View, effect: Effect) => void>} */
const EFFECTS = {
  copy: (_, { text, done }) => copy(text, done),
  download: (_, { text, name }) => download(new Blob([text]), name),
  "add-file": (view, { text, name }) => send(view, CHANGE, [new File([text], name)]),
  "drop-file": (_, { path }) => files.delete(path.replace("/files/", "")),
  store: (view, { name, text }) => {
    // Python warns when it next hears that nothing can be kept.
    if (!keep(name, text)) send(view, CHANGE);
  },
};

/** @param {string} text @param {string} done */
export async function copy(text, done) {
  try {
    await navigator.clipboard.writeText(text);
    showStatus("done", done);
  } catch {
    download(new Blob([text]), "judge-calibrator.txt");
    showStatus("done", "The browser would not copy, so the text was saved as a file.");
  }
}
